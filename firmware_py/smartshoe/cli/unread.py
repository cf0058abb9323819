"""smartshoe history --unread"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from smartshoe.cli.saving import save_csv
from smartshoe.history.columns import aligned
from smartshoe.history.pass_rates import described, rates
from smartshoe.history.passes import PassRecords
from smartshoe.history.times import Span
from smartshoe.history.words import printable, when

_COLUMNS = (
    "entry", "shoe", "number", "time", "dealer", "via", "kind", "reason", "read", "answer", "frames",
    "focus", "light",
)  # fmt: skip
_RATES = {
    "passes": "Passes", "asked": "Asked", "per_1000": "Per 1,000", "corrected": "Corrected",
    "pushed_back": "Pushed back",
}  # fmt: skip


def list_passes(
    journal: Path, span: Span, *, shoe: int | None, everything: bool, as_json: bool, csv: Path | None
) -> None:
    with PassRecords(journal) as records:
        records.check(span, shoe)
        doubted = list(records.doubted(span, shoe))
        rows = [described(records, found) for found in doubted if everything or found.kind == "asked"]
        if csv:
            cells = (row | {"answer": row["answer"] or _answer(row["answer"])} for row in rows)
            save_csv(_COLUMNS, cells, csv, journal)
        elif as_json:
            for row in rows:
                print(json.dumps(row))
        else:
            figures = rates(records, doubted, records.counted(span, shoe))
            print("\n\n".join("\n".join(part) for part in _parts(rows, len(doubted) - len(rows), figures)))


def _parts(
    rows: Sequence[Mapping[str, Any]], unlisted: int, figures: Mapping[str, Sequence[Mapping[str, Any]]]
) -> Iterator[list[str]]:
    headings = {"shoe": "Shoe", "number": "Coup", "time": "Time", "dealer": "Dealer", "read": "Read"}
    headings |= {"answer": "Answer", "frames": "Frames", "reason": "Reason"}
    listed = [{**row, "time": when(row["time"]), "answer": _answer(row["answer"])} for row in rows]
    lines = _table(headings, listed) if rows else ["No pass was asked about."]
    yield lines + [f"To list the {unlisted:,} corrected or pushed back, add --all."] * (unlisted > 0)
    if figures["days"]:
        conditions = {"focus": "Focus", "light": "Light", "dirt": "Dirt %"}
        yield _table({"day": "Day", **_RATES, **conditions}, figures["days"])
        yield _table({"dealer": "Dealer", **_RATES}, figures["dealers"])
    if figures["reasons"]:
        yield _table({"asked": "Asked", "per_1000": "Per 1,000", "reason": "Reason"}, figures["reasons"])


def _answer(cards: list[str] | None) -> str | None:
    return None if cards is None else " ".join(cards) or "no card"


def _table(headings: Mapping[str, str], rows: Sequence[Mapping[str, Any]]) -> list[str]:
    values = [[row[name] for name in headings] for row in rows]
    words = [at for at in range(len(headings)) if not any(isinstance(row[at], int | float) for row in values)]
    cells = [["-" if value in (None, "") else printable(str(value)) for value in row] for row in values]
    return list(aligned([list(headings.values()), *cells], words))
