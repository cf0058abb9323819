"""Scoring verdicts against the cards that were really there."""

import math
from collections.abc import Sequence
from enum import StrEnum

from smartshoe_vision.readings import Status, Verdict

CONFIDENCE = 0.95
_DRIFT = 60  # how many cards a video's readings may stray from its list
_MOST_DRIFT = 600


class Outcome(StrEnum):
    RIGHT = "right"
    RANK_ONLY = "rank_only"  # the right rank, with the suit left in doubt
    UNSURE = "unsure"
    WRONG = "wrong"  # another rank or suit, or one card where there were several
    PHANTOM = "phantom"  # a card where there was none
    LOST = "lost"  # nothing where there was a card


def score(cards: Sequence[str], verdict: Verdict) -> Outcome:
    """`cards` is what one picture or pass holds: "7D", "7?" for any suit, or "?" for what is no card."""
    if verdict.status is Status.EMPTY:
        return Outcome.LOST if cards else Outcome.RIGHT
    if not cards:
        return Outcome.PHANTOM if verdict.card else Outcome.UNSURE
    if len(cards) > 1 or cards[0] == "?":
        return Outcome.RIGHT if verdict.card is None else Outcome.WRONG if len(cards) > 1 else Outcome.PHANTOM
    if verdict.card is None:
        return Outcome.UNSURE
    if verdict.card[0] != cards[0][0]:
        return Outcome.WRONG
    if cards[0][1] in ("?", verdict.card[1]):
        return Outcome.RIGHT
    return Outcome.RANK_ONLY if verdict.card[1] == "?" else Outcome.WRONG


_COSTS = {Outcome.RIGHT: 0, Outcome.RANK_ONLY: 0, Outcome.UNSURE: 1}
_GAP, _MISMATCH = 3, 4


def align(cards: Sequence[str], verdicts: Sequence[Verdict]) -> list[tuple[int | None, int | None]]:
    """Pair a video's cards with its readings, so that one lost card does not make all the rest wrong.

    Cards that came out together are one entry, as in "8D+2D".
    """
    band = min(_MOST_DRIFT, _DRIFT + abs(len(cards) - len(verdicts)))
    # For each number of cards: the first number of readings tried, and the best last step to each.
    steps: list[tuple[int, bytearray]] = []
    before: dict[int, int] = {}
    for row in range(len(cards) + 1):
        middle = row * len(verdicts) // max(1, len(cards))
        first = min(max(0, middle - band), max(before, default=0))
        last = len(verdicts) if row == len(cards) else min(len(verdicts), middle + band)
        costs: dict[int, int] = {}
        moves = bytearray()
        for column in range(first, last + 1):
            options = [(0, 0)] if row == column == 0 else []
            if column - 1 in before:
                options.append(
                    (
                        before[column - 1]
                        + _COSTS.get(score(cards[row - 1].split("+"), verdicts[column - 1]), _MISMATCH),
                        3,
                    )
                )
            if column in before:
                options.append((before[column] + _GAP, 2))
            if column - 1 in costs:
                options.append((costs[column - 1] + _GAP, 1))
            costs[column], move = min(options)
            moves.append(move)
        steps.append((first, moves))
        before = costs
    pairs: list[tuple[int | None, int | None]] = []
    row, column = len(cards), len(verdicts)
    while row or column:
        move = steps[row][1][column - steps[row][0]]
        row, column = row - move // 2, column - move % 2
        pairs.append((row if move // 2 else None, column if move % 2 else None))
    return pairs[::-1]


def upper_bound(failures: int, trials: int) -> float:
    """The greatest rate of failure that fits the count: one-sided Clopper-Pearson, at 95%."""
    if failures >= trials:
        return 1.0
    ways = [
        math.lgamma(trials + 1) - math.lgamma(k + 1) - math.lgamma(trials - k + 1)
        for k in range(failures + 1)
    ]
    low, high = failures / trials, 1.0
    for _ in range(40):
        rate = (low + high) / 2
        fail, succeed = math.log(rate), math.log1p(-rate)
        chance = sum(math.exp(way + k * fail + (trials - k) * succeed) for k, way in enumerate(ways))
        low, high = (rate, high) if chance > 1 - CONFIDENCE else (low, rate)
    return high
