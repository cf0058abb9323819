"""smartshoe setup"""

from typing import Annotated

import typer

from smartshoe.cli.common import ConfigOption, JsonOption
from smartshoe.config import default_path
from smartshoe.fitting.options import CameraOption
from smartshoe.install.guide import set_up
from smartshoe.install.options import DisplayOption
from smartshoe.install.talk import Talk


def command(
    config: ConfigOption = None,
    camera: CameraOption = None,
    display: DisplayOption = None,
    ask: Annotated[bool, typer.Option(help="Ask, or take every default and skip what takes a hand.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Go from a fresh Pi to a working table: check, calibrate, learn the deck and write the settings."""
    if not set_up((config or default_path()).absolute(), camera, display or [], Talk(as_json, attended=ask)):
        raise typer.Exit(1)
