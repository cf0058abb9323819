import re
from decimal import ROUND_CEILING, Decimal
from random import Random

import pytest

from smartshoe.errors import InputError
from smartshoe.game.bets import PAY_TABLES, MoneySettings
from smartshoe.school.drills import DRILLS, set_paper
from smartshoe.table.house import HouseSettings, Rules
from tests.school import oracle


def questions(drill, rules=None, count=200, every=False):
    paper = set_paper(drill, rules or Rules(), Random(1), None if every else count, every, {})
    return [question for round_ in paper for question in round_]


def hands(question):
    return [[str(card) for card in hand] for hand in question.hands.values()]


def stake_of(question):
    return Decimal(re.search(r"(?:has|bet of) ([\d,.]+) on", question.prompt)[1].replace(",", ""))


def test_totals():
    for question in questions("totals"):
        assert question.answer == str(oracle.points(*hands(question)))


@pytest.mark.parametrize("drill", ["player-rule", "third-card", "coups"])
def test_decisions_follow_the_cards_on_show(drill):
    for question in questions(drill, count=400):
        player, banker = hands(question)
        natural = max(oracle.points(player[:2]), oracle.points(banker[:2])) >= 8
        if question.topic == "winner":
            assert question.answer == oracle.winner(player, banker)[0]
        elif question.topic == "player-rule":
            assert question.answer == "sd"[not natural and oracle.points(player) <= 5]
        else:
            third = oracle.value(player[2]) if player[2:] else None
            assert not natural
            assert (third is not None) == (oracle.points(player[:2]) <= 5)
            assert question.facts == {"banker": oracle.points(banker), "third": third}
            assert question.answer == "sd"[oracle.banker_draws(oracle.points(banker), third)]


@pytest.mark.parametrize(("percent", "step"), [(5, "0.01"), (5, "0.25"), (4, "0.20")])
def test_commission_is_the_houses(percent, step):
    rules = Rules(money=MoneySettings(commission_percent=percent, commission_step=step))
    for question in questions("commission", rules):
        steps = (stake_of(question) * percent / 100 / Decimal(step)).to_integral(ROUND_CEILING)
        assert Decimal(question.answer) == steps * Decimal(step)


def test_a_house_without_commission_has_no_such_drill_and_leaves_it_out_of_the_exam():
    rules = Rules(money=MoneySettings(banker_game="ez"))
    with pytest.raises(InputError, match="no commission"):
        questions("commission", rules)
    assert "commission" not in {question.topic for question in questions("exam", rules)}


@pytest.mark.parametrize(("taken", "banker_pays"), [("deducted", Decimal("0.95")), ("marked", 1)])
def test_payouts(taken, banker_pays):
    rules = Rules(money=MoneySettings(tie_pays=9, commission_taken=taken, minimum=5000, maximum=20_000))
    answers = set()
    for question in questions("payouts", rules):
        player, banker = hands(question)
        bet, won = question.item.split("/")[0], oracle.winner(player, banker)
        if bet.endswith("pair"):
            hand = player if bet == "player-pair" else banker
            odds = 11 if hand[0][0] == hand[1][0] else "c"
        else:
            odds = {"player": 1, "banker": banker_pays, "tie": 9}[bet] if bet == won else "cs"[won == "tie"]
        if isinstance(odds, str):
            assert question.answer == odds
        else:
            assert Decimal(question.answer) == odds * stake_of(question)
        assert bet not in ("player", "banker") or 5000 <= stake_of(question) <= 20_000
        answers.add(odds)
    assert {"c", "s", 1, banker_pays, 9, 11} == answers


def test_every_line_of_every_pay_table_can_be_asked_and_answered():
    rules = Rules(money=MoneySettings(banker_game="no-commission", side_bets=tuple(PAY_TABLES)))
    for question in questions("payouts", rules, every=True):
        assert question.read(question.answer) == question.answer
        assert (question.answer == "c") == ("/loses/" in question.item)


def test_passing_the_shoe():
    for question in questions("passing"):
        holder = int(re.search(r"Seat (\d+) holds", question.prompt)[1])
        if question.item == "player-cards":
            bets = re.findall(r"eat (\d+) has (\d+) on Player", question.prompt)
            assert question.answer == max(bets, key=lambda bet: int(bet[1]))[0]
            continue
        seated = [int(seat) for seat in re.search(r"seats ([\d, ]+)", question.prompt)[1].split(",")]
        onward = seated[(seated.index(holder) + 1) % len(seated)]
        assert int(question.answer) == (holder if question.item in ("banker", "tie") else onward)


@pytest.mark.parametrize(
    ("house", "expected"),
    [
        ({}, {"burn-picture": "10", "dealer-burn": "0", "cut-first": "1", "cut-in-coup": "1"}),
        ({}, {"overdraw": "It opens the next coup", "exposed": "It stands, and play goes on"}),
        ({"burn": 8, "dealer_burn": 2, "show_ends_burn": True}, {"burn": "8", "dealer-burn": "2"}),
        ({"burn": "none", "after_cut": "finish"}, {"burn": "0", "cut-first": "1", "cut-in-coup": "0"}),
        ({"after_cut": "always-one-more", "face_up": True}, {"cut-first": "2", "cut-in-coup": "1"}),
        (
            {"overdraw": "burn", "exposed": "void"},
            {"overdraw": "It is burned", "exposed": "The coup is void"},
        ),
        ({"overdraw": "no-bet"}, {"overdraw": "It starts a coup with no bets"}),
        ({"exposed": "burn"}, {"exposed": "It is burned"}),
    ],
)
def test_procedure_is_the_houses(house, expected):
    asked = questions("procedure", Rules(decks=1, house=HouseSettings(**house)), every=True)
    assert {q.item: q.name(q.answer) for q in asked if q.item in expected} == expected


def test_the_burn_and_the_close_of_betting():
    for question in questions("procedure", count=100):
        if question.item == "burn":
            assert question.answer == str(oracle.value(hands(question)[0][0]))
        if question.item == "late-bet":
            assert (question.name(question.answer) == "Take the bet") == question.prompt.startswith("No card")


@pytest.mark.parametrize(
    ("drill", "typed", "read"),
    [
        *(("third-card", typed, "d") for typed in ("d", " D\r\n", "Draw", "\ufeffd", "ｄ", "draw.")),
        *(("third-card", typed, None) for typed in ("", "f", "ds", "1")),
        ("totals", "nothing", "0"),
        ("totals", "15", None),
        *(("commission", typed, "8.75") for typed in ("8.75", "8,75", "$8.75")),
        *(("commission", typed, None) for typed in ("8..75", "8.7o", "-5", "1e3", "9" * 500)),
        ("commission", ".25", "0.25"),
        ("payouts", "1,250.5", "1250.50"),
        ("payouts", "0", "s"),
        ("passing", "14", "14"),
        *(("passing", typed, None) for typed in ("99", "2.5", "0")),
    ],
)
def test_answers_as_people_type_them(drill, typed, read):
    assert questions(drill, count=1)[0].read(typed) == read


@pytest.mark.parametrize("drill", DRILLS)
def test_a_mistake_always_has_words_and_a_way_to_the_answer(drill):
    for question in questions(drill, every=True):
        assert question.method or question.listed
        assert question.error or {choice.key for choice in question.choices} <= question.known_errors.keys()
