"""What every kind of camera provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray


@dataclass(frozen=True)
class Frame:
    image: NDArray[Any]  # 8-bit BGR
    time: float  # on the clock of time.monotonic()


@dataclass(frozen=True)
class Capture:
    """How to expose. None means the reference rig's value on a Pi camera, and automatic on a USB one."""

    size: tuple[int, int] | None = None
    fps: float | None = None
    exposure_us: int | None = None
    gain: float | None = None
    colour_gains: tuple[float, float] | None = None  # red and blue; Pi cameras
    white_kelvin: int | None = None  # USB cameras
    focus: float | None = None  # dioptres on a Pi camera, the maker's steps on a USB one


Deliver = Callable[[Frame], None]


class Driver(Protocol):
    """An open camera. Any call may hang, and a lost camera may do no more than fall silent."""

    fps: float | None  # None where the camera varies its own rate
    notes: list[str]  # settings that the camera did not take, in plain words

    def start(self, deliver: Deliver) -> None: ...

    def stop(self) -> None: ...

    def close(self) -> None: ...
