"""What a laid or shown card looks like apart from its index: its paper and its outline."""

import math

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.recognition.index import Index
from smartshoe_vision.tracking.background import CELLS, above, relief

SQUARE = 0.88  # share of its bounding rectangle that a card fills; an oval fills 0.79
SMALL_SQUARE = 0.93  # the same, for a small change: a head that is a few cells wide looks squarer than it is
SMALLEST = 0.025  # share of the view; a smaller card could not be read
TRACED = 0.8  # share of an outline that must show; a thumb may hide the rest
CARD_SHAPE = (1.15, 1.8)  # long side to short, at any slant at which it could be read
SAME_COLOUR = 25.0  # grey levels
SAME_SIZE = 0.75  # share of one card's width, from which a thing may be another
NARROWEST = 5.0  # index sizes across a card, even with a jumbo index
BLANK = 0.03  # share of a blank card that may seem printed, for dirt
WHITEST = 0.7  # share of the brightest new level, from which a place is paper
SOLID = 0.6  # share of a card's outline that must have changed
STRIP = 2.5  # long side to short, beyond which a shape is a sleeve or a stripe
_WIDTH = 160  # pixels, at which shapes are sought
_COLOURS = 4  # tried, for a card in a hand: its border, its back, skin and a sleeve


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


def blank_colour(thumb: Image, mask: Image) -> Colour | None:
    """The colour of what covers the background, if nothing is printed on it."""
    inside = cv2.erode(mask, np.ones((5, 5), np.uint8), borderValue=(0,))
    cells = cv2.countNonZero(inside)
    if (
        cells < SMALLEST * CELLS
        or cv2.countNonZero(cv2.min(above(relief(thumb), SAME_COLOUR), inside)) > BLANK * cells
    ):
        return None
    blue, green, red, _ = cv2.mean(thumb, inside)
    return blue, green, red


def _small(frame: Image, mask: Image) -> tuple[Image, Image]:
    size = _WIDTH, max(1, round(_WIDTH * frame.shape[0] / frame.shape[1]))
    small = cv2.resize(frame, size, interpolation=cv2.INTER_AREA)
    small = small if small.ndim == 3 else cv2.cvtColor(small, cv2.COLOR_GRAY2BGR)
    return small, cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST)


def shows_new_paper(frame: Image, mask: Image, empty: Image) -> bool:
    """Whether enough of the change is white and lighter than the room, however fingers break its outline."""
    small, changed = _small(frame, mask)
    pixels = small[changed > 0]
    floor = max(WHITEST * float(pixels.max(initial=0)), float(np.percentile(empty, 75)) + SAME_COLOUR / 2)
    return bool(np.count_nonzero(pixels.min(axis=1) > floor) >= SMALLEST * changed.size)


def card_outlines(frame: Image, mask: Image) -> list[Image]:
    """The solid rectangles in a change, and those of one colour within it, as a card in a hand is."""
    small, changed = _small(frame, mask)
    # Anything half out of view has straight sides, so a small thing must be seen whole.
    found = _rectangles(changed, clear_of_edge=cv2.countNonZero(mask) < CELLS / 4)
    pixels = small[changed > 0][::7].astype(np.int16)
    for tried in range(_COLOURS):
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
        found += _rectangles(cv2.inRange(small, colour - SAME_COLOUR, colour + SAME_COLOUR), True, changed)
        pixels = pixels[np.abs(pixels - colour).max(axis=1) > SAME_COLOUR]
    return [np.asarray(hull * (frame.shape[1] / _WIDTH), np.float32) for hull in found]


def _rectangles(mask: Image, clear_of_edge: bool, changed: Image | None = None) -> list[Image]:
    found = []
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        hull = cv2.convexHull(outline)
        area = cv2.contourArea(hull)
        if area < SMALLEST * mask.size:
            continue
        narrow, long = sorted(cv2.minAreaRect(hull)[1])
        points = outline.reshape(-1, 2)
        at_edge = np.count_nonzero((points == 0) | (points == np.array(mask.shape[::-1]) - 1))
        if (
            long > STRIP * narrow
            or area < (SQUARE if changed is not None or not clear_of_edge else SMALL_SQUARE) * narrow * long
            or (clear_of_edge and at_edge > narrow / 2)
        ):
            continue
        if changed is not None:  # a whole card, and not a patch of the room that a person has uncovered
            inside = cv2.fillConvexPoly(np.zeros_like(mask), hull, (255,))
            if (
                not CARD_SHAPE[0] < long / narrow < CARD_SHAPE[1]
                or cv2.mean(changed, inside)[0] < SOLID * 255
            ):
                continue
        rim = cv2.polylines(np.zeros_like(mask), [hull], True, (255,))
        if cv2.countNonZero(
            cv2.min(rim, cv2.dilate(mask, np.ones((5, 5), np.uint8)))
        ) >= TRACED * cv2.countNonZero(rim):
            found.append(hull)
    return found


def is_whole(outline: Image, frame: Image | None, any_shape: bool = False) -> bool:
    """Whether it has a card's proportions, and lies wholly in view."""
    assert frame is not None
    narrow, long = sorted(cv2.minAreaRect(outline)[1])
    x, y, wide, high = cv2.boundingRect(outline)
    rim = frame.shape[1] / _WIDTH
    inside = min(x, y) > 0 and x + wide < frame.shape[1] - rim and y + high < frame.shape[0] - rim
    return bool(inside and (any_shape or CARD_SHAPE[0] < long / narrow < CARD_SHAPE[1]))


def shows_another(outlines: list[Image], indices: list[Index], frame: Image | None) -> bool:
    """Whether a card's outline lies apart from these indices' own, or holds more than their one card."""
    first = indices[0]
    outlines = [outline for outline in outlines if is_whole(outline, frame, any_shape=True)]
    boxes = [cv2.minAreaRect(outline) for outline in outlines]
    own = [
        box
        for box in boxes
        if cv2.pointPolygonTest(cv2.boxPoints(box), (first.x, first.y), True) > -first.size / 2
    ]
    for box in sorted(own, key=lambda box: min(box[1]))[-1:]:
        corner = max(3 * first.size, 0.4 * min(box[1]))  # within which of a corner an index lies
        if any(np.hypot(*(cv2.boxPoints(box) - (index.x, index.y)).T).min() > corner for index in indices):
            return True
    # An arm can be as square as a card, but is seldom also as large and wholly in view.
    narrowest = SAME_SIZE * max((min(box[1]) for box in own), default=NARROWEST * first.size)
    return any(
        box not in own
        and min(box[1]) > narrowest
        and is_whole(outline, frame)
        and not any(cv2.pointPolygonTest(cv2.boxPoints(one), box[0], False) > 0 for one in own)
        and (own or math.dist(box[0], (first.x, first.y)) > SAME_SIZE * max(box[1]))
        for outline, box in zip(outlines, boxes, strict=True)
    )
