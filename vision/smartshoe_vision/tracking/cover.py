"""How much of a strip is paper, for when no edge shows."""

from dataclasses import dataclass

import cv2

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.tracking.empty_view import EmptyView, alike
from smartshoe_vision.tracking.window import COLUMNS

END = 6  # columns at each end, in which a slanting edge may not be found
WHOLE, NEAR_END, FAR_END = slice(None), slice(END), slice(-END // 2, None)
_QUARTERS = [slice(start, start + COLUMNS // 4) for start in range(0, COLUMNS, COLUMNS // 4)]

# Shares of a place that have the paper's colour.
SLIVER = 0.05  # a few columns of the window
SOME_PAPER = 0.2  # what the densest print leaves
BODY = 0.3  # what lies behind a card's edge, and not behind a lamp's outline
FILLS = 0.55  # what a court card's art leaves of the window
COVERS = 0.85  # what no glove reaches


@dataclass(frozen=True, slots=True)
class Cover:
    """`rows` are those that a card covers."""

    strip: Image
    empty: EmptyView
    rows: slice

    def changed(self, columns: slice) -> float:
        return self._share(self.empty.changed(self.strip), columns)

    def coloured(self, columns: slice, paper: Colour) -> float:
        """A lamp of the paper's colour counts too."""
        return self._share(alike(self.strip, paper), columns)

    def new(self, columns: slice, paper: Colour) -> float:
        """Paper before a lamp of its own colour does not count."""
        changed = self.empty.changed(self.strip)
        return self._share(changed & alike(self.strip, paper), columns) if cv2.countNonZero(changed) else 0.0

    def could_be_covered(self, paper: Colour) -> bool:
        """A card hides most of the room, and its margin runs from end to end. Newly lit lamps do neither."""
        like = alike(self.strip, paper)
        room = 1 - self._share(self.empty.changed(self.strip) | like, WHOLE)
        return room <= FILLS and all(self._share(like, quarter) > SLIVER for quarter in _QUARTERS)

    def _share(self, mask: Image, columns: slice) -> float:
        part = mask[self.rows, columns]
        return cv2.countNonZero(part) / part.size if part.size else 0.0
