"""A table as the hall shows it: its state, its figures, and what only the hall can see."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from smartshoe.hall import messages as m
from smartshoe.hall.stream_state import BREAK_SECONDS, StreamState, TableNotes

MOST_TABLES = 1_000
UNSURE_SHARE, UNSURE_CARDS = 0.02, 4  # from both of these on, the reader wants looking at
NOTICE_SECONDS = 3_600  # for which a journal's trouble is an alert, since nobody can clear one at the hall

STATES = ("stopped", "offline", "warning", "playing", "closed")  # in the order shown
NEEDY = STATES[:3]

Tile = dict[str, Any]


@dataclass
class HallTable:
    stream: StreamState
    notes: TableNotes
    earlier_coups: int
    heard: float
    closed: bool = False
    last_coup: float | None = None
    switches: tuple[float, ...] = ()  # when it last went back to a stream, or a place, that had never closed


def state_of(table: HallTable, now: float) -> str:
    if not (table.notes.online or table.closed):
        return "offline"
    if any(alert.stops for alert in table.stream.alerts):
        return "stopped"  # closing a table settles no coup
    if table.closed:
        return "closed"
    return "warning" if table.stream.alerts or _own_alerts(table, now) else "playing"


def tile_of(table: HallTable, now: float) -> Tile:
    stream, notes = table.stream, table.notes
    results, (unsure, cards) = stream.ledger.standing(stream.shoe), stream.unsure
    alerts = sorted([*stream.alerts, *_own_alerts(table, now)], key=lambda alert: not alert.stops)
    dealing = notes.online and table.last_coup is not None and now - table.last_coup <= BREAK_SECONDS
    pace = stream.pace if dealing else None
    # A table that is online makes a gap good within seconds. One that is cut off may be dealing still.
    in_touch = notes.online or (table.closed and stream.gap is None)
    return {
        "table": stream.table,
        "state": notes.state,
        "since": round(notes.since, 1),
        "online": notes.online,
        "closed": table.closed,
        "mode": stream.mode,
        "simulated": stream.simulated,
        "language": stream.language,
        "dealer": stream.dealer,
        "shoe": stream.shoe,
        "shoe_ended": stream.shoe_ended,
        "results": " ".join(results),
        "coups": table.earlier_coups + stream.coups,
        "exact": in_touch and not (stream.short or notes.doubted or notes.unheard),
        "pace": None if pace is None else round(pace),
        "unsure": unsure,
        "cards": cards,
        "missed": stream.missed,
        "head": stream.head,
        "behind": stream.behind and stream.behind.model_dump(),
        "alerts": [alert.model_dump() for alert in alerts],
        "training": stream.training and stream.training.model_dump(),
    }


def _own_alerts(table: HallTable, now: float) -> list[m.AlertSummary]:
    stream, found = table.stream, []
    lately = now - table.notes.noticed < NOTICE_SECONDS
    if len(table.switches) == 2 and now - table.switches[0] < BREAK_SECONDS:
        detail = "Two shoes publish under this name. Give each its own, with --table."
        found.append(("same-name", "NAME USED TWICE", detail))
    elif lately and stream.behind:
        detail = "It lacks what the hall heard. Unless it was restored on purpose, run smartshoe verify."
        found.append(("journal-behind", "JOURNAL BEHIND", detail))
    if lately and stream.twin:
        detail = f"It shares a stream with {stream.twin}. Back it up and restore it, to give it its own."
        found.append(("journal-copied", "JOURNAL COPIED", detail))
    unsure, cards = stream.unsure
    if unsure >= max(UNSURE_CARDS, UNSURE_SHARE * cards):
        detail = f"{unsure} in {cards:,} cards. Clean the window and check the light."
        found.append(("often-unsure", "OFTEN UNSURE", detail))
    return [
        m.AlertSummary(kind=kind, title=title, detail=detail, stops=False) for kind, title, detail in found
    ]


def place_of(tile: Tile) -> tuple[int, float, tuple[Any, ...]]:
    """Those that need someone first, the longest wait at the top; the rest by name."""
    return (
        STATES.index(tile["state"]),
        tile["since"] if tile["state"] in NEEDY else 0,
        _natural(tile["table"]),
    )


@lru_cache(maxsize=2 * MOST_TABLES)
def _natural(name: str) -> tuple[Any, ...]:
    """So that table-2 comes before table-10."""
    from natsort import natsort_key  # here, as --help loads this file

    return natsort_key(name.casefold())
