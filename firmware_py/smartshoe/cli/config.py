"""smartshoe config"""

from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.options import EncodingOption, JsonOption
from smartshoe.config import Config, default_path, load_config, render
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.storage.files import write_atomically


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Write the example to this new file.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Check FILE, or the default file, instead.")] = False,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Print or write a commented example of the settings, or check a file."""
    checked = file or default_path()
    config = load_config(checked, encoding) if check else Config()
    if file and not check:
        if file.exists():
            raise InputError(f"{file} exists already. Name a new file, or check this one with --check.")
        write_atomically(file, render(config).encode())
    if json:
        print_json(config.model_dump(mode="json"))
    elif check:
        print(f"{checked} is in order.")
    elif file:
        print(f"Wrote {file}. Edit it, then: smartshoe run --config {file}")
    else:
        print(render(config), end="")
