"""What crosses the window: cards, fingers, hands and cuffs, as the riser's light shows them from below.

Each is drawn in the track's own frame, in millimetres: x away from the shoe, y away from the guide.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from smartshoe_vision.readings import Image
from smartshoe_vision.simulation.artwork import WIDTH, Ink, card_shape
from smartshoe_vision.simulation.motion import Path

WINDOW = (40.0, 30.0)  # along and across the track
LENS_BELOW = 60.0  # from the glass to the lens, so a raised thing looks smaller
_STRIP = 42.0  # of a card's height, that can ever be over the window
_RIM = 3.0  # left clear around a card, for its blur and its shadow
_LIMB_SCALE = 3.0  # pixels to the millimetre; nothing above the glass is sharper
_Affine = NDArray[np.float64]


class Pose(NamedTuple):
    place: _Affine  # from the sprite's pixels to the track's millimetres
    height: float  # above the glass


def reaching(height: float) -> float:
    """The share of the riser's light that is left so far above the glass."""
    return 1 / (1 + height / 45) ** 2


@dataclass(frozen=True)
class MovingCard:
    """`path` is that of its leading edge."""

    face: Image
    path: Path
    margin: float = 1.5  # from the window's side to the card's top edge; below 0, that edge is out of view
    skew: float = 0.0  # degrees
    turn: float = 0.0  # further degrees, for each card's length that it moves
    lift: float = 0.0  # how far it has risen when it leaves the window
    shadow: float = 0.0  # how much its edge darkens a card above it, from 0 to 1

    def sprite(self, scale: float, flipped: bool) -> Image:
        """Colour and cover, with the colour already multiplied by the cover."""
        width, height = round(WIDTH * scale), round(_STRIP * scale)
        top = self.face[: round(_STRIP * self.face.shape[1] / WIDTH)]
        top = cv2.resize(top, (width, height), interpolation=cv2.INTER_AREA)
        shape = card_shape(np.empty((2 * height, width), np.uint8))[:height]
        colour = cv2.multiply(top, cv2.merge([shape] * 3), scale=1 / 255)
        rim = math.ceil(0.25 * scale)
        clear = round(_RIM * scale)
        sprite: Image = np.pad(np.dstack([colour, shape]), ((clear, clear), (clear, clear), (0, 0)))
        if self.shadow:
            shade = cv2.dilate(sprite[..., 3], np.ones((1, 2 * rim + 1), np.uint8)) * self.shadow
            sprite[..., 3] = np.maximum(sprite[..., 3], shade)
        return cv2.flip(sprite, 1) if flipped else sprite

    def pose(self, time: float, sprite: Image, scale: float) -> Pose:
        head = self.path.at(time)
        height = self.lift * min(1.0, max(0.0, head / (WIDTH + WINDOW[0])))
        pivot = (sprite.shape[1] - 1) / 2, 15 * scale + round(_RIM * scale)
        turn = self.skew + self.turn * (head - 50) / WIDTH
        place = np.asarray(cv2.getRotationMatrix2D(pivot, turn, 1), np.float64) / scale
        place[:, 2] += (head - WIDTH / 2 - pivot[0] / scale, self.margin - round(_RIM * scale) / scale)
        middle, shrink = np.array(WINDOW) / 2, LENS_BELOW / (LENS_BELOW + height)
        place[:, 2] -= middle
        place *= shrink
        place[:, 2] += middle
        return Pose(place, height)

    def covers(self, time: float, place: float) -> bool:
        return 0 < self.path.at(time) - place < WIDTH


@dataclass(frozen=True)
class Limb:
    """Fingers, a hand or a cuff. `path` is that of its tip, and it points away from its arm."""

    colour: Ink
    path: Path
    across: float  # of its tip
    pointing: float  # degrees from the track's direction, towards the guide
    width: float = 16.0
    height: float = 1.0
    fingers: int = 1  # side by side; with none it is a cuff, whose hem is nearly straight

    def sprite(self, scale: float, flipped: bool) -> Image:
        count, length = max(1, self.fingers), 90.0
        reach = count * (self.width + 1) / 2 + 6
        y, x = np.ogrid[-reach : reach : 1 / _LIMB_SCALE, -length - 6 : 6 : 1 / _LIMB_SCALE]
        radius, depth = self.width / 2, np.full((y.size, x.size), -np.inf)
        for finger in range(count):
            off = finger - (count - 1) / 2
            aside, tip = y - off * (self.width + 1), -5 * abs(off + 0.3) * (count > 1)
            if self.fingers:
                inside = radius - np.hypot(x - np.clip(x, radius - length, tip - radius), aside)
            else:
                hem = -x - 0.3 * aside**2 / radius
                inside = np.minimum(np.minimum(hem, x + length), radius - abs(aside))
            depth = np.maximum(depth, inside)
        rounded = 0.55 + 0.45 * np.sqrt((depth / radius).clip(0, 1)) if self.fingers else 1
        cover = (depth * _LIMB_SCALE + 0.5).clip(0, 1)
        colour = (cover * rounded)[..., None] * self.colour
        sprite = np.dstack([colour, 255 * cover]).astype(np.uint8)
        return cv2.GaussianBlur(sprite, (0, 0), _LIMB_SCALE * (0.15 + 0.025 * self.height))

    def pose(self, time: float, sprite: Image, scale: float) -> Pose:
        tip = sprite.shape[1] - 6 * _LIMB_SCALE, sprite.shape[0] / 2
        place = cv2.getRotationMatrix2D(tip, self.pointing, 1) / _LIMB_SCALE
        place[:, 2] += np.array([self.path.at(time), self.across]) - np.array(tip) / _LIMB_SCALE
        return Pose(np.asarray(place, np.float64), self.height)

    def covers(self, time: float, place: float) -> bool:
        """A reflective sensor sees a finger that is close to the glass, unless its glove is black."""
        return (
            self.height < 3
            and max(self.colour) > 50
            and abs(self.path.at(time) - place) < self.width / 2
            and self.across < 22
        )


Actor = MovingCard | Limb


@dataclass(frozen=True)
class DealerMove:
    """One thing that a dealer does at the shoe."""

    actors: tuple[Actor, ...]  # the nearest to the glass last
    left: tuple[str, ...] = ()  # what left the shoe, in order: cards such as "7D", or "?" for anything else

    @property
    def seconds(self) -> float:
        return max(actor.path.end for actor in self.actors)
