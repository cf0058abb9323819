import csv
import io
import tracemalloc

import openpyxl
import pytest

from smartshoe.config.school import SchoolSettings
from smartshoe.errors import InputError
from smartshoe.school.class_list import read_class_list
from smartshoe.school.export import as_csv, trainee_rows
from smartshoe.school.roll import Trainee
from smartshoe.school.standing import Standing

CLEAN = "Name,ID,Class\nAna Silva,0042,Spring\nJosé Núñez,43,Spring\n"
CLASS = [Trainee("Ana Silva", "0042", "Spring"), Trainee("José Núñez", "43", "Spring")]


@pytest.fixture
def read(read_all):
    return lambda *args, **named: read_all(*args, **named).trainees


@pytest.fixture
def read_all(tmp_path):
    def read_bytes(data, name="class.csv", encoding=None):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_class_list(tmp_path / name, encoding)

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
        ("Name,ID\nLi Wei,1\nli wei,2\n", ["Li Wei", "li wei"]),
        ("Name,Class\nLi Wei,Spring\nLi Wei,Autumn\n", ["Li Wei", "Li Wei"]),
        (
            "First,Last\nCount,Basie\nTotal,Ng\nPage,Turner\nTotal,3\n",
            ["Count Basie", "Total Ng", "Page Turner"],
        ),
        ("Name,ID\nTotal Ng,7\nTotal students,1\nPage 1 of 1\n", ["Total Ng"]),
        ("Name,Class\nCount,Basie\n", ["Count"]),
        ("Total Ng\nعلی\u200cرضا\n", ["Total Ng", "علی\u200cرضا"]),
        ("Name\nAna\n" + "\n" * 25_000 + "Li\n", ["Ana", "Li"]),
    ],
    ids=lambda value: ascii(value)[:30],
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
        ("Name,ID\nLi Wei,1\nLi Wei,\n", "rows 2 and 3"),
        ("Name,ID,Class\nLi Wei,1,A\nLi Wei,01,B\n", "rows 2 and 3"),
        ('Name,Note\nAna,"late\nLi,\n', "row 2: a quotation mark is never closed"),
        ("姓名,学号\n陈大文,1\n".encode("gbk"), "no heading.* --encoding gbk"),
        ("Name\nスズキ　イチロー\n".encode("cp932"), "row 2: .* lost letters.* --encoding"),
        ("Name\nAy?e Y?lmaz\n", "row 2: .* lost letters"),
        ("Name\nAna" + "," * 100_001, "row 2 is over the limit"),
        ("Name\n" + "Ana\n" * 10_001, "over 10,000 rows"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_doubtful_list_is_refused_with_its_cause(read, saved, cause):
    with pytest.raises(InputError, match=cause):
        read(saved)


def test_every_row_that_is_left_out_is_named(read_all):
    saved = 'Spring\n\nName,ID,Note\nAna,1,"\nBo,2,"\n# later\nName,ID,Note\nAna,1\nTotal,2\n'
    trainees, notes = read_all(saved)
    assert trainees == [Trainee("Ana", "1")]
    assert [note.partition("class.csv, ")[2] for note in notes] == [
        "row 1: 'Spring' is left out, as it is above the heading.",
        "rows 4 to 5 are read as one, since a cell in quotation marks runs over them.",
        "row 6: '# later' is left out, as a comment.",
        "row 7: 'Name, ID, Note' is left out, as it repeats the heading.",
        "row 8: 'Ana, 1' is left out, as it repeats row 4.",
        "row 9: 'Total, 2' is left out, as a total or a footer.",
    ]


@pytest.mark.parametrize(
    ("name", "page"), [("Ayşe Yılmaz", "windows-1254"), ("陈大文", "gbk"), ("Юлия Ёлкина", "cp1251")]
)
def test_a_code_page_is_named_or_else_its_names_are_shown(read_all, name, page):
    for saved in (page, "utf-8", "utf-16"):
        assert read_all(f"Name\n{name}\nBo\n".encode(saved), encoding=page) == (
            [(name, "", ""), ("Bo", "", "")],
            [],
        )
    (misread, _), (note,) = read_all(f"Name\n{name}\nBo\n".encode(page))
    assert misread.name in note and "--encoding" in note and "Bo" not in note


def test_blank_lines_cost_no_memory(read):
    saved = "Name\n" + "\n" * 50_000 + "Ana\n"
    tracemalloc.start()
    trainees = read(saved)
    peak = tracemalloc.get_traced_memory()[1] - 5_000_000  # the buffer for the largest file
    tracemalloc.stop()
    assert trainees == [Trainee("Ana")]
    assert peak < 20 * len(saved)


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


def test_a_workbook(read_all):
    far = [*SHEET[:4], *[[]] * 25_000, SHEET[4]]
    trainees, notes = read_all(workbook([["Notes"]], far), "class.xlsx")
    assert trainees == CLASS
    assert "the sheet 'Sheet1' is left out" in notes[0]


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
