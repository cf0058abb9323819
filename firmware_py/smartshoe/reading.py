"""The reader, opened as the settings say, with its calibration and learned deck."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from pydantic import Field

from smartshoe.files import data_folder, read_text, write_atomically
from smartshoe.settings import Section

# OpenCV is imported only when a reader is opened, as every command loads these settings.
if TYPE_CHECKING:
    from smartshoe_vision.calibration import Calibration
    from smartshoe_vision.deck import Deck
    from smartshoe_vision.stills import StillReader
    from smartshoe_vision.stored import Stored
    from smartshoe_vision.stream import Stream

_Kind = TypeVar("_Kind", bound="Stored")
MAX_STORED_BYTES = 1_000_000


class ReaderSettings(Section):
    """How cards are read."""

    language: Literal["en", "de", "fr", "nl"] | None = Field(None, examples=["en"])
    """The letters on the court cards: en (J Q K), de (B D K), fr (V D R) or nl (B V H)."""
    calibration: Path | None = Field(None, examples=["calibration.json"])
    """The file from `smartshoe calibrate`. Left out, a live camera uses the one in the data folder."""
    deck: Path | None = Field(None, examples=["deck.json"])
    """The file from `smartshoe learn-deck`. Left out, a live camera uses the one in the data folder."""

    @property
    def calibration_path(self) -> Path:
        return self.calibration or data_folder() / "calibration.json"

    @property
    def deck_path(self) -> Path:
        return self.deck or data_folder() / "deck.json"


def _load(kind: type[_Kind], path: Path, wanted: bool) -> _Kind | None:
    return kind.from_json(read_text(path, MAX_STORED_BYTES), str(path)) if wanted else None


def load_calibration(settings: ReaderSettings, live: bool = False) -> "Calibration | None":
    from smartshoe_vision.calibration import Calibration

    path = settings.calibration_path
    return _load(Calibration, path, settings.calibration is not None or (live and path.exists()))


def load_deck(settings: ReaderSettings, live: bool = False) -> "Deck | None":
    from smartshoe_vision.deck import Deck

    path = settings.deck_path
    return _load(Deck, path, settings.deck is not None or (live and path.exists()))


def save(stored: "Stored", path: Path) -> None:
    """What was there is kept beside it, as NAME.old."""
    if path.is_file() and path.stat().st_size <= MAX_STORED_BYTES:
        write_atomically(kept_as(path), path.read_bytes())
    write_atomically(path, stored.to_json().encode())


def kept_as(path: Path) -> Path:
    return path.with_name(path.name + ".old")


def use_one_core() -> None:
    """Pictures this small cost more to share among threads than to work on."""
    import cv2

    cv2.setNumThreads(1)


def open_stream(settings: ReaderSettings, live: bool = False) -> "Stream":
    """Only a `live` camera gets files that the settings don't name, so a run from files is repeatable."""
    from smartshoe_vision.stream import Stream

    use_one_core()
    return Stream(settings.language, load_calibration(settings, live), load_deck(settings, live))


def open_reader(settings: ReaderSettings) -> "StillReader":
    from smartshoe_vision.stills import StillReader

    use_one_core()
    return StillReader(settings.language, load_calibration(settings), load_deck(settings))
