"""What pictures and videos really show: labels.csv and card lists, as people save them."""

import io
import re
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from smartshoe.errors import InputError
from smartshoe.game.cards import Card
from smartshoe.outputs.terminal.progress import say
from smartshoe.storage.csv_rows import HEADING_WITHIN, CsvRow, csv_rows
from smartshoe.storage.decoding import assumed_note
from smartshoe.storage.files import read_decoded, read_text

MAX_BYTES, MAX_LABELS = 10_000_000, 100_000
NOT_A_CARD = "?"  # a joker, a back or a blank: the reader should be unsure
_NOT_CARDS = {"?", "joker", "back", "blank", "cut"}
_NOTHING = {"-", "none", "empty"}
_FILE_HEADS = {"file", "files", "filename", "file name", "file_name", "picture", "image", "path"}
_CARD_HEADS = {"cards", "card", "label", "labels"}
_PICTURE = re.compile(r"[^,;\t|]+\.[a-z][a-z0-9]{1,3}", re.IGNORECASE)


@dataclass(frozen=True)
class Label:
    path: Path
    cards: tuple[str, ...]  # none for an empty picture


def _cards(text: str, where: str) -> tuple[str, ...]:
    words = [word for word in re.split(r"[\s,;+\"\u200b\ufeff]+", text) if word]
    try:
        return tuple(
            NOT_A_CARD if word.lower() in _NOT_CARDS else str(Card.parse(word))
            for word in words
            if word.lower() not in _NOTHING
        )
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def read_card_list(path: Path, encoding: str | None = None) -> list[str]:
    """A video's passes in order, parted by spaces, commas, semicolons or line ends. `#` starts a comment.

    Cards that came out together are one entry, as in "8D+2D".
    """
    cards: list[str] = []
    for number, line in enumerate(io.StringIO(read_text(path, MAX_BYTES, encoding)), 1):
        joined = "+".join(part.strip() for part in line.partition("#")[0].split("+"))
        for entry in re.finditer(r"[^\s,;]+", joined):
            if together := _cards(entry[0], f"{path}, line {number}"):
                cards += ["+".join(together)] if "+" in entry[0] else together
            if len(cards) > MAX_LABELS:
                raise InputError(f"{path} is over the limit of {MAX_LABELS:,} cards. Split the video.")
    return cards


def read_labels(folder: Path, encoding: str | None = None) -> list[Label]:
    """A folder's pictures and their cards, from its labels.csv or from that of the folder above."""
    own, above = _labels_in(folder), _labels_in(folder.resolve().parent)
    labels = _read_table(own, encoding) if own else []
    if not own and above:
        labels = [
            label for label in _read_table(above, encoding) if label.path.is_relative_to(folder.resolve())
        ]
    if not labels:
        raise InputError(
            f"{own} lists no pictures. Add a row for each, as in: 001.jpg,7D"
            if own
            else f"{folder} has no labels.csv. Write one with the heading file,cards and rows like "
            "001.jpg,7D; or, if it holds whole decks, give --decks N."
        )
    return labels


def _labels_in(folder: Path) -> Path | None:
    return min(
        (path for path in folder.glob("*.[cC][sS][vV]") if path.stem.lower() == "labels"), default=None
    )


def _read_table(path: Path, encoding: str | None) -> list[Label]:
    text, assumed = read_decoded(path, MAX_BYTES, encoding)
    rows = csv_rows(text, path, lambda first: len(_heading(first)[1]))
    first = list(islice(rows, HEADING_WITHIN))
    start, heads = _heading(first)
    if not heads:
        raise InputError(
            f"{path} has no heading. Make its first line file,cards and its rows like 001.jpg,7D"
        )
    labels: dict[Path, Label] = {}
    notes = [row.left_out(path, "it is above the heading") for row in first[:start] if _plain(row) != heads]
    for count, row in enumerate(chain(first[start:], rows), 1):
        if count > MAX_LABELS:
            raise InputError(f"{path} is over the limit of {MAX_LABELS:,} rows. Split the folder.")
        if _plain(row) == heads:
            notes.append(row.left_out(path, "it repeats the heading"))
        elif row.cells[0].startswith("#") and len(row.cells) == 1 and "." not in row.cells[0]:
            notes.append(row.left_out(path, "a comment"))
        else:
            label = _label(row, heads, path)
            if (known := labels.setdefault(label.path, label)) != label:
                name = label.path.name
                raise InputError(
                    f"{path}, line {row.number}: {name} is listed twice, with different cards. Keep one row."
                )
            notes += row.run_on(path) if known is label else [row.left_out(path, "it is listed already")]
    for note in notes + assumed_note(str(path), (str(picture) for picture in labels if assumed)):
        say(note)
    return list(labels.values())


def _label(row: CsvRow, heads: list[str], path: Path) -> Label:
    where, cells = f"{path}, line {row.number}", row.cells
    file_at = next(place for place, head in enumerate(heads) if head in _FILE_HEADS)
    cards_at = next(place for place, head in enumerate(heads) if head in _CARD_HEADS)
    name = cells[file_at].replace("\\", "/") if file_at < len(cells) else ""
    unparted = len(cells) <= cards_at and re.search(r"\.\w+[\s,;]", name) and not _PICTURE.fullmatch(name)
    if not PurePosixPath(name).suffix or unparted or "\n" in name:
        raise InputError(f"{where}: {name[:40]!r} is not a picture's name. Write each row as the heading is.")
    # Several cards in one picture may have spilled into columns that have no heading.
    spilled = [cell for at, cell in enumerate(cells) if at > cards_at and not any(heads[at : at + 1])]
    return Label(path.parent / name, _cards(" ".join(cells[cards_at : cards_at + 1] + spilled), where))


def _plain(row: CsvRow) -> list[str]:
    return [cell.lower() for cell in row.cells]


def _heading(rows: list[CsvRow]) -> tuple[int, list[str]]:
    """The index of the first row of labels, and the columns' names. With none, a picture comes first."""
    for index, row in enumerate(rows):
        if _FILE_HEADS & set(cells := _plain(row)) and _CARD_HEADS & set(cells):
            return index + 1, cells
    pictured = [index for index, row in enumerate(rows) if _PICTURE.fullmatch(row.cells[0])]
    return (pictured[0], ["file", "cards"]) if any(rows[at].cells[1:] for at in pictured) else (0, [])
