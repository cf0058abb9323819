"""Reading a card that is laid down or shown: while it is there, and again once it has gone."""

from dataclasses import replace

import cv2

from smartshoe_vision.passes.looking import Looks
from smartshoe_vision.recognition.corner import amid_art
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.recognition.detector import HINT, IndexDetector, Reach, Rectangle
from smartshoe_vision.tracking import shapes
from smartshoe_vision.tracking.appearance import ProbeResult, Snapshot, count_cards
from smartshoe_vision.tracking.background import CELLS, GRID, OPENS
from smartshoe_vision.tracking.track import CardCount, Course, Track

MOST_LOOKS, WIDE_LOOKS = 8, 3  # once a card has gone: in all, and at every size
SMALL_CHANGE = 0.45  # share of the view, below which only the part that changed is searched
GLIMPSE, MOST_OF_IT = 0.15, 0.6  # shares of a card at its fullest: not worth a look, and worth the first
_SPARE = 3  # cells around that part


class ShownReader:
    def __init__(self, detector: IndexDetector, fixed: bool) -> None:
        self._detector, self._fixed = detector, fixed
        self.looks = Looks(detector, fixed=False)

    def probe(self, view: Snapshot, wide: bool) -> ProbeResult:
        assert view.image is not None
        looks, image = self.looks, view.image
        look = looks.search(view, Reach.ALL if wide and not self._fixed else Reach.NEAR, _changed_part(view))
        fresh = [one for one in look.sightings if _is_new(view, looks.filmed(one.index, view).x, one.index.y)]
        looks.keep(
            view,
            [
                replace(one, amid=bool(one.card) and amid_art(image, looks.filmed(one.index, view)))
                for one in fresh
            ],
        )
        indices = [
            looks.filmed(one.index, view) for one in fresh if one.card or one.judgement.strength >= HINT
        ]
        return ProbeResult(indices, shapes.paper_colour(image, indices[0]) if indices else None, look.printed)

    def read(self, track: Track) -> tuple[Track, Looks]:
        """The track with what the networks add to it, and their sightings."""
        views = [view for view in track.shots if isinstance(view, Snapshot)]
        looks, fullest = self.looks, max(view.cover for view in views)
        # At rest first, and then evenly through the pass: reversed bits visit the halves, then the quarters.
        large = [view for view in views if view.edges >= OPENS and view.cover >= GLIMPSE * fullest]
        order = [view for _, view in sorted(enumerate(large), key=lambda pair: f"{pair[0] + 1:08b}"[::-1])]
        order.sort(key=lambda view: (view.until == view.time, view.cover < MOST_OF_IT * fullest))
        fresh = [view for view in order if view.finding is None]
        for tried, view in enumerate(
            fresh[
                : MOST_LOOKS if track.course is Course.THROUGH or len(views) <= MOST_LOOKS else WIDE_LOOKS + 2
            ]
        ):
            if looks.settled and tried >= 2:
                break
            view.finding = self.probe(view, tried < WIDE_LOOKS and not looks.best)
        if not looks.settled:
            looks.look_closer()
        self.looks = Looks(self._detector, fixed=False)
        spread = order[:WIDE_LOOKS] or [max(views, key=lambda view: view.cover)]
        if track.course is Course.UNPROVEN and (
            looks.best or any(view.card_like(looks.printed) for view in spread)
        ):
            track = replace(track, course=Course.THROUGH)
        return replace(
            track, count=count_cards(views) if track.count is CardCount.ONE else track.count
        ), looks


def blank_colour(track: Track) -> Colour | None:
    """The colour of a card with nothing printed on it."""
    fullest = max((view for view in track.shots if isinstance(view, Snapshot)), key=lambda view: view.cover)
    return shapes.blank_colour(fullest.small, fullest.mask)


def _is_new(view: Snapshot, x: float, y: float) -> bool:
    """A card that lies in the background is not being dealt."""
    assert view.image is not None
    column, row = int(x * GRID[0] / view.image.shape[1]), int(y * GRID[1] / view.image.shape[0])
    return bool(view.change.mask[max(0, row - 2) : row + 3, max(0, column - 2) : column + 3].any())


def _changed_part(view: Snapshot) -> Rectangle | None:
    assert view.image is not None
    x, y, wide, high = cv2.boundingRect(view.mask)
    if not 0 < wide * high <= SMALL_CHANGE * CELLS:
        return None
    height, width = view.image.shape[:2]
    left, top = max(0, x - _SPARE) * width // GRID[0], max(0, y - _SPARE) * height // GRID[1]
    right = min(GRID[0], x + wide + _SPARE) * width // GRID[0]
    bottom = min(GRID[1], y + high + _SPARE) * height // GRID[1]
    return left, top, right - left, bottom - top
