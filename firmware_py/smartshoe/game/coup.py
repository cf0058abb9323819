"""One coup: where each card goes, why, and who wins."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from smartshoe.game.cards import Card, total
from smartshoe.game.rules import NATURALS, Decision, Side, banker_decision, player_decision

OPENING = (Side.PLAYER, Side.BANKER, Side.PLAYER, Side.BANKER)


class Winner(StrEnum):
    PLAYER = "player"
    BANKER = "banker"
    TIE = "tie"


@dataclass(frozen=True)
class Coup:
    """The two hands of a coup, at any point of its dealing."""

    player: tuple[Card, ...] = ()
    banker: tuple[Card, ...] = ()

    @classmethod
    def deal(cls, cards: Iterable[Card]) -> "Coup":
        """Take cards in drawn order until the coup is complete or they run out, and no more."""
        coup = cls()
        for card in cards:
            coup = coup.add(card)
            if coup.due is None:
                break
        return coup

    def add(self, card: Card) -> "Coup":
        match self.due:
            case Side.PLAYER:
                return Coup((*self.player, card), self.banker)
            case Side.BANKER:
                return Coup(self.player, (*self.banker, card))
        raise ValueError("the coup is complete")

    def hand(self, side: Side) -> tuple[Card, ...]:
        return self.player if side is Side.PLAYER else self.banker

    def total(self, side: Side) -> int:
        return total(self.hand(side))

    def has_pair(self, side: Side) -> bool:
        """The first two cards share a rank, whatever comes third."""
        hand = self.hand(side)
        return len(hand) >= 2 and hand[0].rank == hand[1].rank

    def has_natural(self, side: Side) -> bool:
        hand = self.hand(side)
        return len(hand) >= 2 and total(hand[:2]) in NATURALS

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards in drawn order."""
        return tuple(hand[i] for i in range(3) for hand in (self.player, self.banker) if i < len(hand))

    @cached_property
    def natural(self) -> bool:
        return len(self.banker) >= 2 and any(self.has_natural(side) for side in Side)

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        """The third-card decisions that the cards so far settle. A natural leaves none to make."""
        if len(self.banker) < 2 or self.natural:
            return ()
        player = player_decision(total(self.player[:2]))
        if player.draws and len(self.player) < 3:
            return (player,)
        third = self.player[2].value if player.draws else None
        return player, banker_decision(total(self.banker[:2]), third)

    @cached_property
    def due(self) -> Side | None:
        """Whose card is next, or None when the coup is complete."""
        if len(self.banker) < 2:
            return OPENING[len(self.player) + len(self.banker)]
        return next((d.side for d in self.decisions if d.draws and len(self.hand(d.side)) < 3), None)

    @cached_property
    def winner(self) -> Winner | None:
        """None while a card is due."""
        return None if self.due else self.leader

    @property
    def leader(self) -> Winner:
        """By the totals alone, whatever the rules would have drawn."""
        margin = total(self.player) - total(self.banker)
        return Winner.TIE if margin == 0 else Winner.PLAYER if margin > 0 else Winner.BANKER

    @property
    def reasons(self) -> tuple[str, ...]:
        """Why the coup stands as it does, in the order of play."""
        if self.natural:
            return tuple(f"{s.title()} has a natural {self.total(s)}" for s in Side if self.has_natural(s))
        return tuple(decision.reason for decision in self.decisions)
