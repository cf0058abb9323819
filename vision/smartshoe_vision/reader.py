"""Reads one picture."""

import math
from dataclasses import dataclass

from smartshoe_vision.evidence import Evidence, Judgement, judge, ranks_of
from smartshoe_vision.index import FINDER_SIZE, Index, to_grey
from smartshoe_vision.network import SIZE_STEP, VIEWS, Network, distinct
from smartshoe_vision.readings import Image, Status, Verdict

SMALLEST_SIZE = 9.0  # pixels from rank to suit; below two thirds of this, print is mush
MOST_PIXELS = 1_200_000  # that the finder is given at once, which bounds time and memory
FOUND = 0.15
RIVAL = 0.5  # an index read this strongly must agree with the verdict


@dataclass(frozen=True)
class Sighting:
    index: Index
    evidence: Evidence
    judgement: Judgement


class Reader:
    def __init__(self, language: str | None = None, network: Network | None = None) -> None:
        ranks_of(language)
        self.language = language
        self.network = network or Network()

    def read(self, image: Image) -> Verdict:
        sightings, printed = self.look(image)
        if any(sighting.judgement.card for sighting in sightings):
            return _agreed(sightings)
        if sightings and sightings[0].judgement.strength > RIVAL:
            return Verdict(Status.UNSURE, reason=sightings[0].judgement.reason)
        if printed > 0.5:
            return Verdict(Status.UNSURE, reason="no index can be read")
        return Verdict(Status.EMPTY)

    def look(self, image: Image) -> tuple[list[Sighting], float]:
        """Every index in view, the clearest first, and how far anything looks like a card's print."""
        grey = to_grey(image)
        sightings: list[Sighting] = []
        printed = 0.0
        for size in _sizes(grey):
            if any(s.judgement.card and s.index.size > 2.5 * size for s in sightings):
                break  # any other card would lie at about the same distance
            survey = self.network.survey(grey, [size], FOUND)
            printed = max(printed, survey.printed)
            sightings += [self._examine(grey, index) for index in survey.indices]
        sightings.sort(key=lambda sighting: -sighting.judgement.strength)
        kept: list[Sighting] = []
        for sighting in sightings:
            if all(len(distinct([sighting.index, other.index])) == 2 for other in kept):
                kept.append(sighting)
        return kept, printed

    def _examine(self, grey: Image, index: Index) -> Sighting:
        index, evidence = self.network.examine(grey, index)
        if evidence.rank[-1] < 0.98:
            index, evidence = self.network.examine(grey, index, len(VIEWS))
        return Sighting(index, evidence, judge(evidence, self.language))


def _sizes(grey: Image) -> list[float]:
    """From an index that fills the picture down to the smallest worth seeking."""
    size = max(SMALLEST_SIZE, FINDER_SIZE * math.sqrt(grey.size / MOST_PIXELS))
    sizes = []
    while size < min(max(grey.shape) * 0.6, min(grey.shape) * 1.2):
        sizes.append(size)
        size *= SIZE_STEP
    return sizes[::-1]


def _agreed(sightings: list[Sighting]) -> Verdict:
    best = next(s for s in sightings if s.judgement.card)
    rivals = [s for s in sightings if s.judgement.strength > RIVAL]
    if any(s.judgement.glyph != best.judgement.glyph for s in rivals):
        return Verdict(Status.UNSURE, reason="more than one card is in view")
    cards = {s.judgement.card for s in rivals if s.judgement.card and s.judgement.card[1] != "?"}
    if len(cards) > 1:
        return Verdict(Status.UNSURE, reason="more than one card is in view")
    return Verdict(Status.READ, cards.pop() if cards else best.judgement.card)
