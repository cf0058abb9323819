"""Calls "no more bets" when the countdown ends. The table has no clock of its own."""

from collections.abc import Sequence

from smartshoe.table.events import Event
from smartshoe.table.inputs import CloseBets, Sender
from smartshoe.table.ports import SessionPort
from smartshoe.table.view import View


class Countdown:
    """An output of the table."""

    name = "countdown"

    def __init__(self, session: SessionPort) -> None:
        self._session = session
        self._until: float | None = None
        self._called: float | None = None

    def show(self, view: View, events: Sequence[Event]) -> None:
        self._until = view.bets_until

    def poll(self, now: float) -> None:
        if self._until is not None and self._until != self._called and now >= self._until:
            self._called = self._until
            self._session.submit(CloseBets(by_countdown=True), Sender("countdown"))

    def close(self) -> None:
        pass
