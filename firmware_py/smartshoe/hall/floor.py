"""Every table that the hall has heard of, and which of them need someone."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from smartshoe.hall import messages as m
from smartshoe.hall.records import HallRecords
from smartshoe.hall.stream_state import BREAK_SECONDS, StreamState
from smartshoe.outputs.mqtt.topics import HEARTBEAT_SECONDS

MOST_TABLES = 1_000
SILENCE_SECONDS = 3 * HEARTBEAT_SECONDS  # a broker that was killed sends no last wills
UNSURE_SHARE, UNSURE_CARDS = 0.02, 4  # from both of these on, the reader wants looking at

STATES = ("stopped", "offline", "warning", "playing", "closed")  # in the order shown
NEEDY = STATES[:3]

Tile = dict[str, Any]


@dataclass
class HallTable:
    stream: StreamState
    earlier_coups: int
    heard: float
    online: bool = False
    closed: bool = False
    last_coup: float | None = None
    switches: tuple[float, ...] = ()  # when it last went back to a stream that had never closed


class Floor:
    """`now` is the hall's own clock, in Unix seconds; no table's clock is compared with it."""

    def __init__(self, records: HallRecords) -> None:
        self._records = records
        self._tables = {
            stream.table: HallTable(stream, records.coups_outside(stream), heard, closed=closed)
            for stream, closed, heard in records.tables()
        }
        self._tiles: dict[str, Tile] = {}
        self._unsaved: set[str] = set()
        self._undrawn = set(self._tables)

    def take(self, message: m.Message, now: float) -> bool:
        """False for a repeat. Raises Malformed if there is no room for another table."""
        name = message.table
        if isinstance(message, m.Removal):
            self._records.remove(name)
            self._tiles.pop(name, None)
            return self._tables.pop(name, None) is not None
        table = self._tables.get(name) or self._admit(message, now)
        if message.stream != table.stream.id and not self._switch(table, message, now):
            return False
        if isinstance(message, m.StatusMessage):
            table.stream.adopt(message)
            table.online, table.closed = message.online, message.closed and not message.online
        elif isinstance(message, m.EventMessage) and table.stream.is_news(message):
            table.stream.apply(message)
            table.online, table.closed = True, False
            table.last_coup = now if isinstance(message, m.Announced) else table.last_coup
        else:
            return False
        table.heard = now
        self._unsaved.add(name)
        self._undrawn.add(name)
        return True

    def save(self) -> None:
        for name in self._unsaved & self._tables.keys():
            table = self._tables[name]
            self._records.save(table.stream, table.closed, table.heard)
        self._records.commit()
        self._unsaved.clear()

    def excuse_silence(self, now: float) -> None:
        """The hall itself was cut off, so the tables get their time again."""
        for table in self._tables.values():
            if table.online:
                table.heard = now

    def notice_silence(self, now: float) -> None:
        for name, table in self._tables.items():
            if table.online and now - table.heard > SILENCE_SECONDS:
                table.online = False
                self._undrawn.add(name)

    def redraw(self, now: float) -> list[Tile]:
        """Bring the tiles up to date, and return those that changed."""
        changed = []
        for name in sorted(self._undrawn & self._tables.keys()):
            old, new = self._tiles.get(name, {}), _tile(self._tables[name], now)
            new["since"] = old["since"] if old.get("state") == new["state"] else round(now, 1)
            if new != old:
                self._tiles[name] = new
                changed.append(new)
        self._undrawn.clear()
        return changed

    def tiles(self) -> list[Tile]:
        """Those that need someone first, the longest wait at the top; the rest by name."""
        return sorted(self._tiles.values(), key=_place)

    def _admit(self, message: m.Message, now: float) -> HallTable:
        if len(self._tables) >= MOST_TABLES:
            raise m.Malformed(f"the hall has {MOST_TABLES:,} tables already")
        table = self._tables[message.table] = HallTable(
            StreamState(table=message.table, id=message.stream), 0, now
        )
        return table

    def _switch(self, table: HallTable, message: m.Message, now: float) -> bool:
        """Follow the table to another stream, unless this is a late repeat or last will of that one."""
        known = self._records.stream(message.table, message.stream)
        stream = known or StreamState(table=message.table, id=message.stream)
        if isinstance(message, m.StatusMessage):
            news = message.seq is not None and (known is None or message.seq > stream.seq)
        else:
            news = isinstance(message, m.EventMessage) and stream.is_news(message)
        if news:
            if known and not table.closed and not isinstance(message, m.Started):
                table.switches = (*table.switches[-1:], now)
            self._records.save(table.stream, table.closed, table.heard)
            self._records.prune(stream)
            table.stream, table.earlier_coups = stream, self._records.coups_outside(stream)
        return news


def _tile(table: HallTable, now: float) -> Tile:
    stream = table.stream
    results, (unsure, cards) = stream.ledger.standing(stream.shoe), stream.unsure
    alerts = sorted([*stream.alerts, *_own_alerts(table, now)], key=lambda alert: not alert.stops)
    if not table.online:
        state = "closed" if table.closed else "offline"
    else:
        state = "playing" if not alerts else "stopped" if alerts[0].stops else "warning"
    dealing = table.online and table.last_coup is not None and now - table.last_coup <= BREAK_SECONDS
    pace = stream.pace if dealing else None
    return {
        "table": stream.table,
        "state": state,
        "online": table.online,
        "mode": stream.mode,
        "simulated": stream.simulated,
        "language": stream.language,
        "dealer": stream.dealer,
        "shoe": stream.shoe,
        "shoe_ended": stream.shoe_ended,
        "results": " ".join(results),
        "coups": table.earlier_coups + stream.ledger.count,
        "pace": None if pace is None else round(pace),
        "unsure": unsure,
        "cards": cards,
        "missed": stream.missed,
        "alerts": [alert.model_dump() for alert in alerts],
        "training": stream.training and stream.training.model_dump(),
    }


def _own_alerts(table: HallTable, now: float) -> list[m.AlertSummary]:
    """What only the hall can see."""
    found = []
    unsure, cards = table.stream.unsure
    if unsure >= max(UNSURE_CARDS, UNSURE_SHARE * cards):
        detail = f"{unsure} in {cards:,} cards. Clean the window and check the light."
        found.append(m.AlertSummary(kind="often-unsure", title="OFTEN UNSURE", detail=detail, stops=False))
    if len(table.switches) == 2 and now - table.switches[0] < BREAK_SECONDS:
        detail = "Two shoes publish under this name. Give each its own, with --table."
        found.append(m.AlertSummary(kind="same-name", title="NAME USED TWICE", detail=detail, stops=False))
    return found


def _place(tile: Tile) -> tuple[int, float, list[tuple[str, int]]]:
    return (
        STATES.index(tile["state"]),
        tile["since"] if tile["state"] in NEEDY else 0,
        _natural(tile["table"]),
    )


@lru_cache(maxsize=2 * MOST_TABLES)
def _natural(name: str) -> list[tuple[str, int]]:
    """So that table-2 comes before table-10."""
    return [(text, int(digits or 0)) for text, digits in re.findall(r"([^0-9]*)([0-9]*)", name.casefold())]
