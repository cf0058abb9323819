"""The cards in the simulated shoe."""

import random
from itertools import groupby

from smartshoe.game.cards import DECK, RANKS, SUITS, Card
from smartshoe.table.protection import ProtectionSettings

BEHIND_THE_CUT = 16
_SHORTEST_RUN = ProtectionSettings().rank_sequence  # cards; the table catches these even if a suit is unread


class Pack:
    def __init__(self, seed: int, decks: int) -> None:
        self._random, self._decks = random.Random(seed), decks
        self._cards: list[Card | None] = []
        self.in_order = 0  # how many of the next cards were unshuffled

    def shuffle(self) -> None:
        cards: list[Card | None] = [*DECK * self._decks]
        self._random.shuffle(cards)
        cards.insert(-BEHIND_THE_CUT, None)
        self._cards, self.in_order = cards, 0

    def peek(self, count: int) -> list[Card | None]:
        return self._cards[:count]

    def draw(self) -> Card | None:
        """The next card; None is the cut card."""
        if not self._cards:  # someone at the console has undone more cards than lie behind the cut
            self.shuffle()
        self.in_order = max(0, self.in_order - 1)
        return self._cards.pop(0)

    def put_back(self, card: Card) -> None:
        self._cards.insert(0, card)

    def longest_run(self) -> list[Card]:
        """Cards of one suit, in the maker's order, that are still here. Empty if too few to be noticed."""
        left = set(self._cards)
        suits = ([Card(rank, suit) for rank in RANKS] for suit in SUITS)
        runs = [list(run) for suit in suits for here, run in groupby(suit, left.__contains__) if here]
        return max((run for run in runs if len(run) >= _SHORTEST_RUN), key=len, default=[])

    def unshuffle(self) -> None:
        """Bring that run to the front, as in a pack that missed the shuffle."""
        run = self.longest_run()
        for card in run:
            self._cards.remove(card)
        self._cards[:0] = run
        self.in_order = len(run)
