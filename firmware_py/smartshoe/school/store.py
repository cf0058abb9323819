"""The file of the trainees' records: opening it, and reading only what is as it was written."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self, TypeVar

from pydantic import TypeAdapter, ValidationError

from smartshoe.errors import InputError
from smartshoe.school import schema
from smartshoe.storage.sqlite import Trouble, closed_on_failure, connect, open_store, translated, uri_of

UNSAVED = Path(":memory:")
_Row = TypeVar("_Row")


class SchoolStore:
    """Any thread may use it, and several programs on one machine may share the file."""

    def __init__(self, path: Path, only_reading: bool) -> None:
        """A file of version 1 is migrated or, if it will only be read, a copy of it in memory."""
        self.path, self._lock = path, threading.RLock()
        with translated(self._in_words):
            file = None if path == UNSAVED else path
            if file and not file.exists():
                file.parent.mkdir(parents=True, exist_ok=True)
                file.touch(mode=0o600)
            self._db = open_store(
                file, schema.FORMAT, timeout=10, pragmas=("foreign_keys = ON", "secure_delete = ON")
            )
            if self._is_old and only_reading:
                with closing(self._db) as old:
                    self._db = connect(None)
                    old.backup(self._db)
        if self._is_old:
            with closed_on_failure(self._db), self._transaction(writing=True) as db:
                if self._is_old:  # another program may have migrated it while this one waited
                    self.check()
                    schema.migrate(db)

    @property
    def _is_old(self) -> bool:
        return schema.FORMAT.check(self._db) < schema.FORMAT.version

    def _in_words(self, trouble: Trouble, detail: str) -> InputError:
        words = {
            Trouble.FOREIGN: f"{self.path} does not hold trainees' records. Give them a file of their own.",
            Trouble.NEWER: f"{self.path} was written by a newer smartshoe. Upgrade to open it.",
            Trouble.DAMAGED: f"the trainees' records in {self.path} are damaged ({detail}). "
            "Restore a backup, or set another file as records under [school].",
            Trouble.CONFLICT: "this trainee's record has been deleted, or changed elsewhere. Start again.",
        }
        return InputError(
            words.get(trouble)
            or f"cannot use the trainees' records in {self.path}: {detail}. "
            "Check the file and the free space, or set another as records under [school]."
        )

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """One that begins within another is part of that."""
        with self._lock, translated(self._in_words):
            if self._db.in_transaction:
                yield self._db
                return
            with self._db:
                self._db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield self._db

    def _read(self, what: schema.Sealed, form: TypeAdapter[_Row], ending: str, *values: object) -> list[_Row]:
        """Whole rows, each with a sitting's answers in place of its checksum."""
        found = []
        with self._transaction() as db:
            for row in db.execute(f"SELECT * FROM {what} {ending}", values).fetchall():
                answers = schema.answers_of(db, row[0]) if what == "sitting" else []
                try:
                    if row[-1] != schema.checksum(row, answers):
                        break
                    found.append(form.validate_python((*row[:-1], answers)))
                except ValidationError:
                    break
            else:
                return found
        raise self._in_words(Trouble.DAMAGED, f"a {what} is not as it was written")

    def _insert(self, what: schema.Sealed, **fields: object) -> int:
        with self._transaction(writing=True) as db:
            query = f"INSERT INTO {what} ({', '.join(fields)}, seal) VALUES ({'?, ' * len(fields)}0)"
            id_ = db.execute(query, tuple(fields.values())).lastrowid
            assert id_ is not None
            schema.seal(db, what, id_)
            return id_

    def _update(self, what: schema.Sealed, id_: int, **fields: object) -> None:
        with self._transaction(writing=True) as db:
            changes = ", ".join(f"{name} = ?" for name in fields)
            db.execute(f"UPDATE {what} SET {changes} WHERE id = ?", (*fields.values(), id_))
            schema.seal(db, what, id_)

    def check(self) -> None:
        """Every report starts here, as damage may hide a row that no checksum would miss."""
        with self._transaction() as db:
            if not schema.check_whole(db):
                raise self._in_words(Trouble.DAMAGED, "some rows cannot be found")

    def copy_to(self, copy: Path) -> None:
        """As they are at one moment, whoever is writing."""
        with self._lock, translated(self._in_words):
            self._db.execute("VACUUM INTO ?", (uri_of(copy.absolute()),))

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
