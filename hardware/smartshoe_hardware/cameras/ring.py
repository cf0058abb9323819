"""The frames between the camera's thread and whoever reads them."""

import threading
from collections import deque
from statistics import median

from smartshoe_hardware.cameras.driver import Frame

MOST_BYTES = 200_000_000
MOST_FRAMES = 600


class Ring:
    """Frames in order. When it is full the oldest goes, which a reader sees as a gap in the times."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self.frames = 0
        self.dropped = 0  # never delivered by the camera, or pushed out unread
        self._most_bytes = most_bytes
        self._waiting: deque[Frame] = deque()
        self._gaps: deque[float] = deque(maxlen=31)
        self._latest: float | None = None
        self._arrived = threading.Condition()

    @property
    def interval(self) -> float | None:
        """The usual time between frames, lately."""
        with self._arrived:
            return median(self._gaps) if self._gaps else None

    def put(self, frame: Frame, fps: float | None) -> None:
        with self._arrived:
            if self._latest is not None:
                gap = frame.time - self._latest
                if gap <= 0:
                    return
                usual = 1 / fps if fps else self.interval or gap
                self.dropped += max(0, round(gap / usual) - 1)
                self._gaps.append(gap)
            self._latest = frame.time
            self.frames += 1
            self._waiting.append(frame)
            while len(self._waiting) > min(MOST_FRAMES, max(2, self._most_bytes // frame.image.nbytes)):
                self._waiting.popleft()
                self.dropped += 1
            self._arrived.notify()

    def get(self, timeout: float) -> Frame | None:
        with self._arrived:
            return self._waiting.popleft() if self._arrived.wait_for(lambda: self._waiting, timeout) else None

    def clear(self) -> None:
        with self._arrived:
            self._waiting.clear()
