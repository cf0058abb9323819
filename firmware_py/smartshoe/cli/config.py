"""smartshoe config"""

from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.common import JsonOption, print_json
from smartshoe.config import Config, load_config, render
from smartshoe.errors import InputError
from smartshoe.files import write_atomically


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Write the example to this new file.")
    ] = None,
    check: Annotated[
        Path | None, typer.Option("--check", "--config", metavar="FILE", help="Check a file instead.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Print or write a commented example of the settings, or check a file."""
    config = load_config(check) if check else Config()
    if file:
        if file.exists():
            raise InputError(f"{file} exists already. Name a new file, or check this one with --check.")
        write_atomically(file, render(config).encode())
    if json:
        print_json(config.model_dump(mode="json"))
    elif file:
        print(f"Wrote {file}. Edit it, then: smartshoe run --config {file}")
    elif check:
        print(f"{check} is in order.")
    else:
        print(render(config), end="")
