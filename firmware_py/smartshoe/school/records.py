"""The trainees' records: one SQLite file, apart from any journal. Each answer is stored as it is given."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field, Json, TypeAdapter

from smartshoe.config.school import GUEST, Topic
from smartshoe.errors import InputError
from smartshoe.school.marks import Incident, Mark
from smartshoe.school.names import clean_name, name_key
from smartshoe.school.roll import Person, Roll, Trainee
from smartshoe.school.store import SchoolStore
from smartshoe.storage.files import data_folder

# Older sittings have faded to nothing when the next questions are chosen.
RECALLED = 100
OPEN_HOURS = 12  # an exam that has been left for longer than a school day is over


class Enrolled(NamedTuple):
    person: Person
    new: bool
    like: Person | None  # who was enrolled already, and may be the same person


class Paper(NamedTuple):
    """What an exam's questions are made from."""

    drill: str
    seed: int
    rounds: int | None  # None for the usual number
    every: bool
    questions: int
    digest: int  # of the questions, which another release or house may set otherwise


class Taken(NamedTuple):
    """A stored sitting."""

    drill: str
    style: str
    seed: int | None
    started: float
    finished: bool
    marks: list[Mark]
    incidents: tuple[Incident, ...] = ()


class Attempt(NamedTuple):
    """A stored sitting, with what it takes to go on with an exam."""

    id: int
    trainee: int
    taken: Taken
    ticket: str | None  # the secret by which a page names its exam
    paper: Paper | None
    room: int | None
    resumable: bool


class RoomExam(NamedTuple):
    """One exam that the instructor has set for everyone."""

    id: int
    group: str
    paper: Paper
    started: float
    open: bool


_Text = Annotated[str, Field(strict=True)]
_Time = Annotated[float, Field(ge=0, lt=250e9)]  # the calendar ends with the year 9999
_TRAINEE = TypeAdapter(tuple[int, _Text, _Text, _Text, Json[tuple[str, ...]], object])
_ROOM = TypeAdapter(tuple[int, _Text, Json[Paper], _Time, bool, object])
_SITTING = TypeAdapter(
    tuple[
        int, int, _Text, _Text, int | None, _Time, bool, Json[tuple[Incident, ...]],
        str | None, Json[Paper] | None, bool, int | None, list[Mark],
    ]
)  # fmt: skip


def usual_records() -> Path:
    return data_folder() / "school.db"


class SchoolRecords(SchoolStore):
    def __init__(
        self, path: Path | None = None, wall: Callable[[], float] = time.time, *, only_reading: bool = False
    ) -> None:
        super().__init__(path or usual_records(), only_reading)
        self.wall = wall

    def roll(self) -> Roll:
        people = (Person(*row[:5]) for row in self._read("trainee", _TRAINEE, ""))
        return Roll(sorted(people, key=lambda person: (person.group, name_key(person.name), person.number)))

    def enrol(self, trainees: Sequence[Trainee], moved: bool = False) -> list[Enrolled]:
        """Add trainees or bring them up to date, all or none. A blank field keeps what is stored."""
        with self._transaction(writing=True):
            matched, ids = self.roll().match(trainees, moved), []
            for (name, number, group), known, _ in matched:
                if known:
                    # A list that still has an earlier name does not undo a renaming.
                    stale = known.was_called(name) or name_key(name) in map(name_key, known.long_names)
                    now = Trainee(known.name if stale else name, number or known.number, group or known.group)
                    self._change(known, now)
                ids.append(known.id if known else self._add(Trainee(name, number, group)))
            with_id = self.roll().with_id
        return [
            Enrolled(with_id(id_), not known, like and with_id(like.id))
            for id_, (_, known, like) in zip(ids, matched, strict=True)
        ]

    def _add(self, trainee: Trainee) -> int:
        name, number, group = trainee
        return self._insert("trainee", name=clean_name(name), number=number, **{"class": group})

    def rename(self, label: str, name: str | None, number: str | None, group: str | None) -> Person:
        """None keeps what is stored."""
        with self._transaction(writing=True):
            roll = self.roll()
            person = roll.get(label)
            now = Trainee(
                clean_name(person.name if name is None else name),
                person.number if number is None else number.strip() and clean_name(number),
                person.group if group is None else group.strip() and clean_name(group),
            )
            if GUEST in (person.name, now.name):
                raise InputError(f"{GUEST} is nobody's own name. Name a trainee.")
            for other in roll.people:
                if other != person and [*map(name_key, now)] == [*map(name_key, other[1:4])]:
                    raise InputError(
                        f"{other.label} has that name already. If they are one person, merge them; if two, "
                        "give one another ID or class."
                    )
            self._change(person, now)
            return self.roll().with_id(person.id)

    def merge(self, label: str, into: str) -> Person:
        """Give one trainee's sittings to another, who keeps name, ID and class, and return the other."""
        with self._transaction(writing=True) as db:
            roll = self.roll()
            gone, kept = roll.get(label), roll.get(into)
            if gone == kept or kept.name == GUEST:
                raise InputError("name two trainees: first the record that ends, then the one that stays.")
            rooms = {attempt.room for attempt in self._attempts("WHERE trainee = ?", kept.id)}
            for attempt in self._attempts("WHERE trainee = ?", gone.id):
                if attempt.room and attempt.room in rooms:
                    self._update("sitting", attempt.id, room=None, closed=True)
                self._update("sitting", attempt.id, trainee=kept.id)
            db.execute("DELETE FROM trainee WHERE id = ?", (gone.id,))
            former = (*kept.former, *gone.former, *[gone.name] * (gone.name != GUEST))
            now = Trainee(kept.name, kept.number or gone.number, kept.group or gone.group)
            self._change(kept._replace(former=former), now)
            return self.roll().with_id(kept.id)

    def _change(self, person: Person, now: Trainee) -> None:
        former = {name_key(name): name for name in (*person.former, person.name)}
        former.pop(name_key(now.name), None)
        fields = {"name": clean_name(now.name), "number": now.number, "class": now.group}
        self._update("trainee", person.id, former=json.dumps([*former.values()]), **fields)

    def delete(self, people: Iterable[Person]) -> None:
        """Delete trainees with all their answers, and overwrite the space that they took."""
        with self._transaction(writing=True) as db:
            db.executemany("DELETE FROM trainee WHERE id = ?", [(person.id,) for person in people])

    def begin(
        self,
        who: Person | str,
        drill: str,
        style: str,
        seed: int | None = None,
        *,
        ticket: str | None = None,
        paper: Paper | None = None,
        room: int | None = None,
    ) -> int:
        """Open a sitting. A name that has no record starts one."""
        with self._transaction(writing=True):
            trainee = self._id_of(who) or self._add(Trainee(str(who)))
            return self._insert(
                "sitting", trainee=trainee, drill=drill, style=style, seed=seed, started=self.wall(),
                ticket=ticket, paper=paper and json.dumps(paper), room=room,
            )  # fmt: skip

    def keep(
        self,
        sitting: int,
        first: int,
        marks: Sequence[Mark],
        finished: bool,
        incidents: Sequence[Incident] = (),
        replacing: bool = False,
    ) -> None:
        """Store a sitting's marks from place `first` on. Unless `replacing`, a mark once stored stands."""
        with self._transaction(writing=True) as db:
            if replacing:
                db.execute("DELETE FROM answer WHERE sitting = ? AND place >= ?", (sitting, first))
            rows = [(sitting, place, *mark) for place, mark in enumerate(marks, first)]
            db.executemany("INSERT INTO answer VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            self._update("sitting", sitting, finished=finished, incidents=json.dumps(incidents))

    def close_sitting(self, sitting: int) -> None:
        """It was ended on purpose, so it cannot be resumed."""
        self._update("sitting", sitting, closed=True)

    def reissue(self, sitting: int, ticket: str) -> None:
        self._update("sitting", sitting, ticket=ticket)

    def _id_of(self, who: Person | str) -> int | None:
        person = self.roll().find(who) if isinstance(who, str) else who
        return person.id if person else None

    def _attempts(self, ending: str, *values: object) -> list[Attempt]:
        attempts = []
        for id_, trainee, *sitting, incidents, ticket, paper, closed, room, marks in self._read(
            "sitting", _SITTING, ending, *values
        ):
            taken = Taken._make((*sitting, marks, incidents))
            resumable = bool(ticket) and not (closed or taken.finished) and self._is_recent(taken.started)
            attempts.append(Attempt(id_, trainee, taken, ticket, paper, room, resumable))
        return attempts

    def _is_recent(self, started: float) -> bool:
        return self.wall() - started < OPEN_HOURS * 3600

    def sittings(self, who: Person | str) -> list[Taken]:
        """A trainee's, oldest first. An exam counts once a question has been seen."""
        attempts = self._attempts("WHERE trainee = ? ORDER BY id", self._id_of(who))
        return [one.taken for one in attempts if one.taken.marks or one.taken.incidents or one.ticket]

    def history(self, who: Person | str, topic: Topic) -> list[tuple[float, Mark]]:
        """A trainee's latest unprompted answers on a topic, oldest first, each with its sitting's time."""
        ending = """WHERE trainee = ? AND style != 'guided'
            AND EXISTS (SELECT 1 FROM answer WHERE sitting = id AND topic = ?) ORDER BY id DESC LIMIT ?"""
        latest = (one.taken for one in reversed(self._attempts(ending, self._id_of(who), topic, RECALLED)))
        return [(taken.started, mark) for taken in latest for mark in taken.marks if mark.topic == topic]

    def attempt(self, ticket: str) -> Attempt | None:
        return next(iter(self._attempts("WHERE ticket = ?", ticket)), None)

    def interrupted(self, who: Person | str, drill: str) -> Attempt | None:
        """A trainee's own latest exam of one kind, if it can be resumed."""
        ending = (
            "WHERE trainee = ? AND drill = ? AND style = 'exam' AND room IS NULL ORDER BY id DESC LIMIT 1"
        )
        return next((one for one in self._attempts(ending, self._id_of(who), drill) if one.resumable), None)

    def rooms(self, most: int) -> list[RoomExam]:
        """The latest first. Only that one can be open."""
        return [
            RoomExam(id_, group, paper, started, not closed and self._is_recent(started))
            for id_, group, paper, started, closed, _ in self._read(
                "room", _ROOM, "ORDER BY id DESC LIMIT ?", most
            )
        ]

    def open_room(self) -> RoomExam | None:
        return next((room for room in self.rooms(1) if room.open), None)

    def begin_room(self, group: str, paper: Paper) -> None:
        with self._transaction(writing=True):
            if self.open_room():
                raise InputError("An exam is under way. End it first.")
            self._insert("room", paper=json.dumps(paper), started=self.wall(), **{"class": group})

    def close_room(self, room: int) -> None:
        with self._transaction(writing=True):
            for attempt in self.in_room(room):
                self.close_sitting(attempt.id)
            self._update("room", room, closed=True)

    def in_room(self, room: int) -> list[Attempt]:
        return self._attempts("WHERE room = ?", room)

    def allow_again(self, room: int, person: Person) -> None:
        """The earlier attempt stays in the trainee's record."""
        with self._transaction(writing=True):
            for attempt in self._attempts("WHERE room = ? AND trainee = ?", room, person.id):
                self._update("sitting", attempt.id, room=None, closed=True)
