"""Frames to a display, on a thread of their own, so that a slow or absent display delays nobody."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from smartshoe_hardware.displays.serial_link import Link
from smartshoe_hardware.errors import DeviceError


@dataclass(frozen=True)
class WritePolicy:
    backlog: int = 16  # frames that may wait; beyond it the oldest goes
    every_frame: bool = False  # for a replay: a full backlog waits for a display that is still taking frames
    batch: int = 0  # bytes of waiting frames that may be joined into one write
    redraw: float | None = None  # seconds between repeats; a one-way link cannot tell that it lost power
    check: float = 0.5  # seconds between looks at an idle or absent display
    stall: float = 2.0  # seconds that one write may take


class DisplayWriter:
    """Sends frames in order. `report` hears of each fault, and hears None when the display is back."""

    def __init__(
        self, name: str, link: Link, report: Callable[[str | None], None], pace: WritePolicy
    ) -> None:
        self._name, self._link, self._report, self._pace = name, link, report, pace
        self._waiting: deque[bytes] = deque(maxlen=pace.backlog)
        self._latest = b""
        self._changed = threading.Condition()
        self._writing_since: float | None = None
        self._problem: str | None = None
        self._telling = threading.Lock()
        self._closing = False
        self._finished = threading.Event()
        for job in (self._write, self._watch):
            threading.Thread(target=job, name=f"display {name}", daemon=True).start()

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def put(self, frame: bytes) -> None:
        with self._changed:
            if self._pace.every_frame:
                self._changed.wait_for(lambda: self.backlog < self._pace.backlog or self._problem)
            elif self._problem:
                self._waiting.clear()  # when it returns, only the present matters
            self._waiting.append(frame)
            self._latest = frame
            self._changed.notify_all()

    def close(self) -> None:
        """Deliver what is waiting, for as long as the display keeps taking it."""
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        while not self._finished.wait(0.05):
            if self._stuck_for() > self._pace.stall * (2 if self._pace.every_frame else 1):
                self._tell(self._stalled)
                break
        self._finished.set()
        self._link.close()

    @property
    def _stalled(self) -> str:
        return f"{self._name} takes no more data. Check its cable and power."

    def _stuck_for(self) -> float:
        since = self._writing_since
        return 0 if since is None else time.monotonic() - since

    def _tell(self, problem: str | None) -> None:
        with self._telling:
            if (problem is None) != (self._problem is None) and not self._finished.is_set():
                with self._changed:
                    self._problem = problem
                    self._changed.notify_all()
                self._report(problem)  # which may well lead to a `put`

    def _take(self) -> bytes | None:
        """The next bytes to write: none if it is idle, and None if it is done."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closing, self._pace.check)
            if not self._waiting:
                return None if self._closing else b""
            data = self._waiting.popleft()
            while self._waiting and len(data) + len(self._waiting[0]) <= self._pace.batch:
                data += self._waiting.popleft()
            self._changed.notify_all()
            return data

    def _write(self) -> None:
        drawn = time.monotonic()
        while not self._finished.is_set() and (data := self._take()) is not None:
            now = time.monotonic()
            if not data and self._pace.redraw and now - drawn >= self._pace.redraw:
                data = self._latest
            drawn = now if data else drawn
            self._writing_since = now
            try:
                self._link.send(data)
            except DeviceError as error:
                self._writing_since = None
                self._tell(str(error))
                with self._changed:
                    if self._closing:
                        break
                    self._changed.wait_for(lambda: self._closing, self._pace.check)
                    self._waiting.clear()
                    self._waiting.append(self._latest)
            else:
                self._writing_since = None
                self._tell(None)
        self._finished.set()

    def _watch(self) -> None:
        while not self._finished.wait(self._pace.stall / 4):
            if self._stuck_for() > self._pace.stall:
                self._tell(self._stalled)
