"""The school's settings, and the topics that it marks."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from smartshoe.section import Section

GUEST = "Guest"

Style = Literal["guided", "practice", "exam"]
Topic = Literal[
    "totals",
    "player-rule",
    "third-card",
    "winner",
    "commission",
    "payouts",
    "procedure",
    "passing",
    "dealing",
]


class About(NamedTuple):
    title: str
    seconds: float


# No published pass marks were found: these times are the project's own starting values.
TOPICS: dict[Topic, About] = {
    "totals": About("Hand totals", 4),
    "player-rule": About("Player's rule", 5),
    "third-card": About("Banker's rule", 5),
    "winner": About("Naming the winner", 6),
    "commission": About("Commission", 15),
    "payouts": About("Payouts", 20),
    "procedure": About("Procedure", 25),
    "passing": About("Passing the shoe", 20),
    "dealing": About("Dealing a coup", 30),
}

Percent = Annotated[float, Field(gt=1, le=100)]
Seconds = Annotated[float, Field(gt=0, le=600)]


class SchoolSettings(Section):
    """Training: who is learning, how, and the school's pass marks."""

    trainee: str = Field(default=GUEST, min_length=1, max_length=100)
    """Whose record the answers go into."""
    style: Style = "practice"
    """Dealing with real cards: guided prompts each step, practice explains mistakes, exam is silent."""
    exam_coups: int = Field(default=20, ge=1, le=200)
    """The length of a dealing exam."""
    records: Path | None = Field(default=None, examples=["school.db"])
    """The trainees' records. Left out, school.db in the data folder."""
    pass_percent: Percent = 95
    """The share of right answers that passes an exam or a topic."""
    topic_percent: dict[Topic, Percent] = Field(default={})
    """Topics with a pass mark of their own: { third-card = 100 }."""
    topic_seconds: dict[Topic, Seconds] = Field(default={})
    """The time allowed for an answer, where it is not the usual: { commission = 10 }."""
    required: tuple[Topic, ...] = Field(
        default=("totals", "player-rule", "third-card", "winner", "commission", "payouts"), min_length=1
    )
    """The topics that a trainee must pass. The others are procedure, passing and dealing."""
    judged_answers: int = Field(default=20, ge=1, le=1000)
    """A topic is judged on this many of the latest answers, and not before there are as many."""

    def percent_for(self, topic: Topic) -> float:
        return self.topic_percent.get(topic, self.pass_percent)

    def seconds_for(self, topic: Topic) -> float:
        return self.topic_seconds.get(topic, TOPICS[topic].seconds)
