"""Opening a video, with one clear line for each way that it can be bad."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.files import AGAIN, check_file
from smartshoe_vision.media.packets import count_frames
from smartshoe_vision.media.pictures import MOTION_JPEG, PICTURE_FORMATS, is_picture
from smartshoe_vision.media.sizing import MAX_FRAME_PIXELS
from smartshoe_vision.readings import Image

MAX_FPS = 2000  # a file that states more has given its clock's rate, not its frames'
_USUAL_FPS = 30.0  # for a file that states none
# A stream may change its size on the way. Twice the limit allows for the decoder's padding.
_DECODER_LIMIT = {"max_pixels": str(2 * MAX_FRAME_PIXELS)}

# FFmpeg's names for the formats. Among its others are playlists, which would open more files or the network.
_BARE = ("mjpeg", "jpeg_pipe", "h264", "hevc")  # no container says when each frame was taken
_FORMATS = {*_BARE, "mov", "matroska", "avi", "mpegts", "mpeg", "mpegvideo", "m4v", "yuv4mpegpipe"}
_JPEGS = {"mjpeg", "jpeg_pipe"}


class Video:
    """A video file. Iterating gives each frame with its time in seconds.

    `fps` is the rate at which it was filmed, if the file says another or none. With `rate_is_guessed`,
    nothing has said it, and every time may be wrong. A cut or a hole is refused at once where the container
    shows it, and otherwise when its frame is reached.
    """

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self.path = path
        check_file(path)
        if is_picture(path):
            raise VisionError(f"{path} is a picture, not a video. Name a video file.")
        with self._open(ignore_editlist="1") as container:  # the frames that a trim hides are counted too
            self._format = container.format.name.partition(",")[0]
            stream = self._picture_stream(container)
            stated = float(stream.average_rate or stream.guessed_rate or 0)
            self.frames = count_frames(container, stream)
        if not self.frames:
            raise VisionError(f"{path} is damaged or cut off. {AGAIN}")
        self._file_fps = stated if 0 < stated <= MAX_FPS else _USUAL_FPS
        self.fps = fps or self._file_fps
        self.rate_is_guessed = fps is None and (self._format in _BARE or self._file_fps != stated)

    def __iter__(self) -> Iterator[tuple[Image, float]]:
        rate, converter = self._file_fps, VideoReformatter()
        seconds, first, origin = -1 / rate, None, None
        for frame in self._decoded():
            first = first or frame
            # AVI has only the order of decoding to go by.
            ticks = None if self._format in _BARE else frame.dts if self._format == "avi" else frame.pts
            seconds, last = seconds + 1 / rate, seconds
            if ticks is not None and frame.time_base:
                stamp = float(ticks * frame.time_base)
                origin = stamp - seconds if origin is None else origin
                seconds = stamp - origin if stamp - origin > last else seconds
            bgr = converter.reformat(
                frame, first.width, first.height, "bgr24", interpolation="BICUBIC", threads=1
            )
            upright = np.ascontiguousarray(np.rot90(bgr.to_ndarray(), round(first.rotation / 90)), np.uint8)
            yield upright, seconds * (rate / self.fps)  # scaled, so that lost frames still leave a gap

    def _open(self, **options: str) -> InputContainer:
        formats = _FORMATS if self.path.suffix.lower() in MOTION_JPEG else _FORMATS - _JPEGS
        try:
            return av.open(
                str(self.path.resolve()),  # an absolute path can't be taken for a URL
                container_options=options | {"format_whitelist": ",".join(formats)},
                options=_DECODER_LIMIT,  # opening decodes a frame
                metadata_errors="replace",
            )
        except av.FFmpegError as error:
            raise VisionError(
                f"{self.path} is not a picture or video that can be read, or is cut off. "
                f"Save a picture as {PICTURE_FORMATS}, and a video as MP4, MOV, MKV, AVI or MTS."
            ) from error

    def _picture_stream(self, container: InputContainer) -> av.VideoStream:
        stream = next(
            (s for s in container.streams.video if Disposition.attached_pic not in s.disposition), None
        )
        if stream is None or stream.codec_context is None:
            raise VisionError(f"{self.path} is cut off, or holds no video that can be decoded. {AGAIN}")
        if stream.width * stream.height > MAX_FRAME_PIXELS:
            raise VisionError(
                f"{self.path} is too large: {stream.width} x {stream.height} is over the limit of "
                "4096 x 2304. Scale it down."
            )
        return stream

    def _decoded(self) -> Iterator[av.VideoFrame]:
        count = 0
        with self._open() as container:
            stream = self._picture_stream(container)
            # One decoding thread costs least in all, and leaves the other cores to the table.
            stream.codec_context.thread_count = 1
            stream.codec_context.options = dict(_DECODER_LIMIT)
            try:
                for frame in container.decode(stream):
                    if frame.is_corrupt:
                        raise self._damaged_after(count)
                    count += 1
                    yield frame
            except av.FFmpegError as error:
                raise self._damaged_after(count) from error
        if not count:
            raise self._damaged_after(count)

    def _damaged_after(self, count: int) -> VisionError:
        return VisionError(f"{self.path} is damaged or cut off after {count} frames. {AGAIN}")
