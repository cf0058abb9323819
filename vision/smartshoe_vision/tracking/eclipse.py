"""Notices a card that is too like the ceiling for its edges to be followed: a dark back, or a black cut card.

It still hides the ceiling, all of it at once. So does a palm, but that is out of focus. With the hidden
view and the empty one both known, an edge between them can be measured at a few grey levels. A back's pattern
breaks up its edges, but is itself in focus all over the window, which no hand is.
"""

import math
from collections import deque
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.tracking.edges import line_sums
from smartshoe_vision.tracking.empty_view import EmptyView
from smartshoe_vision.tracking.track import Course, Shot, Track
from smartshoe_vision.tracking.window import COLUMNS, ROWS

FAINTEST = 2.0  # grey levels between card and ceiling: several times the noise of a column's mean
EVEN = 0.2  # share by which a card's level varies over the window
LEAST_MOVE = 1.5  # columns a frame: 90 mm a second
LEAP = (6.0, 26.0)  # columns a frame: 0.36 m/s, to the fastest dealer's 1.5
IN_FOCUS = 0.68  # share of an edge's step that is made within 1 mm; a palm 2 cm up makes 0.57
LAMP = 60  # grey levels by which one outshines the card
AFTERMATH = 0.06  # seconds for which the tail is awaited
CROSSING = 0.35  # seconds for which a slow card hides the window; the room is not relearned meanwhile
LONGEST = 2.0  # seconds, after which the light must have changed, or the card has come to rest
_NOTICED = 0.7 * FAINTEST  # grey levels over the whole view, where card and ceiling match in places
_SUDDEN = 0.7  # share of so faint a change, that must be new since the last few looks
_BEFORE, _KEPT = 10, 32  # strips from before an eclipse, and from each end of a long one
_BLOCKS = (COLUMNS // 4, ROWS // 3)  # too coarse for a back's pattern to show
_SPARED = 5  # blocks at each end of the range, that may be glints or dirt
_ASTRAY = 0.35  # share of the contrast, by which either side may be unlike its view
_PUT_OUT, _CUT_ROWS = 0.08, 2  # share of a lamp's light that is left, and in how many rows of one column
_AMPLE = 12  # grey levels of contrast; more counts no further, or a lamp would outvote all other rows
_PATTERN_BLOCKS = (8, 4)  # of about 5 x 7 mm, each of which a back's lines cross
_LINE, _LINED = 5, 16  # grey levels by which a thin line is paler, and how much of a block (in 255) it takes
_PATTERNED = 0.55  # share of the blocks; the gaps between fingers reach a third
_SIDE = 3  # columns from an edge to where the step is whole


def _blocks(strip: Image) -> Image:
    """Without the rim, where a card's top edge or a sliver of the next one may lie."""
    return cv2.resize(strip, _BLOCKS, interpolation=cv2.INTER_AREA)[1:-1, 1:-1]


def _is_even(blocks: Image) -> bool:
    levels = np.sort(cv2.cvtColor(blocks, cv2.COLOR_BGR2GRAY), axis=None)
    low, high = int(levels[_SPARED]), int(levels[-1 - _SPARED])
    return high - low < EVEN * high + 2 * FAINTEST


def _lines(strip: Image) -> Image:
    grey = cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY)
    return cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, np.ones((1, 5), np.uint8))


def _is_patterned(strip: Image, empty: Image) -> bool:
    new = cv2.threshold(cv2.subtract(_lines(strip), _lines(empty)), _LINE, 255, cv2.THRESH_BINARY)[1]
    return bool(np.mean(cv2.resize(new, _PATTERN_BLOCKS, interpolation=cv2.INTER_AREA) > _LINED) > _PATTERNED)


def _apart(one: Image, other: Image) -> float:
    return cv2.norm(one, other, cv2.NORM_L1) / one.size


class _Fullest(NamedTuple):
    """The frame in which most was hidden."""

    hidden: float  # grey levels
    shot: Shot
    empty: Image  # as it was when the eclipse began


class EclipseDetector:
    def __init__(self) -> None:
        self.started = self.ended = -math.inf
        self.edged = -math.inf  # when a sharp edge of another colour was last followed away from the shoe
        self._before: deque[tuple[float, Image]] = deque(maxlen=_BEFORE)
        self._strips: list[tuple[float, Image]] = []
        self._fullest: _Fullest | None = None
        self._proven = False  # it is a card, whatever else is seen

    @property
    def pending(self) -> bool:
        return self._fullest is not None

    def hides(self, time: float) -> bool:
        """Whether a card may yet be what is in view."""
        return self.pending and time - self.started < CROSSING

    def precedes(self, time: float) -> bool:
        """Whether it was past its fullest by then. A flickering room can draw it out long after its card."""
        return self._fullest is not None and time > min(self.ended, self._fullest.shot.time + AFTERMATH)

    def long_gone(self, time: float) -> bool:
        """Whether it was a card, and has not hidden the window for some time."""
        return self.pending and self._proven and time - self.ended > CROSSING

    def over(self, time: float) -> bool:
        return self.pending and (time - self.ended > AFTERMATH or time - self.started > LONGEST)

    def see(self, shot: Shot, empty: EmptyView) -> None:
        blocks, fullest = _blocks(shot.small), self._fullest
        hidden = _apart(blocks, _blocks(empty.strip))
        patterned = hidden > _NOTICED and _is_patterned(shot.small, empty.strip)
        if patterned or self._is_hidden(blocks, hidden, empty):
            if fullest is None:
                self._strips, self.started, self._proven = list(self._before), shot.time, False
            if fullest is None or hidden > fullest.hidden or (patterned and not self._proven):
                assert shot.image is not None
                covered = Shot(shot.time, shot.image.copy(), shot.small, shot.time, covered=COLUMNS)
                self._fullest = _Fullest(hidden, covered, fullest.empty if fullest else empty.strip)
            self.ended, self._proven = shot.time, self._proven or patterned
        self._before.append((shot.time, shot.small))
        if self._fullest:
            self._strips.append(self._before[-1])
            if len(self._strips) == 3 * _KEPT:
                # A flickering room can keep an eclipse open, so a card may be in those that are dropped.
                self._proven = self._proven or self._shows_card(self._fullest, math.inf)
                del self._strips[_KEPT:-_KEPT]

    def _is_hidden(self, blocks: Image, hidden: float, empty: EmptyView) -> bool:
        fullest = self._fullest
        if fullest and self._proven:  # a card shuts out the room's flicker
            return _apart(blocks, _blocks(fullest.shot.small)) < FAINTEST
        if not (hidden > max(_NOTICED, fullest.hidden / 2 if fullest else 0) and _is_even(blocks)):
            return False
        lately = empty.looks[-2:][0] if fullest else empty.looks[0]
        return min(hidden, _apart(blocks, _blocks(lately))) > min(FAINTEST, _SUDDEN * hidden) + empty.flicker

    def pass_by(self, shot: Shot) -> None:
        """The deck's own paper is being followed, and answers for whatever has been seen."""
        self._before.append((shot.time, shot.small))
        self._fullest = None

    def forget(self) -> None:
        self._before.clear()
        self._fullest, self.edged = None, -math.inf

    def close(self, until: float = math.inf) -> Track | None:
        """The pass, if what hid the ceiling was a card. Frames from `until` belong to the next one."""
        fullest, self._fullest = self._fullest, None
        if fullest is None or not (self._proven or self._shows_card(fullest, until)):
            return None
        self.forget()
        return Track(Course.BROKEN, self.started, self.ended, shots=[fullest.shot])

    def _shows_card(self, fullest: _Fullest, until: float) -> bool:
        strips, hidden = [strip for time, strip in self._strips if time < until], fullest.shot.small
        # The lights may have changed since the empty view was learned.
        blocks, ends = _blocks(fullest.empty), (strips[0], strips[-1])
        views = [fullest.empty, *(one for one in ends if _apart(_blocks(one), blocks) > FAINTEST / 2)]
        return (
            self.edged >= self.started - AFTERMATH
            or any(_sweeps(_edges_between(view, hidden, strips)) for view in views)
            or _cuts_lamps(fullest.empty, hidden, strips)
        )


class _Outline(NamedTuple):
    """A sharp line with the hidden view on one side and the empty one on the other."""

    frame: int
    column: int
    leads: bool


def _sweeps(outlines: list[_Outline]) -> bool:
    """Whether one moves steadily away from the shoe. A ceiling's own lines stay where they are."""
    speeds = [
        (late.column - early.column) / (late.frame - early.frame)
        for early, late in pairwise(outlines)
        if early.leads == late.leads
    ]
    # A fast edge may be caught only twice. Then nothing else may have been seen.
    in_turn = all(early.leads >= late.leads for early, late in pairwise(outlines))
    leaps = in_turn and bool(speeds) and all(LEAP[0] <= speed <= LEAP[1] for speed in speeds)
    return leaps or any(min(both) >= LEAST_MOVE and max(both) < 2 * min(both) for both in pairwise(speeds))


def _cuts_lamps(empty: Image, hidden: Image, strips: list[Image]) -> bool:
    """Whether a sharp edge put out a lamp from the shoe's side, or let it shine again from that side.

    A card of the ceiling's very shade shows nowhere else.
    """
    dark = cv2.extractChannel(hidden, 1)
    glow = cv2.subtract(cv2.extractChannel(empty, 1), dark)
    lamps = cv2.erode(glow, np.ones((1, 2 * _SIDE - 1), np.uint8))[:, 1:-1] > LAMP
    ways, covered = [], False
    for strip in strips if lamps.any() else ():
        covered |= strip is hidden
        light = cv2.subtract(cv2.extractChannel(strip, 1), dark)
        if np.count_nonzero((light > LAMP) & (glow < LAMP / 2)) > ROWS:
            continue  # something pale is in view, and may be what seems to shine
        shine = light / (glow + np.float32(1))
        for leads, out, lit in ((True, shine[:, :-2], shine[:, 2:]), (False, shine[:, 2:], shine[:, :-2])):
            if np.count_nonzero(lamps & (out < _PUT_OUT) & (lit > IN_FOCUS), axis=0).max() >= _CUT_ROWS:
                ways.append(leads != covered)
    return len(ways) > 1 and all(ways)


def _edges_between(empty: Image, hidden: Image, strips: list[Image]) -> list[_Outline]:
    contrast = cv2.subtract(cv2.medianBlur(hidden, 5), cv2.medianBlur(empty, 5), dtype=cv2.CV_32F)
    power = np.einsum("rxc,rxc->rx", contrast, contrast)
    damping = (1 / np.maximum(1, power / (3 * _AMPLE**2))).astype(np.float32)
    weights, contrast = line_sums(power * damping) + 1, contrast * damping[..., None]
    around = np.lib.stride_tricks.sliding_window_view(weights, 2 * _SIDE + 1, axis=1)
    # Where one side has all the contrast, the line is the ceiling's own.
    measurable = around.min(axis=2) > np.maximum(3 * ROWS * FAINTEST**2, around.max(axis=2) / 3)
    outlines = []
    for frame, strip in enumerate(strips):
        change = cv2.subtract(strip, empty, dtype=cv2.CV_32F)
        cover = line_sums(np.einsum("rxc,rxc->rx", change, contrast)) / weights
        sides = cv2.filter2D(cover, -1, np.array([[1.0] * _SIDE + [0] + [-1] * _SIDE]))[:, _SIDE:-_SIDE]
        slant, column = cv2.minMaxLoc(abs(sides) * measurable)[3][::-1]
        across = cover[slant, column : column + 2 * _SIDE + 1].tolist()
        bare, covered = sorted((across[0], across[-1]))
        parts = measurable[slant, column] and abs(bare) < _ASTRAY and abs(covered - 1) < _ASTRAY
        if parts and abs(across[_SIDE - 1] - across[_SIDE + 1]) > IN_FOCUS * (covered - bare):
            outlines.append(_Outline(frame, column, across[0] > across[-1]))
    return outlines
