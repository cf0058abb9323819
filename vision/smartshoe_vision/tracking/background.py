"""What the camera sees with no card in view, and how a frame differs from it.

This runs on every frame, so it works on thumbnails of 40 x 30 cells. Light changes a scene smoothly;
a card brings edges that were not there, or covers the scene with something far brighter or darker.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from smartshoe_vision.readings import Image

GRID = (40, 30)
CELLS = GRID[0] * GRID[1]
NOISE = 10  # grey levels that a cell may stray by itself
STRONG = 45  # grey levels: no drift or flicker of the light changes a cell so much at once
OPENS = 14  # changed cells that open a pass
PLAIN, BUSY = 0.025, 0.35  # shares of the cells with an edge: a speck's at most, and a furnished room's
LIT = 40  # grey levels; a darker scene shows no change of exposure
MOST_GAIN, PLAIN_GAIN = 4.0, 1.2  # changes of the light that a busy and a plain scene can tell from a card
_DRIFT, _TREMBLE = 0.07, 0.25  # shares of a cell's level and of its edge, by which it strays
_NEW_EDGE, _GRAIN = 1.5, 0.03  # times the edge that was there, and a share of the level, for one to be new
_NEARER = 0.6  # share of a frame's distance from the empty view, within which the former one is tried
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_FOLLOW_EVERY = 0.1  # seconds between steps after a drifting light
_CREEP = 2.0  # seconds after which a few changed cells are dirt, and not a card


def shrink(frame: Image) -> Image:
    """A frame's thumbnail, in BGR. Sampling first keeps the cost the same for any camera."""
    sampled = cv2.resize(frame, (2 * GRID[0], 2 * GRID[1]), interpolation=cv2.INTER_LINEAR)
    thumb = cv2.resize(sampled, GRID, interpolation=cv2.INTER_AREA)
    return thumb if thumb.ndim == 3 else cv2.cvtColor(thumb, cv2.COLOR_GRAY2BGR)


def brightest(thumb: Image) -> Image:
    """Each cell's greatest channel, so that a coloured card counts as much as a white one."""
    blue, green, red = cv2.split(thumb)
    return cv2.max(cv2.max(blue, green), red)


def relief(thumb: Image) -> Image:
    """How sharply each cell differs from its neighbours."""
    return brightest(cv2.morphologyEx(thumb, cv2.MORPH_GRADIENT, _NEIGHBOURS))


def above(cells: Image, level: float) -> Image:
    return cv2.threshold(cells, level, 255, cv2.THRESH_BINARY)[1]


def share_changed(thumb: Image, other: Image) -> float:
    return cv2.countNonZero(above(brightest(cv2.absdiff(thumb, other)), 3 * NOISE)) / CELLS


def is_plain(thumb: Image) -> bool:
    """No print and no edge is in view, but for a small mark or a speck."""
    return cv2.countNonZero(above(relief(thumb), 2.5 * NOISE)) < PLAIN * CELLS


class Scene:
    """One look of the empty view."""

    def __init__(self, thumb: Image) -> None:
        self.show(thumb)

    def show(self, thumb: Image) -> None:
        self.thumb = thumb
        level, edges = brightest(thumb), relief(thumb)
        # A trembling camera changes the cells that lie on an edge.
        self.tolerance = cv2.addWeighted(level, _DRIFT, edges, _TREMBLE, NOISE)
        self.edge_tolerance = cv2.addWeighted(
            cv2.dilate(edges, _NEIGHBOURS), _NEW_EDGE, level, _GRAIN, _NEW_EDGE * NOISE
        )
        self.busy = cv2.countNonZero(above(edges, 2 * NOISE)) > BUSY * CELLS
        self.lit = cv2.mean(level)[0] > LIT
        self._samples = thumb[::3, ::3].reshape(-1, 3) + np.float32(2)

    def excess(self, thumb: Image) -> Image:
        """By how much each cell differs, beyond what noise or a change of exposure explains."""
        plain = cv2.subtract(brightest(cv2.absdiff(thumb, self.thumb)), self.tolerance)
        if not self.lit or cv2.countNonZero(plain) < OPENS / 2 + 1:
            return plain
        ratios = np.sort((thumb[::3, ::3].reshape(-1, 3) + np.float32(2)) / self._samples, axis=0)
        gains = ratios[len(ratios) // 2].tolist()
        most = MOST_GAIN if self.busy else PLAIN_GAIN
        if not all(1 / most < gain < most for gain in gains):
            return plain
        relit = cv2.transform(self.thumb, np.diag(gains))
        fitted = cv2.subtract(brightest(cv2.absdiff(thumb, relit)), self.tolerance)
        return fitted if cv2.countNonZero(fitted) < cv2.countNonZero(plain) else plain

    def new_edges(self, thumb: Image, mask: Image) -> int:
        """How many changed cells lie on an edge that the empty view lacks."""
        return cv2.countNonZero(cv2.min(cv2.subtract(relief(thumb), self.edge_tolerance), mask))


@dataclass(slots=True)
class Change:
    """How one frame differs from the empty view."""

    scene: Scene
    excess: Image
    mask: Image
    cover: int  # changed cells

    def stronger_than(self, level: float) -> int:
        return cv2.countNonZero(above(self.excess, level))


def _change(scene: Scene, thumb: Image) -> Change:
    excess = scene.excess(thumb)
    return Change(scene, excess, above(excess, 0), cv2.countNonZero(excess))


class Background:
    """The empty view, and the one before it, in case what replaced it proves to be a card."""

    def __init__(self, thumb: Image) -> None:
        self.scene = Scene(thumb)
        self.former: Scene | None = None
        self._followed = self._clean = -np.inf

    def compare(self, thumb: Image) -> Change:
        change = _change(self.scene, thumb)
        if self.former is not None and change.cover:
            apart = cv2.norm(thumb, self.former.thumb, cv2.NORM_L1)
            if apart < _NEARER * cv2.norm(thumb, self.scene.thumb, cv2.NORM_L1):
                before = _change(self.former, thumb)
                if before.stronger_than(STRONG) < OPENS and before.cover < change.cover:
                    return before
        return change

    def unchanged(self, thumb: Image, time: float) -> bool:
        """The quick answer for most idle frames."""
        due = time - self._followed >= _FOLLOW_EVERY
        if cv2.norm(thumb, self.scene.thumb, cv2.NORM_INF) > (NOISE / 2 if due else NOISE):
            return False
        self._clean = time
        return True

    def follow(self, thumb: Image, change: Change, time: float) -> None:
        """Take an empty frame's light, but not the few cells where a card's edge may be creeping in."""
        if change.scene is not self.scene:
            self.scene, self.former = change.scene, None
        if time - self._followed >= _FOLLOW_EVERY:
            weight = min(1.0, 0.3 + time - self._followed)
            blend = cv2.addWeighted(thumb, weight, self.scene.thumb, 1 - weight, 0)
            if not change.cover:
                self._clean = time
            elif time - self._clean < _CREEP:
                blend = cv2.copyTo(self.scene.thumb, cv2.dilate(change.mask, _NEIGHBOURS), blend)
            self.scene.show(blend)
            self._followed = time

    def adopt(self, thumb: Image, former: Scene | None) -> None:
        self.scene, self.former = Scene(thumb), former
