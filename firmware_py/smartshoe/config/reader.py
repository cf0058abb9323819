"""The [reader] section of the configuration."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from smartshoe.section import Section
from smartshoe.storage.files import data_folder


class ReaderSettings(Section):
    """How cards are read."""

    language: Literal["en", "de", "fr", "nl"] | None = Field(None, examples=["en"])
    """The letters on the court cards: en (J Q K), de (B D K), fr (V D R) or nl (B V H)."""
    calibration: Path | None = Field(None, examples=["calibration.json"])
    """The file from `smartshoe calibrate`. Left out, a live camera uses the one in the data folder."""
    deck: Path | None = Field(None, examples=["deck.json"])
    """The file from `smartshoe learn-deck`. Left out, a live camera uses the one in the data folder."""
    tracker: Literal["slide", "presence"] | None = Field(None, examples=["slide"])
    """slide if cards cross a window, presence if they are laid or shown. Left out, the calibration says."""
    hooded_sensor: bool = False
    """true for the kit's through-beam sensor, which no finger can reach: only a card can break it."""
    fps: float | None = Field(None, ge=0.1, le=2000, examples=[120])
    """The frames a second at which a recording was filmed. Left out, the file says; a raw stream cannot."""

    @property
    def calibration_path(self) -> Path:
        return self.calibration or data_folder() / "calibration.json"

    @property
    def deck_path(self) -> Path:
        return self.deck or data_folder() / "deck.json"

    def opened(self, live: bool) -> dict[str, Path]:
        """Only a `live` camera gets files that the settings don't name, so a run from files is repeatable."""
        paths = {"calibration": self.calibration_path, "deck": self.deck_path}
        return {name: path for name, path in paths.items() if getattr(self, name) or (live and path.exists())}
