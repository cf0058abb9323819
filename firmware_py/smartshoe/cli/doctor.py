"""smartshoe doctor"""

import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, DisplayOption, EncodingOption, JsonOption
from smartshoe.cli.reader_options import CameraOption, FpsOption, with_fps
from smartshoe.commissioning import service
from smartshoe.commissioning.doctor import checklist
from smartshoe.commissioning.prompter import Prompter
from smartshoe.config import Config, default_path, load_config, with_options


def command(
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    camera: CameraOption = None,
    fps: FpsOption = None,
    display: DisplayOption = None,
    ask: Annotated[
        bool | None,
        typer.Option(
            help="Try each button, lamp and display with you. The default at a terminal.", show_default=False
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check each part of the table in turn, and say how to fix what fails. Exits with 1 if any does."""
    settings = _with_source(load_config(config, encoding), camera)
    settings = with_options(with_fps(settings, fps, settings.camera), display=display or None)
    prompter = Prompter(as_json, attended=(sys.stdin.isatty() and not as_json) if ask is None else ask)
    running = service.is_running()
    pause = running and prompter.confirm(
        "pause", "The table is running. Pause it, to check its devices?", False
    )
    with service.paused(prompter) if pause else nullcontext():
        path = (config or default_path()).absolute()
        failed = checklist.tell(
            checklist.examine(settings, path, prompter, in_use=running and not pause), prompter
        )
    if failed:
        raise typer.Exit(1)


def _with_source(settings: Config, camera: str | None) -> Config:
    """With no source of cards named anywhere, it is the kit that is being checked."""
    if camera is None and (settings.camera or settings.stills or settings.cards):
        return settings
    return with_options(settings.model_copy(update={"stills": None}), camera=camera or "pi")
