"""Ranks drawn with a pen, in the habits of card makers, which no text typeface shares."""

from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from smartshoe_vision.readings import Image

Point = tuple[float, float]
Polyline = list[Point]
HEIGHT = 96


def curve(*controls: Point) -> Polyline:
    """A Bezier curve."""
    t = np.linspace(0, 1, 14)[:, None, None]
    points = np.tile(np.array(controls), (14, 1, 1))
    while points.shape[1] > 1:
        points = (1 - t) * points[:, :-1] + t * points[:, 1:]
    return [(x, y) for x, y in points[:, 0].tolist()]


class Pen:
    """One random lettering style. Lines lie in a unit square, with y downwards."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.u = rng.uniform
        self.squareness = rng.uniform(0.5, 1.05)
        self.serif = rng.uniform(0.12, 0.26) if rng.random() < 0.7 else 0.0
        self.tick = rng.uniform(0.06, 0.18) if self.serif and rng.random() < 0.8 else 0.0
        self.weight = rng.uniform(0.06, 0.2) * HEIGHT
        self.thin = rng.uniform(0.85, 1.05) if rng.random() < 0.6 else rng.uniform(0.4, 0.85)
        self.nib = rng.choice((2.0, 3.0, 6.0))

    def draw(self, glyph: str, width: float) -> Image:
        lines = self._digit(glyph) if glyph.isdigit() else self._letter(glyph)
        canvas = np.zeros((2 * HEIGHT, 2 * HEIGHT), np.uint8)
        scale = np.array([width * HEIGHT, HEIGHT])
        paths = [(np.array(line) * scale + 40).astype(np.int32) for line in lines]
        fine_tail = [paths.pop()] if glyph == "Q" and self._maybe(0.4) else []
        cv2.polylines(canvas, paths, False, 255)
        x = np.linspace(-0.95, 0.95, max(3, round(min(self.weight, width * HEIGHT * 0.55))))
        y = np.linspace(-0.95, 0.95, max(3, round(len(x) * self.thin)))
        nib: NDArray[np.uint8] = (abs(x) ** self.nib + abs(y[:, None]) ** self.nib <= 1.1).astype(np.uint8)
        return cv2.polylines(cv2.dilate(canvas, nib), fine_tail, False, 255, round(len(y) * 0.4) + 2)

    def _maybe(self, chance: float) -> bool:
        return self.rng.random() < chance

    def _oval(
        self, left: float, top: float, right: float, bottom: float, start: float, end: float
    ) -> Polyline:
        """Part of an oval, clockwise in degrees from three o'clock."""
        angles = np.radians(np.linspace(start, end, 40))
        x, y = (np.sign(v) * abs(v) ** self.squareness / 2 + 0.5 for v in (np.cos(angles), np.sin(angles)))
        return list(zip(left + x * (right - left), top + y * (bottom - top), strict=True))

    def _serifs(self, *ends: Point, reach: float = 1) -> list[Polyline]:
        return [[(x - self.serif * reach, y), (x + self.serif * reach, y)] for x, y in ends]

    def _digit(self, digit: str) -> list[Polyline]:
        u, oval, tick = self.u, self._oval, self.tick
        waist, inset = u(0.38, 0.5), u(0, 0.1)
        match digit:
            case "0":
                return [oval(0, 0, 1, 1, 0, 360)]
            case "1":
                stem: Polyline = [(0.5, 0), (0.5, 1)]
                if self._maybe(0.45):
                    return [stem]
                if self._maybe(0.3):
                    return [stem, *self._serifs((0.5, 0), (0.5, 1), reach=1.3)]
                return [[(u(0.05, 0.3), u(0, 0.22)), *stem], *self._serifs((0.5, 1), reach=u(0, 1.6))]
            case "2":
                head = oval(inset, 0, 1 - inset / 2, u(0.4, 0.6), u(150, 195), u(365, 395))
                neck = curve(head[-1], (u(0.6, 0.9), u(0.5, 0.6)), (u(-0.05, 0.3), u(0.6, 0.85)), (0, 1))
                return [[*head, *neck, (1, 1), (1, 1 - tick)]]
            case "3":
                belly = oval(0, waist, 1, 1, u(255, 270), u(500, 540))
                if self._maybe(0.5):
                    return [[(inset, tick), (inset, 0), (u(0.85, 1), 0), (u(0.3, 0.5), waist), *belly]]
                return [[*oval(inset, 0, 1 - inset, waist, u(175, 215), 450), (u(0.3, 0.5), waist), *belly]]
            case "4":
                x, bar = u(0.66, 0.82), u(0.62, 0.78)
                foot = self._serifs((x, 1), reach=u(0.6, 1.1))
                if self._maybe(0.15):
                    return [[(u(0.1, 0.5), 0), (0, bar), (1, bar)], [(x, u(0.1, 0.4)), (x, 1)], *foot]
                return [
                    [(x, 1), (x, 0), (x - u(0, 0.1), 0), (0, bar - u(0, 0.05)), (0, bar), (1, bar)],
                    *foot,
                ]
            case "5":
                belly = oval(-0.05, waist - 0.06, 1, 1, u(205, 235), u(495, 535))
                return [[(0.9, tick * u(0, 0.6)), (0.9, 0), (belly[0][0] + inset, 0), *belly]]
            case "6":
                bowl = oval(0, waist - 0.04, 1, 1, 0, 360)
                if self._maybe(0.3):
                    return [bowl, curve((u(0.55, 0.85), 0), (u(0.1, 0.4), u(0.05, 0.3)), (0, 0.45), (0, 0.7))]
                return [bowl, [(0, 0.7), *oval(0, 0, 1 - inset / 2, u(0.4, 0.8), 180, u(295, 340))]]
            case "7":
                x = u(0.2, 0.5)
                leg = curve((1, u(0, 0.06)), (u(x + 0.05, (1 + x) / 2), 0.5), (x, 1))
                bar_line: list[Polyline] = [[(0.3, 0.5), (0.9, 0.5)]] if self._maybe(0.04) else []
                foot = self._serifs((x, 1)) if self._maybe(0.2) else []
                return [[(0, tick * 1.2), (0, 0), (1, 0), *leg], *bar_line, *foot]
            case "8":
                return [oval(inset, 0, 1 - inset, waist + 0.02, 0, 360), oval(0, waist + 0.02, 1, 1, 0, 360)]
        return [[(1 - x, 1 - y) for x, y in line] for line in self._digit("6")]

    def _letter(self, letter: str) -> list[Polyline]:
        u, oval, serifs = self.u, self._oval, self._serifs
        waist = u(0.44, 0.54)
        stem: Polyline = [(0, 0), (0, 1)]
        match letter:
            case "A":
                bar, apex = u(0.58, 0.78), u(0, 0.07)
                cap = serifs((u(0.4, 0.5), 0)) if self._maybe(0.15) else []
                sides: Polyline = [(0, 1), (0.5 - apex, 0), (0.5 + apex, 0), (1, 1)]
                return [sides, [(0.5 - bar / 2, bar), (0.5 + bar / 2, bar)], *serifs((0, 1), (1, 1)), *cap]
            case "J":
                x = u(0.7, 0.9)
                hook = oval(0, u(0.45, 0.7), x, 1, 0, u(150, 200) if self._maybe(0.85) else u(100, 150))
                cap = [[(u(0, 0.3), 0.0), (x, 0.0)]] if self._maybe(0.12) else serifs((x, 0), reach=u(1, 1.7))
                return [[(x, 0), *hook], *cap]
            case "Q":
                return self._queen()
            case "K":
                low, right, fork = u(0.5, 0.7), u(0.85, 1), u(0.1, 0.45)
                leg = [(right * fork, low * (1 - fork)), (1, 1)]
                return [stem, [(0, low), (right, 0)], leg, *serifs((0, 0), (0, 1), (right, 0), (1, 1))]
            case "B":
                upper, lower = oval(0.1, 0, 0.92, waist, 270, 450), oval(0.1, waist, 1, 1, 270, 450)
                return [stem, [(-self.serif, 0), *upper, (0, waist), *lower, (-self.serif, 1)]]
            case "D":
                return [stem, [(-self.serif, 0), *oval(u(-0.3, 0.1), 0, 1, 1, 270, 450), (-self.serif, 1)]]
            case "V":
                return [[(0, 0), (0.5, 1), (1, 0)], *serifs((0, 0), (1, 0))]
            case "H":
                return [stem, [(1, 0), (1, 1)], [(0, waist), (1, waist)], *serifs(*stem, (1, 0), (1, 1))]
        bowl = [(-self.serif, 0), *oval(0.1, 0, 0.95, waist, 270, 450), (0, waist)]
        return [stem, bowl, curve((0.45, waist), (u(0.7, 1), u(0.55, 0.75)), (1, 1)), *serifs((0, 1), (1, 1))]

    def _queen(self) -> list[Polyline]:
        u, bottom = self.u, self.u(0.84, 1)
        end = u(1, 1.25), bottom + u(0, 0.12)
        tails = (
            [(u(0.4, 0.65), bottom - u(0.15, 0.35)), end],
            curve((u(-0.2, 0.1), bottom - u(0.2, 0.3)), (0.6, bottom - 0.45), (0.6, bottom + 0.15), end),
            curve((u(0.15, 0.4), bottom - u(0.1, 0.25)), (0.7, bottom - 0.4), (0.6, bottom + 0.2), end),
            curve((0.5, bottom - u(0, 0.25)), (0.55, bottom + 0.22), (u(0.85, 1.1), bottom + u(0.08, 0.16))),
            [(0.5, bottom), (u(1.15, 1.35), bottom)],
            curve((u(-0.3, 0), bottom + u(0, 0.1)), (0.3, bottom - u(0, 0.25)), (0.7, bottom + 0.15), end),
        )
        if self._maybe(0.16):  # a swash that curls back under the bowl, as a 9's tail does
            bottom = u(0.72, 0.84)
            turn = u(0.88, 1.08), bottom + u(-0.04, 0.08)
            root, lift = (u(0.3, 0.6), bottom - u(0, 0.06)), bottom - u(0.1, 0.32)
            swash = curve(root, (u(0.15, 0.5), lift), (turn[0] - u(0, 0.2), lift), turn)
            swash += curve(turn, (turn[0] + u(0, 0.1), 1.05), (u(-0.1, 0.3), 1.05), (u(0, 0.35), u(0.86, 1)))
            return [self._oval(0, 0, 1, bottom, 0, 360), swash]
        if self._maybe(0.2):  # a tail slung under a shorter bowl, as in a book face
            bottom = u(0.68, 0.85)
            root = u(0.2, 0.7), bottom - u(0, 0.3) * self._maybe(0.4)
            bends = (u(-0.1, 0.6), u(bottom, 1.05)), (u(0.5, 0.9), u(0.95, 1.1))
            return [self._oval(0, 0, 1, bottom, 0, 360), curve(root, *bends, (u(0.85, 1.3), u(0.86, 1)))]
        if self._maybe(0.3):  # a sash across the foot of a full-height bowl
            start = u(-0.35, 0.15), u(0.6, 0.82)
            bends = (u(0.1, 0.6), u(0.45, 0.7)), (u(0.7, 1), u(0.65, 1.05))
            return [self._oval(0, 0, 1, 1, 0, 360), curve(start, *bends, (u(1.1, 1.45), u(0.88, 1.05)))]
        high = bottom - u(0.2, 0.42)
        ribbon = curve(
            (u(-0.35, 0.1), high + u(0, 0.12)), (u(0.2, 0.5), high - u(0, 0.15)), (0.6, high + 0.1)
        )
        ribbon += curve(ribbon[-1], (u(0.7, 0.95), bottom + u(-0.05, 0.15)), (u(1, 1.35), end[1]))
        return [self._oval(0, 0, 1, bottom, 0, 360), self.rng.choice((*tails, ribbon, ribbon))]


def draw_suit(suit: str, rng: Random) -> Image:
    """A random spade, heart, diamond or club, or for any other letter a star or a disc."""
    u = rng.uniform
    halves: list[Polyline] = []  # right halves, with x from the axis
    discs: list[tuple[float, float, float]] = []
    if suit == "D":
        hollow = u(-0.01, 0.1)
        halves = [curve((0, 0), (0.25 - hollow, 0.25 + hollow), (0.5, 0.5))]
        halves[0] += [(x, 1 - y) for x, y in reversed(halves[0])]
    elif suit in "HS":
        notch, wide = u(0.12, 0.3), u(0.18, 0.36)
        heart = curve((0, notch), (u(0.02, 0.1), -0.08), (0.5, u(-0.1, -0.02)), (0.5, wide))
        shoulder = u(0.03, 0.25) if rng.random() < 0.35 else u(0.15, 0.3)  # a short one gives straight sides
        heart += curve((0.5, wide), (0.5, wide + shoulder), (u(0.08, 0.28), u(0.62, 0.8)), (0, 1))
        body = u(0.68, 0.88)
        halves = [heart if suit == "H" else [(x, (1 - y) * body) for x, y in heart]]
    elif suit == "C":
        radius, low = u(0.18, 0.27), u(0.53, 0.65)
        discs = [(0, radius, radius), (0.5 - radius, low, radius), (radius - 0.5, low, radius)]
        discs.append((0, low - 0.06, u(0.05, 0.19)))
        halves = [
            [(0, 0.3), (u(0.02, 0.08), 0.3), (0.04, low - 0.08), (0.3, low - 0.06), (0.3, low), (0, low)]
        ]
    elif rng.random() < 0.7:
        points, inner = rng.choice((5, 5, 6, 8)), u(0.18, 0.3)
        spokes = [(inner if n % 2 else 0.5, np.pi * n / points) for n in range(points + 1)]
        halves = [[(r * np.sin(angle), 0.5 - r * np.cos(angle)) for r, angle in spokes]]
    else:
        discs = [(0, 0.5, 0.5)]
    if suit in "SC":
        neck, foot = u(0.012, 0.05), u(0.07, 0.25)
        halves.append(
            [(0, 0.5), *curve((neck, 0.5), (neck, u(0.8, 1)), (foot, u(0.96, 1))), (foot, 1), (0, 1)]
        )
    canvas = np.zeros((HEIGHT + 16, HEIGHT + 16), np.uint8)
    for half in halves:
        outline = np.array(half + [(-x, y) for x, y in reversed(half)])
        cv2.fillPoly(canvas, [((outline + np.array([0.5, 0])) * HEIGHT + 8).round().astype(np.int32)], 255)
    for x, y, radius in discs:
        cv2.circle(
            canvas, (round((x + 0.5) * HEIGHT + 8), round(y * HEIGHT + 8)), round(radius * HEIGHT), 255, -1
        )
    return canvas
