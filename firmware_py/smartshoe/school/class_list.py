"""Reading a class list as spreadsheets and people save one."""

import re
import unicodedata
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from smartshoe.errors import InputError
from smartshoe.school.export import unguarded
from smartshoe.school.names import LONGEST_NAME, clean_name, name_key
from smartshoe.school.roll import Trainee
from smartshoe.storage.csv_rows import HEADING_WITHIN, CsvRow, csv_rows, trimmed
from smartshoe.storage.decoding import NAME_THE_PAGE, USUAL_CODE_PAGE, assumed_note
from smartshoe.storage.files import read_decoded

MOST_BYTES, MOST_UNPACKED = 5_000_000, 50_000_000
MOST_ROWS = 10_000  # below the heading, and not blank
MOST_CELLS = 5_000_000  # of a sheet, blank ones included: a few seconds' reading

# Headings, in small letters without accents, spaces or punctuation; the best of each kind comes first.
_HEADINGS = {
    "name": "fullname name names traineename traineesname studentname studentsname dealername employeename "
    "trainee trainees student students dealer pupil learner nomcomplet nombrecompleto nom nombre nome 姓名",
    "first": "firstname first givenname givennames forename firstnames prenom vorname 名",
    "last": "lastname last surname familyname nachname apellido apellidos 姓",
    "number": "studentid traineeid employeeid staffid studentnumber studentno traineenumber employeenumber "
    "staffnumber idnumber id number badge 学号 學號",
    "group": "class classname group cohort course classe klasse grupo turma 班级 班級",
}
_COMMENT = re.compile(r"#\s*[^\W\d]+([\s:]|$)")
_FOOTER = re.compile(r"((sub|grand )?totals?|count|page|printed|generated|exported)\b", re.IGNORECASE)
_TALLY = re.compile(
    r"((sub|grand )?totals?|count)( (count|number|of|in|class|students|trainees|enrolled|rows|records))*\W*",
    re.IGNORECASE,
)
_TITLE = re.compile(r"[\d:]|\b(class|list|roster|course|trainees|students|school|baccarat)\b", re.IGNORECASE)

Columns = dict[str, int]


class ClassList(NamedTuple):
    trainees: list[Trainee]
    notes: list[str]  # to be printed: the rows left out, and names read through an assumed code page


def read_class_list(path: Path, encoding: str | None = None) -> ClassList:
    """The trainees in a CSV, text or .xlsx file. Anything doubtful is an error that names its row."""
    if _is_workbook(path):
        rows, notes = _spreadsheet(path)
        return _class_list(rows, path, notes)
    text, assumed = read_decoded(path, MOST_BYTES, encoding)
    try:
        rows = _limited(csv_rows(text, path, lambda first: len(_heading(first)[1])))
        trainees, notes = _class_list(rows, path, [])
    except InputError as error:
        if not assumed:
            raise
        raise InputError(
            f"{error} It was read as {USUAL_CODE_PAGE}; if it is not, {NAME_THE_PAGE}."
        ) from None
    if assumed:
        notes += assumed_note(str(path), (part for trainee in trainees for part in trainee))
    return ClassList(trainees, notes)


def _class_list(rows: list[CsvRow], path: Path, notes: list[str]) -> ClassList:
    if not rows:
        raise InputError(
            f"{path} is empty. Put a heading, Name, in its first row and a trainee in each below."
        )
    at, columns = _heading(rows)
    if len(rows) - at - 1 > MOST_ROWS:
        raise InputError(f"{path} has over {MOST_ROWS:,} rows. Split it into classes.")
    if not columns:
        rows, columns = [_bare_name(row, path) for row in rows], {"name": 0}
    heading = rows[at].cells if at >= 0 else [""]
    notes += [row.left_out(path, "it is above the heading") for row in rows[: max(at, 0)]]
    found: list[tuple[int, Trainee]] = []
    numbered: dict[tuple[str, ...], int] = {}
    for row in rows[at + 1 :]:
        try:
            read = "it repeats the heading" if row.cells == heading else _trainee(row, columns, len(heading))
        except InputError as error:
            raise InputError(f"{path}, row {row.number}: {error}") from error
        if isinstance(read, Trainee) and read.number:
            first = numbered.setdefault((name_key(read.name), read.number, read.group), row.number)
            read = read if first == row.number else f"it repeats row {first}"
        if isinstance(read, Trainee):
            found.append((row.number, read))
        else:
            notes.append(row.left_out(path, read))
        notes += row.run_on(path)
    if not found:
        raise InputError(f"{path} has a heading but no names below it.")
    _check_namesakes(found, path)
    return ClassList([trainee for _, trainee in found], notes)


def _bare_name(row: CsvRow, path: Path) -> CsvRow:
    """With no heading, nothing says whether a comma parts two columns or one name."""
    parts = [part for cell in row.cells for part in re.split("[,;|]", cell) if part.strip()]
    if len(parts) > 1 or _TITLE.search("".join(parts)):
        raise InputError(
            f"{path} has no heading that says where the names are, and row {row.number} is not a bare name. "
            "Add one: Name, or First name and Last name."
        )
    return row._replace(cells=["".join(parts) or row.cells[-1]])


def _is_workbook(path: Path) -> bool:
    if path.suffix.lower() in (".xls", ".ods", ".numbers") and path.exists():
        raise InputError(f"{path} is a kind of spreadsheet that cannot be read. Save it as .xlsx or CSV.")
    return path.is_file() and (path.suffix.lower() == ".xlsx" or zipfile.is_zipfile(path))


def _limited(rows: Iterable[CsvRow]) -> list[CsvRow]:
    """Enough rows to tell that there are too many."""
    return list(islice(rows, HEADING_WITHIN + MOST_ROWS + 1))


def _spreadsheet(path: Path) -> tuple[list[CsvRow], list[str]]:
    """The rows of the sheet of names, and a note for each other sheet that has any."""
    import openpyxl  # slow to load, and only workbooks need it

    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        if path.stat().st_size > MOST_BYTES or unpacked > MOST_UNPACKED:
            raise _too_large(path)
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions that it does not know
            book = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            filled = {sheet.title: rows for sheet in book if (rows := _limited(_sheet_rows(sheet, path)))}
            hidden = {sheet.title for sheet in book if sheet.sheet_state != "visible"}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(f"{path} cannot be read as a workbook. Save it again, as .xlsx or CSV.") from error
    shown = [title for title in filled if title not in hidden]
    lists = [title for title in shown if _heading(filled[title])[1]] or shown
    if len(lists) > 1:
        titles = ", ".join(map(repr, lists))
        raise InputError(f"{path} has several sheets of names ({titles}). Save each as a file of its own.")
    why = {
        title: "is hidden" if title in hidden else "has no heading" for title in filled if title not in lists
    }
    notes = [f"{path}: the sheet {title!r} is left out, as it {why[title]}." for title in why]
    return filled[lists[0]] if lists else [], notes


def _sheet_rows(sheet: Any, path: Path) -> Iterator[CsvRow]:
    sheet.reset_dimensions()  # some programs declare a sheet smaller than it is
    seen = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if (seen := seen + len(row) + 1) > MOST_CELLS:
            raise _too_large(path)
        if cells := trimmed([_shown(cell.value, cell.number_format) for cell in row]):
            yield CsvRow(number, cells)


def _too_large(path: Path) -> InputError:
    return InputError(f"{path} is too large for a class list. Copy the names alone into a new file.")


def _shown(value: object, number_format: str | None) -> str:
    """A cell as the spreadsheet shows it: a student's number keeps its leading noughts."""
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        return str(int(value)).zfill(len(number_format or "") if set(number_format or "") == {"0"} else 0)
    return "" if value is None else str(value)


def _heading(rows: list[CsvRow]) -> tuple[int, Columns]:
    """The index of the row of headings, and its columns; -1 and none if there is no such row."""
    best: tuple[int, Columns] = (-1, {})
    for index, (_, cells, _) in enumerate(rows[:HEADING_WITHIN]):
        keys = [
            "".join(c for c in unicodedata.normalize("NFKD", cell).casefold() if c.isalnum())
            for cell in cells
        ]
        columns = {
            kind: keys.index(word)
            for kind, words in _HEADINGS.items()
            for word in reversed(words.split())
            if word in keys
        }
        if (
            "name" in columns
            and not keys[columns["name"]].startswith("full")
            and len({"first", "last"} & columns.keys()) == 1
        ):
            # "Name" beside "Surname" is the given name, and beside "Vorname" the surname.
            columns["first" if "last" in columns else "last"] = columns.pop("name")
        if {"first", "last"} <= columns.keys():
            columns.pop("name", None)
        # A title such as "Students" may stand above the true headings.
        if (
            ("name" in columns or "first" in columns)
            and len(columns) >= len(best[1])
            and (len(columns) > len(best[1]) or index == best[0] + 1)
        ):
            best = index, columns
    return best


def _trainee(row: CsvRow, columns: Columns, width: int) -> Trainee | str:
    """The row's trainee, or why it has none."""
    cells = [" ".join(cell.split()) for cell in row.cells]
    cell = defaultdict(str, {kind: unguarded(cells[at]) for kind, at in columns.items() if at < len(cells)})
    name = (cell["name"] or f"{cell['first']} {cell['last']}").strip(" ,;")
    first = next(filter(None, cells))
    if row.lines > 1 and any("\n" in text for at, text in enumerate(row.cells) if at in columns.values()):
        raise InputError("a cell runs over several lines. Check its quotation marks.")
    if _COMMENT.match(first):
        return "a comment"
    if _FOOTER.match(first) and _is_footer(name, cells):
        return "a total or a footer"
    if any(cells[width:]):
        raise InputError(
            "it has more cells than there are headings. Put quotation marks round a name with a comma."
        )
    # A program that cannot save a letter puts a mark in its place. A code page's gaps become controls.
    if any(letter in "?\ufffd" or unicodedata.category(letter) == "Cc" for letter in name):
        raise InputError(f"the name {name[:40]!r} has lost letters. Save the list as .xlsx, or as CSV UTF-8.")
    if not any(map(str.isalpha, name)):
        raise InputError(f"{name or first[:40]!r} is there, but no name. Fill it in, or delete the row.")
    number, group = (cell[kind] and clean_name(cell[kind][:LONGEST_NAME]) for kind in ("number", "group"))
    return Trainee(clean_name(name), number, group)


def _is_footer(name: str, cells: list[str]) -> bool:
    """Of a row that starts like one. Total Ng and Count Basie are people."""
    if _TALLY.fullmatch(name):
        others = [cell for cell in cells if cell and cell not in name]
        return not others or any(cell[0].isdigit() for cell in others)
    return not name or re.search(r"[\d:]", name) is not None


def _check_namesakes(found: list[tuple[int, Trainee]], path: Path) -> None:
    """Namesakes need different IDs or, where they have none, different classes."""
    namesakes: dict[str, list[tuple[int, Trainee]]] = defaultdict(list)
    for row, trainee in found:
        namesakes[name_key(trainee.name)].append((row, trainee))
    for same in namesakes.values():
        numbers = Counter(each.number.lstrip("0") for _, each in same if each.number)
        groups = Counter(each.group.casefold() for _, each in same)
        if len(same) > 1 and any(
            numbers[each.number.lstrip("0")] > 1
            if each.number
            else groups[""] or groups[each.group.casefold()] > 1
            for _, each in same
        ):
            rows = " and ".join(str(row) for row, _ in same[:5])
            raise InputError(
                f"{path}, rows {rows}: {same[0][1].name!r} is there more than once. "
                "Delete a row, or give each person a different number in an ID column."
            )
