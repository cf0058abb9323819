"""smartshoe setup"""

from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, DisplayOption, JsonOption
from smartshoe.cli.reader_options import CameraOption
from smartshoe.commissioning.prompter import Prompter
from smartshoe.commissioning.setup.wizard import set_up
from smartshoe.config import default_path


def command(
    config: ConfigOption = None,
    camera: CameraOption = None,
    display: DisplayOption = None,
    ask: Annotated[bool, typer.Option(help="Ask, or take every default and skip what takes a hand.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Go from a fresh Pi to a working table: check, calibrate, learn the deck and write the settings."""
    if not set_up(
        (config or default_path()).absolute(), camera, display or [], Prompter(as_json, attended=ask)
    ):
        raise typer.Exit(1)
