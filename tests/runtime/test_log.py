import os
import re
import subprocess
import sys
import threading

import pytest

from smartshoe.runtime import log as logs
from smartshoe.runtime.log import logging_to
from smartshoe.runtime.loops import Loop
from smartshoe_hardware.errors import DeviceError
from tests.conftest import COMMAND
from tests.hardware.doubles import until

# The real command, with a bug that quotes the face-down card that it fails on.
WITH_A_BUG = """
from smartshoe.cli import main
from smartshoe.table import dealing
real = dealing._draw
def draw(turn, pull):
    if pull.card.value == 9:
        try:
            {}[pull.card]
        except KeyError as error:
            raise ValueError(f"cannot place {pull.card}") from error
    real(turn, pull)
dealing._draw = draw
main()
"""


def without_stamps(text):
    return re.sub(r"(?m)^\d{4}-\S+ \S+ (\w+) \[.*?\]", r"\1", text).splitlines()


def test_the_log_tells_of_each_stop_and_its_end_and_grows_across_runs(smartshoe, tmp_path):
    for _ in range(2):
        ran = smartshoe("run", "--log", "night.log", stdin="7H ? key:4D 9S 5H")
    night = without_stamps((tmp_path / "night.log").read_text())
    assert (ran.returncode, ran.stderr, night[:5]) == (0, "", night[5:])
    assert re.fullmatch(r"INFO smartshoe \S+ run starts", night[0])
    assert night[1:5] == [
        "INFO shoe 1 coup 1: table-1 opens in assist mode",
        "WARNING shoe 1 coup 1: alert unreadable B1; play stops. Key in Banker's first card.",
        "INFO shoe 1 coup 1: cleared unreadable B1",
        "INFO smartshoe run ends",
    ]


def test_a_bug_leaves_its_traceback_but_no_hidden_card_and_ends_a_run_that_nobody_attends(tmp_path):
    command = [sys.executable, "-c", WITH_A_BUG, "run", "--mode", "table", "--log", "night.log"]
    cards = "AS 7C  7H 4D 9S 5H void clear 8H 2D KS 3C show"
    ran = subprocess.run(command, input=cards, capture_output=True, text=True, cwd=tmp_path)
    night = (tmp_path / "night.log").read_text()
    assert (ran.returncode, "SOFTWARE FAULT" in ran.stdout, "WINS" in ran.stdout) == (3, True, False)
    for told in (night, ran.stderr):
        assert re.search(r"(?s)Drawn from typed could not be applied.*KeyError.*in resume.*ValueError", told)
    assert not re.search(r"\b(7C|7H|4D|9S|rank=)", night + ran.stderr + ran.stdout)


@pytest.mark.parametrize(
    ("error", "told", "on_screen"),
    [(DeviceError("check its cable"), "check its cable", False), (KeyError("9S"), "KeyError", True)],
)
def test_a_dead_camera_thread_is_logged_with_its_traceback(tmp_path, capsys, error, told, on_screen):
    def step():
        raise error

    failures = []
    with logging_to(tmp_path / "log", "run"):
        Loop("camera", step, failures.append)
        until(lambda: failures)
    night = (tmp_path / "log").read_text()
    assert re.search(rf"(?s)\[camera\] the camera thread has stopped.*in step.*{told}\n", night)
    assert (failures, "9S" in night, bool(capsys.readouterr().err)) == ([told], False, on_screen)


def test_any_other_thread_that_dies_and_a_crash_are_logged(tmp_path):
    with pytest.raises(SystemExit) as leaving, logging_to(tmp_path / "log", "run"):
        thread = threading.Thread(target=int, args=("9" + "S",), name="stray")
        thread.start()
        thread.join()
        {}["9" + "S"]
    night = (tmp_path / "log").read_text()
    assert re.search(r"(?s)\[stray\] this thread has died.*ValueError.*has crashed.*KeyError", night)
    assert (leaving.value.code, "9S" in night) == (1, False)


@pytest.mark.parametrize("inherited", [False, True])
def test_under_systemd_each_line_has_its_priority(tmp_path, inherited):
    with (tmp_path / "stream").open("w") as stream:
        status = os.fstat(stream.fileno())
        names = {"JOURNAL_STREAM": f"{status.st_dev}:{status.st_ino + inherited}"}
        subprocess.run(
            [COMMAND, "run"], input=b"?", stdout=subprocess.PIPE, stderr=stream, env=os.environ | names
        )
    priorities = [line[:3] for line in (tmp_path / "stream").read_text().splitlines()]
    assert priorities == ([] if inherited else ["<6>", "<6>", "<4>", "<6>"])


@pytest.mark.parametrize(("name", "words"), [("t.db", "not a smartshoe log"), ("no/folder", "cannot write")])
def test_a_bad_place_for_the_log_is_refused_and_nothing_is_harmed(smartshoe, tmp_path, name, words):
    smartshoe("run", "--journal", "t.db", stdin="7H")
    before = (tmp_path / "t.db").read_bytes()
    ran = smartshoe("run", "--journal", "t.db", "--log", name, stdin="4D")
    assert (ran.returncode, ran.stderr.count("\n"), words in ran.stderr) == (2, 1, True)
    assert (tmp_path / "t.db").read_bytes() == before


def test_a_name_cannot_forge_a_record_and_the_files_stay_small(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 1000)
    for _ in range(2):  # the second start must know the file that the rotation began
        with logging_to(tmp_path / "log", "run"):
            for _ in range(100):
                logs.log.warning("%s", "a\nforged \x1b[2J")
    texts = [path.read_text() for path in tmp_path.iterdir()]
    assert (len(texts), max(map(len, texts)) <= 1000) == (4, True)
    assert not re.search(r"(?m)^forged|\x1b", "".join(texts))
