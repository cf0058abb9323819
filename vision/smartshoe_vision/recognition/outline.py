"""Tells a blank card, or a smeared one, from an empty view without reading any print."""

import cv2
import numpy as np
from numpy.typing import NDArray

from smartshoe_vision.readings import Image

SIDE = 320  # pixels along the picture's longer side
SHORTEST_EDGE = 24
Contour = NDArray[np.float64]


def shows_outline(image: Image) -> bool:
    """Whether a whole card's four edges show, or one rounded corner between two straight edges."""
    scale = SIDE / max(image.shape[:2])
    shape = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    small = cv2.GaussianBlur(cv2.resize(image, shape, interpolation=cv2.INTER_AREA), (0, 0), 0.8)
    # A coloured cut card can be as grey as the felt, so each colour is tried.
    for plane in cv2.split(small)[:3]:
        darkest, lightest = np.percentile(plane, (1, 99))
        if lightest - darkest < 20:
            continue
        for share in (0.3, 0.5, 0.75):
            light = (plane > darkest + share * (lightest - darkest)).astype(np.uint8)
            contours, _ = cv2.findContours(light, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
            if any(len(c) > 4 * SHORTEST_EDGE and _card_like(c, shape) for c in contours):
                return True
    return False


def shows_marks(grey: Image) -> bool:
    """Whether large dark marks lie within the lightest part of the view, as ink does on a card."""
    small = cv2.resize(grey, (64, 64), interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((19, 19), np.uint8), borderValue=(0,))
    marked = (paper > max(30, 0.7 * paper.max())) & (small < 0.87 * paper - 4)
    return bool(marked.mean() > 0.025)


def _card_like(contour: Image, shape: tuple[int, int]) -> bool:
    points = contour[:, 0].astype(np.float64)
    corners = cv2.approxPolyDP(contour, 0.025 * len(points), True)[:, 0]
    starts = sorted(int(np.abs(points - corner).sum(axis=1).argmin()) for corner in corners)
    twice = np.vstack([points, points])
    ends = [*starts[1:], starts[0] + len(points)]
    sides = [twice[start:end] for start, end in zip(starts, ends, strict=True)]
    edges = [_edge(side, shape) for side in sides]
    if len(edges) == 4 and all(edge is not None for edge in edges):
        lengths = [float(np.linalg.norm(side[-1] - side[0])) for side in sides]
        across, along = sorted((lengths[0] + lengths[2], lengths[1] + lengths[3]))
        return 1.1 < along / across < 1.9
    return any(
        before is not None and after is not None and _rounded(before, after, points)
        for before, after in zip(edges, edges[1:] + edges[:1], strict=True)
    )


def _edge(side: Contour, shape: tuple[int, int]) -> tuple[Contour, float] | None:
    """The line (normal, offset) along a side that is straight and is not the picture's own edge."""
    if len(side) < SHORTEST_EDGE:
        return None
    middle = side[len(side) // 5 : -(len(side) // 5)]
    centre = middle.mean(axis=0)
    if (centre < 2).any() or (centre > np.array(shape) - 3).any():
        return None
    spreads, axes = np.linalg.eigh(np.cov(middle.T))
    if spreads[0] > (0.35 + 0.001 * len(side)) ** 2:
        return None
    return axes[:, 0], float(axes[:, 0] @ centre)


def _rounded(before: tuple[Contour, float], after: tuple[Contour, float], points: Contour) -> bool:
    if abs(before[0] @ after[0]) > 0.25:
        return False
    meeting = np.linalg.solve(np.array([before[0], after[0]]), np.array([before[1], after[1]]))
    return bool(2.5 < np.linalg.norm(points - meeting, axis=1).min() < 20)
