import io
import json
import logging
import shutil
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from smartshoe.errors import InputError
from smartshoe.inputs.number_pad import NumberPad
from smartshoe.journal.store import Journal
from smartshoe.web import pin_codes as module
from smartshoe.web.pin_codes import PinCodes
from smartshoe_hardware.keypad import ENTER
from tests.web.browser import browser, enter_pin, open_page, tap  # noqa: F401
from tests.web.served import COUPS, CROUPIER, SUPERVISOR, serve

MEI, JO, RAJ = "70315286", "91846203", "58207419"
B = f"{COUPS['B']} show"


@pytest.fixture
def hashes(monkeypatch):
    """The slow hashes made so far, each cheapened."""
    made, scrypt = [], module.hashlib.scrypt
    monkeypatch.setattr(
        module.hashlib, "scrypt", lambda pin, **how: made.append(pin) or scrypt(pin, **how | {"n": 2})
    )
    return made


@pytest.fixture
def table(tmp_path, hashes):
    for role, pin, name in (("croupier", MEI, "Mei"), ("croupier", JO, "Jo"), ("supervisor", RAJ, "Raj")):
        PinCodes().set(role, pin, name)
    with Journal.open(tmp_path / "j") as journal, serve(journal=journal) as served:
        served.records = journal.records
        yield served


def who(table, *kinds):
    return [(e["event"], e.get("name"), e["by"]) for e in table.records.onwards(0) if e["event"] in kinds]


def test_people_are_added_listed_changed_and_removed_beside_version_1_pins(command, monkeypatch):
    pins = PinCodes()
    pins.path.parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("pins-version-1.json"), pins.path)
    before = json.loads(pins.path.read_text())

    def pin(*options, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return command("pin", *options)

    assert pin("croupier", "--name", " Mei  Lin", typed=MEI).out == "The PIN of Mei Lin, croupier, is set.\n"
    assert pin("supervisor", "--name", "mei lin", typed=JO).status == 0
    assert pin("--name", "MEI LIN", typed=RAJ).status == 0
    assert list(map(pins.check, (MEI, JO, RAJ, "2468"))) == [
        None,
        None,
        ("supervisor", "mei lin"),
        ("croupier", ""),
    ]
    assert pin("--json").out.splitlines()[1:] == ['{"name": "mei lin", "role": "supervisor"}']
    assert RAJ not in pins.path.read_text()
    assert pin("--name", "Mei", "--remove").status == pin("--remove").status == 2
    assert pin("--name", "Mei Lin", "--remove").status == 0
    assert json.loads(pins.path.read_text()) == before
    assert "supervisor's PIN is not set" in pin("supervisor", "--remove").out


@pytest.mark.parametrize(
    ("pin", "name", "why"),
    [
        (MEI, "Jo", "taken"), (MEI, "", "taken"), (CROUPIER, "Jo", "taken"), ("123", "Jo", "4 to 12"),
        ("4417", "Jo 4417", "part of a name"), ("1042", "Jo", "part of a name"),
        (JO, CROUPIER, "name is a PIN"), (JO, " ", "printable"), (JO, "J\x1bo", "printable"),
        (JO, "J" * 41, "printable"),
    ],
)  # fmt: skip
def test_a_pin_that_would_name_two_people_or_be_seen_is_refused(hashes, pin, name, why):
    pins = PinCodes()
    pins.set("croupier", CROUPIER)
    pins.set("croupier", MEI, "Mei 1042")
    with pytest.raises(InputError, match=why):
        pins.set("croupier", pin, name)
    assert len(pins.holders()) == 2


def test_a_pin_costs_one_slow_hash_however_many_have_one_and_many_need_longer_pins(hashes):
    pins = PinCodes()
    for number in range(10):
        pins.set("croupier", f"700{number}", f"Dealer {number}")
    with pytest.raises(InputError, match="6 to 12 digits"):
        pins.set("croupier", "7010", "Dealer 10")
    hashes.clear()
    assert (pins.check("7009"), pins.check("7010"), len(hashes)) == (("croupier", "Dealer 9"), None, 2)


def test_the_console_names_whoever_acts_and_never_someone_who_has_left(table):
    token = table.unlock(MEI)

    def act(action, pin=None, **fields):
        nonlocal token
        if pin:
            token = table.fetch("/api/unlock", {"pin": pin}, token).body["token"]
        assert table.fetch("/api/act", {"action": action, **fields}, token).status == 200
        table.fetch("/api/supervisor/leave", {}, token)

    def mend(pin=None):
        table.deal("7H")
        act("undo", pin)

    assert table.fetch("/api/act", {"action": "dealer", "name": f" {JO}"}, token).status == 422
    act("dealer", name="Mei")
    for pin in (None, RAJ, None, SUPERVISOR, None):
        mend(pin)
    table.type("dealer:Jo")
    mend()
    mend(JO)
    act("dealer", name="1042")
    mend()
    assert [by for *_, by in who(table, "correction")] == ["Mei", "Raj", "Mei", "", "Mei", "", "Jo", ""]
    assert who(table, "dealer") == [
        ("dealer", "Mei", "Mei"),
        ("dealer", "Jo", ""),
        ("dealer", "1042", "Jo"),
    ]


def test_the_pad_names_whoever_acts_and_no_pin_is_shown_or_stored(table, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    echoes, key = [], []
    pad = NumberPad(table.session, echoes.extend, str, lambda: bool(key), table.pin_codes.check)

    def enter(*entries, now=0):
        for pressed in (pressed for entry in entries for pressed in (*entry, ENTER)):
            pad.press(pressed, now)

    enter(f"*0{MEI}", "*64")
    assert {"HELLO MEI", "> DEALER MEI"} <= set(echoes)
    table.deal(B)
    enter("/11/3", f"*0{RAJ}", "/11/3", "*0", ".7", "*2")  # the first is refused: a croupier has no rights
    key.append("on")
    enter("*78")
    key.clear()
    enter("*64", ".7", f"*64{JO}", "*2", f"*64{SUPERVISOR}", f"5*64{JO}")  # no change in mid-coup
    enter(f"*64{RAJ}", ".7", "*2")
    enter(".7", "*2", now=3600)
    assert who(table, "override", "correction", "dealer") == [
        ("dealer", "Mei", "Mei"),
        *[("override", None, "Raj"), ("correction", None, "Raj"), ("correction", None, "Mei")],
        ("override", None, ""),
        *[("dealer", "", "Mei"), ("correction", None, "")],
        *[("dealer", "Raj", "Raj"), ("correction", None, "Raj"), ("correction", None, "")],
    ]
    stored = (tmp_path / "j-wal").read_bytes()
    assert b'"by":"Raj"' in stored
    assert [pin for pin in (MEI, JO, RAJ) if pin in f"{echoes}{caplog.text}" or pin.encode() in stored] == []
    enter(*["*00000", f"*0{MEI}"] * 5, now=4000)
    assert echoes[-2:] == ["WAIT A MINUTE", "WAIT"]


def test_only_a_supervisor_rules_and_only_on_a_past_coup(table):
    table.type(f"{B} new {B} 7H")
    view, supervisor = table.session.view, table.unlock(RAJ)

    def rule(where, text="It stands", token=supervisor):
        return table.fetch(f"/api/shoes/{where}/ruling", {"text": text}, token).status

    assert [rule("1/1", token=table.unlock(MEI)), rule("1/2"), rule("2/2"), rule("1/1", 7)] == [
        403,
        404,
        422,
        400,
    ]
    assert [rule("1/1", text) for text in ("", "x" * 301, "\x1b[2J", "\ud800")] == [422] * 4
    assert rule("1/1", "Two\nlines") == 200
    assert table.session.view == view
    [ruling] = table.fetch("/api/shoes/1", token=supervisor).body["notes"]
    assert (ruling["number"], ruling["text"], ruling["by"]) == (1, "Two lines", "Raj")
    asked = ("since=soon", "since=2020-01-01&until=2020-02-01", "about=now")
    assert [table.fetch(f"/api/search?{query}", token=supervisor).status for query in asked] == [
        400,
        400,
        200,
    ]
    assert table.fetch("/api/report", token=table.unlock(MEI)).status == 403


def test_a_dealer_takes_over_and_a_supervisor_finds_a_coup_and_rules_on_it(table, open_page):  # noqa: F811
    table.type(f"dealer:Jo {B} new")
    page = open_page(f"{table.url}/console#pin={CROUPIER}")
    for name in ("More", "Change dealer", "Use my own PIN"):
        tap(page, name)
    enter_pin(page, MEI)
    expect(page.locator("#where")).to_contain_text("· Mei")  # as the dealer, not only as signed in
    table.type(f"{B} {B}")
    tap(page, "Supervisor")
    enter_pin(page, RAJ)
    tap(page, "Search")
    page.get_by_label("About").fill(time.strftime("%I:%M%p"))
    tap(page, "Find")
    expect(page.locator("[data-coup]")).to_have_count(3)
    page.get_by_label("Dealer").fill("jo")
    tap(page, "Find")
    expect(page.locator("[data-coup]")).to_have_count(1)
    for name in ("Pictures", "Add a ruling"):
        tap(page, name)
    page.get_by_label("Ruling").fill("<b>Paid</b> as dealt")
    tap(page, "Add a ruling")
    expect(page.locator("tr.ruling")).to_contain_text("(Raj, console): <b>Paid</b> as dealt")
    with page.expect_download() as saved:
        tap(page, "Shift report")
    assert "dealer jo" in Path(saved.value.path()).read_text()
    assert who(table, "dealer")[-1] == ("dealer", "Mei", "Mei")
