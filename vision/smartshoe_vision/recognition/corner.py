"""Whether an index lies in a corner of its card. One in a joker's art does not count."""

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import Index

# In index sizes.
CLEAR = 1.6  # from an index, beyond which print is not its own
MARGIN = 3.0  # from an index to its card's edge, at the very most
AROUND = 7  # from it, in which print is sought
UNLIKE = 0.2  # share of the paper's level, from which a colour is print, or whatever the card lies on
PRINTED = 0.03  # share of the paper on one side of an index that is the outline of print, if art is there
_PIXELS = 8  # to an index size


def amid_art(image: Image, index: Index) -> bool:
    """Whether the index's own paper runs on above it and on both sides, and is printed on all three."""
    side, (x, y) = 2 * AROUND * _PIXELS, (index.dx / _PIXELS, index.dy / _PIXELS)
    upright = np.array([[y, x, index.x - (x + y) * side / 2], [-x, y, index.y + (x - y) * side / 2]])
    view = cv2.warpAffine(image, upright, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    view = view.reshape(side, side, -1)[..., :3]
    middle, near, far = side // 2, round(CLEAR * _PIXELS), round(MARGIN * _PIXELS)
    paper = np.percentile(
        view[middle - _PIXELS : middle + _PIXELS, middle - _PIXELS : middle + _PIXELS], 80, axis=(0, 1)
    )
    light = (abs(view - paper) < UNLIKE * paper.max()).all(axis=2).astype(np.uint8)
    # Closing bridges the outline of a drawing, and the hull takes in the drawing itself.
    joined = cv2.morphologyEx(light, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    outlines = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    hull = cv2.convexHull(max(outlines, key=cv2.contourArea)) if outlines else None
    if hull is None or cv2.pointPolygonTest(hull, (middle, middle), True) < far:
        return False
    # A white table runs on too. Only print all round shows that it is the card.
    sheet = cv2.erode(cv2.fillConvexPoly(np.zeros_like(light), hull, (1,)), np.ones((3, 3), np.uint8))
    steps = cv2.morphologyEx(view.min(axis=2), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    ink = sheet & (steps > 1.5 * UNLIKE * paper.max())
    sides = np.s_[: middle - near], np.s_[:, : middle - near], np.s_[:, middle + near :]
    return all(np.count_nonzero(ink[part]) > PRINTED * np.count_nonzero(sheet[part]) for part in sides)
