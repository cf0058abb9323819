import json
import os
import re
import signal
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from smartshoe.commissioning.virtual_kit import usual_fitting
from smartshoe.demo.controls import Controls
from smartshoe.demo.pack import Pack
from smartshoe.demo.table import open_demo
from smartshoe.errors import InputError
from smartshoe.game.cards import DECK
from smartshoe_vision.readings import Status, Verdict
from smartshoe_vision.stream import Stream
from tests.conftest import COMMAND
from tests.web.browser import browser, open_page  # noqa: F401

# ruff: noqa: F811

SEED = 1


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


def test_the_command_prints_only_json_and_leaves_no_file(smartshoe, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    done = smartshoe("demo", "--seed", SEED, "--coups", 3, "--fast", "--json")
    events = Listener(map(json.loads, done.stdout.splitlines()))
    assert done.returncode == 0 and events[0]["simulated"]
    assert [coup["number"] for coup in events.of("coup")] == [1, 2, 3]
    assert_dealt_from_the_pack(events.of("coup"))
    assert events[-1]["wrong"] == 0 and events[-1]["right"] >= 12
    assert "simulated" in done.stderr and "http://127.0.0.1:" in done.stderr
    assert not [*tmp_path.iterdir(), *Path(os.environ["XDG_DATA_HOME"]).parent.iterdir()]


@pytest.mark.parametrize(("mishap", "alert"), [("smudge", "unreadable"), ("overdraw", "overdraw")])
def test_a_staged_mishap_stops_play_and_the_coups_still_come_out_right(mishap, alert):
    heard, tally = play(2, mishap)
    assert alert in [event["kind"] for event in heard.of("alert")] and tally["wrong"] == 0
    assert_dealt_from_the_pack(heard.of("coup"))


def test_an_unshuffled_pack_ends_the_shoe_and_the_demo_goes_on():
    heard, _ = play(2, "unshuffled")
    assert "unshuffled" in [event["kind"] for event in heard.of("alert")]
    assert heard.of("coup")[-1]["shoe"] == 2


@pytest.mark.parametrize("fault", ["misread", "missed", "doubled"])
def test_a_fault_of_the_reader_is_counted_and_put_right(monkeypatch, fault):
    usual_fitting()  # while the reader is sound
    feed, count = Stream.feed, Counter()

    def faulty(stream, *frame):
        readings = feed(stream, *frame)
        count["readings"] += len(readings)
        if not readings or count["readings"] != 13:
            return readings
        other = "2S" if readings[0].verdict.card[0] != "2" else "3S"
        misread = replace(readings[0], verdict=Verdict(Status.READ, other))
        return {"misread": [misread], "missed": [], "doubled": readings * 2}[fault]

    monkeypatch.setattr(Stream, "feed", faulty)
    heard, tally = play(2)
    assert tally["wrong"] == 1
    assert_dealt_from_the_pack(heard.of("coup"))


def test_the_cut_card_ends_the_shoe_with_no_alarm(monkeypatch):
    monkeypatch.setattr("smartshoe.demo.pack.BEHIND_THE_CUT", 8 * 52 - 13)
    heard, tally = play(4)
    assert heard.of("cut") and heard.of("coup")[-1]["shoe"] == 2
    assert len(heard.of("alert")) <= tally["unsure"] and tally["wrong"] == 0


def test_unshuffling_adds_no_card():
    pack = Pack(SEED, 8)
    pack.shuffle()
    pack.unshuffle()
    cards = [pack.draw() for _ in range(8 * 52 + 1)]
    assert "".join(card.rank for card in cards[:13]) == "A23456789TJQK"
    assert Counter(cards) == Counter([None, *DECK * 8])


@pytest.mark.parametrize("control", ["explode", None, ["pause"], {}])
def test_an_unknown_control_is_refused(control):
    with pytest.raises(InputError, match="pause, play"):
        Controls().press(control)


def test_a_presenter_stages_a_smudge_and_steps_through_it(open_page):
    command = [COMMAND, "demo", "--seed", str(SEED), "--web", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = re.search(r"http\S+", process.stdout.readline() + process.stdout.readline())[0]
            page = open_page(link.partition("#")[0], 1280, 720)
            expect(page.get_by_text("Enter the PIN")).to_be_visible()
            expect(page.locator("#film")).to_be_hidden()
            page.close()

            page = open_page(link, 1280, 720)
            expect(page.locator("#reading")).to_contain_text("Matches the card dealt")
            page.get_by_role("button", name="Pause").click()
            expect(page.get_by_role("button", name="Play")).to_be_visible()
            page.wait_for_timeout(1000)  # a card may have been on its way
            page.get_by_role("button", name="Smudged card").click()
            expect(page.locator("#story")).to_contain_text("will be smudged")
            while "CARD NOT READ" not in (shown := page.locator("#display").text_content()):
                page.locator("#step").click()
                expect(page.locator("#display")).not_to_have_text(shown)
                page.wait_for_timeout(300)  # or the next press would be a double tap
            expect(page.locator(".lamp.lit")).to_have_text(["Error"])
            expect(page.locator("#reading")).to_contain_text("Not sure")
            expect(page.locator("#film")).not_to_have_js_property("naturalWidth", 0)
            page.get_by_role("button", name="Answer it").click()
            expect(page.locator("#display")).not_to_contain_text("CARD NOT READ")

            process.send_signal(signal.SIGTERM)
            assert "0 wrong" in process.communicate(timeout=60)[0] and process.returncode == 0
        finally:
            process.kill()
