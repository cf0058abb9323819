import threading

import pytest

from smartshoe.journal.database import JournalError
from smartshoe.journal.store import Journal
from smartshoe.runtime.session import open_table
from smartshoe.table.house import Rules
from tests.runtime.screens import Screen, give


def test_a_stalled_output_delays_no_card_and_misses_no_event():
    moving = threading.Event()
    stalled, latest = Screen(moving.wait), Screen(moving.wait)
    with open_table(Rules()) as session:
        session.attach(stalled)
        session.attach(latest, latest_only=True)
        give(session, "7H 4D 9S 5H")
        assert (session.view.winner, stalled.views) == ("banker", [])
        moving.set()
    assert (len(stalled.views), stalled.closed) == (5, True)
    assert len(latest.views) <= 2
    assert latest.events == stalled.events
    assert [event["seq"] for event in stalled.events] == list(range(1, len(stalled.events) + 1))


def test_a_failing_output_raises_an_alert_and_play_goes_on():
    good = Screen()
    with open_table(Rules()) as session:
        session.attach(good)
        session.attach(Screen(lambda: 1 / 0))
        give(session, "7H 4D 9S 5H")
    assert (session.view.winner, [alert.kind for alert in session.view.alerts]) == ("banker", ["device"])
    with pytest.raises(ZeroDivisionError):
        session.catch_up()


def test_nothing_is_shown_unsaved_and_nothing_is_lost_while_the_disk_is_full(tmp_path, monkeypatch):
    def full(*_):
        raise JournalError("the disk is full")

    screen = Screen()
    with Journal.open(tmp_path / "j.db") as journal, open_table(Rules(), journal) as session:
        session.attach(screen)
        give(session, "7H 4D")
        with monkeypatch.context() as patch:
            patch.setattr(journal, "append", full)
            give(session, "9S 5H")
            assert (session.view.headline(), session.view.player.cards) == ("CANNOT SAVE", ("7H",))
            give(session, "undo void")  # pressed blind, so refused
            assert not session.saved
        give(session, "KS")
    told = [(e["event"], e.get("kind")) for e in screen.events if e["event"] in ("alert", "cleared", "coup")]
    assert told == [("alert", "storage"), ("cleared", "storage"), ("coup", None)]
    assert (session.saved, session.view.player.cards) == (True, ("KS",))
