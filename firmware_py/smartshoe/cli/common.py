"""Options and printing that the commands share."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON Lines on standard output.")]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="The settings file (TOML).")
]


def print_json(line: Mapping[str, object]) -> None:
    print(json.dumps(line), flush=True)
