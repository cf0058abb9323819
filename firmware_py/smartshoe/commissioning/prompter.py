"""Speaking with the installer: plain words or JSON Lines out, a line of standard input for each answer."""

import getpass
import sys
from dataclasses import asdict

from rich.console import Console
from rich.text import Text

from smartshoe.commissioning.check_result import CheckResult
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json

LONGEST_ANSWER = 2000
_COLOURS = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}


class Prompter:
    """With nobody there, or once the input has ended, every question takes its default."""

    def __init__(self, as_json: bool, attended: bool) -> None:
        self.as_json, self.attended = as_json, attended
        width = None if sys.stdout.isatty() else 1000  # a log's lines stay whole
        self._console = Console(markup=False, highlight=False, emoji=False, width=width)

    def heading(self, text: str) -> None:
        if self.as_json:
            print_json({"event": "step", "text": text})
        else:
            self._console.print(f"\n{text}", style="bold")

    def say(self, text: str, event: str = "note", **fields: object) -> None:
        if self.as_json:
            print_json({"event": event, "text": text, **fields})
        else:
            self._console.print(text, soft_wrap=True)  # a path or command stays whole, for copying

    def report(self, finding: CheckResult) -> None:
        if self.as_json:
            print_json({"event": "check", **asdict(finding)})
            return
        lead = Text.assemble((f"{finding.status:<8}", _COLOURS[finding.status]), f"{finding.check:<14}")
        room = max(20, self._console.width - len(lead))
        for text in filter(None, (finding.detail, finding.fix and f"Fix: {finding.fix}")):
            for line in Text(text).wrap(self._console, room):
                line.rstrip()
                self._console.print(lead + line)
                lead = Text(" " * len(lead))

    def ask(self, key: str, text: str, default: str = "", secret: bool = False) -> str:
        if not self.attended:
            return default
        prompt = f"{text} [{default}] " if default else f"{text} "
        if self.as_json:
            print_json({"event": "question", "key": key, "text": text, "default": default})
            prompt = ""
        try:
            if secret and sys.stdin.isatty():
                return getpass.getpass(prompt).strip()
            print(prompt, end="", flush=True)
            line = sys.stdin.readline(LONGEST_ANSWER)
        except EOFError:
            line = ""
        except UnicodeDecodeError:
            raise InputError("the answers are not UTF-8 text. Type them, or save them as UTF-8.") from None
        if len(line) >= LONGEST_ANSWER or "\0" in line:
            raise InputError(
                f"an answer is one line of UTF-8 text, under {LONGEST_ANSWER} letters. Try again."
            )
        self.attended = bool(line)
        if prompt and not (line and sys.stdin.isatty()):
            print("" if secret else line.strip())
        return line.lstrip("\ufeff").strip() or default

    def confirm(self, key: str, text: str, default: bool) -> bool:
        while True:
            answer = self.ask(key, f"{text} (y/n)", "y" if default else "n").lower()
            if answer in ("y", "yes", "n", "no"):
                return answer.startswith("y")
            self.say("Answer y or n.")
