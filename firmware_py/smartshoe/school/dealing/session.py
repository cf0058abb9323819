"""A training station at work: the pure machine in a session, with each finished coup stored as it happens."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from smartshoe.config.school import SchoolSettings
from smartshoe.errors import InputError
from smartshoe.runtime.session import Session, starting
from smartshoe.school.dealing import machine
from smartshoe.school.dealing.lesson import Lesson, Station, resumed
from smartshoe.school.dealing.telling import view_of
from smartshoe.school.marks import Incident, Mark
from smartshoe.school.names import clean_name
from smartshoe.school.records import SchoolRecords
from smartshoe.school.roll import Person, Roll
from smartshoe.table.events import Moment
from smartshoe.table.house import Rules
from smartshoe.table.inputs import BeginLesson, EndLesson, Input, Sender

DRILL = "dealing"
_SELF = Sender("smartshoe")


@dataclass
class _Kept:
    """What the records hold of one lesson."""

    sitting: int | None = None
    marks: list[Mark] = field(default_factory=list)
    incidents: tuple[Incident, ...] = ()
    complete: bool = False
    closed: bool = False


def _trainee_of(lesson: Lesson, roll: Roll) -> Person | None:
    """By name, if the record is yet to be made or has been merged into another."""
    return next((one for one in roll.people if one.id == lesson.record), None) or roll.find(lesson.trainee)


class TrainingSession(Session[Station]):
    """It has no journal, so nothing in training can reach a table's record."""

    def __init__(
        self, rules: Rules, school: SchoolSettings, clock: Callable[[], float], resume: bool
    ) -> None:
        self.rules, self.school, self.records = rules, school, SchoolRecords(school.records)
        lesson, kept = self._seated(Lesson(clean_name(school.trainee), school.style), resume)
        self._kept = {1: kept}  # by the lesson's number
        station = machine.first_station(school, lesson)
        super().__init__(station, self._step_and_keep, partial(view_of, rules, school), clock=clock)

    def _seated(self, asked: Lesson, resume: bool) -> tuple[Lesson, _Kept]:
        roll = self.records.roll()
        person = _trainee_of(asked, roll)
        name, record = (person.label, person.id) if person else (asked.trainee, None)
        if not resume:
            return replace(asked, trainee=name, record=record, note=roll.newcomer_warning(name)), _Kept()
        if not (attempt := self.records.interrupted(name, DRILL)):
            raise InputError(f"{name} has no interrupted dealing exam to resume.")
        taken = attempt.taken
        lesson = replace(resumed(name, taken.marks, taken.incidents), record=record)
        return lesson, _Kept(attempt.id, taken.marks, taken.incidents)

    def _step_and_keep(
        self, station: Station, happened: Input, sender: Sender, now: float
    ) -> list[Moment[Station]]:
        rules, school, number = self.rules, self.school, station.table.play.shoe
        try:
            if asked := machine.next_lesson(station.lesson, happened):
                resume = isinstance(happened, BeginLesson) and happened.resume
                following, kept = self._seated(asked, resume)
                if kept.sitting and kept.sitting == self._kept.get(number, _Kept()).sitting:
                    raise InputError("That exam is the one under way")
                self._kept[number + 1] = kept
                moments = machine.begin(rules, school, station, following)
            else:
                moments = machine.step(rules, school, station, happened, sender, now)
        except InputError as refusal:
            return [machine.refusing(station, str(refusal))]
        try:
            for moment in moments:
                self._keep(moment.state, on_purpose=sender != _SELF)
        except InputError as error:
            # A lesson is not worth stopping for. The next input tries again.
            state, events = moments[-1]
            text = f"This lesson is not being saved: {error}"
            state = replace(state, table=replace(state.table, notice=text))
            moments[-1] = Moment(state, [*events, {"event": "unsaved", "text": text}])
        return moments

    def _keep(self, station: Station, on_purpose: bool) -> None:
        lesson, number = station.lesson, station.table.play.shoe
        self._kept.pop(number - 1, None)
        kept = self._kept.setdefault(number, _Kept())
        marks, complete = lesson.marks, lesson.complete(self.school)
        # A power cut gives no warning, so a mistake is stored at once, until its coup's marks replace it.
        incidents = station.incidents_if_stopped if station.felt.mistakes else lesson.incidents
        if (marks, incidents, complete) != (kept.marks, kept.incidents, kept.complete):
            if kept.sitting is None:
                ticket = secrets.token_urlsafe(16) if lesson.exam else None
                who = _trainee_of(lesson, self.records.roll()) or lesson.trainee
                kept.sitting = self.records.begin(who, DRILL, lesson.style, ticket=ticket)
            # An undo or a correction takes marks back, so they are stored again from the first that differs.
            pairs = list(zip(marks, kept.marks, strict=False))
            first = next((place for place, (new, old) in enumerate(pairs) if new != old), len(pairs))
            self.records.keep(kept.sitting, first, marks[first:], complete, incidents, replacing=True)
            kept.marks, kept.incidents, kept.complete = marks, incidents, complete
        if kept.sitting and lesson.ended and on_purpose and not kept.closed:
            self.records.close_sitting(kept.sitting)
            kept.closed = True

    def close(self, patience: float | None = None) -> None:
        """End the lesson first, so that its score is the last thing shown."""
        self.submit(EndLesson(), _SELF)
        super().close(patience)
        self.records.close()


def open_training(
    rules: Rules, school: SchoolSettings, clock: Callable[[], float] = time.monotonic, resume: bool = False
) -> TrainingSession:
    session = TrainingSession(rules, school, clock, resume)
    session.submit(starting(), _SELF)
    return session
