"""Writing the journal.

An entry is one transaction: the input, its events, its picture and the table's state after it. Opening and
appending touch only the ends of the tables, so they cost the same however much is stored.
"""

import logging
import os
import secrets
import sqlite3
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from time import monotonic
from typing import Self

from smartshoe.config.journal import JournalSettings
from smartshoe.errors import InputError
from smartshoe.journal import bookmarks, continuity, place
from smartshoe.journal.bookmarks import Bookmark
from smartshoe.journal.database import (
    DamageError,
    JournalError,
    beside,
    connect,
    explained,
    open_to_read,
    read_head,
    read_home,
)
from smartshoe.journal.entries import checked_entry, read_notes
from smartshoe.journal.expiry import Expiry
from smartshoe.journal.format import (
    ChainHead,
    EntryRow,
    EventRow,
    Head,
    digest,
    link,
    migrate,
    origin,
    pack,
    to_json,
    unpack,
)
from smartshoe.journal.kept_head import HeadWriter
from smartshoe.journal.records import JournalRecords
from smartshoe.journal.streams import Break, JournalStream, note_of, streams_in
from smartshoe.table.events import Event, shoe_of

log = logging.getLogger(__name__)

LOG_BYTES = 4 << 20  # then it is moved into the file, which writes a page once however often it changed


def read_end(db: sqlite3.Connection, path: Path) -> tuple[Head, EntryRow, bytes | None]:
    """Check what play resumes from."""
    head = read_head(db, path)
    end = db.execute("SELECT max(entry) FROM entries").fetchone()[0] or 0
    if end != head.entry:
        raise DamageError(path, f"it should end at entry {head.entry}, but ends at {end}")
    if not end:
        return head, origin(head.id), None
    last, _ = checked_entry(db, path, end)
    if db.execute("SELECT 1 FROM events WHERE seq > ?", (last.last_seq,)).fetchone():
        raise DamageError(path, "it has events that belong to no entry")
    checkpoint = unpack(head, last)
    if checkpoint is None:
        raise DamageError(path, "the table's saved state does not match its hash")
    return head, last, checkpoint


class Journal:
    """The one writer of a journal file. Any thread may call it.

    `checkpoint` and `clean` say how the last run ended, and `broken` if this is not the file that it left.
    `entries` and `last_seq` follow each append. `streams` has the one in use last. `warnings` are lines for
    whoever started the table. `records` reads what may be made public.
    """

    def __init__(
        self, path: Path, settings: JournalSettings, clock: Callable[[], float], held: ExitStack
    ) -> None:
        self.path, self._settings = path, settings
        had_lock = beside(path, ".lock").exists()
        if not place.is_vacant(path):
            with closing(open_to_read(path)) as db:  # leave no lock file beside what is not ours
                # Format 1 records no home, so only its lock shows under which name it may be in use.
                if path.stat().st_nlink > 1 and not had_lock and not read_home(db):
                    raise JournalError(f"{path} is a hard link to a journal. Use its first name, or a copy.")
        beside(path, "").parent.mkdir(parents=True, exist_ok=True)
        held.callback(place.lock(path).close)
        found = continuity.look(path, had_lock)
        created = place.is_vacant(path)
        self.warnings = place.create(path) if created else []
        if warning := place.volatile_storage(path):
            self.warnings.append(warning)

        with closing(open_to_read(path)) as db:  # before anything may write to the file
            db.execute("BEGIN")
            head, self._last, self.checkpoint = read_end(db, path)
            notes, self.broken = read_notes(db, path), continuity.find_break(db, path, found)
        self.id, self.clean = head.id, head.clean == 1
        self.streams = streams_in(head.id, notes)
        self._note = self._answer(self.broken, created) if self.broken else {}
        self._expiry = Expiry(settings, notes, self._last, clock)
        self._file = path.stat()
        self._mutex = threading.Lock()
        self._closed = False
        self._kept_head = held.enter_context(closing(HeadWriter(path)))
        if not self.broken:  # or else the old head is the evidence, until the first entry has noted it
            self._kept_head.keep(self._last, self.streams[-1].id)
        self._db = held.enter_context(closing(connect(path, "mode=rw", timeout=2)))
        self._begin_run()
        self.records = held.enter_context(JournalRecords(path))
        self._held = held.pop_all()

    def _answer(self, broken: Break, created: bool) -> dict[str, object]:
        """Start a new stream, and return the note for its first entry."""
        self.warnings.append(f"the journal {self.path} {broken}. It goes on in a new stream.")
        if broken.why == "lost":
            self.warnings += place.keep_damaged_log(self.path)
        if created:  # its id is a new stream's already
            return note_of(broken, None)
        self.streams.append(JournalStream(secrets.token_hex(16), self.last_seq))
        return note_of(broken, self.streams[-1])

    def _begin_run(self) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = FAST"):
            self._db.execute(f"PRAGMA {pragma}")
        (page_bytes,) = self._db.execute("PRAGMA page_size").fetchone()
        self._db.execute(f"PRAGMA wal_autocheckpoint = {LOG_BYTES // page_bytes}")
        self._db.execute(f"PRAGMA journal_size_limit = {2 * LOG_BYTES}")  # shrink the log after a long read
        with self._db as db:
            db.execute("BEGIN IMMEDIATE")
            migrate(db)
            db.execute("UPDATE head SET clean = 0")
            continuity.set_home(
                db, self.path, self.broken.why if self.broken else continuity.home_mark(self.path)
            )
        # Whoever opens the file without its log, as through a hard link, must see both.
        self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @classmethod
    def open(
        cls, path: Path, settings: JournalSettings | None = None, clock: Callable[[], float] = monotonic
    ) -> Self:
        """Open a journal to write, making it if need be. `clock` counts seconds, and never jumps."""
        with explained(path, "open"), ExitStack() as held:
            return cls(path, settings or JournalSettings(), clock, held)

    @property
    def entries(self) -> int:
        return self._last.entry

    @property
    def last_seq(self) -> int:
        return self._last.last_seq

    @property
    def chain_head(self) -> ChainHead:
        last = self._last
        return ChainHead(last.entry, last.hash.hex())

    def append(
        self,
        entry: int,
        input: Mapping[str, object],
        events: Sequence[Event],
        checkpoint: bytes,
        picture: bytes | None,
        time: float,
        bookmark: Bookmark | None = None,
    ) -> None:
        """Store an entry durably, or raise JournalError having stored none of it."""
        picture = picture if picture and self._settings.picture_days else None
        with self._mutex, explained(self.path, "write"):
            if entry != self.entries + 1:
                raise ValueError(f"entry {entry} cannot follow entry {self.entries}")
            self._check_in_place()
            with self._db as db:
                db.execute("BEGIN IMMEDIATE")
                time_ms = round(time * 1000)
                rows = self._file_events(entry, events)
                expired = self._expiry.expire(db, self._last, time_ms, len(picture or b""))
                note = self._note | ({} if expired.skew_ms is None else {"skew_ms": expired.skew_ms})
                row = EntryRow(
                    entry,
                    time_ms,
                    to_json({"note": note, **input} if note else input),
                    rows[-1].seq if rows else self.last_seq,
                    expired.entry,
                    digest(picture) if picture else None,
                    digest(checkpoint),
                    salt=os.urandom(16),
                    hash=b"",
                )
                row = row._replace(hash=link(self._last.hash, row, rows))
                db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
                db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?)", rows)
                if picture:
                    db.execute("INSERT INTO pictures VALUES (?, ?)", (entry, picture))
                if self._note:
                    continuity.set_home(db, self.path, continuity.home_mark(self.path))
                if bookmark:
                    bookmarks.write(db, bookmark, row.last_seq)
                db.execute(
                    "UPDATE head SET entry = ?, checkpoint = ?, picture_bytes = ?",
                    (entry, pack(checkpoint), expired.picture_bytes),
                )
            self._last, self._note = row, {}
            self._expiry.stored(row, expired)
            try:
                self._kept_head.keep(row, self.streams[-1].id)
            except (OSError, InputError):  # the entry is stored, and a head that lags only vouches for less
                log.exception("cannot keep the head of the journal %s", self.path)

    def _check_in_place(self) -> None:
        """SQLite would go on writing to a deleted file, and every entry would vanish at the next start."""
        present = self.path.exists() and beside(self.path, "-wal").exists()
        if not (present and os.path.samestat(self.path.stat(), self._file)):
            raise JournalError(
                f"the journal {self.path} or its log was moved or deleted. Put it back, or restart."
            )

    def _file_events(self, entry: int, events: Sequence[Event]) -> list[EventRow]:
        seq = self.last_seq
        in_play = "SELECT shoe FROM events WHERE kind != 'ruling' ORDER BY seq DESC LIMIT 1"
        (shoe,) = self._db.execute(in_play).fetchone() or (0,)
        rows = []
        for event in events:
            if event["seq"] <= seq:
                raise ValueError(f"event {event['seq']} cannot follow event {seq}")
            seq, named = event["seq"], shoe_of(event)
            filed = shoe if named is None else named
            shoe = shoe if event["event"] == "ruling" else filed  # a ruling may be on an earlier shoe
            rows.append(EventRow(seq, entry, filed, event["event"], to_json(event)))
        return rows

    def events_after(self, seq: int, limit: int) -> list[Event]:
        """The next public events, in order. It never makes an append wait."""
        return self.records.events_after(seq, limit)

    def bookmarks(self) -> list[Bookmark]:
        """How far each recording has been dealt."""
        with self._mutex, explained(self.path, "read"):
            return bookmarks.read(self._db)

    def cursor(self, name: str) -> int:
        """The last `seq` that a named consumer has dealt with; 0 at first."""
        with self._mutex, explained(self.path, "read"):
            row = self._db.execute("SELECT seq FROM cursors WHERE name = ?", (name,)).fetchone()
        return int(row[0]) if row else 0

    def set_cursor(self, name: str, seq: int) -> None:
        """It outlasts a crash at once, and a power cut from the next entry on: no card waits for it."""
        with self._mutex, explained(self.path, "write"):
            self._db.execute("PRAGMA synchronous = NORMAL")
            try:
                self._db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", (name, seq))
            finally:
                self._db.execute("PRAGMA synchronous = FULL")

    def close(self, clean: bool = True) -> None:
        """Without `clean`, the next start is treated as one after a power cut."""
        with self._mutex, self._held:
            if self._closed:
                return
            self._closed = True
            try:
                self._db.execute("UPDATE head SET clean = ?", (clean,))
            except sqlite3.Error:
                log.exception("cannot mark the journal %s as closed", self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.close(clean=failure is None)
