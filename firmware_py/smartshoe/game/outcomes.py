"""The things about a finished coup on which a bet can pay."""

from enum import StrEnum
from itertools import product
from typing import NamedTuple

from smartshoe.game.cards import UNKNOWN_SUIT
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.rules import NATURALS, Side


class Pair(StrEnum):
    NONE = "none"
    MIXED = "mixed"
    PERFECT = "perfect"


class Score(NamedTuple):
    """The totals of the two hands, and how many cards made each."""

    player: int
    banker: int
    player_cards: int
    banker_cards: int

    @classmethod
    def of(cls, coup: Coup) -> "Score":
        if coup.due is not None:
            raise ValueError("the coup is not complete")
        return cls(coup.total(Side.PLAYER), coup.total(Side.BANKER), len(coup.player), len(coup.banker))


# Narrowest first: of the outcomes that a coup meets, a pay table pays the first that it lists.
PAIR_OUTCOMES = (
    "two-perfect-pairs",
    "perfect-pair",
    "two-pairs",
    "player-pair",
    "banker-pair",
    "either-pair",
)
SCORE_OUTCOMES = (
    "dragon-7",
    "panda-8",
    "banker-6-two-cards",
    "banker-6-three-cards",
    "banker-6",
    *(f"tie-on-{total}" for total in range(10)),
    "natural-tie",
    *(f"{side}-natural" for side in Side),
    *(f"{side}-by-{margin}" for side in Side for margin in range(9, 0, -1)),
    *(winner.value for winner in Winner),
    *(f"{cards}-cards" for cards in (4, 5, 6)),
)
OUTCOMES = PAIR_OUTCOMES + SCORE_OUTCOMES


def score_outcomes(score: Score) -> frozenset[str]:
    best, cards = max(score.player, score.banker), score.player_cards + score.banker_cards
    natural = cards == 4 and best in NATURALS
    met = {f"{cards}-cards"}
    if score.player == score.banker:
        return frozenset(met | {"tie", f"tie-on-{best}"} | ({"natural-tie"} if natural else set()))
    side = Side.PLAYER if score.player == best else Side.BANKER
    # A natural wins as a natural, whatever its margin.
    met |= {side.value, f"{side}-natural" if natural else f"{side}-by-{abs(score.player - score.banker)}"}
    if side is Side.BANKER and best == 6:
        met |= {"banker-6", "banker-6-three-cards" if score.banker_cards == 3 else "banker-6-two-cards"}
    if side is Side.BANKER and best == 7 and score.banker_cards == 3:
        met.add("dragon-7")
    if side is Side.PLAYER and best == 8 and score.player_cards == 3:
        met.add("panda-8")
    return frozenset(met)


def pair_outcomes(player: Pair, banker: Pair) -> frozenset[str]:
    pairs, perfect = 2 - (player, banker).count(Pair.NONE), (player, banker).count(Pair.PERFECT)
    met = {
        "two-perfect-pairs": perfect == 2,
        "perfect-pair": perfect > 0,
        "two-pairs": pairs == 2,
        "player-pair": player is not Pair.NONE,
        "banker-pair": banker is not Pair.NONE,
        "either-pair": pairs > 0,
    }
    return frozenset(name for name, holds in met.items() if holds)


def possible_outcomes(coup: Coup) -> set[frozenset[str]]:
    """The outcomes that a coup meets: one set, or several if a pair has a card of unknown suit."""
    score = score_outcomes(Score.of(coup))
    return {score | pair_outcomes(*pairs) for pairs in product(*(_pairs(coup, side) for side in Side))}


def _pairs(coup: Coup, side: Side) -> tuple[Pair, ...]:
    first, second = coup.hand(side)[:2]
    if first.rank != second.rank:
        return (Pair.NONE,)
    if UNKNOWN_SUIT in (first.suit, second.suit):
        return Pair.MIXED, Pair.PERFECT
    return (Pair.PERFECT if first == second else Pair.MIXED,)
