from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from smartshoe.errors import InputError
from smartshoe.game.bets import (
    PAY_TABLES,
    MoneySettings,
    commission,
    commission_method,
    flags,
    odds_paid,
    payout,
)
from smartshoe.game.outcomes import possible_outcomes
from tests.game.dealing import hands

BANKER = {"banker": 1, "no-commission-banker": 1, "ez-banker": 1}
STAND_OFF = dict.fromkeys(("player", *BANKER), 0)
BIG, SMALL = {"big": "0.54"}, {"small": "1.5"}
SIX = BANKER | {"no-commission-banker": "0.5", "super-6": 12}


@pytest.mark.parametrize(
    ("player", "banker", "paid"),
    [
        ("K 9", "A 7", {"player": 1, "dragon-bonus-player": 1} | SMALL),
        ("K 7", "A 5", {"player": 1} | SMALL),
        ("K 8", "3 5", STAND_OFF | {"tie": 8, "dragon-bonus-player": 0, "dragon-bonus-banker": 0} | SMALL),
        ("K 7", "3 4", STAND_OFF | {"tie": 8} | SMALL),
        ("K 6", "2 4", STAND_OFF | {"tie": 8} | SMALL),
        ("K 3 2", "2 4", SIX | {"lucky-6": 12} | BIG),
        ("K Q 2", "A 2 3", SIX | {"lucky-6": 20, "dragon-bonus-banker": 1} | BIG),
        ("K 6", "A 2 4", BANKER | {"ez-banker": 0, "dragon-7": 40} | BIG),
        ("K 6", "3 4", BANKER | SMALL),
        ("K 7", "A 2 4", STAND_OFF | {"tie": 8} | BIG),
        ("K 2 6", "K Q J", {"player": 1, "panda-8": 25, "dragon-bonus-player": 10} | BIG),
        ("K Q J", "A 2 6", BANKER | {"dragon-bonus-banker": 30} | BIG),
        ("3S 3H", "K 7", BANKER | {"player-pair": 11, "either-pair": 5} | SMALL),
        ("K 7", "3S 3S", {"player": 1, "banker-pair": 11, "either-pair": 5, "perfect-pair": 25} | SMALL),
    ],
)
def test_what_every_bet_pays(player, banker, paid):
    (met,) = possible_outcomes(hands(player, banker))
    found = {bet: odds for bet, table in PAY_TABLES.items() if (odds := odds_paid(table, met)) is not None}
    assert found == {bet: Decimal(odds) for bet, odds in paid.items()}


def test_the_narrowest_outcome_pays_whatever_the_order_of_writing():
    for table in ({"banker": 1, "dragon-7": 3}, {"dragon-7": 3, "banker": 1}):
        assert odds_paid(table, {"banker", "dragon-7"}) == 3


def test_flags():
    assert flags(hands("KS KS 2", "A 2 3")) == {
        "player_pair": True, "banker_pair": False, "perfect_pair": True, "natural": False, "margin": 4,
        "banker_six": True, "lucky_6": 3, "dragon_7": False, "panda_8": False, "dragon_bonus": "banker",
        "small": False,
    }  # fmt: skip
    assert flags(hands("K 6", "A 2 4"))["dragon_7"] and flags(hands("K 2 6", "K 7"))["panda_8"]
    assert flags(hands("K 8", "3 5"))["dragon_bonus"] is None


@pytest.mark.parametrize(
    ("player", "banker", "perfect"), [("4S 4", "K 7", None), ("4S 4", "3D 3D", True), ("4 5", "3D 3H", False)]
)
def test_a_perfect_pair_is_never_guessed(player, banker, perfect):
    assert flags(hands(player, banker))["perfect_pair"] is perfect


@pytest.mark.parametrize(
    ("win", "house", "due"),
    [
        ("175", {}, "8.75"),
        ("175", {"commission_percent": 4}, "7"),
        ("12.50", {}, "0.63"),
        ("12.50", {"commission_rounding": "down"}, "0.62"),
        ("12.50", {"commission_rounding": "nearest"}, "0.63"),
        ("11", {"commission_step": 0.25}, "0.75"),
        ("11", {"commission_step": 0.25, "commission_rounding": "nearest"}, "0.50"),
        ("15", {"commission_step": 0.25}, "0.75"),
        ("2", {"commission_step": 5}, "2"),
    ],
)
def test_commission(win, house, due):
    assert commission(Decimal(win), MoneySettings(**house)) == Decimal(due)


@given(st.integers(1, 10**14), st.sampled_from([1, 20, 25, 100]))
def test_commission_agrees_with_whole_number_arithmetic(cents, step):
    due = commission(Decimal(cents) / 100, MoneySettings(commission_step=Decimal(step) / 100))
    assert due * 100 == min(cents, -(-cents // (20 * step)) * step)


def test_only_banker_at_a_commission_table_pays_commission():
    assert payout("banker", Decimal(175), Decimal(1), MoneySettings()).net == Decimal("166.25")
    assert payout("player", Decimal(175), Decimal(1), MoneySettings()).net == 175
    assert payout("banker", Decimal(175), Decimal(1), MoneySettings(banker_game="ez")).net == 175


def test_a_fraction_of_a_cent_is_not_paid():
    assert payout("big", Decimal("12.35"), Decimal("0.54"), MoneySettings()).win == Decimal("6.66")


def test_the_worked_method():
    assert commission_method(Decimal(175), MoneySettings()) == (
        "A tenth of 175 is 17.50",
        "Half of that is 8.75",
        "175 less 8.75 is 166.25",
    )
    assert commission_method(Decimal(32), MoneySettings(commission_percent=4, commission_step=0.2)) == (
        "A hundredth of 32 is 0.32",
        "4 times that is 1.28",
        "Rounded up, that is 1.40",
        "32 less 1.40 is 30.60",
    )


@pytest.mark.parametrize(
    ("typed", "bet"),
    [
        ("BANCO", "banker"), ("p", "player"), ("Stand-off", "tie"), ("Égalité", "tie"), ("庄", "banker"),
        ("Punto pair", "player-pair"), ("banker_pair", "banker-pair"), ("Dragon7", "dragon-7"),
        ("lucky six", "lucky-6"),
    ],
)  # fmt: skip
def test_bets_are_found_by_any_usual_name(typed, bet):
    assert MoneySettings().find_bet(typed) == bet


@pytest.mark.parametrize("typed", ["", "pair", "dragon", "banker 1"])
def test_a_doubtful_name_is_refused(typed):
    with pytest.raises(InputError, match="is not a bet: choose from player, banker, tie"):
        MoneySettings().find_bet(typed)


def test_the_house_chooses_its_tables():
    house = MoneySettings(
        banker_game="ez", tie_pays=9, side_bets=["Tiger Tie"], pay_tables={"tiger-tie": {"tie-on-6": 35}}
    )
    assert house.tables["banker"] == {"banker": 1, "dragon-7": 0, "tie": 0}
    assert house.tables["tie"] == {"tie": 9}
    assert house.offered == ("player", "banker", "tie", "tiger-tie")
    assert MoneySettings.model_validate_json(house.model_dump_json()) == house


@pytest.mark.parametrize(
    ("house", "words"),
    [
        ({"commission_percent": 0.05}, "write 5"),
        ({"commission_step": 0}, "more than 0"),
        ({"minimum": 100, "maximum": 50}, "minimum is above maximum"),
        ({"side_minimum": "1.000"}, "ambiguous"),
        ({"side_bets": ["tiger"]}, "not a bet"),
        ({"pay_tables": {"x": {"banker-7": 2}}}, "not an outcome"),
        ({"pay_tables": {"x": {}}}, "never pays"),
        ({"pay_tables": {"x": {"tie": -1}}}, "greater than or equal to 0"),
        ({"pay_tables": {"x": {"tie": 8, "either-pair": 1}}}, "two bets"),
        ({"pay_tables": {"super6": {"banker-6": 15}}}, "write super-6"),
        ({"pay_tables": {"<b>": {"tie": 8}}}, "small letters"),
    ],
)
def test_settings_that_would_pay_wrongly_are_refused(house, words):
    with pytest.raises(ValidationError, match=words):
        MoneySettings(**house)
