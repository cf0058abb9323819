"""Progress of long work, on standard error so that it never mixes with results."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_AT_A_TERMINAL, _IN_A_LOG = 0.3, 5.0  # seconds between reports


def clear() -> None:
    """Wipe the progress line, before printing a result."""
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def say(line: str) -> None:
    clear()
    print(line, file=sys.stderr, flush=True)


def counted(items: Iterable[_Item], total: int, what: str) -> Iterator[_Item]:
    """Pass items through, and say how far along they are. A `total` of 0 is unknown."""
    terminal = sys.stderr.isatty()
    every = _AT_A_TERMINAL if terminal else _IN_A_LOG
    due = time.monotonic() + every
    try:
        for done, item in enumerate(items):
            if time.monotonic() >= due:
                due = time.monotonic() + every
                line = f"{done:,} of {total:,} {what}" if done < total else f"{done:,} {what}"
                print(
                    f"\r\x1b[K{line}" if terminal else line,
                    end="" if terminal else "\n",
                    file=sys.stderr,
                    flush=True,
                )
            yield item
    finally:
        clear()
