"""The presenter's page in a real browser."""

import re
import signal
import subprocess
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from smartshoe.demo.controls import Controls
from smartshoe.demo.pack import Pack
from smartshoe.demo.table import open_demo
from smartshoe.table.inputs import Clear, Report, Sender
from tests.conftest import COMMAND
from tests.web.browser import browser, open_page, tap  # noqa: F401

# ruff: noqa: F811

SEED = 1
LISTEN = "window.heard = []; speechSynthesis.speak = ({ text, lang }) => heard.push(`${lang}: ${text}`); null"


def link_of(demo, path="/demo"):
    return f"{demo.url}{path}#pin={demo.pin_codes['croupier']}"


def lose_a_reply(page, path):
    """The demo gets the next such request, and the page gets no answer."""
    page.route(f"**{path}", lambda route: (route.fetch(), route.abort()), times=1)


def after_the_burn(count):
    """Their names, as the page gives them."""
    pack = Pack(SEED, 8)
    pack.shuffle()
    for _ in range(pack.draw().value or 10):
        pack.draw()
    suits = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
    return [f"the {card.rank.replace('T', '10')} of {suits[card.suit]}" for card in pack.peek(count)]


def move_until(demo, done):
    while not done(demo.session.view):
        demo.croupier.move()


def test_the_printed_link_works_and_a_new_one_revives_the_tabs_after_a_restart(open_page):
    command = [COMMAND, "demo", "--seed", str(SEED), "--web", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = re.search(r"http\S+", process.stdout.readline() + process.stdout.readline())[0]
            page = open_page(link.partition("#")[0], 1280, 720)
            expect(page.get_by_text("Enter the PIN")).to_be_visible()
            expect(page.locator("#film")).to_be_hidden()
            page.goto(link)
            tap(page, "Pause")
            expect(page.get_by_role("button", name="Play")).to_be_visible()
            page.reload()
            expect(page.locator("#console-link")).to_have_attribute("href", re.compile(link[-11:]))
            with page.context.expect_page() as opening:
                page.get_by_role("link", name="Console").click()
            console = opening.value
            expect(console.locator("#step")).to_be_visible()

            process.send_signal(signal.SIGTERM)
            assert "0 wrong" in process.communicate(timeout=60)[0] and process.returncode == 0
        finally:
            process.kill()

    with open_demo(SEED, Controls(), str(urlsplit(link).port)) as demo:
        expect(page.get_by_text("The demo has restarted")).to_be_visible()
        expect(console.get_by_text("Enter your PIN.")).to_be_visible()
        for tab, path in ((page, "/demo"), (console, "/console")):
            lose_a_reply(tab, "/api/unlock")
            tab.goto(link_of(demo, path))
        expect(console.locator("#step")).to_be_visible()
        expect(page.get_by_text("No card has been drawn yet")).to_be_visible()
        assert "pin" not in page.url + console.url

        # Neither the old link nor a lapsed token locks the page.
        with page.expect_response("**/api/unlock"):
            page.goto(link)
        page.evaluate("sessionStorage.setItem('demo-token', 'lapsed')")
        tap(page, "Pause")
        expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_presenter_on_a_phone_stages_cancels_and_is_told_the_cards(open_page, monkeypatch):
    pressed, press = [], Controls.press
    monkeypatch.setattr(Controls, "press", lambda self, name: (pressed.append(name), press(self, name)))
    first, second, third = after_the_burn(3)
    with open_demo(SEED, Controls(no_pauses=True), "0", "punto") as demo:
        page = open_page(f"{demo.url}/demo", 360, 740)
        page.evaluate(LISTEN)
        page.get_by_label("PIN").fill("0000")
        tap(page, "Unlock")
        expect(page.get_by_text("That is not this demo's PIN.")).to_be_visible()
        page.get_by_label("PIN").fill(link_of(demo))
        tap(page, "Unlock")

        story = page.locator("#telling")
        page.get_by_role("button", name="Overdraw").dblclick()
        expect(story).to_contain_text("The overdraw is waiting for the burn to end.")
        tap(page, "Overdraw")
        lose_a_reply(page, "/api/demo/control")
        tap(page, "Next card")
        page.route("**/api/demo/control", lambda route: route.abort(), times=1)
        tap(page, "Smudged card")
        expect(story).to_contain_text("The smudged card is waiting for the burn to end. Dealing is paused.")
        assert pressed == ["overdraw", "cancel-overdraw", "step", "smudge"]

        move_until(demo, lambda view: view.step == "player-card")
        expect(story).to_contain_text("The next card will be smudged.")
        lose_a_reply(page, "/api/demo/felt")
        demo.croupier.move()
        expect(page.locator("#felt")).to_have_text(f"Key in {first}.")
        expect(page.locator("#felt")).to_be_in_viewport(ratio=1)
        expect(page.locator("#reading")).to_contain_text(f"It was {first}.")
        expect(page.locator(".lamp.lit")).to_have_text(["Error"])
        expect(page.locator("#film")).not_to_have_js_property("naturalWidth", 0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for path in ("felt", "pass"):
            with pytest.raises(urllib.error.HTTPError, match="401"):
                urllib.request.urlopen(f"{demo.url}/api/demo/{path}")
        public = page.evaluate(
            """new Promise((told) => {
                new WebSocket(`ws://${location.host}/api/demo/live`).onmessage = ({ data }) => told(data);
            })"""
        )
        assert str(*demo.croupier.on_the_felt(demo.session.view)) not in public
        demo.croupier.move()
        expect(page.locator("#felt")).to_be_empty()

        tap(page, "Push-back")
        tap(page, "Two together")
        expect(story).to_contain_text("The double draw is waiting for its turn.")
        demo.croupier.move()
        expect(page.locator("#display")).to_contain_text("CARD PUSHED BACK")
        expect(page.locator("#reading")).to_contain_text("Pushed back")
        expect(page.locator("#step")).to_have_text("Answer it")
        move_until(demo, lambda view: view.stopped)
        expect(page.locator("#felt")).to_have_text(f"Key in {second}, then {third}.")

        page.get_by_label("Speak the calls").check()
        while demo.croupier.coups < 2:
            demo.croupier.move()
            expect(page.locator("#display")).to_contain_text(demo.session.view.headline())
        # A query hides the result, and its return is no news.
        for happened in (Report("mismatch"), Clear()):
            demo.session.submit(happened, Sender("console", supervisor=True))
            expect(page.locator("#display")).to_contain_text(demo.session.view.headline())
        assert page.evaluate("heard") == [
            "en: Calls on.",
            "en: Banco wins, natural 9 over 5.",  # 6 9 against Q 9
            "en: Punto has 5, Banco has 2. Card for Punto.",  # 5 Q against K 2, and each draws a 7
            "en: Punto has 2, Banco has 2. Card for Banco.",
            "en: Banco wins, 9 over 2.",
        ]

        page.add_init_script(LISTEN)
        page.reload()
        expect(page.locator("#reading")).to_contain_text("Matches the card dealt")
        expect(page.get_by_label("Speak the calls")).to_be_checked()
        assert page.evaluate("heard") == []
