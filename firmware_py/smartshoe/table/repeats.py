"""Earlier shoes, and runs of cards that come round again from them, as a false shuffle leaves.

A match is weighed by the odds against it: 52 for a card, 13 if a suit was not read, divided by the
orders that were allowed. Unread suits and loose orders thus lengthen the run needed, instead of
raising false alarms. Ranks find the few candidates; suits are compared only then.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from math import factorial
from string import ascii_letters
from typing import NamedTuple

from smartshoe.game.cards import DECK, RANKS, Card
from smartshoe.game.coup import Coup

# One letter for each card. Journals store these, so they never change.
UNREAD = "."
_RANK_ONLY = "1234567890+*#"
_CARDS = (*DECK, *map(Card, RANKS))
_LETTERS: dict[Card | None, str] = {
    None: UNREAD,
    **dict(zip(_CARDS, ascii_letters + _RANK_ONLY, strict=True)),
}
_TO_RANKS = str.maketrans(ascii_letters + _RANK_ONLY, RANKS * 5)

SHORTEST = 8  # no shorter run is evidence: it comes by chance too often
_TWO_COUPS = 12
# The sum of these names a set of ranks, in any order.
RANK_WEIGHTS = {rank: 16**i for i, rank in enumerate(RANKS + UNREAD)}
# Whole coups can line up with a shoe in far fewer places than runs can, so weaker evidence will do.
_FEWER_PLACES = 16


def letters(cards: Iterable[Card | None]) -> str:
    return "".join(map(_LETTERS.__getitem__, cards))


def ranks_of(text: str) -> str:
    return text.translate(_TO_RANKS)


def remember(cards: Iterable[Card | None], coups: Iterable[Coup]) -> str:
    """A finished shoe in about a kilobyte: its cards as drawn, then each coup's two hands."""
    return " ".join((letters(cards), *(f"{letters(c.player)}/{letters(c.banker)}" for c in coups)))


class Past(NamedTuple):
    """Earlier shoes, indexed."""

    tape: str  # each shoe as drawn, and as each way of gathering the hands would stack it
    tape_ranks: str
    runs: frozenset[str]  # the ranks of every shortest run on the tape
    neighbours: dict[int, list[tuple[list[str], int]]]  # two coups' ranks: their shoe, and where they are


@lru_cache(maxsize=2)
def index(past: tuple[str, ...]) -> Past:
    tapes = []
    neighbours: dict[int, list[tuple[list[str], int]]] = {}
    for shoe in past:
        drawn, *dealt = shoe.split(" ")
        hands = [coup.split("/") for coup in dealt]
        tapes.append(drawn)
        for stacks in ([player + banker for player, banker in hands], [b + p for p, b in hands]):
            tapes += ["".join(stacks), "".join(stack[::-1] for stack in stacks)]
        coups = [player + banker for player, banker in hands if len(banker) >= 2]
        weights = [sum(RANK_WEIGHTS[rank] for rank in ranks_of(coup)) for coup in coups]
        for place, (first, second) in enumerate(pairwise(weights)):
            neighbours.setdefault(first + second, []).append((coups, place))
    tape = UNREAD.join(tapes)
    ranks = ranks_of(tape)
    runs = (ranks[i : i + SHORTEST] for i in range(len(ranks) - SHORTEST + 1))
    return Past(tape, ranks, frozenset(run for run in runs if UNREAD not in run), neighbours)


def repeats(shoe: str, past: Past, length: int) -> bool:
    """Whether the newest cards match an earlier shoe better than `length` - 1 whole cards would."""
    chance: int = 52 ** (length - 1)
    newest = shoe[::-1]
    ranks = ranks_of(newest[:_TWO_COUPS])
    return any(odds > chance for odds in _runs(newest, ranks[:SHORTEST], past)) or any(
        odds * _FEWER_PLACES > chance for odds in _whole_coups(newest, ranks, past)
    )


def _runs(newest: str, ranks: str, past: Past) -> Iterator[int]:
    """The odds against each run of the tape that ends, or read backwards ends, as this shoe does."""
    for run, reverse in ((ranks[::-1], False), (ranks, True)):
        if run not in past.runs:
            continue
        at = -1
        while (at := past.tape_ranks.find(run, at + 1)) >= 0:
            odds = 1
            earlier = past.tape[at:] if reverse else past.tape[at + SHORTEST - 1 :: -1]
            for now, then in zip(newest, earlier, strict=False):
                if not (weight := _odds(now, then)):
                    break
                odds *= weight
                yield odds


def _whole_coups(newest: str, ranks: str, past: Past) -> Iterator[int]:
    """The same for coups that follow each other as before, with the cards of each in any order."""
    for weight in past.neighbours.keys() & accumulate(map(RANK_WEIGHTS.__getitem__, ranks)):
        for coups, place in past.neighbours[weight]:
            for earlier in (coups[place + 1 :: -1], coups[place:]):
                odds, orders, at = 1, 1, 0
                for coup in earlier:
                    if not (weight := _odds(newest[at : at + len(coup)], coup)):
                        break
                    odds, orders, at = odds * weight, orders * factorial(len(coup)), at + len(coup)
                    yield odds // orders


def _odds(now: str, then: str) -> int:
    """The odds against these cards being those, were their order fixed; 0 if they are not."""
    ranks = sorted(ranks_of(now))
    if UNREAD in now or ranks != sorted(ranks_of(then)):
        return 0
    ours, theirs = (Counter(filter(str.isalpha, cards)) for cards in (now, then))
    # Cards with no suit may stand for the other side's, but there must be enough of them.
    if not Counter(ranks_of("".join((ours | theirs).elements()))) <= Counter(ranks):
        return 0
    odds: int = 13 ** len(now) * 4 ** (ours & theirs).total()
    return odds
