"""Reads one picture: every index in view must tell of the same single card."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from smartshoe_vision.readings import Image, Status, Verdict
from smartshoe_vision.recognition.evidence import Evidence, Judgement, judge, ranks_of
from smartshoe_vision.recognition.index import FINDER_SIZE, Index, to_grey
from smartshoe_vision.recognition.network import SIZE_STEP, VIEWS, Network, distinct
from smartshoe_vision.recognition.outline import shows_marks, shows_outline

# In pixels from rank to suit. Smaller print is mush, however sure the networks feel.
SMALLEST_RANK, SMALLEST_SUIT = 7.0, 9.0
MOST_PIXELS = 1_000_000  # that the finder is given at once, which bounds time and memory
FOUND = 0.1
RIVAL = 0.5  # an index read this strongly must agree with the verdict
PRINTED = 0.87
SEVERAL = "more than one card is in view"


@dataclass(frozen=True)
class StillSighting:
    index: Index
    evidence: Evidence
    judgement: Judgement


class Reader:
    """`language` is the deck's, one of evidence.LANGUAGES. It settles the letters on court cards."""

    def __init__(self, language: str | None = None, network: Network | None = None) -> None:
        ranks_of(language)
        self.language = language
        self.network = network or Network()

    def read(self, image: Image) -> Verdict:
        return self.verdict(*self.look(image))

    def look(self, image: Image) -> tuple[list[StillSighting], float]:
        """Every index in view, the clearest first, and how far anything looks like a card (0 to 1)."""
        grey = to_grey(image)
        sightings, printed = self._search(grey)
        if not any(_complete(one.judgement) for one in sightings):
            # Coloured light or pale ink can leave the print in one colour channel alone.
            channel = _clearer_channel(image, grey)
            if channel is not None:
                sightings += self._search(channel)[0]
            if printed < PRINTED and (shows_outline(image) or shows_marks(grey)):
                printed = 1.0
        kept: list[StillSighting] = []
        for one in sorted(sightings, key=lambda one: -one.judgement.strength):
            if not any(_repeats(one, other) for other in kept):
                kept.append(one)
        return kept, printed

    def verdict(self, sightings: list[StillSighting], printed: float) -> Verdict:
        best = next((one for one in sightings if one.judgement.card), None)
        if best is not None:
            return _agreed(best, [one for one in sightings if one is not best])
        if sightings and sightings[0].judgement.strength > RIVAL:
            return Verdict(Status.UNSURE, reason=sightings[0].judgement.reason)
        if printed >= PRINTED:
            return Verdict(Status.UNSURE, reason="no index can be read")
        return Verdict(Status.EMPTY)

    def _search(self, grey: Image) -> tuple[list[StillSighting], float]:
        sightings: list[StillSighting] = []
        printed = 0.0
        for size in _sizes(grey):
            if any(one.judgement.card and one.index.size > 2.5 * size for one in sightings):
                break  # any other card would lie at about the same distance
            survey = self.network.survey(grey, [size], FOUND)
            if max(grey.shape) / 40 < size < max(grey.shape) / 3.5:  # any finer, and grime looks like print
                printed = max(printed, survey.covered)
            sightings += [self._examine(grey, index) for index in survey.indices]
        return sightings, printed

    def _examine(self, grey: Image, index: Index) -> StillSighting:
        index, evidence = self.network.examine(grey, index)
        if evidence.rank[-1] < 0.98:
            index, evidence = self.network.examine(grey, index, len(VIEWS))
        judgement = judge(evidence, self.language)
        if judgement.card and index.size < SMALLEST_RANK:
            judgement = replace(judgement, card=None, reason="the index is too small to read")
        elif judgement.card and index.size < SMALLEST_SUIT:
            judgement = replace(judgement, card=judgement.card[0] + "?")
        return StillSighting(index, evidence, judgement)


def _sizes(grey: Image) -> list[float]:
    """From an index that fills the picture down to the smallest worth seeking."""
    size = max(SMALLEST_SUIT, FINDER_SIZE * math.sqrt(grey.size / MOST_PIXELS))
    sizes = []
    while size < min(max(grey.shape) * 0.65, min(grey.shape) * 1.5):
        sizes.append(size)
        size *= SIZE_STEP
    return sizes[::-1]


def _clearer_channel(image: Image, grey: Image) -> Image | None:
    if image.ndim == 2 or image.shape[2] < 3:
        return None

    def detail(plane: Image) -> float:
        small = cv2.resize(plane, (96, 96), interpolation=cv2.INTER_AREA).astype(np.float32)
        return float((small - cv2.blur(small, (15, 15))).std())

    channel = max(cv2.split(image)[:3], key=detail)
    return channel if detail(channel) > 1.2 * detail(grey) + 0.1 else None


def _complete(judgement: Judgement) -> bool:
    return judgement.card is not None and judgement.card[1] != "?"


def _repeats(one: StillSighting, stronger: StillSighting) -> bool:
    """The same index found twice. A second look that settles or disputes the card is kept."""
    news = one.judgement.card is not None and one.judgement.card != stronger.judgement.card
    return not news and len(distinct([one.index, stronger.index])) == 1


def _agreed(best: StillSighting, others: list[StillSighting]) -> Verdict:
    card = best.judgement.card
    assert card is not None
    witnesses, corners = [best], [best.index]
    for one in others:
        same_scale = 0.6 < one.index.size / best.index.size < 1.67
        # Court art yields faint finds, and a card's edge beside a pip can pass for a lone 1.
        found = same_scale and one.index.score > 0.7
        plausible = found and one.evidence.rank[-1] < 1 - RIVAL and one.judgement.glyph != "1"
        if not one.judgement.card and not plausible:
            continue
        if one.judgement.strength > RIVAL:
            if one.judgement.glyph != best.judgement.glyph:
                return Verdict(Status.UNSURE, reason=SEVERAL)
            witnesses.append(one)
        certain = one.judgement.card or one.evidence.suit_likeness.max() > 0.8
        if certain and all(one.index.distance(corner) > 0.7 * corner.size for corner in corners):
            if not all(_one_card(corner, one.index) for corner in corners):
                return Verdict(Status.UNSURE, reason=SEVERAL)
            corners.append(one.index)
    suits = {one.judgement.suit for one in witnesses if _complete(one.judgement)}
    if len(suits) > 1:
        return Verdict(Status.UNSURE, reason=SEVERAL)
    if not suits:
        return Verdict(Status.READ, card)
    sure = next(one.judgement.card for one in witnesses if _complete(one.judgement))
    disputed = any(
        one.judgement.suit not in suits and one.evidence.suit[:-1].max() > RIVAL for one in witnesses
    )
    return Verdict(Status.READ, card[0] + "?" if disputed else sure)


def _one_card(first: Index, second: Index) -> bool:
    """Whether two indices can be corners of one card, even a bent one seen at a slant."""
    x, y = second.x - first.x, second.y - first.y
    across = abs(x * first.dy - y * first.dx) / first.size**2
    down = (x * first.dx + y * first.dy) / first.size**2
    if first.alignment(second) > 0.8:  # the two top corners of a deck with four indices
        return 2 < across < 14 and abs(down) < 0.5 * across
    return first.alignment(second) < -0.6 and 1.2 < down < 22 and across < 2 * down
