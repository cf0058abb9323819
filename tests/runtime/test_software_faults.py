"""An exception while an input is applied stops play, and loses no card."""

import pytest

from smartshoe.game.cards import Card
from smartshoe.journal.store import Journal
from smartshoe.journal.verify import verify
from smartshoe.runtime import session as sessions
from smartshoe.runtime.session import open_table
from smartshoe.table import answers, checkpoint, dealing, mending
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.inputs import Clear, Drawn, Mend, Sender
from tests.runtime.screens import Screen, give

NINE = Card.parse("9S")


def fail(monkeypatch, owner, name, when):
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: 1 / 0 if when(*given) else real(*given))


def kinds(session):
    return [alert.kind for alert in session.view.alerts]


def hands(session):
    return session.view.player.cards, session.view.banker.cards, session.view.winner


@pytest.mark.parametrize(
    ("owner", "name"), [(dealing, "_draw"), (sessions, "view_of"), (checkpoint, "save")], ids=str
)
def test_the_card_waits_behind_the_alert_through_a_restart(tmp_path, monkeypatch, owner, name):
    armed, screen, path = [], Screen(), tmp_path / "j.db"
    fail(monkeypatch, owner, name, lambda *_: armed and armed.pop())
    with Journal.open(path) as journal, open_table(Rules(), journal) as session:
        session.attach(screen)
        give(session, "7H 4D")
        armed.append(True)
        give(session, "9S 5H show")
        assert (session.view.headline(), session.view.unplaced) == ("SOFTWARE FAULT", 2)
    assert [event["event"] for event in screen.events].count("coup") == 0
    with Journal.open(path) as journal, open_table(Rules(), journal) as session:
        assert kinds(session) == ["software"]
        give(session, "clear")
        assert hands(session) == (("7H", "9S"), ("4D", "5H"), "banker")
    assert verify(path).finding is None


def test_a_card_that_can_never_be_taken_is_asked_for_in_its_place_with_its_picture(tmp_path, monkeypatch):
    fail(monkeypatch, dealing, "take_card", lambda _, drawn: drawn.card == NINE)
    with Journal.open(tmp_path / "j.db") as journal, open_table(Rules(), journal) as session:
        give(session, "7H 4D")
        session.submit(Drawn(NINE), Sender("camera"), b"its picture")
        give(session, "5H clear")
        assert kinds(session) == ["unreadable"]
        give(session, "key:9S")
        assert hands(session) == (("7H", "9S"), ("4D", "5H"), "banker")
        assert journal.records.picture(journal.records.coups(1)[0]["entries"][2]) == b"its picture"


def test_a_coup_that_can_never_be_played_stays_stopped_and_can_be_voided(monkeypatch):
    fail(monkeypatch, dealing, "_draw", lambda _, pull: pull.card == NINE)
    with open_table(Rules()) as session:
        give(session, "7H 4D 9S 5H clear")
        assert kinds(session) == ["software"]
        give(session, "void clear 9H 2D KS 3C")
        assert (session.view.number, session.view.winner) == (2, "player")


def test_a_press_that_fails_is_refused_takes_the_result_off_show_and_needs_a_supervisor(monkeypatch):
    fail(monkeypatch, mending, "mend", lambda *_: True)
    with open_table(Rules(mode="table", house=HouseSettings(burn="none"))) as session:
        give(session, "7H 4D 9S 5H show")
        told = session.submit(Mend("correct", "P2", Card.parse("2S")), Sender("console", supervisor=True))
        assert ([event["event"] for event in told], session.view.winner) == (["alert", "refused"], None)
        assert session.submit(Clear(), Sender("buttons"))[0]["supervisor"]


def test_when_even_the_alert_cannot_be_raised_play_stops_all_the_same(monkeypatch):
    with open_table(Rules()) as session:
        give(session, "7H 4D")
        with monkeypatch.context() as patch:
            fail(patch, dealing, "take_card", lambda *_: True)
            fail(patch, answers, "note_fault", lambda *_: True)
            give(session, "9S 5H clear")
            assert (session.view.headline(), session.saved) == ("SOFTWARE FAULT", False)
        give(session, "clear")
        assert hands(session) == (("7H", "9S"), ("4D", "5H"), "banker")
