"""The frames of one card's pass, kept within a fixed amount of memory."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2

from smartshoe_vision.readings import Image
from smartshoe_vision.tracking.background import CELLS, GRID, NOISE, Scene, above, share_changed

MOST_SHOTS, FEWEST_SHOTS, MOST_BYTES = 48, 10, 30_000_000
SLIDE_STEP = 0.11  # seconds between frames, beyond which a slide cannot be followed
_WELL_IN = 0.62  # of the pass's greatest extent
_STRIDE = 0.7  # windows between two looks, so that any index is whole in one of them
_MOST_PARTS = 5
_LONGEST_CROSSING = 0.2  # seconds
_REFRESH = 0.5  # seconds; a resting card is kept again, as focus may have settled


@dataclass(slots=True, eq=False)
class Shot:
    """One frame of a pass."""

    image: Image
    time: float
    thumb: Image
    mask: Image  # the cells that the card covers
    cover: int
    scene: Scene | None  # what it covers; None if the empty view has not been seen yet
    box: tuple[int, int, int, int] = (0, 0, *GRID)  # around the mask, once the shot is kept
    novelty: float = 0.0  # how far it differs from the shot before
    still: bool = False  # the card had not moved since the shot before
    moving: float = 0.0  # seconds of movement since the pass began
    looked: bool = False

    def outline(self) -> None:
        x, y, width, height = cv2.boundingRect(self.mask)
        self.box = x, y, width, height

    @property
    def extent(self) -> int:
        """Cells in its box. Unlike `cover`, this counts dark print over a dark background."""
        return self.box[2] * self.box[3]

    @property
    def edges(self) -> int:
        return self.scene.new_edges(self.thumb, self.mask) if self.scene else self.cover


class Pass:
    def __init__(self, time: float) -> None:
        self.started = self.ended = self.moved = time
        self.shots: list[Shot] = []
        self.peak = 0  # the most cells covered
        self.contrast = 0.0  # how far the card stands out from the background
        self.step = 0.0  # the shortest time between two frames
        self.lapsed = False  # frames were lost while it moved
        self.sensed = False  # the beam saw it
        self._energy = 0.0
        self._widest = 0  # the greatest extent
        self._rate = 0.0  # the fastest that the extent has changed, in cells a second
        self._examined = time  # `ended` also counts frames that were skipped

    @property
    def crossing(self) -> float:
        """Seconds that the card takes to cross the window, at the fastest that it has been seen to move."""
        return self._widest / self._rate if self._rate else 0.0

    def add(self, shot: Shot, excess: Image | None = None) -> None:
        """Keep a frame unless it repeats the last. `excess` is how far each cell is from the background."""
        gap, self.ended = shot.time - self.ended, shot.time
        since, self._examined = shot.time - self._examined, shot.time
        if excess is not None:
            if (energy := cv2.sumElems(excess)[0]) > self._energy:
                self._energy, self.contrast = energy, energy / shot.cover
            # What differs far less than the card does is its shadow, or the camera's answer to it.
            shot.mask = above(excess, 0.3 * self.contrast)
            shot.cover = cv2.countNonZero(shot.mask)
        self.peak = max(self.peak, shot.cover)
        shot.outline()
        self._widest = max(self._widest, shot.extent)
        if self.shots:
            last = self.shots[-1]
            self.step = min(self.step or gap, gap)
            shot.still = cv2.norm(shot.thumb, last.thumb, cv2.NORM_INF) <= 2.5 * NOISE
            if not shot.still:
                self.moved = shot.time
                self._rate = max(self._rate, abs(shot.extent - last.extent) / max(since, 1e-4))
                if gap > max(0.15, 5 * self.step) and share_changed(shot.thumb, last.thumb) > 0.1:
                    self.lapsed = True
            # Blank paper looks still as it slides, and may bear a second card's faint edge.
            sliding = not shot.still or shot.time - self.moved < min(self.crossing, _LONGEST_CROSSING)
            if not sliding and last.still and shot.time - last.time < _REFRESH:
                return
            shot.novelty = cv2.norm(shot.thumb, last.thumb, cv2.NORM_L1)
            shot.moving = last.moving + since * sliding
        self.shots.append(shot)
        if len(self.shots) > min(MOST_SHOTS, max(FEWEST_SHOTS, MOST_BYTES // shot.image.nbytes)):
            self._thin()

    def _thin(self) -> None:
        """Drop the shot that its neighbours make least missed."""
        losses = [one.novelty + following.novelty for one, following in pairwise(self.shots[1:])]
        place = 1 + losses.index(min(losses))
        dropped = self.shots.pop(place)
        self.shots[place].novelty += dropped.novelty

    def rebase(self, scene: Scene) -> None:
        """Outline every shot afresh, now that the true background has been seen."""
        excesses = [scene.excess(shot.thumb) for shot in self.shots]
        fullest = max(excesses, key=lambda excess: cv2.sumElems(excess)[0])
        self.contrast = cv2.sumElems(fullest)[0] / max(1, cv2.countNonZero(fullest))
        for shot, excess in zip(self.shots, excesses, strict=True):
            shot.scene, shot.mask = scene, above(excess, 0.3 * self.contrast)
            shot.cover = cv2.countNonZero(shot.mask)
            shot.outline()
        self.peak = self.fullest().cover

    def discount(self, excess: Image) -> None:
        """Leave out the cells that still differ now that the card has gone, such as a crumb on the window."""
        stale = above(excess, 0.3 * self.contrast)
        if 0 < cv2.countNonZero(stale) < 0.1 * self.peak:
            for shot in self.shots:
                shot.mask = cv2.subtract(shot.mask, stale)
                shot.outline()

    def well_in(self) -> tuple[int, int]:
        """The first and last shots in which most of the card, or of the window, is in view."""
        extents = [shot.extent for shot in self.shots]
        enough = _WELL_IN * max(extents)
        places = [place for place, extent in enumerate(extents) if extent >= enough]
        return places[0], places[-1]

    def spread(self) -> list[Shot]:
        """A few shots that between them show every part of the card."""
        first, last = self.well_in()
        shots = self.shots
        start, length = shots[first].moving, shots[last].moving - shots[first].moving
        # How fast it came in or left says how many windows' lengths lie between.
        rates = [
            (inner.extent - outer.extent) / abs(inner.moving - outer.moving)
            for inner, outer in ((shots[first], shots[0]), (shots[last], shots[-1]))
            if inner.moving != outer.moving
        ]
        if rates:
            windows = length * max(rates) / max(shot.extent for shot in shots)
            parts = min(_MOST_PARTS, max(2, math.ceil(windows / _STRIDE)))
        else:
            parts = min(_MOST_PARTS, max(2, (last - first) // 2))
        inside = shots[first : last + 1]
        between = (
            min(inside, key=lambda shot: abs(shot.moving - start - length * part / parts))
            for part in range(1, parts)
        )
        return list(dict.fromkeys((shots[first], *between, shots[last])))

    def beside(self, shot: Shot, offsets: Sequence[int] = (1, 2)) -> Iterator[Shot]:
        """The shots nearest to one, where its index is likeliest to show again."""
        place = self.shots.index(shot)
        outward = -1 if 2 * place < len(self.shots) else 1
        for offset in (sign * far for far in offsets for sign in (outward, -outward)):
            if 0 <= place + offset < len(self.shots):
                yield self.shots[place + offset]

    def by_promise(self) -> list[Shot]:
        """Every shot that could hold an index: at rest first, and then evenly through the pass."""
        enough = [shot for shot in self.shots if shot.cover >= min(0.15 * self.peak, 0.05 * CELLS)]
        # Reversing the bits of each place visits the halves, then the quarters, and so on.
        order = sorted(range(len(enough)), key=lambda place: f"{place + 1:08b}"[::-1])
        return sorted((enough[place] for place in order), key=lambda shot: not shot.still)

    def fullest(self) -> Shot:
        return max(self.shots, key=lambda shot: shot.cover)
