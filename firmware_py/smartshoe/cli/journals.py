"""Which journal `history` and `verify` read."""

from pathlib import Path
from typing import Annotated

import typer

JournalOption = Annotated[
    Path | None,
    typer.Option("--journal", metavar="FILE", help="The journal. Left out, the one that a live table keeps."),
]


def journal_path(journal: Path | None, config: Path | None) -> Path:
    if journal:
        return journal.expanduser()
    from smartshoe.config import load_config  # slow to load, and a named file needs none of it

    return load_config(config).journal_path
