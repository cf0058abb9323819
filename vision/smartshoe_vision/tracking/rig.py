"""What is known of one camera on one shoe. `calibrator` measures it."""

import math
from typing import Annotated, Literal, Self

import cv2
from pydantic import Field, model_validator

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.stored import Part, Stored
from smartshoe_vision.readings import Image

FrameSide = Literal["left", "right", "top", "bottom"]
Share = Annotated[float, Field(ge=0, le=1)]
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

    width: int = Field(ge=16, le=16384)  # of the frames that it was measured on
    height: int = Field(ge=16, le=16384)
    window: Box = Box()
    index_size: float = Field(ge=6, le=8192)  # pixels from the rank's centre to the suit's
    rotation: float = Field(ge=-180, le=180)  # degrees clockwise of an index, once any mirror is undone
    comes_from: FrameSide | None = None  # None where cards are laid down or shown
    mirror: bool = False
    mark: LitMark | None = None

    def size_in(self, frame: Image) -> float:
        """The index's size in a frame, which may be the calibrated one scaled."""
        height, width = frame.shape[:2]
        if abs(width * self.height / (height * self.width) - 1) > 0.02:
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

    def fault(self, frame: Image) -> str | None:
        """Why the lens or light looks lost, if it does."""
        if self.mark is None:
            return None
        patch = self.mark.box.of(frame)[::2, ::2]
        if max(cv2.mean(patch)) >= 0.4 * self.mark.level:
            return None
        return "the lit mark beside the window has gone dark: the lens is covered or the light is out"
