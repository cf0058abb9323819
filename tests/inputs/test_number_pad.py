import json

import pytest

from smartshoe.game.cards import Card
from smartshoe.inputs.keymap import meaning
from smartshoe.inputs.number_pad import NumberPad
from smartshoe.table import inputs as i
from smartshoe.web.pin_codes import PinCodes
from smartshoe_hardware.displays import matrix
from smartshoe_hardware.keypad import BACKSPACE, ENTER, LOST
from tests.inputs.panel import FakeSession
from tests.table.felt import Felt


class Typist:
    def __init__(self, pin_codes=None):
        self.session, self.echoes, self.now = FakeSession(), [], 0.0
        self.pad = NumberPad(
            self.session,
            lambda said: self.echoes.append(said[0] if said else ""),
            str,
            bool,
            pin_codes and pin_codes.check,
        )

    def type(self, keys):
        for key in keys:
            self.pad.press({"\n": ENTER, "\b": BACKSPACE, "?": LOST}.get(key, key), self.now)


@pytest.mark.parametrize(
    ("keys", "echo", "action"),
    [
        ("10", "> CARD 10", i.Key((Card("T"),))),
        ("12.2", "> CARD QH", i.Key((Card("Q", "H"),))),
        ("1+13.4", "> CARD A+KC", i.Key((Card("A"), Card("K", "C")))),
        ("*5", "> NO CARD", i.Key(())),
        ("/12/8\b7", "> P2 IS 7", i.Mend("correct", "P2", Card("7"))),
        ("+21/9", "> ADD B1 9", i.Mend("insert", "B1", Card("9"))),
        ("-05", "> TAKE OUT LAST #5", i.Mend("remove", "5", last=True)),
        (".8.3", "> DEAL 8D", i.Drawn(Card("8", "D"))),
        ("*2", "> UNDO", i.Undo()),
        ("*77", "> VOID COUP", i.Void()),
        ("*65", "> PASS THE SHOE", i.PassShoe()),
        ("*65/14", "> SHOE TO SEAT 14", i.PassShoe(14)),
        ("*62/21", "> CARD B1 EXPOSED", i.Report("exposed", "B1")),
        ("*66/5", "> BURN CARD 5", i.BurnCard("5")),
    ],
)
def test_an_entry_is_echoed_and_waits_for_enter(keys, echo, action):
    typist = Typist()
    typist.type(keys)
    assert (typist.echoes[-1], typist.session.got) == (echo, [])
    typist.type("\n\n")
    assert (typist.echoes[-1], typist.session.got) == ("", [(action, False)])


@pytest.mark.parametrize("keys", ["0", "14", "7.5", "7+", "/12", "-12/7", "/14/7", "*7", "1?", "1" * 99])
def test_a_slip_of_the_finger_does_nothing(keys):
    typist = Typist()
    typist.type(keys + "\n")
    assert (typist.echoes[-1], typist.session.got) == ("NOT UNDERSTOOD", [])


def test_a_forgotten_key_does_not_join_the_next_entry():
    typist = Typist()
    typist.type("1")
    typist.now = 20
    typist.type("2\n")
    assert typist.session.got == [(i.Key((Card("2"),)), False)]


def test_a_pin_is_masked_and_cannot_be_guessed_at_speed():
    pins = PinCodes()
    pins.set("supervisor", "8642")
    typist = Typist(pins)
    typist.type("*08642\n*4\n*0\n*4\n")
    assert "> PIN ****" in typist.echoes
    assert not set("".join(typist.echoes)) & set("8642")
    typist.type("*01111\n" * 5 + "*08642\n*4\n")
    assert [supervisor for _, supervisor in typist.session.got] == [True, False, False]


@pytest.mark.parametrize(
    ("meanwhile", "seconds", "voided"), [("", 20, True), ("", 40, False), ("KS", 1, False)]
)
def test_a_pin_covers_a_whole_mend_and_ends_with_it(meanwhile, seconds, voided):
    pins = PinCodes()
    pins.set("supervisor", "8642")
    typist, felt = Typist(pins), Felt("table").do("7H 4D 9S 5H show")
    typist.session.view = felt.view

    def submit(happened, sender):
        events = felt.give(happened, sender.supervisor)
        typist.session.view = felt.view
        return events

    typist.session.submit = submit
    for entry in ("*08642", "*61", "/11/6", "/22/4", "*4", "/12/2"):
        typist.now += 20
        typist.type(entry + "\n")
    assert felt.coups == ["6? 4D 2? 4?"]
    typist.session.view = felt.do(meanwhile).view
    typist.now += seconds
    typist.type("*78\n")
    assert (felt.coups == []) is voided


@pytest.mark.parametrize("stray", ["7", "*", "?", "/1"])
def test_a_pin_typed_after_a_stray_key_is_not_echoed(stray):
    typist = Typist()
    typist.type(f"{stray}*08642\n")
    assert not set("".join(typist.echoes)) & set("8642")
    assert (typist.echoes[-1], typist.session.got) == ("NOT UNDERSTOOD", [])


def test_every_line_of_the_key_map_works_and_its_echo_fits(smartshoe):
    rows = [json.loads(line) for line in smartshoe("keymap", "--json").stdout.splitlines()]
    entries = [row["keys"] for row in rows if "PIN" not in row["keys"]]
    assert len(entries) > 20
    for entry in [*entries, "+023/10.1", "10.1+10.2"]:
        echo = meaning(entry).echo
        assert len(echo[0]) <= 18
        assert matrix.fits(echo[-1], matrix.Chain()), echo
