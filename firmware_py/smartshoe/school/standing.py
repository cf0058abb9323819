"""How a trainee stands against the school's marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from smartshoe.config.school import GUEST, TOPICS, SchoolSettings, Topic
from smartshoe.errors import InputError
from smartshoe.school.marks import Mark, Tally, exam_verdict, in_brief, incident_counts, scored
from smartshoe.school.names import name_key
from smartshoe.school.records import SchoolRecords, Taken
from smartshoe.school.roll import Person, Trainee

PassOrFail = Literal["pass", "fail", "incomplete"]


class TopicStanding(NamedTuple):
    topic: Topic
    answers: int  # ever
    latest: Tally
    result: PassOrFail
    why: str


class Exam(NamedTuple):
    taken: Taken
    tally: Tally
    passed: bool | None
    verdict: str

    @classmethod
    def of(cls, taken: Taken, school: SchoolSettings) -> Self:
        verdict = exam_verdict(taken.marks, school, taken.finished, taken.incidents)
        return cls(taken, Tally.of(scored(taken.marks)), *verdict)

    @property
    def result(self) -> PassOrFail:
        return "incomplete" if self.passed is None else "pass" if self.passed else "fail"

    def as_json(self) -> dict[str, Any]:
        return {
            "drill": self.taken.drill,
            "started": self.taken.started,
            "right": self.tally.right,
            "asked": self.tally.asked,
            "result": self.result,
            "verdict": self.verdict,
            **{str(kind): count for kind, count in incident_counts(self.taken.incidents).items()},
        }


@dataclass(frozen=True)
class Standing:
    trainee: Trainee
    sittings: list[Taken]
    school: SchoolSettings

    @cached_property
    def unprompted(self) -> list[Taken]:
        """Guided dealing gives each answer away, so it counts for nothing."""
        return [taken for taken in self.sittings if taken.style != "guided"]

    @cached_property
    def marks(self) -> list[Mark]:
        return [mark for taken in self.unprompted for mark in taken.marks]

    @cached_property
    def topics(self) -> dict[Topic, TopicStanding]:
        return {topic: self._judge(topic) for topic in TOPICS}

    @property
    def result(self) -> PassOrFail:
        results = {self.topics[topic].result for topic in self.school.required}
        return "fail" if "fail" in results else "incomplete" if "incomplete" in results else "pass"

    @property
    def exams(self) -> list[Exam]:
        return [Exam.of(taken, self.school) for taken in self.sittings if taken.style == "exam"]

    @property
    def practice_incidents(self) -> str:
        return in_brief(*(taken.incidents for taken in self.unprompted if taken.style != "exam"))

    def _judge(self, topic: Topic) -> TopicStanding:
        marks = [mark for mark in self.marks if mark.topic == topic]
        latest = Tally.of(marks[-self.school.judged_answers :])
        if (short := self.school.judged_answers - latest.asked) > 0:
            why = f"needs {short} more" if marks else "not begun"
            return TopicStanding(topic, len(marks), latest, "incomplete", why)
        faults = ["errors"] * (not latest.reaches(self.school.percent_for(topic)))
        faults += ["slow"] * ((latest.seconds or 0) > self.school.seconds_for(topic))
        return TopicStanding(topic, len(marks), latest, "fail" if faults else "pass", ", ".join(faults))

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.trainee.name,
            "id": self.trainee.number,
            "class": self.trainee.group,
            "result": self.result,
            "answers": len(self.marks),
            "topics": {
                topic: {"answers": each.answers, "result": each.result, **each.latest._asdict()}
                for topic, each in self.topics.items()
            },
            "exams": [exam.as_json() for exam in self.exams],
        }


def chosen(records: SchoolRecords, names: Sequence[str], group: str | None) -> list[Person]:
    """Those named, or everyone; and of them, only one class."""
    records.check()
    roll = records.roll()
    people = list(dict.fromkeys(map(roll.get, names))) or roll.people
    if group is not None and not (
        people := [one for one in people if name_key(one.group) == name_key(group)]
    ):
        raise InputError(f"nobody {'named ' * bool(names)}is in class {group!r}. See: smartshoe school list")
    return people


def standings_of(
    records: SchoolRecords, school: SchoolSettings, names: Sequence[str], group: str | None
) -> list[Standing]:
    people = (person for person in chosen(records, names, group) if names or person.name != GUEST)
    return [Standing(person.listed, records.sittings(person), school) for person in people]
