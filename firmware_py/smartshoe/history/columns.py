"""Columns of text for the terminal."""

from collections.abc import Container, Iterator, Sequence

from rich.cells import cell_len


def aligned(table: Sequence[Sequence[str]], words: Container[int] = (0,)) -> Iterator[str]:
    """The columns of `words` stand to the left, and the others, of figures, to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        # A Chinese letter is two cells wide, and a joiner none.
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (row[at] + gap if at in words else gap + row[at] for at, gap in enumerate(gaps))
        yield "  ".join(cells).rstrip()
