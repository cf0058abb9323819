"""The report and the third-card chart, each one HTML file that prints and needs nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from math import ceil
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from smartshoe.config.school import TOPICS, SchoolSettings, Topic
from smartshoe.game.rules import BANKER_DRAWS_AGAINST, NATURALS, banker_decision, player_decision
from smartshoe.school import explain
from smartshoe.school.drills import title_of
from smartshoe.school.marks import Mark, Tally, banker_item, commonest_errors
from smartshoe.school.standing import Standing
from smartshoe.table.words import Language, in_terms

THIRDS = (None, *range(10))
MOST_ERRORS, MOST_EXAMS, MOST_POINTS = 6, 5, 30
# The heat map shows what is weak now, not what was weak in the first week.
HEAT_ANSWERS = 5
WIDTH, HEIGHT = 150, 22  # of a trend's plot


class Cell(NamedTuple):
    draws: bool
    tally: Tally
    shade: str


class Trend(NamedTuple):
    """A small line over a topic's sittings, oldest first, with the school's mark across it."""

    points: list[tuple[float, float]]
    mark: float
    first: float
    last: float


def _render(template: str, language: Language, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["say"] = lambda text: in_terms(text, language)
    environment.filters["date"] = lambda time: f"{datetime.fromtimestamp(time):%Y-%m-%d}"
    return environment.get_template(template).render(thirds=THIRDS, **values)


def chart(language: Language) -> str:
    return _render(
        "chart.html",
        language,
        explain=explain,
        player={total: None if total in NATURALS else player_decision(total).draws for total in range(10)},
        banker={b: [banker_decision(b, third).draws for third in THIRDS] for b in BANKER_DRAWS_AGAINST},
    )


def withheld(language: Language) -> str:
    """In place of the chart, during an exam."""
    return _render("withheld.html", language)


def report(standings: Sequence[Standing], school: SchoolSettings, language: Language, now: float) -> str:
    """A page for each trainee, after one for the class if there are several."""
    return _render(
        "report.html",
        language,
        standings=standings,
        heat_answers=HEAT_ANSWERS,
        school=school,
        now=now,
        topics=TOPICS,
        title_of=title_of,
        heat_map=lambda whose: heat_map(whose, school),
        errors=lambda whose: commonest_errors((mark for each in whose for mark in each.marks), MOST_ERRORS),
        trends=trends,
        most_exams=MOST_EXAMS,
        size=(WIDTH, HEIGHT),
    )


def heat_map(standings: Iterable[Standing], school: SchoolSettings) -> dict[int, list[Cell]]:
    by_item: dict[str, list[Mark]] = defaultdict(list)
    for standing in standings:
        tries: Counter[str] = Counter()
        for mark in reversed(standing.marks):
            if mark.topic == "third-card" and tries[mark.item] < HEAT_ANSWERS:
                tries[mark.item] += 1
                by_item[mark.item].append(mark)

    def cell(banker: int, third: int | None) -> Cell:
        tally = Tally.of(by_item[banker_item(banker, third)])
        if not tally.asked:
            shade = "unasked"
        elif tally.reaches(school.percent_for("third-card")):
            shade = "slow" if (tally.seconds or 0) > school.seconds_for("third-card") else "sound"
        else:
            shade = "shaky" if tally.reaches(75) else "weak" if tally.reaches(50) else "lost"
        return Cell(banker_decision(banker, third).draws, tally, shade)

    return {banker: [cell(banker, third) for third in THIRDS] for banker in BANKER_DRAWS_AGAINST}


def trends(standing: Standing, topic: Topic) -> tuple[Trend | None, Trend | None]:
    """Accuracy and speed over time: a point for each sitting, or for each run of them if they are many."""
    sittings = [
        marks for taken in standing.unprompted if (marks := [m for m in taken.marks if m.topic == topic])
    ]
    run = ceil(len(sittings) / MOST_POINTS) or 1
    tallies = [
        Tally.of([m for marks in sittings[at : at + run] for m in marks])
        for at in range(0, len(sittings), run)
    ]
    percents = [float(tally.percent or 0) for tally in tallies]
    times = [tally.seconds for tally in tallies if tally.seconds is not None]
    allowed = standing.school.seconds_for(topic)
    return (
        _trend(percents, standing.school.percent_for(topic), min([50, *percents]), 100),
        _trend(times, allowed, 0, max([1.5 * allowed, *times])),
    )


def _trend(values: Sequence[float], mark: float, low: float, high: float) -> Trend | None:
    if not values:
        return None

    def height(value: float) -> float:
        return round(HEIGHT * (high - max(value, low)) / (high - low), 1)

    places = [WIDTH * index / (len(values) - 1) for index in range(len(values))] if values[1:] else [WIDTH]
    points = [(round(x, 1), height(value)) for x, value in zip(places, values, strict=True)]
    return Trend(points, height(mark), values[0], values[-1])
