"""Opening the file without harming it, and saying in one line what is wrong with it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from smartshoe.errors import InputError
from smartshoe.journal.format import APPLICATION_ID, SCHEMA, VERSION, EntryRow, EventRow, Head

_NO_ROOM = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN)


class JournalError(InputError):
    """The journal cannot be opened, read or written. Nothing in it has been changed."""


class DamageError(JournalError):
    """The file is a journal, but not as it was written."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(
            f"the journal {path} is damaged ({reason}) and was left as it is. "
            "Keep it for `smartshoe verify`; play on with a backup or a new journal file."
        )
        self.reason = reason


def _foreign(path: Path) -> JournalError:
    return JournalError(
        f"{path} is not a smartshoe journal, or its start is damaged, and was left alone. Name another file."
    )


@contextmanager
def explained(path: Path, doing: str) -> Iterator[None]:
    """Turn what SQLite and the system raise into a JournalError."""
    try:
        yield
    except OSError as error:
        raise JournalError(
            f"cannot {doing} the journal {path}: {error.strerror}. Check the name and permissions."
        ) from error
    except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes
        raise DamageError(path, "its list of tables cannot be read") from error
    except sqlite3.Error as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                raise _foreign(path) from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_ERROR | sqlite3.SQLITE_CONSTRAINT:
                raise DamageError(path, str(error).partition(" (")[0]) from error
            case sqlite3.SQLITE_FULL:
                why = "the disk is full. Free some space; nothing stored is lost."
            case sqlite3.SQLITE_IOERR:
                why = "the disk is full or failing. Free some space, or check the disk."
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                why = "another program has locked it. Close that program."
            case _:
                why = f"{error}. Check the permissions of the file and its folder."
        raise JournalError(f"cannot {doing} the journal {path}: {why}") from error


def beside(path: Path, suffix: str) -> Path:
    """A companion file. SQLite keeps its own beside the real file, not beside a link to it."""
    real = Path(os.path.realpath(path))
    return real.with_name(real.name + suffix)


def connect(path: Path, options: str, timeout: float = 5) -> sqlite3.Connection:
    db = sqlite3.connect(
        f"{path.absolute().as_uri()}?{options}",
        uri=True,
        timeout=timeout,
        isolation_level=None,
        check_same_thread=False,
    )
    # Damaged text must reach the hash, which names the entry, and not stop the query.
    db.text_factory = lambda data: data.decode(errors="replace")
    return db


def open_to_read(path: Path, *, salvage: bool = False) -> sqlite3.Connection:
    """A connection that cannot change the file, which is a journal of a version that we know.

    With `salvage`, a file that was cut short can be read as far as it goes.
    """
    with explained(path, "read"):
        if not path.exists():
            raise JournalError(f"there is no journal at {path}. Check the name.")
        if not path.is_file():
            raise JournalError(f"{path} is not a file. Name a journal file, such as table-1.journal.")
        if path.stat().st_size < 512:  # SQLite takes the shortest files for new ones, and drops their logs
            raise _foreign(path)
        log = beside(path, "-wal")
        if log.exists() or beside(path, "-journal").exists():
            options = "mode=ro"
        elif os.access(path, os.W_OK) and os.access(beside(path, "").parent, os.W_OK):
            options = "mode=rw"  # there is no log to fold in, and only this mode tidies its companions away
        else:
            options = "immutable=1"
        try:
            return _open_checked(path, options, salvage)
        except sqlite3.OperationalError as error:
            # On a full disk SQLite cannot make its companions. With nothing in the log, none is needed.
            no_room = error.sqlite_errorcode & 0xFF in _NO_ROOM
            if not no_room or (log.exists() and log.stat().st_size):
                raise
            return _open_checked(path, "immutable=1", salvage)


def _open_checked(path: Path, options: str, salvage: bool) -> sqlite3.Connection:
    db = connect(path, options)
    try:
        db.execute("PRAGMA query_only = ON")
        db.execute(f"PRAGMA writable_schema = {salvage}")  # SQLite's name for tolerating damage
        _check_format(db, path)
    except BaseException:
        db.close()
        raise
    return db


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise _foreign(path)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise JournalError(
            f"the journal {path} has format {version}, newer than this release's {VERSION}; "
            "it was left as it is. Upgrade smartshoe."
        )
    # Tools such as ANALYZE add tables of SQLite's own, which change no answer.
    statements = db.execute("SELECT sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_stat*'")
    if version < 1 or {sql for (sql,) in statements} != set(SCHEMA):
        raise DamageError(path, "its tables are not those of its format")


def read_head(db: sqlite3.Connection, path: Path) -> Head:
    rows = db.execute("SELECT * FROM head LIMIT 2").fetchall()
    if len(rows) != 1:
        raise DamageError(path, "the row that says where it ends is missing or doubled")
    return Head(*rows[0])


def last_entries(db: sqlite3.Connection, count: int) -> list[EntryRow]:
    """The newest first."""
    return [
        EntryRow(*row) for row in db.execute("SELECT * FROM entries ORDER BY entry DESC LIMIT ?", (count,))
    ]


def event_rows(db: sqlite3.Connection, after: int, limit: int = -1) -> Iterator[EventRow]:
    rows = db.execute("SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?", (after, limit))
    return map(EventRow._make, rows)
