"""The simulated window: a card is filmed, the real reader reads the film, and the reading is checked."""

from dataclasses import dataclass

from smartshoe.commissioning.virtual_kit import Told, VirtualKit, VirtualTable, usual_fitting
from smartshoe.demo.croupier import Grade
from smartshoe.game.cards import UNKNOWN_SUIT, Card
from smartshoe.table.inputs import Drawn
from smartshoe_vision.readings import Image, Reading
from smartshoe_vision.simulation.artwork import draw_card, smudge
from smartshoe_vision.tracking.sensor import NEAR


@dataclass(frozen=True)
class FilmedPass:
    dealt: Card | None  # None is the cut card
    film: list[Image]
    readings: list[Reading]
    told: list[Told]

    @property
    def outcome(self) -> Grade:
        """A card that is missed, counted twice or thought to have gone back is wrong too."""
        drawn = [happened for happened, _ in self.told if isinstance(happened, Drawn)]
        if len(drawn) != 1 or drawn[0].travel == "back":
            return "wrong"
        if drawn[0].card is None:
            return "unsure"
        agrees = self.dealt and str(drawn[0].card) in (str(self.dealt), self.dealt.rank + UNKNOWN_SUIT)
        return "right" if agrees else "wrong"


class DemoWindow:
    """Close `kit` when the demo ends."""

    def __init__(self, seed: int) -> None:
        self._table = VirtualTable(seed)
        fitting, first = usual_fitting(), next(self._table.shoe.idle(0))
        self.kit, self.empty = VirtualKit(fitting, first), first.image
        self.tally: dict[str, int] = {"right": 0, "unsure": 0, "wrong": 0}
        self._glass = fitting.calibration.window
        self.kit.play(self._table.shoe.idle(NEAR))

    def health(self) -> dict[str, str]:
        figures = {f"Cards {outcome}": str(count) for outcome, count in self.tally.items()}
        return {"Camera": f"Simulated, {self._table.shoe.optics.fps:.0f} frames a second", **figures}

    def slide(self, card: Card | None, smudged: bool = False) -> FilmedPass:
        table, readings = self._table, list[Reading]()
        face = table.faces(str(card)) if card else draw_card(None)
        self.kit.stream.on_pass = lambda seen: readings.append(seen.reading)
        film, told = [], []
        for frame in table.film(table.dealer.deal(str(card), smudge(face) if smudged else face)):
            told += self.kit.play([frame])
            if self.kit.stream.in_pass:
                film.append(self._glass.of(frame.image)[:, ::-1].copy())  # the right way round
        filmed = FilmedPass(card, film, readings, told)
        if card is not None or filmed.outcome == "wrong":
            self.tally[filmed.outcome] += 1
        return filmed
