"""A dealer's habits at the shoe, good and bad. Each method gives one move, a little different every time."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.simulation.actors import WINDOW, Actor, DealerMove, Limb, MovingCard
from smartshoe_vision.simulation.artwork import WIDTH, Ink, draw_back, draw_blank
from smartshoe_vision.simulation.motion import Leg, Path

SHOE, FELT = -14.0, WIDTH + WINDOW[0] + 50  # where a card's leading edge starts and ends, in millimetres
GUIDE = -2.0  # millimetres from the window's side
SKINS: tuple[Ink, ...] = ((170, 195, 240), (120, 160, 215), (70, 105, 160), (40, 55, 85))
GLOVES: tuple[Ink, ...] = ((235, 238, 240), (215, 150, 70), (30, 30, 30))
CUFFS: tuple[Ink, ...] = ((240, 240, 240), (240, 240, 240), (35, 30, 30), (50, 40, 140))


class Dealer:
    """`faces` gives the picture of a card such as "7D".

    `hands` are the colours that this dealer's may have, and `speeds` their least and most in mm/s.
    """

    def __init__(
        self,
        faces: Callable[[str], Image],
        random: np.random.Generator,
        hands: tuple[Ink, ...] = (),
        speeds: tuple[float, float] = (200, 1500),
    ) -> None:
        self._faces, self._random, self._u = faces, random, random.uniform
        self._speeds = speeds
        hands = hands or (GLOVES if self._maybe(0.35) else SKINS)
        self._hand = hands[random.integers(len(hands))]
        self._cuff = CUFFS[random.integers(len(CUFFS))]
        self._push = random.choice((math.inf, self._u(8000, 20_000), self._u(20_000, 60_000)))

    def deal(self, card: str, face: Image | None = None) -> DealerMove:
        """An ordinary draw: it may wait at the window's edge, hesitate, slip back a little, or lift."""
        drawn = self._card(self._faces(card) if face is None else face, self._draw())
        if self._maybe(0.15):
            drawn = replace(drawn, lift=self._u(0.5, 3))
        return DealerMove((*self._hands(drawn.path), drawn), (card,))

    def face_up(self) -> DealerMove:
        """A card that lies the wrong way up in the shoe, and shows its back."""
        ink = (int(self._u(10, 120)), int(self._u(10, 50)), int(self._u(10, 150)))
        return self.deal("?", draw_back(ink, border=self._random.choice((0, 3, 5))))

    def cut_card(self) -> DealerMove:
        """A blank of any colour, down to the black of matt plastic."""
        blue, green, red = (self._random.choice((40, 40, int(self._u(40, 250)), 245)) for _ in range(3))
        return self.deal("?", draw_blank((int(blue), int(green), int(red))))

    def pair(self, first: str, second: str, apart: float | None = None) -> DealerMove:
        """Two cards come out together, `apart` millimetres out of square."""
        apart = apart or (self._u(3, 8) if self._maybe(0.3) else self._u(8, 62))
        path = self._draw(FELT + apart)
        ahead = self._card(self._faces(first), path)
        behind = replace(ahead, face=self._faces(second), path=path.shifted(-apart))
        return DealerMove((*self._hands(behind.path), *self._stacked(ahead, behind)), (first, second))

    def drag(self, card: str, following: str) -> DealerMove:
        """A card drags the next one part of the way out, which is then pushed back or drawn."""
        path, apart = Path.of(SHOE, Leg(FELT, self._speed()), push=self._push), self._u(5, 55)
        stop, wait = self._u(3, 60), self._u(0.2, 0.6)
        dragged = path.shifted(-apart).until(path.reaches(stop + apart))
        dragged = dragged.then(Leg(stop, 100, path.end - dragged.end + wait))
        drawn = self._maybe(0.3)
        dragged = dragged.then(Leg(FELT if drawn else SHOE, self._speed()), push=self._push)
        ahead = self._card(self._faces(card), path)
        behind = replace(ahead, face=self._faces(following), path=dragged)
        return DealerMove(self._stacked(ahead, behind), (card, following) if drawn else (card,))

    def push_back(self, card: str, reach: float | None = None) -> DealerMove:
        """A card is pulled `reach` millimetres, even right over the window, and goes back into the shoe."""
        out = Leg(reach or self._u(5, 85), self._u(150, 900), self._u(0, 0.4))
        path = Path.of(SHOE, out, Leg(SHOE, self._u(100, 700)), push=self._push)
        return DealerMove((self._card(self._faces(card), path),))

    def reaching_back(self, move: DealerMove) -> DealerMove:
        """The same move, but the hand goes back for the next card low over the window, in plain view."""
        u = self._u
        done = max(actor.path.end for actor in move.actors if isinstance(actor, MovingCard))
        path = Path.of(75, Leg(-45, u(600, 900))).shifted(later=done)
        fingers = Limb(self._hand, path, u(4, 12), u(75, 105), u(13, 16), u(3, 8), fingers=3)
        drawing = (actor for actor in move.actors if actor.path.times[0] == 0)  # not one that comes later
        return replace(move, actors=(fingers, *drawing))

    def wave(self) -> DealerMove:
        """No card: the hand goes for one and comes back, or a finger rests on the glass."""
        if self._maybe(0.4):
            legs = Leg(self._u(5, 35), self._speed(), self._u(0.1, 1)), Leg(-60, self._speed())
            return DealerMove((Limb(self._hand, Path.of(90, *legs), self._u(4, 22), self._u(50, 130)),))
        there_and_back = Path.of(-110, Leg(150, self._speed()), Leg(-110, self._speed()))
        return DealerMove((self._limb(there_and_back),))

    def _maybe(self, chance: float) -> bool:
        return self._random.random() < chance

    def _speed(self) -> float:
        return self._u(*self._speeds)

    def _draw(self, to: float = FELT) -> Path:
        u, legs = self._u, []
        if self._maybe(0.08):
            legs.append(Leg(u(0.5, 12), u(30, 200), u(0.1, 0.6)))
        if self._maybe(0.12):
            legs.append(Leg(u(13, 100), self._speed(), u(0.03, 0.4)))
            if self._maybe(0.15):
                legs.append(Leg(legs[-1].to - u(1, 12), u(50, 300), u(0, 0.1)))
        return Path.of(SHOE, *legs, Leg(to, self._speed() / 1.1), push=self._push, tremor=u(0, 0.1))

    def _card(self, face: Image, path: Path) -> MovingCard:
        u = self._u
        skew = u(-5, 5) if self._maybe(0.2) else u(-1.5, 1.5)
        nearest = GUIDE + WIDTH / 2 * math.radians(abs(skew))  # with a corner against the guide
        return MovingCard(face, path, margin=u(nearest, 3), skew=skew, turn=u(-1.5, 1.5))

    def _stacked(self, ahead: MovingCard, behind: MovingCard) -> tuple[MovingCard, MovingCard]:
        """Either may be underneath, and half of such seams cast no shadow."""
        upper, lower = (ahead, behind) if self._maybe(0.5) else (behind, ahead)
        margin = lower.margin + self._maybe(0.5) * self._u(-1, 1)
        return upper, replace(lower, margin=margin, shadow=self._maybe(0.5) * self._u(0.1, 0.3))

    def _hands(self, card: Path) -> list[Actor]:
        """The hand that draws a card, and that goes back for the next."""
        u, hands = self._u, list[Actor]()
        if self._maybe(0.3):
            above = self._limb(card.shifted(-u(20, 80)).then(Leg(FELT, 1200)), lowest=12)
            hands.append(replace(above, pointing=u(60, 115)))
        if self._maybe(0.35):  # a fingertip overhangs the card's trailing edge
            tip = card.shifted(-WIDTH - u(-6, 10))
            hands.append(Limb(self._hand, tip, u(6, 24), u(70, 160), u(13, 19), u(0.5, 5)))
        if self._maybe(0.5):
            hands.append(self._limb(Path.of(140, Leg(-110, u(700, 2000))).shifted(later=card.end - 0.03)))
        return hands

    def _limb(self, path: Path, lowest: float = 0.5) -> Limb:
        u, kind = self._u, self._random.random()
        if kind < 0.15:
            return Limb(self._cuff, path, u(5, 25), u(130, 230), u(45, 70), u(30, 80), fingers=0)
        if kind < 0.45:
            return Limb(self._hand, path, u(-5, 15), u(60, 180), u(35, 70), u(20, 70))
        fingers = int(self._random.integers(1, 4))
        return Limb(self._hand, path, u(0, 22), u(60, 180), u(13, 19), lowest + u(0, 5) ** 2, fingers)
