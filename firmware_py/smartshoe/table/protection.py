"""Game protection: what the faces of the cards can tell about a pack or its shuffle.

A finding names no card, since it may be raised while the card is still face down.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from pydantic import Field

from smartshoe.game.cards import RANKS, SUITS, UNKNOWN_SUIT, Card
from smartshoe.section import Section
from smartshoe.table.repeats import SHORTEST, index, letters, ranks_of, remember, repeats

__all__ = ["Finding", "FindingKind", "ProtectionSettings", "check", "remember"]

# The ace is high or low, and one suit's king is followed by the next one's ace.
_SEQUENCES = f"{RANKS * 2} {RANKS[::-1] * 2}"


class ProtectionSettings(Section):
    """Game protection. Longer runs are caught later, with fewer false alarms."""

    enabled: bool | None = Field(default=None, examples=[True])
    """Whether to check the cards. Left out, they are checked in table mode only."""
    suit_sequence: int = Field(default=6, ge=5, le=13)
    """This many cards of one suit in sequence mean an unshuffled pack."""
    rank_sequence: int = Field(default=8, ge=7, le=13)
    """This many cards of any suits in sequence mean an unshuffled pack."""
    repeat_length: int = Field(default=8, ge=SHORTEST, le=26)
    """This many cards repeated from an earlier shoe mean a false shuffle."""
    past_shoes: int = Field(default=20, ge=1, le=100)
    """How many earlier shoes are remembered."""


class FindingKind(StrEnum):
    TOO_MANY_COPIES = "too-many-copies"
    UNSHUFFLED = "unshuffled"
    REPEATED = "repeated"


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    detail: str


def check(
    cards: Sequence[Card | None], past: tuple[str, ...], decks: int, settings: ProtectionSettings
) -> Finding | None:
    """Judge the newest card of a shoe.

    `cards` are in drawn order, with None for one that was not read. `past` holds what `remember` made
    of each earlier shoe, oldest first.
    """
    if not cards or (card := cards[-1]) is None:
        return None
    shoe = letters(cards)
    ranks = ranks_of(shoe)
    if _in_sequence(ranks, settings.rank_sequence) or (
        _in_sequence(ranks, settings.suit_sequence) and _one_suit(cards[-settings.suit_sequence :])
    ):
        return Finding(FindingKind.UNSHUFFLED, "The cards are coming out in sequence")
    if past and repeats(shoe, index(past[-settings.past_shoes :]), settings.repeat_length):
        return Finding(FindingKind.REPEATED, "The cards are repeating those of an earlier shoe")
    copies = shoe.count(shoe[-1]) if card.suit != UNKNOWN_SUIT else 0
    if copies > decks or ranks.count(card.rank) > decks * len(SUITS):
        pack = "one deck holds" if decks == 1 else f"{decks} decks hold"
        return Finding(FindingKind.TOO_MANY_COPIES, f"A card has come out more often than {pack} it")
    return None


def _in_sequence(ranks: str, length: int) -> bool:
    return len(ranks) >= length and ranks[-length:] in _SEQUENCES


def _one_suit(cards: Sequence[Card | None]) -> bool:
    suits = {card.suit for card in cards if card}
    return len(suits) == 1 and UNKNOWN_SUIT not in suits
