"""What the presenter has asked for. The page's thread sets it, and the dealing thread obeys."""

import threading
import time
from collections.abc import Callable

from smartshoe.demo.troubles import TROUBLES, StagedTrouble
from smartshoe.errors import InputError

PACES = {"slow": 0.5, "normal": 1.0, "fast": 3.0}
_CANCELS = {f"cancel-{trouble}": trouble for trouble in TROUBLES}
_HEED = 0.2  # seconds within which `end` takes effect


class Controls:
    def __init__(self, *, no_pauses: bool = False) -> None:
        self.paused = False
        self.pace = "normal"
        self.staged: frozenset[StagedTrouble] = frozenset()
        self.no_pauses = no_pauses
        self.on_change: Callable[[], None] = lambda: None
        self._stepping = self._ending = False
        self._changed = threading.Condition()

    def press(self, control: object) -> None:
        with self._changed:
            if control in ("pause", "play", "step"):
                self.paused, self._stepping = control != "play", control == "step"
            elif isinstance(control, str) and control in PACES:
                self.pace, self.no_pauses = control, False
            elif control in TROUBLES:
                self.staged |= {control}
            elif isinstance(control, str) and control in _CANCELS:
                self.staged -= {_CANCELS[control]}
            else:
                names = ", ".join((*PACES, *TROUBLES, *_CANCELS))
                raise InputError(f"The controls are pause, play, step, {names}.")
            self._changed.notify_all()
        self.on_change()

    def take(self, trouble: StagedTrouble) -> bool:
        """Whether this trouble was staged. It happens once."""
        with self._changed:
            staged, self.staged = trouble in self.staged, self.staged - {trouble}
        if staged:
            self.on_change()
        return staged

    def end(self) -> None:
        """Takes no lock, so that a signal handler may call it."""
        self._ending = True

    def wait(self, seconds: float) -> bool:
        """Wait this long at the normal pace or, if paused, for the presenter. False: the demo is over."""
        began = time.monotonic()
        with self._changed:
            while not self._stepping and not self._ending:
                left = 0 if self.no_pauses else began + seconds / PACES[self.pace] - time.monotonic()
                if left <= 0 and not self.paused:
                    break
                self._changed.wait(_HEED if self.paused else min(left, _HEED))
            self._stepping = False
        return not self._ending
