import random
from decimal import Decimal

import pytest

from smartshoe.errors import InputError
from smartshoe.game.cards import DECK, Card
from smartshoe.table import checkpoint
from smartshoe.table import inputs as i
from smartshoe.table.alerts import CATALOGUE
from smartshoe.table.house import Rules
from tests.table.felt import BANKER_NATURAL, PLAYER_NATURAL, SIX_CARDS, Felt, deal

A, B, C = f"{BANKER_NATURAL} show", f"{PLAYER_NATURAL} show", f"{SIX_CARDS} show"


@pytest.mark.parametrize(("shown", "count"), [("AS", 1), ("3D", 3), ("9C", 9), ("TH", 10), ("KS", 10)])
def test_the_shown_card_sets_the_burn_and_the_rest_need_not_be_read(shown, count):
    felt = Felt("table", burn=None).do(f"{shown} {'? ' * count} {A}")
    assert [view.burn_left for view in felt.views[1 : count + 2]] == list(range(count, -1, -1))
    assert [event["card"] for event in felt.of("burn")] == [shown] + [None] * count
    assert felt.coups == [BANKER_NATURAL]


def test_the_shown_burn_card_must_be_read_or_keyed_in():
    felt = Felt("table", burn="value").do(f"? JD JC {A}")
    assert (felt.alerts, felt.view.alerts[0].subject) == (["unreadable"], "burn")
    assert felt.do("key:2S").coups == [BANKER_NATURAL]


def test_a_corrected_burn_card_recounts_the_burn():
    assert Felt("table", burn="value").do("8S JD 7H 4D fix:1:AS 9S 5H show").coups == [BANKER_NATURAL]


def test_show_can_end_the_burn_and_catch_a_wrong_count():
    felt = Felt("table", burn=2, show_ends_burn=True).do("JD show")
    assert (felt.alerts, felt.view.burn_left) == (["burn-short"], 1)
    assert felt.do("JC JH").alerts[0] == "burn-count"
    assert felt.do(f"clear show {A}").coups == [BANKER_NATURAL]


def test_show_discloses_nothing_early_then_the_hit_then_the_winner():
    felt = Felt("table").do("4C KH 9C show")
    assert felt.of("card") == []
    assert felt.do("2H").view.player.cards == (None, None)
    assert felt.do("show").view.headline() == "PLAYER DRAWS"
    assert felt.do("8D").view.player.cards == ("4C", "9C", None)
    assert felt.do("show").view.headline() == "BANKER DRAWS"
    assert felt.do("3S").coups == []
    assert felt.do("show").coups == [SIX_CARDS]
    assert [hit["hand"] for hit in felt.of("hit")] == ["player", "banker"]


def test_face_up_discloses_at_once_and_show_still_closes():
    felt = Felt("table", face_up=True).do("4C KH 9C 2H")
    assert (felt.view.headline(), felt.view.player.total) == ("PLAYER DRAWS", 3)
    assert felt.do("8D 3S fix:B3:3S").coups == []
    assert felt.do("show").coups == [SIX_CARDS]


def test_a_face_down_card_is_asked_for_by_its_place_at_show():
    felt = Felt("table").do("4C KH ? 2H 8D ?")
    assert felt.alerts == []
    assert felt.do("show").view.alerts[0].subject == "P2"
    assert felt.do("key:9C").view.alerts[0].subject == "B3"
    assert felt.of("card") == []
    assert felt.do("key:3S").coups == [SIX_CARDS]


@pytest.mark.parametrize(
    ("rule", "words", "no_bet"),
    [
        ("next", "KS clear show 2D 8C 3C show", False),
        ("next", "KS show clear 2D 8C 3C show", False),
        ("next", "KS show 2D clear 8C 3C show", False),
        ("burn", f"QD show QC clear {B}", False),
        ("next", "KS 2D clear show 8C 3C show", False),
        ("next", "? clear show 2D 8C 3C show key:KS", False),
        ("next", f"{PLAYER_NATURAL} clear show show", False),
        ("burn", f"QD clear show {B}", False),
        ("no-bet", "KS clear show 2D 8C 3C show", True),
    ],
)
def test_an_overdraw_meets_the_house_rule(rule, words, no_bet):
    felt = Felt("table", overdraw=rule).do(f"{BANKER_NATURAL} {words}")
    assert felt.of("alert")[0]["kind"] == "overdraw"
    assert felt.coups == [BANKER_NATURAL, PLAYER_NATURAL]
    assert felt.of("coup")[1]["no_bet"] is no_bet


def test_bets_are_taken_while_a_carried_card_lies_face_down():
    felt = Felt("table").do(f"{BANKER_NATURAL} KS clear show bet:2:player:10")
    assert (felt.view.betting_open, felt.view.winner, felt.of("refused")) == (True, "banker", [])
    assert "KS" not in str(felt.events)


@pytest.mark.parametrize("attempt", ["clear", "undo", "void", "remove:5"])
def test_only_a_supervisor_settles_an_overdraw_and_it_is_recorded(attempt):
    felt = Felt("table").do(f"{BANKER_NATURAL} KS {attempt}", supervisor=False)
    assert (felt.alerts, felt.of("override")) == (["overdraw"], [])
    assert felt.do(attempt).alerts == []
    assert [(event["kind"], event["via"]) for event in felt.of("override")] == [("overdraw", "test")]


@pytest.mark.parametrize("attempt", ["undo", "void", "fix:P2:2S"])
def test_only_a_supervisor_withdraws_a_result(attempt):
    felt = Felt("table").do(f"{A} {attempt}", supervisor=False)
    assert felt.coups == [BANKER_NATURAL]
    assert felt.do(attempt).of("void")[0]["announced"]


def test_a_result_that_does_not_match_the_felt_is_hidden_until_settled():
    felt = Felt("table").do("7H 4D 9S 4H show mismatch")
    assert (felt.view.winner, felt.alerts) == (None, ["mismatch"])
    assert felt.do("fix:B2:5H").coups == []
    assert felt.do("clear").coups == [BANKER_NATURAL]


@pytest.mark.parametrize(
    ("rule", "words"),
    [("stands", "7H 4D exposed clear 9S 5H"), ("burn", "7H QD exposed clear 4D 9S 5H"),
     ("void", f"2C QD exposed clear {BANKER_NATURAL}")],
)  # fmt: skip
def test_an_exposed_card_meets_the_house_rule(rule, words):
    assert Felt("table", exposed=rule).do(f"{words} show").coups == [BANKER_NATURAL]


@pytest.mark.parametrize(
    ("rule", "first", "count"),
    [("finish", False, 1), ("finish", True, 1), ("one-more", False, 2), ("one-more", True, 1),
     ("always-one-more", True, 2)],
)  # fmt: skip
def test_the_cut_card_calls_the_last_coup(rule, first, count):
    opening = f"cut {A}" if first else "7H cut 4D 9S 5H show"
    felt = Felt("table", after_cut=rule).do(f"{opening} {B} {C}")
    assert (len(felt.coups), felt.alerts, len(felt.of("shoe-end"))) == (count, ["shoe-ended"], 1)
    assert felt.do(f"new {C}").standing[2, 1]["banker"] == ["KH", "2H", "3S"]


def test_the_cut_cards_pass_is_settled_once_and_only_near_the_press():
    late = Felt("table").do("7H cut").do("?", after=11).do("9S 5H show")
    assert late.alerts == ["unreadable"]
    learned = Felt("table").do("7H")
    learned.give(i.Drawn(None, cut_card=True))
    assert learned.do("cut ? 9S 5H show key:4D").coups == [BANKER_NATURAL]
    assert len(learned.of("cut")) == 1


def test_the_cut_card_can_be_undone():
    felt = Felt("table").do(f"cut undo {A} {B}")
    assert (len(felt.coups), felt.view.shoe_ended) == (2, False)


def test_a_shoe_that_runs_out_voids_the_coup():
    felt = Felt("table", decks=1, burn=47, protected=False).do("? " * 47 + "4C KH 9C 2H 8D")
    assert felt.alerts == []
    assert felt.do("show").alerts == ["out-of-cards"]
    assert (felt.do("clear").coups, felt.view.headline()) == ([], "END OF SHOE")


def test_a_change_of_dealer_is_recorded_and_may_burn():
    felt = Felt("table", dealer_burn=1).do(f"{A} dealer:Seat_B QD {B}")
    assert [coup["dealer"] for coup in felt.of("coup")] == ["", "Seat B"]
    assert felt.coups == [BANKER_NATURAL, PLAYER_NATURAL]


def test_a_copy_too_many_stops_play_without_naming_it():
    felt = Felt("table", decks=1).do(f"{A} KS 7H")
    assert felt.alerts == ["too-many-copies"]
    assert "7" not in felt.of("alert")[0]["detail"]
    assert felt.do("fix:B1:2D 8C 3C show").coups == [BANKER_NATURAL, PLAYER_NATURAL]
    assert Felt(decks=1).do(f"{BANKER_NATURAL} 7H").alerts == []


def test_cards_in_order_end_the_shoe_for_good():
    felt = Felt("table").do("AS 2S 3S 4S 5S show 6S")
    assert felt.alerts == ["unshuffled"]
    assert felt.do("clear undo").view.shoe_ended
    assert felt.of("refused")


def test_a_run_from_an_earlier_shoe_is_caught():
    cards = [str(card) for card in random.Random(1).sample(DECK, 30)]
    felt = Felt(protected=True).do(" ".join(cards) + " void new " + " ".join(cards[:14]))
    assert felt.alerts == ["repeated"]


def test_a_card_of_another_brand_stops_a_protected_table():
    felt = Felt("table")
    felt.give(i.Drawn(Card("7", "H"), foreign=True))
    assert felt.alerts == ["foreign"]


def test_bets_close_at_the_first_card_and_losers_are_collected_first():
    felt = Felt("table").do("bet:1:banco:175 bet:2:punto:20 bet:3:tie:50 7H bet:4:banco:500 4D 9S 5H show")
    assert felt.of("refused")[0]["text"].startswith("No more bets")
    call = [
        (line["seat"], line["action"], Decimal(line["amount"])) for line in felt.of("settlement")[0]["call"]
    ]
    assert call == [(3, "collect", 50), (2, "collect", 20), (1, "pay", Decimal("166.25"))]


def test_a_no_bet_coup_takes_no_bets():
    felt = Felt("table").do(f"nobet bet:1:banco:10 {A} {B}")
    assert [coup["no_bet"] for coup in felt.of("coup")] == [True, False]
    assert (len(felt.of("refused")), felt.of("settlement")) == (1, [])


def test_the_holder_keeps_the_shoe_on_banker_and_passes_it_on_player():
    felt = Felt("table", money={"player_dealt": True})
    assert [felt.do(words).view.seats["holder"] for words in (A, B, "pass")] == [1, 2, 3]


def test_a_face_down_coup_cannot_be_resumed_in_a_mode_that_would_show_it():
    saved = checkpoint.save(Felt("table").do("7H 4D").table)
    with pytest.raises(InputError, match="--mode table"):
        checkpoint.restore(saved, Rules(mode="assist"))


def test_a_fair_shoe_is_dealt_to_its_end():
    cards = [str(card) for card in random.Random(5).sample(DECK * 8, 416)]
    felt, expected = Felt("table"), []
    while not felt.view.shoe_ended and (coup := deal(cards)):
        count = len(coup[0]) + len(coup[1])
        expected.append(coup)
        felt.do(("cut " if len(cards) < 20 else "") + " ".join(cards[:count]) + " show")
        del cards[:count]
    assert [(c["player"], c["banker"], c["winner"]) for c in felt.standing.values()] == expected
    assert (felt.view.shoe_ended, felt.of("alert")) == (True, [])


def test_every_alert_fits_the_displays_and_stops_come_first():
    for entry in CATALOGUE.values():
        assert max(len(entry.title), len(entry.hint)) <= 20
        assert len(entry.short) <= 5
    stops = [entry.stops for entry in CATALOGUE.values()]
    assert stops == sorted(stops, reverse=True)
