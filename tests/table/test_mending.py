"""Corrections that meet other irregularities, and what a croupier may not do alone."""

import dataclasses
import typing

import pytest

from smartshoe.errors import InputError
from smartshoe.game.cards import Card
from smartshoe.table import checkpoint
from smartshoe.table import inputs as i
from tests.table.felt import BANKER_NATURAL, PLAYER_NATURAL, Felt

UNCLEAR = i.Drawn(Card("4", "D"), travel="unclear")


def test_a_correction_means_the_coup_on_show_and_not_a_carried_card():
    felt = Felt("table").do("7C 4D 9S 5H KS clear show mismatch fix:P1:7H clear 2D 8C 3C show")
    assert felt.coups == [BANKER_NATURAL, PLAYER_NATURAL]


def test_voiding_a_queried_result_spares_the_card_drawn_since():
    assert Felt().do(f"{BANKER_NATURAL} mismatch KS void 2D 8C 3C").coups == [PLAYER_NATURAL]


def test_void_during_a_queried_overdraw_must_say_which_coup():
    felt = Felt(live=True).do(f"{BANKER_NATURAL} KS void", after=0.5)
    assert (felt.alerts, felt.coups, len(felt.of("refused"))) == (["overdraw"], [BANKER_NATURAL], 1)


def test_undo_says_no_to_an_unclear_pass_and_spares_later_cards():
    felt = Felt().do("7H")
    felt.give(UNCLEAR)
    assert felt.do("4D undo 9S 5H").coups == [BANKER_NATURAL]


def test_no_card_answers_the_unclear_pass_and_not_an_earlier_unread_one():
    felt = Felt("table").do("? 4D")
    felt.give(UNCLEAR)
    assert felt.do("key:none 9S 5H show key:7H").coups == [BANKER_NATURAL]


def test_a_coup_undone_before_a_new_shoe_returns_its_stakes():
    felt = Felt().do(
        f"bet:1:banco:100 {BANKER_NATURAL} undo undo undo undo new bet:2:punto:50 {PLAYER_NATURAL}"
    )
    calls = [
        [(line["seat"], line["action"], line["amount"]) for line in e["call"]] for e in felt.of("settlement")
    ]
    assert calls == [[(1, "pay", "95")], [(1, "collect", "95")], [(2, "pay", "50")]]


def test_undo_does_not_cross_a_result_that_ended_the_shoe():
    assert Felt().do("cut 7H 4D 9S ? 2C 2D 2H 2S key:5H undo key:4H").coups == [BANKER_NATURAL]


def test_undo_cannot_bring_back_a_result_whose_void_let_the_next_coup_close():
    felt = Felt().do(f"{BANKER_NATURAL} mismatch {PLAYER_NATURAL} void:last undo")
    assert (felt.coups, len(felt.view.results), len(felt.of("refused"))) == ([PLAYER_NATURAL], 1, 1)


def test_a_shoe_has_one_cut_card():
    felt = Felt().do("7H ? cut")
    felt.give(i.Drawn(None, cut_card=True))
    assert felt.alerts == ["unreadable"]
    assert Felt().do("7H ? key:none cut ?").alerts == ["unreadable"]


def test_a_late_press_of_cut_settles_the_pass_once_the_hands_are_confirmed():
    felt = Felt().do("7H ? 4D 9S 5H cut")
    assert (felt.alerts, felt.coups) == (["check-hands"], [])
    assert felt.do("show").coups == [BANKER_NATURAL]


def test_show_confirms_only_hands_that_are_on_display():
    felt = Felt(live=True).do("7H 4D").restart()
    felt.give(i.Fault("camera"))
    felt.do("show").give(i.Fault("camera", active=False))
    assert felt.alerts == ["resumed"]


@pytest.mark.parametrize(
    ("words", "attempt"),
    [
        ("KH 9S 8D", "remove:1"),
        ("8H 9H TH JH QH KH", "new"),
        ("AS 9D 2H 4D 2S 2C show", "fix:P1:7H"),
        ("AS 9D 2H 4D 2S 2C show", "undo"),
    ],
)
def test_what_could_show_a_card_or_hide_a_switch_needs_a_supervisor(words, attempt):
    felt = Felt("table", burn="value").do(words)
    before = felt.table.play
    assert felt.do(attempt, supervisor=False).of("refused")[0]["supervisor"]
    assert felt.table.play == before
    assert len(felt.do(attempt).of("override")) == 1


@pytest.mark.parametrize(
    "words",
    ["7H 4D {}S 2H insert:P3:2D", "AH KD 7S 3H show {}S 9D fix:P2:2H:last"],
)
def test_mending_tells_nothing_of_a_face_down_card(words):
    first, second = (Felt("table").do(words.format(rank)) for rank in "89")
    assert (first.events, first.views) == (second.events, second.views)


def test_mended_cards_are_shown_for_confirmation():
    view = Felt(live=True).do("7C 4D 9S").restart().do("fix:P1:7H insert:B2:5H").view
    assert (view.player.cards, view.banker.cards, view.winner) == (("7H", "9S"), ("4D", "5H"), None)


def test_a_second_mend_that_takes_the_next_coups_card_is_confirmed_too():
    felt = Felt().do(f"{BANKER_NATURAL} KS 2D mismatch fix:P1:7D:last fix:B2:KH clear")
    assert (felt.alerts, felt.coups) == (["check-hands"], [])


def test_undo_after_a_confirmation_takes_back_the_card():
    felt = Felt(live=True).do("7H 4D 9S").restart().do("4H show undo 5H")
    assert felt.coups == [BANKER_NATURAL]


@pytest.mark.parametrize(
    ("old", "new"), [(b'"mismatch"', b'"later"'), (b'"showing"', b'"later":1,"showing"')]
)
def test_a_state_from_a_later_release_is_refused_and_not_trimmed(old, new):
    felt = Felt().do("7H mismatch")
    with pytest.raises(InputError, match="Upgrade"):
        checkpoint.restore(checkpoint.save(felt.table).replace(old, new), felt.rules)


def test_the_names_under_which_journals_store_inputs_still_exist():
    stored = """
        Drawn card travel cut_card foreign, Show, Cut, NewShoe, Undo, Key cards, Mend action place card last,
        Void last, Clear kind, Report kind place, Fault kind device detail active, NoBet, ChangeDealer name,
        PlaceBet seat bet amount, SettleCommission seat amount, LeaveSeat seat, PassShoe seat,
        Start live clean run, BurnCard place, OpenBets, CloseBets by_countdown
    """
    fields = {kind.__name__: {f.name for f in dataclasses.fields(kind)} for kind in typing.get_args(i.Input)}
    for name, *names in map(str.split, stored.split(",")):
        assert fields[name] >= set(names)


def test_last_and_no_bet_mark_the_coup_on_show():
    felt = Felt().do(f"{BANKER_NATURAL} cut nobet")
    assert (felt.view.last_coup, felt.view.no_bet, felt.view.next_is_last) == (False, False, True)
    assert (felt.do("KS").view.last_coup, felt.view.no_bet, felt.view.next_is_no_bet) == (True, True, False)


def test_a_new_shoe_sets_a_carried_card_aside():
    felt = Felt("table").do(f"{BANKER_NATURAL} QD clear show new {PLAYER_NATURAL} show")
    assert (list(felt.standing), len(felt.of("burn"))) == ([(1, 1), (2, 1)], 1)


@pytest.mark.parametrize("mode", ["assist", "table"])
def test_a_missed_card_added_after_a_result_opens_the_next_coup(mode):
    felt = Felt(mode).do(f"{BANKER_NATURAL} show").do("insert:5:KS 2D 8C 3C show", supervisor=False)
    assert (felt.coups, felt.of("void")) == ([BANKER_NATURAL, PLAYER_NATURAL], [])
