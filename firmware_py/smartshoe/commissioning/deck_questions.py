"""Asking a person which card a doubtful one is, at a terminal that may have no way to show pictures."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from smartshoe.errors import InputError
from smartshoe.game.cards import Card
from smartshoe.inputs.vision import save_picture
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.outputs.terminal.progress import say

if TYPE_CHECKING:
    from smartshoe_vision.calibration.learning import Ask, DoubtfulCard
    from smartshoe_vision.readings import Image


def asker(picture: Path, as_json: bool = False) -> "Ask":
    """Asks on standard error and reads standard input. `picture` shows the card while it waits."""

    def ask(question: "DoubtfulCard") -> str | None:
        save_picture(question.picture, picture)
        if as_json:
            print_json(
                {
                    "event": "question",
                    "number": question.number,
                    "picture": str(picture),
                    "missing": question.missing,
                }
            )
        elif sys.stderr.isatty():
            say(_sketch(question.crop))
        say(
            f"Card {question.number} is in doubt (see {picture}). Still missing: {' '.join(question.missing)}"
        )
        try:
            return _answer(question.missing)
        finally:
            picture.unlink(missing_ok=True)

    return ask


def _answer(missing: list[str]) -> str | None:
    while True:
        say("Which card is it? Type it, as in 7D, or press Enter to leave it out.")
        text = sys.stdin.readline(200).strip()
        if not text:
            return None
        try:
            card = str(Card.parse(text))
        except InputError as error:
            say(str(error))
            continue
        fitting = [name for name in missing if name.startswith(card.rstrip("?"))]
        if len(fitting) == 1:
            return fitting[0]
        say(
            "Give its suit too."
            if fitting
            else f"{card} has been learned already, and a deck holds each card once."
        )


def _sketch(crop: "Image") -> str:
    ink = crop < (int(crop[8:48, 8:24].min()) + int(crop[8:48, 8:24].max())) / 2
    pairs = zip(ink[::2].tolist(), ink[1::2].tolist(), strict=True)
    return "\n".join("".join(" .'#"[2 * up + down] for up, down in zip(*rows, strict=True)) for rows in pairs)
