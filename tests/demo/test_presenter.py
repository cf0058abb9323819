"""The presenter's page in a real browser."""

import re
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from smartshoe.demo.controls import Controls
from smartshoe.demo.table import open_demo
from smartshoe.table.inputs import Clear, Report, Sender
from tests.web.browser import browser, lose_a_reply, open_page, tap  # noqa: F401

# ruff: noqa: F811

SEED = 2197  # after a burn of one card: 4H 3C 7D AS AC
LISTEN = "window.heard = []; speechSynthesis.speak = ({ text, lang }) => heard.push(`${lang}: ${text}`); null"


def link_of(demo, path="/demo"):
    return f"{demo.url}{path}#pin={demo.pin_codes['croupier']}"


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def move_until(demo, done):
    while not done(demo.session.view):
        demo.croupier.move()


def test_the_link_unlocks_an_open_tab_and_a_new_one_revives_the_tabs_after_a_restart(open_page):
    with open_demo(SEED, Controls(), "0") as demo:
        link = link_of(demo)
        page = open_page(f"{demo.url}/demo", 1280, 720)
        expect(page.get_by_text("Enter the PIN")).to_be_visible()
        expect(page.locator("#film")).to_be_hidden()
        page.goto(link)
        click(page, "Pause")
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        page.reload()
        expect(page.locator("#console-link")).to_have_attribute("href", re.compile(link[-11:]))
        with page.context.expect_page() as opening:
            page.get_by_role("link", name="Console").click()
        console = opening.value
        expect(console.locator("#step")).to_be_visible()

    with open_demo(SEED, Controls(), str(urlsplit(link).port)) as demo:
        expect(page.get_by_text("The demo has restarted")).to_be_visible()
        expect(console.get_by_text("Enter your PIN.")).to_be_visible()
        for tab, path in ((page, "/demo"), (console, "/console")):
            lose_a_reply(tab, "/api/unlock")
            tab.goto(link_of(demo, path))
        expect(console.locator("#step")).to_be_visible()
        expect(page.get_by_text("No card has been drawn yet")).to_be_visible()
        assert "pin" not in page.url + console.url

        # An old link is not even tried, since wrong PINs shut a computer out.
        tried = []
        page.on("request", lambda sent: sent.url.endswith("/unlock") and tried.append(sent.post_data_json))
        page.goto(link)
        click(page, "Pause")
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        page.evaluate("sessionStorage.setItem('demo-token', 'lapsed')")
        click(page, "Slow")
        expect(page.get_by_role("button", name="Slow")).to_have_attribute("aria-pressed", "true")
        assert tried == [{"pin": demo.pin_codes["croupier"]}]


def test_a_presenter_on_a_phone_stages_cancels_and_is_told_the_cards(open_page, monkeypatch):
    pressed, press = [], Controls.press
    monkeypatch.setattr(Controls, "press", lambda self, name: (pressed.append(name), press(self, name)))
    with open_demo(SEED, Controls(no_pauses=True), "0", "punto") as demo:
        page = open_page(f"{demo.url}/demo", 360, 740)
        page.evaluate(LISTEN)
        page.get_by_label("PIN").fill("0000")
        click(page, "Unlock")
        expect(page.get_by_text("That is not this demo's PIN.")).to_be_visible()
        page.get_by_label("PIN").fill(link_of(demo))
        click(page, "Unlock")

        story = page.locator("#telling")
        page.get_by_role("button", name="Overdraw").dblclick()
        expect(story).to_contain_text("The overdraw is waiting for the burn to end.")
        tap(page, "Overdraw")
        lose_a_reply(page, "/api/demo/control")
        click(page, "Next card")
        page.route("**/api/demo/control", lambda route: route.abort(), times=1)
        click(page, "Smudged card")
        expect(story).to_contain_text("The smudged card is waiting for the burn to end. Dealing is paused.")
        assert pressed == ["overdraw", "cancel-overdraw", "step", "smudge"]

        move_until(demo, lambda view: view.step == "player-card")
        expect(story).to_contain_text("The next card will be smudged.")
        lose_a_reply(page, "/api/demo/felt")
        demo.croupier.move()
        expect(page.locator("#felt")).to_have_text("Key in the 4 of hearts.")
        expect(page.locator("#felt")).to_be_in_viewport(ratio=1)
        expect(page.locator("#reading")).to_contain_text("It was the 4 of hearts.")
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
        assert "4H" not in public
        demo.croupier.move()
        expect(page.locator("#felt")).to_be_empty()

        click(page, "Push-back")
        click(page, "Two together")
        expect(story).to_contain_text("The double draw is waiting for its turn.")
        demo.croupier.move()
        expect(page.locator("#display")).to_contain_text("CARD PUSHED BACK")
        expect(page.locator("#reading")).to_contain_text("Pushed back")
        expect(page.locator("#step")).to_have_text("Answer it")
        move_until(demo, lambda view: view.stopped)
        expect(page.locator("#felt")).to_have_text("Key in the 3 of clubs, then the 7 of diamonds.")

        page.get_by_label("Speak the calls").check()
        while demo.croupier.coups < 1:
            demo.croupier.move()
            expect(page.locator("#display")).to_contain_text(demo.session.view.headline())
        # A query hides the result, and its return is no news.
        for happened in (Report("mismatch"), Clear()):
            demo.session.submit(happened, Sender("console", supervisor=True))
            expect(page.locator("#display")).to_contain_text(demo.session.view.headline())
        assert page.evaluate("heard") == [
            "en: Calls on.",
            "en: Punto has 1, Banco has 4. Card for Punto.",
            "en: Banco wins, 4 over 2.",
        ]

        page.add_init_script(LISTEN)
        page.reload()
        expect(page.locator("#reading")).to_contain_text("Matches the card dealt")
        expect(page.get_by_label("Speak the calls")).to_be_checked()
        assert page.evaluate("heard") == []
