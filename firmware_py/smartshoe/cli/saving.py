"""Saving what `history` and `report` make of a journal. A file named - is standard output."""

import io
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TextIO

from smartshoe.errors import InputError
from smartshoe.history import export


def _standard_output() -> TextIO:
    """What is saved is UTF-8 in any locale: an escape in place of a letter would change a name for good."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    return sys.stdout


def save_csv(
    columns: tuple[str, ...], rows: Iterable[Mapping[str, Any]], target: Path, journal: Path
) -> None:
    if str(target) == "-":
        export.write_csv(_standard_output(), columns, rows)
        return
    # Without the byte-order mark, Excel misreads names that are not plain English.
    with export.saving(target, journal, "utf-8-sig") as file:
        count = export.write_csv(file, columns, rows)
    print(f"Wrote {count:,} row{'s' * (count != 1)} to {target}.")


def save_page(page: str, target: Path, journal: Path, what: str) -> None:
    if str(target) == "-":
        print(page, file=_standard_output())
        return
    if target.suffix.lower() == ".pdf":
        raise InputError(f"the report is HTML: name it {target.with_suffix('.html')}, and print it to PDF.")
    with export.saving(target, journal, "utf-8") as file:
        file.write(page)
    print(f"Wrote {what} to {target}. Open it in a browser to print it.")
