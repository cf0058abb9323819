import json
import re
from functools import partial
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pytest
from playwright.sync_api import expect

from smartshoe.config.school import SchoolSettings
from smartshoe.config.web import PageSettings
from smartshoe.inputs.typed import parse_word
from smartshoe.school.dealing.page import add_training_pages
from smartshoe.school.dealing.session import open_training
from smartshoe.school.pages import serve_drills
from smartshoe.table.house import Rules
from smartshoe.table.inputs import Sender
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.site import open_site
from tests.school import oracle
from tests.web.browser import browser, open_page  # noqa: F401


def fetch(url, body=None, **headers):
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"} | headers)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return response.status, json.load(response)
    except HTTPError as refusal:
        return refusal.code, json.load(refusal)


@pytest.fixture
def url(records):
    with serve_drills("127.0.0.1:0", PageSettings(), Rules(), SchoolSettings(), records) as server:
        yield server.url


@pytest.fixture
def visit(open_page):  # noqa: F811
    return open_page


@pytest.fixture
def station(tmp_path):
    camera = [np.zeros((720, 1280, 3), np.uint8), False, False]
    pin_codes = PinCodes(tmp_path / "pins.json")
    with open_training(Rules(mode="training"), SchoolSettings(records=tmp_path / "station.db")) as session:
        pages = partial(add_training_pages, session, lambda: tuple(camera))
        yield (
            session,
            open_site("127.0.0.1:0", session, PageSettings(), pin_codes, extend=pages).url,
            camera,
            pin_codes,
        )


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("start", {"drill": "poker"}, 400),
        ("start", {"drill": "totals", "count": 10**6}, 400),
        ("start", {"drill": "totals", "trainee": "x" * 101}, 400),
        ("start", {"drill": "totals", "seed": "7"}, 400),
        ("answer", {"sitting": "gone", "typed": "1"}, 404),
    ],
)
def test_a_bad_request_gets_words(url, path, body, status):
    got, answer = fetch(f"{url}/api/school/{path}", body)
    assert (got, list(answer)) == (status, ["error"])


def test_a_drill_in_the_browser_outlives_a_reload_and_is_recorded(url, visit, records):
    page = visit(url)
    page.fill("[name=trainee]", "<i>Ana</i>")
    page.click("[data-drill=totals]")
    page.click("text=Begin")

    def total():
        cards = page.locator(".felt .card").evaluate_all("cards => cards.map(card => card.dataset.card)")
        return oracle.points(cards)

    expect(page.locator("#place")).to_have_text("1 of 20")
    page.keyboard.press(str(total()))
    expect(page.locator("#place")).to_have_text("2 of 20")
    page.reload()
    expect(page.locator("#place")).to_have_text("2 of 20")
    page.keyboard.press(str((total() + 1) % 10))
    expect(page.locator("#reply")).to_contain_text(f"it is {total()}")
    page.click("#stop")
    expect(page.locator(".score strong")).to_have_text("1 of 2")
    expect(page.locator("#title")).to_have_text("Hand totals · <i>Ana</i>")
    expect(page.locator(".badge")).to_be_in_viewport()
    assert [mark.right for mark in records.sittings("<i>Ana</i>")[0].marks] == [True, False]


def test_the_odds_and_the_chart(url, visit):
    page = visit(f"{url}/school/odds")
    expect(page.locator("#shares .banker strong")).to_have_text("45.86%")
    expect(page.locator("#dealt")).to_have_text(re.compile(r"\d+ coups from 8 decks"))
    page.click("text=Chart")
    expect(page.locator("#banker td")).to_have_count(88)


def test_dealing_with_a_webcam(station, visit):
    session, url, camera, _ = station
    page = visit(f"{url}/school/deal")
    for state, cue in [((0, 0), "Show a card"), ((1, 0), "Hold it still…"), ((1, 1), "Read. Take it away")]:
        camera[1:] = map(bool, state)
        expect(page.locator("#cue")).to_have_text(cue)
    for word in ("4h", "?", "Ks", "Qs"):
        session.submit(parse_word(word), Sender("camera"))
    page.click(".ranks >> text=9")
    expect(page.locator("#words")).to_have_text("Player: draw, or say stand.")
    page.keyboard.press("p")
    expect(page.locator("#words")).to_contain_text("Called Player when Banker had won")
    page.fill("[name=trainee]", "Li")
    page.select_option("[name=style]", "exam")
    page.click("text=New lesson")
    expect(page.locator("#who")).to_have_text("Li · exam")


def test_another_computer_needs_the_pin_to_see_the_camera_or_to_act(station):
    _, url, _, pin_codes = station
    pin_codes.set("croupier", "2468")
    far = {"X-Forwarded-For": "192.0.2.1"}
    assert fetch(f"{url}/api/school/preview", **far)[0] == 401
    assert fetch(f"{url}/api/school/act", {"action": "stand"}, **far)[0] == 401
    assert fetch(f"{url}/api/school/lesson", {"trainee": "Li"}, **far)[0] == 401
    far["Authorization"] = "Bearer " + fetch(f"{url}/api/unlock", {"pin": "2468"})[1]["token"]
    assert fetch(f"{url}/api/school/preview", **far)[1]["picture"].startswith("data:image/jpeg")
