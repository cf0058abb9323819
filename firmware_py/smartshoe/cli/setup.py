"""smartshoe setup"""

from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, DisplayOption, EncodingOption, JsonOption
from smartshoe.cli.reader_options import CameraOption, FpsOption, with_fps
from smartshoe.commissioning.prompter import Prompter
from smartshoe.commissioning.setup.wizard import set_up
from smartshoe.config import Config, default_path


def command(
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    camera: CameraOption = None,
    display: DisplayOption = None,
    fps: FpsOption = None,
    ask: Annotated[bool, typer.Option(help="Ask, or take every default and skip what takes a hand.")] = True,
    as_json: JsonOption = False,
) -> None:
    """From a fresh Pi to a working table: check, tune, calibrate, learn the deck and write the settings."""
    with_fps(Config(), fps, camera)  # refuses a rate that is out of range, or is given for a live camera
    path = (config or default_path()).absolute()
    if not set_up(path, camera, display or [], Prompter(as_json, attended=ask), fps, encoding):
        raise typer.Exit(1)
