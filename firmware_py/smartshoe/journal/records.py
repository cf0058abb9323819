"""Reading the journal, beside a running table or without one.

Raw inputs, pictures and the checkpoint hold face-down cards. This is the only reader that history, reports
and the console have, and it gives out of those only what the public events have disclosed.
"""

import json
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from smartshoe.journal.database import DamageError, explained, open_to_read
from smartshoe.table.events import Event

LARGEST = 2**63 - 1  # SQLite's largest integer


def standing(events: Iterable[Event]) -> list[Event]:
    """The coups of a shoe that stand: a void withdraws one, and a later coup of its number replaces it."""
    coups: dict[int, Event] = {}
    for event in events:
        if event["event"] == "coup":
            coups[event["number"]] = event
        elif event["event"] == "void":
            coups.pop(event["number"], None)
    return [coups[number] for number in sorted(coups)]


class Records:
    """What a journal may tell. Any thread may call it, and no call reads more than the shoes it names."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = open_to_read(path)
        self._mutex = threading.Lock()

    def close(self) -> None:
        with self._mutex:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _rows(self, query: str, *values: int | str) -> list[Any]:
        if any(isinstance(value, int) and abs(value) > LARGEST for value in values):
            return []
        # Fetching all ends the read at once; a lingering one would make the table's log grow.
        with self._mutex, explained(self.path, "read"):
            return self._db.execute(query, values).fetchall()

    def _parse(self, text: str, what: str, key: str) -> Event:
        try:
            parsed = json.loads(text)
        except (ValueError, TypeError, RecursionError):
            parsed = None
        if not isinstance(parsed, dict) or key not in parsed:
            raise DamageError(self.path, f"{what} cannot be read")
        return parsed

    def _events(self, query: str, *values: int | str) -> list[Event]:
        return [self._parse(body, f"event {seq}", "event") for seq, body in self._rows(query, *values)]

    def events_after(self, seq: int, limit: int) -> list[Event]:
        return self._events("SELECT seq, body FROM events WHERE seq > ? ORDER BY seq LIMIT ?", seq, limit)

    def events(self, shoe: int, *kinds: str) -> list[Event]:
        """A shoe's events in order: all, or those of some kinds."""
        only = f"AND kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
        query = f"SELECT seq, body FROM events INDEXED BY events_by_shoe WHERE shoe = ? {only} ORDER BY seq"
        return self._events(query, shoe, *kinds)

    def shoe_numbers(self, *, newest_first: bool = False, past: int | None = None) -> Iterator[int]:
        query = "SELECT min(shoe) FROM events WHERE shoe > ?"
        shoe = past or 0
        if newest_first:
            query = "SELECT max(shoe) FROM events WHERE shoe < ?"
            shoe = LARGEST if past is None else min(past, LARGEST)
        while (rows := self._rows(query, shoe)) and (shoe := rows[0][0]):
            yield shoe

    def coups(self, shoe: int) -> list[Event]:
        """The `coup` events that stand."""
        return standing(self.events(shoe, "coup", "void"))

    def shoe(self, shoe: int) -> dict[str, Any] | None:
        """A shoe in figures, or None if there is no such shoe."""
        marks = self.events(shoe, "shoe", "coup", "void", "shoe-end", "correction", "override")
        if not marks:
            return None
        kinds = [event["event"] for event in marks]
        winners = [coup["winner"] for coup in standing(marks)]
        return {
            "shoe": shoe,
            "began": marks[0]["time"],
            "latest": marks[-1]["time"],
            "ended": self.has_ended(shoe),
            "coups": len(winners),
            **{winner: winners.count(winner) for winner in ("player", "banker", "tie")},
            **{f"{kind}s": kinds.count(kind) for kind in ("void", "correction", "override")},
        }

    def shoes(self, limit: int = 20, before: int | None = None) -> list[dict[str, Any]]:
        """The figures of the latest shoes, newest first. `before` turns the page."""
        numbers = zip(range(limit), self.shoe_numbers(newest_first=True, past=before), strict=False)
        return [figures for _, number in numbers if (figures := self.shoe(number))]

    def _latest(self, shoe: int, *kinds: str) -> int:
        query = "SELECT max(seq) FROM events INDEXED BY events_by_shoe WHERE shoe = ? AND kind = ?"
        return max((seq or 0 for kind in kinds for (seq,) in self._rows(query, shoe, kind)), default=0)

    def has_ended(self, shoe: int) -> bool:
        """An undo can return to a shoe, so it has ended only if nothing was dealt from it since."""
        end = max(self._latest(shoe, "shoe-end"), self._latest(shoe + 1, "shoe"))
        return end > self._latest(shoe, "shoe", "draw")

    def disclosed(self, shoe: int) -> set[int]:
        """The entries of a shoe whose cards anyone may now see."""
        shown: set[int] = set()
        burned: set[int] = set()
        for event in self.events(shoe, "draw", "card", "coup", "burn"):
            match event["event"]:
                case "coup":
                    shown.update(event.get("entries", ()))
                case "draw":  # face down again, or the second card of one pass
                    shown.discard(event["entry"])
                    burned.discard(event["entry"])
                case _:
                    (shown if event["card"] else burned).add(event["entry"])
        return shown | burned if self.has_ended(shoe) else shown - burned

    def burns(self, shoe: int) -> list[dict[str, Any]]:
        """The cards burned or set aside. `card` is null until the shoe has ended, or if it was not read."""
        disclosed = self.disclosed(shoe)
        burns = {}
        for event in self.events(shoe, "burn", "draw"):
            entry = event["entry"]
            if event["event"] == "draw":
                burns.pop(entry, None)
            else:
                card = event["card"] or (self._input(entry).get("card") if entry in disclosed else None)
                burns[entry] = {"entry": entry, "card": card, "time": event["time"]}
        return list(burns.values())

    def _input(self, entry: int) -> dict[str, Any]:
        rows = self._rows("SELECT input FROM entries WHERE entry = ?", entry)
        return self._parse(rows[0][0] if rows else "", f"entry {entry}", "input")

    def picture(self, entry: int) -> bytes | None:
        """A disclosed card's JPEG. None alike if it is hidden, expired or was never taken."""
        query = "SELECT shoe FROM entries CROSS JOIN events ON seq = last_seq WHERE entries.entry = ?"
        # A card that was held while play was stopped may have been dealt from the next shoe.
        shoes = [shoe + later for (shoe,) in self._rows(query, entry) for later in (0, 1)]
        if not any(entry in self.disclosed(shoe) for shoe in shoes):
            return None
        rows = self._rows("SELECT jpeg FROM pictures WHERE entry = ?", entry)
        return bytes(rows[0][0]) if rows else None
