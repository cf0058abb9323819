"""Irregular coups: results that stay, seen cards, and money that follows its coup."""

import pytest

from smartshoe.outputs.display_text import sign, two_lines, wordings
from smartshoe.outputs.terminal.lines import money_calls, step_line
from smartshoe.table import inputs as i
from tests.table.felt import BANKER_NATURAL, PLAYER_NATURAL, Felt

A, B = f"{BANKER_NATURAL} show", f"{PLAYER_NATURAL} show"
SHORTENED = "2h 7s 3d Kc show 4h show fix:P2:4d clear"


def pole(felt):
    return two_lines(felt.view, [], "en")


def pay_list(felt):
    return [line["words"] for line in felt.view.seats["plain"]]


def said(felt):
    return [line.strip() for event in felt.events for line in money_calls(event)]


@pytest.mark.parametrize(
    ("language", "note"), [("en", "PQAA BQT9 NEXT NOBET"), ("zh", "闲QAA 庄QT9 下局免注")]
)
def test_a_result_that_is_to_be_paid_is_never_marked_no_bets(language, note):
    felt = Felt("assist").do("qs qd ac th ah 9c nobet")
    assert two_lines(felt.view, [], language)[1] == note


@pytest.mark.parametrize(
    ("after_cut", "marks"), [("one-more", ["CUT", "CUT", "LAST"]), ("finish", ["LAST", "LAST"])]
)
def test_the_cut_card_is_marked_as_soon_as_it_is_pressed(after_cut, marks):
    felt = Felt("assist", after_cut=after_cut)
    for words, mark in zip(("7H cut", "4D 9S 5H", "2S"), marks, strict=False):
        assert {"CUT", "LAST"} & {*pole(felt.do(words))[0].split()} == {mark}


def test_a_void_meant_for_cards_drawn_after_the_shoes_end_spares_its_last_result():
    felt = Felt("table", after_cut="finish").do(f"cut {A} 2H 3H void")
    assert (felt.of("void"), felt.alerts) == ([], ["shoe-ended"])
    assert len(felt.do("void:last").of("void")) == 1


def test_a_result_that_a_correction_shortens_rests_on_show():
    felt = Felt("table").do(SHORTENED)
    assert pole(felt) == ("BANKER WINS 7-6 +1", "P24 B7K NEXT NO BETS")
    assert step_line(felt.view).endswith("NO BETS ON THE NEXT | 1 waiting")
    assert felt.restart(live=False, clean=True).do("show").view.winner == "banker"
    assert pole(felt.do("9S"))[0] == "DEAL PLAYER NO BETS"
    assert (sign(felt.view, "en")[0], wordings(felt.view, "en")[-1]) == ("TO P NO BETS", "NOBET")


@pytest.mark.parametrize("late", ["4h", "4h show", "4h 5c show"])
def test_cards_drawn_while_show_waits_are_an_overdraw(late):
    felt = Felt("table").do(f"bet:1:banco:100 2h ? 3d Kc show {late} key:9s")
    assert (felt.alerts, felt.coups) == (["overdraw"], [])
    assert felt.do("clear").view.headline() == "BANKER WINS 9-5"
    assert pay_list(felt) == ["Seat 1, Banker 100: pay 95 (commission 5 deducted)"]
    assert (felt.view.unplaced, felt.view.betting_open) == (len(late.replace("show", "").split()), True)


@pytest.mark.parametrize(
    ("mode", "words", "waiting"),
    [
        ("assist", "7H 4D 9S ? KS 2D key:5H", 2),
        ("assist", "cut 7H 4D 9S ? KS 2D key:5H", 2),
        ("assist", "7H 4D 9S 4H KS 2D fix:B2:5H:last", 2),
        ("table", "7H 4D 9S 4H show KS 2D fix:B2:5H:last", 2),
    ],
)
def test_cards_that_were_out_before_a_result_wait_behind_it(mode, words, waiting):
    felt = Felt(mode).do(words)
    assert (felt.view.headline(), felt.view.unplaced, felt.view.phase) == (
        "BANKER WINS 9-6",
        waiting,
        "result",
    )
    assert (felt.do("8C").view.winner, felt.view.phase) == (None, "dealing")
    assert felt.do("3C show").coups == [BANKER_NATURAL, PLAYER_NATURAL]


@pytest.mark.parametrize(
    ("house", "opening", "rest"),
    [
        ({}, "2h 3d 3c Kd show 9c Ah show fix:P2:6c clear", "Ks Qs show"),
        ({"face_up": True}, "8h 2d Ks 3c 9d clear show", "4c Kh 2s show"),
        ({}, "8h 2d Ks 3c show bet:2:tie:5 9d exposed clear nobet", "4c Kh 2s show"),
        ({}, "8h 2d Ks 3c show bet:2:tie:5 9d exposed nobet clear", "4c Kh 2s show"),
        ({}, "8h 2d Ks 3c show bet:2:tie:5 9d 4c Kh exposed:P1 clear", "2s show"),
        ({}, "8h 2d Ks 3c 9d 4c clear show exposed:2 clear", "Kh 2s show"),
        ({}, "2h 7s 3d Kc 9d show undo fix:P2:4d clear show", "4c Kh 2s show"),
        ({}, "8h 2d Ks 3c 9d clear show 4c Kh 2s show undo undo undo undo", "4c Kh 2s show"),
    ],
)
def test_a_coup_that_opens_with_a_seen_card_takes_no_bets(house, opening, rest):
    felt = Felt("table", **house).do(opening)
    entered = felt.view.seats["bets"]
    assert (felt.of("refused"), felt.view.no_bet or felt.view.next_is_no_bet) == ([], True)
    assert len(felt.do(f"bet:1:punto:5000 {rest}").of("refused")) == 1
    assert (felt.standing[1, 2]["no_bet"], felt.of("settlement"), felt.view.seats["bets"]) == (
        True,
        [],
        entered,
    )
    assert not felt.do(A).standing[1, 3]["no_bet"]


@pytest.mark.parametrize("remedy", ["burn", "burn:P1", "fix:P2:3d show"])
def test_bets_are_taken_again_once_the_seen_card_is_gone(remedy):
    felt = Felt("table").do(f"{SHORTENED} {remedy} bet:1:banco:100 {A}")
    assert [event["no_bet"] for event in felt.of("no-bet")] == [True, False]
    assert pay_list(felt) == ["Seat 1, Banker 100: pay 95 (commission 5 deducted)"]


def test_any_card_can_be_exposed_or_burned():
    assert Felt("table", exposed="burn").do("7H QD 4D 9S exposed:B1 clear 5H show").coups == [BANKER_NATURAL]
    assert not Felt("table").do("7H 4D 9S exposed:B1 clear 5H show").of("coup")[0]["no_bet"]
    felt = Felt("table").do("burn QC 7H QD 4D burn:2 9S JS burn 5H show")
    assert (felt.coups, [event["card"] for event in felt.of("burn")]) == ([BANKER_NATURAL], [None] * 3)


@pytest.mark.parametrize(
    ("house", "words", "attempt"),
    [
        ({}, "4C KH 9C 2H show", "void"),
        ({}, "4C KH 9C 2H show undo", "void"),
        ({}, f"{A} undo undo undo undo undo", "new"),
        ({}, "4C KH exposed clear", "void"),
        ({}, "4C", "burn"),
        ({"face_up": True}, "9C", "void"),
        ({"face_up": True}, "9C", "undo"),
    ],
)
def test_a_croupier_cannot_cancel_a_hand_that_has_been_seen(house, words, attempt):
    felt = Felt("table", **house).do(words)
    assert felt.do(attempt, supervisor=False).of("refused")[0]["supervisor"]
    assert len(felt.do(attempt).of("refused")) == 1


def test_a_croupier_may_void_hidden_cards():
    assert len(Felt("table").do("4C KH 9C 2H void", supervisor=False).of("void")) == 1


def test_a_bet_on_a_coup_that_is_dealt_again_is_that_coups():
    felt = Felt().do("9H void undo undo bet:1:banco:100 2H 9D 3S KC 9S 2C KD 3H")
    assert [(event["number"], event["call"][0]["action"]) for event in felt.of("settlement")] == [(1, "pay")]


def test_a_voided_no_bet_coup_leaves_the_bets_standing():
    felt = Felt().do("bet:1:banco:100 nobet 9H void undo 2D KS 3C")
    assert (felt.of("settlement"), len(felt.view.seats["bets"])) == ([], 1)


def test_a_settled_coups_bets_cannot_be_changed_by_undoing_its_cards():
    felt = Felt().do(f"bet:1:banco:100 {BANKER_NATURAL} undo undo undo undo bet:1:banco:0 bet:2:tie:5")
    assert ["still stand" in event["text"] for event in felt.of("refused")] == [True, True]


def test_a_correction_gives_the_plain_settlement_and_the_difference_beside_it():
    felt = Felt("table").do(f"bet:1:banco:175 {A} mismatch")
    assert pay_list(felt) == []
    tie = "Seat 1, Banker 175: stand-off. If Banker 9-6 was paid: collect 166.25"
    assert pay_list(felt.do("fix:P2:2S clear")) == [tie]
    assert pay_list(felt.do("fix:B2:4H")) == [
        "Seat 1, Banker 175: collect 175. If Banker 9-6 was paid: collect 341.25"
    ]
    assert pay_list(felt.do("KS")) == []


def test_undo_and_show_leaves_the_amount_due():
    assert pay_list(Felt("table").do(f"bet:1:punto:50 {A} undo show")) == [
        "Seat 1, Player 50: collect 50. If Banker 9-6 was paid: nothing more"
    ]


def test_a_player_dealt_table_says_who_has_the_shoe_and_answers_each_input():
    felt = Felt("table", money={"player_dealt": True, "commission_taken": "marked"})
    assert pole(felt.do("pass:4 bet:4:100 bet:9:punto:20")) == ("DEAL PLAYER SEAT 4", "P TO SEAT 9")
    assert pole(felt.do(BANKER_NATURAL)) == ("PRESS SHOW SEAT 4", "P## B## P TO SEAT 9")
    assert "seat 4 has the shoe | Player's cards to seat 9" in step_line(felt.view)
    felt.do(f"show settle:4:2 cut {B}")
    assert said(felt) == [
        "The shoe passes from seat 1 to seat 4",
        "Seat 4 bets 100 on Banker",
        "Seat 9 bets 20 on Player",
        "Seat 9, Player 20: collect 20",
        "Seat 4, Banker 100: pay 100, mark 5 commission",
        "Seat 4 pays 2 of commission, and owes 3",
        "The shoe passes from seat 4 to seat 9",
        "Commission to settle at the end of the shoe: seat 4 owes 3",
    ]


def test_the_next_holder_is_shown_under_a_result():
    assert pole(Felt("table", money={"player_dealt": True}).do(B)) == (
        "PLAYER WINS 8-5 NAT",
        "PK8 B23 SEAT 2",
    )


def test_no_stake_reaches_the_public_view():
    felt = Felt(money={"maximum": 500, "commission_taken": "marked"})
    felt.do(f"bet:1:banco:460 bet:2:punto:777 {BANKER_NATURAL} leave:1")
    assert len(felt.of("refused")) == 2
    assert not any(amount in str(view.as_json()) for view in felt.views for amount in ("460", "777", "23"))


def test_a_coup_keeps_its_round_and_is_final_when_the_next_one_closes():
    felt = Felt("table").do(A).restart(live=False).do(f"fix:P1:6H {B} new 7H void")
    told = [(e["event"], e["round"]) for e in felt.events if "round" in e]
    first, second, third = dict.fromkeys(name for _, name in told)
    assert told == [
        *((kind, first) for kind in ("coup", "void", "coup", "final")),
        ("coup", second),
        ("final", second),
        ("void", third),
    ]


@pytest.mark.parametrize(("follows", "renamed"), [(None, False), (("old", 9), True)])
def test_a_new_stream_gives_the_open_coup_a_new_round_and_the_last_keeps_its_own(follows, renamed):
    felt = Felt("table", round_control=True).do(f"open close {A} open")
    [start, *_] = felt.give(i.Start(run="again", stream="new", follows=follows, build={"version": "9"}))
    felt.do(f"close {A}")
    assert (start["stream"], start["build"]) == ("new", {"version": "9"})
    assert start["follows"] == (follows and {"stream": "old", "seq": 9})
    first, second = (coup["round"] for coup in felt.of("coup"))
    assert felt.of("final")[0]["round"] == first
    assert (second != felt.of("bets-open")[1]["round"]) == renamed


def test_round_control_takes_bets_only_between_the_two_calls():
    felt = Felt("table", round_control=True).do(f"bet:1:tie:5 open bet:2:tie:5 close bet:3:tie:5 {A}")
    assert [event["text"] for event in felt.of("refused")] == ["Bets are not open yet", "No more bets"]
    assert [e["event"] for e in felt.events if "round" in e] == ["bets-open", "no-more-bets", "coup"]
    assert len({e["round"] for e in felt.events if "round" in e}) == 1
    assert "round_control" in Felt().do("open").of("refused")[0]["text"]


@pytest.mark.parametrize("face_up", [False, True])
def test_a_card_drawn_while_bets_are_open_stops_play(face_up):
    felt = Felt("table", round_control=True, face_up=face_up).do("open 7H close")
    assert (felt.alerts, felt.of("draw"), felt.view.betting_open) == (["early-card"], [], False)
    assert felt.do("clear 4D 9S 5H show").of("coup")[0]["no_bet"] is face_up
    assert felt.do("open QD burn").view.betting_open


def test_the_countdown_closes_the_bets_and_so_does_a_restart():
    felt = Felt("table", round_control=True, betting_seconds=10).do("open bet:1:tie:5 bet:2:tie:5")
    assert felt.do("bet:3:tie:5", after=5).of("refused")[0]["text"] == "No more bets"
    assert (felt.do(A).coups, felt.of("alert")) == ([BANKER_NATURAL], [])
    assert felt.do("open").restart(live=False, clean=True).view.no_more_bets


def test_show_with_three_cards_says_why_nothing_happens():
    felt = Felt("table").do("7H 4D 9S show")
    assert (felt.view.notice, pole(felt)[1]) == (
        "Show needs four cards, and only 3 are out",
        "ONLY 3 OF 4 CARDS",
    )


@pytest.mark.parametrize(("burn", "burned"), [(0, ""), (2, "QD QC")])
def test_the_dealer_changes_while_a_card_waits(burn, burned):
    felt = Felt("table", dealer_burn=burn).do(
        f"{BANKER_NATURAL} KS clear show dealer:Bo {burned} 2D 8C 3C show"
    )
    assert (felt.coups, felt.of("coup")[1]["dealer"]) == ([BANKER_NATURAL, PLAYER_NATURAL], "Bo")
