"""One look at one frame: the indices in it, each judged by the networks and the learned deck."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

import cv2

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Deck
from smartshoe_vision.recognition.evidence import Evidence, Judgement, judge, ranks_of
from smartshoe_vision.recognition.index import Index, rectify, to_grey
from smartshoe_vision.recognition.network import Network, sizes_between
from smartshoe_vision.recognition.suit import doubted

Rectangle = tuple[int, int, int, int]  # x, y, width, height
HINT = 0.5  # strength at which an unread index still counts against another
_MOST_EXAMINED = 6
_PATCH = 1.8  # index sizes around an index that hold its crop, however it is turned and recentred
_CLIPPED = 0.25  # index sizes that the frame's edge may cut off an index that is still tried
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
    whole: bool = True  # no part of it is cut off by the frame's edge
    foreign: bool = False
    amid: bool = False  # it is not in a corner of its card

    @property
    def card(self) -> str | None:
        return self.judgement.card


@dataclass(frozen=True)
class Look:
    sightings: list[Sighting]
    printed: float  # 0 to 1: how far anything in view looks like a card's print or back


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
    ) -> Look:
        """Search at the known size, and then from the largest within reach down, until an index is read."""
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
                if _room(index, width, height) > -_CLIPPED:
                    sightings.append(self.examine(frame, index, time))
            read = [sighting.index.size for sighting in sightings if sighting.card]
            if read and not 0.8 < read[0] / size < 1.4:
                # Caught at the edge of this size's range, where a second index could be missed.
                continue
            if read:
                break
        return Look(_apart(sightings), printed)

    def examine(self, frame: Image, index: Index, time: float, views: int = 1) -> Sighting:
        """`index` is in the frame as read, after any mirror is undone."""
        height, width = frame.shape[:2]
        reach = _PATCH * index.size
        x, y = min(max(index.x, 0), width - 1), min(max(index.y, 0), height - 1)
        left, right = max(0, int(x - reach)), min(width, int(x + reach) + 1)
        top, bottom = max(0, int(y - reach)), min(height, int(y + reach) + 1)
        patch = (
            cv2.flip(frame[top:bottom, width - right : width - left], 1)
            if self.mirror
            else frame[top:bottom, left:right]
        )
        grey, index = to_grey(patch), replace(index, x=index.x - left, y=index.y - top)
        if views == 1:
            # The finder usually places an index well enough, which spares a run of the reader.
            crop = rectify(grey, index)
            evidence = self.network.read([crop])[0]
            index, judgement = index.moved(*evidence.correction.tolist()), judge(evidence, self.language)
            if abs(evidence.correction).max() > _WELL_PLACED * (1 if "?" in (judgement.card or "?") else 2):
                crop = rectify(grey, index)
                evidence = self.network.read([crop])[0]
                judgement = judge(evidence, self.language)
            elif self.deck is not None:
                crop = rectify(grey, index)
        else:
            index, evidence = self.network.examine(grey, index, views)
            crop, judgement = rectify(grey, index), judge(evidence, self.language)
        placed, foreign = replace(index, x=index.x + left, y=index.y + top), False
        whole = _room(placed, width, height) >= 0
        if self.deck is not None and (judgement.card or whole):
            opinion = self.deck.review(crop, judgement, self.language)
            judgement, foreign = opinion.judgement, opinion.foreign
        return Sighting(time, placed, evidence, doubted(judgement, patch, index), whole, foreign)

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
