"""Cards from a video file or a folder of pictures. Each is opened and checked before the table starts."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from smartshoe.config.reader import ReaderSettings
from smartshoe.errors import InputError
from smartshoe.inputs.tape import ClipKeeper, Tape, keep_still
from smartshoe.inputs.vision import open_reader, open_stream, open_video
from smartshoe.outputs.terminal.progress import counted
from smartshoe.storage.files import sha256_of
from smartshoe_vision.readings import Image, Reading, Status


class Take(NamedTuple):
    """A pass, and how far into its recording it is."""

    reading: Reading
    dealt: int  # passes of a video or pictures of a folder, with this one
    frame: int = 0
    clip: str = ""  # its name in the black box


class Recording(Protocol):
    path: Path
    unit: str  # what `dealt` counts

    def digest(self, dealt: int) -> str:
        """What knows it again, under any name, once that much of it has been dealt."""

    def after(self, dealt: int, frame: int, keeper: ClipKeeper | None = None) -> Iterator[Take]:
        """The passes that follow the take with these figures; from 0, all of them."""


class Film:
    unit = "passes"

    def __init__(self, path: Path, settings: ReaderSettings, progress: bool) -> None:
        self.path, self._progress = path, progress
        self._video, self._stream = open_video(path, settings), open_stream(settings)

    @cached_property
    def _digest(self) -> str:
        return sha256_of(self.path)

    def digest(self, dealt: int) -> str:
        return self._digest

    def after(self, dealt: int, frame: int, keeper: ClipKeeper | None = None) -> Iterator[Take]:
        # The trackers learn as they go, so only reading from the start finds the same passes again.
        video, count = self._video, 0
        frames = counted(video, video.frames, "frames") if self._progress else video
        passes = self._taped(frames, keeper) if keeper else ((one, "") for one in self._stream.read(frames))
        for count, (reading, clip) in enumerate(passes, 1):
            first, last = round(reading.started * video.fps), round(reading.ended * video.fps)
            if count == dealt and not first <= frame <= last:
                raise self._read_otherwise()
            if count > dealt:
                yield Take(reading, count, (first + last) // 2, clip)
        if count < dealt:
            raise self._read_otherwise()

    def _taped(
        self, frames: Iterable[tuple[Image, float]], keeper: ClipKeeper
    ) -> Iterator[tuple[Reading, str]]:
        tape = Tape(self._stream, keeper, "video")

        def fed(image: Image, time: float) -> None:
            tape.frame(image, time)
            tape.wind()

        try:
            for reading in self._stream.read(frames, fed):
                yield reading, tape.cut(reading)
        finally:
            tape.finish()

    def _read_otherwise(self) -> InputError:
        return InputError(
            f"{self.path} gives other passes now than when it was dealt into this journal, so it cannot go "
            "on from there. Use the same calibration and --fps as then, or a new journal."
        )


class Stills:
    """A folder is known by the pictures dealt from it, so it may have grown since."""

    unit = "pictures"

    def __init__(self, path: Path, settings: ReaderSettings, progress: bool) -> None:
        # Here, so that a table with a camera or typed cards starts without the decoders.
        from smartshoe_vision.media.folders import list_pictures
        from smartshoe_vision.media.pictures import load_picture

        self.path, self._progress, self._load = path, progress, load_picture
        self._paths, self._reader = list_pictures(path), open_reader(settings)
        self._chain = [""]
        for one in self._counted(self._paths, "pictures checked"):
            self._load(one)

    def _counted(self, paths: list[Path], what: str) -> Iterable[Path]:
        return counted(paths, len(paths), what) if self._progress else paths

    def digest(self, dealt: int) -> str:
        count = min(max(1, dealt), len(self._paths))
        for path in self._paths[len(self._chain) - 1 : count]:
            own = sha256_of(path) if path.is_file() else ""  # one that has gone is refused in its turn
            self._chain.append(hashlib.sha256((self._chain[-1] + own).encode()).hexdigest())
        return self._chain[count]

    def after(self, dealt: int, frame: int, keeper: ClipKeeper | None = None) -> Iterator[Take]:
        for count, path in enumerate(self._counted(self._paths[dealt:], "pictures"), 1):
            picture = self._load(path)
            verdict = self._reader.read(picture)
            if verdict.status is not Status.EMPTY:
                reading = Reading(verdict, 0, 0, picture, foreign=self._reader.foreign)
                clip = keep_still(keeper, picture, reading, self._reader) if keeper else ""
                yield Take(reading, dealt + count, clip=clip)
