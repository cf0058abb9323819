"""The buttons and the key switch."""

import math

from smartshoe.game.coup import Winner
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.table.alerts import CONFIRMED_BY_SHOW
from smartshoe.table.inputs import Call, Clear, Cut, Input, NewShoe, Sender, Show, Undo
from smartshoe.table.ports import SessionPort

HOLD = 2.0
DOUBLE_PRESS = 0.5

_PRESSES: dict[str, Input] = {
    "undo": Undo(),
    "cut_card": Cut(),
    **{f"call_{winner}": Call(winner) for winner in Winner},
}


class Buttons:
    def __init__(self, header: GpioHeader, session: SessionPort) -> None:
        self._switches, self._session = header.switches, session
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
        if not self._session.view.stopped:
            self._shown_at = at
        elif at - self._shown_at < DOUBLE_PRESS:
            return
        self._send(self._show())

    def _show(self) -> Input:
        """There is no clear button: show answers the alert that stops play, if whoever presses may."""
        view = self._session.view
        if view.stopped and view.alerts[0].kind not in CONFIRMED_BY_SHOW:
            alert = view.alerts[0]
            clearer = alert.entry.clearer
            if clearer == "croupier" or (
                clearer == "supervisor" and (self.key_is_on or view.mode != "table")
            ):
                return Clear(alert.kind)
        return Show()

    def _send(self, happened: Input) -> None:
        self._session.submit(happened, Sender("buttons", supervisor=self.key_is_on))
