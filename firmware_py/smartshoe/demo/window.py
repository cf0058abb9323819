"""The simulated window: a card is filmed, the real reader reads the film, and the reading is checked."""

from dataclasses import dataclass

from smartshoe.demo.croupier import Grade
from smartshoe.game.cards import UNKNOWN_SUIT, Card
from smartshoe_vision.readings import Image, Reading, Travel
from smartshoe_vision.simulation.shoe import VirtualShoe
from smartshoe_vision.stream import Stream

_SETTLE = 0.1  # seconds of empty window around a pass


@dataclass(frozen=True)
class FilmedPass:
    dealt: Card | None  # None is the cut card
    film: list[Image]
    readings: list[Reading]

    @property
    def outcome(self) -> Grade:
        """A card that is missed, counted twice or thought to have gone back is wrong too."""
        if len(self.readings) != 1 or self.readings[0].travel is Travel.BACK:
            return "wrong"
        read = self.readings[0].verdict.card
        if read is None:
            return "unsure"
        agrees = self.dealt and read in (str(self.dealt), self.dealt.rank + UNKNOWN_SUIT)
        return "right" if agrees else "wrong"


class Window:
    def __init__(self, seed: int, stream: Stream) -> None:
        self._shoe, self._stream = VirtualShoe(seed), stream
        self.tally: dict[str, int] = {"right": 0, "unsure": 0, "wrong": 0}
        self.empty = next(self._shoe.idle(0)).image
        self._idle(0.5)

    def health(self) -> dict[str, str]:
        figures = {f"Cards {outcome}": str(count) for outcome, count in self.tally.items()}
        return {"Camera": f"Simulated, {self._shoe.optics.fps:.0f} frames a second", **figures}

    def slide(self, card: Card | None, smudged: bool = False) -> FilmedPass:
        frames = list(self._shoe.frames(str(card) if card else None, smudged=smudged))
        readings = [reading for frame in frames for reading in self._stream.feed(*frame)]
        filmed = FilmedPass(card, [frame.image for frame in frames], readings + self._idle(_SETTLE))
        if card is not None or filmed.outcome == "wrong":
            self.tally[filmed.outcome] += 1
        return filmed

    def _idle(self, seconds: float) -> list[Reading]:
        return [reading for frame in self._shoe.idle(seconds) for reading in self._stream.feed(*frame)]
