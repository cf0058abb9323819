import base64
import csv
import json
import re

import cv2
import numpy as np
import pytest

from smartshoe.history.export import as_text
from smartshoe.history.report import dispute_report
from smartshoe.inputs import typed
from smartshoe.journal import records as records_module
from smartshoe.journal.records import JournalRecords
from smartshoe.journal.store import Journal
from smartshoe.runtime.session import open_table
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.inputs import Drawn, Ruling, Sender
from tests.history.shifts import BUILD
from tests.journal.books import BANKER_WINS, PLAYER_WINS, SIX_CARDS, deal, edit, photo
from tests.web.browser import browser  # noqa: F401

# Coup 1 is corrected to a tie, 2 is voided after its result, 3 before it, and 4 stands; then shoe 2.
EVENING = f"""dealer:=1+1 bet:1:banco:100 {BANKER_WINS} show fix:P2:2S {PLAYER_WINS} show void 7H 4D void
dealer:李 {SIX_CARDS} 2S clear show 5D void new {PLAYER_WINS} show 3S"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return deal(tmp_path_factory.mktemp("book") / "j.sqlite", EVENING)


@pytest.fixture
def history(book, command):
    return lambda *options: command("history", "--journal", book, *options)


def lines(answer):
    return [json.loads(line) for line in answer.out.splitlines()]


def test_the_coups_that_stand_are_listed_as_run_printed_them(smartshoe):
    run = smartshoe("run", "--cards", "-", "--mode", "assist", "--json", "--journal", "j", stdin=(
        f"{BANKER_WINS} fix:P2:2S {PLAYER_WINS} void {SIX_CARDS} new {PLAYER_WINS} 3S"
    ))  # fmt: skip
    printed = [line for line in run.stdout.splitlines() if json.loads(line)["event"] == "coup"]
    assert len(printed) == 5
    assert smartshoe("history", "--journal", "j", "--json").stdout.splitlines() == [printed[1], *printed[3:]]


def test_coups_and_shoes_can_be_chosen(history):
    def chosen(*options):
        return [(c["shoe"], c["number"], c["winner"]) for c in lines(history("--json", *options))]

    assert chosen() == [(1, 1, "tie"), (1, 4, "banker"), (2, 1, "player")]
    assert chosen("--shoe", 1, "--coup", 4) == [(1, 4, "banker")]
    assert chosen("--coup", 1) == chosen("--shoe", 2) == [(2, 1, "player")]
    assert history("--shoe", 1, "--coup", 2).out.startswith("No result stands.\nIf it was voided")
    assert re.search(r"1 +4 .* 4C 9C 8D +KH 2H 3S +Banker wins 5-1 +dealer 李", history().out)
    names = ("shoe", "ended", "coups", "tie", "voids", "corrections", "overrides")
    figures = [tuple(shoe[name] for name in names) for shoe in lines(history("--shoes", "--json"))]
    assert figures == [(1, True, 2, 1, 4, 1, 3), (2, False, 1, 0, 0, 0, 0)]


def test_a_coup_is_replayed_with_its_correction_and_nothing_of_the_next(history):
    steps = [line[33:] for line in history("--shoe", 1, "--coup", 1, "--replay").out.splitlines()[1:]]
    assert steps[0] == "Seat 1 bets 100 on Banker"
    assert [
        step.split(": ")[0] if step.startswith(("Bets", "Corrected")) else step for step in steps[9:]
    ] == [
        "Result: Banker wins 9-6 (Player 7H 9S, Banker 4D 5H)",
        "Bets",
        "Supervisor (typed) allows a card to be corrected after the result",
        "The result is withdrawn",
        "Correction (typed): card P2 is corrected",
        "Player's second card is 2S",
        "Result: Tie 9-9 (Player 7H 2S, Banker 4D 5H)",
        "Corrected bets",
    ]
    assert "Alert: OVERDRAW" in history("--shoe", 1, "--coup", 4, "--replay").out


@pytest.mark.parametrize(
    ("words", "house", "told"),
    [
        ("4C KH 9C 2H show fix:P1:5C", {}, "allows a card to be corrected after cards were shown"),
        ("9C 2H remove:2", {"burn": "value"}, "allows a card to be taken out during the burn"),
        (f"{BANKER_WINS} 2S clear", {}, "clears the OVERDRAW alert"),
        (f"{BANKER_WINS} 2S undo", {}, "allows an undo at the OVERDRAW alert"),
    ],
)
def test_only_an_alert_is_called_one(path, command, words, house, told):
    replay = command("history", "--journal", deal(path, words, **house), "--replay").out
    assert f"Supervisor (typed) {told}\n" in replay


def test_a_corrected_result_is_marked_and_is_no_void(path, command):
    words = f"{BANKER_WINS} show fix:P2:2S {PLAYER_WINS} show undo show 7H ? 9S 5H show key:4D 7H void"
    journal = ("history", "--journal", deal(path, words))
    assert ["corrected" in line for line in command(*journal).out.splitlines()[1:]] == [True, False, False]
    rows = csv.DictReader(command(*journal, "--csv", "-").out.splitlines())
    assert [row["corrected"] for row in rows] == ["1", "0", "0"]
    headings, figures = (line.split() for line in command(*journal, "--shoes").out.splitlines())
    shoe = dict(zip(headings[2:], figures[3:], strict=False))
    assert (shoe["Coups"], shoe["Voided"], shoe["Corrected"]) == ("3", "1", "1")


@pytest.mark.parametrize("name", ["history", "verify"])
def test_with_no_journal_it_says_which_runs_keep_one(command, name):
    answer = command(name)
    assert (answer.status, "only with --journal" in answer.err) == (2, True)
    assert "Check the name" in command(name, "--journal", "absent").err


def test_a_coup_voided_after_the_next_began_does_not_stand(path, command):
    deal(path, f"{BANKER_WINS} show KS 2D void:last 8C 3C show")
    assert command("history", "--journal", path, "--coup", 1, "--json").out == ""
    assert "No result stands" in command("history", "--journal", path, "--coup", 1, "--report", "-").out


def test_a_replay_holds_every_event_once(history):
    everything = lines(history("--replay", "--json"))
    assert [event["seq"] for event in everything] == list(range(1, len(everything) + 1))
    by_shoe = [event for shoe in (1, 2) for event in lines(history("--shoe", shoe, "--replay", "--json"))]
    assert sorted(by_shoe, key=lambda event: event["seq"]) == everything[1:]


def test_a_shoe_that_never_ends_is_listed_whole_but_looked_into_in_part(path, command, monkeypatch):
    monkeypatch.setattr(records_module, "RECENT_COUPS", 5)
    monkeypatch.setattr(records_module, "PAGE", 3)
    deal(path, f"{BANKER_WINS} fix:P2:2S " * 12, mode="assist")
    listed = lines(command("history", "--journal", path, "--json"))
    assert [(coup["number"], coup["winner"]) for coup in listed] == [(n, "tie") for n in range(1, 13)]
    with JournalRecords(path) as records:
        assert [coup["number"] for coup in records.coups(1)] == [10, 11, 12]
        assert records.shoes()[0]["partial"]
        assert {event.get("number") for event in records.story(1, 6)} == {6}


def test_the_console_pages_through_shoes(book):
    with JournalRecords(book) as records:
        assert [shoe["shoe"] for shoe in records.shoes()] == [2, 1]
        assert [shoe["shoe"] for shoe in records.shoes(1, before=2)] == [1]
        assert (records.shoe(10**30), records.picture(10**30), records.shoes(before=-(10**30))) == (
            None,
            None,
            [],
        )


def test_csv_keeps_a_dealers_name_as_text(history, tmp_path):
    assert history("--csv", tmp_path / "out.csv").status == 0
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfshoe,number,")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["player"], row["winner"], row["keyed"], row["dealer"]) for row in csv.DictReader(file)]
    assert rows == [
        ("7H 2S", "tie", "1", "'=1+1"),
        ("4C 9C 8D", "banker", "0", "李"),
        ("KS 8C", "player", "0", "李"),
    ]
    names = ["+1", "-1", "@a", " =1", "007", "Ann;=1", "Ann-Marie", ""]
    assert list(map(as_text, names)) == ["'+1", "'-1", "'@a", "' =1", "'007", "Ann;'=1", "Ann-Marie", ""]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--shoe", 9), "no shoe 9"),
        (("--shoe", 10**30), "no shoe"),
        (("--coup", 9, "--replay"), "no coup 9 in shoe 2"),
        (("--report", "r.html"), "--coup"),
        (("--coup", 1, "--report", "r.pdf"), "HTML"),
        (("--csv", "-", "--json"), "do not go together"),
        (("--csv", "no/such/folder.csv"), "cannot write"),
    ],
)
def test_a_wrong_request_gets_one_line(history, options, words):
    answer = history(*options)
    assert (answer.status, answer.out, answer.err.count("\n")) == (2, "", 1)
    assert words in answer.err


def test_an_export_never_overwrites_a_journal(history, book, path):
    before = book.read_bytes(), deal(path, "7H").read_bytes()
    for target in (book, f"{book}-wal", path):
        assert "is a journal" in history("--csv", target).err
    assert (book.read_bytes(), path.read_bytes()) == before


def test_the_report_has_each_cards_picture_in_its_hand_and_a_head_that_verifies(history, book, command):
    page = history("--shoe", 1, "--coup", 4, "--report", "-").out
    pictures = [base64.b64decode(data) for data in re.findall(r'base64,([^"]+)', page)]
    assert pictures == [photo(card) for card in ("4C", "9C", "8D", "KH", "2H", "3S")]
    assert command("verify", "--journal", book, "--head", re.search(r"--head (\w+:\w+)", page)[1]).status == 0
    corrected = history("--shoe", 1, "--coup", 1, "--report", "-").out
    assert re.search(r"(?s)Tie 9-9.*withdrawn:</b> Banker wins 9-6.*2♠.*keyed in", corrected)


def test_the_report_warns_of_a_changed_picture(path):
    edit(deal(path, f"{BANKER_WINS} show"), "UPDATE pictures SET jpeg = x'00' WHERE entry = 3")
    with JournalRecords(path) as records:
        assert "Do not rely on this page. The picture of entry 3" in dispute_report(records, 1, 1)


def test_the_busiest_report_prints_on_one_page_and_keeps_names_as_text(path, browser):  # noqa: F811
    jpeg = cv2.imencode(".jpg", np.full((480, 640), 200, np.uint8))[1].tobytes()
    bets = " ".join(f"bet:{seat}:banco:100" for seat in range(1, 8))
    words = f"dealer:<img>{'W' * 35} {bets} {SIX_CARDS} show" + " fix:B3:9S fix:B3:3S" * 15
    rules = Rules(mode="table", house=HouseSettings(burn="none"))
    supervisor = Sender("console", True, "Maximiliana Wolfeschlegel-Montgomery")
    with Journal.open(path) as journal, open_table(rules, journal, build=BUILD) as session:
        for happened in typed.parse([words], "test"):
            session.submit(happened, supervisor, jpeg if isinstance(happened, Drawn) else None)
        pages = [dispute_report(journal.records, 1, 1)]
        for _ in range(3):
            session.submit(Ruling(1, 1, "PAID AS DEALT. " * 20), supervisor)
        pages.append(dispute_report(journal.records, 1, 1))
    page = browser.new_page()
    for rulings, html in zip((0, 2), pages, strict=True):
        page.set_content(html)
        assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [640] * 6
        assert "Dealer: <img>" in page.inner_text("body")
        assert page.locator(".ruling").count() == rulings
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
