"""The scratch pad on which one input is worked out."""

from dataclasses import replace
from typing import Any

from smartshoe.errors import InputError
from smartshoe.table.alerts import Alert
from smartshoe.table.events import (
    CorrectionEvent,
    DealerEvent,
    Event,
    Moment,
    OverrideEvent,
    RulingEvent,
    VoidEvent,
    cleared,
    raised,
)
from smartshoe.table.house import Rules
from smartshoe.table.inputs import Sender
from smartshoe.table.layout import Layout
from smartshoe.table.news import news
from smartshoe.table.phases import was_seen
from smartshoe.table.seats import VOID
from smartshoe.table.state import Play, Table
from smartshoe.table.stops import open_alerts


class NeedsSupervisorError(InputError):
    """The input would be taken from a supervisor."""


class BriefRefusalError(InputError):
    """A refusal that a table with only buttons and a pole display must understand too."""

    def __init__(self, text: str, brief: str) -> None:
        super().__init__(text)
        self.brief = brief


class Turn:
    """Gathers new states and events. A refusal raises InputError, and the whole turn is thrown away."""

    def __init__(self, rules: Rules, table: Table, sender: Sender, now: float) -> None:
        self.rules, self.table, self.sender, self.now = rules, table, sender, now
        self.moments: list[Moment[Table]] = []
        self.closed = 0  # how many coups this input has closed
        self.undoable = True
        self._events: list[Event] = []
        self._told = self.alerts
        self._was = table

    @property
    def play(self) -> Play:
        return self.table.play

    @property
    def layout(self) -> Layout:
        return self.rules.lay_out(self.play.pulls, self.play.said)

    @property
    def alerts(self) -> tuple[Alert, ...]:
        return open_alerts(self.rules, self.table)

    def set(self, **changes: Any) -> None:
        """Change the play."""
        self.keep(play=replace(self.play, **changes))

    def keep(self, **changes: Any) -> None:
        """Change what outlasts an undo."""
        self.table = replace(self.table, **changes)

    def emit(self, event: Event) -> None:
        self._events.append(event)

    def sign(self, event: CorrectionEvent | DealerEvent | OverrideEvent | RulingEvent | VoidEvent) -> None:
        """Emit an event that records who did it."""
        event["via"], event["by"] = self.sender.via, self.sender.name
        self.emit(event)

    def open(self, alert: Alert) -> None:
        others = (old for old in self.table.alerts if (old.kind, old.subject) != (alert.kind, alert.subject))
        self.keep(alerts=(*others, alert))

    def dismiss(self, *kinds: str) -> None:
        self.keep(alerts=tuple(alert for alert in self.table.alerts if alert.kind not in kinds))
        self.set(stops=tuple(alert for alert in self.play.stops if alert.kind not in kinds))

    def retell(self) -> None:
        """Tell of the open alerts again, for outputs that have only just started."""
        self._told = ()

    def forget_undo(self) -> None:
        self.keep(undo=())
        self.undoable = False

    def override(self, action: str, kind: str, number: int | None = None) -> None:
        """In table mode, insist on a supervisor's rights and record their use."""
        if not self.rules.formal:
            return
        self.need_supervisor()
        shoe, number = self.play.shoe, number or self.play.number
        self.sign(OverrideEvent(event="override", shoe=shoe, number=number, action=action, kind=kind))

    def need_supervisor(self) -> None:
        if not self.sender.supervisor:
            raise NeedsSupervisorError("That needs a supervisor: turn the key or enter the supervisor's PIN")

    def heed_supervisor(self, action: str) -> bool:
        """A croupier may not do away with what a supervisor was called to see. True if one was."""
        for alert in self.alerts:
            if alert.entry.stops and alert.entry.clearer == "supervisor" and alert.kind != "camera":
                self.override(action, alert.kind)
                return True
        return False

    def heed_disclosure(self, action: str) -> None:
        """Nor with a coup of which a card has been seen, even if an undo has since turned it face down."""
        withdrawn = self.table.seats.reopened
        announced = withdrawn is not None and withdrawn.result != VOID
        seen = announced or any(was_seen(self.table, pull) for pull in self.play.pulls)
        if not self.heed_supervisor(action) and seen:
            self.override(action, "disclosed")

    def is_open(self, kind: str) -> bool:
        return any(alert.kind == kind for alert in self.alerts)

    def mark(self) -> None:
        """Make what has happened so far a moment that the outputs show."""
        self._events += news(self.rules, self._was, self.table)
        alerts = self.alerts
        for alert in self._told:
            if alert not in alerts:
                self.emit(cleared(alert))
        for alert in alerts:
            if alert not in self._told:
                self.emit(raised(alert))
        self.moments.append(Moment(self.table, self._events))
        self._events, self._told, self._was = [], alerts, self.table
