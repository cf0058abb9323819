"""The [displays] section of the configuration, and the KIND:PORT that names a display."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field, ValidationError, field_validator

from smartshoe.config.controls import PinSettings
from smartshoe.errors import InputError
from smartshoe.section import Section, refuse


class DisplaySettings(Section):
    """Defaults for every display. One display can differ: "alpha:/dev/ttyUSB0,baud=4800,framing=7E2"."""

    baud: int = Field(9600, ge=300, le=1_000_000)
    """The speed of the serial line."""
    framing: str = "8N1"
    """Data bits, parity (N, E or O) and stop bits."""
    settle: float = Field(0, ge=0, le=10)
    """Seconds to wait after opening a port. An Arduino restarts, and needs 2."""
    language: Literal["en", "punto", "zh"] | None = Field(None, examples=["en"])
    """Left out, the table's. A display that cannot show Chinese uses English."""
    encoding: Literal["ascii", "gb2312", "utf-8"] = "ascii"
    """What a text, cd5220 or epson display understands. Chinese needs gb2312 or utf-8."""
    modules: int = Field(4, ge=4, le=16)
    """The 8x8 modules in a MAX7219 chain."""
    turn: Literal[0, 90, -90, 180] = -90
    """Degrees by which each MAX7219 module is turned. Change it if the letters lie on their sides."""
    reverse: bool = False
    """Whether the MAX7219 modules are chained from the other end."""
    upside_down: bool = False
    """Whether the MAX7219 chain is mounted the other way up."""
    brightness: int = Field(7, ge=0, le=15)
    """Of a MAX7219 chain."""

    @field_validator("framing")
    @classmethod
    def _known_framing(cls, framing: str) -> str:
        if not re.fullmatch(r"[78][NEO][12]", framing.upper()):
            raise ValueError(f"{framing!r} is not a framing. Write it like 8N1 or 7E2")
        return framing.upper()


DISPLAY_KINDS = ("text", "cd5220", "epson", "matrix-orbital", "alpha", "max7219", "feed")
FEED_LINE = {"baud": 4800, "framing": "8N1"}  # the protocol's own, whatever the other displays use


@dataclass(frozen=True)
class DisplaySpec:
    kind: str
    port: str
    settings: DisplaySettings

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.port}"


def parse_display(text: str, defaults: DisplaySettings) -> DisplaySpec:
    """Read KIND:PORT[,SETTING=VALUE...]."""
    head, *options = (part.strip() for part in text.split(","))
    kind, _, port = (part.strip() for part in head.partition(":"))
    kind = kind.lower()
    if kind not in DISPLAY_KINDS or not port:
        raise InputError(
            f"display {text!r} is not KIND:PORT. Write it like text:/dev/ttyUSB0; "
            f"the kinds are {', '.join(DISPLAY_KINDS)}."
        )
    if kind == "max7219" and not re.fullmatch(r"[0-9]\.[0-9]", port):
        raise InputError(f"display {text!r} needs an SPI bus and chip select. The kit's is max7219:0.0.")
    values = defaults.model_dump() | (FEED_LINE if kind == "feed" else {})
    for option in options:
        key, _, value = (part.strip().lower() for part in option.partition("="))
        if key not in values or not value:
            raise InputError(
                f"display {text!r}: {option!r} is not SETTING=VALUE. The settings are {', '.join(values)}."
            )
        values[key] = int(value) if key == "turn" and re.fullmatch(r"-?[0-9]{1,3}", value) else value
    try:
        return DisplaySpec(kind, port, DisplaySettings(**values))
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        raise InputError(f"display {text!r}: {first['loc'][0]}: {reason}.") from error


_BUS_PINS = {
    "0.0": (7, 8, 9, 10, 11),
    "0.1": (7, 8, 9, 10, 11),
    "1.0": (18, 19, 20, 21),
    "1.1": (17, 18, 19, 20, 21),
    "/dev/serial0": (14, 15),
    "/dev/ttyAMA0": (14, 15),
    "/dev/ttyS0": (14, 15),
}


def parse_displays(
    texts: Iterable[str], defaults: DisplaySettings, pins: PinSettings | None
) -> list[DisplaySpec]:
    """Read every display, and refuse any that clashes with another or with the pins in use."""
    specs = [parse_display(text, defaults) for text in texts]
    ports = [spec.port for spec in specs if "://" not in spec.port]
    faults = []
    for spec in specs:
        if ports.count(spec.port) > 1:
            faults.append(f"two displays are on {spec.port}. Give each its own port.")
        for name, pin in pins.fitted().items() if pins else ():
            if pin in _BUS_PINS.get(spec.port, ()):
                faults.append(
                    f"pins.{name} is GPIO {pin}, which display {spec.name} needs. Move pins.{name}."
                )
    refuse(faults)
    return specs
