"""How long one card is at this camera, and so whether a length of paper is one card."""

import math
from collections import deque
from collections.abc import Iterable

from smartshoe_vision.tracking.track import CardCount

CARD_LENGTH = 63.0  # millimetres along the track, which gives the other figures their scale
TOLERANCE = 1.6  # millimetres: half of the least step between two cards that must be caught
WIDEST = 2.4  # millimetres: the most that is allowed while the lengths seen are few and uneven
SHORTEST = 0.8  # share of the usual length; a card that is lifted looks up to a tenth shorter
ROUGH = 0.15  # share by which two single cards can differ, for use until the usual length is known
LONGER = 7 / 8  # share of the lengths seen that lie below the usual one
ENOUGH, REMEMBERED = 4, 40  # lengths
_SCATTER = (
    24  # times their spread, over their number, by which a few uneven lengths may understate the longest
)
_OUTVOTED = 3  # refused lengths in a row, roughly alike, that overrule the first few
_NEW_DECK = 5  # refused lengths in a row, all alike, that are taken for a wider deck


class Gauge:
    """Lengths are in pixels. Lifting only shortens a card, so it goes by the longer of those seen."""

    def __init__(self, lengths: Iterable[float] = ()) -> None:
        self.lengths = deque(lengths, REMEMBERED)
        self._refused: deque[float] = deque(maxlen=_NEW_DECK)

    @property
    def usual(self) -> float | None:
        return sorted(self.lengths)[int((len(self.lengths) - 1) * LONGER)] if self.lengths else None

    def count(self, length: float) -> CardCount:
        usual = self.usual
        if not length > 0:
            return CardCount.UNMEASURED
        if usual is None:
            return CardCount.UNCHECKED
        if length < SHORTEST * usual:
            return CardCount.LESS
        if len(self.lengths) < ENOUGH:
            return CardCount.MORE if length > (1 + ROUGH) * usual else CardCount.UNCHECKED
        scatter = _SCATTER * (usual - sorted(self.lengths)[len(self.lengths) // 3]) / len(self.lengths)
        spare = min(max(TOLERANCE / CARD_LENGTH * usual, scatter), WIDEST / CARD_LENGTH * usual)
        return CardCount.MORE if length > usual + spare else CardCount.ONE

    def on_the_long_side(self, length: float) -> bool:
        return length > (self.usual or math.inf) * (1 + TOLERANCE / 2 / CARD_LENGTH)

    def learn(self, length: float, accepted: bool) -> None:
        """Note the length of a pass with one clear index, and whether it was taken for one card."""
        usual = self.usual or math.inf
        if accepted:
            self.lengths.append(length)
            self._refused.clear()
        elif length < SHORTEST * usual and len(self.lengths) < ENOUGH:
            self.lengths = deque([length], REMEMBERED)  # the first must have been two cards
        elif len(self.lengths) < ENOUGH:
            self._refused.append(length)
            latest = list(self._refused)[-_OUTVOTED:]
            if len(latest) == _OUTVOTED and max(latest) < (1 + ROUGH / 2) * min(latest):
                self.lengths = deque(latest, REMEMBERED)  # one of the first must have been measured short
        elif length < (1 + ROUGH) * usual:
            self._refused.append(length)
            alike = max(self._refused) - min(self._refused) < TOLERANCE / 2 / CARD_LENGTH * usual
            if len(self._refused) == _NEW_DECK and alike:
                self.lengths = deque(self._refused, REMEMBERED)
