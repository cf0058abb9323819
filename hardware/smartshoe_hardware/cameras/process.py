"""A camera's driver in a process of its own. Linux only.

picamera2 gives up the interpreter's lock a dozen times a frame, so in the table's process any busy thread
would starve it. Apart, it has a core to itself, and if it hangs or crashes it can be killed and opened again.

Frames cross in shared memory, cut into slots. Each slot has a byte that the child sets when it has filled it,
and the parent clears when it has copied it. With no slot free the frame is dropped, which shows as a gap.
"""

import gc
import logging
import math
import mmap
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, Pipe
from queue import Empty, SimpleQueue
from types import SimpleNamespace

import numpy as np
from numpy.typing import NDArray

from smartshoe_hardware.cameras.driver import Deliver, Driver, Frame
from smartshoe_hardware.child import start_child
from smartshoe_hardware.errors import DeviceError

SLOTS, BYTES = 128, 130_000_000  # a second of the kit's frames
OPENING, CALL = 40.0, 10.0  # seconds; a Pi 4 is estimated to load the libraries in 5


class ProcessDriver:
    """`open_driver` is pickled, and called in the child."""

    def __init__(self, open_driver: Callable[[], Driver]) -> None:
        self.fps: float | None = None
        self.notes: list[str] = []
        self._deliver: Deliver | None = None
        self._answers = SimpleQueue[DeviceError | None]()
        self._link, theirs = Pipe()
        with theirs, os.fdopen(os.memfd_create("frames"), "r+b") as shared:
            shared.truncate(SLOTS + BYTES)
            self._memory, handed = _mapped(shared.fileno()), (theirs.fileno(), shared.fileno())
            # In a group of its own, since Ctrl-C is the parent's to act on.
            self._child = start_child(
                serve, *handed, stdout=subprocess.DEVNULL, pass_fds=handed, process_group=0
            )
        self._listener = threading.Thread(target=self._listen, name="camera listener", daemon=True)
        self._listener.start()
        try:
            self._ask(open_driver, OPENING)
        except DeviceError:
            self._end()
            raise

    def start(self, deliver: Deliver) -> None:
        self._deliver = deliver
        self._ask("start", CALL)

    def stop(self) -> None:
        self._ask("stop", CALL)

    def close(self) -> None:
        try:
            if self._listener.is_alive():
                self._ask("close", CALL)
        finally:
            self._end()

    def _ask(self, request: object, seconds: float) -> None:
        try:
            self._link.send(request)
            refusal = self._answers.get(timeout=seconds)
        except (OSError, Empty):
            self._end()
            raise DeviceError("the camera's driver does not answer. Check the camera's cable.") from None
        if refusal:
            raise refusal

    def _end(self) -> None:
        """A child that is stuck in the kernel cannot die. Then this hangs, and `Camera` gives up."""
        self._child.kill()
        self._child.wait()
        self._listener.join()
        self._link.close()

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                match self._link.recv():
                    case ("frame", slot, shape, time, notes):
                        self.notes = notes
                        image = _slot(self._memory, slot, shape).copy()
                        self._memory[slot] = 0
                        if self._deliver:
                            self._deliver(Frame(image, time))
                    case ("answer", refusal, fps, notes):
                        self.fps, self.notes = fps, notes
                        self._answers.put(refusal)
                    case record:
                        logging.getLogger(record.name).handle(record)
        self._answers.put(DeviceError("the camera's driver has crashed. Check the camera's cable."))


def _mapped(file: int) -> mmap.mmap:
    """All at once: a slot's first use would double its frame's cost, just when the table is behind."""
    return mmap.mmap(file, 0, mmap.MAP_SHARED | mmap.MAP_POPULATE)


def _slot(memory: mmap.mmap, number: int, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    return np.ndarray(shape, np.uint8, memory, SLOTS + number * math.prod(shape))


def serve() -> None:
    """The child, which ends when its parent does."""
    # systemd sends it to both, and the parent closes the camera.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    link, memory, sending = Connection(int(sys.argv[1])), _mapped(int(sys.argv[2])), threading.Lock()
    driver: Driver | None = None

    def send(message: object) -> None:
        with sending, suppress(OSError):
            link.send(message)

    def deliver(frame: Frame) -> None:
        assert driver is not None
        slot = memory.find(b"\0", 0, min(SLOTS, BYTES // frame.image.nbytes))
        if slot >= 0:
            _slot(memory, slot, frame.image.shape)[:] = frame.image
            memory[slot] = 1
            send(("frame", slot, frame.image.shape, frame.time, driver.notes))

    logging.getLogger().addHandler(QueueHandler(SimpleNamespace(put_nowait=send)))
    with suppress(EOFError, OSError):
        while request := link.recv():
            refusal = None
            try:
                if driver is None:
                    driver = request()
                    gc.freeze()  # a collection through all its libraries would outlast the camera's buffers
                elif request == "start":
                    driver.start(deliver)
                else:
                    getattr(driver, request)()
            except DeviceError as error:
                refusal = DeviceError(str(error))
            except Exception as error:  # the libraries beneath raise nearly anything
                refusal = DeviceError(f"the camera failed: {error}. Check its cable and settings.")
            send(("answer", refusal, driver and driver.fps, driver.notes if driver else []))
    os._exit(0)  # a library's own threads must not keep it alive
