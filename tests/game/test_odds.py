import json
from fractions import Fraction
from functools import cache

import pytest

from smartshoe.errors import InputError
from smartshoe.game import odds
from smartshoe.game.bets import MoneySettings

exact_odds = cache(odds.exact_odds)

COUNTS = {
    "banker_wins_6_two_cards": "banker-6-two-cards",
    "banker_wins_6_three_cards": "banker-6-three-cards",
    "dragon7": "dragon-7",
    "panda8": "panda-8",
    "cards_4": "4-cards",
    "cards_5": "5-cards",
    "cards_6": "6-cards",
}
EDGES = {
    "banker_5pct": ("banker", {}),
    "banker_4pct": ("banker", {"commission_percent": 4}),
    "player": ("player", {}),
    "tie_8": ("tie", {}),
    "tie_9": ("tie", {"tie_pays": 9}),
    "pair_11": ("banker-pair", {}),
    "either_pair_5": ("either-pair", {}),
    "perfect_pair_either_hand_25": ("perfect-pair", {}),
    "perfect_pair_25_200": ("own", {"pay_tables": {"own": {"perfect-pair": 25, "two-perfect-pairs": 200}}}),
    "no_commission_six_pays_half": ("banker", {"banker_game": "no-commission"}),
    "ez_banker": ("banker", {"banker_game": "ez"}),
    "dragon7_40": ("dragon-7", {}),
    "panda8_25": ("panda-8", {}),
    "super6_12": ("super-6", {}),
    "super6_15": ("super-6", {"pay_tables": {"super-6": {"banker-6": 15}}}),
    "lucky6_12_20": ("lucky-6", {}),
    "small_1_5": ("small", {}),
    "big_0_54": ("big", {}),
    "dragon_bonus_player": ("dragon-bonus-player", {}),
    "dragon_bonus_banker": ("dragon-bonus-banker", {}),
}


@pytest.mark.parametrize("decks", [6, 8])
def test_every_reference_count_and_edge(shared, decks):
    expected = json.loads((shared / "vectors/exact_odds.json").read_text())[f"{decks}_decks"]
    found = exact_odds(decks)
    assert expected["counts"].pop("total") == found.draws
    assert {name: found.count(COUNTS.get(name, name)) for name in expected["counts"]} == expected["counts"]
    assert round(float(found.cards_per_coup), 5) == expected["cards_per_coup"]
    edges = {}
    for name, (bet, house) in EDGES.items():
        money = MoneySettings(**house)
        edges[name] = round(float(found.edge(money.tables[bet], money.commission_rate(bet)) * 100), 4)
    assert edges == expected["house_edge_percent"]


def test_the_published_eight_deck_counts():
    counts = [exact_odds(8).count(winner) for winner in ("banker", "player", "tie")]
    assert counts == [2_292_252_566_437_888, 2_230_518_282_592_256, 475_627_426_473_216]


@pytest.mark.parametrize("decks", [1, 2, 12])
def test_every_draw_is_counted_once(decks):
    found = exact_odds(decks)
    assert sum(found.scores.values()) == sum(found.pairs.values()) == found.draws
    pair = Fraction(4 * decks - 1, 52 * decks - 1)
    assert found.chance("player-pair") == found.chance("banker-pair") == pair
    assert (found.count("perfect-pair") == 0) == (decks == 1)


def test_banker_wins_about_one_coup_more_in_a_shoe():
    assert (round(exact_odds(8).coups_per_shoe), round(float(exact_odds(8).banker_lead), 2)) == (80, 0.99)


@pytest.mark.parametrize("decks", [0, -1, 13])
def test_other_shoes_are_refused(decks):
    with pytest.raises(InputError, match="1 to 12 decks"):
        exact_odds(decks)
