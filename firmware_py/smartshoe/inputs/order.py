"""Keeps presses and cards in the order in which they happened.

A card reaches the table a tenth of a second after it left the window, so a quick press would overtake it.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PATIENCE = 1.0  # seconds that either side waits; a camera that is further behind has raised its own alert


class Sequencer:
    """For any number of threads that press, and one that reads the camera. `clock` is the frames' own."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._changed = threading.Condition()
        self._reached = -math.inf
        self._waiting: list[float] = []

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until the camera has told of all that happened before now."""
        with self._changed:
            now = self._clock()
            self._waiting.append(now)
            self._changed.wait_for(lambda: self._reached >= now and self._waiting[0] >= now, PATIENCE)
        try:
            yield
        finally:
            with self._changed:
                self._waiting.remove(now)
                self._changed.notify_all()

    def reach(self, moment: float) -> None:
        """The camera has told of all that happened before then. Wait for the presses made by that time."""
        with self._changed:
            self._reached = max(self._reached, moment)
            if self._waiting:
                self._changed.notify_all()
                self._changed.wait_for(lambda: not self._waiting or self._waiting[0] > moment, PATIENCE)
