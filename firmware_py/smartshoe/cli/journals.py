"""Which journal `history` and `verify` read."""

from pathlib import Path
from typing import Annotated

import typer

from smartshoe.journal.database import JournalError, explained

JournalOption = Annotated[
    Path | None,
    typer.Option("--journal", metavar="FILE", help="The journal. Left out, the one that a live table keeps."),
]


def journal_path(journal: Path | None, config: Path | None) -> Path:
    if journal:
        return journal.expanduser()
    from smartshoe.config import load_config  # slow to load, and a named file needs none of it

    settings = load_config(config)
    path = settings.journal_path
    with explained(path, "read"):
        if settings.journal is None and not path.exists():
            raise JournalError(
                f"there is no journal at {path}, where a live camera keeps one. A run from typed cards or "
                "files keeps one only with --journal FILE: name it here too. On an installed Pi, use sudo."
            )
    return path
