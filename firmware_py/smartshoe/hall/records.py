"""The hall's records: where each stream has got to, so that a restart neither loses nor repeats a coup."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from smartshoe.errors import InputError
from smartshoe.hall.stream_state import StreamState

APPLICATION_ID = 0x53534841  # "SSHA"
VERSION = 1
STREAMS_KEPT = 100  # for each table; of older ones only the count of coups is kept

_SCHEMA = (
    "CREATE TABLE hall (client_id TEXT NOT NULL)",
    "CREATE TABLE tables (name TEXT PRIMARY KEY, stream TEXT NOT NULL, closed INTEGER NOT NULL,"
    " heard REAL NOT NULL, forgotten_coups INTEGER NOT NULL DEFAULT 0)",
    "CREATE TABLE streams (name TEXT NOT NULL, id TEXT NOT NULL, heard REAL NOT NULL, coups INTEGER NOT NULL,"
    " state TEXT NOT NULL, PRIMARY KEY (name, id))",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)


class HallRecords:
    """For one thread. Changes last only once they are committed. With no path, they are kept in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        with self._explained():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path or ":memory:", timeout=1)
            try:
                self._prepare()
                self.client_id: str = self._db.execute("SELECT client_id FROM hall").fetchone()[0]
            except BaseException:
                self._db.close()
                raise

    def _prepare(self) -> None:
        db = self._db
        db.execute("PRAGMA locking_mode = EXCLUSIVE")  # two halls would take each other's session
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            with db:
                db.execute("BEGIN")
                for statement in _SCHEMA:
                    db.execute(statement)
                db.execute("INSERT INTO hall VALUES (?)", (f"smartshoe-hall-{secrets.token_hex(12)}",))
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise InputError(
                f"{self._path} is not a hall's records, and was left as it is. Name another file."
            )
        if db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            raise InputError(
                f"{self._path} is from a newer smartshoe, and was left as it is. Upgrade smartshoe."
            )
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")  # the tables' statuses make good what a power cut takes
        db.execute("BEGIN EXCLUSIVE")
        db.commit()

    def tables(self) -> list[tuple[StreamState, bool, float]]:
        """Each table's present stream, whether it closed, and when it was last heard."""
        query = (
            "SELECT state, closed, t.heard FROM tables t JOIN streams s ON t.name = s.name AND stream = id"
        )
        with self._explained():
            rows = self._db.execute(query).fetchall()
            return [
                (StreamState.model_validate_json(state), bool(closed), heard) for state, closed, heard in rows
            ]

    def stream(self, table: str, id: str) -> StreamState | None:
        with self._explained():
            row = self._db.execute(
                "SELECT state FROM streams WHERE name = ? AND id = ?", (table, id)
            ).fetchone()
            return StreamState.model_validate_json(row[0]) if row else None

    def coups_outside(self, stream: StreamState) -> int:
        """The coups of the same table's other streams."""
        query = (
            "SELECT (SELECT total(coups) FROM streams WHERE name = :name AND id != :id)"
            " + (SELECT total(forgotten_coups) FROM tables WHERE name = :name)"
        )
        with self._explained():
            return int(self._db.execute(query, {"name": stream.table, "id": stream.id}).fetchone()[0])

    def save(self, stream: StreamState, closed: bool, heard: float) -> None:
        with self._explained():
            self._db.execute(
                "INSERT OR REPLACE INTO streams VALUES (?, ?, ?, ?, ?)",
                (stream.table, stream.id, heard, stream.ledger.count, stream.model_dump_json()),
            )
            self._db.execute(
                "INSERT INTO tables VALUES (?, ?, ?, ?, 0) ON CONFLICT (name)"
                " DO UPDATE SET stream = excluded.stream, closed = excluded.closed, heard = excluded.heard",
                (stream.table, stream.id, closed, heard),
            )

    def prune(self, stream: StreamState) -> None:
        """Forget the oldest of the same table's other streams."""
        query = (
            "SELECT id, coups FROM streams WHERE name = ? AND id != ? ORDER BY heard DESC LIMIT -1 OFFSET ?"
        )
        name = stream.table
        with self._explained():
            for id, coups in self._db.execute(query, (name, stream.id, STREAMS_KEPT)).fetchall():
                self._db.execute("DELETE FROM streams WHERE name = ? AND id = ?", (name, id))
                self._db.execute(
                    "UPDATE tables SET forgotten_coups = forgotten_coups + ? WHERE name = ?", (coups, name)
                )

    def remove(self, table: str) -> None:
        with self._explained():
            self._db.execute("DELETE FROM streams WHERE name = ?", (table,))
            self._db.execute("DELETE FROM tables WHERE name = ?", (table,))

    def commit(self) -> None:
        with self._explained():
            self._db.commit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_BUSY:
                    why = "another hall is using them. Stop it, or name another file with --records"
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    why = "the disk is full or failing. Free some space; the broker holds what is owed"
                case code if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY) or isinstance(
                    error, OSError
                ):
                    why = "they cannot be opened. Check the name and permissions"
                case _:
                    why = "they are damaged, or are something else. Name another file with --records"
            raise InputError(f"cannot use the hall's records {self._path}: {why}.") from error
