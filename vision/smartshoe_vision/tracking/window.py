"""Where the window lies in a frame, and the small upright picture of it that the slide tracker works on."""

import math
from functools import cached_property
from typing import Literal, get_args

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from smartshoe_vision.media.stored import Part
from smartshoe_vision.readings import Image

FrameSide = Literal["left", "top", "right", "bottom"]
# In a strip, cards move towards higher columns. Over a window of 40 mm a column is half a millimetre.
COLUMNS, ROWS = 80, 24
_SIDES: tuple[FrameSide, ...] = get_args(FrameSide)


class Window(Part):
    """A rectangle of the frame, in pixels, that cards cover wholly as they cross it."""

    x: float  # of its centre
    y: float
    heading: float = Field(ge=-360, le=360)  # of a card being dealt, in degrees clockwise from rightwards
    length: float = Field(ge=8, le=32768)  # along the heading
    breadth: float = Field(ge=8, le=32768)

    @property
    def near_side(self) -> FrameSide:
        return _SIDES[round(self.heading / 90) % 4]

    @property
    def far_side(self) -> FrameSide:
        return _SIDES[(round(self.heading / 90) + 2) % 4]

    @property
    def column(self) -> float:
        """Pixels to a column of the strip."""
        return self.length / COLUMNS

    @cached_property
    def to_frame(self) -> NDArray[np.float64]:
        """The affine map from the strip to the frame."""
        cos, sin = math.cos(math.radians(self.heading)), math.sin(math.radians(self.heading))
        axes = np.array([[cos, -sin], [sin, cos]]) * (self.column, self.breadth / ROWS)
        return np.column_stack([axes, (self.x, self.y) - axes @ ((COLUMNS - 1) / 2, (ROWS - 1) / 2)])

    @cached_property
    def to_strip(self) -> NDArray[np.float64]:
        return np.asarray(cv2.invertAffineTransform(self.to_frame), np.float64)

    @cached_property
    def _twice_as_fine(self) -> NDArray[np.float64]:
        return np.asarray(self.to_frame @ [[0.5, 0, -0.25], [0, 1, 0], [0, 0, 1]], np.float64)

    def within(self, left: float, top: float, zoom: float) -> "Window":
        """The same window, in the picture made by cutting a frame at that corner and then scaling it."""
        return Window(
            x=(self.x - left + 0.5) * zoom - 0.5,
            y=(self.y - top + 0.5) * zoom - 0.5,
            heading=self.heading,
            length=self.length * zoom,
            breadth=self.breadth * zoom,
        )

    def corners(self) -> NDArray[np.float32]:
        return np.asarray(cv2.boxPoints(((self.x, self.y), (self.length, self.breadth), self.heading)))

    def strip(self, frame: Image) -> Image:
        """In BGR. Each column is the mean of two samples, or fine print would flicker as it moved."""
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        fine = cv2.warpAffine(frame, self._twice_as_fine, (2 * COLUMNS, ROWS), None, flags, border)
        strip = cv2.resize(fine, (COLUMNS, ROWS))
        return strip if strip.ndim == 3 else cv2.cvtColor(strip, cv2.COLOR_GRAY2BGR)
