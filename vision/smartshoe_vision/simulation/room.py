"""What the camera sees when nothing is over the window: the ceiling, its lamps, and the glass's own dirt."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.simulation.actors import WINDOW

MAINS_FLICKER = 100.0  # hertz


@dataclass(frozen=True)
class CeilingLamp:
    """In millimetres of the window, as the camera sees it."""

    x: float
    y: float
    wide: float
    high: float
    level: float = 400.0  # over 255 burns out
    round: bool = True
    turn: float = 0.0  # degrees
    tint: tuple[float, float, float] = (0.85, 0.95, 1.0)


@dataclass(frozen=True)
class Room:
    """The default is a dark box."""

    ceiling: float = 18.0  # grey level
    tiles: float = 0.0  # the share by which its tiles differ
    lamps: tuple[CeilingLamp, ...] = ()
    flicker: float = 0.0  # the share of the lamps' light that follows the mains
    switched: float = math.inf  # seconds between the lamps' going off and on
    dirt: int = 0  # specks, smears and scratches on the glass
    glints: tuple[tuple[float, float], ...] = ()  # where the glass mirrors the riser's own light
    seed: int = 0

    @classmethod
    def any(cls, random: np.random.Generator) -> Self:
        u = random.uniform
        lamps = [
            CeilingLamp(
                u(0, 40), u(0, 30), size := u(2, 9), size, u(180, 900), tint=(u(0.6, 1), u(0.85, 1), 1)
            )
            for _ in range(random.choice((0, 0, 1, 2, 2, 5)))
        ]
        if random.random() < 0.35:  # a panel or a tube, often square to the table
            turn = random.choice((0, 0, u(-8, 8), u(0, 180)))
            lamps.append(
                CeilingLamp(u(5, 35), u(5, 25), u(2, 18), u(12, 45), u(120, 500), False, turn, (1, 1, 1))
            )
        return cls(
            ceiling=u(5, 70),
            tiles=u(0, 0.25),
            lamps=tuple(lamps),
            flicker=random.choice((0, u(0.05, 0.4))),
            switched=random.choice((math.inf, math.inf, math.inf, u(3, 20))),
            dirt=int(random.choice((0, 3, 10, 25))),
            glints=((1.5, 13), (38.5, 13)) if random.random() < 0.3 else (),
            seed=int(random.integers(2**31)),
        )

    def overhead(self, size: tuple[int, int], lit: bool, phase: float, readout: float) -> Image:
        """The ceiling, at a `phase` of the mains from 0 to 1. The shutter turns flicker into bands."""
        scale, random = size[0] / WINDOW[0], np.random.default_rng(self.seed)
        tiles = cv2.resize(random.uniform(-1, 1, (3, 4)), size, interpolation=cv2.INTER_NEAREST)
        view = np.dstack([self.ceiling * (1 + self.tiles * tiles)] * 3).astype(np.float32)
        if not self.lamps:
            return view.clip(0, 255).astype(np.uint8)
        glow = np.zeros_like(view)
        for lamp in self.lamps if lit else ():
            box = (lamp.x * scale, lamp.y * scale), (lamp.wide * scale, lamp.high * scale), lamp.turn
            colour = [lamp.level * tint for tint in lamp.tint]
            if lamp.round:
                cv2.ellipse(glow, box, colour, -1)
            else:
                cv2.fillConvexPoly(glow, cv2.boxPoints(box).astype(np.int32), colour)
        halo = cv2.resize(cv2.GaussianBlur(cv2.resize(glow, (40, 30)), (0, 0), 3), size)
        view = view * (1 if lit else 0.4) + cv2.GaussianBlur(glow, (0, 0), 0.3 * scale) + 0.1 * halo
        mains = np.cos(math.tau * (phase + MAINS_FLICKER * np.linspace(0, readout, size[1])))
        view *= (1 - self.flicker * (1 + mains) / 2)[:, None, None]
        return np.asarray(view.clip(0, 255), np.uint8)

    def glass(self, size: tuple[int, int]) -> tuple[Image, Image]:
        """The share of light that the glass lets through, and the riser's light that it throws back."""
        scale, random = size[0] / WINDOW[0], np.random.default_rng(self.seed + 1)
        grime, glints = np.zeros((2, *size[::-1]), np.float32)
        for _ in range(self.dirt):
            at, kind = random.uniform(0, size).astype(int), random.random()
            if kind < 0.7:
                cv2.circle(
                    grime, at.tolist(), round(random.uniform(0.1, 0.5) * scale), random.uniform(0.2, 0.7), -1
                )
            elif kind < 0.85:
                cv2.circle(
                    grime, at.tolist(), round(random.uniform(2, 6) * scale), random.uniform(0.03, 0.1), -1
                )
            else:
                end = at + random.normal(0, 10 * scale, 2).astype(int)
                cv2.line(grime, at.tolist(), end.tolist(), random.uniform(0.05, 0.25))
        for x, y in self.glints:
            cv2.ellipse(glints, ((x * scale, y * scale), (3 * scale, 2 * scale), 30), 255, -1)
        soft, bright = (cv2.GaussianBlur(layer, (0, 0), 0.12 * scale) for layer in (grime, glints))
        return 1 - soft, 45 * soft + bright
