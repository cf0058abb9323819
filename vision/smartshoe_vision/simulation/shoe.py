"""A virtual shoe: cards slide face down over a 40 x 30 mm window, filmed from below."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.simulation.artwork import WIDTH, card_shape, draw_card, smudge

WINDOW = (40.0, 30.0)  # millimetres, along and across the card's travel
_BEAM = 20.0  # how far along the window the sensor sits
_TURNS = (cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE)


class VirtualFrame(NamedTuple):
    image: Image
    time: float
    beam: bool  # a card is over the sensor


@dataclass(frozen=True)
class Optics:
    """The camera and its light. The defaults are the reference rig's."""

    scale: float = 8.0  # pixels to the millimetre
    fps: float = 120.0
    exposure: float = 0.0003  # seconds
    readout: float = 0.003  # seconds that the rolling shutter takes to cross the window
    softness: float = 0.07  # blur of the lens, in millimetres
    noise: float = 2.0
    light: tuple[float, float, float] = (0.9, 0.92, 0.93)  # blue, green, red
    background: int = 18  # brightness of the empty window
    turns: int = 0  # quarter turns of the camera
    mirror: bool = False
    mono: bool = False
    index_first: bool = True  # the edge that bears the index leads


@cache
def _top_outline(width: int, height: int) -> Image:
    return card_shape(np.empty((2 * height, width), np.uint8))[:height]


class VirtualShoe:
    """Films one pass after another, on a clock of its own (`time`, in seconds)."""

    def __init__(self, seed: int = 0, optics: Optics | None = None) -> None:
        self.optics = optics = optics or Optics()
        self.time = 0.0
        self._random = np.random.default_rng(seed)
        self._width, self._height = (2 * round(side * optics.scale / 2) for side in WINDOW)
        y, x = np.ogrid[-1 : 1 : self._height * 1j, -1 : 1 : self._width * 1j]
        light = 255 * (1 - 0.1 * (x**2 + y**2))[..., None] * np.array(optics.light)
        self._light = self._sensed(light.clip(0, 255).astype(np.uint8))
        grain = self._random.standard_normal((2 * self._height, *self._light.shape[1:]), np.float32)
        self._grain = ((grain + 3) * optics.noise).clip(0, 255).astype(np.uint8)
        self._empty = np.full_like(self._light, optics.background)

    def idle(self, seconds: float) -> Iterator[VirtualFrame]:
        """The empty window, for at least one frame."""
        for _ in range(max(1, round(seconds * self.optics.fps))):
            yield self._expose(self._empty, beam=False)

    def frames(
        self,
        card: str | None,
        *,
        speed: float | None = None,
        pause: float = 0.0,
        smudged: bool = False,
        pushed_back: bool = False,
        second: str | None = None,
    ) -> Iterator[VirtualFrame]:
        """One pass of a card such as "7D" (None: the blank cut card), with empty frames before and after.

        `speed` is in metres a second. The card stops on its way for `pause` seconds. A `second` card is
        pulled together with it, a little out of square.
        """
        face = draw_card(card, self.optics.scale)
        behind = draw_card(second, self.optics.scale) if second else None
        face = smudge(face) if smudged else face
        return self.slide(face, speed=speed, pause=pause, pushed_back=pushed_back, behind=behind)

    def slide(
        self,
        face: Image,
        *,
        speed: float | None = None,
        pause: float = 0.0,
        pushed_back: bool = False,
        behind: Image | None = None,
        overhang: float | None = None,
    ) -> Iterator[VirtualFrame]:
        """One pass of any picture of a card. `behind` sticks out `overhang` mm past its index's edge."""
        scale = self.optics.scale
        if overhang is None:
            overhang = self._random.uniform(12, 25)
        strip = self._lay_out(face, behind, overhang)
        length = strip.shape[1] / scale
        speed = 1000 * (speed or self._random.uniform(0.3, 0.9))
        tilt, margin = self._random.uniform(-2.5, 2.5), self._random.uniform(0.5, 2.5)
        sign = 1 if self.optics.index_first else -1
        views: dict[float, Image] = {}
        yield from self.idle(2 / self.optics.fps)
        for travelled, velocity in self._path(length, speed, pause, pushed_back):
            if velocity not in views:
                views[velocity] = self._view(strip, tilt, margin, sign * velocity)
            start = round((travelled if sign > 0 else length + WINDOW[0] - travelled) * scale)
            start = min(max(start, 0), views[velocity].shape[1] - self._width)
            yield self._expose(
                views[velocity][:, start : start + self._width], 0 < travelled - _BEAM < length
            )
        yield from self.idle(2 / self.optics.fps)

    def _path(self, length: float, speed: float, pause: float, back: bool) -> Iterator[tuple[float, float]]:
        """How far the leading edge is past the window's near side at each frame, and its velocity."""
        step, end = speed / self.optics.fps, length + WINDOW[0]
        stop = self._random.uniform(28, 55) if back else self._random.uniform(0.08, 0.92) * end
        travelled = self._random.uniform(0, min(step, WINDOW[0]))
        while travelled < stop:
            yield travelled, speed
            travelled += step
        for _ in range(round((pause or 0.1 * back) * self.optics.fps)):
            yield stop, 0.0
        if pause or back:
            travelled = stop + (-step if back else step)
        while 0 < travelled < end:
            yield travelled, -speed if back else speed
            travelled += -step if back else step

    def _lay_out(self, face: Image, behind: Image | None, overhang: float) -> Image:
        """The strip of the card, or of both cards, that crosses the window."""
        scale = self.optics.scale
        width, height = round(WIDTH * scale), round((WINDOW[1] + 6) * scale)
        shift = 0 if behind is None else round(overhang * scale)
        strip = np.full(
            (height, width + abs(shift), *self._light.shape[2:]), self.optics.background, np.uint8
        )
        for picture, x in ((behind, max(0, -shift)), (face, max(0, shift))):
            if picture is None:
                continue
            top = self._sensed(picture[: round(height * picture.shape[1] / width)])
            shape = _top_outline(width, height)
            if behind is not None:  # the nearer card casts a thin shadow on the other
                placed = cv2.copyMakeBorder(shape, 0, 0, x, abs(shift) - x, cv2.BORDER_CONSTANT)
                shadow = cv2.dilate(placed, np.ones((3, 2 * math.ceil(0.25 * scale) + 1), np.uint8)) > 0
                strip[shadow] = np.maximum(strip[shadow] * 0.7, self.optics.background)
            place = strip[:, x : x + width]
            place[:] = cv2.copyTo(cv2.resize(top, (width, height)), shape, place.copy())
        return strip

    def _view(self, strip: Image, tilt: float, margin: float, velocity: float) -> Image:
        """The strip as the camera records it at one velocity, with a window's width clear at each end."""
        optics = self.optics
        place = cv2.getRotationMatrix2D((strip.shape[1] / 2, 0), tilt, 1)
        place[:, 2] += np.array([self._width, margin * optics.scale])
        place[0] -= place[1] * velocity * optics.readout / WINDOW[1]  # later rows see the card further on
        size = (strip.shape[1] + 2 * self._width, self._height)
        view = cv2.warpAffine(strip, place, size, borderValue=(optics.background,) * 3)
        smear = abs(velocity) * optics.exposure * optics.scale
        if smear >= 1.5:
            view = cv2.blur(view, (round(smear), 1))
        return cv2.GaussianBlur(view, (0, 0), max(0.3, optics.softness * optics.scale))

    def _sensed(self, image: Image) -> Image:
        return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if self.optics.mono else image

    def _expose(self, scene: Image, beam: bool) -> VirtualFrame:
        row = int(self._random.integers(self._height))
        image = cv2.add(
            cv2.multiply(scene, self._light, scale=1 / 255), self._grain[row : row + self._height]
        )
        if self.optics.mirror:
            image = cv2.flip(image, 1)
        if self.optics.turns % 4:
            image = cv2.rotate(image, _TURNS[self.optics.turns % 4 - 1])
        self.time += 1 / self.optics.fps
        return VirtualFrame(image, self.time, beam)
