"""The lamps and the buzzer."""

import math
from collections.abc import Sequence

from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.table.alerts import CATALOGUE
from smartshoe.table.events import Event
from smartshoe.table.view import View
from smartshoe.table.words import Step

FLASH = 0.25
REMINDER = 15.0  # between alarms, while play stays stopped
_LAMPS = {
    "player_draws": Step.PLAYER_DRAWS,
    "banker_draws": Step.BANKER_DRAWS,
    "player_wins": Step.PLAYER_WINS,
    "banker_wins": Step.BANKER_WINS,
    "tie": Step.TIE,
}
# When the buzzer is on, in seconds from the sound's start. A later sound here outranks an earlier.
_SOUNDS = {
    "none": (),
    "click": ((0.0, 0.03),),
    "chirp": ((0.0, 0.12),),
    "refusal": ((0.0, 0.08), (0.16, 0.24)),
    "alarm": ((0.0, 0.3), (0.45, 0.75), (0.9, 1.2)),
}


class Lamps:
    """An output of the table. `show` only takes note: flashes and sounds take time, so `poll` sets pins."""

    name = "lamps"

    def __init__(self, header: GpioHeader) -> None:
        self._outputs = {name: output for name, output in header.outputs.items() if name != "light"}
        self._view = View()
        self._asked: list[str] = []
        self._sound, self._began = "none", -math.inf

    def show(self, view: View, events: Sequence[Event]) -> None:
        self._view = view
        for event in events:
            if event["event"] == "refused":
                self.sound("refusal")
            elif event["event"] == "alert" and event["kind"] in CATALOGUE:
                self.sound(CATALOGUE[event["kind"]].sound)

    def blank(self) -> None:
        self._view = View()
        for output in self._outputs.values():
            output.set(False)

    def close(self) -> None:
        self.blank()

    def sound(self, name: str) -> None:
        self._asked.append(name)

    def poll(self, now: float) -> None:
        view = self._view
        wanted = {name: view.step is step for name, step in _LAMPS.items()}
        lamp = view.alerts[0].entry.lamp if view.alerts else "off"
        wanted["error"] = lamp == "steady" or (lamp == "flash" and now % (2 * FLASH) < FLASH)
        wanted["buzzer"] = self._buzzing(now, view.stopped)
        # Off before on, so that two results are never lit together.
        for name in sorted(self._outputs, key=wanted.__getitem__):
            self._outputs[name].set(wanted[name])

    def _buzzing(self, now: float, stopped: bool) -> bool:
        ranks = list(_SOUNDS)
        if stopped and now - self._began >= REMINDER:
            self.sound("alarm")
        while self._asked:
            asked = self._asked.pop(0)
            over = all(now - self._began >= end for _, end in _SOUNDS[self._sound])
            if over or ranks.index(asked) > ranks.index(self._sound):
                self._sound, self._began = asked, now
        return any(start <= now - self._began < end for start, end in _SOUNDS[self._sound])
