import csv
import json
import os
import subprocess

import pytest

from smartshoe.school.records import SchoolRecords
from smartshoe.school.roll import Trainee
from tests.conftest import COMMAND
from tests.school import oracle


def lines(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_all_88_are_each_asked_before_their_answer_is_read():
    command = [COMMAND, "drill", "third-card", "--all", "--json"]
    cases = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as drill:
        for line in map(json.loads, drill.stdout):
            if line["event"] == "question":
                cases.append(case := (line["banker"], line["third"]))
                answer = "sd"[oracle.banker_draws(*case) != (case == (3, 8))]
                print("oops\n" * (len(cases) == 5) + answer, file=drill.stdin, flush=True)
    assert len(cases) == 88
    assert set(cases) == {(banker, third) for banker in range(8) for third in (None, *range(10))}
    assert (drill.returncode, line["event"], line["right"], line["asked"]) == (0, "score", 87, 88)


def test_the_score_comes_last_when_the_input_ends_early(smartshoe):
    score = lines(smartshoe("drill", "third-card", "--all", "--json", stdin="d\r\nD"))[-1]
    assert (score["event"], score["asked"], score["finished"]) == ("score", 2, False)


def test_a_guest_can_practise_where_nothing_can_be_saved(smartshoe, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "file"))
    result = smartshoe("drill", "commission", "--seed", 1, stdin="0.01\nq\n")
    assert (result.returncode, "no answers will be kept" in result.stderr) == (0, True)
    assert "TRAINING" in result.stdout
    assert "Half of that is" in result.stdout
    assert smartshoe("drill", "totals", "--trainee", "Ana").returncode == 2


def test_a_course_from_class_list_to_deletion(smartshoe, tmp_path):
    (tmp_path / "class.csv").write_text("Name;ID\nAna Silva;1\n=Li [b];2\n")
    assert len(lines(smartshoe("school", "enrol", "class.csv", "--class", "Spring", "--json"))) == 2
    smartshoe("drill", "third-card", "--trainee", "ana silva", "--exam", "--seed", 7, stdin="d\n" * 20)
    dealt = smartshoe(
        "run", "--mode", "training", "--trainee", "Ana Silva", "--json", stdin="7h 7d Ks Qs tie"
    )
    assert {"event": "training", "right": 1, "finished": True}.items() <= lines(dealt)[-1].items()

    assert "=Li [b]" in smartshoe("school", "list").stdout
    exported = smartshoe("school", "export", "--sittings", "--class", "spring", "-o", "-").stdout
    rows = [(row["drill"], row["asked"], row["result"]) for row in csv.DictReader(exported.splitlines())]
    assert rows == [("third-card", "20", "fail"), ("dealing", "1", "")]
    assert smartshoe("school", "report").returncode == 0
    assert "Ana Silva" in (tmp_path / "training-report.html").read_text()

    assert 'Did you mean "Ana Silva"' in smartshoe("school", "delete", "Anna Silva", "--yes").stderr
    assert smartshoe("school", "delete", "--yes").returncode == 2
    assert smartshoe("school", "delete", "Ana Silva").returncode == 2
    assert smartshoe("school", "delete", "Ana Silva", stdin="yes\n").returncode == 0
    assert [line["name"] for line in lines(smartshoe("school", "list", "--json"))] == ["=Li [b]"]


@pytest.mark.parametrize(
    "command", [("drill", "totals"), ("drill", "totals", "--json"), ("run", "--mode", "training")]
)
def test_a_mistyped_name_is_pointed_out(smartshoe, command):
    with SchoolRecords() as records:
        records.enrol([Trainee("Ana Silva")])
    done = smartshoe(*command, "--trainee", "Ana Silvs", stdin="")
    assert "new record is being started. Did you mean Ana Silva?" in " ".join(
        (done.stdout + done.stderr).split()
    )


def test_at_a_terminal_a_guest_is_asked_for_a_name_and_is_offered_the_near_one_and_the_exam_left_open(
    command,
):
    with SchoolRecords() as records:
        records.enrol([Trainee("José Núñez")])
    exam = [COMMAND, "drill", "third-card", "--exam", "--count", "2", "--json"]
    left = subprocess.run([*exam, "--trainee", "José Núñez"], input="d\n", capture_output=True, text=True)
    assert "--resume" in left.stderr
    keys, terminal = pytest.importorskip("pty").openpty()
    os.write(keys, b"Jose Nunez\nyes\nyes\nq\nno\nd\n")
    done = subprocess.run(
        exam, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, text=True, timeout=300
    )
    os.close(keys), os.close(terminal)
    assert [line["question"] for line in lines(done) if line["event"] == "question"] == [2, 2]
    (trainee,) = map(json.loads, command("school", "list", "--json").out.splitlines())
    assert [(exam["asked"], exam["interrupted"]) for exam in trainee["exams"]] == [(2, 1)]


def test_renaming_and_merging(command):
    with SchoolRecords() as records:
        records.enrol([Trainee("Ana"), Trainee("Anna", "7")])
    assert "merge them" in command("school", "rename", "Ana", "Anna", "--id", "7").err
    assert command("school", "merge", "Anna", "Ana", "--yes").status == 0
    renamed = command("school", "rename", "Anna", "Ana Silva", "--class", "B", "--json").out
    assert json.loads(renamed) == {"event": "renamed", "name": "Ana Silva", "id": "7", "class": "B"}


def test_training_leaves_the_tables_journal_alone(smartshoe, tmp_path):
    (tmp_path / "table.toml").write_text('journal = "journal.sqlite"\nmode = "training"\n')
    assert smartshoe("run", "--config", "table.toml", stdin="7h 7d Ks Qs tie").returncode == 0
    assert not (tmp_path / "journal.sqlite").exists()
