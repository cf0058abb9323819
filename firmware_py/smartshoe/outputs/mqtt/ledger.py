"""The latest coups of a stream, by shoe and number.

A table's status carries its ledger and the hall keeps one of its own. Setting a coup twice changes nothing,
so the hall can lay the table's over its own and be right again after any loss that the ledger spans.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from smartshoe.game.coup import Winner
from smartshoe.game.roads import Result
from smartshoe.table.state import CoupKey

KEPT = 300  # between three and four shoes
VOID = "-"
MOST = 2**53 - 1  # the largest whole number that a page holds exactly

Count = Annotated[int, Field(ge=0, le=MOST)]
_WINNERS = {winner.value[0].upper(): winner for winner in Winner}


class Row(BaseModel, strict=True):
    """Coups with consecutive numbers, as marks parted by spaces."""

    shoe: Count
    first: Count
    marks: str = Field(max_length=4 * KEPT, pattern=r"^(([PBT]p?b?|-)( |$))+$")

    @model_validator(mode="after")
    def _ends_in_range(self) -> Self:
        """Any of its coups may come to be the first of a stored row."""
        if self.first + len(self.marks.split()) - 1 > MOST:
            raise ValueError("its last coup's number is too large")
        return self


def mark_of(winner: str, player_pair: bool, banker_pair: bool) -> str:
    """P, B or T, then p for a Player pair and b for a Banker pair."""
    return winner[0].upper() + "p" * player_pair + "b" * banker_pair


def result_of(mark: str) -> Result:
    return Result(_WINNERS[mark[0]], player_pair="p" in mark, banker_pair="b" in mark)


@dataclass
class Ledger:
    marks: dict[CoupKey, str] = field(default_factory=dict)
    settled: int = 0  # coups that stood when they left `marks`
    floor: CoupKey = (0, 0)  # the last to leave

    @property
    def count(self) -> int:
        return self.settled + len(self.marks) - list(self.marks.values()).count(VOID)

    def put(self, key: CoupKey, mark: str) -> None:
        if key <= self.floor:
            # Only a journal restored from an old backup goes so far back. What was dealt still counts.
            self.settled, self.marks, self.floor = self.count, {}, (key[0], key[1] - 1)
        self.marks[key] = mark
        self._trim()

    def overlay(self, rows: Iterable[Row]) -> None:
        """Take the rows as the whole truth from their first coup on."""
        told = {
            (row.shoe, number): mark
            for row in rows
            for number, mark in enumerate(row.marks.split(), row.first)
        }
        if told:
            start = min(told)
            kept = {key: mark for key, mark in self.marks.items() if key < start}
            self.marks = kept | {key: mark for key, mark in told.items() if key > self.floor}
            self._trim()

    def rows(self) -> list[Row]:
        rows: list[tuple[CoupKey, list[str]]] = []
        expected = None
        for key in sorted(self.marks):
            if key != expected:
                rows.append((key, []))
            rows[-1][1].append(self.marks[key])
            expected = (key[0], key[1] + 1)
        return [Row(shoe=shoe, first=first, marks=" ".join(marks)) for (shoe, first), marks in rows]

    def standing(self, shoe: int) -> list[str]:
        return [mark for key, mark in sorted(self.marks.items()) if key[0] == shoe and mark != VOID]

    def _trim(self) -> None:
        for key in sorted(self.marks)[:-KEPT]:
            self.settled += self.marks.pop(key) != VOID
            self.floor = key
