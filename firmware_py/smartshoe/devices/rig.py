"""The camera and the pins, opened as the settings say."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from smartshoe.devices.settings import INPUTS, CameraSettings, PinSettings
from smartshoe_hardware import cameras
from smartshoe_hardware.pins import Board, GpioBoard, Output, Switch

BUTTON_SETTLE_MS = 25
BEAM_SETTLE_MS = 1  # a shorter pulse vanishes, and every edge is this late


def is_live(source: str) -> bool:
    """Whether `--camera` names a camera rather than a video file."""
    if source == "pi" or source.isdecimal():
        return True
    return source.startswith(("/dev/video", "/dev/v4l/")) or Path(source).is_char_device()


def open_camera(source: str, settings: CameraSettings) -> cameras.Camera:
    return cameras.open_camera(source, cameras.Capture(**settings.model_dump(exclude={"lit_mark"})))


class Header:
    """The fitted parts, by their names in the settings. The camera's light is on while it is open."""

    def __init__(
        self, settings: PinSettings, board: Board | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.switches: dict[str, Switch] = {}
        self.outputs: dict[str, Output] = {}
        board = board or GpioBoard()
        with ExitStack() as stack:
            stack.callback(board.close)
            for name, pin in settings.fitted().items():
                active_low = name in settings.active_low
                if name in INPUTS:
                    settle_ms = BEAM_SETTLE_MS if name == "beam" else BUTTON_SETTLE_MS
                    self.switches[name] = Switch(board, pin, active_low, settle_ms, clock)
                else:
                    output = self.outputs[name] = Output(board, pin, active_low)
                    stack.callback(output.set, False)
                    output.set(name == "light")
            self._stack = stack.pop_all()

    def close(self) -> None:
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
