"""At a terminal: making sure whose record a sitting goes into. A pipe holds answers, so is not asked."""

import sys

from smartshoe.config.school import GUEST
from smartshoe.errors import InputError
from smartshoe.inputs import keyboard
from smartshoe.school.names import clean_name
from smartshoe.school.records import SchoolRecords


def is_attended() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))


def _ask(question: str) -> str:
    print(question, end=" ", file=sys.stderr, flush=True)
    if (line := next(keyboard.lines(None), None)) is None:
        raise InputError("that was not answered, so nothing was begun.")
    return line.text.strip()


def agrees(question: str) -> bool:
    """Only a plain yes or no will do, since the next line may have been typed ahead."""
    while (answer := _ask(f"{question} (yes/no)").casefold()) not in ("y", "yes", "n", "no"):
        pass
    return answer.startswith("y")


def sign_in(records: SchoolRecords, typed: str, drill: str, exam: bool, resume: bool) -> tuple[str, bool]:
    """The trainee's name, and whether to resume an interrupted exam."""
    name, roll = clean_name(typed), records.roll()
    if not is_attended():
        return name, resume
    if name == GUEST and exam:
        name = clean_name(_ask("Whose exam is this? Type your name, or press Enter for nobody's:") or GUEST)
    if name != GUEST and not roll.find(name):
        offered = (
            one.label for one in roll.near(name) if agrees(f"{name} has no record. Are you {one.label}?")
        )
        name = next(offered, name)
    if exam and not resume and name != GUEST and records.interrupted(name, drill):
        resume = agrees(f"{name} has an interrupted exam. Go on with it, rather than start again?")
    return name, resume
