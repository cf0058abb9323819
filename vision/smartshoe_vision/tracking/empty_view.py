"""What a window shows with nothing over it: the ceiling and its lamps, and how much they flicker."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Colour

LEAST_STEP = 6  # grey levels across an edge: twice a strip's worst noise
ALIKE = 0.25  # share by which one paper's colour varies over the window
LIFTED = 1.5  # times that, by which it changes as the card is lifted
FOLLOW_SECONDS = 1.5  # in which it learns the room's flicker and outlines; a hand is gone sooner
_RELIT = 0.85  # share of the view that changes with the room's lights, but not under a resting finger
_LOOKS = 5
_QUICKEST = 0.3  # share of one look, in what is learned
_FLICKER = 0.08  # share of a lamp's level that it is taken to stray by on average, until that has been seen
_STRAYS = 2.2  # times a place's mean flicker, which is beyond its greatest
_RELIT_BY = 2  # grey levels: more than the noise of a median
_LAMP = 110  # grey levels; no ceiling is so bright in the riser's short exposure
_MEAN = np.full((1, 3), 1 / 3)
_WIDE = np.ones((1, 3), np.uint8)


def apart(one: Image, other: Image) -> Image:
    """How far two pictures differ at each place, in grey levels."""
    return cv2.transform(cv2.absdiff(one, other), _MEAN)


def steps_of(strip: Image) -> Image:
    """The change across each column but the outermost two."""
    return apart(strip[:, 2:], strip[:, :-2])


@lru_cache(8)
def _shades(colour: Colour, leeway: float = 1.0) -> tuple[tuple[float, ...], ...]:
    """The darkest and the lightest that a colour can look."""
    return tuple(tuple(one + way * (leeway * ALIKE * one + LEAST_STEP) for one in colour) for way in (-1, 1))


def alike(strip: Image, colour: Colour) -> Image:
    """A mask of what has that colour, in a stronger or weaker light."""
    darkest, lightest = _shades(colour)
    return cv2.inRange(strip, darkest, lightest)


def resembles(colour: Colour, paper: Colour | None, leeway: float = 1.0) -> bool:
    if paper is None:
        return False
    (blue, green, red), (low, high) = colour, _shades(paper, leeway)
    return low[0] <= blue <= high[0] and low[1] <= green <= high[1] and low[2] <= red <= high[2]


def _median(five: Sequence[Image]) -> Image:
    a, b, c, d, e = five
    low, high = cv2.max(cv2.min(a, b), cv2.min(c, d)), cv2.min(cv2.max(a, b), cv2.max(c, d))
    return cv2.max(cv2.min(low, high), cv2.min(cv2.max(low, high), e))


class EmptyView:
    """It follows the median of five looks, which leaves out a passing hand."""

    def __init__(self, strip: Image, time: float) -> None:
        self._mean, self._began, self._time = strip.astype(np.float32), time, time
        self._steps = steps_of(strip).astype(np.float32)
        self._strays = cv2.transform(self._mean, _FLICKER * _MEAN)
        self.looks = [strip]  # the last few, for when the lights have only just changed
        self._levels = deque([cv2.mean(strip)[1]] * _LOOKS, _LOOKS)
        self._compared: Image | None = None  # the strip that `_changed` is of
        self._show()

    @property
    def flicker(self) -> float:
        """Grey levels by which the whole view wavers."""
        # From look to look, so that a card that creeps in is not taken for flicker.
        return sorted(abs(late - early) for early, late in pairwise(self._levels))[-2]

    def follow(self, strip: Image, time: float) -> None:
        weight = min(_QUICKEST, (time - self._time) / min(FOLLOW_SECONDS, time - self._began + 1e-6))
        self.looks = [*self.looks[1 - _LOOKS :], strip]
        self._levels.append(cv2.mean(strip)[1])
        cv2.accumulateWeighted(cv2.min(apart(strip, self.strip), self._tolerance), self._strays, weight)
        usual = _median(self.looks) if len(self.looks) == _LOOKS else strip
        relit = (
            cv2.countNonZero(cv2.threshold(apart(usual, self.strip), _RELIT_BY, 1, cv2.THRESH_BINARY)[1])
            > _RELIT * usual.size / 3
        )
        cv2.accumulateWeighted(usual, self._mean, _QUICKEST if relit else weight)
        cv2.accumulateWeighted(steps_of(strip), self._steps, weight)
        self._time = time
        self._show()

    def adopt(self, strip: Image, columns: slice) -> None:
        """An edge stays where it is in those columns, so a lamp has been lit."""
        self._steps[:, columns] = np.maximum(self._steps, steps_of(strip))[:, columns]
        self._show()

    def changed(self, strip: Image) -> Image:
        if strip is not self._compared:
            self._changed = cv2.compare(apart(strip, self.strip), self._tolerance, cv2.CMP_GT)
            self._compared = strip
        return self._changed

    def stirred(self, strip: Image) -> float:
        """The share that has plainly changed, apart from lamps: a black card would hide those too."""
        plain = apart(strip, self.strip) > np.maximum(self._tolerance, 2 * LEAST_STEP)
        return np.count_nonzero(plain & (self.strip.max(axis=2) <= _LAMP)) / plain.size

    def outlines(self, colour: Colour | None) -> Image:
        """A mask of the outline of whatever has about that colour."""
        like = cv2.morphologyEx(alike(self.strip, colour or (0, 0, 0)), cv2.MORPH_OPEN, _WIDE)
        return cv2.morphologyEx(like, cv2.MORPH_GRADIENT, np.ones((1, 7), np.uint8))

    def _show(self) -> None:
        self.strip = cv2.convertScaleAbs(self._mean)
        self._tolerance = cv2.convertScaleAbs(self._strays, alpha=_STRAYS, beta=LEAST_STEP / 2)
        self.least_step = cv2.convertScaleAbs(cv2.dilate(self._steps, _WIDE), alpha=2, beta=LEAST_STEP - 3)
        self._compared = None
