"""Names on their way in and out of the commands."""

import io
import os
import subprocess
import sys

import pytest
from rich.console import Console

from smartshoe import cli
from smartshoe.history.words import printable
from smartshoe.outputs.terminal.dashboard import Dashboard
from smartshoe.runtime import run
from tests.conftest import COMMAND

PERSIAN = "علی\u200cرضا"


@pytest.fixture
def deal(tmp_path, command):
    def deal(text, *more, saved="utf-8"):
        (tmp_path / "cards.txt").write_text(text, saved)
        return command("run", "--cards", tmp_path / "cards.txt", *more)

    return deal


@pytest.mark.parametrize("dashboard", [False, True])
def test_punto_leaves_peoples_words_alone(tmp_path, deal, monkeypatch, dashboard):
    screen = io.StringIO()
    if dashboard:
        board = Dashboard(Console(file=screen, width=120))
        monkeypatch.setattr(run, "attach_terminal", lambda session, _: session.attach(board))
    (settings := tmp_path / "shoe.toml").write_text('language = "punto"\ntable = "Banker Room"')
    typed = 'dealer:"Gary Player" 9H 2D KS 3C ruling:1:1:Player complained\nbet:1:Banker-x:5'
    shown = deal(typed, "--config", settings).out + screen.getvalue()
    for words in ("Banker Room", "Gary Player", "Player complained", "'Banker-x'", "PUNTO WINS"):
        assert words in shown
    assert "PLAYER" not in shown


def test_a_name_with_a_joiner_is_taken_and_shown(tmp_path, deal, command):
    typed = f"dealer:{PERSIAN} 9H 2D KS 3C ruling:1:1:{PERSIAN}"
    done = deal(typed, "--table", PERSIAN, "--journal", tmp_path / "j.db")
    assert (done.status, done.out.count(PERSIAN)) == (0, 3)
    assert "9H" in command("history", "--journal", tmp_path / "j.db", "--dealer", PERSIAN).out
    assert command("key", "add", PERSIAN).status == 0
    assert printable(f"{PERSIAN}\u202e") == f"{PERSIAN}\ufffd"


@pytest.mark.parametrize("piped", [False, True])
def test_a_code_page_is_named_or_else_the_names_are_shown(tmp_path, command, monkeypatch, piped):
    def deal(*more):
        with path.open() as given:
            monkeypatch.setattr(sys, "stdin", given)
            return command("run", "--cards", "-" if piped else path, *more)

    (path := tmp_path / "cards.txt").write_text("dealer:Ayşe 9H 2D KS 3C", "cp1254")
    assumed, named = deal(), deal("--encoding", "cp1254")
    assert "'Ayþe'" in assumed.err and "--encoding" in assumed.err
    assert ("New dealer Ayşe" in named.out, named.err) == (True, "")


def test_an_output_that_cannot_encode_a_name_still_gets_the_result(tmp_path, monkeypatch):
    (path := tmp_path / "cards.txt").write_text("dealer:陈 9H 2D KS 3C", "utf-8")
    monkeypatch.setattr(sys, "argv", ["smartshoe", "run", "--cards", str(path)])
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "ascii"))
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    assert rb"New dealer \u9648" in printed.getvalue() and b"PLAYER WINS 9-5" in printed.getvalue()


@pytest.mark.parametrize("saving", ["history --csv", "report --html"])
def test_what_is_saved_through_standard_output_is_utf_8_in_any_locale(tmp_path, deal, monkeypatch, saving):
    deal("dealer:陈 9H 2D KS 3C", "--journal", journal := str(tmp_path / "j.db"))
    monkeypatch.setattr(sys, "argv", ["smartshoe", *saving.split(), "-", "--journal", journal])
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "ascii"))
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    assert "陈".encode() in printed.getvalue()


@pytest.mark.parametrize(("redirect", "status"), [(">&-", 2), (">/dev/full", 2), ("", 1)])
def test_a_result_that_cannot_be_written_is_no_success(monkeypatch, redirect, status):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    line = ["sh", "-c", f'"$0" pay banco 175 {redirect}', COMMAND]
    done = subprocess.run(line, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, len(done.stderr.splitlines())) == (status, status - 1)
    assert ("standard output" in done.stderr) == (status == 2)
