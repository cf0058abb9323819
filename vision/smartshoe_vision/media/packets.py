"""Whether all of a video is there, from reading its packets without decoding them.

FFmpeg ends at a cut and steps over a hole without an error, and each format shows them in its own way. The
stated duration shows nothing: it is that of the longest track, which may be the sound.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import av
import av.logging
from av.container import InputContainer

_AVI_SLACK = 2  # frames; its count includes any that the recorder dropped at the end
_AVI_UNSTATED = 2**30  # the count in one that was written to a pipe


def count_frames(container: InputContainer, video: av.VideoStream) -> int:
    """0 if any are missing."""
    kind, count, restarts, last = container.format.name.partition(",")[0], 0, 0, 0
    torn = Counter[int]()
    try:
        with _errors_logged() as errors:
            if kind == "matroska":
                container.seek(0)  # opening has read some way in, and what it met there must be met again
            for packet in container.demux():
                torn[packet.stream.index] += packet.is_corrupt
                if packet.stream.index == video.index and packet.size:
                    ticks = last if packet.dts is None else packet.dts
                    count, restarts, last = count + 1, restarts + (ticks < last), ticks
        match kind:
            case "matroska":
                whole = all(source != container.format.name for _, source, _ in errors)
            case "mov":
                # The index lists every sample, unless it is cut off itself. Fragments state no count.
                ends = [track.index_entries[-1] for track in container.streams if len(track.index_entries)]
                whole = len(video.index_entries) >= video.frames
                whole &= all(end.pos + end.size <= (container.size or 0) for end in ends)
            case "avi":
                whole = not last + 1 + _AVI_SLACK < video.frames < _AVI_UNSTATED
            case _:
                whole = True  # a stream states no length
    except av.FFmpegError:
        return 0
    # Where a camcorder's clips were joined end to end, each track looks torn, and the clock starts again.
    joins = restarts if kind == "mpegts" else 0
    return count if whole and max(torn.values(), default=0) <= joins else 0


@contextmanager
def _errors_logged() -> Iterator[list[tuple[int, str, str]]]:
    level, skipping = av.logging.get_level(), av.logging.get_skip_repeated()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as errors:
            yield errors
    finally:
        av.logging.set_level(level)
        av.logging.set_skip_repeated(skipping)
