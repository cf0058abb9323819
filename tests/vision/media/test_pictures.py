import os
import struct
import zlib

import cv2
import numpy as np
import PIL.Image
import pytest

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.pictures import MAX_PICTURE_BYTES, is_picture, is_sound_jpeg, load_picture
from tests.vision.footage import corner
from tests.vision.media.samples import HEIC, PICTURE, encoded, refusal

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:PIL")  # pytest drops the module's own filter

KINDS = [".jpg", ".png", ".bmp", ".webp", ".tif", ".ppm"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_picture_is_known_by_its_content(tmp_path, kind):
    (path := tmp_path / "tableau ♠.dat").write_bytes(encoded(kind))
    assert is_picture(path)
    assert load_picture(path).shape == PICTURE.shape


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("kept", [20, 1000, -30])
def test_a_cut_off_picture_is_refused_quietly(tmp_path, capfd, kind, kept):
    (path := tmp_path / f"card{kind}").write_bytes(encoded(kind)[:kept])
    assert "cut off" in refusal(path, capfd)


def test_a_jpeg_is_not_ended_by_its_thumbnail_or_spoilt_by_a_trailer(tmp_path, capfd):
    jpeg, thumbnail = encoded(".jpg"), cv2.imencode(".jpg", PICTURE[:8, :8])[1].tobytes()
    whole = jpeg[:2] + b"\xff\xe2" + struct.pack(">H", len(thumbnail) + 2) + thumbnail + jpeg[2:]
    (path := tmp_path / "card.jpg").write_bytes(whole + b"a phone's motion clip")
    assert load_picture(path).shape == PICTURE.shape
    path.write_bytes(whole[:-500])
    assert "cut off" in refusal(path, capfd)


def test_a_jpeg_with_its_middle_missing_is_refused(tmp_path, capfd):
    (path := tmp_path / "card.jpg").write_bytes(encoded(".jpg")[:3000] + b"\xff\xd9")
    assert "damaged" in refusal(path, capfd)


@pytest.mark.parametrize("name", ["card.png", "card.tif"])
def test_grey_deep_and_transparent_pictures_come_as_plain_colour(tmp_path, name):
    for image in (
        PICTURE[..., 0],
        PICTURE[..., 0].astype(np.uint16) * 257,
        PICTURE.astype(np.uint16) * 257,
        cv2.cvtColor(PICTURE, cv2.COLOR_BGR2BGRA),
    ):
        cv2.imwrite(str(tmp_path / name), image)
        loaded = load_picture(tmp_path / name)
        assert (loaded.shape, loaded.dtype, loaded[5, 5, 0]) == (PICTURE.shape, np.uint8, PICTURE[5, 5, 0])


def test_what_is_not_a_picture_gets_its_own_message(tmp_path, capfd):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    os.mkfifo(tmp_path / "pipe.jpg")
    assert "No such file" in refusal(tmp_path / "missing.jpg", capfd)
    assert "is empty" in refusal(tmp_path / "empty.jpg", capfd)
    assert "not a picture or video" in refusal(tmp_path / "list.mp4", capfd)
    assert "not an ordinary file" in refusal(tmp_path / "pipe.jpg", capfd)
    assert "a folder" in refusal(tmp_path, capfd)


def test_an_oversized_picture_is_refused_before_it_is_decoded(tmp_path, capfd):
    png = encoded(".png")
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + png[24:29]
    (path := tmp_path / "vast.png").write_bytes(png[:12] + header + zlib.crc32(header).to_bytes(4) + png[33:])
    assert "30000 x 30000 is over the limit of 65 megapixels" in refusal(path, capfd)
    os.truncate(path, MAX_PICTURE_BYTES + 1)
    assert "limit of 100 MB" in refusal(path, capfd)


def test_heic_is_read_upright_unless_it_is_cut_off(tmp_path, capfd):
    assert np.abs(load_picture(HEIC).astype(int) - np.atleast_3d(corner("9H"))).mean() < 5
    (path := tmp_path / "card.heic").write_bytes(HEIC.read_bytes()[:-200])
    assert "cut off" in refusal(path, capfd)


@pytest.mark.parametrize("kind", [".jpg", ".png", ".webp", ".tif", ".avif"])
def test_a_picture_is_turned_as_its_camera_recorded(tmp_path, kind):
    stored, exif = PIL.Image.new("RGB", (64, 32)), PIL.Image.Exif()
    stored.paste("red", (0, 0, 16, 16))
    exif[0x112] = 6  # the stored top is the right side
    stored.save(path := tmp_path / f"card{kind}", exif=exif.tobytes())
    assert load_picture(path).shape == (64, 32, 3)
    assert load_picture(path)[8, 24].tolist() == pytest.approx([0, 0, 255], abs=12)


def test_inks_come_as_their_colour(tmp_path):
    PIL.Image.new("CMYK", (16, 16), (0, 255, 255, 0)).save(path := tmp_path / "card.jpg")
    assert load_picture(path)[8, 8].tolist() == pytest.approx([0, 0, 255], abs=3)


def test_a_large_photograph_comes_at_half_size(tmp_path):
    PIL.Image.new("RGB", (3200, 2400)).save(path := tmp_path / "card.jpg")
    assert load_picture(path).shape == (1200, 1600, 3)


def test_samples_with_no_set_white_are_refused(tmp_path, capfd):
    PIL.Image.new("F", (16, 16), 0.5).save(path := tmp_path / "card.tif")
    assert "32-bit" in refusal(path, capfd)


def test_a_tiff_whose_header_comes_first_is_refused_quietly_when_cut(tmp_path, capfd):
    PIL.Image.fromarray(PICTURE).save(path := tmp_path / "card.tif")
    os.truncate(path, 20_000)
    assert "cut off" in refusal(path, capfd)


def test_a_webcams_padding_is_no_damage(tmp_path):
    jpeg = encoded(".jpg")
    (path := tmp_path / "card.jpg").write_bytes(jpeg[:-2] + bytes(40) + jpeg[-2:])
    assert load_picture(path).shape == PICTURE.shape


def test_a_clips_jpeg_is_sound_only_if_whole_and_small_enough():
    jpeg, pixels = encoded(".jpg"), 96 * 128
    assert is_sound_jpeg(jpeg, pixels)
    assert not is_sound_jpeg(jpeg, pixels - 1)
    assert not any(is_sound_jpeg(data, pixels) for data in (jpeg[:-500], encoded(".png"), b""))


def test_a_format_that_is_not_read_is_named(tmp_path):
    PIL.Image.fromarray(PICTURE).save(path := tmp_path / "card.gif")
    with pytest.raises(VisionError, match=r"card\.gif is not a picture that can be read"):
        load_picture(path)


@pytest.mark.parametrize("kind", [".tif", ".png", ".webp"])
def test_several_pictures_in_one_file_are_refused(tmp_path, capfd, kind):
    first, second = PIL.Image.fromarray(PICTURE), PIL.Image.fromarray(~PICTURE)
    first.save(path := tmp_path / f"cards{kind}", save_all=True, append_images=[second])
    assert "holds several pictures" in refusal(path, capfd)


def test_a_preview_is_no_second_picture_and_does_not_stand_for_a_raw_one(tmp_path, capfd):
    whole, preview = PIL.Image.fromarray(PICTURE), PIL.Image.new("RGB", (16, 12))
    reduced = {"tiffinfo": {254: 1}}  # TIFF 6.0, NewSubfileType
    preview.save(path := tmp_path / "card.dng", "TIFF", **reduced)
    assert "raw file" in refusal(path, capfd)
    preview.encoderinfo = reduced
    for kind in (".tif", ".mpo"):
        whole.save(path := tmp_path / f"card{kind}", save_all=True, append_images=[preview])
        assert load_picture(path).shape == PICTURE.shape
