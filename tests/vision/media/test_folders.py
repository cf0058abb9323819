import os
import shutil

import cv2
import pytest

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media import folders
from smartshoe_vision.media.folders import list_pictures
from tests.vision.footage import corner, write_video
from tests.vision.media.samples import HEIC, PICTURE, encoded


def listed(folder, pictures="", others=""):
    for name in pictures.split():
        (folder / name).write_bytes(encoded(".jpg"))
    for name in others.split():
        (folder / name).write_text("BMW, P1 and other words")
    return " ".join(path.name for path in list_pictures(folder))


def test_a_folder_is_listed_in_natural_order(tmp_path):
    assert listed(tmp_path, "10.jpg 2.JPG Card1.png card02.png d.10 d.9") == (
        "2.JPG 10.jpg Card1.png card02.png d.9 d.10"
    )


def test_a_picture_is_listed_whatever_its_suffix(tmp_path):
    assert listed(tmp_path, "1.jfif 2 3.txt 4.jpg.crdownload") == "1.jfif 2 3.txt 4.jpg.crdownload"


def test_what_is_meant_as_a_picture_is_listed_though_it_cannot_be_read(tmp_path):
    assert listed(tmp_path, "1.dat", "2.dat 3.HEIC 4.cr3 5.gif") == "1.dat 2.dat 3.HEIC 4.cr3 5.gif"


def test_what_lies_beside_pictures_is_passed_over(tmp_path):
    (tmp_path / "old").mkdir()
    os.mkfifo(tmp_path / "pipe")
    write_video(tmp_path / "1.mp4", [PICTURE])  # a live photo's
    others = "Thumbs.db desktop.ini .DS_Store ._1.jpg 1.AAE 1.xmp README"
    with pytest.raises(VisionError, match="holds no pictures"):
        listed(tmp_path, "film.mjpeg", others)
    assert listed(tmp_path, "1.jpg") == "1.jpg"


@pytest.mark.parametrize("twin", ["1.HEIC", "1.png", "1.jpg.bak", "1.jpg~"])
def test_a_picture_that_is_saved_twice_is_dealt_once(tmp_path, twin):
    shutil.copy(HEIC, tmp_path / twin)
    cv2.imwrite(str(tmp_path / "1.jpg"), corner("9H"), [cv2.IMWRITE_JPEG_QUALITY, 70])
    assert listed(tmp_path, "2.jpg", "2.CR3") == "1.jpg 2.jpg"


def test_an_iphones_edited_copy_is_no_second_card(tmp_path):
    assert listed(tmp_path, "IMG_0001.JPG IMG_E0001.JPG IMG_E0002.JPG IMG_0003.JPG", "IMG_O0001.AAE") == (
        "IMG_0001.JPG IMG_E0002.JPG IMG_0003.JPG"
    )


def test_two_cards_under_one_name_are_refused(tmp_path):
    shutil.copy(HEIC, tmp_path / "1.HEIC")
    cv2.imwrite(str(tmp_path / "1.jpg"), corner("8H"))
    with pytest.raises(VisionError, match=r"1\.jpg and 1\.HEIC are named as one"):
        listed(tmp_path)


@pytest.mark.parametrize("suffix", [".PDF", ".mov", ".ico", ".png.part"])
def test_another_file_is_refused_only_where_it_takes_a_pictures_place(tmp_path, suffix):
    assert listed(tmp_path, "card9.jpg", f"card9{suffix} shoe1{suffix}") == "card9.jpg"
    with pytest.raises(VisionError, match=f"card10{suffix} is numbered among the pictures"):
        listed(tmp_path, others=f"card10{suffix}")


def test_a_picture_that_is_still_in_the_cloud_is_refused(tmp_path):
    assert listed(tmp_path, "2.jpg", ".notes.txt.icloud") == "2.jpg"
    with pytest.raises(VisionError, match=r"1\.HEIC\.icloud stands for a picture"):
        listed(tmp_path, others=".1.HEIC.icloud")


@pytest.mark.parametrize("names", ["1.jpg 2.jpg 3.jpg", "1 2 3"])
def test_too_many_pictures_are_refused(tmp_path, monkeypatch, names):
    monkeypatch.setattr(folders, "MAX_FOLDER_PICTURES", 2)
    with pytest.raises(VisionError, match="over the limit of 2 pictures"):
        listed(tmp_path, names)
