"""Where events wait until the broker has taken them. Any thread may call an outbox."""

import json
import secrets
import threading
from collections.abc import Sequence
from typing import Protocol

from smartshoe.journal.store import Journal
from smartshoe.table.events import Event

MOST_WAITING = 100_000  # some 7,500 coups, in about 30 MB
CURSOR = "mqtt"


class Outbox(Protocol):
    stream: str  # sequence numbers rise within a stream
    durable: bool

    def add(self, events: Sequence[Event]) -> None: ...

    def after(self, seq: int, limit: int) -> list[Event]: ...

    def delivered(self) -> int:
        """The last `seq` that an earlier run released, or 0."""

    def release(self, seq: int) -> None:
        """The broker has everything up to here."""


class JournalOutbox:
    """The journal has stored each event before it is shown, so only the place reached is kept."""

    durable = True

    def __init__(self, journal: Journal) -> None:
        self.stream, self._journal = journal.id, journal

    def add(self, events: Sequence[Event]) -> None:
        pass

    def after(self, seq: int, limit: int) -> list[Event]:
        return self._journal.events_after(seq, limit)

    def delivered(self) -> int:
        return self._journal.cursor(CURSOR)

    def release(self, seq: int) -> None:
        self._journal.set_cursor(CURSOR, seq)


class MemoryOutbox:
    """For a run with no journal. Past its size, the oldest events go."""

    durable = False

    def __init__(self, size: int = MOST_WAITING) -> None:
        self.stream = secrets.token_hex(16)
        self._size = size
        self._waiting: dict[int, str] = {}  # as text, which takes a third of the room
        self._released = self._last = 0
        self._lock = threading.Lock()

    def add(self, events: Sequence[Event]) -> None:
        with self._lock:
            for event in events:
                self._last = event["seq"]
                self._waiting[self._last] = json.dumps(event)
            self._drop(self._last - self._size)

    def after(self, seq: int, limit: int) -> list[Event]:
        events: list[Event] = []
        with self._lock:
            for later in range(max(seq, self._released) + 1, self._last + 1):
                if later in self._waiting:
                    events.append(json.loads(self._waiting[later]))
                if len(events) >= limit:
                    break
        return events

    def delivered(self) -> int:
        return 0

    def release(self, seq: int) -> None:
        with self._lock:
            self._drop(seq)

    def _drop(self, last: int) -> None:
        for seq in range(self._released + 1, last + 1):
            self._waiting.pop(seq, None)
        self._released = max(self._released, last)
