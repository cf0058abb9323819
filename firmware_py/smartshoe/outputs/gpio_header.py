"""What is wired to the Pi's header, opened as the settings say."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from smartshoe.config.controls import INPUTS, PinSettings
from smartshoe_hardware.pins import Board, GpioBoard, OutputPin, Switch

BUTTON_SETTLE_MS = 25
BEAM_SETTLE_MS = 1  # a shorter pulse vanishes, and every edge is this late


class GpioHeader:
    """The fitted parts, by their names in the settings. The camera's light is on while it is open."""

    def __init__(
        self, settings: PinSettings, board: Board | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.switches: dict[str, Switch] = {}
        self.outputs: dict[str, OutputPin] = {}
        board = board or GpioBoard()
        with ExitStack() as stack:
            stack.callback(board.close)
            for name, pin in settings.fitted().items():
                active_low = name in settings.active_low
                if name in INPUTS:
                    settle_ms = BEAM_SETTLE_MS if name == "beam" else BUTTON_SETTLE_MS
                    self.switches[name] = Switch(board, pin, active_low, settle_ms, clock)
                else:
                    output = self.outputs[name] = OutputPin(board, pin, active_low)
                    stack.callback(output.set, False)
                    output.set(name == "light")
            self._stack = stack.pop_all()

    def close(self) -> None:
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
