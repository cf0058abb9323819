"""The [capture] section of the configuration."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from smartshoe.section import Section


class CameraSettings(Section):
    """How the camera exposes. Left out, a value is the kit's on a Pi camera and automatic on a USB one."""

    size: tuple[Annotated[int, Field(ge=160, le=4096)], Annotated[int, Field(ge=120, le=3072)]] | None = (
        Field(None, examples=[[768, 432]])
    )
    """Width and height of a frame, in pixels."""
    fps: float | None = Field(None, ge=5, le=400, examples=[120])
    """Frames a second."""
    exposure_us: int | None = Field(None, ge=20, le=100_000, examples=[400])
    """Exposure, in microseconds. A card at 1 m/s smears 1 mm in 1000."""
    gain: float | None = Field(None, gt=0, le=255, examples=[4.0])
    """Analogue gain."""
    colour_gains: tuple[Annotated[float, Field(gt=0, le=32)], Annotated[float, Field(gt=0, le=32)]] | None = (
        Field(None, examples=[[2.0, 1.8]])
    )
    """White balance of a Pi camera: the gains of red and blue."""
    white_kelvin: int | None = Field(None, ge=2000, le=10_000, examples=[5000])
    """White balance of a USB camera."""
    focus: float | None = Field(None, ge=0, le=1023, examples=[16.7])
    """On a Pi camera, 1000 divided by the distance to the card in mm. On a USB camera, its own steps."""
    lit_mark: bool | None = Field(None, examples=[True])
    """Whether a lit mark is always in view, so that darkness is a fault. Left out, true on a Pi camera."""

    @model_validator(mode="after")
    def _exposure_fits(self) -> Self:
        if self.fps and self.exposure_us and self.exposure_us > 1e6 / self.fps:
            raise ValueError(f"exposure_us is longer than a frame. Set it to {int(1e6 / self.fps)} or less")
        return self


def is_live(source: str) -> bool:
    """Whether `--camera` names a camera rather than a video file."""
    if source == "pi" or source.isdecimal():
        return True
    return source.startswith(("/dev/video", "/dev/v4l/")) or Path(source).is_char_device()
