"""`smartshoe learn-deck`: learn the house's own print."""

from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, JsonOption
from smartshoe.cli.reader_options import (
    CalibrationOption,
    CameraOption,
    LanguageOption,
    SourceArgument,
    StillsOption,
    reader_settings,
)
from smartshoe.commissioning import sources, summaries
from smartshoe.commissioning.deck_questions import asker
from smartshoe.commissioning.learn_deck import learn_deck
from smartshoe.config import load_config
from smartshoe.outputs.terminal.lines import print_json


def command(
    source: SourceArgument = None,
    camera: CameraOption = None,
    stills: StillsOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to save it, if not where the settings say.")
    ] = None,
    cut_card: Annotated[bool, typer.Option("--cut-card", help="Wait for the cut card as well.")] = False,
    ask: Annotated[bool, typer.Option(help="Ask about cards that stay in doubt, or leave them out.")] = True,
    language: LanguageOption = None,
    calibration: CalibrationOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn the house's print from one deck, pulled in any order, as a second opinion on every card."""
    loaded = load_config(config)
    settings = reader_settings(loaded, language, calibration, deck=out)
    path = settings.deck_path
    question = asker(path.parent / f"{path.stem}-question.png", as_json) if ask else None
    lesson = learn_deck(loaded, settings, sources.choose(loaded, source, camera, stills), question, cut_card)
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
            }
        )
    else:
        print("\n".join(summaries.lesson_lines(lesson, cut_card)))
        print(summaries.saved(path, "deck", by_default=settings.deck is None))
