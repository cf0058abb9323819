"""The option that `doctor` and `setup` share."""

from typing import Annotated

import typer

DisplayOption = Annotated[
    list[str] | None, typer.Option("--display", metavar="KIND:PORT", help="A display. Repeat it for more.")
]
