"""How the devices, pages and feeds at the edge meet a running table."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, runtime_checkable

from smartshoe.table.events import Event
from smartshoe.table.inputs import Input, Sender
from smartshoe.table.view import View


class Output(Protocol):
    """Something that shows the table. It is called on a thread of its own, so it may block."""

    def show(self, view: View, events: Sequence[Event]) -> None: ...

    def close(self) -> None:
        """Called once, on the same thread, after the last `show`."""


@runtime_checkable
class Blankable(Protocol):
    """An output that keeps showing its last picture, which may be a result that no longer stands."""

    def blank(self) -> None:
        """Show nothing. It is called when `show` fails, so it must not lean on the same code."""


@runtime_checkable
class Polled(Protocol):
    """An output with work between views: a slow line to feed, or a lamp to flash."""

    def poll(self, now: float) -> None:
        """Called on the output's thread after each `show`, and many times a second."""


class SessionPort(Protocol):
    """A running table, as its inputs and outputs see it. Any thread may call it."""

    @property
    def view(self) -> View: ...

    def submit(self, happened: Input, sender: Sender, picture: bytes | None = None) -> list[Event]:
        """Journal and apply an input, with its JPEG if it is a card. A refusal is a `refused` event."""

    def keep_order(self, turn: Callable[[], AbstractContextManager[None]]) -> None:
        """From now on, whatever a person submits waits for its turn behind the cards drawn before it."""

    def attach(self, output: Output, *, latest_only: bool = False) -> None:
        """Show the present view on an output, then every later one.

        With `latest_only`, an output that falls behind gets the newest view and all the events since.
        """
