"""Each output runs on its own thread, so a slow or unplugged one never delays a card."""

import threading
from collections import deque
from collections.abc import Callable, Sequence

from smartshoe.table.events import Event
from smartshoe.table.ports import Output
from smartshoe.table.view import View

# An output further behind than this skips views, then its oldest events; the journal has them all.
MOST_VIEWS = 5_000
MOST_EVENTS = 20_000
# A run from files can outpace any output, and waits while one is this far behind.
COMFORTABLE = 1_000


class OutputWorker:
    """Carries views and events to one output."""

    def __init__(self, output: Output, latest_only: bool, failed: Callable[["OutputWorker"], None]) -> None:
        self.name = type(output).__name__
        self.failure: Exception | None = None
        self._output, self._failed = output, failed
        self._room = 1 if latest_only else MOST_VIEWS
        self._queue: deque[tuple[View, deque[Event]]] = deque()
        self._changed = threading.Condition()
        self._closing = False
        self._thread = threading.Thread(target=self._run, name=self.name, daemon=True)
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
        while update := self._next():
            if self.failure is None:
                self._attempt(self._output.show, update[0], list(update[1]))
        self._attempt(self._output.close)

    def _next(self) -> tuple[View, deque[Event]] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self._closing)
            self._changed.notify_all()
            return self._queue.popleft() if self._queue else None

    def _attempt(self, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(*arguments)
        except Exception as error:  # whatever it is, the table plays on and is told
            if self.failure is None:
                self.failure = error
                self._failed(self)
