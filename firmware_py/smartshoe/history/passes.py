"""The passes that were asked about, corrected or pushed back, and who may see their frames.

Inputs hold face-down cards. As in records.py, only what the public events have disclosed is given out.
"""

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, islice, pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple

from smartshoe.history.times import Span
from smartshoe.history.words import local
from smartshoe.journal.clips import LARGEST_ZIP, MOST_LATER, Clip, ClipNotes, clip_path
from smartshoe.journal.database import explained
from smartshoe.journal.entries import checked_entry
from smartshoe.journal.records import LARGEST, REACH, JournalRecords
from smartshoe.storage.zips import open_zip, read_model
from smartshoe.table.events import Event

PassKind = Literal["asked", "corrected", "pushed-back"]

MENDABLE = 16  # passes back from a correction: the open coup, the last one and their overdraws
MENDED_WITHIN = 1000  # entries after a pass, with every seat's bets between
UNCLEAR_REASON = "it is not clear that the card left the shoe"
_QUARTER_MS = 900_000  # every time zone's midnight is at one of these
_PAGE = 100  # events
_PASS = """input GLOB '*"input":"Drawn"*'"""
_DOUBTED = f"""{_PASS} AND (input GLOB '*"card":null*' OR input NOT GLOB '*"travel":"through"*')"""
_MENDING = """(input GLOB '*"input":"Mend"*' OR input GLOB '*"input":"Undo"*')"""
_OPENING = (("player", 1), ("banker", 1), ("player", 2), ("banker", 2), ("player", 3), ("banker", 3))


class DoubtedPass(NamedTuple):
    entry: int
    time: float
    shoe: int
    number: int | None  # of its coup, or of the one that came next
    dealer: str
    via: str
    kind: PassKind
    reason: str
    read: str | None  # the reader's card, once it may be seen
    answer: list[str] | None  # what left the shoe, once the table has disclosed it
    clip: str


@dataclass
class _Fate:
    """What the public events say became of one pass."""

    entry: int
    coup: tuple[int, int] | None = None  # a burn's number is 0
    asked: bool = False
    out: bool = False  # it is among the cards of a coup, for all that is known
    followed: bool = False  # a later pass has been dealt or burned
    burned_as: str | None = None
    beside: list[int] = field(default_factory=list)  # the entries of its neighbours in its coup
    places: dict[tuple[object, object], tuple[int, str | None]] = field(default_factory=dict)

    @property
    def answer(self) -> list[str] | None:
        if self.burned_as:
            return [self.burned_as]
        if not self.out:
            return [] if self.followed else None
        cards = [card for entry, card in self.places.values() if entry == self.entry]
        return [card for card in cards if card] if cards and all(cards) else None

    def follow(self, events: Iterable[Event]) -> "_Fate":
        for event in islice(events, REACH):
            if event["event"] == "draw" or event["event"] == "card" or event["event"] == "burn":
                self._place(dict(event))
            elif event["event"] == "coup" or event["event"] == "void":
                key = event["shoe"], event["number"]
                if self.coup and key > self.coup:
                    break
                if key == self.coup and event["event"] == "coup":
                    self._close(event["entries"], {"player": event["player"], "banker": event["banker"]})
            elif event["event"] == "shoe" and self.coup:
                break
            elif event.get("kind") == "unreadable" or event.get("action") == "key":
                # Its place may have gone to another card, as when it was the cut card.
                taken = self.places and all(entry != self.entry for entry, _ in self.places.values())
                self.asked |= (self.out and not taken) or (event.get("subject") == "burn" and not self.coup)
        return self

    def _place(self, event: dict[str, Any]) -> None:
        key, card = (event["shoe"], event.get("number", 0)), event.get("card")
        if event["entry"] == self.entry:
            if key != self.coup or not event.get("position"):
                self.places = {}
            self.coup, self.out = key, True
            self.burned_as = card if event["event"] == "burn" else None
            self.asked |= card is not None
        elif event["entry"] > self.entry and event["event"] != "card":
            self.coup, self.followed = self.coup or key, True
        if key == self.coup and event.get("position") and (self.places or event["entry"] == self.entry):
            self.places[event["hand"], event["position"]] = event["entry"], card

    def _close(self, entries: list[int], hands: dict[str, list[str]]) -> None:
        dealt = [(hand, position) for hand, position in _OPENING if position <= len(hands[hand])]
        self.places = {
            place: (entry, hands[place[0]][place[1] - 1])
            for place, entry in zip(dealt, entries, strict=False)
        }
        self.out = self.entry in entries
        self.beside = [one for pair in pairwise(entries) if self.entry in pair for one in pair]


class PassRecords(JournalRecords):
    """It keeps pages of events, so open one for each question."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._page = lru_cache(16)(lambda page: self.events_after(page * _PAGE, _PAGE))

    def end(self) -> tuple[int, int]:
        """The last entry, and the last whose picture has expired."""
        rows = self._rows("SELECT entry, expired FROM entries ORDER BY entry DESC LIMIT 1")
        return rows[0] if rows else (0, 0)

    def doubted(self, span: Span, shoe: int | None = None) -> Iterator[DoubtedPass]:
        """In the journal's order."""
        first, last = self._extent(span, shoe)
        changes = self._dealers(first, last)
        for found in self.between(first, last):
            dealer = changes[bisect_right(changes, found.entry, key=lambda change: change[0]) - 1][1]
            if span.holds(found.time, dealer) and shoe in (None, found.shoe):
                yield found._replace(dealer=dealer)

    def between(self, first: int, last: int, clips: Container[str] | None = None) -> Iterator[DoubtedPass]:
        """Of these entries, and perhaps only those with one of these clips. Their dealers are left out."""
        entries = set(self._entries(_DOUBTED, first, last))
        for mending in self._entries(_MENDING, first, last + MENDED_WITHIN):
            entries.update(islice(self._passes_from(mending, -1), MENDABLE))
        for entry in sorted(one for one in entries if first <= one <= last):
            time, drawn = self._input(entry)
            if (clips is None or drawn.get("clip") in clips) and (found := self._judge(entry, time, drawn)):
                yield found

    def counted(self, span: Span, shoe: int | None = None) -> Counter[tuple[str, str]]:
        """Every pass, by its day and dealer."""
        counts: Counter[tuple[str, str]] = Counter()
        first, last = self._extent(span, shoe)
        for (start, dealer), (stop, _) in pairwise([*self._dealers(first, last), (last + 1, "")]):
            quarters = self._rows(
                f"SELECT time_ms / {_QUARTER_MS}, count(*) FROM entries WHERE entry >= ? AND entry < ?"
                f" AND +time_ms >= ? AND +time_ms < ? AND {_PASS} GROUP BY 1",
                *(start, stop, *_milliseconds(span)),
            )
            for quarter, passes in quarters if span.has_dealer(dealer) else ():
                counts[day_of(quarter * _QUARTER_MS / 1000), dealer] += passes
        return counts

    def check(self, span: Span, shoe: int | None = None) -> None:
        """That damage hides no pass of a span. It hashes every entry, which a running table cannot spare."""
        if span.timed:
            self._checker.times(*_milliseconds(span))
        first, last = self._extent(span, shoe)
        self._checker.between(first, last + MENDED_WITHIN)

    def latest_faults(self, span: Span, most: int) -> list[Event]:
        """The alerts, their clearing and the starts, oldest first."""
        first, last = self._extent(span, None)
        kinds = "seq > ? AND seq <= ? AND kind IN ('alert', 'cleared', 'start') ORDER BY seq DESC LIMIT ?"
        return self._events(kinds, self._seq_before(first), self._seq_before(last + 1), most)[::-1]

    def notes(self, found: DoubtedPass) -> ClipNotes | None:
        """Of its clip, if that was kept. They name the card, so ask `may_see` before passing them on."""
        path = clip_path(self.path, found.entry, found.clip)
        if path is None or found.entry <= self.end()[1] or not path.exists():
            return None
        with open_zip(path, LARGEST_ZIP) as archive:
            return read_model(ClipNotes, archive, "clip.json")

    def clip(self, found: DoubtedPass) -> Clip | None:
        """None alike if it is secret, has expired or was never kept."""
        notes, path = self.notes(found), clip_path(self.path, found.entry, found.clip)
        if not (notes and path and self.may_see(found, notes)):
            return None
        with open_zip(path, LARGEST_ZIP) as archive:
            return Clip.read(archive)

    def may_see(self, found: DoubtedPass, notes: ClipNotes) -> bool:
        """Whether every card that a clip could show has been disclosed."""
        dealt = self._brought_card(found.entry)
        if dealt and not self.is_disclosed(found.entry):
            return False
        behind = 0 if notes.source == "still" else notes.earlier + 1
        wanted = notes.later if dealt else MOST_LATER
        before, after = (
            list(islice(filter(self._brought_card, self._passes_from(found.entry, way)), most))
            for way, most in ((-1, behind), (1, wanted))
        )
        if len(after) < wanted and not self.has_ended(found.shoe):
            return False
        # The next shoe's cards cannot be in it.
        after = [one for one in after if (self._fate(one).coup or (0, 0))[0] <= found.shoe]
        return all(map(self.is_disclosed, (*before, *after)))

    def _brought_card(self, entry: int) -> bool:
        """False if it is known to have brought none. A card that was read and then taken out was a card."""
        _, drawn = self._input(entry)
        if drawn.get("travel") == "back":
            return False
        doubted = drawn.get("card") is None or drawn.get("travel") == "unclear"
        return not doubted or self._fate(entry).answer != []

    def _judge(self, entry: int, time: float, drawn: dict[str, Any]) -> DoubtedPass | None:
        fate, card, reason = self._fate(entry), drawn.get("card"), str(drawn.get("reason", ""))
        answer, via = fate.answer, str(drawn.get("via", ""))
        kind: PassKind = "asked"
        if drawn.get("travel") == "back":
            kind, reason, answer = "pushed-back", "it went back into the shoe", []
        elif drawn.get("travel") == "unclear":
            reason = reason or UNCLEAR_REASON
        elif card is None and fate.asked:
            reason = reason or ("no reason was given" if via == "camera" else "it was entered as unread")
        elif card is None or answer is None:
            return None
        elif answer != [card]:
            kind, reason = "corrected", "its card was changed" if answer else "it was taken out"
        elif any(self._input(one)[1].get("input") == "Mend" for one in fate.beside):
            kind, reason = "corrected", "a card was inserted beside it"
        else:
            return None
        shoe, number = fate.coup or (self._shoe_at(self._seq_before(entry)), 0)
        read = card if card and self.is_disclosed(entry) else None
        clip = str(drawn.get("clip", ""))
        return DoubtedPass(entry, time, shoe, number or None, "", via, kind, reason, read, answer, clip)

    def _fate(self, entry: int) -> _Fate:
        seq = self._seq_before(entry)

        def onwards() -> Iterator[Event]:
            last = seq
            for page in count(seq // _PAGE):
                events = self._page(page)
                yield from (event for event in events if event["seq"] > last)
                if len(events) < _PAGE:
                    return
                last = max(last, events[-1]["seq"])

        return _Fate(entry).follow(onwards())

    def _input(self, entry: int) -> tuple[float, dict[str, Any]]:
        with self._mutex, explained(self.path, "read"):
            row, _ = checked_entry(self._db, self.path, entry)
        return row.time_ms / 1000, json.loads(row.input)

    def _entries(self, condition: str, first: int, last: int) -> list[int]:
        query = f"SELECT entry FROM entries WHERE entry BETWEEN ? AND ? AND {condition}"
        return [entry for (entry,) in self._rows(query, first, last)]

    def _passes_from(self, entry: int, way: int) -> Iterator[int]:
        """The passes after an entry or, with a `way` of -1, those before it; the nearest first."""
        side, order = (">", "ASC") if way > 0 else ("<", "DESC")
        query = f"SELECT entry FROM entries WHERE entry {side} ? AND {_PASS} ORDER BY entry {order} LIMIT 1"
        while entry := self._value(query, entry):
            yield entry

    def _extent(self, span: Span, shoe: int | None) -> tuple[int, int]:
        """The first and last entries that can be in a span and a shoe."""
        ends = [(1, self.end()[0])]
        if span.timed:
            query = "SELECT min(entry), max(entry) FROM entries WHERE time_ms >= ? AND time_ms < ?"
            ends += self._rows(query, *_milliseconds(span))
        if shoe is not None:
            ends += self._rows("SELECT min(entry), max(entry) FROM events WHERE shoe = ?", shoe) or [(0, 0)]
        return max(first or 1 for first, _ in ends), min(last or 0 for _, last in ends)

    def _dealers(self, first: int, last: int) -> list[tuple[int, str]]:
        """Who dealt from each entry on."""
        after, until = self._seq_before(first), self._seq_before(last + 1)
        earlier = self.latest_before(after + 1, "dealer")
        changes = self._events("seq > ? AND seq <= ? AND kind = 'dealer' ORDER BY seq", after, until)
        return [(first, str(earlier.get("name", "")) if earlier else "")] + [
            (self._value("SELECT entry FROM events WHERE seq = ?", event["seq"]), str(event.get("name", "")))
            for event in changes
        ]


def day_of(time: float) -> str:
    return f"{local(time):%Y-%m-%d}"


def _milliseconds(span: Span) -> tuple[int, int]:
    since, until = (round(min(max(1000 * time, 0), LARGEST // 2)) for time in (span.since, span.until))
    return since, until
