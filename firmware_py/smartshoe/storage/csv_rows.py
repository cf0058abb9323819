"""The rows of a CSV file, as spreadsheets and people save one."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from smartshoe.errors import InputError

HEADING_WITHIN = 30  # rows that are not blank; titles may come first
LONGEST_LINE = 100_000  # characters; a sheet's full width is 16,384 commas
# A tab comes first, so that in a list of one column "Silva, Ana" stays one cell.
_SEPARATORS = "\t,;|"
_EXCELS_HINT = re.compile(r'\A"?sep=."?(?=\n)', re.IGNORECASE)
_REST_OF_A_FILLED_LINE = re.compile(r"[^\s,;|\ufeff\x1a].*\n?")


class CsvRow(NamedTuple):
    number: int  # of the line on which it starts
    cells: list[str]  # trimmed, and with no empty ones at the end
    lines: int = 1

    def left_out(self, source: object, why: str) -> str:
        said = ", ".join(filter(None, self.cells))
        return f"{source}, row {self.number}: {said[:60]!r} is left out, as {why}."

    def run_on(self, source: object) -> list[str]:
        """Two stray quotation marks swallow the rows between them, and look just like a long note."""
        rows = f"{source}, rows {self.number} to {self.number + self.lines - 1}"
        return [f"{rows} are read as one, since a cell in quotation marks runs over them."] * (self.lines > 1)


def trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip().strip("\ufeff\x1a") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def csv_rows(text: str, source: object, fit: Callable[[list[CsvRow]], int]) -> Iterator[CsvRow]:
    """Each row that is not blank, parted by the separator under which the first rows `fit` best."""
    text = _EXCELS_HINT.sub("", text)

    def fit_of(separator: str) -> int:
        first: list[CsvRow] = []
        with suppress(InputError):  # it is raised again if this separator is the one
            first.extend(islice(_rows(text, source, separator), HEADING_WITHIN))
        return fit(first)

    return _rows(text, source, max(_SEPARATORS, key=fit_of))


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with its number. A sheet may be saved with millions of blank ones, which one search passes."""
    number, counted = 1, 0
    for rest in _REST_OF_A_FILLED_LINE.finditer(text):
        start = text.rfind("\n", 0, rest.start()) + 1
        number, counted = number + text.count("\n", counted, start), start
        yield number, text[start : rest.end()]


def _rows(text: str, source: object, separator: str) -> Iterator[CsvRow]:
    first = last = 0  # the lines of the row being read
    ended = False

    def lines() -> Iterator[str]:
        nonlocal first, last, ended
        for number, line in _filled_lines(text):
            if len(line) > LONGEST_LINE:
                raise InputError(
                    f"{source}, row {number} is over the limit of {LONGEST_LINE:,} characters. "
                    "Check that it is the right file."
                )
            first, last = first or number, number
            yield line
        ended = True

    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if ended and last > first:
                raise csv.Error
            if cells := trimmed(cells):
                yield CsvRow(first, cells, last - first + 1)
            first = 0
    except csv.Error:
        raise InputError(f"{source}, row {first}: a quotation mark is never closed. Take it out.") from None
