"""The simulated window: a draw is filmed, the real reader reads the film, and the reading is checked."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from smartshoe.commissioning.virtual_kit import DOWNLIGHTS, VirtualKit, VirtualTable, usual_fitting
from smartshoe.demo.check import Draw, Slid
from smartshoe_vision.readings import Image, Reading
from smartshoe_vision.simulation.actors import DealerMove, MovingCard
from smartshoe_vision.simulation.artwork import draw_card, smudge
from smartshoe_vision.simulation.dealer import SKINS, Dealer
from smartshoe_vision.simulation.shoe import KIT, VirtualFrame, VirtualShoe
from smartshoe_vision.tracking.sensor import NEAR

ROOFLESS = replace(KIT, roof=False)  # the kit's roof would hide the hand and the room from the audience
_BRISK = (550.0, 1200.0)  # mm/s. With no roof the reader often asks about a court card that is drawn slowly
_PULLED_OUT = 34.0  # millimetres, before a push-back: past the sensor, with the card's edge still in view
_APART = 18.0  # millimetres between two cards that come together: enough for an audience to see both
_PAPER = 235  # the grey level of an unprinted card


@dataclass(frozen=True)
class FilmedPass(Slid):
    move: DealerMove
    film: list[Image]  # of the whole move, the right way round
    readings: list[Reading]

    @property
    def fullest(self) -> int:
        """The frame in which the first card has come furthest, with its index still in view."""
        cards = (actor for actor in self.move.actors if isinstance(actor, MovingCard))
        return int(min(card.path.reaches(_PULLED_OUT) for card in cards) * ROOFLESS.fps)


class DemoWindow:
    """Close `kit` when the demo ends."""

    def __init__(self, seed: int) -> None:
        self._table = VirtualTable(seed, optics=ROOFLESS)
        # Bare-handed, since a black glove would not show against the ceiling.
        self._dealer = Dealer(self._table.faces, np.random.default_rng(seed), SKINS, _BRISK)
        fitting, first = replace(usual_fitting(), hooded=False), next(self._table.shoe.idle(0))
        self.kit, self.empty = VirtualKit(fitting, first), first.image
        self.tally: dict[str, int] = {"right": 0, "unsure": 0, "wrong": 0}
        self._glass = fitting.calibration.window
        self._stand_in, self._one_at_a_time = VirtualShoe(seed, ROOFLESS, DOWNLIGHTS), threading.Lock()
        self.kit.play(self._table.shoe.idle(NEAR))

    def health(self) -> dict[str, str]:
        figures = {f"Cards {outcome}": str(count) for outcome, count in self.tally.items()}
        return {"Camera": f"Simulated, {self._table.shoe.optics.fps:.0f} frames a second", **figures}

    def slide(self, draw: Draw) -> FilmedPass:
        readings = list[Reading]()
        self.kit.stream.on_pass = lambda seen: readings.append(seen.reading)
        move = self._dealer.reaching_back(self._move(draw))
        frames = list(self._table.film(move))
        filmed = FilmedPass(draw, self.kit.play(frames), move, self._through_the_glass(frames), readings)
        # A cut card, or one that goes back to be drawn again, counts only against the reader.
        self.tally[filmed.grade] += len(draw.left) or filmed.grade == "wrong"
        return filmed

    def faceless(self, move: DealerMove) -> list[Image]:
        """The same move with unprinted cards, to show in place of a secret one. Any thread may call this."""
        actors = tuple(
            replace(actor, face=np.full_like(actor.face, _PAPER)) if isinstance(actor, MovingCard) else actor
            for actor in move.actors
        )
        with self._one_at_a_time:
            return self._through_the_glass(self._stand_in.film(DealerMove(actors)))

    def _move(self, draw: Draw) -> DealerMove:
        dealer, cards = self._dealer, list(map(str, draw.cards))
        if not cards:
            return dealer.deal("?", draw_card(None))
        match draw.trouble:
            case "pushback":
                return dealer.push_back(cards[0], _PULLED_OUT)
            case "pair":
                return _both_in_view(dealer.pair(cards[0], cards[1], _APART))
            case "smudge":
                return dealer.deal(cards[0], smudge(self._table.faces(cards[0])))
        return dealer.deal(cards[0])

    def _through_the_glass(self, frames: Iterable[VirtualFrame]) -> list[Image]:
        return [self._glass.of(frame.image)[:, ::-1] for frame in frames]


def _both_in_view(pair: DealerMove) -> DealerMove:
    """Put the second card underneath, or the first would hide its index from the camera."""
    *hands, one, other = pair.actors
    ahead, behind = sorted((one, other), key=lambda card: -card.path.at(0))
    return replace(pair, actors=(*hands, ahead, behind))
