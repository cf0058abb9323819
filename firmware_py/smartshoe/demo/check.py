"""The demo's own check: what the table was told of a draw, against what left the shoe."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from smartshoe.demo.troubles import StagedTrouble
from smartshoe.game.cards import UNKNOWN_SUIT, Card
from smartshoe.table.inputs import Drawn, Input

Grade = Literal["right", "unsure", "wrong"]
Cards = tuple[Card, ...]
_MOST_KEYED = 2  # cards in the answer to one pass


class Draw(NamedTuple):
    """One move of the croupier's hand. With no cards, it draws the cut card."""

    cards: Cards
    trouble: StagedTrouble | None = None
    secret: bool = False  # the table may not see the faces yet

    @property
    def left(self) -> Cards:
        """The cards that left the shoe."""
        return () if self.trouble == "pushback" else self.cards


@dataclass(frozen=True)
class Slid:
    """What the reader made of a draw."""

    draw: Draw
    told: list[tuple[Input, bytes | None]]  # what the table hears, with each picture

    @property
    def passes(self) -> list[Drawn]:
        return [happened for happened, _ in self.told if isinstance(happened, Drawn)]

    @property
    def answers(self) -> list[Cards] | None:
        """The truth about each pass that the table must ask about. None if no answers would put it right."""
        counted = [drawn for drawn in self.passes if drawn.travel != "back"]
        missed_the_cut = not counted and not self.draw.cards
        return None if missed_the_cut else _answers(counted, self.draw.left)

    @property
    def grade(self) -> Grade:
        """A card that is missed, counted twice or wrongly thought to have gone back is wrong too."""
        answers = self.answers
        return "wrong" if answers is None else "unsure" if answers else "right"


def _answers(passes: Sequence[Drawn], left: Cards) -> list[Cards] | None:
    if not passes:
        return None if left else []
    first, rest = passes[0], passes[1:]
    if first.card and first.travel == "through":
        agrees = left and first.card in (left[0], Card(left[0].rank, UNKNOWN_SUIT))
        return _answers(rest, left[1:]) if agrees else None
    for count in range(min(_MOST_KEYED, len(left)), -1, -1):
        if (later := _answers(rest, left[count:])) is not None:
            return [left[:count], *later]
    return None
