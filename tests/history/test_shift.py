import csv
import json
import random
import re
import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from smartshoe.game.cards import DECK
from smartshoe.journal.records import JournalRecords
from tests.history.shifts import play, zone  # noqa: F401
from tests.journal.books import BANKER_WINS, PLAYER_WINS
from tests.journal.make_sample import SAMPLE
from tests.table.felt import deal
from tests.web.browser import browser  # noqa: F401

B, P = f"{BANKER_WINS} show", f"{PLAYER_WINS} show"
# The house's gain is worked out beside each line, with 5% commission marked.
NIGHT = f"""
2026-03-01 21:30 dealer:Mei
21:40 bet:1:banker:100 bet:2:player:40 {B}          # 40 - 95; seat 1 owes 5
21:45 bet:1:banker:200 ? 4D 9S 5H show              # stopped for 2 minutes
21:47 key:7H                                        # -190; seat 1 owes 15
21:55 settle:1:10 bet:3:banker:1000 {B} mismatch    # -950 for now; seat 3 owes 50
22:03 [Raj] fix:P1:9H                               # one override
22:04 [Raj] fix:B2:2H                               # two, for the alert and the shown card; Player: +1000
22:05 [Olga] clear dealer:Jo
22:10 bet:2:tie:10 bet:1:banker:60 {B}              # 10 - 57, until it is voided
22:11 [Raj] void:last
22:15 bet:2:player:30 KS exposed
22:16 [Raj] clear 2D 8C 3C show                     # a no-bet coup, so the bet stands
22:20 KS 2D
22:26 restart
22:27 show 8C 3C show                               # -30
22:30 bet:1:banker:20 {B} settle:1:2                # -19; seat 1 owes 4
2026-03-02 09:00 restart
09:01 show
"""


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    return play(tmp_path_factory.mktemp("night") / "j", NIGHT, commission_taken="marked")


@pytest.fixture
def report(night, command):
    def ask(*options, journal=night):
        answer = command("report", "--journal", journal, "--json", *options)
        assert answer.status == 0, answer.err
        return json.loads(answer.out)

    return ask


def some(row, names):
    return [row[name] for name in names.split()]


MONEY = "staked collected paid_out win commission_marked commission_paid"


def test_a_shift_comes_to_what_was_worked_out_by_hand(report):
    shift = report("--since", "21:00", "--until", "23:00")
    total = shift["total"]
    assert some(total, "coups banker player tie no_bet corrected voided") == [6, 3, 3, 0, 1, 1, 1]
    assert some(total, "open_seconds stopped_seconds coups_an_hour") == [3600, 20 * 60, 6]
    assert {row["name"]: some(row, "stops stopped_seconds") for row in shift["stops"]} == {
        "mismatch": [1, 600], "restart": [1, 360], "unreadable": [1, 120],
        "exposed": [1, 60], "resumed": [1, 60],
    }  # fmt: skip
    assert some(total, MONEY) == ["1390", "1040", "350", "706", "16", "12"]
    assert some(total, "commission_owed owing") == ["4", [{"seat": 1, "owed": "4"}]]
    columns = "name coups open_seconds unread errors corrections voided overrides win"
    assert [some(row, columns) for row in shift["dealers"] if row["name"]] == [
        ["Mei", 3, 35 * 60, 1, 0, 2, 0, 4, "755"],
        ["Jo", 3, 25 * 60, 0, 1, 0, 1, 2, "-49"],
    ]
    assert [some(row, "coups open_seconds stopped_seconds") for row in shift["hours"]] == [
        [2, 1800, 420],
        [4, 1800, 780],
    ]
    assert shift["supervisors"] == [{"name": "Raj", "overrides": 5}, {"name": "Olga", "overrides": 1}]


@pytest.mark.parametrize("cut", ["21:46", "21:58", "22:03:30", "22:10:30", "22:23"])
def test_two_shifts_add_up_wherever_they_are_parted(report, cut):
    whole, first, second = (
        report("--since", since, "--until", until)["total"]
        for since, until in (("21:00", "23:00"), ("21:00", cut), (cut, "23:00"))
    )
    for name in f"coups corrected voided open_seconds stopped_seconds stops overrides bets {MONEY}".split():
        assert Decimal(first[name]) + Decimal(second[name]) == Decimal(whole[name]), name
    assert first["commission_owed"] == second["commission_owed_before"]


def test_a_dealers_report_is_that_dealers_row(report, night, command):
    [row] = [row for row in report()["dealers"] if row.pop("name") == "Mei"]
    assert row.items() <= report("--dealer", "MEI")["total"].items()
    assert (
        "The dealers then were: (not named), Mei, Jo."
        in command("report", "--journal", night, "--dealer", "X").out
    )


def test_a_stop_counts_in_a_span_with_no_entry_and_a_closed_night_does_not(report):
    assert some(report("--since", "21:57", "--until", "22:00")["total"], "coups stopped_seconds") == [0, 180]
    assert report("--since", "23:00", "--until", "08:00")["total"]["open_seconds"] == 0


def test_an_alert_that_is_told_again_after_a_restart_is_one_error(tmp_path, report):
    path = play(tmp_path / "j", "2026-03-01 21:00 7H exposed\n21:02 restart\n21:03 show")
    shift = report(journal=path)
    assert (shift["total"]["errors"], shift["still_stopped"]) == (1, "exposed")
    assert "win" not in shift["total"]


def test_a_clock_that_is_set_is_no_stop_and_the_report_is_still_of_one_day(tmp_path, report):
    script = f"2026-03-01 21:00 {B} mismatch\n2026-04-10 21:00 clear {B}\n2026-02-01 09:00 {B}\n09:10 {B}"
    path = play(tmp_path / "j", script)
    assert some(report(journal=path)["total"], "coups open_seconds") == [2, 600]
    total = report("--since", "2026-01-01", journal=path)["total"]
    assert some(total, "coups open_seconds stopped_seconds") == [4, 600, 0]


def test_the_hour_that_comes_twice_has_two_bars(tmp_path, report):
    script = f"2026-11-01 01:50-04:00 {B}\n01:00-05:00 {B}\n01:10-05:00 {B}"
    shift = report("--since", "2026-11-01", journal=play(tmp_path / "j", script))
    assert [some(row, "coups open_seconds") for row in shift["hours"]] == [[1, 600], [2, 600]]


@pytest.mark.parametrize("taken", ["marked", "deducted"])
def test_the_win_is_that_of_the_results_that_stand(tmp_path, report, taken):
    rng, lines, win = random.Random(taken), ["2026-03-01 21:00"], Decimal()
    pays = {"banker": Decimal("0.95"), "player": 1, "tie": 8}
    for _ in range(25):
        bets = [(seat, rng.choice([*pays]), 20 * rng.randint(1, 50)) for seat in (1, 2, 3)]
        cards = [rng.choice("89") + "S", "KD", "TH", *(str(card) for card in rng.sample(DECK, 1))]
        words = [*(f"bet:{seat}:{bet}:{stake}" for seat, bet, stake in bets), *cards, "show"]
        for _ in range(rng.randrange(3)):  # Player keeps the natural, so no card is due
            cards[3] = rng.choice("5899") + "C"
            words.append(f"fix:B2:{cards[3]}")
        lines += [f"21:00 {' '.join(words)}", *["21:00 restart", "21:00 show"] * (rng.random() < 0.2)]
        if rng.random() < 0.2:
            lines.append("21:00 void:last")
            continue
        winner = deal(cards)[2]
        win += sum(
            -stake * pays[bet] if bet == winner else stake * (winner != "tie") for _, bet, stake in bets
        )
    total = report(journal=play(tmp_path / "j", "\n".join(lines), commission_taken=taken))["total"]
    assert Decimal(total["win"]) == win
    assert total["commission_owed"] == total["commission_marked"]


def test_a_bet_settled_by_hand_is_left_out_until_its_card_is_known(tmp_path, report):
    script = "2026-03-01 21:00 bet:1:perfect-pair:10 4 KD 4 5H show\n21:10 fix:P1:4S fix:P2:4H"
    path = play(tmp_path / "j", script, side_bets=["perfect-pair"])
    assert some(report("--until", "21:05", journal=path)["total"], "by_hand win") == [1, "0"]
    assert some(report(journal=path)["total"], "by_hand win") == [0, "10"]


def test_the_first_releases_journal_is_reported_with_what_it_did_not_record(tmp_path, report, command):
    path = shutil.copy(SAMPLE, tmp_path)
    with JournalRecords(Path(path)) as records:
        coups = sum(len(records.coups(shoe)) for shoe in records.shoe_numbers())
        calls = [line for event in records.onwards(0) for line in event.get("call", ())]
    gains = {"collect": 1, "pay": -1}
    win = sum(
        gains.get(line["action"], 0) * Decimal(line["amount"]) + Decimal(line["marked"]) for line in calls
    )
    total = report(journal=path)["total"]
    assert calls
    assert (total["coups"], Decimal(total["win"]), total["commission_owed"]) == (coups, win, None)
    assert "An earlier release took these bets" in command("report", "--journal", path).out

    # Upgraded in mid-shift, what was owed at its start is still unknown.
    (tmp_path / "rest.txt").write_text("3S show")
    command("run", "--mode", "table", "--journal", path, "--cards", tmp_path / "rest.txt")
    total = report("--since", "2000-01-01", journal=path)["total"]
    assert some(total, "commission_owed_before commission_owed") == [None, "0"]


def test_the_terminal_and_the_spreadsheet_have_the_same_figures(night, command):
    options = ("report", "--journal", night, "--until", "23:00")
    text = command(*options).out
    assert "6 in 1 h 00 min, 6.0 an hour" in text
    assert re.search(r"Result queried +x1 +10 min 00 s", text)
    assert re.search(r"Table's win +706\n", text)
    rows = {
        (r["part"], r["name"]): r for r in csv.DictReader(command(*options, "--csv", "-").out.splitlines())
    }
    assert some(rows["total", "table-1"], "coups win commission_owed") == ["6", "706", "4"]
    assert (rows["dealers", "Jo"]["win"], rows["stops", "mismatch"]["stopped_seconds"]) == ("-49", "600")
    assert command(*options, "--csv", night).status == command(*options, "--html", "-", "--json").status == 2


def test_a_corrected_result_is_told_from_a_voided_one(night, report, command):
    changes = [(c["number"], c["by"], c["stands"] and c["stands"]["winner"]) for c in report()["changes"]]
    assert changes == [(3, "Raj", "player"), (4, "Raj", None)]
    *_, corrected, voided = command("report", "--journal", night).out.splitlines()
    assert re.fullmatch(r"03-01 22:03 shoe 1, coup 3\. .*\(Raj.*It now stands as Player wins 8-6", corrected)
    assert re.fullmatch(r"03-01 22:11 shoe 1, coup 4\. .*\(Raj.*The coup has no result", voided)


def crowded(path):
    """More of everything than a page has room for."""
    lines = ["2026-03-01 20:00 bet:1:perfect-pair:10 4 KD 4 5H show"]
    for turn in range(14):
        lines += [
            f"20:{4 * turn:02} dealer:<i>{'W' * 35}{turn} bet:{turn + 1}:banker:987654321 {B} mismatch",
            f"20:{4 * turn + 1:02} [{'M' * 38}{turn}] fix:P1:6H clear ruling:1:1:{'WORDY ' * 30}",
        ]
    lines += [
        "21:00 ? 4D 9S 5H show", "21:01 key:7H 7H exposed", f"21:02 clear void {BANKER_WINS} 2S",
        "21:03 clear void", "21:04 restart", "21:05 show burn", "2026-03-02 19:00 mismatch",
    ]  # fmt: skip
    money = {"side_bets": ["perfect-pair"], "commission_taken": "marked", "seats": 14}
    return play(path, "\n".join(lines), name="W" * 40, **money)


def test_the_fullest_report_prints_on_one_page(tmp_path, command, browser):  # noqa: F811
    target = tmp_path / "shift.html"
    assert command("report", "--journal", crowded(tmp_path / "j"), "--html", target).status == 0
    page = browser.new_page()
    page.goto(target.as_uri())
    assert "<i>WWW" in page.inner_text(".dealers")
    assert "others" in page.inner_text(".dealers")
    assert page.evaluate("document.body.scrollWidth <= document.body.offsetWidth")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
