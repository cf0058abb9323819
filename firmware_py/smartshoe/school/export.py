"""Results as CSV, in which what people typed stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from smartshoe.config.school import TOPICS
from smartshoe.school.marks import INCIDENT_KINDS, Incident, Tally, incident_counts
from smartshoe.school.standing import Exam, Standing

# A spreadsheet would take these for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"""'*(?: [=+\-@＝＋－＠#$€£(.,\d] | (?:true|false)$
    | (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]*\d )""",
    re.VERBOSE | re.IGNORECASE,
)


def guarded(text: str) -> str:
    return f"'{text}" if _NOT_TEXT.match(text) else text


def unguarded(cell: str) -> str:
    """So that exported results can be read back as a class list."""
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell) else cell


def _seconds(tally: Tally) -> str:
    return "" if tally.seconds is None else f"{tally.seconds:.1f}"


def _started(exam: Exam) -> str:
    return f"{datetime.fromtimestamp(exam.taken.started):%Y-%m-%d %H:%M}"


def _incidents(incidents: Iterable[Incident]) -> str:
    return guarded("; ".join(f"no. {incident}" for incident in incidents))


def trainee_rows(standings: Iterable[Standing]) -> Iterator[list[object]]:
    figures = [f"{topic} {what}" for topic in TOPICS for what in ("answers", "percent", "seconds", "result")]
    latest = [f"exam {what}" for what in ("result", "drill", "percent", *INCIDENT_KINDS)]
    yield ["name", "id", "class", "result", *figures, *latest, "exams"]
    for standing in standings:
        row: list[object] = [*map(guarded, standing.trainee), standing.result]
        for each in standing.topics.values():
            row += [each.answers, each.latest.percent, _seconds(each.latest), each.result]
        exams = standing.exams
        if last := exams[-1] if exams else None:
            row += [last.result, last.taken.drill, last.tally.percent]
            row += incident_counts(last.taken.incidents).values()
        else:
            row += [""] * len(latest)
        listed = (
            f"{e.taken.drill} {_started(e)}, {e.tally.right} of {e.tally.asked}: {e.verdict}" for e in exams
        )
        yield [*row, guarded("; ".join(listed))]


def sitting_rows(standings: Iterable[Standing]) -> Iterator[list[object]]:
    yield [
        *("name", "id", "class", "started", "drill", "style", "seed"),
        *("right", "asked", "percent", "seconds", "result", *INCIDENT_KINDS, "incidents"),
    ]
    for standing in standings:
        for taken in standing.sittings:
            sat = Exam.of(taken, standing.school)
            yield [
                *map(guarded, standing.trainee),
                *(_started(sat), taken.drill, taken.style, taken.seed),
                *(sat.tally.right, sat.tally.asked, sat.tally.percent, _seconds(sat.tally)),
                sat.result if taken.style == "exam" else "",
                *incident_counts(taken.incidents).values(),
                _incidents(taken.incidents),
            ]


def as_csv(rows: Iterable[list[object]]) -> bytes:
    """Excel needs the byte-order mark to read UTF-8. Text is quoted, in case it splits at semicolons."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
