"""What is known of one camera on one shoe. `calibrator` measures it."""

from typing import Annotated, Literal, Self

import cv2
from pydantic import Field, model_validator

from smartshoe_vision.errors import VisionError
from smartshoe_vision.readings import Image
from smartshoe_vision.stored import Part, Stored

Side = Literal["left", "right", "top", "bottom"]
Share = Annotated[float, Field(ge=0, le=1)]
_FINE_ENOUGH = 28  # pixels from rank to suit; the readers' crops have 22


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

    def of(self, frame: Image) -> Image:
        height, width = frame.shape[:2]
        top, left = int(self.top * height), int(self.left * width)
        return frame[
            top : max(top + 1, round(self.bottom * height)), left : max(left + 1, round(self.right * width))
        ]


class Mark(Part):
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
    comes_from: Side | None = None  # None where cards are laid down or shown
    mirror: bool = False
    mark: Mark | None = None

    def size_in(self, frame: Image) -> float:
        """The index's size in a frame, which may be the calibrated one scaled."""
        height, width = frame.shape[:2]
        if abs(width * self.height / (height * self.width) - 1) > 0.02:
            raise VisionError(
                f"The pictures are {width} x {height}, but the calibration is for {self.width} x {self.height}. "
                "Use the same camera settings, or run: smartshoe calibrate"
            )
        return self.index_size * width / self.width

    def trim(self, frame: Image) -> tuple[Image, float]:
        """The window alone, no finer than reading needs, and the index's size in it."""
        view, size = self.window.of(frame), self.size_in(frame)
        while size >= 4 * _FINE_ENOUGH and min(view.shape[:2]) >= 2:
            view, size = cv2.resize(view, (view.shape[1] // 2, view.shape[0] // 2)), size / 2
        return view, size

    def fault(self, frame: Image) -> str | None:
        """Why the lens or light looks lost, if it does."""
        if self.mark is None:
            return None
        patch = self.mark.box.of(frame)[::2, ::2]
        if max(cv2.mean(patch)) >= 0.4 * self.mark.level:
            return None
        return "the lit mark beside the window has gone dark: the lens is covered or the light is out"
