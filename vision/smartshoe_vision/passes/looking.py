"""The sightings of one pass, gathered frame by frame."""

import math
from collections import Counter
from dataclasses import replace

from smartshoe_vision.passes.weighing import settled
from smartshoe_vision.recognition.detector import HINT, IndexDetector, Look, Reach, Rectangle, Sighting
from smartshoe_vision.recognition.index import Index
from smartshoe_vision.recognition.network import VIEWS
from smartshoe_vision.tracking.track import Shot

MOST_KEPT = 60  # sightings, of a card that lies in view for hours
SAME_SIZE = (0.85, 1.25)  # of an index, as a share of the last one's, for the search to stay as it is


class Looks:
    """With `fixed`, the size of an index is known and stays so."""

    def __init__(self, detector: IndexDetector, fixed: bool) -> None:
        self.detector, self.fixed = detector, fixed
        self.sightings: list[Sighting] = []
        self.printed = 0.0
        self._shots: dict[float, Shot] = {}  # those that have a sighting
        self._looked: set[float] = set()

    @property
    def settled(self) -> bool:
        return settled(self.sightings)

    @property
    def read(self) -> list[Sighting]:
        return [one for one in self.sightings if one.card]

    @property
    def best(self) -> Sighting | None:
        """The clearest sighting, if any is very like an index."""
        hinted = self.read or [one for one in self.sightings if one.judgement.strength >= HINT]
        return max(hinted, key=lambda one: (one.whole, one.judgement.strength), default=None)

    @property
    def foreign(self) -> bool:
        whole = [one for one in self.read if one.whole]
        return bool(whole) and all(one.foreign for one in whole)

    def has_seen(self, shot: Shot) -> bool:
        return shot.time in self._looked

    def shot_of(self, sighting: Sighting) -> Shot:
        return self._shots[sighting.time]

    def filmed(self, index: Index, shot: Shot) -> Index:
        """An index as it lies in the frame itself; or the other way, since a mirror undoes itself."""
        assert shot.image is not None
        mirrored = replace(index, x=shot.image.shape[1] - 1 - index.x, dx=-index.dx)
        return mirrored if self.detector.mirror else index

    def search(self, shot: Shot, reach: Reach, within: Rectangle | None = None) -> Look:
        assert shot.image is not None
        look = self.detector.look(shot.image, shot.time, within, reach)
        size = next((one.index.size for one in look.sightings if one.card), None)
        if (
            size
            and not self.fixed
            and not SAME_SIZE[0] < size / (self.detector.size or math.inf) < SAME_SIZE[1]
        ):
            self.detector.size = size
        self.printed = max(self.printed, look.printed)
        return look

    def keep(self, shot: Shot, sightings: list[Sighting]) -> None:
        """These take the place of any from an earlier look at that frame."""
        self._looked.add(shot.time)
        self.sightings = [one for one in self.sightings if one.time != shot.time] + sightings
        self._shots[shot.time] = shot
        while len(self.sightings) > MOST_KEPT:
            commonest = Counter(one.card for one in self.sightings).most_common(1)[0][0]
            alike = [one for one in self.sightings if one.card == commonest]
            self.sightings.remove(alike[len(alike) // 2])
        times = {one.time for one in self.sightings}
        self._shots = {time: one for time, one in self._shots.items() if time in times}
        if len(self._looked) > 10 * MOST_KEPT:
            self._looked = times

    def look_closer(self) -> None:
        """With no second frame to agree, an index must read alike under small shifts and turns."""
        doubtful = [one for one in self.sightings if not one.card and one.judgement.strength >= HINT]
        doubtful.sort(key=lambda one: -one.judgement.strength)
        for one in (self.read if len(self.read) == 1 else []) + doubtful[:2]:
            image = self.shot_of(one).image
            assert image is not None
            closer = self.detector.examine(image, one.index, one.time, len(VIEWS))
            self.sightings[self.sightings.index(one)] = closer
