import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from smartshoe.errors import InputError
from smartshoe.school.marks import Mark
from smartshoe.school.records import Paper, SchoolRecords, Taken
from smartshoe.school.roll import Trainee

SAMPLE = Path(__file__).with_name("records-v1.db")
MARK = Mark("totals", "picture", True, 1.0)


def listed(records):
    return [person.listed for person in records.roll().people]


def sat(records, name):
    records.keep(records.begin(name, "totals", "practice"), 0, [MARK], True)


def sittings(records):
    return {person.label: len(records.sittings(person)) for person in records.roll().people}


@pytest.mark.parametrize("only_reading", [True, False])
def test_version_1_still_opens(tmp_path, only_reading):
    with SchoolRecords(Path(shutil.copy(SAMPLE, tmp_path)), only_reading=only_reading) as records:
        assert (records.path.read_bytes() == SAMPLE.read_bytes()) == only_reading
        assert listed(records) == [Trainee("Trainee One", "0042", "Spring")]
        marks = [
            Mark("third-card", "3/8", False, 2.5, "Drew a card, but Banker 3 stands against an 8"),
            Mark("third-card", "6/-", True, 1.25),
        ]
        assert records.sittings("trainee one") == [Taken("third-card", "exam", 7, 1.8e9, True, marks)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version = 3", "newer smartshoe"), ("PRAGMA application_id = 1", "does not hold")],
)
def test_a_newer_file_or_anothers_is_refused_untouched(tmp_path, change, cause):
    path = Path(shutil.copy(SAMPLE, tmp_path))
    with closing(sqlite3.connect(path)) as db:
        db.execute(change)
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        SchoolRecords(path)
    assert path.read_bytes() == before


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "bad.db").write_text("not a database at all")
    with pytest.raises(InputError, match=r"bad\.db"):
        SchoolRecords(tmp_path / "bad.db")


@pytest.mark.parametrize(
    ("old", "new"), [(b"A telling", b"A yelling"), (b"0042", b"0043"), (b"totals", b"totalr")]
)
def test_a_changed_record_is_refused_and_not_reported(tmp_path, old, new):
    path = Path(shutil.copy(SAMPLE, tmp_path))
    with SchoolRecords(path) as records:
        records.enrol([Trainee("Trainee One")])
        records.keep(
            records.begin("Trainee One", "winner", "exam"), 0, [MARK._replace(error="A telling")], True
        )
    path.write_bytes(path.read_bytes().replace(old, new))
    with SchoolRecords(path) as records, pytest.raises(InputError, match="damaged"):
        records.sittings(records.roll().people[0])


def test_version_1_namesakes_keep_their_names_and_a_record_that_it_split_is_whole_again(tmp_path):
    """In the file, Li Wei sat a drill, the list gained a second Li Wei, and both then sat one."""
    with SchoolRecords(Path(shutil.copy(SAMPLE.with_name("records-v1-namesakes.db"), tmp_path))) as records:
        records.check()
        assert sittings(records) == {"Li Wei (1042)": 2, "Li Wei (2077)": 1}
        assert not any(
            new for _, new, _ in records.enrol([Trainee("Li Wei", "2077"), Trainee("Li Wei", "1042")])
        )


@pytest.mark.parametrize(
    ("first", "then", "kept"),
    [
        (("1", "A"), [("2", "A"), ("01", "A")], {"Li (01)": 1, "Li (2)": 0}),
        (("", "A"), [("", "B")], {"Li (A)": 1, "Li (B)": 0}),
        (("1", "A"), [("", "B")], {"Li (1)": 1, "Li (B)": 0}),
        (("1", "A"), [("2", "B")], {"Li (1)": 1, "Li (2)": 0}),
        (("", "A"), [("1", "B"), ("2", "A")], {"Li (2)": 1, "Li (1)": 0}),
        (("1", "A"), [("1", "B")], {"Li": 1}),
        (("", ""), [("1", "A")], {"Li": 1}),
    ],
)
def test_a_namesake_neither_splits_a_record_nor_takes_it_over(records, first, then, kept):
    records.enrol([Trainee("Li", *first)])
    sat(records, "Li")
    for _ in range(2):
        records.enrol([Trainee("Li", *row) for row in then])
        assert sittings(records) == kept
    records.enrol(listed(records))  # as exported
    assert sittings(records) == kept


def test_where_it_cannot_be_told_who_is_who_nothing_is_guessed(records):
    records.enrol([Trainee("Li", "", "A")])
    both = [Trainee("Li", "1", "A"), Trainee("Li", "2", "A")]
    with pytest.raises(InputError, match='rename "Li" --id'):
        records.enrol(both)
    records.rename("Li", None, "2", None)
    records.enrol(both)
    with pytest.raises(InputError, match=r'"Li \(1\)" or "Li \(2\)"'):
        sat(records, "li")
    with pytest.raises(InputError, match="may be Li"):
        records.enrol([Trainee("Li")])


def test_a_former_name_is_free_for_a_newcomer_who_is_listed_beside_its_old_owner(records):
    sat(records, "Ana Silva")
    records.rename("Ana Silva", "Ana Costa", None, None)
    records.enrol([Trainee("Ana Silva"), Trainee("Ana Costa")])
    assert sittings(records) == {"Ana Costa": 1, "Ana Silva": 0}


def test_a_merged_trainees_second_attempt_at_the_rooms_exam_is_over(records):
    records.begin_room("", paper := Paper("totals", 1, 1, False, 1, 0))
    for name in ("Ana", "Anna"):
        records.begin(name, "totals", "exam", ticket=name, paper=paper, room=1)
    records.merge("Anna", "Ana")
    assert [records.attempt(name).resumable for name in ("Ana", "Anna")] == [True, False]


def test_a_class_that_has_moved_keeps_its_records(records):
    records.enrol([Trainee("Li", "", "A")])
    records.enrol([Trainee("Li", "", "B")], moved=True)
    assert listed(records) == [Trainee("Li", "", "B")]


def test_a_name_without_its_joiner_may_be_the_same_person(records):
    (first,), (second,) = (records.enrol([Trainee(name)]) for name in ("علی\u200cرضا", "علیرضا"))
    assert second.like == first.person


@pytest.mark.parametrize("typed", ["Jose Nunez", "NUÑEZ, José", "Jose Nunes", "José"])
def test_a_near_name_is_offered_and_not_assumed(records, typed):
    records.enrol([Trainee("José Núñez"), Trainee("Ana Silva")])
    assert (records.roll().find(typed), [one.name for one in records.roll().near(typed)]) == (
        None,
        ["José Núñez"],
    )


def test_renaming_and_merging_keep_every_sitting_and_the_old_names_still_lead_there(records):
    sat(records, "Jose Nunez")
    ((_, new, like),) = records.enrol([Trainee("José Núñez", "7", "A")])
    assert (new, like.name) == (True, "Jose Nunez")
    under_way = records.begin("Jose Nunez", "totals", "practice")
    records.merge("Jose Nunez", "José Núñez")
    records.rename("José Núñez", "José Ruiz", None, None)
    records.keep(under_way, 0, [MARK], True)
    sat(records, "jose nunez")
    records.enrol([Trainee("José Núñez", "7", "A")])
    assert sittings(records) == {"José Ruiz": 3}


def test_enrolling_again_keeps_the_record(records):
    records.keep(records.begin("seán o’brien", "totals", "practice"), 0, [MARK], True)
    records.enrol([Trainee("Seán O'Brien", "7", "Spring")])
    records.enrol([Trainee("Seán O'Brien")])
    assert listed(records) == [Trainee("Seán O'Brien", "7", "Spring")]
    assert records.sittings("SEA\u0301N O'BRIEN")[0].marks == [MARK]


def test_deleting_leaves_no_trace_and_an_open_drill_cannot_write_into_another_record(records):
    sitting = records.begin("Zebedee", "totals", "practice")
    records.keep(sitting, 0, [MARK._replace(error="A telling error")], False)
    records.delete([records.roll().find("zebedee")])
    records.begin("Ana", "totals", "practice")
    with pytest.raises(InputError, match="deleted"):
        records.keep(sitting, 1, [MARK], False)
    stored = records.path.read_bytes().lower()
    assert b"zebedee" not in stored
    assert b"telling" not in stored
    assert records.sittings("Ana") == []
