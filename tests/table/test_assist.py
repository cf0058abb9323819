import pytest

from smartshoe.game.cards import Card
from smartshoe.table import inputs as i
from smartshoe.table.dealing import MOST_HELD
from tests.table.felt import BANKER_NATURAL, PLAYER_NATURAL, SIX_CARDS, Felt


def test_each_card_names_the_next_step():
    felt = Felt().do(SIX_CARDS)
    assert [view.headline() for view in felt.views] == [
        "CARD TO PLAYER",
        "CARD TO BANKER",
        "CARD TO PLAYER",
        "CARD TO BANKER",
        "PLAYER DRAWS",
        "BANKER DRAWS",
        "BANKER WINS 5-1",
    ]
    assert felt.view.player.cards == ("4C", "9C", "8D")
    assert felt.view.call == "Banker wins, 5 over 1."


def test_it_says_who_stands_and_why():
    view = Felt().do("KS 5D 6C QH").view
    assert view.headline() == "BANKER DRAWS"
    assert view.reasons == ("Player 6 stands", "Banker 5 draws when Player stands")


def test_an_unread_card_stops_play_and_later_cards_wait_in_order():
    felt = Felt().do(f"7H ? 9S 5H {SIX_CARDS} KS ? 8C 3C")
    assert (felt.coups, felt.alerts, felt.view.unplaced) == ([], ["unreadable"], 12)
    assert felt.view.alerts[0].subject == "B1"
    assert felt.do("key:4D").coups == [BANKER_NATURAL, SIX_CARDS]
    assert felt.do("key:2D").coups == [BANKER_NATURAL, SIX_CARDS, PLAYER_NATURAL]
    assert list(dict.fromkeys(view.headline() for view in felt.views if view.winner)) == [
        "BANKER WINS 9-6",
        "BANKER WINS 5-1",
        "PLAYER WINS 8-5",
    ]


def test_an_unread_card_has_no_default_answer():
    felt = Felt().do("7H ? 9S 5H clear")
    assert (felt.alerts, felt.coups, len(felt.of("refused"))) == (["unreadable"], [], 1)


@pytest.mark.parametrize(
    "words",
    [
        "7H ? 4D 9S 5H key:none",
        "7H ? 5H key:4D+9S",
        "7H 4D 2C undo 9S 5H",
        "7H 4D 9S 4H undo 5H",
        "7H 4S 9S fix:B1:4D 5H",
        "7H 4D 9S 4H fix:B2:5H",
        "7H 9S 5H insert:B1:4D",
        "7H 7H 4D remove:2 9S 5H",
        "7H 4D 9S insert:4:5H",
        "2C 3C void 7H 4D 9S 5H",
        "2C ? 3C 4C void 7H 4D 9S 5H",
        "KS 2D 8C 3C void 7H 4D 9S 5H",
        "7H 4D 9S 5H void undo",
        "7H 4D void undo 9S 5H",
        "7H 4D 9S 5H new undo",
        "7H 4D new 9S 5H",
        "7H 4D pushback undo 9S 5H",
        "7H ? cut 4D 9S 5H",
        "7H cut ? 4D 9S 5H",
    ],
)
def test_every_way_back_into_step(words):
    felt = Felt().do(words)
    assert felt.coups == [BANKER_NATURAL]
    assert not felt.view.stopped
    assert felt.view.headline() == "BANKER WINS 9-6"
    assert len(felt.view.results) == 1


def test_a_corrected_result_is_withdrawn_first_and_keeps_its_number():
    felt = Felt().do(f"{BANKER_NATURAL} fix:P2:2S")
    told = [(e["event"], e["number"], e.get("winner")) for e in felt.events if e["event"] in ("coup", "void")]
    assert told == [("coup", 1, "banker"), ("void", 1, None), ("coup", 1, "tie")]


def test_the_last_coup_can_be_corrected_while_the_next_is_open():
    felt = Felt().do("7H 4S 9S 5H KS 2D fix:B1:4D:last 8C 3C")
    assert felt.coups == [BANKER_NATURAL, PLAYER_NATURAL]


def test_a_correction_that_moves_cards_between_coups_is_confirmed_first():
    # A phantom closed the coup early, so its true last card seemed to open the next.
    felt = Felt().do("7H 4D 2C 9S 5H remove:P2:last")
    assert (felt.coups, felt.alerts) == ([], ["check-hands"])
    assert felt.do("show").coups == [BANKER_NATURAL]


def test_a_correction_that_leaves_a_card_over_is_an_overdraw():
    felt = Felt().do("7H 9S AH KS fix:P2:5H undo undo undo undo undo 7H 4D 9S KS 5C fix:B2:5H")
    assert (felt.coups, felt.alerts) == ([], ["overdraw"])
    assert felt.do("clear").coups == [BANKER_NATURAL]
    assert (felt.view.winner, felt.view.unplaced, felt.view.next_is_no_bet) == ("banker", 1, True)
    assert felt.do("2D").view.player.cards == ("5C",)


def test_undo_reaches_the_last_coup_and_no_further():
    felt = Felt().do(f"{BANKER_NATURAL} {PLAYER_NATURAL}" + " undo" * 6 + " fix:P1:2S void")
    assert felt.coups == [BANKER_NATURAL]
    assert len(felt.of("refused")) == 4


def test_a_card_straight_after_a_result_is_queried_only_with_a_live_camera():
    assert Felt().do(f"{BANKER_NATURAL} KS", after=0.5).alerts == []
    assert Felt(live=True).do(f"{BANKER_NATURAL} KS", after=2.1).alerts == []
    assert Felt(live=True, overdraw_seconds=0).do(f"{BANKER_NATURAL} KS", after=0.1).alerts == []
    felt = Felt(live=True).do(f"{BANKER_NATURAL} KS 2D", after=0.5)
    assert felt.alerts == ["overdraw"]
    assert felt.do("clear 8C 3C").coups == [BANKER_NATURAL, PLAYER_NATURAL]


def test_a_queried_card_can_be_burned():
    felt = Felt(live=True, overdraw="burn").do(f"{BANKER_NATURAL} QD KS", after=0.5).do("clear 2D 8C 3C")
    assert felt.coups == [BANKER_NATURAL, PLAYER_NATURAL]


@pytest.mark.parametrize(("answer", "rest"), [("clear", ""), ("key:none", "5H")])
def test_a_card_that_may_have_gone_back_is_asked_about(answer, rest):
    felt = Felt().do("7H 4D 9S")
    felt.give(i.Drawn(Card("5", "H"), travel="unclear"))
    assert (felt.alerts, felt.coups) == (["unclear"], [])
    assert felt.do(f"{answer} {rest}").coups == [BANKER_NATURAL]


def test_each_push_back_is_told_and_play_goes_on():
    felt = Felt().do("7H pushback pushback 4D")
    assert [alert["kind"] for alert in felt.of("alert")] == ["pushback", "pushback"]
    assert felt.do("9S 5H").alerts == []


def test_a_new_shoe_has_the_houses_burn():
    felt = Felt(burn=2).do(f"AS ? {BANKER_NATURAL} new ? ? {PLAYER_NATURAL}")
    assert list(felt.standing) == [(1, 1), (2, 1)]
    assert felt.coups == [BANKER_NATURAL, PLAYER_NATURAL]


def test_no_button_is_needed_after_the_last_coup():
    felt = Felt().do(f"cut {BANKER_NATURAL} {PLAYER_NATURAL}")
    assert list(felt.standing) == [(1, 1), (2, 1)]


def test_nothing_is_announced_after_an_unclean_restart_until_the_hands_are_confirmed():
    felt = Felt(live=True).do("7H 4D").restart().do("5H insert:P2:9S")
    assert (felt.alerts, felt.coups) == (["resumed"], [])
    assert felt.do("show", supervisor=False).coups == [BANKER_NATURAL]


def test_the_buttons_alone_can_void_a_resumed_coup():
    felt = Felt(live=True).do("2C 3C").restart().do(f"new {BANKER_NATURAL}", supervisor=False)
    assert list(felt.standing) == [(1, 2)]


def test_past_the_limit_of_waiting_cards_no_result_is_given():
    felt = Felt().do("? " + "KS " * (MOST_HELD + 1) + "key:9S")
    assert (felt.alerts, felt.coups) == (["check-hands"], [])
