"""smartshoe run"""

from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption, LogOption, ResumeOption
from smartshoe.cli.reader_options import (
    CalibrationOption,
    CameraOption,
    DeckOption,
    FpsOption,
    StillsOption,
    with_fps,
)
from smartshoe.config import Config, load_config, with_options
from smartshoe.config.camera import is_live
from smartshoe.errors import InputError


def command(
    camera: CameraOption = None,
    stills: StillsOption = None,
    fps: FpsOption = None,
    cards: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Typed cards and actions; - is standard input, the default."),
    ] = None,
    mode: Annotated[
        str | None, typer.Option("--mode", metavar="MODE", help="assist (the default), table or training.")
    ] = None,
    decks: Annotated[int | None, typer.Option(metavar="N", help="Decks in the shoe, 1 to 12.")] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="The table's name.")] = None,
    display: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND:PORT", help="A display, as text:/dev/ttyUSB0. Repeatable."),
    ] = None,
    journal: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The journal to keep, or resume.")
    ] = None,
    again: Annotated[
        bool,
        typer.Option("--again", help="Deal a video or stills from the start, though the journal has them."),
    ] = False,
    web: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Serve the scoreboard and console.")
    ] = None,
    mqtt: Annotated[str | None, typer.Option(metavar="URL", help="Publish the public events.")] = None,
    calibration: CalibrationOption = None,
    deck: DeckOption = None,
    trainee: Annotated[str | None, typer.Option(metavar="NAME", help="In training mode, who deals.")] = None,
    style: Annotated[
        str | None,
        typer.Option("--style", metavar="STYLE", help="In training mode: guided, practice or exam."),
    ] = None,
    resume: ResumeOption = False,
    log: LogOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Run a table: cards in, hits and winners out."""
    from smartshoe.runtime.log import logging_to
    from smartshoe.runtime.run import run_table
    from smartshoe.school.dealing.practice import Practice

    live = camera is not None and is_live(camera)
    given = {"camera": camera, "stills": stills, "cards": cards}
    from_files = not live and any(source is not None for source in given.values())
    # A run from files is repeatable, and stays out of the journal of the table that this machine serves.
    settings = Config() if from_files and config is None else load_config(config, encoding)
    if live or from_files:
        settings = settings.model_copy(update=dict.fromkeys(given))
    settings = with_options(
        settings,
        **given,
        mode=mode,
        decks=decks,
        table=table,
        display=display or None,
        journal=journal,
        web=web,
        mqtt=mqtt,
        reader={"calibration": calibration, "deck": deck},
        school={"trainee": trainee, "style": style},
    )
    settings = with_fps(settings, fps, settings.camera)
    if settings.mode == "training" and journal:
        raise InputError("training never writes into a table's journal. Leave out --journal.")
    if resume and settings.mode != "training":
        raise InputError("--resume is for a trainee's exam. A table resumes its journal by itself.")
    with logging_to(log, "run"):
        status = run_table(
            settings,
            json,
            Practice(settings, resume) if settings.mode == "training" else None,
            again,
            encoding,
        )
    raise typer.Exit(status)
