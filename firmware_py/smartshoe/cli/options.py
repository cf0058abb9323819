"""The options that the commands share."""

from pathlib import Path
from typing import Annotated

import typer

from smartshoe.storage.decoding import USUAL_CODE_PAGE, code_page


def _known(encoding: str | None) -> str | None:
    """A mistyped name is refused even if no file turns out to need it."""
    return None if encoding is None else code_page(encoding)


JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON Lines on standard output.")]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="The settings file (TOML).")
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        callback=_known,
        help=f"The code page of a text file that is not Unicode. The default is {USUAL_CODE_PAGE}.",
    ),
]
DisplayOption = Annotated[
    list[str] | None, typer.Option("--display", metavar="KIND:PORT", help="A display. Repeat it for more.")
]
ResumeOption = Annotated[bool, typer.Option("--resume", help="Go on with the trainee's interrupted exam.")]
LogOption = Annotated[
    Path | None,
    typer.Option("--log", metavar="FILE", help="Log faults and recoveries here; - is standard error."),
]
