"""A journal that has gone back, or been copied, never gives a `seq` or a round's id out twice."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from smartshoe.inputs import typed
from smartshoe.journal import continuity, kept_head
from smartshoe.journal.database import JournalError
from smartshoe.journal.store import Journal
from smartshoe.journal.streams import stream_of
from smartshoe.journal.verify import verify
from smartshoe.runtime.session import open_table
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.inputs import Sender
from tests.journal.books import BANKER_WINS, PLAYER_WINS, deal, folder_contents

RULES = Rules(mode="table", house=HouseSettings(burn="none"))
KERNEL_TICK = 0.02  # seconds; a file's times are no finer


def give(session, words, supervisor=True):
    inputs = typed.parse([words], "test")
    return [event for one in inputs for event in session.submit(one, Sender("typed", supervisor))]


def play(path, words="", rules=RULES, clean=True):
    """The events of one run."""
    with Journal.open(path) as journal, open_table(rules, journal) as session:
        start = journal.records.start_before(journal.last_seq)
        give(session, words)
        events = journal.events_after(start["seq"] - 1, 1000)
        journal.close(clean)
    return events


def rounds(events):
    return {event["round"] for event in events if event["event"] == "coup"}


def copy(files, source, target):
    time.sleep(KERNEL_TICK)
    target.mkdir(exist_ok=True)
    for file in source.glob(files):
        shutil.copy2(file, target)


def test_restarts_power_cuts_and_a_new_name_keep_the_stream(tmp_path):
    path = tmp_path / "here/j.db"
    runs = [play(path, "7H 4D"), play(path, "9S", clean=False), play(path, "5H show")]
    moved = path.parent.rename(tmp_path / "there") / path.name
    runs.append(play(moved, rules=Rules(name="other", mode="table")))
    assert {(run[0]["stream"], run[0]["follows"]) for run in runs} == {(runs[0][0]["stream"], None)}
    assert verify(moved).breaks == []


@pytest.mark.parametrize("files", ["j.db", "j.db*"])
@pytest.mark.parametrize("way", ["elsewhere", "back over it", "back after deleting it"])
def test_every_way_of_copying_starts_a_stream_and_new_rounds(tmp_path, files, way):
    path, spare = tmp_path / "here/j.db", tmp_path / "spare"
    before = play(path, f"{PLAYER_WINS} show 7H 4D")
    copy(files, path.parent, spare)
    since = play(path, "9S 5H show")
    if way == "back after deleting it":
        shutil.rmtree(path.parent)
    if way == "elsewhere":
        path = spare / path.name
    else:
        copy(files, spare, path.parent)
    after = play(path, "2S 5H show")

    first, second = before[0]["stream"], after[0]["stream"]
    assert first != second and after[0]["follows"] == {"stream": first, "seq": before[-1]["seq"]}
    assert len(rounds(before) | rounds(since) | rounds(after)) == 3
    again = play(path)[0]
    assert (again["stream"], again["follows"]) == (second, None)
    with Journal.open(path) as journal:
        ends = (before[-1], after[0])
        assert [stream_of(journal.streams, event["seq"]).id for event in ends] == [first, second]
    assert verify(path).finding is None


def test_a_cloned_card_starts_a_stream(path, tmp_path, monkeypatch):
    serial = tmp_path / "serial-number"
    monkeypatch.setattr(continuity, "HARDWARE_IDS", (serial,))
    streams = []
    for number in ("10000000a", "10000000a", "10000000b"):
        serial.write_text(number)
        streams.append(play(path)[0]["stream"])
    assert streams[0] == streams[1] != streams[2]


def test_a_start_that_fails_does_not_forget_that_the_journal_was_copied(path, tmp_path):
    play(path)
    other = Path(shutil.copy(path, tmp_path / "other"))
    Journal.open(other).close()
    assert play(other)[0]["follows"]


def crashed(path):
    """The files as a power cut leaves them, after two coups. Returns where the log held four cards."""
    with Journal.open(path) as journal, open_table(RULES, journal) as session:
        give(session, "7H 4D 9S 5H")
        length = Path(f"{path}-wal").stat().st_size
        give(session, f"show {PLAYER_WINS} show")
        left = {file: file.read_bytes() for file in (path, Path(f"{path}-wal"))}
    for file, data in left.items():
        file.write_bytes(data)
    return length


def flip_in_log(path, at):
    data = bytearray(Path(f"{path}-wal").read_bytes())
    data[at + 500] ^= 1
    Path(f"{path}-wal").write_bytes(data)


def test_a_power_cut_alone_loses_nothing_and_keeps_the_stream(path):
    crashed(path)
    assert verify(path).finding is None
    assert play(path)[0]["follows"] is None


def empty(path, _):
    Path(f"{path}-wal").unlink()
    os.truncate(path, 0)


@pytest.mark.parametrize("spoil", [flip_in_log, lambda path, _: Path(f"{path}-wal").unlink(), empty])
def test_lost_entries_are_told_by_every_command_and_remembered(path, command, spoil):
    spoil(path, crashed(path))
    stream = kept_head.read(path).stream
    assert json.loads(command("verify", "--journal", path, "--json").out)["problem"] == "behind"
    for name in ("history", "report"):
        told = command(name, "--journal", path)
        assert (told.status, "11 entries were written" in told.err) == (2, True)

    events = play(path)
    assert events[0]["stream"] != stream
    assert "11 entries were written" in next(e["detail"] for e in events if e.get("kind") == "gone-back")
    assert "coups may be missing" in command("history", "--journal", path).err
    outcome = verify(path)
    assert outcome.finding.problem == "lost"
    assert "had lost" in (accepted := command("verify", "--journal", path, "--head", outcome.head)).out
    assert accepted.status == 0


def test_a_deleted_journal_is_missed_and_then_begun_again(path, command):
    deal(path, f"{BANKER_WINS} show").unlink()
    assert "6 entries were written" in command("verify", "--journal", path).out
    events = play(path)
    assert events[0]["follows"] is None and "had been deleted" in events[1]["detail"]
    assert [one.why for one in verify(path).breaks] == ["replaced"]


def test_a_live_table_announces_nothing_from_cards_that_its_journal_went_back_to(path):
    flip_in_log(path, crashed(path))
    log = Path(f"{path}-wal").read_bytes()
    for _ in range(2):  # nor after another restart
        with Journal.open(path) as journal, open_table(RULES, journal, live=True) as session:
            events = give(session, "show show clear new show", supervisor=False)
            assert session.view.alerts[0].kind == "gone-back" and not rounds(events)
    with Journal.open(path) as journal, open_table(RULES, journal, live=True) as session:
        events = give(session, "clear")
        assert "void" in [event["event"] for event in events] and not rounds(events)
        assert len(rounds(give(session, f"new {BANKER_WINS} show"))) == 1
    assert log in folder_contents(path.parent).values()


def test_with_no_camera_a_restart_says_that_play_goes_on_and_offers_nothing_to_clear(path, command):
    flip_in_log(path, crashed(path))
    (cards := path.with_name("cards.txt")).write_text("")
    run = command("run", "--mode", "table", "--cards", cards, "--journal", path)
    warnings = [line for line in run.out.splitlines() if line.startswith("ALERT")]
    assert (run.status, ["Play goes on." in line for line in warnings]) == (0, [True, True])
    assert "Clearing" not in run.out and "confirm" not in run.out


def test_a_head_torn_by_a_power_cut_falls_back_to_the_one_before(path):
    stream = play(path, "7H 4D")[0]["stream"]
    with Path(f"{path}.head").open("r+b") as file:
        file.seek(kept_head.SLOT_BYTES + 40)
        file.write(bytes(100))
    assert kept_head.read(path).entry == 2
    assert play(path)[0]["stream"] == stream


def test_a_hard_link_is_no_way_to_the_journal(path, tmp_path, command):
    link = tmp_path / "link"
    with Journal.open(path) as journal, open_table(RULES, journal):
        link.hardlink_to(path)
        with pytest.raises(JournalError, match="hard link"):
            Journal.open(link)
        assert "hard link" in command("verify", "--journal", link).err
    assert play(path, f"{BANKER_WINS} show")[0]["follows"] is None
