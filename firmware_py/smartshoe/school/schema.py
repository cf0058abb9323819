"""The tables of the trainees' records, their checksums, and the way up from version 1."""

import json
import sqlite3
import zlib
from typing import Literal

from smartshoe.storage.sqlite import StoreFormat

# No id is used again, so a drill that outlives its deleted trainee cannot write into another's record.
_SCHEMA = (
    """CREATE TABLE trainee (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, number TEXT NOT NULL, class TEXT NOT NULL,
        former TEXT NOT NULL DEFAULT '[]', seal INTEGER NOT NULL)""",
    """CREATE TABLE room (
        id INTEGER PRIMARY KEY AUTOINCREMENT, class TEXT NOT NULL, paper TEXT NOT NULL, started REAL NOT NULL,
        closed INTEGER NOT NULL DEFAULT 0, seal INTEGER NOT NULL)""",
    """CREATE TABLE sitting (
        id INTEGER PRIMARY KEY AUTOINCREMENT, trainee INTEGER NOT NULL REFERENCES trainee ON DELETE CASCADE,
        drill TEXT NOT NULL, style TEXT NOT NULL, seed INTEGER, started REAL NOT NULL,
        finished INTEGER NOT NULL DEFAULT 0, incidents TEXT NOT NULL DEFAULT '[]',
        ticket TEXT UNIQUE, paper TEXT, closed INTEGER NOT NULL DEFAULT 0, room INTEGER REFERENCES room,
        seal INTEGER NOT NULL)""",
    "CREATE INDEX sitting_of_trainee ON sitting (trainee)",
    "CREATE UNIQUE INDEX sitting_in_room ON sitting (room, trainee)",
    """CREATE TABLE answer (
        sitting INTEGER NOT NULL REFERENCES sitting ON DELETE CASCADE, place INTEGER NOT NULL,
        topic TEXT NOT NULL, item TEXT NOT NULL, correct INTEGER NOT NULL, seconds REAL, error TEXT NOT NULL,
        PRIMARY KEY (sitting, place)) WITHOUT ROWID""",
)
FORMAT = StoreFormat(int.from_bytes(b"SSsc"), 2, _SCHEMA)

Sealed = Literal["trainee", "room", "sitting"]
StoredRow = tuple[object, ...]


def answers_of(db: sqlite3.Connection, sitting: object) -> list[StoredRow]:
    query = "SELECT topic, item, correct, seconds, error FROM answer WHERE sitting = ? ORDER BY place"
    return db.execute(query, (sitting,)).fetchall()


def checksum(row: StoredRow, answers: list[StoredRow]) -> int:
    """SQLite keeps none. It covers all of a row but its last column, which holds it."""
    return zlib.crc32(json.dumps([row[:-1], answers], default=repr).encode())


def seal(db: sqlite3.Connection, what: Sealed, id_: int | None) -> None:
    for row in db.execute(f"SELECT * FROM {what} WHERE id = ?", (id_,)).fetchall():
        answers = answers_of(db, id_) if what == "sitting" else []
        db.execute(f"UPDATE {what} SET seal = ? WHERE id = ?", (checksum(row, answers), id_))


def check_whole(db: sqlite3.Connection) -> bool:
    """Whether there is no damage that would hide a row."""
    whole = db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    return whole and not db.execute("PRAGMA foreign_key_check").fetchone()


def migrate(db: sqlite3.Connection) -> None:
    """From version 1, within a transaction. It knew trainees by name, and put a namesake's ID into that."""
    for statement in (
        "DROP TRIGGER IF EXISTS unseal",
        *(f"DROP TABLE IF EXISTS {table}_seal" for table in ("trainee", "sitting")),
        "DROP INDEX sitting_of_trainee",
        *(f"ALTER TABLE {table} RENAME TO old_{table}" for table in ("answer", "sitting", "trainee")),
    ):
        db.execute(statement)
    FORMAT.create(db)
    for statement in (
        """INSERT INTO trainee (id, name, number, class, seal)
        SELECT id, name, number, class, 0 FROM old_trainee""",
        """UPDATE trainee SET name = substr(name, 1, length(name) - length(number) - 3)
        WHERE number != '' AND substr(name, -length(number) - 3) = ' (' || number || ')'""",
        # A list that gained a namesake split the first one's record in two. Both halves have one ID.
        """INSERT INTO sitting (id, trainee, drill, style, seed, started, finished, seal)
        SELECT old_sitting.id, first, drill, style, seed, started, finished, 0 FROM old_sitting JOIN
            (SELECT id, min(id) OVER (PARTITION BY name, number, class) AS first FROM trainee) AS person
            ON person.id = trainee""",
        "DELETE FROM trainee WHERE id NOT IN (SELECT min(id) FROM trainee GROUP BY name, number, class)",
        "INSERT INTO answer SELECT * FROM old_answer",
        *(f"DROP TABLE old_{table}" for table in ("answer", "sitting", "trainee")),
    ):
        db.execute(statement)
    for what in ("trainee", "sitting"):
        for (id_,) in db.execute(f"SELECT id FROM {what}").fetchall():
            seal(db, what, id_)
