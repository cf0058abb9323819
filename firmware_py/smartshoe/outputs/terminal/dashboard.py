"""The dashboard at the foot of a terminal, with the results scrolling above it."""

import os
import threading
from collections.abc import Sequence
from typing import TextIO

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from smartshoe.outputs.terminal.lines import money_calls, remarks
from smartshoe.outputs.terminal.picture import picture
from smartshoe.table.events import Event
from smartshoe.table.view import View
from smartshoe.table.words import in_terms


class Dashboard:
    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console(highlight=False)
        self._live = Live(console=self._console, auto_refresh=False, redirect_stdout=False)
        self._lock = threading.Lock()
        self._view: View | None = None
        self._footer = ""
        self._closed = False

    @staticmethod
    def suits(stream: TextIO) -> bool:
        unicode = (stream.encoding or "").lower().startswith("utf")
        return stream.isatty() and unicode and os.environ.get("TERM") not in ("dumb", "unknown")

    def show(self, view: View, events: Sequence[Event]) -> None:
        # What the dashboard itself says is not repeated above it.
        on_dashboard = {alert.kind for alert in view.alerts[:2]} | ({"refused"} if view.notice else set())
        events = [event for event in events if event.get("kind", event["event"]) not in on_dashboard]
        lines: list[str] = []
        for event in events:
            lines += remarks(event, view.language)
            lines += (in_terms(line, view.language) for line in (*_result(event), *money_calls(event)))
        with self._lock:
            self._view = view
            self._draw()
            if lines:
                self._console.print(Text("\n".join(lines)))

    def say(self, text: str) -> None:
        """Print above the dashboard."""
        with self._lock:
            self._console.print(Text(text))

    def footer(self, text: str) -> None:
        """Set the line under the dashboard: what is being typed, or progress."""
        with self._lock:
            self._footer = text
            self._draw()

    def blank(self) -> None:
        with self._lock:
            self._view = None
            self._live.update(Text(""), refresh=True)

    def close(self) -> None:
        self.footer("")
        with self._lock:
            self._closed = True
            self._live.stop()

    def _draw(self) -> None:
        if self._view and not self._closed:
            self._live.start()
            self._live.update(
                Group(picture(self._view, *self._console.size), Text(self._footer)), refresh=True
            )


def _result(event: Event) -> list[str]:
    if event["event"] != "coup":
        return []
    dealt = {
        "Player": (event["player"], event["player_total"]),
        "Banker": (event["banker"], event["banker_total"]),
    }
    hands = (f"{side} {' '.join(cards):8} ({total})" for side, (cards, total) in dealt.items())
    winner = "TIE" if event["winner"] == "tie" else f"{event['winner'].upper()} WINS"
    return [f"Shoe {event['shoe']} coup {event['number']:<3} {'  '.join(hands)}  {winner}"]
