"""One look at one frame: the indices in it, each judged by the networks and the learned deck."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Deck
from smartshoe_vision.recognition.evidence import Evidence, Judgement, judge, ranks_of
from smartshoe_vision.recognition.index import Index, rectify, to_grey
from smartshoe_vision.recognition.network import Network, sizes_between

Rectangle = tuple[int, int, int, int]  # x, y, width, height
HINT = 0.5  # strength at which an unread index still counts against another
_MOST_EXAMINED = 6
_FOLLOW_SIZE = 12  # pixels from rank to suit
_WELL_PLACED = 0.08  # in index sizes and radians


class Reach(Enum):
    """How far from the last size of index to search, as a factor."""

    KNOWN = 1.0
    NEAR = 1.9  # a hand brings a card closer or holds it further off
    ALL = math.inf


@dataclass(frozen=True, eq=False)
class Sighting:
    """An index seen in one frame."""

    time: float
    index: Index  # in the frame as read, after any mirror is undone
    evidence: Evidence
    judgement: Judgement
    crop: Image
    whole: bool  # no part of it is cut off by the frame's edge
    foreign: bool = False

    @property
    def card(self) -> str | None:
        return self.judgement.card

    @cached_property
    def paper(self) -> float:
        """The grey level around the glyphs."""
        middle = self.crop[8:48:2, 8:24:2]
        return float(np.sort(middle, axis=None)[middle.size * 5 // 6])


@dataclass(frozen=True)
class Look:
    sightings: list[Sighting]
    printed: float  # 0 to 1: how far anything in view looks like a card's print or back

    @property
    def read(self) -> bool:
        return any(sighting.card for sighting in self.sightings)

    @property
    def hinted(self) -> Sighting | None:
        """The clearest thing that is an index, whether or not it could be read."""
        return next((one for one in self.sightings if one.card or one.judgement.strength >= HINT), None)


class IndexDetector:
    """Remembers the size at which it last read an index, and looks there first."""

    def __init__(
        self, language: str | None = None, deck: Deck | None = None, network: Network | None = None
    ) -> None:
        ranks_of(language)  # an unknown language is refused now, not at the first card
        self.language, self.deck = language, deck
        self.network = network or Network()
        self.size: float | None = None
        self.mirror = False

    def upright(self, frame: Image) -> Image:
        grey = to_grey(frame)
        return cv2.flip(grey, 1) if self.mirror else grey

    def look(
        self,
        frame: Image,
        time: float,
        within: Rectangle | None = None,
        reach: Reach = Reach.KNOWN,
        cut_off: bool = True,
    ) -> Look:
        """Search at the known size, and then from the largest within reach down, until an index is read.

        With `cut_off`, an index that the frame's edge clips is tried too.
        """
        grey = self.upright(frame)
        height, width = grey.shape
        x, y, wide, high = within or (0, 0, width, height)
        x = width - x - wide if self.mirror else x
        sightings: list[Sighting] = []
        printed = 0.0
        for size in self._sizes(width, height, reach):
            if 1.5 * size > max(wide, high):
                continue
            survey = self.network.survey(grey[y : y + high, x : x + wide], [size])
            printed = max(printed, survey.printed)
            for found in survey.indices[:_MOST_EXAMINED]:
                index = replace(found, x=found.x + x, y=found.y + y)
                if _room(index, width, height) > (-0.25 if cut_off else 0):
                    sightings.append(self.examine(grey, index, time))
            read = [sighting.index.size for sighting in sightings if sighting.card]
            if read and not 0.8 < read[0] / size < 1.4:
                # Caught at the edge of this size's range, where a second index could be missed.
                continue
            if read:
                break
        return Look(_apart(sightings), printed)

    def follow(self, seen: Sighting, before: Image, frame: Image, time: float) -> Sighting | None:
        """Read an index again in a frame where it has slid on. Matching costs less than the finder."""
        grey, zoom = self.upright(frame), _FOLLOW_SIZE / seen.index.size
        old, new = (cv2.resize(one, None, fx=zoom, fy=zoom) for one in (self.upright(before), grey))
        x, y = round(seen.index.x * zoom), round(seen.index.y * zoom)
        wide, high = (
            round(0.4 * _FOLLOW_SIZE + 0.4 * abs(part) * zoom) for part in (seen.index.dx, seen.index.dy)
        )
        patch = old[max(0, y - high) : y + high, max(0, x - wide) : x + wide]
        if patch.shape != (2 * high, 2 * wide) or old.shape != new.shape:
            return None
        _, likeness, _, (left, top) = cv2.minMaxLoc(cv2.matchTemplate(new, patch, cv2.TM_CCOEFF_NORMED))
        if likeness < 0.7:
            return None
        moved = replace(
            seen.index, x=seen.index.x + (left + wide - x) / zoom, y=seen.index.y + (top + high - y) / zoom
        )
        return self.examine(grey, moved, time)

    def examine(self, grey: Image, index: Index, time: float, views: int = 1) -> Sighting:
        if views == 1:
            # The finder usually places an index well enough, which spares a run of the reader.
            evidence = self.network.read([rectify(grey, index)])[0]
            index = index.moved(*evidence.correction.tolist())
            leeway = 2 if "?" not in (judge(evidence, self.language).card or "?") else 1
            if abs(evidence.correction).max() > leeway * _WELL_PLACED:
                evidence = self.network.read([rectify(grey, index)])[0]
        else:
            index, evidence = self.network.examine(grey, index, views)
        judgement, crop, foreign = judge(evidence, self.language), rectify(grey, index), False
        whole = _room(index, grey.shape[1], grey.shape[0]) >= 0
        if self.deck is not None and (judgement.card or whole):
            opinion = self.deck.review(crop, judgement, self.language)
            judgement, foreign = opinion.judgement, opinion.foreign
        return Sighting(time, index, evidence, judgement, crop, whole, foreign)

    def _sizes(self, width: int, height: int, reach: Reach) -> Iterator[float]:
        if self.size is not None:
            yield self.size
        if reach is not Reach.KNOWN or self.size is None:
            smallest = max(11.0, max(width, height) / 64)
            for size in reversed(sizes_between(smallest, max(smallest, 0.55 * min(width, height)))):
                if self.size is None or 1.1 < max(size / self.size, self.size / size) <= reach.value:
                    yield size


def _room(index: Index, width: int, height: int) -> float:
    """How far the glyphs lie inside the frame, in index sizes. Below zero, they are cut off."""
    x, y = index.x - 0.05 * index.dx, index.y - 0.05 * index.dy
    wide, high = 0.8 * abs(index.dx) + 0.3 * abs(index.dy), 0.8 * abs(index.dy) + 0.3 * abs(index.dx)
    return min(min(x, width - x) - wide, min(y, height - y) - high) / index.size


def _apart(sightings: list[Sighting]) -> list[Sighting]:
    """One sighting for each place, but both where two readings of one place disagree."""
    kept: list[Sighting] = []
    for one in sorted(
        sightings, key=lambda one: (one.card is None, "?" in (one.card or ""), -one.judgement.strength)
    ):
        if not any(
            one.index.distance(other.index) < 0.8 * other.index.size
            and (one.card is None or one.card[0] == (other.card or "?")[0])
            for other in kept
        ):
            kept.append(one)
    return kept
