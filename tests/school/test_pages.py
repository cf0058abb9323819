import base64
import json
import re
from functools import partial
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from smartshoe.config.school import SchoolSettings
from smartshoe.config.web import PageSettings
from smartshoe.inputs.blindness import BlindnessDetector
from smartshoe.inputs.camera import LiveCamera
from smartshoe.inputs.typed import parse_word
from smartshoe.school.dealing.page import add_training_pages
from smartshoe.school.dealing.session import open_training
from smartshoe.school.pages import serve_drills
from smartshoe.school.roll import Trainee
from smartshoe.table.house import MoneySettings, Rules
from smartshoe.table.inputs import Sender
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.site import open_site
from smartshoe_hardware.cameras import Frame
from smartshoe_hardware.cameras.camera import Camera, Timeouts
from smartshoe_hardware.cameras.virtual import VirtualDriver
from tests.school import oracle
from tests.vision.footage import shown, stream
from tests.web.browser import browser, enter_pin, lose_a_reply, open_page, tap  # noqa: F401

SPILLING = """[...document.querySelectorAll("html, td, th, h2, .sheet")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent)"""


def fetch(url, body=None, **headers):
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"} | headers)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return response.status, json.load(response)
    except HTTPError as refusal:
        return refusal.code, json.load(refusal)


def press(page, key):
    expect(page.locator(".answers button").first).to_be_enabled()
    page.keyboard.press(key)


def serve(records, port=0):
    return serve_drills(f"127.0.0.1:{port}", PageSettings(), Rules(), SchoolSettings(), records)


def double_tap(page, control):
    """Slowly enough for the page to have changed under the finger."""
    control.click()
    page.wait_for_timeout(100)
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)


def decision(page, right=True):
    """The button that Banker's rule calls for."""
    expect(page.locator(".answers button").first).to_be_enabled()
    player, banker = (
        page.locator(f".felt .{side} .card").evaluate_all("cards => cards.map(card => card.dataset.card)")
        for side in ("player", "banker")
    )
    draws = oracle.banker_draws(oracle.points(banker), oracle.points(player[2:]) if player[2:] else None)
    return page.locator(".answers button", has_text="Draw" if draws == right else "Stand")


@pytest.fixture
def url(records):
    with serve(records) as server:
        yield server.url


@pytest.fixture
def visit(open_page):  # noqa: F811
    return open_page


class Webcam:
    """The real camera code and reader over a virtual camera, on the footage's clock."""

    def __init__(self, session):
        self.now, self.frames = 0.0, iter(shown(["4H", "back", "KS", "QS", "7C", "7C"], hold=1.2))
        self.driver = VirtualDriver(first=Frame(*next(self.frames)))
        self.camera = Camera("the webcam", self.driver.open, Timeouts(silence=3600))

        def submit(happened, picture):
            session.submit(happened, Sender("camera"), picture)

        self.live = LiveCamera(
            self.camera, None, stream(), BlindnessDetector(False), submit, lambda: self.now
        )
        self.live.step(0)

    def play_until(self, *state):
        """Until a card is in view or not, and, if that is given, read or not."""
        while self.live.glimpse()[1 : 1 + len(state)] != state:
            image, self.now = next(self.frames)
            self.driver.show(Frame(image, self.now))
            self.live.step(0)

    def show_a_card(self):
        self.play_until(True)
        self.play_until(False)


@pytest.fixture
def station(tmp_path):
    pin_codes = PinCodes(tmp_path / "pins.json")
    with open_training(Rules(mode="training"), SchoolSettings(records=tmp_path / "station.db")) as session:
        webcam = Webcam(session)
        pages = partial(add_training_pages, session, webcam.live.glimpse)
        with webcam.camera:
            site = open_site("127.0.0.1:0", session, PageSettings(), pin_codes, extend=pages)
            yield session, site.url, webcam, pin_codes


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
    press(page, str(total()))
    expect(page.locator("#place")).to_have_text("2 of 20")
    page.reload()
    expect(page.locator("#place")).to_have_text("2 of 20")
    press(page, str((total() + 1) % 10))
    expect(page.locator("#reply")).to_contain_text(f"it is {total()}")
    page.click("#stop")
    expect(page.locator(".score strong")).to_have_text("1 of 2")
    expect(page.locator("#title")).to_have_text("Hand totals · <i>Ana</i>")
    expect(page.locator(".badge")).to_be_in_viewport()
    assert [mark.right for mark in records.sittings("<i>Ana</i>")[0].marks] == [True, False]


def test_an_exam_on_a_phone_outlives_double_taps_lost_replies_a_restart_and_a_closed_tab(visit, records):
    records.enrol([Trainee("José Núñez", "", "Spring")])

    def start(page, name):
        page.fill("[name=trainee]", name)
        page.select_option("[name=how]", "exam")
        page.click("[data-drill=third-card]")

    with serve(records) as server:
        page = visit(server.url, 360, 640)
        start(page, "")
        expect(page.locator("#sheet")).to_contain_text("nobody's record")
        tap(page, "Cancel")
        start(page, "Jose Nunez")
        tap(page, "José Núñez · Spring")
        double_tap(page, page.get_by_role("button", name="Begin"))
        for number, lost in enumerate((None, "answer", "next"), 1):
            expect(page.locator("#place")).to_have_text(f"{number} of 20")
            if lost:
                lose_a_reply(page, f"/api/school/{lost}")
            double_tap(page, decision(page))
        expect(page.locator("#place")).to_have_text("4 of 20")
        expect(page.get_by_role("link", name="Chart")).to_be_hidden()
        assert page.request.get(f"{server.url}/school/chart").status == 403
    decision(page).click()
    expect(page.locator("body")).to_have_class(re.compile("offline"))
    with serve(records, server.address.port):
        decision(page).click(trial=True)
        expect(page.locator("body")).not_to_have_class(re.compile("offline"))
        page.close()
        page = visit(server.url, 360, 640)
        page.select_option("[name=listed]", "José Núñez")
        page.select_option("[name=how]", "exam")
        page.click("[data-drill=third-card]")
        tap(page, "Go on with it")
        page.click("text=Go on with question 4")
        decision(page, right=False).click()
        expect(page.locator("#place")).to_have_text("5 of 20")
        tap(page, "Stop")
        tap(page, "End it")
        expect(page.locator(".score")).to_contain_text("Not finished")
        assert page.request.get(f"{server.url}/school/chart").status == 200
    (taken,) = records.sittings("José Núñez")
    assert ([mark.right for mark in taken.marks], len(records.roll().people)) == (
        [True, True, True, False],
        1,
    )


def test_the_instructor_sets_watches_and_prints_an_exam_for_the_room(url, visit, records):
    records.enrol([Trainee(name, "", "Spring") for name in ("Ana", "<b>Li", "Bo")])
    PinCodes().set("supervisor", "2468")
    desk = visit(f"{url}/school/instructor")
    enter_pin(desk, "2468")
    desk.select_option("[name=drill]", "third-card")
    desk.fill("[name=count]", "1")
    lose_a_reply(desk, "/api/school/instructor/begin")
    desk.click("text=Start the exam")
    expect(desk.locator("#results")).to_contain_text("Only this computer can open these pages")
    for name in ("Ana", "<b>Li"):
        phone = visit(url, 390, 664)
        phone.select_option("[name=listed]", name)
        phone.click("text=Join the exam")
        phone.click("text=Begin")
        decision(phone, right=name == "Ana").click()
        expect(phone.locator(".score")).to_be_visible()
    expect(phone.locator(".missed")).to_have_count(0)
    tap(desk, "End the exam")
    tap(desk, "End it")
    expect(phone.locator(".missed")).to_have_count(1)
    desk.emulate_media(media="print")
    expect(desk.locator("tbody tr:visible")).to_have_text(
        [re.compile(row) for row in ("<b>Li0 of 1Fail", "Ana1 of 1Pass", "BoDid not sit")]
    )
    desk.emulate_media(media="screen")
    tap(desk, "Merge", "#class tr:has-text('Ana')")
    desk.select_option("[name=into]", "Bo")
    tap(desk, "Merge", "#sheet")
    expect(desk.locator("#results tbody tr")).to_have_text([re.compile("Li"), re.compile("Bo1 of 1Pass")])
    with desk.expect_download() as saved:
        tap(desk, "Save as CSV")
    assert '"pass","third-card","100"' in saved.value.path().read_text()


def test_the_rooms_exam_is_the_instructors_to_set_and_each_trainees_to_sit_once(url, records):
    def call(name, headers=None, **body):
        return fetch(f"{url}/api/school/{name}", body, **headers or {})

    PinCodes().set("croupier", "1357"), PinCodes().set("supervisor", "2468")
    routes = ("watch", "begin", "end", "again", "rename", "merge", "report", "csv")
    assert {call(f"instructor/{route}")[0] for route in routes} == {401}
    assert call("instructor/unlock", pin="1357")[0] == 403
    desk = {"Authorization": "Bearer " + call("instructor/unlock", pin="2468")[1]["token"]}
    practice = call("start", drill="totals")[1]["sitting"]
    call("instructor/begin", desk, drill="totals", count=1, after=0)
    assert call("next", sitting=practice)[1]["event"] == "score"
    assert [call("start", drill="totals")[0], call("start", room=True)[0]] == [409, 400]
    first, ana, li = (call("start", room=True, trainee=name)[1]["sitting"] for name in ("Ana", "ana", "Li"))
    assert (call("next", sitting=first)[0], call("next", sitting=ana)) == (404, call("next", sitting=li))
    call("answer", sitting=ana, typed="1", question=1)
    assert "has sat this exam" in call("start", room=True, trainee="Ana")[1]["error"]
    call("instructor/again", desk, room=1, trainee="Ana")
    assert call("start", room=True, trainee="Ana")[0] == 200
    call("instructor/end", desk, room=1)
    assert call("answer", sitting=li, typed="1", question=1)[0] == 409
    assert [[taken.finished for taken in records.sittings(name)] for name in ("Ana", "Li")] == [
        [True, False],
        [False],
    ]


def test_an_exam_that_other_house_settings_cannot_set_again_lets_its_page_go(url, records):
    records.enrol([Trainee("Ana")])
    exam = {"sitting": fetch(f"{url}/api/school/start", {"drill": "exam", "trainee": "Ana"})[1]["sitting"]}
    fetch(f"{url}/api/school/next", exam)
    other = Rules(money=MoneySettings(banker_game="ez"))
    with serve_drills("127.0.0.1:0", PageSettings(), other, SchoolSettings(), records) as server:
        status, answer = fetch(f"{server.url}/api/school/next", exam)
    assert (status, "other house settings" in answer["error"]) == (404, True)


def test_a_press_that_came_too_late_is_told_and_a_missed_card_goes_to_its_own_hand(station, visit):
    session, url, *_ = station

    def deal(words):
        for word in words.split():
            session.submit(parse_word(word, True), Sender("camera"))

    page = visit(f"{url}/school/deal")
    deal("6h 2d Ks 2c")
    expect(page.locator("#table .card")).to_have_count(4)
    page.route("**/api/school/act", lambda route: route.abort())
    page.keyboard.press("s"), page.keyboard.press("p")
    expect(page.locator("body")).to_have_class(re.compile("offline"))
    deal("stand 3d banker 6h 2d Ks 2c")
    page.unroute("**/api/school/act")
    expect(page.locator("#problem")).to_contain_text("not taken")
    page.get_by_role("button", name="Stand").click()
    for name in ("Add a missed card", "Banker's card 3", "3", "diamonds"):
        tap(page, name)
    expect(page.locator("#table .banker .card")).to_have_count(3)
    page.keyboard.press("b")
    expect(page.locator("#score")).to_have_text("2 of 2 coups right")


def test_the_odds_and_the_chart(url, visit):
    page = visit(f"{url}/school/odds", 360, 640)
    expect(page.locator("#shares .banker strong")).to_have_text("45.86%")
    expect(page.locator("#dealt")).to_have_text(re.compile(r"\d+ coups from 8 decks"))
    assert page.evaluate(SPILLING) == []
    page.click("text=Chart")
    expect(page.locator("#banker td")).to_have_count(88)
    assert page.evaluate(SPILLING) == []


def test_dealing_with_a_webcam(station, visit):
    session, url, webcam, _ = station
    page = visit(f"{url}/school/deal")
    expect(page.locator("#cue")).to_have_text("Show a card")
    for read, cue in [(False, "Hold it still…"), (True, "Read. Take it away")]:
        webcam.play_until(True, read)
        expect(page.locator("#cue")).to_have_text(cue)
    jpeg = base64.b64decode(page.get_attribute("#camera img", "src").partition(",")[2])
    picture, frame = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), webcam.live.glimpse()[0]
    assert cv2.PSNR(picture, cv2.resize(frame, picture.shape[1::-1])) > 25
    webcam.play_until(False)
    for _ in range(3):
        webcam.show_a_card()
    page.reload()  # the held cards do not show, so only this makes sure that the page has heard of them
    expect(page.locator("#cue")).to_have_text("Answer the alert")
    page.click(".keying >> text=2")
    expect(page.locator("#words")).to_have_text("Player: draw, or say stand.")
    tap(page, "Correct Player's card 1")
    tap(page, "6", "#sheet")
    tap(page, "hearts")
    expect(page.locator("#table .card").first).to_have_attribute("data-card", "6H")
    lose_a_reply(page, "/api/school/act")
    with page.expect_response("**/api/school/act"):  # to the second try; "offline" is too brief to wait for
        double_tap(page, page.get_by_role("button", name="Stand"))
    expect(page.locator("body")).not_to_have_class(re.compile("offline"))
    assert (session.view.training["text"], page.inner_text("#problem")) == ("Banker: draw, or say stand.", "")
    page.evaluate("speechSynthesis.speak = ({ text }) => { document.title = text }; null")
    page.check(".speech input")
    webcam.show_a_card()
    expect(page.locator("#words")).to_have_text("Name the winner.")
    page.keyboard.press("p")
    expect(page.locator("#words")).to_contain_text("Called Player when Banker had won")
    expect(page).to_have_title("Banker wins, 9 over 6.")
    tap(page, "End lesson")
    page.wait_for_timeout(100)  # the same button then begins the next, but not by a double tap
    page.fill("[name=trainee]", "Li")
    page.select_option("[name=style]", "exam")
    tap(page, "Next lesson")
    expect(page.locator("#who")).to_have_text("Li · exam")
    webcam.show_a_card()
    expect(page.locator("#table .card")).to_have_count(1)
    assert page.request.get(f"{url}/school/chart").status == 403
    tap(page, "New lesson")
    expect(page.locator("#sheet")).to_contain_text("End Li's exam?")


def test_another_computer_needs_the_pin_to_see_the_camera_or_to_act(station):
    _, url, _, pin_codes = station
    pin_codes.set("croupier", "2468")
    far = {"X-Forwarded-For": "192.0.2.1"}
    assert fetch(f"{url}/api/school/preview", **far)[0] == 401
    assert fetch(f"{url}/api/school/act", {"action": "stand"}, **far)[0] == 401
    assert fetch(f"{url}/api/school/lesson", {"trainee": "Li"}, **far)[0] == 401
    far["Authorization"] = "Bearer " + fetch(f"{url}/api/unlock", {"pin": "2468"})[1]["token"]
    assert fetch(f"{url}/api/school/preview", **far)[1]["picture"].startswith("data:image/jpeg")
