"""The hall at a terminal: a line whenever a table comes, goes or needs someone."""

import time

from smartshoe.hall.listening import Line


class Speech:
    def __init__(self) -> None:
        self._said: dict[str, str] = {}

    def __call__(self, line: Line) -> None:
        if text := self._words(line):
            # Alerts come from the network, and must not carry a terminal's control codes.
            shown = "".join(letter if letter.isprintable() else "?" for letter in text)
            print(time.strftime("%H:%M:%S"), shown, flush=True)

    def _words(self, line: Line) -> str:
        match line["event"]:
            case "broker" if line["connected"]:
                return f"Listening to the broker at {line['address']}."
            case "broker":
                return f"Waiting for the broker at {line['address']}: {line['text']}."
            case "refused":
                return f"Ignored a message on {line['topic']}: {line['text']} ({line['count']:,} so far)."
            case "table":
                titles = [alert["title"] or alert["kind"] for alert in line["alerts"] if line["online"]]
                words = ", ".join([line["state"], *titles])
                if self._said.get(line["table"]) != words:
                    self._said[line["table"]] = words
                    return f"{line['table']}: {words}"
        return ""
