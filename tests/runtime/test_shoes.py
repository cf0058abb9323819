"""Whole shoes through the adapters, the reader and the table, while each device is unplugged and stalled.

The croupier here trusts the shoe, and looks at the felt only when play stops. So a card that went astray with
no alert would show as a wrong coup.
"""

import random
from contextlib import ExitStack

import pytest

from smartshoe.config.displays import DisplaySettings, parse_display
from smartshoe.game.cards import DECK, RANKS
from smartshoe.game.coup import Coup
from smartshoe.inputs.buttons import Buttons
from smartshoe.inputs.number_pad import NumberPad
from smartshoe.outputs.displays import Display, open_link
from smartshoe.outputs.lamps import Lamps
from smartshoe.runtime.session import open_table
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.inputs import Sender
from smartshoe_hardware.displays import matrix
from smartshoe_hardware.errors import DeviceError
from smartshoe_hardware.keypad import Keypad
from tests.hardware import doubles
from tests.hardware.doubles import Chip, Max7219, Socket, until
from tests.runtime.virtual_rig import PIN, VirtualRig


class Heard(list):
    def show(self, view, events):
        self += events

    def close(self):
        pass


class Table(ExitStack):
    def __init__(self, folder, chip, seed, beam):
        super().__init__()
        self.pole, self.keys, self.events = Socket(folder), doubles.Pad(folder), Heard()
        self.callback(self.pole.unplug)
        self.callback(self.keys.unplug)
        self.session = session = open_table(Rules(house=HouseSettings(overdraw_seconds=0)), live=True)
        self.callback(session.close)
        session.attach(self.events)
        self.bench = self.enter_context(VirtualRig(chip, session, seed, beam))
        spec = parse_display(f"text:{self.pole.path}", DisplaySettings())
        display = Display(
            spec, open_link(spec), lambda fault: session.submit(fault, Sender("devices")), live=True
        )
        session.attach(display, latest_only=True)
        self.chips = Max7219()
        leds = matrix.MatrixLink("0.0", matrix.Chain(), lambda _: self.chips)
        session.attach(
            Display(parse_display("max7219:0.0", DisplaySettings()), leds, print, live=True), latest_only=True
        )
        self.buttons, self.lamps = Buttons(self.bench.header, session), Lamps(self.bench.header)
        self.keypad, self.pad = Keypad(str(self.keys.path)), NumberPad(session, display.echo, str, bool, None)
        self.callback(self.keypad.close)

    def alerts(self):
        return [alert.kind for alert in self.session.view.alerts]

    def type(self, keys):
        self.keys.type(keys + "\n")
        while pressed := self.keypad.read(0):
            for key in pressed:
                self.pad.press(key, self.bench.now)

    def replug_pad(self):
        self.keys.unplug()
        with pytest.raises(DeviceError, match="unplugged"):
            self.keypad.read(5)
        self.keys.plug()

    def matrix_says(self, text):
        columns = matrix.frame([text], matrix.Chain())
        return self.chips.dots() == ["".join(".#"[dots >> row & 1] for dots in columns) for row in range(8)]

    def press_show(self):
        for level in (0, 1):
            self.bench.chip.set(PIN["show"], level)
            self.bench.idle(0.05)
            self.buttons.poll(self.bench.now)

    def deal(self, card, mishap):
        bench = self.bench
        frames = list(bench.shoe.frames(str(card), smudged=mishap == "smudge"))
        bench.covered, bench.driver.plugged = mishap == "lens covered", mishap != "camera unplugged"
        bench.sensor = {"sensor dead": "dead", "sensor stuck": "stuck"}.get(mishap)
        middle = len(frames) // 2
        bench.play(frames[:middle])
        bench.driver.plugged &= mishap != "camera stalls"
        bench.play(frames[middle:])
        bench.idle(0.7 if mishap in ("lens covered", "camera unplugged") else 0.1)
        bench.covered, bench.driver.plugged, bench.sensor = False, True, None
        bench.idle(0.7 if mishap else 0)

    def answer(self, number, felt):
        """While play is stopped: make the table agree with the felt, by the buttons and the pad alone."""
        rank = RANKS.index(felt.cards[-1].rank) + 1
        while self.session.view.stopped:
            view = self.session.view
            hands = view.player.cards + view.banker.cards if view.number == number else ()
            if view.alerts[0].kind == "unreadable":
                self.type(str(rank) if "?" in hands and len(hands) == len(felt.cards) else "*5")
            else:
                self.press_show()
                if len(hands) + view.unplaced < len(felt.cards):
                    self.type(f".{rank}")
            assert self.session.view != view, view


MISHAPS = ["camera unplugged", "camera stalls", "lens covered", "smudge", "sensor dead", "sensor stuck"]


def ranks(cards):
    return "".join(str(card)[0] for card in cards)


@pytest.mark.parametrize(("beam", "decks"), [(True, 3), (False, 2)])
def test_no_card_goes_astray_without_an_alert(tmp_path, monkeypatch, beam, decks):
    chance = random.Random(decks)
    shoe, dealt = chance.sample(DECK * decks, 52 * decks), []
    with Table(tmp_path, Chip(monkeypatch), decks, beam) as table:
        while len(shoe) >= 6:
            number, felt = len(dealt) + 1, Coup()
            if number == 3:
                table.pole.unplug()
            if number == 6:
                table.replug_pad()
            if number == 9:
                table.pole.stall()
            if number % 7 == 0:
                table.bench.draw(str(shoe[-1]), pushed_back=True)
            while felt.due:
                felt = felt.add(shoe.pop())
                table.deal(felt.cards[-1], MISHAPS[len(shoe) // 7 % 6] if len(shoe) % 7 == 0 else None)
                table.answer(number, felt)
            dealt.append(felt)

            table.lamps.show(table.session.view, [])
            table.lamps.poll(table.bench.now)
            lit = [
                name for name in ("player_wins", "banker_wins", "tie") if table.bench.chip.levels[PIN[name]]
            ]
            assert [name.removesuffix("_wins") for name in lit] == [felt.winner]
            word = {"player": "P WINS", "banker": "B WINS"}.get(felt.winner)
            until(lambda word=word: word is None or table.matrix_says(word))
            if number in (5, 11):
                until(lambda: "display" in table.alerts())
                table.pole.plug() if number == 5 else table.pole.stall(False)
                until(lambda: "display" not in table.alerts())
            if number not in (3, 4, 9, 10):
                said = felt.winner.upper()
                until(lambda said=said: any(top.startswith(said) for top, _ in table.pole.frames()[-1:]))

    coups = [event for event in table.events if event["event"] in ("coup", "void")]
    assert [(ranks(coup["player"]), ranks(coup["banker"]), coup["winner"]) for coup in coups] == [
        (ranks(felt.player), ranks(felt.banker), felt.winner) for felt in dealt
    ]
    raised = {event["kind"] for event in table.events if event["event"] == "alert"}
    assert raised >= {"camera", "check-hands", "unreadable", "pushback", "display"} | (
        {"sensor"} if beam else set()
    )
