"""The [pins] and [keypad] sections of the configuration."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from smartshoe.section import Section, refuse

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
        faults = []
        for name, pin in self.fitted().items():
            if pin in owners:
                faults.append(
                    f'{owners[pin]} and {name} are both on GPIO {pin}. Move one, or set it to "none"'
                )
            if pin in (2, 3) and (name not in self.active_low):
                faults.append(f"{name} would be on from power-up: GPIO {pin} has a fixed pull-up. Move it")
            owners[pin] = name
        refuse(faults)
        return self


class KeypadSettings(Section):
    """A USB number pad, for a table with no screen or keyboard."""

    device: str | None = Field(None, examples=["auto"])
    """Its path in /dev/input/by-id, which keeps its keys from other programs; or "auto", for any pad."""
