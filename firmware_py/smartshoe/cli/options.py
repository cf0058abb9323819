"""The options that the commands share."""

from pathlib import Path
from typing import Annotated

import typer

JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON Lines on standard output.")]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="The settings file (TOML).")
]


DisplayOption = Annotated[
    list[str] | None, typer.Option("--display", metavar="KIND:PORT", help="A display. Repeat it for more.")
]
LogOption = Annotated[
    Path | None,
    typer.Option("--log", metavar="FILE", help="Log faults and recoveries here; - is standard error."),
]
