"""The pages in a real browser."""

import json
import random
import re
import signal
import socket
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from smartshoe.config.web import PageSettings
from smartshoe.game.bets import MoneySettings
from smartshoe.game.cards import DECK
from smartshoe.journal.store import Journal
from smartshoe.table.alerts import CATALOGUE
from smartshoe.table.house import Rules
from smartshoe.table.inputs import Cut, Fault, NewShoe, NoBet, Void
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.server import STATIC
from smartshoe.web.supervisor import jpeg
from tests.conftest import COMMAND
from tests.web.browser import browser, enter_pin, open_page, tap  # noqa: F401
from tests.web.served import COUPS, CROUPIER, SUPERVISOR, TABLE, serve

# ruff: noqa: F811


def marks(page, road):
    return page.locator(f".{road} [data-at]")


def shuffled_coups(seed, without):
    """A shoe's burn and coups, by the rules as a rule book prints them."""
    cards = [str(card) for card in DECK * 8]
    for card in without:
        cards.remove(card)
    random.Random(seed).shuffle(cards)
    draws_against = {3: "012345679", 4: "234567", 5: "4567", 6: "67", 7: ""}

    def total(*hand):
        return sum(max(0, "A23456789".find(card[0]) + 1) for card in hand) % 10

    burn = [cards.pop()]
    burn += [cards.pop() for _ in range(total(*burn) or 10)]
    coups = []
    while len(cards) > 16:
        drawn = [cards.pop() for _ in range(4)]
        player, banker = drawn[::2], drawn[1::2]
        if max(total(*player), total(*banker)) < 8:
            if total(*player) < 6:
                player.append(cards.pop())
                hit = str(total(player[2])) in draws_against.get(total(*banker), "0123456789")
            else:
                hit = total(*banker) < 6
            banker += [cards.pop()] if hit else []
        lead = total(*player) - total(*banker)
        coups.append((drawn + player[2:] + banker[2:], "P" if lead > 0 else "B" if lead < 0 else "T"))
    return burn, coups


@contextmanager
def running(folder, port):
    options = [
        "--mode",
        "table",
        "--cards",
        "-",
        "--journal",
        "journal",
        "--web",
        f"127.0.0.1:{port}",
        "--json",
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "run", *options], cwd=folder, text=True, **pipes) as process:

        def deal(words, until):
            print(*words, file=process.stdin, flush=True)
            while (event := json.loads(process.stdout.readline()))["event"] != until:
                assert not event.get("stops") or event["kind"] == "unreadable"

        deadline = threading.Timer(300, process.kill)
        deadline.start()
        try:
            deal([], until="start")
            yield process, deal
        finally:
            deadline.cancel()
            process.kill()


def test_a_whole_shoe_with_a_wrong_pin_a_correction_and_a_restart(open_page, tmp_path):
    PinCodes().set("croupier", CROUPIER)
    PinCodes().set("supervisor", SUPERVISOR)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    burn, coups = shuffled_coups(seed=3, without=["4S", "2H", "2D", "7C"])

    with running(tmp_path, port) as (process, deal):
        deal(burn, until="burn")
        board = open_page(f"http://127.0.0.1:{port}/", 960, 540)
        console = open_page(f"http://127.0.0.1:{port}/console")
        enter_pin(console, "0000")
        expect(console.get_by_text("Wrong PIN.")).to_be_visible()
        enter_pin(console, CROUPIER)

        # Face down until show. The unread card is keyed in wrongly, in two taps.
        deal(["4S", "2H", "?", "7C"], until="draw")
        expect(board.locator(".card.back")).to_have_count(4)
        expect(board.locator("[data-card]")).to_have_count(0)
        expect(console.locator("#step")).to_contain_text("PRESS SHOW")
        tap(console, "Show")
        tap(console, "5", "#step")
        tap(console, "diamonds", "#step")
        expect(marks(board, "bead_plate")).to_have_text(["T"])
        expect(console.locator("#step")).to_contain_text("Tie, natural 9 all.")

        # Changing a result takes the supervisor, whose rights end with the change.
        console.locator("[data-place=P2] .card").click()
        tap(console, "2", "#sheet")
        tap(console, "diamonds", "#sheet")
        enter_pin(console, SUPERVISOR)
        expect(marks(board, "bead_plate")).to_have_text(["B"])
        expect(board.locator(".verdict")).to_contain_text("BANKER WINS9 – 6")
        expect(console.locator("#step")).to_contain_text("BANKER WINS")
        expect(console.locator("#where")).not_to_contain_text("Supervisor")

        for cards, _ in coups[:40]:
            deal([*cards, "show"], until="coup")
        expect(marks(board, "bead_plate")).to_have_count(41)

        # A device that hangs closes no connection; only its silence gives it away.
        process.send_signal(signal.SIGSTOP)
        for page in (board, console):
            expect(page.get_by_text("No connection")).to_be_visible()
            expect(page.locator(".hand.player .card").first).to_be_hidden()
        expect(board.locator(".verdict strong")).to_be_hidden()

    with running(tmp_path, port) as (_, deal):
        expect(marks(board, "bead_plate").last).to_be_visible()
        enter_pin(console, CROUPIER)
        *middle, (last, _) = coups
        for cards, _ in middle[40:]:
            deal([*cards, "show"], until="coup")
        expect(console.locator("#where")).to_contain_text(f"Coup {len(coups)}")
        tap(console, "Cut card")
        expect(board.get_by_text("Next coup is the last")).to_be_visible()
        deal([*last, "show"], until="coup")
        winners = ["B", *(winner for _, winner in coups)]
        expect(marks(board, "bead_plate")).to_have_text(winners)
        expect(board.locator("[data-count=tie] b")).to_have_text(str(winners.count("T")))
        for road in ("big_road", "big_eye_boy", "small_road", "cockroach_pig"):
            expect(marks(board, road).last).to_be_in_viewport(ratio=0.9)
        expect(marks(board, "big_road").first).not_to_be_in_viewport()
        expect(board.get_by_text("End of shoe")).to_be_visible()
        tap(console, "New shoe")
        tap(console, "Start it")
        expect(marks(board, "bead_plate")).to_have_count(0)


def test_the_roads_are_drawn_with_ties_tails_and_a_cue_besides_colour(open_page):
    rules = Rules(name="<b>VIP</b>", money=MoneySettings(minimum=25, maximum=10000))
    with serve(rules, with_pins=False) as table:
        board = open_page(table.url, 540, 960)
        table.deal(COUPS["T"])
        expect(marks(board, "big_road")).to_have_text(["1"])
        table.deal(" ".join(COUPS[winner] for winner in "BTBBBBBBBPPBP"))
        expect(marks(board, "big_road")).to_have_text(["B2", *"BBBBBBBPPBP"])
        places = marks(board, "big_road").evaluate_all(
            "marks => marks.map(mark => mark.dataset.at).join(' ')"
        )
        assert places == "0,0 0,1 0,2 0,3 0,4 0,5 1,5 2,5 1,0 1,1 2,0 3,0"
        shapes = marks(board, "big_eye_boy").evaluate_all(
            "marks => marks.map(mark => mark.firstChild.tagName)"
        )
        assert shapes == ["circle", "rect", "rect"]
        table.submit(Void())
        expect(marks(board, "big_road")).to_have_count(11)
        expect(board.locator(".name")).to_have_text("<b>VIP</b>")
        expect(board.locator(".limits")).to_contain_text("25 – 10,000")

        table.deal(COUPS["B"])
        for language, winner, bead in (("punto", "BANCO WINS", "B"), ("zh", "庄赢", "庄")):
            board.goto(f"{table.url}/?lang={language}")
            expect(board.locator(".verdict strong")).to_have_text(winner)
            expect(marks(board, "bead_plate").last).to_have_text(bead)

        board.goto(f"{table.url}/console")
        expect(board.get_by_text("smartshoe pin")).to_be_visible()


def test_a_double_tap_acts_once_and_bets_are_paid(open_page):
    with serve(replace(TABLE, money=MoneySettings(commission_taken="marked"))) as table:
        console = open_page(f"{table.url}/console#pin={CROUPIER}", 390, 844)
        tap(console, "Seats")
        assert CROUPIER not in console.url.partition("/console")[2]
        console.locator("[data-seat='7']").click()
        tap(console, "Banker", "#sheet")
        console.get_by_label("Stake").fill("175")
        tap(console, "Place the bet")
        expect(console.locator("[data-seat='7']")).to_contain_text("Banker 175")
        tap(console, "Table")

        table.deal("2S 4H 3D")
        expect(console.locator(".card.back")).to_have_count(3)
        # The second tap comes after the first has been answered, as it does on a quick network.
        console.get_by_role("button", name="Undo").evaluate(
            """async (undo) => {
                const [first, second] = [0, 1].map(() => new MouseEvent("click", { bubbles: true }));
                undo.dispatchEvent(first);
                const cards = () => document.querySelectorAll(".card.back").length;
                while (cards() > 2) await new Promise(requestAnimationFrame);
                undo.dispatchEvent(second);
            }"""
        )
        console.wait_for_timeout(500)
        assert table.hands() == ((None,), (None,))

        table.deal("3D 5C show")
        expect(console.locator("#play .call-list")).to_have_text(
            "Seat 7Pay 175Banker 175mark 8.75 commission"
        )
        table.deal("9S")
        expect(console.locator("#play .call-list")).to_have_count(0)
        assert console.evaluate("document.documentElement.scrollWidth") == 390


def test_the_buttons_dim_while_a_press_is_on_its_way(open_page):
    with serve() as table:
        console, held = open_page(f"{table.url}/console#pin={CROUPIER}"), []
        table.deal("2S 4H")
        expect(console.locator(".card.back")).to_have_count(2)
        console.route("**/api/act", lambda route: held.append(route))
        tap(console, "Undo")
        more = console.get_by_role("button", name="More")
        expect(more).to_have_css("opacity", "0.35")
        while not held:
            console.wait_for_timeout(20)
        held[0].continue_()
        expect(console.locator(".card.back")).to_have_count(1)
        expect(more).to_have_css("opacity", "1")


def test_the_last_coup_is_corrected_by_its_cards_and_the_new_result_is_told(open_page):
    with serve(replace(TABLE, mode="assist")) as table:
        console = open_page(f"{table.url}/console#pin={CROUPIER}", 1024, 768)
        table.deal("7H 4D 9S 5H KS")
        expect(console.locator("#step")).to_contain_text("CARD TO BANKER")
        tap(console, "More")
        tap(console, "Correct the last coup", "#sheet")
        expect(console.locator("#sheet .choices button")).to_have_count(4)
        tap(console, "Player's card 2: 9♠", "#sheet")
        tap(console, "2", "#sheet")
        tap(console, "spades", "#sheet")
        expect(console.locator("#step")).to_contain_text("TIE 9-9")
        expect(console.locator(".hint")).to_have_text("Cards waiting: 1")


def test_the_no_bet_button_is_about_the_coming_coup_while_an_alert_hides_the_result(open_page):
    with serve() as table:
        console = open_page(f"{table.url}/console#pin={CROUPIER}", 1024, 768)
        table.submit(NoBet())
        table.deal(f"{COUPS['P']} show")
        table.submit(Fault("camera"))
        expect(console.locator("#step")).to_have_class("stopped")
        tap(console, "More")
        tap(console, "No-bet coup", "#sheet")
        expect(console.locator("#where")).to_contain_text("No bets on the next coup")
        tap(console, "More")
        tap(console, "Allow bets again", "#sheet")
        expect(console.locator("#where")).not_to_contain_text("No bets on the next coup")


def test_the_supervisor_sees_pictures_health_and_the_camera_until_the_rights_lapse(open_page, tmp_path):
    image = np.full((30, 40), 200, np.uint8)
    sources = {"frame": lambda: image, "health": lambda: {"Camera": "120 frames a second"}}
    with serve(journal=Journal.open(tmp_path / "journal"), **sources) as table:
        table.submit(Cut())
        table.deal(f"{COUPS['P']} show", picture=jpeg(image))
        console = open_page(f"{table.url}/console#pin={CROUPIER}")
        tap(console, "Supervisor")
        enter_pin(console, CROUPIER)
        expect(console.get_by_text("That is not the supervisor's PIN.")).to_be_visible()
        enter_pin(console, SUPERVISOR)
        tap(console, "Open")
        tap(console, "Pictures")
        expect(console.locator(".pictures img")).to_have_count(4)
        with console.expect_download() as saving:
            tap(console, "Save a report")
        assert "data:image/jpeg" in saving.value.path().read_text("utf-8")
        tap(console, "Cancel")
        tap(console, "Health")
        expect(console.get_by_text("120 frames a second")).to_be_visible()
        tap(console, "Camera")
        expect(console.locator("#camera")).to_have_js_property("naturalWidth", 40)
        table.submit(NewShoe())
        expect(console.get_by_text("only between shoes")).to_be_visible()
        expect(console.locator("#camera")).to_have_count(0)

    with serve(settings=PageSettings(supervisor_seconds=5)) as table:
        console = open_page(f"{table.url}/console#pin={CROUPIER}")
        tap(console, "Supervisor")
        enter_pin(console, SUPERVISOR)
        expect(console.get_by_text("keeps no journal")).to_be_visible()
        expect(console.locator("#supervisor")).to_be_hidden()
        expect(console.locator("#step")).to_be_visible()


@pytest.mark.parametrize("path", ["/", "/console", f"/console#pin={CROUPIER}"])
def test_every_page_says_that_it_is_training(open_page, path):
    with serve(Rules(mode="training")) as table:
        expect(open_page(table.url + path, 640, 400).get_by_text("Training", exact=True)).to_be_visible()


def test_every_label_and_alert_has_its_chinese():
    labels, advice = (STATIC / "chinese.js").read_text("utf-8").split("CHINESE_ADVICE")

    def keys(text):
        return {quoted or bare for quoted, bare in re.findall(r'(?:"([^"]+)"|(\w+)): ["A-Z]', text)}

    scripts = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    used = set(re.findall(r'\bt\("([^"]+)"[,)]', scripts))
    assert len(used) > 50 and used - keys(labels) == set()
    assert set(CATALOGUE) - keys(advice) == set()
