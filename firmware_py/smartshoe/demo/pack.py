"""The cards in the simulated shoe."""

import random
from collections import Counter

from smartshoe.game.cards import DECK, RANKS, SUITS, Card

BEHIND_THE_CUT = 16


class Pack:
    def __init__(self, seed: int, decks: int) -> None:
        self._random, self._decks = random.Random(seed), decks
        self._cards: list[Card | None] = []

    def shuffle(self) -> None:
        self._cards = [*DECK * self._decks]
        self._random.shuffle(self._cards)
        self._cards.insert(-BEHIND_THE_CUT, None)

    def draw(self) -> Card | None:
        """The next card; None is the cut card."""
        if not self._cards:  # someone at the console has undone more cards than lie behind the cut
            self.shuffle()
        return self._cards.pop(0)

    def unshuffle(self) -> None:
        """Bring a suit to the front in the maker's order, as a pack that missed the shuffle would."""
        left = Counter(self._cards)
        suit = max(SUITS, key=lambda suit: min(left[Card(rank, suit)] for rank in RANKS))
        run = [Card(rank, suit) for rank in RANKS]
        for card in run:
            if left[card]:
                self._cards.remove(card)
        self._cards[:0] = run
