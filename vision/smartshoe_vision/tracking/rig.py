"""What is known of one camera on one shoe. `calibrator` measures it."""

import math
from typing import Annotated, Literal, Self, get_args

import cv2
from pydantic import Field, model_validator

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.stored import Part, Stored
from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Level
from smartshoe_vision.tracking.window import FrameSide, Window

TrackerName = Literal["slide", "presence"]
TRACKERS = get_args(TrackerName)
Share = Annotated[float, Field(ge=0, le=1)]
_MARGIN = (1.9 / 40, 2.7 / 30)  # shares of the frame, by which a box of version 1 may overstep the glass
_SQUARE_WITHIN = 12.0  # degrees, within which such a box is the window's own shape
_SAME_SHAPE = 0.02  # share by which a scaled frame's sides may be rounded
_GONE_DARK = 0.4  # share of the mark's level; an ageing light keeps more
_FINE_ENOUGH = 32  # pixels from rank to suit; the readers' crops have 22


class Box(Part):
    """Part of a frame, in shares of its width and height."""

    left: Share = 0
    top: Share = 0
    right: Share = 1
    bottom: Share = 1

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if self.right <= self.left or self.bottom <= self.top:
            raise ValueError("the box is empty")
        return self

    def slices(self, frame: Image) -> tuple[slice, slice]:
        height, width = frame.shape[:2]
        top, left = min(height - 1, int(self.top * height)), min(width - 1, int(self.left * width))
        bottom, right = round(self.bottom * height), round(self.right * width)
        return slice(top, max(top + 1, bottom)), slice(left, max(left + 1, right))

    def of(self, frame: Image) -> Image:
        return frame[self.slices(frame)]


class LitMark(Part):
    """The lit mark beside the window, which proves that lens and light work."""

    box: Box
    level: float = Field(gt=0, le=255)


class Calibration(Stored):
    KIND = "calibration"
    MADE_BY = "calibrate"
    VERSION = 2

    width: int = Field(ge=16, le=16384)  # of the frames that it was measured on
    height: int = Field(ge=16, le=16384)
    window: Box = Box()
    index_size: float = Field(ge=6, le=8192)  # pixels from the rank's centre to the suit's
    rotation: float = Field(ge=-180, le=180)  # degrees clockwise of an index, once any mirror is undone
    comes_from: FrameSide | None = None  # None where cards are laid down or shown
    mirror: bool = False
    mark: LitMark | None = None
    # From version 2. With no `tracker`, the first cards choose one.
    tracker: TrackerName | None = None
    glass: Window | None = None  # the part of `window` that cards cover wholly
    card_lengths: tuple[Annotated[float, Field(gt=0)], ...] = Field((), max_length=100)  # in pixels
    paper: tuple[Level, Level, Level] | None = None  # its blue, green and red

    def size_in(self, frame: Image) -> float:
        """The index's size in a frame, which may be the calibrated one scaled."""
        height, width = frame.shape[:2]
        if abs(width * self.height / (height * self.width) - 1) > _SAME_SHAPE:
            raise VisionError(
                f"The pictures are {width} x {height}, but the calibration is for "
                f"{self.width} x {self.height}. Use the same camera settings, or run: smartshoe calibrate"
            )
        return float(self.index_size * width / self.width)

    def fit(self, frame: Image) -> tuple[tuple[slice, slice], int]:
        """Where the window is in a frame, and how often it can be halved and still be fine enough to read."""
        part = self.window.slices(frame)
        spare = min(self.size_in(frame) / _FINE_ENOUGH, min(frame[part].shape[:2]) / 32)
        return part, int(math.log2(max(1, spare)))

    def window_in(self, frame: Image) -> Window | None:
        """Where cards slide in a frame, if that is known."""
        glass = self.glass or self._glass_of_version_1()
        return glass and glass.within(0, 0, frame.shape[1] / self.width)

    def _glass_of_version_1(self) -> Window | None:
        """Its box was drawn around the window, with a margin of whole cells of a 40 x 30 grid."""
        if self.comes_from is None or abs((self.rotation + 45) % 90 - 45) > _SQUARE_WITHIN:
            return None
        box = self.window
        left, right = box.left + _MARGIN[0] * (box.left > 0), box.right - _MARGIN[0] * (box.right < 1)
        top, bottom = box.top + _MARGIN[1] * (box.top > 0), box.bottom - _MARGIN[1] * (box.bottom < 1)
        sides = (right - left) * self.width, (bottom - top) * self.height
        quarter = get_args(FrameSide).index(self.comes_from)
        length, breadth = sides[:: -1 if quarter % 2 else 1]
        x, y = (left + right) / 2 * self.width - 0.5, (top + bottom) / 2 * self.height - 0.5
        return (
            Window(x=x, y=y, heading=90 * quarter, length=length, breadth=breadth)
            if min(sides) >= 8
            else None
        )

    def fault(self, frame: Image) -> str | None:
        """Why the lens or light looks lost, if it does."""
        if self.mark is None:
            return None
        patch = self.mark.box.of(frame)[::2, ::2]
        if max(cv2.mean(patch)) >= _GONE_DARK * self.mark.level:
            return None
        return "the lit mark beside the window has gone dark: the lens is covered or the light is out"
