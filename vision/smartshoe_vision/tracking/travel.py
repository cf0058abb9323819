"""The way that a card came and left, from the cells that it covered."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np

from smartshoe_vision.readings import Image, Travel
from smartshoe_vision.tracking.background import CELLS, GRID, brightest
from smartshoe_vision.tracking.passes import SLIDE_STEP, Pass, Shot

OPPOSITE = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}
Vector = tuple[float, float]
# A window is narrower than a card. In index sizes, a window is 2 to 5 across and a card 5 to 10.
WINDOW_ACROSS = 5.5


@dataclass(frozen=True)
class Course:
    travel: Travel = Travel.THROUGH
    came: str | None = None
    left: str | None = None
    slid: bool = False  # over a window, rather than being laid down or shown
    parted: bool = False  # a second card followed before the window had cleared


def footprint(shots: Sequence[Shot]) -> Image:
    """Every cell that the card covered at some time."""
    return reduce(cv2.max, (shot.mask for shot in shots))


def across(mask: Image, shape: tuple[int, ...]) -> float:
    """The narrow side of what a mask covers, in the pixels of a frame of that shape."""
    points = cv2.findNonZero(mask)
    if points is None:
        return 0.0
    pixels = points.reshape(-1, 2) * np.array([shape[1] / GRID[0], shape[0] / GRID[1]])
    return float(min(cv2.minAreaRect(pixels.astype(np.float32))[1]))


def sliding_in(pass_: Pass) -> bool:
    """Whether it grew from one side in several frames, as a card does under a shoe's lip."""
    if not 0 < pass_.step <= SLIDE_STEP:
        return False
    first = pass_.well_in()[0]
    scene = pass_.shots[0].scene
    if first < (1 if pass_.step < 0.02 else 2) or scene is None or scene.busy:
        return False
    # An edge that crosses a window is as long when half way in as when all the way.
    early, full = pass_.shots[first - 1].box, pass_.shots[first].box
    return early[2] >= 0.9 * full[2] >= 9 or early[3] >= 0.9 * full[3] >= 9


def trace(pass_: Pass, index_size: float | None, window: bool | None, usual: str | None) -> Course:
    """`window` says whether cards slide over one, if that is known; `usual` is the side that they come by."""
    if window is False or not 0 < pass_.step <= SLIDE_STEP:
        return Course()
    shots, covered = pass_.shots, footprint(pass_.shots)
    if window is None and not pass_.sensed:
        if index_size is None:
            window = sliding_in(pass_) and pass_.peak >= 0.1 * CELLS
        else:
            window = across(covered, shots[0].image.shape) < WINDOW_ACROSS * index_size
        if not window:
            return Course()
    box = cv2.boundingRect(covered)
    if not box[2]:
        return Course()
    middle = _centre(covered)
    offsets = [_offset(shot, middle, box) for shot in shots]
    part = 0.8 * max(shot.extent for shot in shots)
    full = [place for place, shot in enumerate(shots) if shot.extent >= part]
    coming, going = _mean(offsets[: full[0]]), _mean(offsets[full[-1] + 1 :])
    if coming is None and going is None:
        return Course()
    came, left = _side(coming), _side(going)
    travel = Travel.THROUGH
    if coming and going:
        cosine = (coming[0] * going[0] + coming[1] * going[1]) / (math.hypot(*coming) * math.hypot(*going))
        travel = Travel.BACK if cosine > 0.5 else Travel.THROUGH if cosine < 0 else Travel.UNCLEAR
    elif left is not None and left == usual:
        travel = Travel.BACK if shots[0].scene is None else Travel.UNCLEAR
    if pass_.lapsed or (usual is not None and came == OPPOSITE[usual]):
        travel = Travel.UNCLEAR  # unseen for a while, or a dealt card coming back to the shoe
    parted = _parted(shots[full[0] : full[-1] + 1], came or left or "left", covered)
    return Course(travel, came, left, slid=True, parted=parted)


def _centre(mask: Image) -> Vector:
    x, y, width, height = cv2.boundingRect(mask)
    return x + width / 2, y + height / 2


def _offset(shot: Shot, middle: Vector, box: Sequence[int]) -> Vector:
    """Where a shot's card lies in the footprint, from -0.5 to 0.5 each way."""
    if not shot.cover:
        return 0.0, 0.0
    x, y, width, height = shot.box
    return (x + width / 2 - middle[0]) / box[2], (y + height / 2 - middle[1]) / box[3]


def _mean(offsets: Sequence[Vector]) -> Vector | None:
    if not offsets:
        return None
    x, y = (sum(values) / len(offsets) for values in zip(*offsets, strict=True))
    return (x, y) if math.hypot(x, y) > 0.07 else None


def _side(offset: Vector | None) -> str | None:
    if offset is None:
        return None
    if abs(offset[0]) >= abs(offset[1]):
        return "right" if offset[0] > 0 else "left"
    return "bottom" if offset[1] > 0 else "top"


def _parted(shots: Sequence[Shot], side: str, covered: Image) -> bool:
    """Whether the background showed between two cards, or one had nearly left when another came."""
    axis = 0 if side in ("left", "right") else 1
    box = cv2.boundingRect(covered)
    start, length, breadth = box[axis], box[2 + axis], box[3 - axis]
    if max(shot.cover for shot in shots) < 0.55 * cv2.countNonZero(covered):
        return False  # the paper is too like the background to show a gap

    def pieces(mask: Image) -> int:
        spans = cv2.connectedComponentsWithStats(mask, connectivity=4)[2][1:, 3 - axis]
        return int(np.count_nonzero(spans >= 0.8 * breadth))

    usual = max(1, pieces(covered))  # a bar or a shadow may divide the window itself
    gone_by = 0.0
    for shot in shots:
        near, long = shot.box[axis], shot.box[2 + axis]
        if 0 < long < 0.5 * length:
            end = near + long / 2 - start - length / 2
            if end * gone_by < 0:
                return True
            gone_by = end
        elif long:
            gone_by = 0.0
            if pieces(shot.mask) > usual and pieces(_one_way(shot)) > usual:
                return True
    return False


def _one_way(shot: Shot) -> Image:
    """The covered cells that changed as the paper did. Automatic exposure moves the rest the other way."""
    if shot.scene is None:
        return shot.mask
    now, before = brightest(shot.thumb), brightest(shot.scene.thumb)
    paler = cv2.mean(now, shot.mask)[0] > cv2.mean(before, shot.mask)[0]
    return cv2.min(shot.mask, cv2.compare(now, before, cv2.CMP_GT if paler else cv2.CMP_LT))
