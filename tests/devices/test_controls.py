"""The buttons, lamps, buzzer and number pad."""

import json
from dataclasses import replace
from itertools import groupby

import pytest

from smartshoe.access import Pins
from smartshoe.devices.keys import meaning
from smartshoe.devices.pad import Pad
from smartshoe.devices.panel import Buttons, Lamps
from smartshoe.devices.rig import Header
from smartshoe.devices.settings import PinSettings
from smartshoe.game.cards import Card
from smartshoe.table import inputs as i
from smartshoe.table.alerts import Alert
from smartshoe.table.view import View
from smartshoe.table.words import Step
from smartshoe_hardware import matrix
from smartshoe_hardware.keypad import BACKSPACE, ENTER, LOST
from smartshoe_hardware.pins import VirtualBoard

PIN = PinSettings().fitted()


class Desk:
    def __init__(self):
        self.view = View(mode="table")
        self.got = []

    def submit(self, happened, sender, picture=None):
        self.got.append((happened, sender.supervisor))
        return []


class Panel:
    def __init__(self):
        self.now, self.board, self.desk = 0.0, VirtualBoard(), Desk()
        self.header = Header(PinSettings(), self.board, lambda: self.now)
        self.buttons, self.lamps = Buttons(self.header, self.desk), Lamps(self.header)

    def wait(self, seconds):
        """Gives what was lit at each hundredth of a second."""
        history = []
        for _ in range(round(seconds * 100)):
            self.now += 0.01
            self.buttons.poll(self.now)
            self.lamps.poll(self.now)
            history.append({name for name in self.header.outputs if self.board.levels[PIN[name]]})
        return history

    def press(self, name, seconds=0.1):
        self.board.set(PIN[name], False)
        self.wait(seconds)
        self.board.set(PIN[name], True)
        self.wait(0.1)


def test_each_button_acts_once_however_long_it_is_held():
    panel = Panel()
    for name in ("show", "undo", "cut_card", "new_shoe"):
        panel.press(name, 7)
    assert panel.desk.got == [(action, False) for action in (i.Show(), i.Undo(), i.Cut(), i.NewShoe())]


def test_new_shoe_needs_two_unbroken_seconds():
    panel = Panel()
    panel.press("new_shoe", 1.9)
    panel.press("new_shoe", 1.9)
    panel.wait(3)
    assert panel.desk.got == []


@pytest.mark.parametrize(
    ("kind", "key", "sent"),
    [
        ("overdraw", False, i.Show()),
        ("overdraw", True, i.Clear("overdraw")),
        ("unclear", False, i.Clear("unclear")),
        ("resumed", False, i.Show()),
        ("unreadable", True, i.Show()),
    ],
)
def test_show_clears_only_what_the_presser_may(kind, key, sent):
    panel = Panel()
    panel.desk.view = View(mode="table", step=Step.STOPPED, alerts=(Alert(kind),))
    panel.board.set(PIN["key_switch"], not key)
    panel.press("show")
    assert panel.desk.got == [(sent, key)]


def test_each_step_lights_its_own_lamp_and_closing_puts_all_out():
    panel, lit = Panel(), {}
    for step in Step:
        if step is not Step.STOPPED:
            panel.lamps.show(View(step=step), [])
            lit[step.value] = panel.wait(0.01)[0] - {"light"}
    assert {step: lamps for step, lamps in lit.items() if lamps} == {
        step: {step.replace("-", "_")}
        for step in ("player-draws", "banker-draws", "player-wins", "banker-wins", "tie")
    }
    assert panel.board.levels[PIN["light"]]
    panel.header.close()
    assert not any(panel.board.levels[PIN[name]] for name in panel.header.outputs)


@pytest.mark.parametrize(
    ("kind", "step", "beeps", "flashes"), [("overdraw", Step.STOPPED, 3, 9), ("pushback", Step.SHOW, 1, 1)]
)
def test_an_alert_sounds_and_lights_as_the_catalogue_says(kind, step, beeps, flashes):
    panel = Panel()
    panel.lamps.show(replace(View(), step=step, alerts=(Alert(kind),)), [{"event": "alert", "kind": kind}])
    history = panel.wait(4.1)
    runs = [sum(on for on, _ in groupby(name in lit for lit in history)) for name in ("buzzer", "error")]
    assert runs == [beeps, flashes]


class Typist:
    def __init__(self, pins=None):
        self.desk, self.echoes, self.now = Desk(), [], 0.0
        self.pad = Pad(self.desk, lambda said: self.echoes.append(said[0] if said else ""), str, bool, pins)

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
    ],
)
def test_an_entry_is_echoed_and_waits_for_enter(keys, echo, action):
    typist = Typist()
    typist.type(keys)
    assert (typist.echoes[-1], typist.desk.got) == (echo, [])
    typist.type("\n\n")
    assert (typist.echoes[-1], typist.desk.got) == ("", [(action, False)])


@pytest.mark.parametrize("keys", ["0", "14", "7.5", "7+", "/12", "-12/7", "/14/7", "*7", "1?", "1" * 99])
def test_a_slip_of_the_finger_does_nothing(keys):
    typist = Typist()
    typist.type(keys + "\n")
    assert (typist.echoes[-1], typist.desk.got) == ("NOT UNDERSTOOD", [])


def test_a_forgotten_key_does_not_join_the_next_entry():
    typist = Typist()
    typist.type("1")
    typist.now = 20
    typist.type("2\n")
    assert typist.desk.got == [(i.Key((Card("2"),)), False)]


def test_a_pin_is_masked_covers_one_entry_and_cannot_be_guessed_at_speed():
    pins = Pins()
    pins.set("supervisor", "8642")
    typist = Typist(pins)
    typist.type("*08642\n*4\n*4\n")
    assert "> PIN ****" in typist.echoes
    assert not set("".join(typist.echoes)) & set("8642")
    typist.type("*01111\n" * 5 + "*08642\n*4\n")
    assert [supervisor for _, supervisor in typist.desk.got] == [True, False, False]


@pytest.mark.parametrize("stray", ["7", "*", "?", "/1"])
def test_a_pin_typed_after_a_stray_key_is_not_echoed(stray):
    typist = Typist()
    typist.type(f"{stray}*08642\n")
    assert not set("".join(typist.echoes)) & set("8642")
    assert (typist.echoes[-1], typist.desk.got) == ("NOT UNDERSTOOD", [])


def test_every_line_of_the_key_map_works_and_its_echo_fits(smartshoe):
    rows = [json.loads(line) for line in smartshoe("keymap", "--json").stdout.splitlines()]
    entries = [row["keys"] for row in rows if "PIN" not in row["keys"]]
    assert len(entries) > 20
    for entry in [*entries, "+023/10.1", "10.1+10.2"]:
        echo = meaning(entry).echo
        assert len(echo[0]) <= 18
        assert matrix.fits(echo[-1], matrix.Chain()), echo
