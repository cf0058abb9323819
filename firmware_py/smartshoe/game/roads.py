"""The scoreboard's roads: bead plate, big road, the three derived roads and the ask roads.

The derived roads compare the lengths of streaks, never where a streak was drawn: a dragon tail
changes the picture and nothing else. Ties belong to no streak.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from smartshoe.game.coup import Coup, Winner
from smartshoe.game.rules import Side

ROWS = 6

# How many streaks back each derived road looks.
DERIVED = {"big_eye_boy": 1, "small_road": 2, "cockroach_pig": 3}


@dataclass(frozen=True)
class Result:
    """What the roads keep of a coup. `total` is the winning total, or the one that tied."""

    winner: Winner
    player_pair: bool = False
    banker_pair: bool = False
    natural: bool = False
    total: int | None = None

    @classmethod
    def of(cls, coup: Coup) -> "Result":
        winner = coup.winner
        if winner is None:
            raise ValueError("the coup is not complete")
        best = max(coup.total(side) for side in Side)
        return cls(winner, coup.has_pair(Side.PLAYER), coup.has_pair(Side.BANKER), coup.natural, best)


def roads(results: Iterable[Result]) -> dict[str, Any]:
    """Every road of a shoe, ready for JSON. Columns and rows count from zero."""
    shoe = list(results)
    wins = [result.winner for result in shoe if result.winner is not Winner.TIE]
    streaks = _streaks(wins)
    colours = {name: _derive(streaks, back) for name, back in DERIVED.items()}
    return {
        "bead_plate": [_cell(result, *divmod(i, ROWS)) for i, result in enumerate(shoe)],
        "big_road": _big_road(shoe, streaks),
        # Until the first win, ties have no cell to sit on.
        "leading_ties": 0 if wins else len(shoe),
        **colours,
        "cells": {name: _derived_cells(marks) for name, marks in colours.items()},
        "ask": {side.value: _ask(streaks, bool(wins) and wins[-1].value == side.value) for side in Side},
        "counts": {
            "coups": len(shoe),
            **{winner.value: sum(result.winner is winner for result in shoe) for winner in Winner},
            "player_pair": sum(result.player_pair for result in shoe),
            "banker_pair": sum(result.banker_pair for result in shoe),
            "natural": sum(result.natural for result in shoe),
        },
    }


def _streaks(marks: Iterable[str]) -> list[int]:
    return [len(list(streak)) for _, streak in groupby(marks)]


def _lay_out(streaks: Sequence[int]) -> list[tuple[int, int]]:
    """A streak runs down until the edge or an older tail stops it, then right for good."""
    places: list[tuple[int, int]] = []
    reach = [-1] * ROWS  # the last column taken in each row
    start = -1
    for length in streaks:
        start = max(start, reach[0]) + 1
        column, row = start, 0
        for _ in range(length):
            places.append((column, row))
            reach[row] = column
            if column == start and row + 1 < ROWS and reach[row + 1] < column:
                row += 1
            else:
                column += 1
    return places


def _cell(result: Result, column: int, row: int) -> dict[str, Any]:
    return {"column": column, "row": row, **vars(result), "winner": result.winner.value}


def _big_road(shoe: Sequence[Result], streaks: Sequence[int]) -> list[dict[str, Any]]:
    places = _lay_out(streaks)
    wins = (result for result in shoe if result.winner is not Winner.TIE)
    cells = [_cell(result, *place) | {"ties": 0} for result, place in zip(wins, places, strict=True)]
    won = 0
    for result in shoe if cells else ():
        if result.winner is not Winner.TIE:
            won += 1
            continue
        # A tie, with any pair that it held, goes on the cell before it, or on the first.
        cell = cells[max(won - 1, 0)]
        cell["ties"] += 1
        cell["player_pair"] |= result.player_pair
        cell["banker_pair"] |= result.banker_pair
    return cells


def _colour(streaks: Sequence[int], column: int, row: int, back: int) -> str:
    """The mark that one big-road entry adds to a derived road: red, blue, or none yet."""
    if row == 0:
        if column <= back:
            return ""
        return "r" if streaks[column - 1] == streaks[column - 1 - back] else "b"
    if column < back:
        return ""
    return "b" if streaks[column - back] == row else "r"


def _derive(streaks: Sequence[int], back: int) -> str:
    return "".join(
        _colour(streaks, column, row, back) for column, length in enumerate(streaks) for row in range(length)
    )


def _derived_cells(marks: str) -> list[dict[str, Any]]:
    return [
        {"column": column, "row": row, "colour": mark}
        for mark, (column, row) in zip(marks, _lay_out(_streaks(marks)), strict=True)
    ]


def _ask(streaks: Sequence[int], continues: bool) -> str:
    """The three marks that the next win would add; `-` where it would add none."""
    column, row = (len(streaks) - 1, streaks[-1]) if continues else (len(streaks), 0)
    return "".join(_colour(streaks, column, row, back) or "-" for back in DERIVED.values())
