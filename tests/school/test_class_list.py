import csv
import io

import openpyxl
import pytest

from smartshoe.config.school import SchoolSettings
from smartshoe.errors import InputError
from smartshoe.school.class_list import read_class_list
from smartshoe.school.export import as_csv, trainee_rows
from smartshoe.school.records import Trainee
from smartshoe.school.standing import Standing

CLEAN = "Name,ID,Class\nAna Silva,0042,Spring\nJosé Núñez,43,Spring\n"
CLASS = [Trainee("Ana Silva", "0042", "Spring"), Trainee("José Núñez", "43", "Spring")]


@pytest.fixture
def read(tmp_path):
    def read_bytes(data, name="class.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_class_list(tmp_path / name)

    return read_bytes


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ";").encode("cp1252"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Baccarat course, spring\nStudents\n,,\n" + CLEAN + ",,\nTotal,2,\n",
        CLEAN + CLEAN,
        CLEAN.replace("Ana Silva", "  Ana\u00a0 Silva ").replace("Name", "STUDENT NAME:"),
        "#,Surname,Name,Student no.,Group,Notes\n#1,Silva,Ana,0042,Spring,\n#2,Núñez,José,43,Spring,late",
        "Name;Vorname;ID;Klasse\nSilva;Ana;0042;Spring\nNúñez;José;43;Spring\n",
    ],
)
def test_a_list_as_people_save_it(read, saved):
    assert read(saved) == CLASS


@pytest.mark.parametrize(
    ("saved", "names"),
    [
        ("Ana Silva\n\n陈大文\nCount Basie\n", ["Ana Silva", "陈大文", "Count Basie"]),
        ("Name\nSilva, Ana\nLi Wei,\n", ["Silva, Ana", "Li Wei"]),
        ("ID,Name\n#A12,Li Wei\n# a comment\n", ["Li Wei"]),
        ("Name,ID\nLi Wei,1\nli wei,2\n", ["Li Wei (1)", "li wei (2)"]),
    ],
)
def test_names(read, saved, names):
    assert [trainee.name for trainee in read(saved)] == names


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("", "is empty"),
        ("Name\n", "no names"),
        ("Ana,Silva\n", "no heading"),
        ("Spring class list\nAna Silva\n", "no heading"),
        ("Name,ID\nSilva, Ana,42\n", "row 2: it has more cells"),
        ("Name,ID\nAna,1\n,2\n", "row 3: '2' is there, but no name"),
        ('Name,ID\n"Ana,1\nLi,2\n', "row 2: .* quotation"),
        ("Name\nLi Wei\nAna\nLi Wei\n", "rows 2 and 4"),
        ("Name\n陈大文\n".encode("gbk"), "row 2: .* garbled"),
        ("Name\nJosÃ©\n", "garbled"),
        ("Name\n" + "Ana\n" * 10_001, "over 10,000 rows"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_doubtful_list_is_refused_with_its_cause(read, saved, cause):
    with pytest.raises(InputError, match=cause):
        read(saved)


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        sheet["B4"].number_format = "0000"
    book.save(saved)
    return saved.getvalue()


SHEET = [["Spring"], [], ["Name", "ID", "Class"], ["Ana Silva", 42, "Spring"], ["José Núñez", 43.0, "Spring"]]


def test_a_workbook(read):
    assert read(workbook([["Notes"]], SHEET), "class.xlsx") == CLASS


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (workbook(SHEET, SHEET), "class.xlsx", "several sheets"),
        (workbook(SHEET)[:900], "class.xlsx", "Save it again"),
        (b"\xd0\xcf\x11\xe0", "class.xls", "Save it as .xlsx or CSV"),
    ],
    ids=["two lists", "cut short", "old"],
)
def test_a_workbook_that_cannot_be_used(read, data, name, cause):
    with pytest.raises(InputError, match=cause):
        read(data, name)


def test_exported_names_stay_text_and_can_be_read_back(read):
    names = ["=SUM(A1)", "+Ana", "-Li", "@home", "TRUE", "May 1", "'=x", "'t Hart", 'Al "Ace"; Jr', "陈大文"]
    trainees = [Trainee(name, "007") for name in names]
    data = as_csv(trainee_rows(Standing(trainee, [], SchoolSettings()) for trainee in trainees))
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))[1:]
    assert [row[0] for row in rows] == ["'" + name for name in names[:7]] + names[7:]
    assert rows[0][1] == "'007"
    assert read(data) == trainees
