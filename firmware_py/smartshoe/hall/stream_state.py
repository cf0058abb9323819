"""What the hall knows of one stream: the life of a journal, or one run without one. Pure."""

from itertools import pairwise
from typing import Any

from pydantic import BaseModel, Field, field_serializer, field_validator

from smartshoe.hall import messages as m
from smartshoe.outputs.mqtt.ledger import VOID, Ledger, Row, mark_of

PACE_COUPS = 20
BREAK_SECONDS = 600.0  # a longer gap between coups is a break, not slow dealing
RATE_CARDS = 1_000


class StreamState(BaseModel):
    """The records store it as JSON: a field may be added with a default, but never renamed or reused."""

    table: str
    id: str
    seq: int = 0
    time: float = 0  # the latest reading of the table's clock
    missed: int = 0  # events that never came
    ledger: Ledger = Field(default_factory=Ledger)
    mode: str = ""
    simulated: bool = False
    language: str = "en"
    shoe: int = 0
    shoe_ended: bool = False
    dealer: str = ""
    alerts: list[m.AlertSummary] = []
    training: m.TrainingScore | None = None
    coup_times: list[float] = []
    cards: int = 0
    unsure_at: list[int] = []  # what `cards` was at each unsure one

    @field_serializer("ledger")
    def _as_rows(self, ledger: Ledger) -> dict[str, Any]:
        return {"settled": ledger.settled, "floor": ledger.floor, "rows": ledger.rows()}

    @field_validator("ledger", mode="plain")
    @classmethod
    def _from_rows(cls, saved: dict[str, Any]) -> Ledger:
        ledger = Ledger(settled=saved["settled"], floor=tuple(saved["floor"]))
        ledger.overlay(map(Row.model_validate, saved["rows"]))
        return ledger

    @property
    def pace(self) -> float | None:
        """Coups an hour, by the table's own clock, so that a backlog does not look like fast dealing."""
        gaps = [gap for a, b in pairwise(self.coup_times) if 0 <= (gap := b - a) <= BREAK_SECONDS]
        return 3600 * len(gaps) / sum(gaps) if sum(gaps) >= 1 else None

    @property
    def unsure(self) -> tuple[int, int]:
        """How many of the latest cards could not be read, and of how many."""
        return sum(at > self.cards - RATE_CARDS for at in self.unsure_at), min(self.cards, RATE_CARDS)

    def is_news(self, event: m.EventMessage) -> bool:
        # A journal restored from a backup uses its numbers again, but at a later time than any repeat.
        return event.seq > self.seq or (event.event == "start" and event.time > self.time > 0)

    def apply(self, event: m.EventMessage) -> None:
        self._reach(event.seq, skipped=event.seq - self.seq - 1)
        self.time = max(self.time, event.time)
        match event:
            case m.Announced():
                self._announce(event)
            case m.Voided():
                self.ledger.put((event.shoe, event.number), VOID)
            case m.OfShoe():
                self.shoe, self.shoe_ended = event.shoe, event.event == "shoe-end"
            case m.Started():
                # The table tells again of every alert that is still open.
                self.mode, self.simulated, self.alerts = event.mode, event.simulated, []
            case m.Alerted():
                self._alert(event)
            case m.Scored():
                self.training = m.TrainingScore.model_validate(event.model_dump())
            case m.DealerChanged():
                self.dealer = event.name
            case m.EventMessage(event="draw" | "burn"):
                self.cards += 1

    def adopt(self, status: m.StatusMessage) -> None:
        """Take the table's word for how things stand, unless later events have already come."""
        if status.seq is None or status.seq < self.seq:
            return
        if status.seq > self.seq:
            self.coup_times = []
        self._reach(status.seq, skipped=status.seq - self.seq)
        self.ledger.overlay(status.results)
        for name in ("mode", "simulated", "language", "shoe", "shoe_ended", "dealer", "alerts", "training"):
            setattr(self, name, getattr(status, name))

    def _reach(self, seq: int, skipped: int) -> None:
        if self.seq:  # what came before the hall first heard of the table was not missed
            self.missed += max(skipped, 0)
        self.seq = seq

    def _announce(self, coup: m.Announced) -> None:
        key = (coup.shoe, coup.number)
        if key not in self.ledger.marks:
            self.coup_times = [*self.coup_times[-PACE_COUPS:], coup.time]
        self.ledger.put(key, mark_of(coup.winner, coup.player_pair, coup.banker_pair))
        self.shoe = coup.shoe

    def _alert(self, told: m.Alerted) -> None:
        alerts = [alert for alert in self.alerts if (alert.kind, alert.subject) != (told.kind, told.subject)]
        if told.event == "alert":
            alerts.append(m.AlertSummary.model_validate(told.model_dump()))
            # An alert that is told again after a restart is about the same card.
            if told.kind == "unreadable" and self.unsure_at[-1:] != [self.cards]:
                self.unsure_at = [*(at for at in self.unsure_at if at > self.cards - RATE_CARDS), self.cards]
        self.alerts = alerts[-m.MOST_ALERTS :]
