import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smartshoe.config.school import SchoolSettings
from smartshoe.errors import InputError
from smartshoe.game.cards import DECK
from smartshoe.inputs.typed import parse_word
from smartshoe.school.dealing import machine
from smartshoe.school.dealing.session import open_training
from smartshoe.school.dealing.telling import view_of
from smartshoe.school.records import SchoolRecords
from smartshoe.school.roll import Trainee
from smartshoe.table import inputs as i
from smartshoe.table.house import Rules
from smartshoe.table.view import HandView
from smartshoe.table.words import Step
from tests.school import oracle

RULES = Rules(mode="training")
TYPED = i.Sender("typed")
CARDS = [str(card) for card in DECK]
SIX = st.lists(st.sampled_from(CARDS), min_size=6, max_size=6)


class Bench:
    """The machine alone, with each input a second after the last."""

    def __init__(self, style="practice", **settings):
        self.school = SchoolSettings(style=style, **settings)
        self.station, self.events, self.views, self.now = machine.first_station(self.school), [], [], 0

    def do(self, *inputs):
        for each in inputs:
            for happened in [parse_word(w, True) for w in each.split()] if isinstance(each, str) else [each]:
                self.now += 1
                for moment in machine.step(RULES, self.school, self.station, happened, TYPED, self.now):
                    self.station = moment.state
                    self.events += moment.events
                    self.views.append(view_of(RULES, self.school, moment.state))
        return self

    @property
    def view(self):
        return self.views[-1]

    @property
    def text(self):
        return self.view.training["text"]

    def told(self, kind, field):
        return [event[field] for event in self.events if event["event"] == kind]


@given(SIX, st.sampled_from(["guided", "practice"]))
def test_a_coup_dealt_rightly_is_timed_and_has_no_mistake(cards, style):
    words = oracle.faultless(cards)
    bench = Bench(style).do(*words)
    assert bench.told("mistake", "error") == []
    assert bench.told("coup", "winner") == words[-1:]
    assert (bench.view.training["right"], bench.view.training["seconds"]) == (1, len(words) - 1)


@given(SIX)
def test_doing_as_the_guide_says_deals_the_coup_rightly(cards):
    bench, shoe, words = Bench("guided").do(i.Start()), iter(cards), []
    while not bench.view.winner:
        order = bench.text.splitlines()[-1]
        call = re.fullmatch(r"Call (?:a )?(\w+)\.", order)
        words.append(call[1].lower() if call else "stand" if "say stand" in order else next(shoe))
        bench.do(words[-1])
    assert words == oracle.faultless(cards)


@pytest.mark.parametrize(
    ("words", "errors", "player", "banker"),
    [
        ("6h 7d Ks Qs 2c banker", ["Drew a card, but Player 6 stands"], "6H KS", "7D QS"),
        ("6h 4d Ks Qs 5c banker", ["Drew a card, but Player 6 stands"], "6H KS", "4D QS 5C"),
        ("2h 3d 2s Ks 8d 5h banker", ["Drew a card, but Banker 3 stands against an 8"], "2H 2S 8D", "3D KS"),
        ("4h 9d Ks Qs 5c banker", ["Drew a card over a natural"], "4H KS", "9D QS"),
        ("4h 9d Ks Qs stand 5c banker", ["Drew a card over a natural"], "4H KS", "9D QS"),
        ("4h 7d Ks Qs banker 5c player", ["Called the result, but Player 4 draws"], "4H KS 5C", "7D QS"),
        ("4h 7d Ks Qs stand 5c player", ["Gave no card, but Player 4 draws"], "4H KS 5C", "7D QS"),
        ("7h 7d Ks Qs player", ["Called Player when it was a tie"], "7H KS", "7D QS"),
        ("7h 7d Ks Qs stand stand 2c tie", ["Drew a card when the coup was complete"], "7H KS", "7D QS"),
        ("7h 7d tie Ks Qs tie", ["Called the result before four cards were dealt"], "7H KS", "7D QS"),
        ("7h 7d Ks Qs show show show tie tie show", [], "7H KS", "7D QS"),
    ],
)
def test_practice_explains_a_mistake_and_plays_on_to_the_true_result(words, errors, player, banker):
    bench = Bench().do(words)
    assert bench.told("mistake", "error") == errors
    assert (bench.view.player.cards, bench.view.banker.cards) == (
        tuple(player.split()),
        tuple(banker.split()),
    )
    assert bench.view.winner == oracle.winner(player.split(), banker.split())
    assert (bench.view.training["right"], bench.view.training["coups"]) == (not errors, 1)
    assert [mark.error for mark in bench.station.lesson.marks if mark.error] == errors


def faceless(bench):
    """Everything that was shown or said, but for the faces of the cards."""

    def blank(hand):
        return HandView(("x",) * len(hand.cards), hand.total)

    views = [replace(view, player=blank(view.player), banker=blank(view.banker)) for view in bench.views]
    return views, [event | {"card": None} for event in bench.events]


@given(SIX, SIX)
def test_practice_gives_nothing_away_before_the_trainee_decides(one, other):
    assert faceless(Bench().do(*one[:4])) == faceless(Bench().do(*other[:4]))


def test_nor_at_bankers_turn_or_before_the_call():
    draws, stands = Bench().do("2h 3d 2s Ks 7d"), Bench().do("2h 3d 2s Ks 8d")
    assert faceless(draws) == faceless(stands)
    assert faceless(Bench().do("7h 6d Ks Qs stand stand")) == faceless(Bench().do("6h 7d Ks Qs stand stand"))


@given(st.lists(st.sampled_from(["card"] * 6 + ["stand", "player", "tie", "undo", "void", "?"]), max_size=40))
def test_an_exam_shows_the_same_whatever_the_cards_until_it_ends(moves):
    def sit(seed):
        rng = Random(seed)
        return Bench("exam").do(i.Start(), *(rng.choice(CARDS) if move == "card" else move for move in moves))

    assert faceless(sit(1)) == faceless(sit(2))


def test_an_exam_ends_at_its_length_with_each_mistake_and_cannot_be_undone():
    bench = Bench("exam", exam_coups=2).do("7h 7d Ks Qs tie", "6h 4d Ks Qs 5c Kc banker")
    assert bench.text.splitlines()[:2] == [
        "Fail: 50% right (mark 95%).",
        "1 of 2 coups without a mistake, at about 5.0 s each.",
    ]
    # Banker's draw against the 5 on the felt is not a second mistake.
    assert [line[:40] for line in bench.text.splitlines()[2:]] == ["Coup 2: Drew a card, but Player 6 stands"]
    assert bench.told("coup", "winner") == []
    assert len(bench.do("undo 7h").told("refused", "text")) == 2
    assert bench.view.training["passed"] is False
    assert bench.do("new", *["7h 7d Ks Qs tie"] * 2).view.training["passed"] is True


def test_an_exams_call_is_judged_on_the_totals_as_dealt():
    def errors(words):
        return Bench("exam", exam_coups=1).do(words).text.splitlines()[2:]

    # Player has 5 and Banker 4, although by the rules Player stood on 6 and Banker is owed a card.
    drew = "Coup 1: Drew a card, but Player 6 stands"
    assert errors("6h 2d Ks 2c 9d stand banker") == [drew, "Coup 1: Called Banker when Player had won"]
    assert errors("6h 2d Ks 2c 9d stand player") == [drew]


@given(SIX, st.booleans(), st.booleans(), st.sampled_from(["player", "banker", "tie"]))
def test_whatever_is_drawn_in_an_exam_the_call_is_marked(cards, player_draws, banker_draws, called):
    player, banker = (
        [cards[0], cards[2], *cards[4:5] * player_draws],
        [cards[1], cards[3], *cards[5:] * banker_draws],
    )
    thirds = [hand[2] if hand[2:] else "stand" for hand in (player, banker)]
    marks = Bench("exam").do(*cards[:4], *thirds, called).station.lesson.marks
    assert [mark.right for mark in marks if mark.topic == "winner"] == [
        called == oracle.winner(player, banker)
    ]


WRONG_CALL = "Called Player when it was a tie"


@pytest.mark.parametrize(
    ("words", "verdict", "incidents"),
    [
        ("7h 7d Ks Qs player undo tie", "Pass (1 undone).", [("undone", 1, WRONG_CALL)]),
        ("7h 7d Ks Qs player void 7h 7d Ks Qs tie", "Pass (1 voided).", [("voided", 1, WRONG_CALL)]),
        ("7h 7d Ks Qs player fix:P1:8h", "Pass (1 corrected).", [("corrected", 1, WRONG_CALL)]),
        (
            "7h 7d Ks Qs 2c void 7h 7d Ks Qs tie",
            "Pass (1 voided).",
            [("voided", 1, "Drew a card, but Player 7 stands")],
        ),
        ("7h 7d Ks Qs tie 5c undo", "Pass (1 undone).", [("undone", 2, "")]),
        ("7h ? key:7d Ks Qs tie", "Pass.", []),
    ],
)
def test_what_was_undone_voided_or_corrected_leaves_no_clean_pass(words, verdict, incidents):
    bench = Bench("exam", exam_coups=2).do(words, "7h 7d Ks Qs tie")
    assert (bench.text.splitlines()[0], list(bench.station.lesson.incidents)) == (verdict, incidents)


def test_an_exam_that_is_broken_off_is_not_passed():
    bench = Bench("exam").do("7h 7d Ks Qs tie end")
    assert (bench.view.training["passed"], bench.text.splitlines()[0]) == (None, "Not finished.")


@pytest.mark.parametrize("style", ["practice", "exam"])
@pytest.mark.parametrize("earlier", [0, 1])
def test_a_lesson_that_ends_in_mid_coup_tells_that_coups_mistakes(style, earlier):
    bench = Bench(style).do("7h 7d Ks Qs tie " * earlier, "4h 7d Ks Qs stand end")
    assert (bench.view.step, bench.view.number) == (Step.SHOE_ENDED, earlier + 1)
    assert bench.text.splitlines()[-1] == f"Coup {earlier + 1}: Gave no card, but Player 4 draws"
    assert bench.view.training["asked"] == earlier


def test_moves_behind_an_unread_card_wait_for_it():
    bench = Bench().do("7h ? Ks Qs tie 9h 2d Ks Qs player 5c")
    assert (bench.view.step, bench.view.alerts[0].subject, bench.view.unplaced) == (Step.STOPPED, "B1", 7)
    assert bench.told("coup", "winner") == []
    bench.do("key:7d")
    assert bench.told("coup", "winner") == ["tie", "player"]
    assert bench.told("training", "seconds") == [None, 4]
    assert (bench.view.player.cards, bench.view.number, bench.view.alerts) == (("5C",), 3, ())


@pytest.mark.parametrize(
    "words",
    [
        "7h 7d Ks 2s player fix:B2:Qs undo undo fix:B2:Qs tie",
        "7h 7d Ks 2s tie fix:B2:Qs",
        "7h 7d 5c undo Ks Qs tie",
        "7h 7d 5c Ks remove:P2 Qs tie",
        "7h Ks Qs insert:B1:7d tie",
        "7h ? key:none 7d ? cut ? key:Ks+Qs tie",
        "7h pushback 7d Ks Qs tie",
        "2h 2d void 7h 7d Ks Qs tie",
        "9h 7d Ks Qs tie void 7h 7d Ks Qs tie",
        "7h 2d Ks Qs stand tie insert:B3:5c",
        "2h 7d Ks Qs stand tie insert:P3:5c",
        "2h 7d Ks Qs 5c tie fix:P1:7h remove:5",
    ],
)
def test_the_shoes_mistakes_are_mended_and_not_held_against_the_trainee(words):
    bench = Bench().do(words)
    assert bench.told("refused", "text") == []
    assert (bench.view.winner, bench.view.training["right"], bench.view.training["coups"]) == ("tie", 1, 1)
    assert len(bench.told("coup", "winner")) - sum(bench.told("void", "announced")) == 1


def test_the_last_coup_is_mended_after_the_next_has_begun_and_that_one_keeps_its_decisions():
    bench = Bench().do("7h 7d Ks 2s tie  6h 4d Ks Qs stand  fix:B2:Qs:last  2c tie")
    assert bench.told("coup", "winner") == ["banker", "tie", "tie"]
    assert (bench.view.banker.cards, bench.view.training["right"]) == (("4D", "QS", "2C"), 2)


def test_a_fifth_card_that_was_missed_around_a_stand_must_be_given_a_hand():
    bench = Bench("exam").do("6h 2d Ks 2c stand insert:5:3d")
    assert ("P3 or B3" in bench.view.notice, bench.view.player.cards) == (True, ("6H", "KS"))


def test_each_input_leaves_another_state_for_a_page_to_name():
    bench = Bench()
    seen = [bench.do(words).view.training["seen"] for words in ("7h 7d Ks Qs tie", "end", "dealer:Bo", "end")]
    assert seen == [5, 6, 7, 8]


def test_a_second_call_is_told_that_the_coup_is_over():
    bench = Bench().do("tie 7h 7d Ks Qs tie tie")
    assert bench.told("refused", "text") == [
        "Deal the cards first",
        "That coup has been called. Deal the next",
    ]


def test_a_card_that_may_have_gone_back_is_asked_about():
    bench = Bench().do(i.Drawn(DECK[0], travel="unclear"))
    assert bench.view.alerts[0].kind == "unclear"
    assert bench.do("clear").view.player.cards == ("AS",)


def test_no_result_is_given_while_the_shoe_may_have_missed_a_card():
    bench = Bench().do("7h 7d Ks Qs", i.Report("check-hands"), "tie")
    assert bench.told("coup", "winner") == []
    assert bench.do("show tie").view.winner == "tie"


ANY = [
    *CARDS[:13] * 3, *["stand", "player", "banker", "tie"] * 2, "?", "key:7d", "key:none", "undo", "void",
    "void:last", "clear", "cut", "new", "begin", "end", "fix:P1:9h", "insert:P3:2c", "remove:B1", "nobet",
    "insert:B3:4d", "fix:B1:8c:last", "remove:P2:last", "mismatch", "pushback", "key:7d+8s",
]  # fmt: skip


@pytest.mark.parametrize("style", ["guided", "practice", "exam"])
def test_whatever_is_pressed_no_wrong_result_is_shown(style):
    bench = Bench(style, exam_coups=3).do(*Random(1).choices(ANY, k=4000))
    results = [view for view in bench.views if view.winner]
    assert bool(results) == (style != "exam")
    for view in results:
        player, banker = view.player.cards, view.banker.cards
        cards = [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]]
        words = oracle.faultless([*cards, "AS", "AS"])
        assert [word for word in words if word != "stand"] == [*cards, view.winner]


def deal(session, words):
    return [event for word in words.split() for event in session.submit(parse_word(word, True), TYPED)]


def test_each_coup_is_stored_at_once_and_follows_corrections(tmp_path, clock):
    path = tmp_path / "kept.db"
    with (
        open_training(RULES, SchoolSettings(trainee="Ana", records=path), clock) as session,
        SchoolRecords(path) as kept,
    ):

        def coups(name):
            return [[m.right for m in taken.marks if m.topic == "dealing"] for taken in kept.sittings(name)]

        deal(session, "7h 7d Ks Qs tie  7h 7d Ks 2s tie")
        assert coups("Ana") == [[True, False]]
        deal(session, "fix:B2:Qs")
        assert coups("Ana") == [[True, True]]
        deal(session, "void dealer:Li 7h 7d Ks Qs player")
        assert (coups("Ana"), coups("Li")) == ([[True]], [[False]])


def test_an_exam_is_resumed_after_the_station_stops_but_not_after_it_is_ended(tmp_path):
    school = SchoolSettings(trainee="Ana", style="exam", exam_coups=3, records=tmp_path / "kept.db")
    with open_training(RULES, school) as session:
        deal(session, "7h 7d Ks Qs player  2h void  7h 7d Ks Qs tie  4h 4d")
    with open_training(RULES, school, resume=True) as session:
        assert (session.view.number, session.view.training["coups"]) == (4, 2)
        deal(session, "7h 7d Ks Qs tie")
        verdict, _, mistake = session.view.training["text"].splitlines()
        assert verdict == "Fail: 66% right (mark 95%) (1 voided, 1 interrupted)."
        assert mistake == f"Coup 1: {WRONG_CALL}"
        deal(session, "new 7h 7d Ks Qs tie end")
        assert [taken.finished for taken in session.records.sittings("Ana")] == [True, False]
    with pytest.raises(InputError, match="no interrupted"):
        open_training(RULES, school, resume=True)


def test_stopping_the_station_does_not_wipe_out_the_open_coups_mistake(tmp_path):
    school = SchoolSettings(trainee="Ana", style="exam", exam_coups=1, records=tmp_path / "kept.db")
    with open_training(RULES, school) as session:
        deal(session, "6h 2d Ks 2c 9d")
    with open_training(RULES, school, resume=True) as session:
        deal(session, "7h 7d Ks Qs tie")
        (taken,) = session.records.sittings("Ana")
    assert taken.incidents == (("interrupted", 1, "Drew a card, but Player 6 stands"),)


def test_a_power_cut_does_not_wipe_out_the_open_coups_mistake(tmp_path):
    school = SchoolSettings(trainee="Ana", style="exam", exam_coups=1, records=tmp_path / "kept.db")
    after_the_cut = school.model_copy(update={"records": tmp_path / "cut.db"})
    with open_training(RULES, school) as session:
        deal(session, "6h 2d Ks 2c 9d")
        with closing(sqlite3.connect(school.records)) as db:
            db.execute("VACUUM INTO ?", (str(after_the_cut.records),))
        deal(session, "stand player")
        (finished,) = session.records.sittings("Ana")
    assert finished.incidents == ()
    with open_training(RULES, after_the_cut, resume=True) as session:
        deal(session, "7h 7d Ks Qs tie")
        (taken,) = session.records.sittings("Ana")
    assert taken.incidents == (("interrupted", 1, "Drew a card, but Player 6 stands"),)


def test_marks_follow_the_seated_trainee_through_a_new_namesake_and_a_renaming(tmp_path):
    school = SchoolSettings(trainee="Li", records=tmp_path / "kept.db")
    with SchoolRecords(school.records) as records:
        records.enrol([Trainee("Li", "", "Spring")])
        with open_training(RULES, school) as session:
            records.enrol([Trainee("Li", "", "Autumn")])
            deal(session, "7h 7d Ks Qs tie end")
            records.rename("Li (Spring)", None, None, "Summer")
            deal(session, "new 7h 7d Ks Qs tie end 7h 7d Ks Qs tie")
        sat = {person.label: len(records.sittings(person)) for person in records.roll().people}
    assert sat == {"Li (Autumn)": 0, "Li (Summer)": 3}


def test_a_lesson_goes_on_when_it_cannot_be_saved_and_is_saved_later(tmp_path, monkeypatch):
    def full(*_, **__):
        raise InputError("the disk is full")

    with open_training(RULES, SchoolSettings(records=tmp_path / "kept.db")) as session:
        with monkeypatch.context() as patch:
            patch.setattr(session.records, "keep", full)
            deal(session, "7h 7d Ks Qs tie")
        assert (session.view.winner, "disk is full" in session.view.notice) == ("tie", True)
        deal(session, "2h")
        assert len(session.records.sittings("Guest")) == 1
