"""The trainees' records: one SQLite file, apart from any journal. Each answer is stored as it is given."""

import sqlite3
import threading
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple, Self

from smartshoe.config.school import GUEST, Topic
from smartshoe.errors import InputError
from smartshoe.school.marks import Mark
from smartshoe.storage.files import data_folder
from smartshoe.storage.sqlite import StoreFormat, Trouble, open_store, translated

LONGEST_NAME = 100
UNSAVED = Path(":memory:")
# Older answers have faded to nothing when the next questions are chosen.
RECALLED = 2000

_SCHEMA = (
    """CREATE TABLE trainee (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
        number TEXT NOT NULL DEFAULT '', class TEXT NOT NULL DEFAULT '')""",
    # An id is never used again, so a drill that outlives its deleted trainee cannot write into another's.
    """CREATE TABLE sitting (
        id INTEGER PRIMARY KEY AUTOINCREMENT, trainee INTEGER NOT NULL REFERENCES trainee ON DELETE CASCADE,
        drill TEXT NOT NULL, style TEXT NOT NULL, seed INTEGER, started REAL NOT NULL,
        finished INTEGER NOT NULL DEFAULT 0)""",
    "CREATE INDEX sitting_of_trainee ON sitting (trainee)",
    """CREATE TABLE answer (
        sitting INTEGER NOT NULL REFERENCES sitting ON DELETE CASCADE, place INTEGER NOT NULL,
        topic TEXT NOT NULL, item TEXT NOT NULL, correct INTEGER NOT NULL, seconds REAL, error TEXT NOT NULL,
        PRIMARY KEY (sitting, place)) WITHOUT ROWID""",
)
FORMAT = StoreFormat(int.from_bytes(b"SSsc"), 1, _SCHEMA)


class Trainee(NamedTuple):
    name: str
    number: str = ""  # the school's own
    group: str = ""  # the class


class Taken(NamedTuple):
    """A stored sitting."""

    drill: str
    style: str
    seed: int | None
    started: float
    finished: bool
    marks: list[Mark]


def clean_name(typed: str) -> str:
    """A name on one line, with single spaces and nothing that could steer a terminal."""
    text = unicodedata.normalize("NFC", typed).replace("\ufeff", "").replace("\u200b", "")
    name = " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"a trainee's name has 1 to {LONGEST_NAME} characters. Give another.")
    return name


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or the kind of apostrophe are one trainee's."""
    return unicodedata.normalize("NFKC", clean_name(name)).casefold().replace("’", "'")


class SchoolRecords:
    """Any thread may use it, and several programs on one machine may share the file."""

    def __init__(self, path: Path | None = None, wall: Callable[[], float] = time.time) -> None:
        self.path, self.wall = path or data_folder() / "school.db", wall
        self._lock = threading.Lock()
        with translated(self._in_words):
            file = None if self.path == UNSAVED else self.path
            if file and not file.exists():
                file.parent.mkdir(parents=True, exist_ok=True)
                file.touch(mode=0o600)
            self._db = open_store(
                file, FORMAT, timeout=10, pragmas=("foreign_keys = ON", "secure_delete = ON")
            )

    def _in_words(self, trouble: Trouble, detail: str) -> InputError:
        words = {
            Trouble.FOREIGN: f"{self.path} does not hold trainees' records. Give them a file of their own.",
            Trouble.NEWER: f"{self.path} was written by a newer smartshoe. Upgrade to open it.",
            Trouble.CONFLICT: "this trainee's record has been deleted. Start again.",
        }
        return InputError(
            words.get(trouble)
            or f"cannot use the trainees' records in {self.path}: {detail}. "
            "Check the file and the free space, or set another as records under [school]."
        )

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, translated(self._in_words), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def _read(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._lock, translated(self._in_words):
            return self._db.execute(query, values).fetchall()

    def trainees(self) -> list[Trainee]:
        return [
            Trainee(*row) for row in self._read("SELECT name, number, class FROM trainee ORDER BY class, key")
        ]

    def find(self, name: str) -> Trainee | None:
        rows = self._read("SELECT name, number, class FROM trainee WHERE key = ?", name_key(name))
        return Trainee(*rows[0]) if rows else None

    def newcomer_warning(self, name: str) -> str:
        """For a name that has no record, since a mistyped one would start a second. No page may show it."""
        if name == GUEST or self.find(name):
            return ""
        known = {name_key(trainee.name): trainee.name for trainee in self.trainees()}
        like = get_close_matches(name_key(name), known, n=1, cutoff=0.75)
        advice = f" Did you mean {known[like[0]]}? If so, stop and start again." if like else ""
        return f"{name} is not enrolled, so a new record is being started.{advice}"

    def enrol(self, trainees: Iterable[Trainee]) -> None:
        """Add trainees or bring them up to date, all or none. A blank field keeps what is stored."""
        with self._writing() as db:
            db.executemany(
                """INSERT INTO trainee (key, name, number, class) VALUES (?, ?, ?, ?)
                ON CONFLICT (key) DO UPDATE SET name = excluded.name,
                    number = coalesce(nullif(excluded.number, ''), number),
                    class = coalesce(nullif(excluded.class, ''), class)""",
                [(name_key(each.name), clean_name(each.name), each.number, each.group) for each in trainees],
            )

    def delete(self, names: Iterable[str]) -> None:
        """Delete trainees with all their answers, and overwrite the space that they took."""
        with self._writing() as db:
            db.executemany("DELETE FROM trainee WHERE key = ?", [(name_key(name),) for name in names])

    def begin(self, name: str, drill: str, style: str, seed: int | None = None) -> int:
        """Open a sitting, enrolling its trainee if need be."""
        with self._writing() as db:
            db.execute(
                "INSERT OR IGNORE INTO trainee (key, name) VALUES (?, ?)", (name_key(name), clean_name(name))
            )
            cursor = db.execute(
                """INSERT INTO sitting (trainee, drill, style, seed, started)
                SELECT id, ?, ?, ?, ? FROM trainee WHERE key = ?""",
                (drill, style, seed, self.wall(), name_key(name)),
            )
            assert cursor.lastrowid is not None
            return cursor.lastrowid

    def keep(self, sitting: int, first: int, marks: Sequence[Mark], finished: bool) -> None:
        """Store a sitting's marks from place `first` on, in place of any that were there."""
        with self._writing() as db:
            db.execute("DELETE FROM answer WHERE sitting = ? AND place >= ?", (sitting, first))
            rows = [(sitting, place, *mark) for place, mark in enumerate(marks, first)]
            db.executemany("INSERT INTO answer VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            db.execute("UPDATE sitting SET finished = ? WHERE id = ?", (finished, sitting))

    def history(self, name: str, topic: Topic) -> list[tuple[float, Mark]]:
        """A trainee's latest unprompted answers on a topic, oldest first, each with its sitting's time."""
        rows = self._read(
            """SELECT started, item, correct, seconds, error
            FROM trainee JOIN sitting ON trainee = trainee.id JOIN answer ON sitting = sitting.id
            WHERE key = ? AND topic = ? AND style != 'guided' ORDER BY sitting.id DESC, place DESC LIMIT ?""",
            name_key(name),
            topic,
            RECALLED,
        )
        return [(row[0], Mark(topic, row[1], bool(row[2]), row[3], row[4])) for row in reversed(rows)]

    def sittings(self, name: str) -> list[Taken]:
        """A trainee's sittings that have answers, oldest first."""
        taken: dict[int, Taken] = {}
        for id_, drill, style, seed, started, finished, topic, item, right, seconds, error in self._read(
            """SELECT sitting.id, drill, style, seed, started, finished, topic, item, correct, seconds, error
            FROM trainee JOIN sitting ON trainee = trainee.id JOIN answer ON sitting = sitting.id
            WHERE key = ? ORDER BY sitting.id, place""",
            name_key(name),
        ):
            if id_ not in taken:
                taken[id_] = Taken(drill, style, seed, started, bool(finished), [])
            taken[id_].marks.append(Mark(topic, item, bool(right), seconds, error))
        return list(taken.values())

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
