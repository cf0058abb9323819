"""Cards and their notation."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from smartshoe.errors import InputError

RANKS = "A23456789TJQK"
SUITS = "SHDC"
UNKNOWN_SUIT = "?"
SUIT_SIGNS = dict(zip(SUITS, "♠♥♦♣", strict=True))

_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")  # phones add a variation selector
_NOTATION = re.compile(rf"(10|[{RANKS}])([{SUITS}?]?)")


class Card(NamedTuple):
    """A card. Suits never decide a coup, so the suit may be unknown."""

    rank: str
    suit: str = UNKNOWN_SUIT

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read `TH`, `10h`, `10♥`, or `7` for a seven of any suit."""
        match = _NOTATION.fullmatch(text.strip().translate(_SIGNS).upper())
        if not match:
            raise InputError(
                f"{text[:20]!r} is not a card: write a rank (A, 2-10, J, Q, K) and a suit (S, H, D, C), as 7D"
            )
        return cls(match[1].replace("10", "T"), match[2] or UNKNOWN_SUIT)

    @property
    def value(self) -> int:
        """An ace is 1; tens and pictures are 0."""
        return min(RANKS.index(self.rank) + 1, 10) % 10

    def __str__(self) -> str:
        return self.rank + self.suit


DECK = tuple(Card(rank, suit) for suit in SUITS for rank in RANKS)


def total(cards: Iterable[Card]) -> int:
    """A hand's total drops its tens."""
    return sum(card.value for card in cards) % 10
