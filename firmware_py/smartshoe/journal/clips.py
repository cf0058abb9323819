"""A clip: the frames and sensor edges of one pass, with all that the reader went by.

It is a zip of `clip.json`, numbered JPEGs, and the calibration and learned deck of the time. The black box
holds one file for each, and a support file holds each as a folder.
"""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from pydantic import Field, model_validator

from smartshoe.errors import InputError
from smartshoe.journal.database import beside
from smartshoe.storage.zips import LARGEST_MEMBER, Versioned, read_member, read_model

MOST_CLIP_BYTES = 12_000_000  # of its JPEGs: five seconds of the kit's frames, all different
MOST_CLIP_FRAMES = 7200  # a minute of them, for a card that rests
MOST_LATER = 2  # cards that a clip may show after its own: one that was pushed back, and one behind it
LARGEST_ZIP = 600_000_000  # bytes, of a clip or a support file; `support` makes none over 500 MB
_FILE = re.compile(r"([0-9]{1,18})-([0-9a-f]{16})\.clip")
_Seconds = Annotated[float, Field(gt=-1e10, lt=1e10)]
_Count = Annotated[int, Field(ge=0)]


class ClipNotes(Versioned):
    # What the table was told.
    card: str | None
    travel: Literal["through", "back", "unclear"]
    cut_card: bool
    foreign: bool
    reason: str
    started: _Seconds = 0
    ended: _Seconds = 0
    # Which other cards it may show.
    earlier: _Count = 0  # passes in its lead-in
    later: _Count = 0  # cards after its own
    # The reader.
    source: Literal["camera", "video", "still"]
    language: str | None
    tracker: Literal["slide", "presence"] | None = None
    lit_mark: bool | None = None
    sensor: bool = False
    hooded: bool = False
    mirror: bool = False
    memory: dict[str, Any] | None = None
    build: dict[str, str] = Field({})
    focus: int | None = None
    light: int | None = None
    dirt: float | None = None
    # Picture 0 is a whole frame. One that is smaller is the window, and lies over it with its corner here.
    corner: tuple[_Count, _Count] = (0, 0)
    frames: list[tuple[_Seconds, _Count]] = Field(
        min_length=1, max_length=MOST_CLIP_FRAMES
    )  # its time and picture
    edges: list[tuple[_Count, _Seconds, bool]] = Field([], max_length=MOST_CLIP_FRAMES)  # before which frame
    stopped: bool = False  # the camera went blind, or the frames ended, as it was read
    whole: bool = True  # no frame was left out for want of memory

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        times = [time for time, _ in self.frames]
        if times != sorted(set(times)):
            raise ValueError("the frames are out of order")
        return self


class Clip(NamedTuple):
    notes: ClipNotes
    pictures: list[bytes]
    fitting: dict[str, str]  # the text of the "calibration" and the "deck", where there was one

    @property
    def size(self) -> int:
        return sum(map(len, [*self.pictures, *self.fitting.values()]))

    def write(self, archive: ZipFile, folder: str = "") -> None:
        texts = {"clip": self.notes.model_dump_json()} | self.fitting
        for name, text in texts.items():
            archive.writestr(f"{folder}{name}.json", text, ZIP_DEFLATED)
        for number, picture in enumerate(self.pictures):
            archive.writestr(f"{folder}{number:04}.jpg", picture, ZIP_STORED)

    @classmethod
    def read(cls, archive: ZipFile, folder: str = "") -> Self:
        notes = read_model(ClipNotes, archive, f"{folder}clip.json")
        pictures, size = [], 0
        for number in range(1 + max(picture for _, picture in notes.frames)):
            pictures.append(read_member(archive, f"{folder}{number:04}.jpg"))
            if (size := size + len(pictures[-1])) > MOST_CLIP_BYTES + LARGEST_MEMBER:
                raise InputError(f"{archive.filename}: {folder} is larger than any clip. It was not read.")
        names = {name: f"{folder}{name}.json" for name in ("calibration", "deck")}
        fitting = {
            name: read_member(archive, member).decode(errors="replace")
            for name, member in names.items()
            if member in archive.NameToInfo
        }
        return cls(notes, pictures, fitting)


def box_of(journal: Path) -> Path:
    """The black box's folder."""
    return beside(journal, ".blackbox")


def clip_path(journal: Path, entry: int, name: str) -> Path | None:
    """None if that is no clip's name."""
    file = f"{entry}-{name}.clip"
    return box_of(journal) / file if _FILE.fullmatch(file) else None


def stored_clips(journal: Path) -> list[tuple[int, Path]]:
    """Each file, with the entry of its pass."""
    paths = box_of(journal).glob("*.clip")
    return [(int(named[1]), path) for path in paths if (named := _FILE.fullmatch(path.name))]
