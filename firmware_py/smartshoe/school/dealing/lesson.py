"""The state of a training station: a real table, and the marks of the trainee who deals at it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from smartshoe.config.school import SchoolSettings, Style
from smartshoe.errors import InputError
from smartshoe.school.dealing.felt import Felt, felt_of
from smartshoe.school.marks import Incident, Mark, exam_faults, scored
from smartshoe.school.names import clean_name
from smartshoe.table.events import LessonScore
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.layout import OPENING_PLACES, Layout
from smartshoe.table.protection import ProtectionSettings
from smartshoe.table.state import Pull, Said, Table

# A class deals the same unshuffled pack again and again, and no card carries over from coup to coup.
_HOUSE = HouseSettings(burn="none", overdraw="burn", overdraw_seconds=0)
_UNPROTECTED = ProtectionSettings(enabled=False)


@dataclass(frozen=True)
class LessonRules(Rules):
    """The table's own procedure runs by these, which leave each hand and the call to the trainee."""

    exam: bool = False

    @classmethod
    def of(cls, rules: Rules, exam: bool) -> Self:
        return cls(
            rules.name, "training", rules.decks, rules.language, rules.simulated, _HOUSE,
            protection=_UNPROTECTED, exam=exam,
        )  # fmt: skip

    @property
    def announces(self) -> bool:
        return not self.exam

    def lay_out(self, pulls: Sequence[Pull], said: Sequence[Said]) -> Layout:
        return felt_of(tuple(pulls), tuple(said), self.exam).layout

    def inserted(self, missed: Pull, place: str, said: Sequence[Said]) -> Pull:
        if place == str(len(OPENING_PLACES) + 1) and any(not each.winner for each in said):
            raise InputError("That card may have come before the stand or after it: insert it as P3 or B3")
        return replace(missed, put_at=place)


class Dealt(NamedTuple):
    number: int
    marks: tuple[Mark, ...]
    errors: tuple[str, ...]


@dataclass(frozen=True)
class Lesson:
    """One trainee's run of coups in one style."""

    trainee: str
    style: Style
    dealt: tuple[Dealt, ...] = ()  # the coups that stand
    incidents: tuple[Incident, ...] = ()
    ended: bool = False
    left_open: Dealt | None = None  # the coup in which it ended, which has no marks
    note: str = ""  # on whose record it goes into
    record: int | None = None  # the trainee's, which a renaming or a new namesake does not change

    def following(self, trainee: str = "", style: Style | None = None) -> "Lesson":
        name = clean_name(trainee or self.trainee)
        return Lesson(name, style or self.style, record=self.record if name == self.trainee else None)

    @property
    def exam(self) -> bool:
        return self.style == "exam"

    @property
    def marks(self) -> list[Mark]:
        return [mark for dealt in self.dealt for mark in dealt.marks]

    def complete(self, school: SchoolSettings) -> bool:
        """An exam that was broken off has ended, but is not complete."""
        return len(self.dealt) >= school.exam_coups if self.exam else self.ended

    def score(self, school: SchoolSettings) -> LessonScore:
        silent, marks = self.exam and not self.ended, self.marks
        coups = scored(marks)
        return {
            "trainee": self.trainee,
            "style": self.style,
            "coups": len(coups),
            "right": None if silent else sum(mark.right for mark in coups),
            "asked": len(coups),
            "planned": school.exam_coups if self.exam else None,
            "seconds": coups[-1].seconds if coups else None,
            "finished": self.ended,
            "passed": not exam_faults(marks, school) if self.exam and self.complete(school) else None,
        }


def resumed(trainee: str, marks: Sequence[Mark], incidents: Sequence[Incident]) -> Lesson:
    """An interrupted exam, from what was stored of it. The coup that was open is dealt afresh."""
    voided = {incident.number for incident in incidents if incident.kind == "voided"}
    dealt: list[Dealt] = []
    number = first = 0
    for at, mark in enumerate(marks, 1):
        if mark.topic == "dealing":
            number = next(n for n in range(number + 1, number + len(voided) + 2) if n not in voided)
            own, first = tuple(marks[first:at]), at
            dealt.append(Dealt(number, own, tuple(each.error for each in own if each.error)))
    broken_at = Incident("interrupted", max([number, *voided]) + 1)
    if all(incident[:2] != broken_at[:2] for incident in incidents):
        incidents = (*incidents, broken_at)
    return Lesson(trainee, "exam", tuple(dealt), tuple(incidents))


@dataclass(frozen=True)
class Station:
    table: Table
    lesson: Lesson

    @property
    def felt(self) -> Felt:
        """The open coup."""
        return felt_of(self.table.play.pulls, self.table.play.said, self.lesson.exam)

    @property
    def last_felt(self) -> Felt | None:
        """The coup before it, if that stands and can still be corrected."""
        last = self.table.play.last
        return felt_of(last.pulls, last.said, self.lesson.exam) if last and not last.void else None

    @property
    def incidents_if_stopped(self) -> tuple[Incident, ...]:
        """An exam's open coup has no marks yet, so stopping the station would wipe out its mistake."""
        lesson, play = self.lesson, self.table.play
        if not (lesson.exam and play.pulls):
            return lesson.incidents
        error = next((error for error, _ in self.felt.mistakes), "")
        return tuple(dict.fromkeys((*lesson.incidents, Incident("interrupted", play.number, error))))

    def felt_for(self, number: int) -> Felt | None:
        play = self.table.play
        return self.felt if number == play.number else self.last_felt if number == play.number - 1 else None
