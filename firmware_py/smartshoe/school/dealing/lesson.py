"""The state of a training station."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from smartshoe.config.school import SchoolSettings, Style
from smartshoe.school.dealing.felt import ASIDE, Felt, Move
from smartshoe.school.marks import Mark, exam_faults
from smartshoe.table.alerts import CATALOGUE, Alert
from smartshoe.table.events import LessonScore


class Dealt(NamedTuple):
    number: int
    felt: Felt


@dataclass(frozen=True)
class Lesson:
    """One trainee's run of coups in one style: all that undo restores."""

    trainee: str
    style: Style
    serial: int = 1  # shown as the shoe's number
    number: int = 1  # of the open coup
    dealt: tuple[Dealt, ...] = ()
    moves: tuple[Move, ...] = ()  # of the open coup, and any held behind a card in doubt
    ended: bool = False

    @property
    def exam(self) -> bool:
        return self.style == "exam"

    @cached_property
    def felt(self) -> Felt:
        return Felt(self.moves, silent=self.exam)

    @property
    def marks(self) -> list[Mark]:
        return [mark for dealt in self.dealt for mark in dealt.felt.marks]

    def complete(self, school: SchoolSettings) -> bool:
        """An exam that was broken off has ended, but is not complete."""
        return len(self.dealt) >= school.exam_coups if self.exam else self.ended

    def score(self, school: SchoolSettings) -> LessonScore:
        silent = self.exam and not self.ended
        return {
            "trainee": self.trainee,
            "style": self.style,
            "coups": len(self.dealt),
            "right": None if silent else sum(not dealt.felt.mistakes for dealt in self.dealt),
            "asked": len(self.dealt),
            "planned": school.exam_coups if self.exam else None,
            "seconds": self.dealt[-1].felt.seconds if self.dealt else None,
            "finished": self.ended,
            "passed": not exam_faults(self.marks, school) if self.exam and self.complete(school) else None,
        }


@dataclass(frozen=True)
class Station:
    lesson: Lesson
    undo: tuple[Lesson, ...] = ()
    raised: tuple[Alert, ...] = ()  # by devices and people, so no undo closes them
    notice: str = ""
    entries: int = 0
    run: str = ""  # as in `Start`

    @property
    def alerts(self) -> tuple[Alert, ...]:
        felt, alerts = self.lesson.felt, list(self.raised)
        for move in self.lesson.moves[len(felt.moves) :][:1]:
            place = str(len(felt.places) + 1) if felt.next_place == ASIDE else felt.next_place
            alerts.append(Alert("unclear" if move.unclear else "unreadable", place))
        return tuple(sorted(alerts, key=lambda alert: list(CATALOGUE).index(alert.kind)))

    @property
    def stopped(self) -> bool:
        return any(alert.entry.stops for alert in self.alerts)
