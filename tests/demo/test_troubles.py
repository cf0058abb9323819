"""Staging, on the real table with no camera."""

import pytest

from smartshoe.demo.check import Draw, Slid
from smartshoe.demo.controls import Controls
from smartshoe.demo.croupier import Croupier
from smartshoe.demo.pack import Pack
from smartshoe.demo.troubles import TROUBLES, outlook
from smartshoe.game.cards import Card
from smartshoe.outputs.display_text import two_lines
from smartshoe.runtime.session import open_table
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.inputs import Drawn, Key, Sender, Undo

CONSOLE = Sender("console", supervisor=True)
ON_THE_DISPLAY = {
    "smudge": "CARD NOT READ",
    "pair": "CARD NOT READ",
    "pushback": "CARD PUSHED BACK",
    "overdraw": "OVERDRAW",
    "unshuffled": "CARDS IN ORDER",
}


class Stage:
    def __init__(self, seed=1):
        self.session = open_table(Rules(mode="table", house=HouseSettings(face_up=True)), clock=lambda: 0)
        self.pack, self.controls = Pack(seed, 8), Controls()
        self.croupier = Croupier(self, self.pack, self.slide, self.controls.take)
        self.shown, self.left = [], []

    @property
    def view(self):
        return self.session.view

    def submit(self, *arrival):
        events = self.session.submit(*arrival)
        assert not [event for event in events if event["event"] == "refused"]
        self.shown += two_lines(self.view, events, "en")
        return events

    def slide(self, draw):
        self.left += map(str, draw.left)
        card = draw.cards[0] if draw.cards and draw.trouble not in ("smudge", "pair") else None
        return Slid(draw, [(Drawn(card, "back" if draw.trouble == "pushback" else "through"), None)])

    def waits(self):
        return outlook(self.controls.staged, self.view, self.pack)

    def until(self, done):
        for _ in range(150):
            if done():
                return
            self.croupier.move()
        pytest.fail(f"it never happened: {self.waits()}")


@pytest.mark.parametrize("trouble", TROUBLES)
def test_whenever_it_is_staged_it_shows_and_comes_just_when_the_page_says(trouble, monkeypatch):
    monkeypatch.setattr("smartshoe.demo.pack.BEHIND_THE_CUT", 8 * 52 - 20)
    reasons = set()
    for moves in range(36):  # the burn, a few coups, the cut card, the last coup and the next burn
        stage = Stage()
        for _ in range(moves):
            stage.croupier.move()
        stage.controls.press(trouble)
        while stage.controls.staged:
            wait = stage.waits()[trouble]
            reasons.add(wait)
            stage.croupier.move()
            assert bool(wait) == bool(stage.controls.staged) and stage.view.shoe < 4
        stage.until(lambda shown=stage.shown: ON_THE_DISPLAY[trouble] in shown)
    assert {"the burn to end", "the next shoe"} < reasons


def test_troubles_that_are_staged_together_all_show():
    stage = Stage()
    stage.until(lambda: len(stage.view.player.cards) == 1)
    for trouble in TROUBLES:
        stage.controls.press(trouble)
    assert list(stage.waits().values()) == ["", "its turn", "its turn", "the coup's last card", "its turn"]
    stage.until(lambda: set(ON_THE_DISPLAY.values()) <= set(stage.shown) and not stage.controls.staged)


def test_late_in_a_shoe_an_unshuffled_pack_waits_rather_than_add_a_card():
    stage = Stage()
    while None not in stage.pack.peek(6):
        stage.croupier.move()
    assert not stage.view.cut_card_out
    stage.controls.press("unshuffled")
    assert stage.waits() == {"unshuffled": "the next shoe"}
    stage.until(lambda: stage.view.stopped)
    assert (stage.view.shoe, stage.view.alerts[0].kind) == (2, "unshuffled")


def test_the_croupier_keys_the_true_cards_again_after_an_undo_at_the_console():
    stage = Stage()
    stage.controls.press("pair")
    stage.until(lambda: stage.view.stopped)
    assert list(map(str, stage.croupier.on_the_felt(stage.view))) == stage.left[-2:]
    stage.submit(Key((Card.parse("2C"),)), CONSOLE)
    assert stage.croupier.on_the_felt(stage.view) is None
    stage.croupier.move()
    for _ in range(2):
        stage.submit(Undo(), CONSOLE)
    stage.croupier.move()
    assert [*stage.view.player.cards, *stage.view.banker.cards] == stage.left[-3:-1]


@pytest.mark.parametrize(
    ("cards", "trouble", "told", "grade", "answers"),
    [
        ("7D", None, "7D", "right", []),
        ("7D", None, "7?", "right", []),
        ("7D", None, "7D:back 7D", "right", []),
        ("7D", None, "7H", "wrong", None),
        ("7D", None, "", "wrong", None),
        ("7D", None, "7D 7D", "wrong", None),
        ("7D", None, "7D:back", "wrong", None),
        ("7D", None, "7D:unclear", "unsure", ["7D"]),
        ("7D", None, "? 7D", "unsure", [""]),
        ("7D", "smudge", "?:back ?", "unsure", ["7D"]),
        ("7D", "pushback", "7D:back", "right", []),
        ("7D", "pushback", "?", "unsure", [""]),
        ("7D", "pushback", "7D", "wrong", None),
        ("7D 2S", "pair", "?", "unsure", ["7D 2S"]),
        ("7D 2S", "pair", "7D ?", "unsure", ["2S"]),
        ("7D 2S", "pair", "7D", "wrong", None),
        ("7D 2S", "pair", "2S 7D", "wrong", None),
        ("", None, "?", "unsure", [""]),
        ("", None, "", "wrong", None),
        ("", None, "AS", "wrong", None),
    ],
)
def test_the_check_is_of_what_left_the_shoe(cards, trouble, told, grade, answers):
    words = (word.partition(":") for word in told.split())
    passes = [Drawn(None if card == "?" else Card.parse(card), way or "through") for card, _, way in words]
    slid = Slid(Draw(tuple(map(Card.parse, cards.split())), trouble), [(drawn, None) for drawn in passes])
    assert slid.grade == grade
    assert (slid.answers and [" ".join(map(str, answer)) for answer in slid.answers]) == answers
