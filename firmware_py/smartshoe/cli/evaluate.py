"""`smartshoe evaluate`: score the reader on a house's own cards."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.cli.reader_options import (
    CalibrationOption,
    CameraOption,
    DeckOption,
    FpsOption,
    LanguageOption,
    StillsOption,
    reader_settings,
    with_fps,
)
from smartshoe.commissioning import scorecards, service, sources
from smartshoe.commissioning.prompter import Prompter
from smartshoe.commissioning.summaries import fitting_used
from smartshoe.config import Config, load_config
from smartshoe.config.camera import is_live
from smartshoe.config.reader import ReaderSettings
from smartshoe.errors import InputError
from smartshoe.inputs.vision import save_picture
from smartshoe.outputs.terminal.lines import print_json

if TYPE_CHECKING:
    from smartshoe.commissioning.deck_check import DeckCheck
    from smartshoe.commissioning.evaluate import Evaluation


def command(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="SOURCE",
            help="A folder of pictures, a video or a support file; with --decks, also pi or a USB camera.",
            show_default=False,
        ),
    ] = None,
    decks: Annotated[
        int | None,
        typer.Option(min=1, max=12, metavar="N", help="Score N whole decks by their make-up, with no list."),
    ] = None,
    camera: CameraOption = None,
    stills: StillsOption = None,
    cards: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A video's cards in order, if not in the .txt of its name."),
    ] = None,
    sheet: Annotated[
        Path, typer.Option(metavar="FILE", help="Where to save the contact sheet of failures.")
    ] = Path("failures.jpg"),
    fps: FpsOption = None,
    language: LanguageOption = None,
    calibration: CalibrationOption = None,
    deck: DeckOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score the reader and count the table's stops, on whole decks, labelled footage or a support file."""
    loaded = load_config(config, encoding)
    if decks and cards:
        raise InputError("--decks needs no list of cards. Give --decks or --cards, not both.")
    if not (decks or source or camera or stills):
        raise InputError("nothing to score. Name a labelled folder or video, or give --decks N.")
    chosen = sources.choose(loaded, source, camera, stills)
    if source and not decks and Path(source).is_dir():
        chosen = Path(source)  # a labelled folder may be called 1
    live = isinstance(chosen, str) and is_live(chosen)
    if live and not decks:
        raise InputError(f"a live camera has no list of cards. Pull whole decks: evaluate {chosen} --decks N")
    replaying = Path(chosen).suffix.lower() == ".zip" and not Path(chosen).is_dir()
    if replaying and (decks or cards or fps):
        raise InputError("a support file has its own labels and times. Leave out --decks, --cards and --fps.")
    if replaying:  # this computer's own calibration is not that table's
        loaded = loaded.model_copy(update={"reader": ReaderSettings()})
    loaded = with_fps(loaded, fps, chosen)
    loaded = loaded.model_copy(update={"reader": reader_settings(loaded, language, calibration, deck)})

    result: DeckCheck | Evaluation
    if decks:
        result = _check_decks(chosen, decks, loaded, live, as_json)
        pictured = bool(result.stops)
        lines = scorecards.check_json(result, chosen, sheet)
        words = scorecards.check_words(result, chosen, live)
    else:
        path = Path(chosen)
        path = path.parent if path.name.lower() == "labels.csv" and path.is_file() else path
        result = _score_labelled(path, cards, loaded, replaying, encoding)
        pictured = bool(result.failures)
        lines, words = scorecards.labelled_json(result, path, sheet), scorecards.labelled_words(result, path)
    if as_json:
        for line in lines:
            print_json(line)
    else:
        print("\n".join([*words, *(() if replaying else fitting_used(loaded.reader, live))]))
    if pictured:
        save_picture(result.sheet(), sheet)
        if not as_json:
            print(f"The {'stops' if decks else 'failures'} are pictured in {sheet}")
    if result.unopened:
        raise typer.Exit(2)


def _score_labelled(
    source: Path, cards: Path | None, config: Config, replaying: bool, encoding: str | None
) -> "Evaluation":
    from smartshoe.commissioning.evaluate import evaluate_folder, evaluate_support, evaluate_video

    if replaying:
        return evaluate_support(source, config)
    if source.is_dir():
        if cards:
            raise InputError("--cards is for a video. A folder's cards go in its labels.csv.")
        return evaluate_folder(source, config, encoding)
    if cards is None and source.is_file() and not source.with_suffix(".txt").exists():
        raise InputError(
            f"{source} has no list of cards. Type them into {source.with_suffix('.txt')}; "
            "or, if it shows whole decks, give --decks N."
        )
    return evaluate_video(source, cards or source.with_suffix(".txt"), config, encoding)


def _check_decks(source: str | Path, decks: int, config: Config, live: bool, as_json: bool) -> "DeckCheck":
    from smartshoe.commissioning.deck_check import check_decks

    prompter, held = Prompter(as_json, attended=sys.stdin.isatty()), live and service.is_running()
    if held and not prompter.confirm("pause", "The table is running. Pause it, to use its camera?", False):
        raise InputError("the running table holds the camera. Between shoes: sudo systemctl stop smartshoe")
    with service.paused(prompter) if held else nullcontext():
        return check_decks(source, decks, config)
