"""How the cards that were read differ from whole decks."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from smartshoe.game.cards import DECK, RANKS, UNKNOWN_SUIT, Card


class MakeUp(NamedTuple):
    """Each list has a card once for each copy."""

    missing: list[Card]  # not seen in full, though it may be one of `rank_only`
    extra: list[Card]  # with no suit, if its rank has no room left for it
    rank_only: list[Card]  # it may be a missing card of its rank, or a copy too many of another suit
    ranks_agree: bool  # each rank came as often as it should, which is all that a coup's result needs


def make_up(cards: Iterable[Card], decks: int) -> MakeUp:
    """A suit that was not read is never inferred: that would hide the very swap that a check is for."""
    seen, whole = Counter(cards), Counter(DECK * decks)
    missing = [card for card in DECK for _ in range(decks - seen[card])]
    extra = [card for card in DECK for _ in range(seen[card] - decks)]
    rank_only = []
    for rank in RANKS:
        doubt, room = Card(rank, UNKNOWN_SUIT), sum(card.rank == rank for card in missing)
        rank_only += [doubt] * min(seen[doubt], room)
        extra += [doubt] * (seen[doubt] - room)
    ranks = [Counter(card.rank for card in some.elements()) for some in (seen, whole)]
    return MakeUp(missing, extra, rank_only, ranks[0] == ranks[1])
