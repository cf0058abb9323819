"""A training station at work: the pure machine in a session, with each finished coup stored as it happens."""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from smartshoe.config.school import SchoolSettings
from smartshoe.errors import InputError
from smartshoe.runtime.session import Session, starting
from smartshoe.school.dealing import machine
from smartshoe.school.dealing.lesson import Lesson, Station
from smartshoe.school.dealing.telling import view_of
from smartshoe.school.marks import Mark
from smartshoe.school.records import SchoolRecords, clean_name
from smartshoe.table.events import Moment
from smartshoe.table.house import Rules
from smartshoe.table.inputs import EndLesson, Input, Sender

_SELF = Sender("smartshoe")


class TrainingSession(Session[Station]):
    """It has no journal, so nothing in training can reach a table's record."""

    def __init__(self, rules: Rules, school: SchoolSettings, clock: Callable[[], float]) -> None:
        super().__init__(
            machine.first_station(school), self._step_and_keep, partial(view_of, rules, school), clock=clock
        )
        self.rules, self.school, self.records = rules, school, SchoolRecords(school.records)
        self._serial = 0  # of the lesson that the next two are about
        self._sitting: int | None = None
        self._kept: tuple[list[Mark], bool] = ([], False)

    def _step_and_keep(
        self, station: Station, happened: Input, _: Sender, now: float
    ) -> list[Moment[Station]]:
        moments = machine.step(self.rules, self.school, station, happened, now)
        try:
            for moment in moments:
                self._keep(moment.state.lesson)
        except InputError as error:
            # A lesson is not worth stopping for. The next input tries again.
            state, events = moments[-1]
            text = f"This lesson is not being saved: {error}"
            moments[-1] = Moment(replace(state, notice=text), [*events, {"event": "unsaved", "text": text}])
        return moments

    def _keep(self, lesson: Lesson) -> None:
        if lesson.serial != self._serial:
            self._serial, self._sitting, self._kept = lesson.serial, None, ([], False)
        marks, complete = lesson.marks, lesson.complete(self.school)
        if (marks, complete) == self._kept:
            return
        if self._sitting is None:
            self._sitting = self.records.begin(lesson.trainee, "dealing", lesson.style)
        # An undo or a correction takes marks back, so they are stored again from the first that differs.
        pairs = list(zip(marks, self._kept[0], strict=False))
        first = next((place for place, (new, old) in enumerate(pairs) if new != old), len(pairs))
        self.records.keep(self._sitting, first, marks[first:], complete)
        self._kept = marks, complete

    def close(self, patience: float | None = None) -> None:
        """End the lesson first, so that its score is the last thing shown."""
        self.submit(EndLesson(), _SELF)
        super().close(patience)
        self.records.close()


def open_training(
    rules: Rules, school: SchoolSettings, clock: Callable[[], float] = time.monotonic
) -> TrainingSession:
    session = TrainingSession(rules, school, clock)
    if warning := session.records.newcomer_warning(clean_name(school.trainee)):
        print(warning, file=sys.stderr)
    session.submit(starting(), _SELF)
    return session
