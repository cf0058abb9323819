import av
import numpy as np
import pytest

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.videos import Video
from tests.vision.footage import write_video
from tests.vision.media.samples import PICTURE, encoded, refusal

TENTHS = pytest.approx([step / 10 for step in range(20)])


def filmed(path, codec="libx264", steps=range(20), sound=0, **options):
    """Frames at these tenths of a second, and seconds of sound."""
    with av.open(str(path), "w", options=options) as out:
        video = out.add_stream(codec, 10, {"g": "5", "x265-params": "log-level=none"}, width=128, height=96)
        audio = out.add_stream("ac3", 32_000, layout="mono") if sound else None
        for step in steps:
            frame = av.VideoFrame.from_ndarray(np.roll(PICTURE, step), "bgr24")
            frame.pts = step
            out.mux(video.encode(frame))
        out.mux(video.encode())
        if audio:
            out.mux(silence(audio, sound))
    return path


def silence(audio, seconds):
    frame = av.AudioFrame.from_ndarray(np.zeros((1, 32_000 * seconds), np.float32), "fltp", "mono")
    frame.sample_rate, frame.pts = 32_000, 0
    return audio.encode(frame) + audio.encode()


def times(path):
    return [seconds for _, seconds in Video(path)]


@pytest.mark.parametrize("kind", [".mp4", ".avi", ".mkv"])
def test_a_video_gives_timed_frames_unless_it_is_cut_off(tmp_path, capfd, kind):
    path = write_video(tmp_path / f"shoe%d{kind}", [np.roll(PICTURE, step) for step in range(20)], fps=10)
    capfd.readouterr()
    assert Video(path).frames == 20
    assert [seconds for _, seconds in Video(path)] == pytest.approx([step / 10 for step in range(20)])
    whole = path.read_bytes()
    for kept in (40, len(whole) // 2, len(whole) * 97 // 100):
        path.write_bytes(whole[:kept])
        assert "cut off" in refusal(path, capfd)


def test_a_raw_stream_owns_up_to_having_no_rate_and_takes_the_one_given(tmp_path):
    (path := tmp_path / "shoe.mjpeg").write_bytes(encoded(".jpg") * 12)
    assert (Video(path).rate_is_guessed, Video(path, 120).rate_is_guessed) == (True, False)
    assert [seconds for _, seconds in Video(path, 120)] == pytest.approx([step / 120 for step in range(12)])


@pytest.mark.parametrize(
    ("name", "codec", "bare"),
    [("a.h264", "libx264", True), ("a.hevc", "libx265", True), ("a.mpg", "mpeg2video", False)],
)
def test_a_stream_with_no_container_is_known_by_its_content(tmp_path, name, codec, bare):
    video = Video(filmed(tmp_path / name, codec).rename(tmp_path / "shoe.dat"))
    assert (video.rate_is_guessed, len(list(video))) == (bare, 20)


def test_a_stated_rate_is_trusted_unless_another_is_given(tmp_path):
    path = write_video(tmp_path / "slow-motion.avi", [PICTURE] * 20, fps=30)
    assert not Video(path).rate_is_guessed
    assert [seconds for _, seconds in Video(path, 240)] == pytest.approx([step / 240 for step in range(20)])


def test_a_video_with_a_hole_is_refused(tmp_path, capfd):
    path = write_video(tmp_path / "shoe.avi", [PICTURE] * 60, fps=30)
    data = bytearray(path.read_bytes())
    data[len(data) // 3 : len(data) // 2] = bytes(len(data) // 2 - len(data) // 3)
    path.write_bytes(data)
    assert "damaged" in refusal(path, capfd)


def test_an_oversized_video_is_refused(tmp_path, capfd):
    path = write_video(tmp_path / "vast.avi", [np.zeros((2400, 4200, 3), np.uint8)])
    assert "4200 x 2400 is over the limit" in refusal(path, capfd)


@pytest.mark.parametrize("name", ["shoe.mkv", "shoe.mp4", "shoe.MTS"])
def test_sound_may_outlast_the_picture_but_a_cut_or_a_hole_is_refused_at_once(tmp_path, name):
    path = filmed(tmp_path / name, sound=8, mpegts_m2ts_mode="1", movflags="faststart")
    assert times(path) == TENTHS
    whole = path.read_bytes()
    third = len(whole) // 3
    for spoilt in [whole[:third] + whole[third + 20_000 :], *[whole[:third]] * (name != "shoe.MTS")]:
        path.write_bytes(spoilt)
        with pytest.raises(VisionError, match="damaged or cut off"):
            Video(path)


@pytest.mark.parametrize("layout", ["faststart", "frag_keyframe+empty_moov"])
def test_an_mp4_that_is_cut_exactly_between_frames_is_refused(tmp_path, capfd, layout):
    path = filmed(tmp_path / "shoe.mp4", movflags=layout)
    assert times(path) == TENTHS
    with av.open(str(path)) as whole:
        start = [packet.pos for packet in whole.demux()][18]
    path.write_bytes(path.read_bytes()[:start])
    assert "cut off" in refusal(path, capfd)


def test_a_frame_that_the_decoder_had_to_patch_is_refused(tmp_path, capfd):
    path = filmed(tmp_path / "shoe.h264")
    path.write_bytes(path.read_bytes()[:-1000])
    assert "damaged or cut off after" in refusal(path, capfd)


def test_a_camcorders_clips_may_be_joined(tmp_path):
    path = filmed(tmp_path / "shoe.MTS", sound=2, mpegts_m2ts_mode="1")
    path.write_bytes(path.read_bytes() * 2)
    assert times(path) == pytest.approx([step / 10 for step in range(40)])


def test_a_varying_rate_keeps_its_times(tmp_path):
    assert times(filmed(tmp_path / "shoe.mp4", steps=[0, 1, 2, 7, 8, 15])) == pytest.approx(
        [0, 0.1, 0.2, 0.7, 0.8, 1.5]
    )


def test_a_phones_video_is_turned_upright(tmp_path):
    path = filmed(tmp_path / "shoe.mov")
    stored, data = next(iter(Video(path)))[0], path.read_bytes()
    matrix = data.index(b"tkhd") + 44
    clockwise = np.array([0, 1, 0, -1, 0], ">i4") << 16  # as an iPhone held upright writes it
    path.write_bytes(data[:matrix] + clockwise.astype(">i4").tobytes() + data[matrix + 20 :])
    assert np.array_equal(next(iter(Video(path)))[0], stored[::-1].swapaxes(0, 1))


def test_a_playlist_opens_no_other_file(tmp_path, capfd):
    filmed(tmp_path / "other.mp4")
    (path := tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    assert "not a picture or video" in refusal(path, capfd)


def test_a_title_need_not_be_unicode(tmp_path):
    path = filmed(tmp_path / "shoe.mkv", write_crc32="0")
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Café".encode("cp1252")))
    assert times(path) == TENTHS


def test_a_songs_cover_is_no_video(tmp_path, capfd):
    with av.open(str(path := tmp_path / "song.mkv"), "w") as out:
        audio = out.add_stream("ac3", 32_000, layout="mono")
        out.add_attachment("cover.jpg", "image/jpeg", encoded(".jpg"))
        out.mux(silence(audio, 1))
    assert "holds no video" in refusal(path, capfd)
