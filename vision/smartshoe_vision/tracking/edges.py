"""Finds the edges of paper in a strip: straight, sharp, and right across the window.

Nothing else at a table has such an edge that also moves. A finger's is round and shaded, a hand's is out of
focus, a lamp's stays where it is, and a line of print stops short of the card's top.
"""

import math
from dataclasses import dataclass
from typing import TypeVar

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
_THE_DECKS = 0.5  # share of the usual leeway, within which a colour is no skin's
_UNLIT = 10  # grey levels: the blackest card throws back more of the riser's light than this

_MIDDLE = (ROWS - 1) / 2
_ROWS = np.arange(ROWS) - _MIDDLE
_SLANTS = np.linspace(-MOST_SLANT, MOST_SLANT, 15) / ROWS
_PAD = MOST_SLANT // 2 + 1
_EACH_ROW, _OFFSETS = np.arange(ROWS)[:, None], np.round(_ROWS[:, None] * _SLANTS).astype(int) + _PAD
_MOMENTS = np.vander(np.arange(-_SIDE, _SIDE + 1.0), 2, increasing=True)
_SAMPLING = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
_WIDE = np.ones((1, 3), np.uint8)
_Number = TypeVar("_Number", np.uint8, np.float32)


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
        return self.column + self.slant * (row - _MIDDLE)


def line_sums(values: NDArray[_Number]) -> NDArray[_Number]:
    """The sum down the strip along each line, by its slant and its column in the middle row."""
    padded = cv2.copyMakeBorder(values, 0, 0, _PAD, _PAD, cv2.BORDER_CONSTANT)
    down, right = padded.strides
    shape = ROWS, 2 * _PAD + 1, values.shape[1]
    shifted: NDArray[_Number] = np.ndarray(shape, values.dtype, padded, 0, (down, right, right))
    return np.asarray(np.add.reduce(shifted[_EACH_ROW, _OFFSETS], dtype=values.dtype))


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
    lines = line_sums(np.minimum(cv2.dilate(cv2.bitwise_and(fresh, peaks), _WIDE), 1))
    edges: list[PaperEdge] = []
    for _ in range(_MOST_TRIED):
        _, rows, _, (column, slant) = cv2.minMaxLoc(lines)
        if rows < LEAST_ROWS:
            break
        if edge := _examine(strip, empty, paper, in_view, column + 1, float(_SLANTS[slant])):
            edges += [edge] * all(abs(edge.column - other.column) > _SIDE for other in edges)
            if edge.bare and resembles(edge.paper, paper):
                # Whatever lies within half a window of it, on its own paper, is print.
                lines[
                    :,
                    slice(max(0, column - COLUMNS // 2), column)
                    if edge.leads
                    else slice(column, column + COLUMNS // 2),
                ] = 0
        lines[:, max(0, column - 3) : column + 6] = 0
    return edges


def _along(picture: Image, column: float, slant: float, reach: int, every: int = 1) -> Image:
    """The columns around a line, sheared upright."""
    shear = np.array([[every, slant, column - reach - slant * _MIDDLE], [0, 1, 0]])
    return cv2.warpAffine(
        picture, shear, (2 * reach // every + 1, ROWS), None, _SAMPLING, cv2.BORDER_REPLICATE
    )


def _beside(picture: Image, column: float, slant: float) -> Image:
    """The two columns in which a line's near and far sides are sampled."""
    return _along(picture, column, slant, _SIDE, 2 * _SIDE)


def _straighten(strip: Image, column: float, slant: float) -> tuple[float, float, dict[int, int]] | None:
    """A line placed to a fraction of a column, with the step in each row that lies on it."""
    steps = steps_of(_along(strip, column, slant, _SIDE + 1))
    peaks: Image = cv2.reduce(steps, 1, cv2.REDUCE_MAX)
    moments = (cv2.subtract(steps, cv2.repeat(peaks >> 1, 1, 2 * _SIDE + 1)) @ _MOMENTS).tolist()
    heights = peaks.ravel().tolist()
    points = [
        (row - _MIDDLE, moment / mass)
        for row, (mass, moment) in enumerate(moments)
        if heights[row] >= LEAST_STEP
    ]
    for bend in (2 * MOST_BEND, MOST_BEND):
        if len(points) < LEAST_ROWS:
            return None
        offset, more = _fit(points)
        near = [(y, x) for y, x in points if -bend < x - offset - more * y < bend]
        if len(near) == len(points) and bend > MOST_BEND:
            points = [(y, x) for y, x in points if -MOST_BEND < x - offset - more * y < MOST_BEND]
            break
        points = near
    rows = [int(y + _MIDDLE) for y, _ in points]
    return column + offset, slant + more, {row: heights[row] for row in rows}


def _fit(points: list[tuple[float, float]]) -> tuple[float, float]:
    """By least squares: x where y is 0, and its slope."""
    sum_y = sum_x = sum_yy = sum_yx = 0.0
    for y, x in points:
        sum_y, sum_x, sum_yy, sum_yx = sum_y + y, sum_x + x, sum_yy + y * y, sum_yx + y * x
    slant = (len(points) * sum_yx - sum_y * sum_x) / (len(points) * sum_yy - sum_y**2)
    return (sum_x - slant * sum_y) / len(points), slant


def _examine(
    strip: Image, empty: EmptyView, paper: Colour | None, in_view: bool, column: float, slant: float
) -> PaperEdge | None:
    """Plain lists from here on: for two dozen rows they are quicker than arrays."""
    line = _straighten(strip, column, slant)
    if line is None or not _SIDE - 1 <= line[0] <= COLUMNS - _SIDE:
        return None
    column, slant, peaks = line
    sides = _beside(strip, column, slant)
    whole = apart(sides[:, :1], sides[:, 1:]).ravel().tolist()
    rows = [row for row, peak in peaks.items() if whole[row] >= LEAST_STEP and 2 * whole[row] + 1 >= peak]
    if len(rows) < LEAST_ROWS:
        return None
    sharpness = sorted(peaks[row] / whole[row] for row in rows)[len(rows) // 2]
    if sharpness < LEAST_SHARPNESS:
        return None
    changed = _beside(empty.changed(strip), column, slant) > 127
    colours = [tuple(side) for side in np.sort(sides[rows], axis=0)[len(rows) // 2].tolist()]
    familiar = [resembles(colour, paper) for colour in colours]
    if in_view and familiar[0] != familiar[1]:
        side = int(familiar[1])
    else:
        lately = apart(sides, _beside(empty.looks[-1], column, slant)) > np.array(whole)[:, None] // 2
        votes = _vote(changed[rows]) + _vote(lately[rows])
        sheet = ((alike(sides, paper) > 0) & changed).sum(axis=0).tolist() if paper else [0, 0]
        side = _paper_side(colours, familiar, votes, sheet, paper)
    colour, new = colours[side], changed.tolist()
    if max(colour) < _UNLIT or not (familiar[side] or 2 * sum(new[row][side] for row in rows) > len(rows)):
        return None
    same, slight = alike(sides, colour).tolist(), _SAME_PAPER * max(colour)
    crossings = sum(all(same[row]) and all(new[row]) for row in range(ROWS) if whole[row] < slight)
    if crossings > MOST_CROSSINGS or sum(same[row][side] > 0 for row in rows) < LEAST_ROWS:
        return None
    if not resembles(colour, paper, _THE_DECKS):
        inward = _beside(strip, column + (_SIDE + 2) * (2 * side - 1), slant)[rows].sum(axis=2)
        rim, inner = np.sort(inward, axis=0)[len(rows) // 2].tolist()[:: 2 * side - 1]
        if ROUNDED[0] * rim + 3 < inner < ROUNDED[1] * rim:
            return None
    bare = sum(not (new[row][1 - side] or same[row][1 - side]) for row in rows) > MOST_CROSSINGS
    return PaperEdge(side == 0, column, slant, slice(rows[0], rows[-1] + 1), colour, sharpness, bare)


def _vote(new: NDArray[np.bool_]) -> int:
    """1 if much more of the far side is new, -1 if much more of the near side is."""
    near, far = new.sum(axis=0).tolist()
    return round(float(far - near) / len(new))


def _paper_side(
    colours: list[Colour], familiar: list[bool], votes: int, sheet: list[int], paper: Colour | None
) -> int:
    """0 for the near side, 1 for the far. `sheet` is each side's rows of new paper.

    The deck's colour yields only if both the empty view and the last look show it to be a lamp's.
    """
    if familiar[0] != familiar[1] and abs(votes) < 2:
        return int(familiar[1])
    if votes:
        return int(votes > 0)
    if all(familiar) and abs(sheet[0] - sheet[1]) > MOST_CROSSINGS:
        return int(sheet[1] > sheet[0])  # a white glove follows the card, but not all along its edge
    if paper and any(familiar):
        return int(math.dist(colours[1], paper) < math.dist(colours[0], paper))
    return int(sum(colours[1]) > sum(colours[0]))
