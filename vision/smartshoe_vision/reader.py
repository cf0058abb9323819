"""Reads one picture: every index in view must tell of the same single card."""

import math

import cv2
import numpy as np

from smartshoe_vision.passes.weighing import weigh
from smartshoe_vision.readings import Image, Verdict
from smartshoe_vision.recognition.corner import amid_art
from smartshoe_vision.recognition.detector import Sighting
from smartshoe_vision.recognition.evidence import Judgement, judge, ranks_of
from smartshoe_vision.recognition.index import FINDER_SIZE, Index, to_grey
from smartshoe_vision.recognition.network import SIZE_STEP, VIEWS, Network, distinct
from smartshoe_vision.recognition.outline import shows_marks, shows_outline
from smartshoe_vision.recognition.suit import doubted

MOST_PIXELS = 1_000_000  # that the finder is given at once, which bounds time and memory
SMALLEST_SOUGHT = 9.0  # pixels from rank to suit; the finder sees down to three quarters of that
FOUND = 0.1  # the finder's score, from which a place is shown to the readers
PRINTED = 0.87  # its belief in print, from which an unread picture is not empty


class Reader:
    """`language` is the deck's, one of evidence.LANGUAGES. It settles the letters on court cards."""

    def __init__(self, language: str | None = None, network: Network | None = None) -> None:
        ranks_of(language)
        self.language = language
        self.network = network or Network()

    def read(self, image: Image) -> Verdict:
        return self.verdict(*self.look(image))

    def look(self, image: Image) -> tuple[list[Sighting], float]:
        """Every index in view, the clearest first, and how far anything looks like a card (0 to 1)."""
        grey = to_grey(image)
        sightings, printed = self._search(image, grey)
        if not any(_complete(one.judgement) for one in sightings):
            # Coloured light or pale ink can leave the print in one colour channel alone.
            channel = _clearer_channel(image, grey)
            if channel is not None:
                sightings += self._search(image, channel)[0]
            if printed < PRINTED and (shows_outline(image) or shows_marks(grey)):
                printed = 1.0
        kept: list[Sighting] = []
        for one in sorted(sightings, key=lambda one: -one.judgement.strength):
            if not any(_repeats(one, other) for other in kept):
                kept.append(one)
        return kept, printed

    def verdict(self, sightings: list[Sighting], printed: float) -> Verdict:
        return weigh(sightings, None, card_like=printed >= PRINTED)[0]

    def _search(self, image: Image, grey: Image) -> tuple[list[Sighting], float]:
        sightings: list[Sighting] = []
        printed = 0.0
        for size in _sizes(grey):
            if any(one.judgement.card and one.index.size > 2.5 * size for one in sightings):
                break  # any other card would lie at about the same distance
            survey = self.network.survey(grey, [size], FOUND)
            if max(grey.shape) / 40 < size < max(grey.shape) / 3.5:  # any finer, and grime looks like print
                printed = max(printed, survey.covered)
            sightings += [self._examine(image, grey, index) for index in survey.indices]
        return sightings, printed

    def _examine(self, image: Image, grey: Image, index: Index) -> Sighting:
        index, evidence = self.network.examine(grey, index)
        if evidence.rank[-1] < 0.98:
            index, evidence = self.network.examine(grey, index, len(VIEWS))
        judgement = judge(evidence, self.language)
        amid = judgement.card is not None and amid_art(image, index)
        return Sighting(0, index, evidence, doubted(judgement, image, index), amid=amid)


def _sizes(grey: Image) -> list[float]:
    """From an index that fills the picture down to the smallest worth seeking."""
    size = max(SMALLEST_SOUGHT, FINDER_SIZE * math.sqrt(grey.size / MOST_PIXELS))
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


def _repeats(one: Sighting, stronger: Sighting) -> bool:
    """The same index found twice. A second look that settles or disputes the card is kept."""
    news = one.judgement.card is not None and one.judgement.card != stronger.judgement.card
    return not news and len(distinct([one.index, stronger.index])) == 1
