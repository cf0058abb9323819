"""`smartshoe learn-deck`: learn the house's own print."""

from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.common import ConfigOption, JsonOption, print_json
from smartshoe.config import load_config
from smartshoe.fitting import report, sources, steps
from smartshoe.fitting.asking import asker
from smartshoe.fitting.options import (
    CalibrationOption,
    CameraOption,
    LanguageOption,
    SourceArgument,
    StillsOption,
    reader_settings,
)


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
    lesson = steps.learn_deck(
        loaded, settings, sources.choose(loaded, source, camera, stills), question, cut_card
    )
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
        print("\n".join(report.lesson_lines(lesson, cut_card)))
        print(report.saved(path, "deck", by_default=settings.deck is None))
