"""The buttons, key switch, lamps and buzzer."""

import math
from collections.abc import Sequence

from smartshoe.devices.rig import Header
from smartshoe.game.coup import Winner
from smartshoe.ports import Desk
from smartshoe.table.alerts import CATALOGUE, CONFIRMED_BY_SHOW
from smartshoe.table.events import Event
from smartshoe.table.inputs import Call, Clear, Cut, Input, NewShoe, Sender, Show, Undo
from smartshoe.table.view import View
from smartshoe.table.words import Step

HOLD = 2.0
DOUBLE_PRESS = 0.5
FLASH = 0.25
REMINDER = 15.0  # between alarms, while play stays stopped

_PRESSES: dict[str, Input] = {
    "undo": Undo(),
    "cut_card": Cut(),
    **{f"call_{winner}": Call(winner) for winner in Winner},
}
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


class Buttons:
    def __init__(self, header: Header, desk: Desk) -> None:
        self._switches, self._desk = header.switches, desk
        self._held_since: float | None = None
        self._shown_at = -math.inf

    @property
    def key_is_on(self) -> bool:
        key = self._switches.get("key_switch")
        return key is not None and key.active

    def poll(self, now: float) -> None:
        edges = [
            (edge.time, name, edge.active)
            for name, switch in self._switches.items()
            if name not in ("beam", "key_switch")
            for edge in switch.edges()
        ]
        for at, name, pressed in sorted(edges, key=lambda edge: edge[0]):
            if name == "new_shoe":
                self._check_hold(at)
                self._held_since = at if pressed else None
            elif pressed and (at, name, False) not in edges:  # one with no length is noise
                if name == "show":
                    self._press_show(at)
                else:
                    self._send(_PRESSES[name])
        self._check_hold(now)

    def _check_hold(self, now: float) -> None:
        if self._held_since is not None and now - self._held_since >= HOLD:
            self._held_since = None
            self._send(NewShoe())

    def _press_show(self, at: float) -> None:
        # The second of a doubled press must not answer an alert that the first one raised.
        if not self._desk.view.stopped:
            self._shown_at = at
        elif at - self._shown_at < DOUBLE_PRESS:
            return
        self._send(self._show())

    def _show(self) -> Input:
        """There is no clear button: show answers the alert that stops play, if whoever presses may."""
        view = self._desk.view
        if view.stopped and view.alerts[0].kind not in CONFIRMED_BY_SHOW:
            alert = view.alerts[0]
            clearer = alert.entry.clearer
            if clearer == "croupier" or (
                clearer == "supervisor" and (self.key_is_on or view.mode != "table")
            ):
                return Clear(alert.kind)
        return Show()

    def _send(self, happened: Input) -> None:
        self._desk.submit(happened, Sender("buttons", supervisor=self.key_is_on))


class Lamps:
    """An output of the table. `show` only takes note: flashes and sounds take time, so `poll` sets pins."""

    def __init__(self, header: Header) -> None:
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

    def close(self) -> None:
        self._view = View()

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
