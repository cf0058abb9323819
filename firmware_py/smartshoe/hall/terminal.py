"""The hall at a terminal: a line for the broker, and one whenever a table comes to need someone."""

import time
from collections.abc import Callable

from smartshoe.hall.subscriber import HallLine
from smartshoe.hall.tiles import NEEDY
from smartshoe.history.words import printable

# Trouble that ends sooner needed nobody, or was old news from a table or a hall that is catching up.
SETTLE_SECONDS = 3.0


class HallTerminal:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._trouble: dict[str, str] = {}
        self._due: dict[str, float] = {}
        self._forgot: int | None = None

    def __call__(self, line: HallLine) -> None:
        match line["event"]:
            case "broker" if line["connected"]:
                _say(f"Listening to the broker at {line['address']}.")
                if line["forgot"] not in (None, self._forgot):
                    self._forgot = line["forgot"]
                    _say("It had lost the hall's queue, so each table's count may be short until it reports.")
            case "broker":
                _say(f"Waiting for the broker at {line['address']}: {line['text']}.")
            case "refused":
                _say(f"Ignored a message on {line['topic']}: {line['text']} ({line['count']:,} so far).")
            case "table":
                self._note(line)

    def _note(self, tile: HallLine) -> None:
        name = tile["table"]
        titles = [alert["title"] or alert["kind"] for alert in tile["alerts"] if tile["state"] != "offline"]
        words = ", ".join([tile["state"], *titles])
        if tile["state"] not in NEEDY:
            self._trouble.pop(name, None)
            self._due.pop(name, None)
        elif self._trouble.get(name) != words:
            self._trouble[name], self._due[name] = words, self._clock() + SETTLE_SECONDS

    def tick(self) -> None:
        now = self._clock()
        for name in [name for name, due in self._due.items() if due <= now]:
            del self._due[name]
            _say(f"{name}: {self._trouble[name]}")


def _say(text: str) -> None:
    # Alerts come from the network, and must not carry a terminal's control codes.
    print(time.strftime("%H:%M:%S"), printable(text), flush=True)
