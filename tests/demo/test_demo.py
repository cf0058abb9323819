import base64
import json
import os
import re
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path
from urllib.request import Request, urlopen

import cv2
import numpy as np
import pytest

from smartshoe.commissioning.virtual_kit import usual_fitting
from smartshoe.demo.check import Draw
from smartshoe.demo.controls import Controls
from smartshoe.demo.pack import Pack
from smartshoe.demo.replay import replay
from smartshoe.demo.table import open_demo
from smartshoe.demo.window import DemoWindow
from smartshoe.errors import InputError
from smartshoe.game.cards import DECK, Card
from smartshoe.table.inputs import Report, Sender
from smartshoe_vision.readings import Status, Verdict
from smartshoe_vision.stream import Stream
from tests.conftest import COMMAND

SEED = 2197  # its first two shoes each burn only one card, and filming a card is slow


class Listener(list):
    def show(self, view, events):
        self.extend(events)

    def close(self):
        pass

    def of(self, kind):
        return [event for event in self if event["event"] == kind]


def play(coups, *controls):
    heard = Listener()
    with open_demo(SEED, Controls(no_pauses=True), "0") as demo:
        demo.session.attach(heard)
        for control in controls:
            demo.controls.press(control)
        demo.deal(coups)
    return heard, demo.window.tally


def in_drawn_order(coups):
    places = [(side, n) for n in range(3) for side in ("player", "banker")]
    return [coup[side][n] for coup in coups for side, n in places if n < len(coup[side])]


def assert_dealt_from_the_pack(coups):
    """The coups hold the pack's cards after the burn, whatever befell them on the way."""
    pack = Pack(SEED, 8)
    pack.shuffle()
    for _ in range(pack.draw().value or 10):
        pack.draw()
    cards = in_drawn_order(coups)
    assert len(cards) >= 8 and [card[0] for card in cards] == [pack.draw().rank for _ in cards]


def test_the_command_prints_a_link_that_unlocks_then_only_json_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [COMMAND, "demo", "--seed", str(SEED), "--fast", "--json", "--web", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "simulated" in process.stderr.readline()
            url, pin = re.search(r"(http://127.0.0.1:\d+)/demo#pin=(\d+)", process.stderr.readline()).groups()
            body, headers = json.dumps({"pin": pin}).encode(), {"Content-Type": "application/json"}
            with urlopen(Request(f"{url}/api/unlock", body, headers)) as reply:
                assert json.load(reply)["role"] == "croupier"
            events = Listener()
            for event in map(json.loads, process.stdout):
                events.append(event)
                if event["event"] == "coup" and event["number"] == 2:
                    process.terminate()
            assert process.wait() == 0
        finally:
            process.kill()
    assert_dealt_from_the_pack(events.of("coup"))
    assert events[0]["simulated"] and events[-1]["wrong"] == 0 and events[-1]["right"] >= 10
    assert not [*tmp_path.iterdir(), *Path(os.environ["XDG_DATA_HOME"]).parent.iterdir()]


def test_troubles_pass_the_real_reader_and_the_coups_still_come_out_right():
    heard, tally = play(2, "smudge", "pushback", "pair", "overdraw", "unshuffled", "cancel-unshuffled")
    alerts = [event["kind"] for event in heard.of("alert")]
    assert alerts == ["pushback", "unreadable", "unreadable", "overdraw"]
    assert heard.of("coup")[0]["keyed"][:4] == [True, True, True, False]
    assert_dealt_from_the_pack(heard.of("coup"))
    cards_out = len(heard.of("burn")) + len(in_drawn_order(heard.of("coup")))
    assert tally == {"right": cards_out - 3, "unsure": 3, "wrong": 0}


def test_the_film_shows_the_hand_and_the_lamps_but_never_a_secret_face():
    def filmed(card, **how):
        window = DemoWindow(SEED)
        with window.kit:
            return replay(window, window.slide(Draw((Card.parse(card),), **how)))

    film = [cv2.imdecode(np.frombuffer(base64.b64decode(f), np.uint8), 1) for f in filmed("7S")["film"]]
    # A spade, its paper and the ceiling have no colour, so what is redder than blue is skin.
    assert max((frame[..., 2] > 1.3 * frame[..., 0] + 10).mean() for frame in film) > 0.2
    assert any(np.median(frame) < 70 and (frame > 240).mean() > 0.01 for frame in film)
    assert filmed("7S", trouble="pushback", secret=True) == filmed("QH", trouble="pushback", secret=True)


def test_an_unshuffled_pack_ends_the_shoe_and_the_demo_goes_on():
    heard, _ = play(2, "unshuffled")
    assert "unshuffled" in [event["kind"] for event in heard.of("alert")]
    assert heard.of("coup")[-1]["shoe"] == 2


def test_a_card_misread_missed_or_doubled_is_counted_and_put_right(monkeypatch):
    usual_fitting()  # while the reader is sound
    feed, count = Stream.feed, Counter()

    def faulty(stream, *frame):
        readings = feed(stream, *frame)
        count["readings"] += len(readings)
        misread = [replace(reading, verdict=Verdict(Status.READ, "KS")) for reading in readings]
        return {4: misread, 6: [], 9: readings * 2}.get(count["readings"], readings)

    monkeypatch.setattr(Stream, "feed", faulty)
    heard, tally = play(2)
    assert tally["wrong"] == 3
    assert_dealt_from_the_pack(heard.of("coup"))


def test_the_cut_card_ends_the_shoe_with_no_alarm(monkeypatch):
    monkeypatch.setattr("smartshoe.demo.pack.BEHIND_THE_CUT", 8 * 52 - 4)
    heard, tally = play(3)
    assert heard.of("cut") and heard.of("coup")[-1]["shoe"] == 2
    assert len(heard.of("alert")) <= tally["unsure"] and tally["wrong"] == 0


def test_an_alert_raised_at_the_console_stays_on_show_for_seven_seconds(monkeypatch):
    with open_demo(SEED, Controls(), "0") as demo:
        waits = []

        def wait(seconds):
            waits.append(seconds)
            if len(waits) == 1:
                demo.session.submit(Report("check-hands"), Sender("console"))
            return len(waits) == 1

        monkeypatch.setattr(demo.controls, "wait", wait)
        demo.deal(None)
        assert demo.session.view.stopped and waits[1] == 7


def test_unshuffling_adds_no_card():
    pack = Pack(SEED, 8)
    pack.shuffle()
    pack.unshuffle()
    cards = [pack.draw() for _ in range(8 * 52 + 1)]
    assert "".join(card.rank for card in cards[:13]) == "A23456789TJQK"
    assert Counter(cards) == Counter([None, *DECK * 8])


@pytest.mark.parametrize("control", ["explode", "cancel-pause", None, ["pause"], {}])
def test_an_unknown_control_is_refused(control):
    with pytest.raises(InputError, match="pause, play"):
        Controls().press(control)
