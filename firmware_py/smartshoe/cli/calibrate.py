"""`smartshoe calibrate`: fit the reader to a camera and a shoe."""

from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.cli.reader_options import (
    CameraOption,
    FpsOption,
    LanguageOption,
    SourceArgument,
    StillsOption,
    reader_settings,
    with_fps,
)
from smartshoe.commissioning import sources, summaries
from smartshoe.commissioning.calibrate import calibrate
from smartshoe.config import load_config
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json


def command(
    source: SourceArgument = None,
    camera: CameraOption = None,
    stills: StillsOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to save it, if not where the settings say.")
    ] = None,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to save the annotated picture, if not beside it."),
    ] = None,
    cards: Annotated[int, typer.Option(min=2, max=20, metavar="N", help="How many cards to pull.")] = 8,
    fps: FpsOption = None,
    language: LanguageOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the window, scale, rotation, direction and mirror from a few cards, and say what to fix."""
    loaded = load_config(config, encoding)
    chosen = sources.choose(loaded, source, camera, stills)
    loaded = with_fps(loaded, fps, chosen)
    settings = reader_settings(loaded, language, calibration=out)
    path = settings.calibration_path
    picture = picture or path.parent / f"{path.stem}-picture.png"
    outcome = calibrate(loaded, settings, chosen, picture, cards)
    found = outcome.calibration
    if as_json:
        print_json(
            {"event": "calibration", "file": str(path) if found else None, "picture": str(picture)}
            | {"seen": outcome.seen, "read": outcome.read}
            | (found.model_dump(mode="json") if found else {})
            | {"advice": [{"kind": item.kind, "text": item.text} for item in outcome.advice]}
        )
    else:
        print("\n".join(summaries.calibration_lines(outcome)))
        print(f"The annotated picture is {picture}")
        if found:
            print(summaries.saved(path, "calibration", by_default=settings.calibration is None))
    if found is None:
        raise InputError(f"{outcome.failure}, so no calibration was saved. Follow the advice and try again.")
