"""Exact odds of the first coup of a full shoe, counted over all ordered draws of six cards.

These never change as a shoe is dealt: nothing here can count cards for a live table.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import combinations_with_replacement
from math import perm

from smartshoe.errors import InputError
from smartshoe.game.bets import PayTable, odds_paid
from smartshoe.game.cards import DECK, RANKS, Card
from smartshoe.game.outcomes import PAIR_OUTCOMES, Pair, Score, pair_outcomes, score_outcomes
from smartshoe.game.rules import BANKER_DRAWS_AGAINST, DRAWING_TOTALS, NATURALS

MOST_DECKS = 12
# An average burn, and the cards left behind the cut card.
UNDEALT = 21

Ways = Mapping[frozenset[str], int]


@dataclass(frozen=True)
class Odds:
    """How many of the `draws` meet each set of outcomes. Scores and pairs each divide up all of them."""

    decks: int
    draws: int
    scores: Ways
    pairs: Ways

    def count(self, outcome: str) -> int:
        return sum(ways for met, ways in self._ways(outcome).items() if outcome in met)

    def chance(self, outcome: str) -> Fraction:
        return Fraction(self.count(outcome), self.draws)

    def win_chance(self, table: PayTable) -> Fraction:
        return Fraction(sum(ways for odds, ways in self._results(table).items() if odds), self.draws)

    def edge(self, table: PayTable, commission_rate: Decimal = Decimal(0)) -> Fraction:
        """The house's share of each stake, stand-offs counted, with commission not rounded."""
        kept = 1 - Fraction(commission_rate)
        results = self._results(table).items()
        gain = sum(ways * (Fraction(1) if odds is None else -Fraction(odds) * kept) for odds, ways in results)
        return Fraction(gain, self.draws)

    @property
    def cards_per_coup(self) -> Fraction:
        return sum((cards * self.chance(f"{cards}-cards") for cards in (4, 5, 6)), Fraction(0))

    @property
    def coups_per_shoe(self) -> Fraction:
        """An estimate, since burns and cuts differ."""
        return (self.decks * len(DECK) - UNDEALT) / self.cards_per_coup

    @property
    def banker_lead(self) -> Fraction:
        """How many more coups Banker wins than Player in the average shoe."""
        return self.coups_per_shoe * (self.chance("banker") - self.chance("player"))

    def _ways(self, outcome: str) -> Ways:
        return self.pairs if outcome in PAIR_OUTCOMES else self.scores

    def _results(self, table: PayTable) -> Counter[Decimal | None]:
        results: Counter[Decimal | None] = Counter()
        for met, ways in self._ways(next(iter(table))).items():
            results[odds_paid(table, met)] += ways
        return results


def exact_odds(decks: int) -> Odds:
    if not 1 <= decks <= MOST_DECKS:
        raise InputError(f"a shoe holds 1 to {MOST_DECKS} decks, not {decks}")
    scores: Counter[frozenset[str]] = Counter()
    for score, ways in _count_scores(decks).items():
        scores[score_outcomes(Score(*score))] += ways
    return Odds(decks, perm(decks * len(DECK), 6), scores, _count_pairs(decks))


def _two_cards(left: Sequence[int]) -> Iterator[tuple[int, int, list[int]]]:
    """Each two-card hand by values: its total, the ways to draw it, and the cards that it leaves."""
    for first, second in combinations_with_replacement(range(10), 2):
        ways = left[first] * (left[first] - 1) if first == second else 2 * left[first] * left[second]
        rest = list(left)
        rest[first] -= 1
        rest[second] -= 1
        yield (first + second) % 10, ways, rest


def _count_scores(decks: int) -> Counter[tuple[int, int, int, int]]:
    shoe = [decks * sum(card.value == value for card in DECK) for value in range(10)]
    # The ways to draw the sixth card, and the fifth and sixth, when the coup does not use them.
    spare_one, spare_two = sum(shoe) - 5, perm(sum(shoe) - 4, 2)
    scores: Counter[tuple[int, int, int, int]] = Counter()
    for player, player_ways, after_player in _two_cards(shoe):
        for banker, banker_ways, left in _two_cards(after_player):
            ways = player_ways * banker_ways
            if NATURALS & {player, banker} or not DRAWING_TOTALS & {player, banker}:
                scores[player, banker, 2, 2] += ways * spare_two
                continue
            for fifth, copies in enumerate(left):
                final = (player + fifth) % 10
                if player not in DRAWING_TOTALS:
                    scores[player, (banker + fifth) % 10, 2, 3] += ways * copies * spare_one
                elif fifth not in BANKER_DRAWS_AGAINST[banker]:
                    scores[final, banker, 3, 2] += ways * copies * spare_one
                else:
                    for sixth, others in enumerate(left):
                        scores[final, (banker + sixth) % 10, 3, 3] += (
                            ways * copies * (others - (sixth == fifth))
                        )
    return +scores


def _pair_ways(shoe: Counter[Card]) -> dict[Pair, int]:
    perfect = sum(perm(copies, 2) for copies in shoe.values())
    pairs = sum(perm(sum(n for card, n in shoe.items() if card.rank == rank), 2) for rank in RANKS)
    return {Pair.PERFECT: perfect, Pair.MIXED: pairs - perfect, Pair.NONE: perm(shoe.total(), 2) - pairs}


def _count_pairs(decks: int) -> Counter[frozenset[str]]:
    shoe = Counter(DECK * decks)
    # In a full shoe, any one Player hand of a kind leaves Banker the same chances as any other.
    partner = {Pair.PERFECT: Card("A", "S"), Pair.MIXED: Card("A", "H"), Pair.NONE: Card("2", "S")}
    spare_two = perm(shoe.total() - 4, 2)
    pairs: Counter[frozenset[str]] = Counter()
    for player, player_ways in _pair_ways(shoe).items():
        for banker, banker_ways in _pair_ways(shoe - Counter((Card("A", "S"), partner[player]))).items():
            pairs[pair_outcomes(player, banker)] += player_ways * banker_ways * spare_two
    return +pairs
