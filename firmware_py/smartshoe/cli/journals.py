"""Which journal the commands read, and what they must say of it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from smartshoe.errors import InputError
from smartshoe.journal import kept_head
from smartshoe.journal.database import JournalError, explained
from smartshoe.journal.records import JournalRecords
from smartshoe.journal.streams import read_breaks

JournalOption = Annotated[
    Path | None,
    typer.Option("--journal", metavar="FILE", help="The journal. Left out, the one that a live table keeps."),
]


def journal_path(journal: Path | None, config: Path | None, encoding: str | None) -> Path:
    if journal:
        return journal.expanduser()
    from smartshoe.config import load_config  # slow to load, and a named file needs none of it

    settings = load_config(config, encoding)
    path = settings.journal_path
    with explained(path, "read"):
        if settings.journal is None and not path.exists() and not kept_head.read(path):
            raise JournalError(
                f"there is no journal at {path}, where a live camera keeps one. A run from typed cards or "
                "files keeps one only with --journal FILE: name it here too. Training keeps none. "
                "On an installed Pi, use sudo."
            )
    return path


@contextmanager
def listing(journal: Path | None, config: Path | None, encoding: str | None) -> Iterator[JournalRecords]:
    """A journal that is behind its head gives what it has, and then an error, as it may be out of date."""
    path = journal_path(journal, config, encoding)
    breaks = read_breaks(path)
    behind = [f"the journal {path} {one}. See `smartshoe verify`." for one in breaks if one.why == "behind"]
    try:
        with JournalRecords(path) as records:
            yield records
    except InputError as error:
        if not behind:
            raise
        raise JournalError(behind[0]) from error  # which is why the file, or the coup, was not found
    if behind:
        raise JournalError(behind[0])
    for broken in breaks:
        if broken.reached:
            print(f"smartshoe: coups may be missing. {broken.told}.", file=sys.stderr)
