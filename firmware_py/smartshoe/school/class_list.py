"""Reading a class list as spreadsheets and people save one."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import defaultdict
from itertools import islice
from pathlib import Path

from smartshoe.errors import InputError
from smartshoe.school.export import unguarded
from smartshoe.school.records import LONGEST_NAME, Trainee, clean_name, name_key
from smartshoe.storage.files import read_text

MOST_BYTES, MOST_UNPACKED = 5_000_000, 50_000_000
MOST_ROWS, MOST_COLUMNS = 10_000, 100
HEADING_WITHIN = 30  # rows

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
_FOOTER = re.compile(
    r"(sub|grand )?totals?\b|count[ :\d]*$|#\s*[^\W\d]+([\s:]|$)|(page|printed|generated|exported) .*\d",
    re.IGNORECASE,
)
_TITLE = re.compile(r"[\d:]|\b(class|list|roster|course|trainees|students|school|baccarat)\b", re.IGNORECASE)
# What names come to when they are saved in one encoding and read in another.
_GARBLED = re.compile(r"\ufffd|\?|[\xa1-\xac\xae-\xb3\xb5\xb6\xb8-\xbf×÷†‡‰€ƒ]|[\xc0-\xff]{4}")

Rows = list[tuple[int, list[str]]]  # each with its number in the file
Columns = dict[str, int]


def read_class_list(path: Path) -> list[Trainee]:
    """The trainees in a CSV, text or .xlsx file. Anything doubtful is an error that names its row."""
    rows = _spreadsheet(path) if _is_workbook(path) else _text(path)
    at, columns = _heading(rows)
    if not rows:
        raise InputError(
            f"{path} is empty. Put a heading, Name, in its first row and a trainee in each below."
        )
    if not columns:
        if any(sum(map(bool, cells)) > 1 or _TITLE.search("".join(cells)) for _, cells in rows):
            raise InputError(
                f"{path} has no heading that says where the names are. "
                "Add one: Name, or First name and Last name."
            )
        rows, columns = [(number, ["".join(cells)]) for number, cells in rows], {"name": 0}
    heading = rows[at][1] if at >= 0 else [""]
    found = []
    for number, cells in rows[at + 1 :]:
        try:
            if cells != heading and (trainee := _trainee(cells, columns, len(heading))):
                found.append((number, trainee))
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error}") from error
    if not found:
        raise InputError(f"{path} has a heading but no names below it.")
    return _told_apart(found, path)


def _is_workbook(path: Path) -> bool:
    if path.suffix.lower() in (".xls", ".ods", ".numbers") and path.exists():
        raise InputError(f"{path} is a kind of spreadsheet that cannot be read. Save it as .xlsx or CSV.")
    return path.is_file() and (path.suffix.lower() == ".xlsx" or zipfile.is_zipfile(path))


def _tidy(numbered: Rows, path: Path) -> Rows:
    rows = [(number, [" ".join(cell.split()) for cell in cells]) for number, cells in numbered]
    rows = [(number, cells) for number, cells in rows if any(cells)]
    if len(rows) > MOST_ROWS:
        raise InputError(f"{path} has over {MOST_ROWS:,} rows. Split it into classes.")
    return rows


def _text(path: Path) -> Rows:
    text = re.sub(r'\A"?sep=."?(?=\n)', "", read_text(path, MOST_BYTES).rstrip("\x1a"), flags=re.IGNORECASE)

    def split(separator: str, most: int | None = None) -> Rows:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows: Rows = []
        line = 1
        try:
            for cells in islice(reader, most):
                rows.append((line, cells[:MOST_COLUMNS]))
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{path}, row {line}: a quotation mark is never closed. Take it out.") from error
        return rows

    # A tab comes first, so that in a list of one column "Silva, Ana" stays one name.
    separator = max("\t,;|", key=lambda mark: len(_heading(_tidy(split(mark, 1000), path))[1]))
    numbered = split(separator)
    rows = _tidy(numbered, path)
    at, columns = _heading(rows)
    if not columns:
        # With no heading, nothing says whether a comma parts two columns or one name.
        return [(number, re.split("[,;|]", "\t".join(cells).replace("\t", ","))) for number, cells in rows]
    for number, cells in numbered:
        if number > rows[at][0] and any("\n" in cells[c].strip() for c in columns.values() if c < len(cells)):
            raise InputError(
                f"{path}, row {number}: a cell runs over several lines. Check its quotation marks."
            )
    return rows


def _spreadsheet(path: Path) -> Rows:
    import openpyxl  # slow to load, and only workbooks need it

    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        if path.stat().st_size > MOST_BYTES or unpacked > MOST_UNPACKED:
            raise InputError(f"{path} is too large for a class list. Save the sheet of names alone.")
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions that it does not know
            sheets = {}
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                cells = sheet.iter_rows(max_row=2 * MOST_ROWS, max_col=MOST_COLUMNS)
                numbered = [
                    (n, [_shown(c.value, c.number_format) for c in row]) for n, row in enumerate(cells, 1)
                ]
                if sheet.sheet_state == "visible" and (rows := _tidy(numbered, path)):
                    sheets[sheet.title] = rows
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(f"{path} cannot be read as a workbook. Save it again, as .xlsx or CSV.") from error
    lists = {title: rows for title, rows in sheets.items() if _heading(rows)[1]} or sheets
    if len(lists) > 1:
        titles = ", ".join(map(repr, lists))
        raise InputError(f"{path} has several sheets of names ({titles}). Save each as a file of its own.")
    return next(iter(lists.values()), [])


def _shown(value: object, number_format: str | None) -> str:
    """A cell as the spreadsheet shows it: a student's number keeps its leading noughts."""
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        return str(int(value)).zfill(len(number_format or "") if set(number_format or "") == {"0"} else 0)
    return "" if value is None else str(value)


def _heading(rows: Rows) -> tuple[int, Columns]:
    """The index of the row of headings, and its columns; -1 and none if there is no such row."""
    best: tuple[int, Columns] = (-1, {})
    for index, (_, cells) in enumerate(rows[:HEADING_WITHIN]):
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


def _trainee(cells: list[str], columns: Columns, width: int) -> Trainee | None:
    def cell(kind: str) -> str:
        return unguarded(cells[columns[kind]]) if columns.get(kind, len(cells)) < len(cells) else ""

    name = cell("name") or f"{cell('first')} {cell('last')}"
    name = name.strip(" ,;")
    first = next(filter(None, cells))
    if _FOOTER.match(first):
        return None
    if any(cells[width:]):
        raise InputError(
            "it has more cells than there are headings. Put quotation marks round a name with a comma."
        )
    if re.fullmatch(r"[\d .,/-]*|\W*", name):
        raise InputError(f"{name or first[:40]!r} is there, but no name. Fill it in, or delete the row.")
    if _GARBLED.search(name):
        raise InputError(f"the name {name[:40]!r} looks garbled. Save the list as .xlsx, or as CSV UTF-8.")
    number, group = (cell(kind) and clean_name(cell(kind)[:LONGEST_NAME]) for kind in ("number", "group"))
    return Trainee(clean_name(name), number, group)


def _told_apart(found: list[tuple[int, Trainee]], path: Path) -> list[Trainee]:
    """Trainees sign in by name, so namesakes get their numbers as part of it."""
    namesakes: dict[str, list[tuple[int, Trainee]]] = defaultdict(list)
    for row, trainee in found:
        namesakes[name_key(trainee.name)].append((row, trainee))
    trainees = []
    for same in namesakes.values():
        distinct = list({(each.number, each.group): each for _, each in same}.values())
        numbers = {each.number for each in distinct} - {""}
        if len(same) > 1 and len(numbers) < len(distinct):
            rows = " and ".join(str(row) for row, _ in same[:5])
            raise InputError(
                f"{path}, rows {rows}: {same[0][1].name!r} is there more than once. "
                "Delete a row, or give each person a different number in an ID column."
            )
        trainees += (
            distinct if len(distinct) == 1 else [t._replace(name=f"{t.name} ({t.number})") for t in distinct]
        )
    return trainees
