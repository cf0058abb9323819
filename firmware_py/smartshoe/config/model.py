"""Every setting. [house], [money] and [protection] are rules of play, so the pure rooms declare them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from smartshoe.config.camera import CameraSettings
from smartshoe.config.controls import KeypadSettings, PinSettings
from smartshoe.config.displays import DisplaySettings, parse_display, parse_displays
from smartshoe.config.journal import JournalSettings
from smartshoe.config.mqtt import BrokerSettings, parse_url
from smartshoe.config.reader import ReaderSettings
from smartshoe.config.school import SchoolSettings
from smartshoe.config.web import PageSettings, parse_address
from smartshoe.errors import InputError
from smartshoe.game.bets import MoneySettings
from smartshoe.section import Section, refuse
from smartshoe.storage.files import data_folder
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.protection import ProtectionSettings
from smartshoe.table.staff import is_name
from smartshoe.table.view import Mode
from smartshoe.table.words import Language

VERSION = 1


class Config(Section):
    """Settings for smartshoe. Each line shows its default or, where there is none, an example."""

    version: Literal[1] = 1
    """The format of this file."""
    table: str = "table-1"
    """The table's name, on pages and in MQTT topics."""
    decks: int = Field(default=8, ge=1, le=12, strict=True)
    """How many decks are in the shoe."""
    mode: Mode = "assist"
    """assist shows everything at once, table follows the house procedure, training lets a trainee decide."""
    language: Language = "en"
    """en (Player, Banker), punto (Punto, Banco) or zh (Chinese)."""
    camera: str | None = Field(default=None, examples=["pi"])
    """pi, a USB camera's number or path, or a video file."""
    stills: Path | None = Field(default=None, examples=["pictures"])
    """In place of a camera, a folder with one picture of each card."""
    cards: str | None = Field(default=None, examples=["cards.txt"])
    """Typed cards and actions; "-" is standard input."""
    display: tuple[str, ...] = Field(default=(), max_length=16, examples=[["text:/dev/ttyUSB0"]])
    """The displays, each as KIND:PORT."""
    journal: Path | None = Field(default=None, examples=["journal.sqlite"])
    """The journal. Left out, only a live camera gets one, in the data folder."""
    web: str | None = Field(default=None, examples=["127.0.0.1:8080"])
    """Where to serve the scoreboard and the console. 0.0.0.0:8080 opens them to the network."""
    mqtt: str | None = Field(default=None, examples=["mqtt://localhost"])
    """The broker to which the public events go."""
    pin_file: Path | None = Field(default=None, examples=["pins.json"])
    """Where `smartshoe pin` keeps the PINs' hashes. Left out, in the data folder."""

    house: HouseSettings = Field(default_factory=HouseSettings)
    money: MoneySettings = Field(default_factory=MoneySettings)
    protection: ProtectionSettings = Field(default_factory=ProtectionSettings)
    reader: ReaderSettings = Field(default_factory=ReaderSettings)
    capture: CameraSettings = Field(default_factory=CameraSettings)
    pins: PinSettings = Field(default_factory=PinSettings)
    displays: DisplaySettings = Field(default_factory=DisplaySettings)
    keypad: KeypadSettings = Field(default_factory=KeypadSettings)
    record: JournalSettings = Field(default_factory=JournalSettings)
    pages: PageSettings = Field(default_factory=PageSettings)
    broker: BrokerSettings = Field(default_factory=BrokerSettings)
    school: SchoolSettings = Field(default_factory=SchoolSettings)

    @field_validator("table")
    @classmethod
    def _fit_for_a_topic(cls, name: str) -> str:
        if not name.strip() or not is_name(name.strip(" ")) or set(name) & set("/+#"):
            raise ValueError(
                f"a table's name is 1 to 40 printable characters, with no / + or #. Change {name[:60]!r}"
            )
        return name.strip()

    @field_validator("mode", "language", mode="before")
    @classmethod
    def _in_any_case(cls, word: object) -> object:
        return word.strip().lower() if isinstance(word, str) else word

    @field_validator("camera", mode="before")
    @classmethod
    def _by_number(cls, camera: object) -> object:
        return str(camera) if type(camera) is int else camera

    @field_validator("display", mode="before")
    @classmethod
    def _one_or_many(cls, display: object) -> object:
        return (display,) if isinstance(display, str) else display

    @model_validator(mode="after")
    def _agree(self) -> Self:
        checks: list[Callable[[], object]] = [
            *(partial(parse_display, text, self.displays) for text in self.display),
            lambda: parse_displays(
                self.display, self.displays, self.pins if self.pins.in_use(self.camera) else None
            ),
            lambda: self.web is None or parse_address(self.web),
            lambda: self.mqtt is None or parse_url(self.mqtt),
        ]
        faults = []
        if self.camera is not None and self.stills is not None:
            faults.append("camera and stills are both set. Choose one")
        for check in checks:
            try:
                check()
            except InputError as error:
                faults.append(str(error))
        refuse(faults)
        return self

    @property
    def journal_path(self) -> Path:
        """The journal of a live table."""
        return self.journal or data_folder() / "journal.sqlite"

    def rules(self, mode: Mode | None = None, *, simulated: bool = False) -> Rules:
        mode = mode or self.mode
        return Rules(
            self.table, mode, self.decks, self.language, simulated, self.house, self.money, self.protection
        )


SECTIONS: dict[str, type[Section]] = {
    name: field.annotation
    for name, field in Config.model_fields.items()
    if isinstance(field.annotation, type) and issubclass(field.annotation, Section)
}
