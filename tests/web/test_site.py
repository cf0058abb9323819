import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from smartshoe.journal.store import Journal
from smartshoe.table.house import Rules
from smartshoe.table.inputs import Cut, NewShoe
from tests.web.served import COUPS, SUPERVISOR, serve

SUPERVISORS = [
    "/api/shoes",
    "/api/shoes/1",
    "/api/shoes/1/1/report",
    "/api/pictures/2",
    "/api/health",
    "/api/camera",
]


@pytest.fixture
def table():
    with serve() as table:
        yield table


def test_with_no_pin_set_nothing_can_be_done():
    with serve(with_pins=False) as table:
        for path, body in (("/api/unlock", {"pin": ""}), ("/api/act", {"action": "cut"})):
            answer = table.fetch(path, body)
            assert answer.status in (401, 403) and "smartshoe pin" in answer.body["error"]
        assert not table.fetch("/api/state").body["cut_card_out"]


def test_each_route_needs_its_pin(table):
    for token in (None, "guess"):
        for path in ("/api/console", *SUPERVISORS):
            assert table.fetch(path, token=token).status == 401
        assert table.fetch("/api/act", {"action": "cut"}, token).status == 401
    croupier = table.unlock()
    for path in SUPERVISORS:
        assert table.fetch(path, token=croupier).status == 403
    assert table.fetch("/api/supervisor/stay", {}, croupier).status == 403
    assert table.fetch("/api/state", {}, croupier).status == 405
    assert table.fetch("/api/lock", {}, croupier).status == 200
    assert table.fetch("/api/console", token=croupier).status == 401
    assert not table.session.view.cut_card_out


def test_the_served_roads_equal_the_consensus(shared):
    """The roads' own tests take every case; these go the whole way, from cards to the route."""
    cases = json.loads((shared / "vectors/roads_consensus.json").read_text())["cases"]
    with serve(Rules()) as table:
        for case in cases[::60]:
            table.deal(" ".join(COUPS[winner] for winner in case["results"]))
            roads = table.fetch("/api/state").body["roads"]
            for name in ("big_eye_boy", "small_road", "cockroach_pig"):
                assert roads[name] == case[name]
            table.submit(NewShoe())


def test_hidden_cards_change_no_answer(tmp_path):
    def answers(name, cards):
        with serve(journal=Journal.open(tmp_path / name), frame=lambda: np.zeros((9, 9), np.uint8)) as table:
            table.deal(cards, picture=cards.encode())
            token = table.unlock(SUPERVISOR)
            console = table.fetch("/api/console", token=token).body | {"seen": 0, "supervisor_left": 0}
            pictures = [table.fetch(f"/api/pictures/{entry}", token=token).status for entry in range(9)]
            assert pictures == [404] * 9 and table.fetch("/api/camera", token=token).status == 409
            return table.fetch("/api/state").body, console

    assert answers("natural", "9S 2H KD 3C") == answers("draw", "AS ? 2D 3C")


def test_bets_are_for_the_console_only(table):
    token = table.unlock()
    bet = {"action": "bet", "seat": 3, "bet": "Banco", "amount": "1,750"}
    assert table.fetch("/api/act", bet, token).status == 200
    table.deal(f"{COUPS['B']} show")
    (line,) = table.fetch("/api/console", token=token).body["seats"]["call"]
    assert (line["seat"], line["action"], float(line["amount"])) == (3, "pay", 1662.5)
    public = json.dumps(table.fetch("/api/state").body)
    assert "1750" not in public and "1662" not in public


def test_the_same_press_sent_many_times_acts_once(table):
    token = table.unlock()
    table.deal("2S 3H 4D")
    undo = {"action": "undo", "seen": table.fetch("/api/console", token=token).body["seen"]}
    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(lambda _: table.fetch("/api/act", undo, token).status, range(6)))
    assert sorted(statuses) == [200] + [409] * 5
    assert table.hands() == ((None,), (None,))


def test_an_override_needs_the_supervisor_and_is_recorded(table):
    table.deal(f"{COUPS['P']} 7H")
    clear = {"action": "clear", "kind": "overdraw"}
    refused = table.fetch("/api/act", clear, table.unlock())
    assert (refused.status, refused.body["needs"]) == (422, "supervisor")
    token = table.unlock(SUPERVISOR)
    events = table.fetch("/api/act", clear, token).body["events"]
    assert [(e["kind"], e["via"]) for e in events if e["event"] == "override"] == [("overdraw", "console")]
    table.fetch("/api/supervisor/leave", {}, token)
    assert table.fetch("/api/health", token=token).status == 403


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ({}, "`action`"),
        ({"action": "draw", "card": "9S"}, "no action 'draw'"),
        ({"action": "key"}, "needs `cards`"),
        ({"action": "key", "cards": ["1S"]}, "not a card"),
        ({"action": "correct", "place": "X9", "card": "2S"}, "`place`"),
        ({"action": "void", "last": "no"}, "`last`"),
        ({"action": "show", "supervisor": True}, "`supervisor`"),
        ({"action": "dealer", "name": "a\x1b[2J"}, "`name`"),
        ({"action": "dealer", "name": "\ud800"}, "`name`"),
        ({"action": "bet", "seat": 1, "bet": "tie", "amount": "NaN"}, "amount"),
        ({"action": "bet", "seat": 10**30, "bet": "tie", "amount": "5"}, "`seat`"),
    ],
)
def test_a_bad_action_is_named_and_changes_nothing(table, action, words):
    before = table.session.view
    answer = table.fetch("/api/act", action, table.unlock())
    assert answer.status == 400 and words in answer.body["error"]
    assert table.session.view == before


def test_the_camera_is_seen_between_shoes_and_not_an_instant_longer():
    starting = []

    def frame():
        for happened in starting:
            table.submit(happened)
        return np.zeros((1200, 1600), np.uint8)

    with serve(frame=frame) as table:
        token = table.unlock(SUPERVISOR)
        assert table.fetch("/api/camera", token=token).status == 409
        table.submit(Cut())
        table.deal(f"{COUPS['P']} show")
        assert table.fetch("/api/camera", token=token).body.startswith(b"\xff\xd8")
        starting.append(NewShoe())
        assert table.fetch("/api/camera", token=token).status == 409


def test_past_shoes_come_with_their_pictures(tmp_path):
    with serve(journal=Journal.open(tmp_path / "journal")) as table:
        table.deal(f"{COUPS['P']} show", picture=b"a picture")
        token = table.unlock(SUPERVISOR)
        assert [shoe["coups"] for shoe in table.fetch("/api/shoes", token=token).body["shoes"]] == [1]
        (coup,) = table.fetch("/api/shoes/1", token=token).body["coups"]
        assert table.fetch(f"/api/pictures/{coup['entries'][0]}", token=token).body == b"a picture"
        assert table.fetch("/api/shoes/2", token=token).status == 404
        assert table.fetch("/api/shoes?before=x", token=token).status == 400
