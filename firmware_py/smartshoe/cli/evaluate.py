"""`smartshoe evaluate`: score the reader on a house's own cards."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from smartshoe.cli.options import ConfigOption, JsonOption
from smartshoe.cli.reader_options import CalibrationOption, DeckOption, LanguageOption, reader_settings
from smartshoe.commissioning.summaries import fitting_used
from smartshoe.config import load_config
from smartshoe.errors import InputError
from smartshoe.inputs.vision import save_picture
from smartshoe.outputs.terminal.lines import print_json

if TYPE_CHECKING:
    from smartshoe.commissioning.evaluate import Evaluation

_LISTED = 20


def command(
    source: Annotated[
        Path, typer.Argument(metavar="FOLDER|VIDEO", help="A folder with a labels.csv, or a video.")
    ],
    cards: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A video's cards in order, if not in the .txt of its name."),
    ] = None,
    sheet: Annotated[
        Path, typer.Option(metavar="FILE", help="Where to save the contact sheet of failures.")
    ] = Path("failures.jpg"),
    language: LanguageOption = None,
    calibration: CalibrationOption = None,
    deck: DeckOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score the reader on labelled pictures or a video: right, rank only, unsure, wrong, phantom and lost."""
    from smartshoe.commissioning.evaluate import evaluate_folder, evaluate_video

    settings = reader_settings(load_config(config), language, calibration, deck)
    source = source.parent if source.name.lower() == "labels.csv" and source.is_file() else source
    if not source.is_dir():
        result = evaluate_video(source, cards or source.with_suffix(".txt"), settings)
    elif cards is None:
        result = evaluate_folder(source, settings)
    else:
        raise InputError("--cards is for a video. A folder's cards go in its labels.csv.")
    if as_json:
        _print_json(result, source, sheet)
    elif result.total:
        _print_words(result, source)
        for line in fitting_used(settings):
            print(line)
    else:
        print(f"{source}: nothing to score.")
    if result.failures:
        save_picture(result.sheet(), sheet)
        if not as_json:
            print(f"The failures are pictured in {sheet}")
    if result.unopened:
        raise typer.Exit(2)


def _print_json(result: "Evaluation", source: Path, sheet: Path) -> None:
    from smartshoe_vision.evaluation.scoring import CONFIDENCE, Outcome

    for one in result.failures:
        print_json(
            {"event": "failure", "name": one.name, "outcome": one.outcome, "cards": list(one.cards)}
            | {"status": one.verdict.status, "card": one.verdict.card, "reason": one.verdict.reason or None}
        )
    print_json(
        {"event": "score", "source": str(source), "total": result.total}
        | {str(outcome): result.counts[outcome] for outcome in Outcome}
        | {"foreign": result.foreign, "unopened": result.unopened, "confidence": CONFIDENCE}
        | {
            "faults_at_most": round(result.faults_at_most, 6),
            "right_at_least": round(result.right_at_least, 6),
        }
        | {"sheet": str(sheet) if result.failures else None}
    )


def _print_words(result: "Evaluation", source: Path) -> None:
    from smartshoe_vision.evaluation.scoring import Outcome

    print(f"{source}: {result.total:,} scored")
    for outcome in Outcome:
        count = result.counts[outcome]
        print(f"  {outcome.replace('_', ' '):<10}{count:>7,}{count / result.total:>8.1%}")
    # Each bound is rounded against the reader.
    right, faults = (
        math.floor(1000 * result.right_at_least) / 10,
        math.ceil(10000 * result.faults_at_most) / 100,
    )
    print(f"With 95% confidence, at least {right}% are right, and at most {faults}% wrong, phantom or lost.")
    if result.foreign:
        print(f"Not in the learned deck's print: {result.foreign}.")
    for one in result.failures[:_LISTED]:
        print(f"  {one.name}: {one.words}" + (f" ({one.verdict.reason})" if one.verdict.reason else ""))
    if len(result.failures) > _LISTED:
        print(f"  and {len(result.failures) - _LISTED} more; --json lists them all")
