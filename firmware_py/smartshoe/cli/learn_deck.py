"""`smartshoe learn-deck`: learn the house's own print."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.cli.reader_options import (
    CalibrationOption,
    CameraOption,
    FpsOption,
    LanguageOption,
    SourceArgument,
    StillsOption,
    reader_settings,
    with_fps,
)
from smartshoe.commissioning import sources, summaries
from smartshoe.commissioning.deck_questions import asker
from smartshoe.commissioning.learn_deck import drop_print, learn_deck
from smartshoe.config import load_config
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json


class _Which(StrEnum):
    OLD = "old"
    NEW = "new"


def command(
    source: SourceArgument = None,
    camera: CameraOption = None,
    stills: StillsOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to save it, if not where the settings say.")
    ] = None,
    cut_card: Annotated[bool, typer.Option("--cut-card", help="Wait for the cut card as well.")] = False,
    ask: Annotated[bool, typer.Option(help="Ask about cards that stay in doubt, or leave them out.")] = True,
    add: Annotated[
        bool, typer.Option("--add", help="Keep the print learned before too, while the house changes brand.")
    ] = False,
    drop: Annotated[
        _Which | None, typer.Option(help="Learn nothing, and forget one of the two prints.")
    ] = None,
    deck: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The deck to change, if not the one that it is saved as."),
    ] = None,
    fps: FpsOption = None,
    language: LanguageOption = None,
    calibration: CalibrationOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn the house's print from one deck, pulled in any order, as a second opinion on every card."""
    loaded = load_config(config, encoding)
    settings = reader_settings(loaded, language, calibration, deck=out or deck)
    path = settings.deck_path
    saved = partial(summaries.saved, path, "deck", by_default=settings.deck is None)
    # Like any other saved deck, a changed one may go to a new file.
    known = deck or (path if path.exists() else loaded.reader.deck_path)
    if drop:
        if add or source or camera or stills:
            raise InputError("--drop learns nothing. Give it no source of cards, and no --add.")
        drop_print(known, "old" if drop is _Which.OLD else "new", path)
        if as_json:
            print_json({"event": "dropped", "file": str(path), "print": drop, "prints": 1})
        else:
            print(f"Dropped the {drop} print. Its cards will count as foreign.\n{saved()}")
        return
    chosen = sources.choose(loaded, source, camera, stills)
    loaded = with_fps(loaded, fps, chosen)
    question = asker(path.parent / f"{path.stem}-question.png", as_json) if ask else None
    lesson = learn_deck(loaded, settings, chosen, question, cut_card, known if add else None)
    if as_json:
        print_json(
            {
                "event": "deck",
                "file": str(path),
                "seen": lesson.seen,
                "learned": len(lesson.deck.prints),
                "settled": lesson.settled,
                "answered": lesson.answered,
                "repeats": lesson.repeats,
                "passed_over": lesson.passed_over,
                "missing": lesson.missing,
                "cut_card": lesson.deck.cut_card is not None,
                "prints": 2 if lesson.deck.old else 1,
            }
        )
    else:
        print("\n".join(summaries.lesson_lines(lesson, cut_card)))
        print(saved())
