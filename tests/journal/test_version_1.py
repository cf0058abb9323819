"""What users have stored must open in every later release."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from smartshoe.journal import place
from smartshoe.journal.database import JournalError
from smartshoe.journal.records import JournalRecords
from smartshoe.journal.store import Journal
from smartshoe.journal.verify import verify
from tests.journal.books import ask
from tests.journal.make_sample import SAMPLE


def test_a_version_1_journal_verifies_and_resumes_in_mid_coup(path, command, smartshoe):
    shutil.copy(SAMPLE, path)
    before = json.loads(command("verify", "--journal", path, "--json").out)
    assert (before["intact"], before["pictures"]) == (True, 6)
    with JournalRecords(path) as records:
        assert records.picture(records.coups(1)[0]["entries"][0]).startswith(b"\xff\xd8")

    run = smartshoe("run", "--mode", "table", "--journal", path, "--cards", "-", "--json", stdin="3S show")
    events = {event["event"]: event for event in map(json.loads, run.stdout.splitlines())}
    assert events["alert"]["kind"] == "resumed"
    assert (events["coup"]["player"], events["coup"]["banker"]) == (["4C", "9C", "8D"], ["KH", "2H", "3S"])
    assert [(line["seat"], line["action"]) for line in events["settlement"]["call"]] == [(1, "collect")]

    coups = map(json.loads, command("history", "--journal", path, "--json").out.splitlines())
    assert [(coup["shoe"], coup["number"], coup["winner"], coup["dealer"]) for coup in coups] == [
        (1, 1, "tie", ""),
        (2, 1, "player", "Ana"),
        (2, 3, "banker", "Ana"),
    ]
    assert command("verify", "--journal", path, "--head", before["head"]).status == 0


def test_a_hard_link_is_no_way_past_the_first_releases_lock(path, tmp_path):
    shutil.copy(SAMPLE, path)
    (link := tmp_path / "link").hardlink_to(path)
    with closing(place.lock(path)), pytest.raises(JournalError, match="hard link"):
        Journal.open(link)
    assert path.read_bytes() == SAMPLE.read_bytes()
    with Journal.open(path) as journal:
        assert not journal.broken


def test_an_upgrade_in_place_changes_no_row_and_keeps_the_stream(path):
    shutil.copy(SAMPLE, path)
    Path(f"{path}.lock").touch()  # as the first release leaves it
    tables = ("entries", "events", "pictures", "cursors")
    before = [ask(path, f"SELECT * FROM {table}") for table in tables]
    with JournalRecords(path) as records:
        assert records.stretches(0, 4e9) == [(1, len(before[1]))]
    assert path.read_bytes() == SAMPLE.read_bytes()

    with Journal.open(path) as journal:
        assert (journal.streams, journal.warnings) == ([(ask(path, "SELECT id FROM head")[0][0], 0)], [])
    assert ask(path, "PRAGMA user_version") == [(2,)]
    assert [ask(path, f"SELECT * FROM {table}") for table in tables] == before
    assert verify(path).finding is None


def test_a_copy_of_a_version_1_journal_begins_a_stream(path):
    shutil.copy(SAMPLE, path)
    with Journal.open(path) as journal:
        assert [stream.after for stream in journal.streams] == [0, journal.last_seq]
