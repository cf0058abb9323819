"""The sections of the configuration that describe the devices."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from smartshoe.errors import InputError
from smartshoe.settings import Section


class CameraSettings(Section):
    """How the camera exposes. Left out, a value is the kit's on a Pi camera and automatic on a USB one."""

    size: tuple[Annotated[int, Field(ge=160, le=4096)], Annotated[int, Field(ge=120, le=3072)]] | None = (
        Field(None, examples=[[768, 432]])
    )
    """Width and height of a frame, in pixels."""
    fps: float | None = Field(None, ge=5, le=400, examples=[120])
    """Frames a second."""
    exposure_us: int | None = Field(None, ge=20, le=100_000, examples=[400])
    """Exposure, in microseconds. A card at 1 m/s smears 1 mm in 1000."""
    gain: float | None = Field(None, gt=0, le=255, examples=[4.0])
    """Analogue gain."""
    colour_gains: tuple[Annotated[float, Field(gt=0, le=32)], Annotated[float, Field(gt=0, le=32)]] | None = (
        Field(None, examples=[[2.0, 1.8]])
    )
    """White balance of a Pi camera: the gains of red and blue."""
    white_kelvin: int | None = Field(None, ge=2000, le=10_000, examples=[5000])
    """White balance of a USB camera."""
    focus: float | None = Field(None, ge=0, le=1023, examples=[16.7])
    """On a Pi camera, 1000 divided by the distance to the card in mm. On a USB camera, its own steps."""
    lit_mark: bool | None = Field(None, examples=[True])
    """Whether a lit mark is always in view, so that darkness is a fault. Left out, true on a Pi camera."""

    @model_validator(mode="after")
    def _exposure_fits(self) -> Self:
        if self.fps and self.exposure_us and self.exposure_us > 1e6 / self.fps:
            raise ValueError(f"exposure_us is longer than a frame. Set it to {int(1e6 / self.fps)} or less")
        return self


InputName = Literal[
    "beam", "show", "undo", "cut_card", "new_shoe", "key_switch", "call_player", "call_banker", "call_tie"
]
OutputName = Literal[
    "player_draws", "banker_draws", "player_wins", "banker_wins", "tie", "error", "buzzer", "light"
]
INPUTS: tuple[InputName, ...] = get_args(InputName)
OUTPUTS: tuple[OutputName, ...] = get_args(OutputName)


def _pin(value: object) -> object:
    if value is False or (isinstance(value, str) and value.lower() == "none"):
        return "none"
    if type(value) is not int or not 2 <= value <= 27:
        raise ValueError(
            f'{value!r} is not a pin. Give a BCM number from 2 to 27, or "none" if it is not fitted'
        )
    return value


Pin = Annotated[int | Literal["none"], BeforeValidator(_pin)]


class PinSettings(Section):
    """What is wired to the Pi's header, by BCM number. Write "none" for a part that is not fitted."""

    enabled: bool | None = Field(None, examples=[True])
    """Whether to use the pins. Left out, they are used with the Pi camera and not otherwise."""
    beam: Pin = 17
    """The infrared sensor that says when a card is at the window."""
    show: Pin = 5
    """The show button."""
    undo: Pin = 6
    """The undo button."""
    cut_card: Pin = 13
    """The cut card button."""
    new_shoe: Pin = 19
    """The new shoe button, held for two seconds."""
    key_switch: Pin = 26
    """The supervisor's key switch."""
    call_player: Pin = "none"
    """A trainee's button for calling Player."""
    call_banker: Pin = "none"
    """A trainee's button for calling Banker."""
    call_tie: Pin = "none"
    """A trainee's button for calling a tie."""
    player_draws: Pin = 22
    """The lamp for Player's third card."""
    banker_draws: Pin = 23
    """The lamp for Banker's third card."""
    player_wins: Pin = 24
    """The lamp for a Player win."""
    banker_wins: Pin = 25
    """The lamp for a Banker win."""
    tie: Pin = 27
    """The lamp for a tie."""
    error: Pin = 16
    """The lamp for an alert."""
    buzzer: Pin = 12
    """An active buzzer, through a transistor."""
    light: Pin = 18
    """The camera's light, through a transistor."""
    active_low: tuple[Literal[InputName, OutputName], ...] = INPUTS
    """The parts that are on when their pin is low. The others are on when it is high."""

    def fitted(self) -> dict[str, int]:
        """Each fitted part's pin, by name."""
        return {name: pin for name in INPUTS + OUTPUTS if (pin := getattr(self, name)) != "none"}

    def in_use(self, camera: str | None) -> bool:
        return camera == "pi" if self.enabled is None else self.enabled

    @model_validator(mode="after")
    def _no_clash(self) -> Self:
        owners: dict[int, str] = {}
        for name, pin in self.fitted().items():
            if pin in owners:
                raise ValueError(
                    f'{owners[pin]} and {name} are both on GPIO {pin}. Move one, or set it to "none"'
                )
            if pin in (2, 3) and (name not in self.active_low):
                raise ValueError(f"{name} would be on from power-up: GPIO {pin} has a fixed pull-up. Move it")
            owners[pin] = name
        return self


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


class KeypadSettings(Section):
    """A USB number pad, for a table with no screen or keyboard."""

    device: str | None = Field(None, examples=["auto"])
    """Its path in /dev/input/by-id, which keeps its keys from other programs; or "auto", for any pad."""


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
    for spec in specs:
        if ports.count(spec.port) > 1:
            raise InputError(f"two displays are on {spec.port}. Give each its own port.")
        for name, pin in pins.fitted().items() if pins else ():
            if pin in _BUS_PINS.get(spec.port, ()):
                raise InputError(
                    f"pins.{name} is GPIO {pin}, which display {spec.name} needs. Move pins.{name}."
                )
    return specs
