"""A camera that shows whatever it is given, and can be unplugged, silenced or wedged."""

import threading

from smartshoe_hardware.cameras.driver import Deliver, Frame
from smartshoe_hardware.errors import DeviceError


class VirtualDriver:
    """Pass its `open` to `Camera`, which waits for a frame. `first` is shown at each start."""

    def __init__(self, fps: float | None = None, first: Frame | None = None) -> None:
        self.fps, self._first = fps, first
        self.notes: list[str] = []
        self.calls: list[str] = []
        self.plugged = True
        self.silent_until: str | None = None  # the call that cures it: "start" or "open"
        self.answering = threading.Event()  # clear it, and `stop` hangs
        self.answering.set()
        self._deliver: Deliver | None = None

    def show(self, frame: Frame) -> None:
        deliver = self._deliver
        if deliver is not None and self.plugged and self.silent_until is None:
            deliver(frame)

    def open(self) -> "VirtualDriver":
        if not self.plugged:
            raise DeviceError("the virtual camera is unplugged. Plug it in.")
        self._called("open")
        return self

    def start(self, deliver: Deliver) -> None:
        self._called("start")
        self._deliver = deliver
        if self._first is not None:
            self.show(self._first)

    def stop(self) -> None:
        self._called("stop")
        self.answering.wait()
        self._deliver = None

    def close(self) -> None:
        self._called("close")
        self._deliver = None

    def _called(self, name: str) -> None:
        self.calls.append(name)
        if self.silent_until == name:
            self.silent_until = None
