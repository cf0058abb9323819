"""Frames to a display that may be slow, stalled or unplugged. It has no thread: its owner polls it."""

import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from smartshoe_hardware.displays.serial_link import Link
from smartshoe_hardware.errors import DeviceError

log = logging.getLogger(__name__)

_NAP_SECONDS = 0.005  # between looks for room on the line; a port's buffer lasts far longer


@dataclass(frozen=True)
class WritePolicy:
    backlog: int = 16  # frames that may wait; beyond it the oldest goes
    every_frame: bool = False  # for a replay: a full backlog waits for a display that is still taking frames
    batch: int = 0  # bytes of waiting frames that may be joined into one write
    redraw: float | None = None  # seconds between repeats; a one-way link cannot tell that it lost power
    check: float = 0.5  # seconds between looks at an idle or absent display
    stall: float = 2.0  # seconds that one write may take


class DisplayWriter:
    """Sends frames whole and in order. `report` hears of each fault, and hears None when the display is back.

    For one thread.
    """

    def __init__(
        self, name: str, link: Link, report: Callable[[str | None], None], policy: WritePolicy
    ) -> None:
        self._name, self._link, self._report, self._policy = name, link, report, policy
        self._waiting: deque[bytes] = deque(maxlen=policy.backlog)
        self._latest = b""
        self._writing = b""  # what the line has yet to take of the present write
        self._begun = False  # it has taken a part, so the rest must follow
        self._began = self._looked = time.monotonic()
        self._absent = self._faulty = False

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def put(self, frame: bytes) -> None:
        if self._policy.every_frame:
            self._poll_until(lambda: self.backlog < self._policy.backlog or self._faulty)
        elif self._faulty:
            self._waiting.clear()  # when it returns, only the present matters
        self._waiting.append(frame)
        self._latest = frame

    def replace(self, frame: bytes) -> None:
        """Put a frame in place of all that the line has not begun."""
        self._waiting.clear()
        if not self._begun:
            self._writing = b""
        self.put(frame)

    def poll(self) -> None:
        """Write what the line takes without waiting. Call it often, even with nothing to send."""
        now, policy = time.monotonic(), self._policy
        due = now - self._looked >= policy.check
        if not (due or self._writing or (self._waiting and not self._absent)):
            return
        self._looked = now
        if self._absent or (not self._writing and policy.redraw and now - self._began >= policy.redraw):
            self._redraw()
        try:
            self._write()
        except DeviceError as error:
            self._writing, self._begun, self._absent = b"", False, True
            self._looked = time.monotonic()
            if not self._faulty:
                log.warning("the display on %s failed", self._name, exc_info=True)
            self._tell(str(error))

    def close(self) -> None:
        """Deliver what is waiting, for as long as the display keeps taking it."""
        patience = self._policy.stall * (2 if self._policy.every_frame else 1)

        def over() -> bool:
            if self._writing:
                return time.monotonic() - self._began > patience
            return self._absent or not self._waiting

        try:
            self._looked = float("-inf")  # one last try for a display that was absent
            self.poll()
            self._poll_until(over)
            if self._writing:
                self._tell(self._stalled)
        finally:
            self._link.close()

    @property
    def _stalled(self) -> str:
        return f"{self._name} takes no more data. Check its cable and power."

    def _redraw(self) -> None:
        if self._absent or not self._waiting:
            self.replace(self._latest)

    def _write(self) -> None:
        while True:
            if not self._writing and self._waiting:
                self._writing, self._began = self._next_batch(), time.monotonic()
            taken = self._link.send(self._writing)
            self._writing, self._absent = self._writing[taken:], False
            self._begun = bool(self._writing) and (self._begun or taken > 0)
            if self._writing:
                if time.monotonic() - self._began > self._policy.stall:
                    self._tell(self._stalled)
                return
            self._tell(None)
            if not self._waiting:
                return

    def _next_batch(self) -> bytes:
        data = self._waiting.popleft()
        while self._waiting and len(data) + len(self._waiting[0]) <= self._policy.batch:
            data += self._waiting.popleft()
        return data

    def _poll_until(self, done: Callable[[], bool]) -> None:
        while not done():
            time.sleep(_NAP_SECONDS)
            self.poll()

    def _tell(self, problem: str | None) -> None:
        if (problem is not None) != self._faulty:
            self._faulty = problem is not None
            self._report(problem)
