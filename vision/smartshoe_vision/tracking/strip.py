"""The strip of a card that crosses a window, set upright: signs of a second card in it, and of court art."""

import math

import cv2
import numpy as np

from smartshoe_vision.media.sizing import halved
from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import Index
from smartshoe_vision.tracking.background import above

SIZE = 30  # pixels from rank to suit, in the upright view
_BORDER = 8  # dark columns on each side, so that the frame's own edge is not taken for a card's
_CORNER = 10  # pixels by which a rounded corner curves away from its side
_LEANS = (0.0, -0.03, 0.03, -0.06, 0.06, -0.09, 0.09, -0.12, 0.12)


class Strip:
    """`index` may be from another frame of the pass. `paper` is a grey level, `background` the empty view."""

    def __init__(self, grey: Image, index: Index, paper: float, background: Image | None = None) -> None:
        while index.size >= 2 * SIZE:
            grey, index = halved(grey, 1), Index(index.x / 2, index.y / 2, index.dx / 2, index.dy / 2)
        self._level = paper
        if background is not None and (behind := cv2.mean(background)[0]) > 0.3 * paper:
            # A light background would pass for more paper.
            apart = cv2.absdiff(grey, cv2.resize(background, grey.shape[::-1]))
            grey = cv2.min(grey, above(apart, max(0.5 * abs(paper - behind), 0.1 * paper)))
            # On a background as white as the paper, no edge of any card shows.
            self._level = paper if abs(paper - behind) > 0.15 * paper else 1000
        self._view, self._x, self._y = _upright(grey, index)
        self._closed = cv2.morphologyEx(self._view, cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8))
        self._paper = above(self._closed, 0.45 * self._level)
        self._tops = cv2.transpose(self._paper).argmax(axis=1)  # each column's first row of paper
        self._columns = np.flatnonzero(self._paper[self._tops, np.arange(len(self._tops))])

    def margin(self) -> int:
        """Rows of blank paper in view above the rank, if the index is this frame's own."""
        column = min(max(round(self._x), 0), len(self._tops) - 1)
        return int(min(0.4 * SIZE, self._y - 1.05 * SIZE - self._tops[column]))

    def fine_print(self) -> float:
        """The area of thin lines, in index sizes squared. Pips are solid; a court card is all lines."""
        closed, opened = (
            cv2.morphologyEx(self._view, how, np.ones((3, 3), np.uint8))
            for how in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN)
        )
        return cv2.countNonZero(above(cv2.subtract(closed, opened), 0.1 * self._level)) / SIZE**2

    def second_edges(self, margin: int) -> list[float]:
        """Where another card shows, in index sizes along the strip, given the first card's `margin`."""
        if margin < 3 or len(self._columns) < SIZE:
            return []  # with no blank margin in view, print cannot be told from an edge
        return [column / SIZE for column in self._steps() + self._seams(margin)]

    def _steps(self) -> list[int]:
        """One card's top edge is straight. Two that are out of line make a step in it."""
        columns = self._columns[::2]
        tops = self._tops[columns]
        floor = [(columns[0], 10_000), (columns[-1], 10_000)]
        hull = cv2.convexHull(np.vstack([np.column_stack([columns, tops]), floor]).astype(np.int32)).reshape(
            -1, 2
        )
        hull = hull[hull[:, 1] < 10_000]
        hull = hull[hull[:, 0].argsort()]
        dip = tops - np.interp(columns, hull[:, 0], hull[:, 1])
        # A deeper dip is the card's own side, where print runs up to it.
        stepped = (dip >= 2.5) & (tops < tops.min() + SIZE)
        return [int(columns[np.where(stepped, dip, 0).argmax()])] if np.count_nonzero(stepped) >= 4 else []

    def _seams(self, margin: int) -> list[int]:
        """Straight edges down the paper that reach into its margin, as a court card's frame does not."""
        rows = np.minimum(
            self._tops + np.arange(max(2, margin // 3), margin + 1)[:, None], len(self._view) - 1
        )
        # Most frames have a clean margin, which their top rows alone can show.
        depth = min(
            int(np.partition(self._tops[self._columns], -_CORNER)[-_CORNER]) + margin + 3, len(self._view)
        )
        band = np.take_along_axis(self._edges(depth)[0], np.minimum(rows, depth - 1), axis=0)
        if not band.any():
            return []
        starts = np.count_nonzero(
            cv2.dilate(band, np.ones((1, 2 * _CORNER + 1), np.uint8)), axis=0
        ) >= 0.6 * len(band)
        if not starts.any():
            return []
        top = int(np.median(self._tops[starts])) + margin
        edge, inner = self._edges(len(self._view))
        wide, inner = cv2.dilate(edge, np.ones((1, 3), np.uint8))[top:], inner[top:]
        found: list[int] = []
        for lean in _LEANS if len(wide) >= SIZE else ():
            shear = np.array([[1, -lean, 0], [0, 1, 0]], np.float32)
            length, room = (
                np.count_nonzero(
                    cv2.warpAffine(cells, shear, cells.shape[::-1], flags=cv2.INTER_NEAREST), axis=0
                )
                for cells in (wide, inner)
            )
            for column in np.flatnonzero(starts & (length >= 0.8 * room) & (length >= 1.2 * SIZE)).tolist():
                if all(abs(column - other) > _CORNER for other in found):
                    found.append(column)
        return found

    def _edges(self, rows: int) -> tuple[Image, Image]:
        """In the first rows, the upright edges that have paper on both sides, and that paper."""
        inner = cv2.erode(self._paper[:rows], np.ones((3, 9), np.uint8))
        slope = cv2.morphologyEx(
            cv2.blur(self._view[:rows], (1, 3)), cv2.MORPH_GRADIENT, np.ones((1, 3), np.uint8)
        )
        steep = cv2.compare(slope, cv2.convertScaleAbs(self._closed[:rows], alpha=0.05, beta=3), cv2.CMP_GT)
        return cv2.min(steep, inner), inner


def _upright(grey: Image, index: Index) -> tuple[Image, float, float]:
    """The frame turned and scaled so that the index stands upright, and where the index is in it."""
    height, width = grey.shape
    x, y = index.dx / index.size, index.dy / index.size
    # A card travels along a side of the frame, so a small lean of the index is the rolling shutter's shear.
    right = (
        (math.copysign(1, y), 0) if abs(y) > 0.95 else (0, -math.copysign(1, x)) if abs(x) > 0.95 else (y, -x)
    )
    to_view = np.array([[y, -x], [-right[1], right[0]]]) * (SIZE / index.size / (right[0] * y - right[1] * x))
    corners = np.array([[0, 0], [width, 0], [0, height], [width, height]]) @ to_view.T
    border = np.array([_BORDER, 0])
    origin = corners.min(axis=0) - border
    size = np.ceil(corners.max(axis=0) + border - origin).astype(int).tolist()
    place = (to_view @ (index.x, index.y) - origin).tolist()
    return cv2.warpAffine(grey, np.column_stack([to_view, -origin]), size), place[0], place[1]
