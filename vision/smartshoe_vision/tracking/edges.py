"""Finds the edges of paper in a strip: straight, sharp, and right across the window.

Nothing else at a table has such an edge that also moves. A finger's is round and shaded, a hand's is out of
focus, a lamp's stays where it is, and a line of print stops short of the card's top.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.tracking.empty_view import LEAST_STEP, EmptyView, alike, apart, resembles, steps_of
from smartshoe_vision.tracking.window import COLUMNS, ROWS

LEAST_ROWS = 13  # of ROWS; the rest may be beyond the card's top, or before a lamp as bright as the paper
MOST_SLANT = 21  # columns from top to bottom: a skew of 6 degrees, and the rolling shutter at 1.5 m/s
LEAST_SHARPNESS = 0.5  # share of the whole step that is made within two columns
MOST_BEND = 0.9  # columns by which a row may stray from the line, as a wide lens bends it
MOST_CROSSINGS = 2  # rows in which the same paper may seem to lie on both sides
ROUNDED = (1.07, 1.6)  # how much brighter a finger is 4 mm inside its outline than 1 mm; beyond that is print
_SAME_PAPER = 0.06  # share by which one sheet's colour can differ within 3 mm
_SIDE = 3  # columns from an edge to where its sides are sampled: within the narrowest margin of a card
_MOST_TRIED = 3  # lines in one strip: two cards' edges, and one of print
_UNLIT = 10  # grey levels: the blackest card throws back more of the riser's light than this

_ROWS = np.arange(ROWS) - (ROWS - 1) / 2
_SLANTS = np.linspace(-MOST_SLANT, MOST_SLANT, 15) / ROWS
_PAD = MOST_SLANT // 2 + 1
_OFFSETS = np.round(_SLANTS[:, None] * _ROWS).astype(int) + _PAD
_AROUND = np.arange(-_SIDE, _SIDE + 1)
_WIDE = np.ones((1, 3), np.uint8)


@dataclass(frozen=True, slots=True)
class PaperEdge:
    leads: bool  # its paper lies towards the shoe, so it is a card's head and not its tail
    column: float  # in the middle row
    slant: float  # columns for each row
    rows: slice  # from the first to the last in which it shows
    paper: Colour
    sharpness: float
    bare: bool  # the empty view shows beside it

    def at(self, row: float) -> float:
        return self.column + self.slant * (row - (ROWS - 1) / 2)


def find_edges(strip: Image, empty: EmptyView, paper: Colour | None, in_view: bool) -> list[PaperEdge]:
    """`paper` is the colour of the card that is `in_view`, or else of the last ones."""
    steps = steps_of(strip)
    fresh = cv2.compare(steps, empty.least_step, cv2.CMP_GT)
    if cv2.countNonZero(fresh) < LEAST_ROWS:
        return []
    # An edge has blank paper on one side, where busy print has more steps.
    around = cv2.copyMakeBorder(steps, 0, 0, _SIDE, _SIDE, cv2.BORDER_REPLICATE)
    calm = cv2.min(around[:, : -2 * _SIDE], around[:, 2 * _SIDE :])
    peaks = cv2.compare(steps, cv2.max(cv2.dilate(steps, _WIDE), cv2.add(calm, calm)), cv2.CMP_GE)
    votes = cv2.dilate(cv2.bitwise_and(fresh, peaks), _WIDE) // 255
    padded = cv2.copyMakeBorder(votes, 0, 0, _PAD, _PAD, cv2.BORDER_CONSTANT)
    shifted = np.lib.stride_tricks.as_strided(
        padded, (ROWS, 2 * _PAD + 1, COLUMNS - 2), (padded.strides[0], 1, 1)
    )
    lines = shifted[np.arange(ROWS), _OFFSETS].sum(axis=1, dtype=np.uint8)
    edges: list[PaperEdge] = []
    for _ in range(_MOST_TRIED):
        _, rows, _, (column, slant) = cv2.minMaxLoc(lines)
        if rows < LEAST_ROWS:
            break
        if edge := _examine(strip, empty, paper, in_view, column + 1, float(_SLANTS[slant])):
            edges += [edge] * all(abs(edge.column - other.column) > _SIDE for other in edges)
        lines[:, max(0, column - 3) : column + 6] = 0
    return edges


def _along(picture: Image, column: float, slant: float, reach: int) -> Image:
    """The columns around a line, sheared upright."""
    shear = np.array([[1, slant, column - reach - slant * (ROWS - 1) / 2], [0, 1, 0]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, shear, (2 * reach + 1, ROWS), None, flags, cv2.BORDER_REPLICATE)


def _fit(places: NDArray[np.float64], rows: NDArray[np.bool_]) -> tuple[float, float]:
    y, x = _ROWS[rows], places[rows]
    count, sum_y, sum_x = len(y), y.sum(), x.sum()
    slant = (count * (y @ x) - sum_y * sum_x) / (count * (y @ y) - sum_y**2)
    return float((sum_x - slant * sum_y) / count), float(slant)


def _examine(
    strip: Image, empty: EmptyView, paper: Colour | None, in_view: bool, column: float, slant: float
) -> PaperEdge | None:
    steps = steps_of(_along(strip, column, slant, _SIDE + 1))
    peak = steps.max(axis=1)
    weights = np.maximum(steps - 0.5 * peak[:, None], 0) + 1e-6
    places, rows = weights @ _AROUND / weights.sum(axis=1), peak >= LEAST_STEP
    for bend in (2 * MOST_BEND, MOST_BEND):
        if np.count_nonzero(rows) < LEAST_ROWS:
            return None
        offset, more = _fit(places, rows)
        rows = rows & (abs(places - offset - more * _ROWS) < bend)
    column, slant = column + offset, slant + more
    if not _SIDE - 1 <= column <= COLUMNS - _SIDE:
        return None

    sides = _along(strip, column, slant, _SIDE)[:, :: 2 * _SIDE].copy()
    whole = apart(sides[:, :1], sides[:, 1:])[:, 0]
    stepped = whole >= np.maximum(LEAST_STEP, peak // 2)
    rows &= stepped
    count = np.count_nonzero(rows)
    if count < LEAST_ROWS:
        return None
    sharpness = float(np.sort(peak[rows] / whole[rows])[count // 2])
    if sharpness < LEAST_SHARPNESS:
        return None
    changed = _along(empty.changed(strip), column, slant, _SIDE)[:, :: 2 * _SIDE] > 127
    colours = [tuple(side) for side in np.sort(sides[rows], axis=0)[count // 2].tolist()]
    side = _paper_side(colours, changed[rows].mean(axis=0).tolist(), paper, in_view)
    colour = colours[side]
    if max(colour) < _UNLIT or not (resembles(colour, paper) or changed[rows, side].mean() > 0.5):
        return None
    same = alike(sides, colour) > 0
    crossings = (same & changed).all(axis=1) & (whole < _SAME_PAPER * max(colour))
    if np.count_nonzero(same[rows, side]) < LEAST_ROWS or np.count_nonzero(crossings) > MOST_CROSSINGS:
        return None
    if not resembles(colour, paper, 0.5):
        inward = _along(strip, column + (_SIDE + 2) * (2 * side - 1), slant, _SIDE)[rows].sum(axis=2)
        rim, inner = np.sort(inward[:, :: 2 * _SIDE], axis=0)[count // 2].tolist()[:: 1 - 2 * side][::-1]
        if ROUNDED[0] * rim + 3 < inner < ROUNDED[1] * rim:
            return None
    shown = np.flatnonzero(rows)
    span = slice(int(shown[0]), int(shown[-1]) + 1)
    bare = np.count_nonzero(~(changed | same)[rows, 1 - side]) > MOST_CROSSINGS
    return PaperEdge(side == 0, column, slant, span, colour, sharpness, bool(bare))


def _paper_side(colours: list[Colour], changed: list[float], paper: Colour | None, in_view: bool) -> int:
    """0 for the near side, 1 for the far. `changed` is the share of each that is unlike the empty view."""
    familiar = [resembles(colour, paper) for colour in colours]
    if in_view and familiar[0] != familiar[1]:
        return int(familiar[1])
    if abs(changed[0] - changed[1]) > 0.5:
        return int(changed[1] > changed[0])
    if paper and any(familiar):
        return int(math.dist(colours[1], paper) < math.dist(colours[0], paper))
    return int(sum(colours[1]) > sum(colours[0]))
