"""A shift in figures: in all, and by dealer, hour, reason for stopping, error and supervisor.

Everything counts at the time when it was journalled, so the reports of two shifts add up to that of both.
"""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from smartshoe.game.amounts import plain
from smartshoe.history import words
from smartshoe.history.spans import around
from smartshoe.history.takings import AMOUNTS, Takings
from smartshoe.history.times import DAY_SECONDS, Span
from smartshoe.journal.records import CoupEnding, JournalRecords, endings
from smartshoe.table.alerts import CATALOGUE
from smartshoe.table.events import CoupEvent, Event, RulingEvent
from smartshoe.table.seats import Owed
from smartshoe.table.staff import folded

HOUR = 3600
# The journal cannot see a table close, so a silence longer than these is not counted.
LONGEST_PAUSE = 15 * 60  # seconds; a shuffle or a change of cards takes less
LONGEST_RESTART = 30 * 60  # a power cut, or a reboot; longer, and the table was shut
LONGEST_STOP = 4 * HOUR  # half a shift; longer, and the table was left on the alert, or its clock was set
SHORTEST_PACE = 5 * 60  # over less, coups an hour would mislead

RESTART = "restart"
# The alerts that come of how the cards were drawn.
ERRORS = ("overdraw", "exposed", "early-card", "burn-count", "burn-short", "shoe-ended", "pushback")
_PRIORITY = {kind: rank for rank, kind in enumerate(CATALOGUE)}

_COUNTS = (
    "coups", "banker", "player", "tie", "naturals", "no_bet", "voided", "corrected",
    "open_seconds", "stopped_seconds", "stops", "unread", "errors", "corrections", "overrides",
)  # fmt: skip
_MONEY = (*AMOUNTS, "commission_paid")
_PARTS = {
    "stops": ("stops", "stopped_seconds"),
    "errors": ("errors",),
    "supervisors": ("overrides",),
}
COLUMNS = (
    "part",
    "name",
    "since",
    "until",
    "coups_an_hour",
    *_COUNTS,
    "bets",
    "by_hand",
    *_MONEY,
    "commission_owed",
)

Sums = dict[str, Any]  # of ints, seconds and Decimals


def shift_span(records: JournalRecords, asked: Span) -> Span:
    """With no start, a report covers a day: up to its end, or to the journal's last entry."""
    if math.isfinite(asked.since):
        return asked
    _, last = records.time_range() or (0, DAY_SECONDS)
    end = asked.until if asked.timed else math.floor(last) + 1
    return asked._replace(since=max(end - DAY_SECONDS, 0), until=end)


def reason_title(kind: str) -> str:
    if kind == RESTART:
        return "Switched off"
    return CATALOGUE[kind].title.capitalize() if kind in CATALOGUE else kind


def hour_of(time: float) -> int:
    """When its hour began on the local clock, which in India is half past by the world's."""
    local = words.local(time)
    return math.floor(time) - 60 * local.minute - local.second


class Shift:
    def __init__(self, records: JournalRecords, span: Span) -> None:
        self.span = span
        self.total: Sums = {}
        self.hours: dict[int, Sums] = {}
        self.parts: dict[str, dict[str, Sums]] = {part: {} for part in ("dealers", *_PARTS)}
        self.turns: list[tuple[float, float, str]] = []  # while the table was open, by dealer
        self.stoppages: list[tuple[float, float, str]] = []  # by reason
        self.changes: list[Event] = []  # results withdrawn, and rulings
        self._standing: dict[tuple[int, int], CoupEvent | None] = {}  # of coups that had a result withdrawn
        self.owed: list[Owed] | None = None  # after the last bet or payment, if it was recorded
        self.owed_before: Decimal | None = None  # before the first, likewise
        self._owing_began = False
        self.dealers_seen: dict[str, str] = {}  # by folded name, whether asked for or not
        self.began, self.ended, self.still_stopped = math.inf, -math.inf, ""
        self._records, self._takings = records, Takings()
        self._last_seq = 0
        self._dealer_at: dict[tuple[int, int], str] = {}  # of the coups that `endings` has yet to give
        self._rulings: tuple[int, dict[int, list[RulingEvent]]] = (0, {})
        for ending in endings(self._read()):
            self._count_coup(ending)
        self.changes = [event for _, event in sorted({e["seq"]: e for e in self.changes}.items())]
        self.start = records.start_before(self._last_seq)

    def _read(self) -> Iterator[Event]:
        before: Event | None = None
        dealt_on, started = "", 0.0
        stops: set[tuple[str, str]] = set()
        retold: set[tuple[str, str]] = set()  # the alerts that were open when the program last ended
        alerts: set[tuple[str, str]] = set()
        for event, dealer, dealing in around(self._records, self.span):
            if before and before["seq"] + 1 == event["seq"]:
                self._count_time(before["time"], event, dealt_on, _first(stops))
            else:
                alerts, stops = set(), set()
            before, dealt_on, counts = event, dealing, True
            match event["event"]:
                case "start":
                    retold, alerts, stops, started = alerts, set(), set(), event["time"]
                case "alert":
                    alert = event["kind"], event["subject"]
                    counts = not (alert in retold and event["time"] == started)
                    alerts.add(alert)
                    stops |= {alert} if event.get("stops") else set()
                case "cleared":
                    alerts, stops = (kept - {(event["kind"], event["subject"])} for kept in (alerts, stops))
                case "coup" | "void":
                    self._dealer_at[event["shoe"], event["number"]] = dealer
            moved = self._takings.add(event) if event["event"] == "settlement" else {}
            if self.span.since <= event["time"] < self.span.until:
                self.dealers_seen.setdefault(folded(dealer), dealer)
                if self.span.has_dealer(dealer):
                    self._last_seq, self.still_stopped = event["seq"], _first(stops)
                    self.began, self.ended = min(self.began, event["time"]), max(self.ended, event["time"])
                    if counts:
                        self._count_event(event, dealer, moved)
            yield event

    def _add(self, time: float, dealer: str, sums: Mapping[str, Any], **parts: str) -> None:
        parts["dealers"] = self.dealers_seen.setdefault(folded(dealer), dealer)
        rows = (self.parts[part].setdefault(name, {}) for part, name in parts.items())
        for row in (self.total, self.hours.setdefault(hour_of(time), {}), *rows):
            for name, value in sums.items():
                row[name] = row.get(name, 0) + value

    def _count_time(self, since: float, event: Event, dealer: str, reason: str) -> None:
        """The silence before an event. It is below zero if the clock was set back."""
        reason = RESTART if event["event"] == "start" else reason
        longest = LONGEST_RESTART if reason == RESTART else LONGEST_STOP if reason else LONGEST_PAUSE
        if not 0 < event["time"] - since <= longest or not self.span.has_dealer(dealer):
            return
        if reason == RESTART and self.span.holds(since, dealer):
            self._add(since, dealer, {"stops": 1}, stops=RESTART)
        since, until = max(since, self.span.since), min(event["time"], self.span.until)
        if since >= until:
            return
        self.began, self.ended = min(self.began, since), max(self.ended, until)
        _extend(self.turns, since, until, self.dealers_seen.setdefault(folded(dealer), dealer))
        if reason:
            _extend(self.stoppages, since, until, reason)
        while since < until:
            end = min(until, hour_of(since) + HOUR)
            self._add(since, dealer, {"open_seconds": end - since})
            if reason:
                self._add(since, dealer, {"stopped_seconds": end - since}, stops=reason)
            since = end

    def _count_event(self, event: Event, dealer: str, moved: Mapping[str, Decimal]) -> None:
        time = event["time"]
        match event["event"]:
            case "alert":
                kind = event["kind"]
                if event.get("stops"):
                    self._add(time, dealer, {"stops": 1, "unread": kind == "unreadable"}, stops=kind)
                if kind in ERRORS:
                    self._add(time, dealer, {"errors": 1, f"error {kind}": 1}, errors=kind)
            case "correction" if event["action"] != "key":
                self._add(time, dealer, {"corrections": 1})
            case "override":
                self._add(time, dealer, {"overrides": 1}, supervisors=event.get("by", ""))
            case "void" if event["announced"]:
                self._standing[event["shoe"], event["number"]] = None
                self.changes.append(event)
            case "ruling":
                self.changes.append(event)
            case "settlement":
                self._add(time, dealer, moved)
                self._note_owed(event.get("owing"), moved["commission_marked"])
            case "commission":
                self._add(time, dealer, {"commission_paid": Decimal(event["paid"])})
                self._note_owed(event.get("owing"), -Decimal(event["paid"]))

    def _note_owed(self, owing: list[Owed] | None, change: Decimal) -> None:
        if owing is not None and not self._owing_began:
            self.owed_before = _sum_of(owing) - change
        self.owed, self._owing_began = owing, True

    def _count_coup(self, ending: CoupEnding) -> None:
        event, coup = ending.event, ending.result
        key = event["shoe"], event["number"]
        dealer = self._dealer_at.pop(key)
        if key in self._standing:
            self._standing[key] = coup
        if not self.span.holds(event["time"], dealer):
            return
        sums: Sums = {"voided": 1}
        if coup:
            sums = {"coups": 1, coup["winner"]: 1, "corrected": ending.corrected}
            sums |= {"naturals": bool(coup.get("natural")), "no_bet": bool(coup.get("no_bet"))}
        self._add(event["time"], dealer, sums)
        if self._rulings[0] != event["shoe"]:
            self._rulings = event["shoe"], self._records.rulings(event["shoe"])
        self.changes += self._rulings[1].get(event["number"], ())

    @property
    def has_money(self) -> bool:
        return "bets" in self.total or "commission_paid" in self.total

    def figures(self, sums: Sums) -> dict[str, Any]:
        """One row, whole. Seconds are rounded, and amounts never."""
        row: dict[str, Any] = {name: round(sums.get(name, 0)) for name in _COUNTS}
        seconds = sums.get("open_seconds", 0)
        row["coups_an_hour"] = round(HOUR * row["coups"] / seconds, 1) if seconds >= SHORTEST_PACE else None
        row["error_kinds"] = {kind: count for kind in ERRORS if (count := sums.get(f"error {kind}"))}
        if self.has_money:
            row |= {name: int(sums.get(name, 0)) for name in ("bets", "by_hand")}
            row |= {name: Decimal(plain(Decimal(sums.get(name, 0)))) for name in _MONEY}
        return row

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON, but for its Decimals."""
        ends = {"since": self.span.since, "until": self.span.until, "began": self.began, "ended": self.ended}
        total = self.figures(self.total)
        if self.has_money:
            total["commission_owed"] = None if self.owed is None else _sum_of(self.owed)
            total |= {"commission_owed_before": self.owed_before, "owing": self.owed}
        parts = {
            part: [
                {"name": name, **{column: round(sums.get(column, 0)) for column in columns}}
                for name, sums in sorted(
                    self.parts[part].items(), key=lambda row: -row[1].get(columns[-1], 0)
                )
            ]
            for part, columns in _PARTS.items()
        }
        return {
            "table": self.start and self.start["table"],
            "simulated": bool(self.start and self.start["simulated"]),
            **{name: time if math.isfinite(time) else None for name, time in ends.items()},
            "dealer": self.span.dealer,
            "still_stopped": self.still_stopped or None,
            "total": total,
            "dealers": [{"name": name, **self.figures(sums)} for name, sums in self.parts["dealers"].items()],
            "hours": [
                {"since": hour, "until": hour + HOUR, **self.figures(sums)}
                for hour, sums in sorted(self.hours.items())
            ],
            **parts,
            "changes": [
                {**e, "stands": self._standing[e["shoe"], e["number"]]} if e["event"] == "void" else e
                for e in self.changes
            ],
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """For a spreadsheet, under COLUMNS."""
        report = self.as_dict()
        ends = {"since": report["began"], "until": report["ended"]}
        yield {"part": "total", "name": report["table"], **ends, **report["total"]}
        for part in ("dealers", "hours", *_PARTS):
            yield from ({"part": part, **row} for row in report[part])


def _first(stops: set[tuple[str, str]]) -> str:
    """When several alerts stop play at once, the time is put down to the one on the displays."""
    return min((kind for kind, _ in stops), key=lambda kind: _PRIORITY.get(kind, -1), default="")


def _extend(spells: list[tuple[float, float, str]], since: float, until: float, name: str) -> None:
    if spells and spells[-1][1:] == (since, name):
        since = spells.pop()[0]
    spells.append((since, until, name))


def _sum_of(owing: list[Owed]) -> Decimal:
    return Decimal(plain(sum((Decimal(seat["owed"]) for seat in owing), Decimal())))
