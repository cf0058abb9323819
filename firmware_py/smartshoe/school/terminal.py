"""A drill on standard input and output."""

import sys
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from smartshoe.game.cards import SUIT_SIGNS
from smartshoe.inputs import keyboard
from smartshoe.school.signing_in import agrees, is_attended
from smartshoe.school.sitting import DrillLine, Sitting

QUIT = ("q", "quit", "exit")
LONGEST_LINE = 1000


def typed_lines(encoding: str | None = None) -> Iterator[str]:
    """Each line of standard input, as it arrives. Noughts are no part of an answer."""
    return (line.text.replace("\0", "")[:LONGEST_LINE] for line in keyboard.lines(encoding))


def run(sitting: Sitting, lines: Iterator[str], tell: Callable[[DrillLine], None]) -> None:
    """Ask until the drill or the input ends, or the trainee stops. The score always comes last."""
    try:
        while not sitting.done:
            tell(sitting.ask())
            for line in lines:
                if line.strip().casefold() in QUIT:
                    if sitting.exam and is_attended() and not agrees("End the exam unfinished?"):
                        break
                    sitting.end()
                    return
                tell(reply := sitting.answer(line))
                if reply["event"] != "slip":
                    break
            else:
                return
    except KeyboardInterrupt:
        pass
    finally:
        tell(sitting.score())


class Screen:
    """Tells a sitting's lines to a person."""

    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._waiting = False

    def open(self, opening: DrillLine, note: str) -> None:
        title = f" {opening['title']} · {opening['trainee']}"
        self._console.print(Text.assemble((" TRAINING ", "bold black on yellow"), (title, "bold")))
        self._console.print(opening["lesson"])
        self._console.print("Type q to stop; your answers are kept.", style="dim")
        if note:
            self._console.print(note, style="yellow")

    def __call__(self, line: DrillLine) -> None:
        # A terminal echoes the Enter that ends an answer; a pipe, or Ctrl-C, leaves the line open.
        if self._waiting and (line["event"] == "score" or not sys.stdin.isatty()):
            self._console.print()
        self._waiting = False
        match line["event"]:
            case "question":
                self._console.print(f"\nTraining · {line['question']} of {line['questions']}", style="dim")
                self._question(line)
                self._prompt(line["hint"])
            case "slip":
                self._indented(f"That is not an answer, and is not marked. {line['text']}", "yellow")
                self._prompt("")
            case "answer" if line["correct"]:
                self._indented(
                    f"Right, but slow: {line['seconds']:.1f} s." if line["slow"] else "Right.", "green"
                )
            case "answer":
                self._correction(line)
            case "score":
                self._score(line)

    def _indented(self, text: str | Text, style: str = "") -> None:
        self._console.print(Padding(Text.assemble(text, style=style), (0, 0, 0, 2), expand=False))

    def _prompt(self, hint: str) -> None:
        self._console.print(f"  {hint} > " if hint else "  > ", style="dim", end="", soft_wrap=True)
        self._waiting = True

    def _question(self, line: DrillLine) -> None:
        hands = Text()
        for name, cards in line["hands"].items():
            hands.append(f"{name} ")
            for rank, suit in cards:
                face = rank.replace("T", "10") + (
                    SUIT_SIGNS[suit] if self._console.encoding == "utf-8" else suit
                )
                hands.append(
                    f" {face} ", f"bold {'red' if suit in 'HD' else 'black'} on bright_white"
                ).append(" ")
            hands.append("   ")
        if hands:
            self._indented(hands)
        self._indented(line["prompt"], "bold")
        if line["listed"]:
            for choice in line["choices"]:
                self._indented(f"{choice['key']}. {choice['label']}")

    def _correction(self, line: DrillLine) -> None:
        self._indented(line["correction"], "bold red")
        for step in line["method"]:
            self._indented(f"{step}.")

    def _score(self, line: DrillLine) -> None:
        if not line["asked"]:
            self._console.print("Nothing was answered.")
            return
        for missed in line["missed"] if line["verdict"] else ():
            self._console.print(f"\nQuestion {missed['question']}", style="dim")
            self._question(missed | {"listed": False})
            self._correction(missed)
        score = f"{line['right']} of {line['asked']} right ({line['percent']}%)"
        self._console.print(f"\nTraining score: {score}, about {line['seconds']:.1f} s each.", style="bold")
        if line["verdict"]:
            self._console.print(f"{line['verdict']}.", style="bold green" if line["passed"] else "bold red")
        elif errors := dict.fromkeys(missed["error"] for missed in line["missed"]):
            self._console.print("To work on:")
            for error in list(errors)[:5]:
                self._indented(error)
