"""The devices' threads, and the watchdog that is fed only while all of them advance."""

import logging
import threading
from collections.abc import Callable, Sequence

from smartshoe.runtime.log import describe, level_of
from smartshoe_hardware import systemd

log = logging.getLogger(__name__)


class Loop:
    """Repeats a step on its own thread. If the step raises, the loop ends and `failed` is told."""

    def __init__(
        self, name: str, step: Callable[[], None], failed: Callable[[str], None], pause: float = 0.0
    ) -> None:
        self.turns = 0
        self._step, self._failed, self._pause = step, failed, pause
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(10)

    def _run(self) -> None:
        try:
            while not self._stopping.wait(self._pause):
                self._step()
                self.turns += 1
        except Exception as error:  # a thread that died quietly would leave a table that looks well
            log.log(level_of(error), "the %s thread has stopped", self._thread.name, exc_info=True)
            self._failed(describe(error))


class Watchdog:
    def __init__(self, loops: Sequence[Loop], notify: Callable[[str], None] = systemd.notify) -> None:
        self._loops, self._notify = list(loops), notify
        self._turns = [0] * len(loops)

    def feed(self) -> None:
        turns = [loop.turns for loop in self._loops]
        if all(now > before for now, before in zip(turns, self._turns, strict=True)):
            self._turns = turns
            self._notify("WATCHDOG=1")
