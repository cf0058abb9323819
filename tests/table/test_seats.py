import json
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from smartshoe.errors import InputError
from smartshoe.game.bets import MoneySettings
from smartshoe.table import seats as table
from smartshoe.table.seats import Seats
from tests.game.dealing import hands

BANCO, PUNTO, TIE = hands("K 7", "K 9"), hands("K 9", "K 7"), hands("K 7", "K 7")
HOUSE = MoneySettings()
MARKED = MoneySettings(commission_taken="marked")
DEALT = MoneySettings(player_dealt=True)


def betting(*bets, house=HOUSE, seats=None):
    seats = seats or Seats()
    for bet in bets:
        seats = table.place(seats, *bet, house)
    return seats


def call(seats):
    return [line["words"] for line in table.summary(seats, HOUSE, due=True)["plain"]]


def test_losers_are_collected_largest_first_and_then_winners_paid():
    seats = betting((1, "banco", 175), (2, "punto", 50), (3, "tie", "1,000"), (14, "banco", 500))
    assert call(table.settle(seats, BANCO, HOUSE)) == [
        "Seat 3, Tie 1,000: collect 1,000",
        "Seat 2, Player 50: collect 50",
        "Seat 14, Banker 500: pay 475 (commission 25 deducted)",
        "Seat 1, Banker 175: pay 166.25 (commission 8.75 deducted)",
    ]
    assert call(table.settle(seats, TIE, HOUSE)) == [
        "Seat 3, Tie 1,000: pay 8,000",
        "Seat 1, Banker 175: stand-off",
        "Seat 2, Player 50: stand-off",
        "Seat 14, Banker 500: stand-off",
    ]
    assert table.settle(seats, TIE, HOUSE).wagers == ()


def test_a_bet_is_changed_and_removed():
    seats = betting((1, "banker", 10), (1, "tie", 5), (1, "banco", 20), (2, "tie", 5))
    assert [(w.bet, w.stake) for w in table.remove(seats, 1, "Tie", HOUSE).wagers] == [
        ("banker", 20),
        ("tie", 5),
    ]
    assert [w.seat for w in table.remove(seats, 1, None, HOUSE).wagers] == [2]
    with pytest.raises(InputError, match="Seat 2 has no bet on player"):
        table.remove(seats, 2, "player", HOUSE)


@pytest.mark.parametrize(
    ("bet", "words"),
    [
        ((0, "banker", 25), "no seat 0"),
        ((8, "banker", 25), "seats are 1 to 7"),
        ((1, "banker", "24.99"), "under the minimum of 25"),
        ((1, "player", 5001), "over the maximum of 5,000"),
        ((1, "tie", 101), "over the maximum of 100"),
        ((1, "dragon 7", 5), "does not offer dragon-7"),
        ((1, None, 25), "say which bet"),
        ((1, "banker", "1.000"), "ambiguous"),
    ],
)
def test_bets_outside_the_rules_are_refused(bet, words):
    house = MoneySettings(minimum=25, maximum=5000, side_maximum=100, seats=7)
    seats = betting((1, "banker", 25), (7, "player", 5000), (2, "tie", 1), house=house)
    with pytest.raises(InputError, match=words):
        table.place(seats, *bet, house)


def test_marked_commission_is_owed_until_it_is_settled():
    seats = table.settle(betting((3, "banker", 175)), BANCO, MARKED)
    assert call(seats) == ["Seat 3, Banker 175: pay 175, mark 8.75 commission"]
    seats = table.settle(betting((3, "banker", 100), seats=seats), BANCO, MARKED)
    assert table.commission(seats) == [{"seat": 3, "owed": "13.75"}]
    with pytest.raises(InputError, match=r"13\.75 of commission to settle first"):
        table.leave(seats, 3, MARKED)
    with pytest.raises(InputError, match=r"only 13\.75"):
        table.settle_commission(seats, 3, 14)
    seats = table.settle_commission(seats, 3, "10")
    assert seats.owed == ((3, Decimal("3.75")),)
    seats = table.leave(table.settle_commission(seats, 3), 3, MARKED)
    assert seats.owed == seats.seated == ()
    with pytest.raises(InputError, match="owes no commission"):
        table.settle_commission(seats, 3)


def test_a_correction_calls_the_plain_list_with_the_difference_and_leaves_newer_bets_alone():
    seats = table.settle(betting((1, "banker", 100), (2, "player", 50), (3, "tie", 5)), BANCO, HOUSE)
    seats = table.settle(table.reopen(betting((4, "player", 30), seats=seats)), PUNTO, HOUSE)
    assert call(seats) == [
        "Seat 1, Banker 100: collect 100. If Banker 9-7 was paid: collect 195",
        "Seat 3, Tie 5: collect 5. If Banker 9-7 was paid: nothing more",
        "Seat 2, Player 50: pay 50. If Banker 9-7 was paid: pay 100",
    ]
    assert call(table.settle(seats, PUNTO, HOUSE)) == ["Seat 4, Player 30: pay 30"]


def test_commission_paid_on_a_voided_coup_is_owed_back():
    seats = table.settle(betting((1, "banker", 100), (2, "player", 50)), BANCO, MARKED)
    seats = table.settle(table.reopen(table.settle_commission(seats, 1)), None, MARKED)
    assert call(seats) == [
        "Seat 1, Banker 100: return the stake. If Banker 9-7 was paid: collect 100, take off 5 commission",
        "Seat 2, Player 50: return the stake. If Banker 9-7 was paid: pay 50",
    ]
    assert seats.owed == ((1, -5),)
    assert table.settle_commission(seats, 1).owed == ()


def test_a_void_open_coup_returns_the_stakes():
    seats = table.settle(betting((1, "banker", 100)), None, HOUSE)
    assert (call(seats), seats.wagers) == (["Seat 1, Banker 100: return the stake"], ())


def test_a_no_bet_coup_moves_nothing_even_when_corrected():
    before = betting((1, "banker", 100), house=DEALT)
    seats = table.settle(before, BANCO, DEALT, no_bets=True)
    seats = table.settle(table.reopen(seats), PUNTO, DEALT, no_bets=True)
    assert (seats.wagers, seats.holder, seats.call) == (before.wagers, 1, ())


def test_a_bet_that_an_unread_suit_decides_is_left_to_the_croupier():
    house = MoneySettings(side_bets=["perfect-pair", "player-pair"])
    seats = betting((1, "perfect-pair", 10), (2, "player-pair", 10), house=house)
    assert call(table.settle(seats, hands("4S 4", "K 7"), house)) == [
        "Seat 2, Player Pair 10: pay 110",
        "Seat 1, Perfect Pair 10: check the cards and settle by hand",
    ]


def test_the_shoe_is_kept_on_banco_or_a_tie_and_passed_on_punto():
    seats = table.pass_shoe(betting((2, "banker", 5), (5, "tie", 5), (9, "player", 5)), DEALT, to=5)
    holders = []
    for coup in (BANCO, TIE, PUNTO, PUNTO):
        seats = table.settle(seats, coup, DEALT)
        holders.append(seats.holder)
    assert holders == [5, 5, 9, 2]
    assert table.pass_shoe(seats, DEALT).holder == table.leave(seats, 2, DEALT).holder == 5
    assert table.settle(table.reopen(seats), None, DEALT).holder == 9
    assert table.settle(table.reopen(table.pass_shoe(seats, DEALT)), None, DEALT).holder == 5


def test_with_no_bets_entered_the_shoe_goes_round_every_seat():
    assert table.settle(Seats(), PUNTO, DEALT).holder == 2
    assert table.settle(Seats(holder=14), PUNTO, DEALT).holder == 1
    with pytest.raises(InputError, match="player_dealt"):
        table.pass_shoe(Seats(), HOUSE)


def test_the_highest_punto_bettor_gets_the_cards():
    seats = betting((5, None, 900), (7, "banker", 800), house=DEALT, seats=Seats(holder=5))
    assert seats.wagers[0].bet == "banker"
    assert table.gets_player_cards(seats, DEALT) is None
    seats = betting((2, "player", 50), (5, "player", 99), (6, "player", 20), (9, "player", 50), seats=seats)
    assert table.gets_player_cards(seats, DEALT) == 9
    assert table.gets_player_cards(seats, HOUSE) is None


@given(
    st.lists(st.tuples(st.integers(1, 14), st.sampled_from(HOUSE.offered), st.integers(1, 9999)), max_size=8),
    st.lists(st.sampled_from([BANCO, PUNTO, TIE, hands("4S 4H", "3D 3D"), None]), min_size=1, max_size=4),
    st.sampled_from(["marked", "deducted"]),
)
def test_after_any_corrections_it_is_as_if_the_last_result_had_been_the_first(bets, results, taken):
    house = MoneySettings(commission_taken=taken, player_dealt=True)
    start, stored = betting(*bets), TypeAdapter(Seats)

    def play(coups):
        seats, gains = start, Counter()
        for coup in coups:
            seats = table.reopen(seats)
            seats = table.settle(seats, coup, house)
            for line in seats.call:
                gains[line.wager] += line.gain
            assert stored.validate_json(stored.dump_json(seats)) == seats
            json.dumps(table.summary(seats, house, due=True))
        return gains, seats.owed, seats.holder

    assert play([PUNTO, *results]) == play(results[-1:])
