"""Results as CSV, in which what people typed stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from smartshoe.config.school import TOPICS
from smartshoe.school.marks import Tally, exam_verdict, scored
from smartshoe.school.standing import Standing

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


def trainee_rows(standings: Iterable[Standing]) -> Iterator[list[object]]:
    figures = [f"{topic} {what}" for topic in TOPICS for what in ("answers", "percent", "seconds", "result")]
    yield ["name", "id", "class", "result", *figures]
    for standing in standings:
        row: list[object] = [*map(guarded, standing.trainee), standing.result]
        for each in standing.topics.values():
            row += [each.answers, each.latest.percent, _seconds(each.latest), each.result]
        yield row


def sitting_rows(standings: Iterable[Standing]) -> Iterator[list[object]]:
    yield [
        "name",
        "id",
        "class",
        "started",
        "drill",
        "style",
        "seed",
        "right",
        "asked",
        "percent",
        "seconds",
        "result",
    ]
    for standing in standings:
        for taken in standing.sittings:
            tally = Tally.of(scored(taken.marks))
            passed, _ = exam_verdict(taken.marks, standing.school, taken.finished)
            result = (
                {True: "pass", False: "fail", None: "incomplete"}[passed] if taken.style == "exam" else ""
            )
            started = f"{datetime.fromtimestamp(taken.started):%Y-%m-%d %H:%M}"
            yield [
                *map(guarded, standing.trainee),
                *(started, taken.drill, taken.style, taken.seed),
                *(tally.right, tally.asked, tally.percent, _seconds(tally), result),
            ]


def as_csv(rows: Iterable[list[object]]) -> bytes:
    """Excel needs the byte-order mark to read UTF-8. Text is quoted, in case it splits at semicolons."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
