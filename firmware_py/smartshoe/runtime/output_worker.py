"""Each output runs on its own thread, so a slow or unplugged one never delays a card.

An output that raises is tried again at once. If that fails too it is blanked, since its last picture may be a
result that no longer stands, and is offered the present view and the events that it has missed until it takes
them.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

from smartshoe.runtime.log import PUBLIC, level_of
from smartshoe.table.events import Event
from smartshoe.table.inputs import Fault
from smartshoe.table.ports import Blankable, Output, Polled
from smartshoe.table.view import View

log = logging.getLogger(__name__)

# An output further behind than this skips views, then its oldest events; the journal has them all.
MOST_VIEWS = 5_000
MOST_EVENTS = 20_000
# A run from files can outpace any output, and waits while one is this far behind.
COMFORTABLE = 1_000
POLL_SECONDS = 0.015  # half the buzzer's shortest sound
RETRY_SECONDS = 1.0  # for a blanked output; a fault that comes and goes then costs the journal little


class OutputWorker:
    """Carries views and events to one output. `report` hears when it is blanked, and when it is back."""

    def __init__(self, output: Output, latest_only: bool, report: Callable[[Fault], object]) -> None:
        self.name: str = getattr(output, "name", type(output).__name__)
        self.failure: Exception | None = None  # the first that a second try did not cure
        self._output, self._report = output, report
        self._poll = output.poll if isinstance(output, Polled) else None
        self._room = 1 if latest_only else MOST_VIEWS
        self._queue: deque[tuple[View, deque[Event]]] = deque()
        self._changed = threading.Condition()
        self._closing = False
        self._view: View | None = None
        self._owed: deque[Event] = deque(maxlen=MOST_EVENTS)
        self._stale = False  # it has yet to take `_view` and `_owed`
        self._retry_at: float | None = None  # while it is blanked
        self._thread = threading.Thread(target=self._run, name=f"output {self.name}", daemon=True)
        self._thread.start()

    def send(self, view: View, events: Sequence[Event]) -> None:
        with self._changed:
            told = self._queue.pop()[1] if len(self._queue) >= self._room else deque(maxlen=MOST_EVENTS)
            told.extend(events)
            self._queue.append((view, told))
            self._changed.notify_all()

    def catch_up(self) -> None:
        def comfortable() -> bool:
            return not self._queue or len(self._queue) + len(self._queue[-1][1]) < COMFORTABLE

        with self._changed:
            self._changed.wait_for(comfortable)

    def close(self, patience: float | None) -> None:
        """Deliver what is queued, then close the output."""
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._thread.join(patience)

    def _run(self) -> None:
        while self._await_work():
            if isinstance(self.failure, BrokenPipeError):
                continue  # its reader has left, as `head` does, which is no fault
            if self._retry_at is None:
                self._serve()
            elif time.monotonic() >= self._retry_at:
                self._revive()
            elif self._poll:
                _raised_by(lambda: self._poll and self._poll(time.monotonic()))  # the blank may be on its way
        if self._retry_at is not None:
            self._revive()
        if (error := _raised_by(self._output.close)) and not self.failure:
            self.failure = error
            self._tell_of(error, "could not be closed")

    def _await_work(self) -> bool:
        """Take the next update, if one comes before there is other work. False when all is delivered."""
        timeout = POLL_SECONDS if self._poll else None if self._retry_at is None else RETRY_SECONDS / 4
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self._closing, timeout)
            if not self._queue:
                return not self._closing
            self._view, events = self._queue.popleft()
            self._changed.notify_all()
        self._owed.extend(events)
        self._stale = True
        return True

    def _deliver(self) -> None:
        if self._stale and self._view:
            self._output.show(self._view, list(self._owed))
            self._owed.clear()
            self._stale = False
        if self._poll:
            self._poll(time.monotonic())

    def _serve(self) -> None:
        if (first := _raised_by(self._deliver)) is None:
            return
        if isinstance(first, BrokenPipeError):
            self.failure = first
        elif error := _raised_by(self._deliver):
            self.failure = self.failure or error
            self._blank()
            self._tell_of(error, "failed twice, and shows nothing until it recovers")
        else:
            log.warning(
                "the output %s failed, but not at a second try", self.name, exc_info=first, extra=PUBLIC
            )

    def _blank(self) -> None:
        self._retry_at = time.monotonic() + RETRY_SECONDS
        if isinstance(self._output, Blankable) and (error := _raised_by(self._output.blank)):
            log.log(
                level_of(error), "the output %s could not be blanked", self.name, exc_info=error, extra=PUBLIC
            )

    def _revive(self) -> None:
        self._stale = True
        error = _raised_by(self._deliver)
        if error and self._owed:
            # One of the events may be what it chokes on.
            missed, self._owed = self._owed, deque(maxlen=MOST_EVENTS)
            if error := _raised_by(self._deliver):
                self._owed = missed
            else:
                log.error("the output %s would not take %d events, and goes without", self.name, len(missed))
        if error is None:
            self._retry_at = None
            log.info("the output %s has recovered", self.name)
            self._report(Fault("device", self.name, active=False))
            return
        self._retry_at = time.monotonic() + RETRY_SECONDS
        if isinstance(self._output, Blankable):
            _raised_by(self._output.blank)  # the try may have drawn a part

    def _tell_of(self, error: Exception, what: str) -> None:
        if not isinstance(error, BrokenPipeError):
            log.log(level_of(error), "the output %s %s", self.name, what, exc_info=error, extra=PUBLIC)
            self._report(Fault("device", self.name, str(error) or type(error).__name__))


def _raised_by(action: Callable[[], object]) -> Exception | None:
    try:
        action()
    except Exception as error:  # whatever it is, the table plays on and is told
        return error
    return None
