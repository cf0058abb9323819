"""The frames of one laid or shown card, kept within a fixed amount of memory, and what their shapes say."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.recognition.index import Index, to_grey
from smartshoe_vision.tracking import shapes
from smartshoe_vision.tracking.background import (
    CELLS,
    NOISE,
    OPENS,
    STRONG,
    Change,
    above,
    brightest,
    is_plain,
)
from smartshoe_vision.tracking.track import CardCount, Course, Shot, Track

MOST_VIEWS, FEWEST_VIEWS, MOST_BYTES = 32, 8, 24_000_000
STILL = 2.5 * NOISE  # grey levels within which a view has not changed
REFRESH = 0.5  # seconds; a resting card is kept again, as the focus may have settled
SHADOW = 0.3  # share of a card's own contrast, below which a change is its shadow or the camera's answer
FILLS = 0.6  # share of the view that a card too close for its outline to show covers
UNLIT = 0.22  # share of paper's level; dimming the room's lamps leaves more
SMALLEST = 0.02  # share of the view, below which a card could not be read
CORNER = 1 / 7  # share of the view that a card's corner covers, in a first frame
PRINTED = 0.5  # the finder's belief that print is in view
SHOWN_FOR = 0.3  # seconds for which an unread card must be held, to be more than the same card turning
AS_SHARP = 0.85  # share of a read frame's sharpness, below which a card is unread only for being blurred


@dataclass(frozen=True)
class ProbeResult:
    """What the networks saw in one frame."""

    indices: list[Index]  # as filmed, and only if very like an index
    paper: Colour | None  # around the first of them
    printed: float


@dataclass(eq=False)
class Snapshot(Shot):
    change: Change = field(kw_only=True)
    finding: ProbeResult | None = None

    @cached_property
    def contrast(self) -> float:
        return float(cv2.sumElems(self.change.excess)[0] / max(1, self.change.cover))

    @cached_property
    def mask(self) -> Image:
        return above(self.change.excess, SHADOW * self.contrast)

    @cached_property
    def cover(self) -> int:
        return cv2.countNonZero(self.mask)

    @cached_property
    def edges(self) -> int:
        return self.change.scene.new_edges(self.small, self.mask)

    @property
    def opens(self) -> bool:
        return self.change.cover >= OPENS and (
            self.change.stronger_than(STRONG) >= OPENS or self.edges >= OPENS
        )

    @property
    def uncovers(self) -> bool:
        """Whether it is plain, and so much darker than the background that this must have been paper."""
        level, before = cv2.mean(brightest(self.small))[0], brightest(self.change.scene.thumb)
        paler = cv2.countNonZero(above(cv2.subtract(before, brightest(self.small)), STRONG))
        return paler >= CORNER * CELLS and level < UNLIT * float(before.max()) and is_plain(self.small)

    @cached_property
    def outlines(self) -> list[Image]:
        """Of whatever is new and has a card's shape, in the frame's pixels."""
        assert self.image is not None
        return (
            shapes.card_outlines(self.image, self.mask)
            if self.cover >= SMALLEST * CELLS and self.edges >= OPENS
            else []
        )

    def card_like(self, printed: float) -> bool:
        """Whether what is new could be a card with no index: a joker, a back, a blank or a smear."""
        assert self.image is not None
        scene = self.change.scene
        if self.edges < OPENS:
            # Either the light, or something blank that hides the whole view.
            apart = cv2.mean(brightest(cv2.absdiff(self.small, scene.thumb)))[0]
            return self.cover >= FILLS * CELLS and apart >= 1.5 * STRONG and is_plain(self.small)
        if self.cover >= FILLS * CELLS or self.outlines:
            return True
        return (
            printed >= PRINTED
            and not scene.busy
            and shapes.shows_new_paper(self.image, self.mask, scene.thumb)
        )

    @cached_property
    def sharpness(self) -> float:
        assert self.image is not None
        grey = cv2.resize(to_grey(self.image), (320, 240), interpolation=cv2.INTER_AREA)
        steps, whole = (
            cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) for side in (2, 9)
        )
        inside = cv2.resize(self.mask, (320, 240), interpolation=cv2.INTER_NEAREST) > 0
        return (
            float(np.percentile(steps[inside], 99) / (np.percentile(whole[inside], 99) + 1))
            if inside.any()
            else 0.0
        )


class Appearance:
    def __init__(self) -> None:
        self.views: list[Snapshot] = []
        self.started = self.moved = -math.inf
        self.lapsed = False
        self._fullest: Snapshot | None = None

    def add(self, view: Snapshot) -> Snapshot:
        """Keep a frame. If it only repeats the last, that one is returned."""
        last = self.views[-1] if self.views else None
        if last is None:
            self.started = view.time
        if last is None or cv2.norm(view.small, last.small, cv2.NORM_INF) > STILL:
            self.moved = view.time
        elif len(self.views) > 1 and view.time - last.time < REFRESH + (last.time - self.moved):
            last.until = view.time
            return last
        assert view.image is not None
        view.image = view.image.copy()  # a camera may write its next frame over this one
        self.views.append(view)
        if self._fullest is None or view.cover * view.contrast > self._fullest.cover * self._fullest.contrast:
            self._fullest = view
        if len(self.views) > min(MOST_VIEWS, max(FEWEST_VIEWS, MOST_BYTES // view.image.nbytes)):
            self._thin()
        return view

    def _thin(self) -> None:
        """Drop the frame that its neighbours make least missed."""
        views = self.views
        losses = [
            (view.finding is not None, cv2.norm(before.small, after.small, cv2.NORM_L1))
            for before, view, after in zip(views, views[1:], views[2:], strict=False)
        ]
        del views[1 + losses.index(min(losses))]

    def cleared(self, view: Snapshot) -> bool:
        """Whether the empty view is back, though perhaps in another light, or with a crumb on it."""
        fullest = self._fullest
        assert fullest is not None
        few = max(
            OPENS - 4, SMALLEST * fullest.cover
        )  # fewer than open a pass, so that a wavering edge does not
        faint = view.change.stronger_than(fullest.contrast / 2) < few
        return view.change.cover < few or (faint and view.edges < max(few, SHADOW / 2 * fullest.edges))

    def track(self, course: Course, scenery: Snapshot | None) -> Track | None:
        """`scenery` is the last frame, if that is to be the empty view from now on."""
        views = [view for view in self.views if view is not scenery]
        if not views or (course is Course.UNPROVEN and scenery):
            return None
        return Track(course, self.started, views[-1].until, shots=list(views), interrupted=self.lapsed)


def count_cards(views: list[Snapshot]) -> CardCount:
    """Whether a card with no index lay before, after or beside the one that was read."""
    read = [view for view in views if view.finding and view.finding.indices]
    if not read:
        return CardCount.ONE
    for view in read:
        assert view.finding is not None
        if shapes.shows_another(view.outlines, view.finding.indices, view.image):
            return CardCount.MORE
    since = None
    for view, following in zip(views, [*views[1:], views[-1]], strict=True):
        if view.finding is None:
            continue
        if view.finding.indices or not any(shapes.is_whole(outline, view.image) for outline in view.outlines):
            since = None
            continue
        since = view.time if since is None else since
        if max(view.until, following.time) - since >= SHOWN_FOR and view.sharpness >= AS_SHARP * max(
            one.sharpness for one in read
        ):
            return CardCount.MORE
    return CardCount.ONE
