"""What a card looks like apart from its index: its paper and its outline."""

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.recognition.index import Index
from smartshoe_vision.tracking.background import CELLS, GRID, above, relief
from smartshoe_vision.tracking.passes import Shot

_SQUARE = 0.88  # how much of its bounding rectangle a card fills; an oval fills 0.79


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
    """The colour of what covers the background, if nothing is printed on it."""
    inside = cv2.erode(shot.mask, np.ones((5, 5), np.uint8), borderValue=(0,))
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


def in_corner(shot: Shot, index: Index, paper: float) -> bool | None:
    """Whether the card ends beside an index, as it does beside its own. None if that is out of view."""
    height, width = shot.image.shape[:2]
    grey, in_view = cv2.cvtColor(shot.thumb, cv2.COLOR_BGR2GRAY), 0
    for side in (-1, 1):
        for far in (1.0, 1.7):
            x, y = index.x + side * far * index.dy, index.y - side * far * index.dx
            places = [(x + down * index.dx, y + down * index.dy) for down in (-0.9, -0.6, -0.3, 0, 0.3)]
            cells = [
                (int(row * GRID[1] / height), int(column * GRID[0] / width))
                for column, row in places
                if 0 <= column < width and 0 <= row < height
            ]
            if len(cells) >= 3:
                if not any(shot.mask[cell] and 0.7 < grey[cell] / (paper + 1) < 1.3 for cell in cells):
                    return True
                in_view += 1
    return False if in_view == 4 else None
