"""What a card looks like apart from its index: its paper, its outline, and a second card's edge on it."""

import math

import cv2
import numpy as np

from smartshoe_vision.backdrop import CELLS, above, relief
from smartshoe_vision.deck import Colour
from smartshoe_vision.index import Index
from smartshoe_vision.passes import Shot
from smartshoe_vision.readings import Image
from smartshoe_vision.sizing import halved

_SQUARE = 0.88  # how much of its bounding rectangle a card fills; an oval fills 0.79
_SEAM_SIZE = 30.0  # pixels from rank to suit, at which edges are sought
_BORDER = 8  # dark columns on each side, so that the frame's own edge is not taken for a card's


def paper_colour(frame: Image, index: Index) -> Colour:
    """The colour of the paper around an index."""
    reach = max(2, round(0.6 * index.size))
    x = min(max(round(index.x), 0), frame.shape[1] - 1)
    y = min(max(round(index.y), 0), frame.shape[0] - 1)
    step = max(1, reach // 6)
    patch = frame[max(0, y - reach) : y + reach : step, max(0, x - reach) : x + reach : step]
    pixels = patch.reshape(patch.shape[0] * patch.shape[1], -1)
    chosen = pixels[np.argsort(pixels.sum(axis=1))[len(pixels) * 2 // 3]].tolist()
    blue, green, red = chosen * (3 // len(chosen))
    return blue, green, red


def paper_cells(thumb: Image, paper: Colour) -> Image:
    low, high = np.array(paper) * 0.7 - 8, np.array(paper) * 1.3 + 8
    return cv2.inRange(thumb, low, high)


def blank_colour(shot: Shot) -> Colour | None:
    """The colour of what covers the backdrop, if nothing is printed on it."""
    inside = cv2.erode(shot.mask, np.ones((5, 5), np.uint8))
    cells = cv2.countNonZero(inside)
    if (
        cells < 0.03 * CELLS
        or cv2.countNonZero(cv2.min(above(relief(shot.thumb), 25), inside)) > 0.03 * cells
    ):
        return None
    blue, green, red, _ = cv2.mean(shot.thumb, inside)
    return blue, green, red


def card_shaped(shot: Shot, printed: bool) -> bool:
    """Whether the change is a solid rectangle, or holds one in a single colour, as a card in a hand is."""
    height, width = shot.image.shape[:2]
    size = 160, max(1, round(160 * height / width))
    changed = cv2.resize(shot.mask, size, interpolation=cv2.INTER_NEAREST)
    # Anything half out of view has straight sides, so a small thing must be seen whole.
    if _holds_rectangle(changed, clear_of_edge=shot.cover < 0.25 * CELLS):
        return True
    small = cv2.resize(shot.image, size, interpolation=cv2.INTER_AREA)
    small = small if small.ndim == 3 else cv2.cvtColor(small, cv2.COLOR_GRAY2BGR)
    pixels = small[changed > 0][::7].astype(np.int16)
    if printed and shot.scene is not None and not shot.scene.busy and len(pixels):
        # Print on something white and new is a card, however the fingers break its outline.
        floor = max(0.7 * float(pixels.max()), float(np.percentile(shot.scene.thumb, 75)) + 15)
        if 7 * np.count_nonzero(pixels.min(axis=1) > floor) >= 0.025 * changed.size:
            return True
    for tried in range(4):
        if len(pixels) < 10:
            break
        # A back's white border is the lightest of its colours, but seldom the commonest.
        bins = (pixels // 32) @ (64, 8, 1)
        chosen = (
            bins[np.argsort(pixels.min(axis=1))[-len(bins) // 30]]
            if tried == 0
            else np.bincount(bins).argmax()
        )
        colour = np.median(pixels[bins == chosen], axis=0)
        alike = cv2.inRange(small, colour - 25.0, colour + 25.0)
        if _holds_rectangle(alike, clear_of_edge=True, changed=changed):
            return True
        pixels = pixels[np.abs(pixels - colour).max(axis=1) > 25]
    return False


def _holds_rectangle(mask: Image, clear_of_edge: bool, changed: Image | None = None) -> bool:
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        hull = cv2.convexHull(outline)
        area = cv2.contourArea(hull)
        if area < 0.025 * mask.size:
            continue
        narrow, long = sorted(cv2.minAreaRect(hull)[1])
        points = outline.reshape(-1, 2)
        at_edge = np.count_nonzero((points == 0) | (points == np.array(mask.shape[::-1]) - 1))
        if (
            long > 2.5 * narrow
            or area < _SQUARE * narrow * long
            or (clear_of_edge and at_edge > 0.5 * narrow)
        ):
            continue
        if changed is not None:  # a whole card, and not a patch of the room that a person has uncovered
            inside = cv2.fillConvexPoly(np.zeros_like(mask), hull, (255,))
            if not 1.15 < long / narrow < 1.8 or cv2.mean(changed, inside)[0] < 0.6 * 255:
                continue
        # A thumb may break the outline, but most of it must be there.
        rim = cv2.polylines(np.zeros_like(mask), [hull], True, (255,))
        traced = cv2.countNonZero(cv2.min(rim, cv2.dilate(mask, np.ones((5, 5), np.uint8))))
        if traced >= 0.8 * cv2.countNonZero(rim):
            return True
    return False


def seams(grey: Image, index: Index, backdrop: Image | None = None) -> list[float]:
    """Where a straight edge runs down the paper from the card's top edge, as a second card's does.

    A court card's frame is as straight, but stops short of the margin. `index` may be from another frame
    of the pass: only its size, its direction and its distance from the card's top edge matter.
    `backdrop` is the empty view, in grey and at any size.
    """
    grey, index = _coarse(grey, index)
    if backdrop is not None and cv2.mean(backdrop)[0] > 0.25 * cv2.minMaxLoc(grey)[1]:
        # A light backdrop would pass for more paper.
        apart = cv2.absdiff(grey, cv2.resize(backdrop, grey.shape[::-1]))
        grey = cv2.min(grey, above(apart, 0.2 * cv2.minMaxLoc(apart)[1]))
    view, top = _upright(grey, index)
    level = cv2.minMaxLoc(view)[1]
    # The margin above the rank is blank on any card, so there must be an edge in it to begin with.
    margin = view[: max(0, top - round(0.1 * _SEAM_SIZE))]
    if (
        len(margin) < 2
        or cv2.reduce(_edges(margin, level)[0], 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S).max() < 2 * 255
    ):
        return []
    edge, inner = _edges(view, level)
    reach = round(0.35 * _SEAM_SIZE)  # a rounded corner curves away from its side by this much
    wide = cv2.dilate(edge, np.ones((1, 3), np.uint8))[top:]
    rows = len(wide)
    if rows < _SEAM_SIZE:
        return []
    found: list[float] = []
    for lean in (0.0, -0.03, 0.03, -0.06, 0.06, -0.09, 0.09):
        shear = np.array([[1, -lean, 0], [0, 1, 0]], np.float32)
        lines = cv2.warpAffine(wide, shear, wide.shape[::-1], flags=cv2.INTER_NEAREST)
        ground = cv2.warpAffine(inner[top:], shear, wide.shape[::-1], flags=cv2.INTER_NEAREST)
        length, room = np.count_nonzero(lines, axis=0), np.count_nonzero(ground, axis=0)
        for column in np.nonzero((length >= 0.85 * room) & (length >= 1.7 * _SEAM_SIZE))[0].tolist():
            near = slice(max(0, column - reach), column + reach)
            if _reaches_top(edge[:top, near], inner[:top, near]) and all(
                abs(column - x) > reach for x in found
            ):
                found.append(column)
    return [column / _SEAM_SIZE for column in found]


def fine_print(grey: Image, index: Index) -> float:
    """The area of thin lines in view, in index sizes squared. Pips are solid; a court card is all lines."""
    view = _upright(*_coarse(grey, index))[0]
    closed = cv2.morphologyEx(view, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    opened = cv2.morphologyEx(view, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    return cv2.countNonZero(above(cv2.subtract(closed, opened), 0.1 * cv2.minMaxLoc(view)[1])) / _SEAM_SIZE**2


def _coarse(grey: Image, index: Index) -> tuple[Image, Index]:
    while index.size >= 2 * _SEAM_SIZE:
        grey = halved(grey, 1)
        index = Index(index.x / 2, index.y / 2, index.dx / 2, index.dy / 2)
    return grey, index


def _edges(view: Image, level: float) -> tuple[Image, Image]:
    """The upright edges that have paper on both sides, and that paper. `level` is its brightness."""
    closed = cv2.morphologyEx(view, cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8))
    inner = cv2.erode(above(closed, 0.45 * level), np.ones((3, 9), np.uint8))
    slope = cv2.morphologyEx(cv2.blur(view, (1, 3)), cv2.MORPH_GRADIENT, np.ones((1, 3), np.uint8))
    return cv2.min(
        cv2.compare(slope, cv2.convertScaleAbs(closed, alpha=0.05, beta=3), cv2.CMP_GT), inner
    ), inner


def _reaches_top(edge: Image, paper: Image) -> bool:
    """Whether an edge shows in the first rows of paper, and in most rows from there down."""
    rows = np.nonzero(np.count_nonzero(paper, axis=1) > paper.shape[1] // 2)[0]
    if len(rows) < 5:
        return False
    marked = edge[rows].any(axis=1)
    return bool(marked[:3].any() and marked.mean() >= 0.7)


def _upright(grey: Image, index: Index) -> tuple[Image, int]:
    """The frame turned and scaled so that the index stands upright, and the row of the rank's top."""
    height, width = grey.shape
    scale = _SEAM_SIZE / index.size
    down = np.array([index.dx, index.dy]) / index.size
    # The card travels along a side of the frame, so a lean of the index is the rolling shutter's shear.
    right = (
        np.array([math.copysign(1, down[1]), 0])
        if abs(down[1]) > 0.7
        else np.array([0, -math.copysign(1, down[0])])
    )
    if np.abs(down).max() < 0.95:  # too much for a shear: the camera is turned
        right = np.array([down[1], -down[0]])
    to_view = np.linalg.inv(np.column_stack([right, down])) * scale
    corners = np.array([[0, 0], [width, 0], [0, height], [width, height]]) @ to_view.T
    origin = corners.min(axis=0) - (_BORDER, 0)
    size = np.ceil(corners.max(axis=0) + np.array([_BORDER, 0]) - origin).astype(int).tolist()
    view = cv2.warpAffine(grey, np.column_stack([to_view, -origin]), size)
    top = (to_view @ (index.x, index.y) - origin)[1] - 0.95 * _SEAM_SIZE
    return view, max(0, round(top))
