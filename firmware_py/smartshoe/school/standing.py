"""How a trainee stands against the school's marks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from smartshoe.config.school import TOPICS, SchoolSettings, Topic
from smartshoe.school.marks import Mark, Tally, exam_verdict, scored
from smartshoe.school.records import Taken, Trainee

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
        return [
            Exam(
                taken, Tally.of(scored(taken.marks)), *exam_verdict(taken.marks, self.school, taken.finished)
            )
            for taken in self.sittings
            if taken.style == "exam"
        ]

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
        }
