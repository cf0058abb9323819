"""Switches and outputs on the Pi's header. Pins go by their BCM numbers."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from smartshoe_hardware.errors import DeviceError


class Board(Protocol):
    def watch(self, pin: int, pull_up: bool, settle_ms: int, on_edge: Callable[[], None]) -> None:
        """Make an input. `on_edge` runs on another thread, once a new level has held for `settle_ms`."""

    def drive(self, pin: int, level: bool) -> None:
        """Make an output."""

    def read(self, pin: int) -> bool: ...

    def write(self, pin: int, level: bool) -> None: ...

    def close(self) -> None: ...


@contextmanager
def _plainly(what: str, fix: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # lgpio's errors derive from Exception itself
        raise DeviceError(f"{what} ({str(error).strip(chr(39))}). {fix}") from error


_IN_USE = "If the service holds it, run: sudo systemctl stop smartshoe. Otherwise choose another pin."


class GpioBoard:
    """The real header, through RPi.GPIO as rpi-lgpio supplies it."""

    def __init__(self) -> None:
        with _plainly(
            "the pins need RPi.GPIO, which did not load",
            "On a Raspberry Pi, install python3-rpi-lgpio and run from a writable folder; "
            "elsewhere, set pins.enabled = false.",
        ):
            from RPi import GPIO
        self._gpio: Any = GPIO
        with _plainly("the pins would not open", "Add this user to the group gpio, and log in again."):
            GPIO.setwarnings(False)
            GPIO.setmode(GPIO.BCM)

    def watch(self, pin: int, pull_up: bool, settle_ms: int, on_edge: Callable[[], None]) -> None:
        gpio = self._gpio
        with _plainly(f"GPIO {pin} cannot be an input", _IN_USE):
            gpio.setup(pin, gpio.IN, pull_up_down=gpio.PUD_UP if pull_up else gpio.PUD_DOWN)
        with _plainly(f"GPIO {pin} cannot be watched", "Replace RPi.GPIO with python3-rpi-lgpio."):
            gpio.add_event_detect(pin, gpio.BOTH, callback=lambda _: on_edge(), bouncetime=settle_ms)

    def drive(self, pin: int, level: bool) -> None:
        with _plainly(f"GPIO {pin} cannot be an output", _IN_USE):
            self._gpio.setup(pin, self._gpio.OUT, initial=level)

    def read(self, pin: int) -> bool:
        with _plainly(f"GPIO {pin} cannot be read", "Restart the Pi."):
            return bool(self._gpio.input(pin))

    def write(self, pin: int, level: bool) -> None:
        with _plainly(f"GPIO {pin} cannot be set", "Restart the Pi."):
            self._gpio.output(pin, level)

    def close(self) -> None:
        with _plainly("the pins could not be released", "Restart the Pi."):
            self._gpio.cleanup()


class VirtualBoard:
    """A header with nothing on it. `set` moves an input, and `levels` shows the outputs."""

    def __init__(self) -> None:
        self.levels: dict[int, bool] = {}
        self._watchers: dict[int, Callable[[], None]] = {}

    def set(self, pin: int, level: bool, edge: bool = True) -> None:
        changed, self.levels[pin] = self.levels.get(pin) != level, level
        if changed and edge and pin in self._watchers:
            self._watchers[pin]()

    def watch(self, pin: int, pull_up: bool, settle_ms: int, on_edge: Callable[[], None]) -> None:
        self.levels.setdefault(pin, pull_up)
        self._watchers[pin] = on_edge

    def drive(self, pin: int, level: bool) -> None:
        self.levels[pin] = level

    write = drive

    def read(self, pin: int) -> bool:
        return self.levels[pin]

    def close(self) -> None:
        self._watchers.clear()


@dataclass(frozen=True)
class Edge:
    active: bool
    time: float


class Switch:
    """A button, a key switch or a sensor.

    RPi.GPIO says only that a pin moved, and can be late or miss it. So each edge is stamped and queued at
    once, and `edges` also looks at the level.
    """

    MISSED_AFTER = 0.05

    def __init__(
        self,
        board: Board,
        pin: int,
        active_low: bool = True,
        settle_ms: int = 25,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._board, self._pin, self._active_low, self._clock = board, pin, active_low, clock
        self._lock = threading.Lock()
        self._edges: deque[Edge] = deque(maxlen=1000)
        self._differs_since: float | None = None
        self._told_until = 0.0  # a callback before then may be for an edge that is already queued
        with self._lock:
            board.watch(pin, active_low, settle_ms, self._moved)
            self._known = self.active

    @property
    def active(self) -> bool:
        return self._board.read(self._pin) != self._active_low

    def edges(self) -> list[Edge]:
        """What happened since the last call. A pulse that was over before it was noticed has no length."""
        with self._lock:
            now = self._clock()
            if self.active == self._known:
                self._differs_since = None
            elif self._differs_since is None:
                self._differs_since = now
            elif now - self._differs_since >= self.MISSED_AFTER:
                self._record(not self._known, self._differs_since)
                self._told_until = now + self.MISSED_AFTER
            edges = list(self._edges)
            self._edges.clear()
            return edges

    def _moved(self) -> None:
        with self._lock:
            now, active = self._clock(), self.active
            if active != self._known:
                self._record(active, now)
            elif now >= self._told_until:
                self._record(not active, now)
                self._record(active, now)
                self._told_until = now + self.MISSED_AFTER

    def _record(self, active: bool, at: float) -> None:
        self._known, self._differs_since = active, None
        self._edges.append(Edge(active, at))


class OutputPin:
    """A lamp, a buzzer or a light. It starts off."""

    def __init__(self, board: Board, pin: int, active_low: bool = False) -> None:
        self._board, self._pin, self._active_low = board, pin, active_low
        self._on = False
        board.drive(pin, active_low)

    def set(self, on: bool) -> None:
        if on != self._on:
            self._board.write(self._pin, on != self._active_low)
            self._on = on
