"""Calls into drivers that may never return."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")


class CallTimeout(Exception):
    """The call is still running, and nothing but ending the process can stop it."""


def within(seconds: float, call: Callable[[], T]) -> T:
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    # An executor would join the thread at exit, and so hang too.
    threading.Thread(target=run, name="deadline", daemon=True).start()
    if not wait([outcome], seconds).done:
        raise CallTimeout
    return outcome.result()
