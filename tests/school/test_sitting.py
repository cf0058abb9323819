from collections import Counter
from random import Random

import pytest

from smartshoe.config.school import SchoolSettings
from smartshoe.errors import InputError
from smartshoe.game.bets import MoneySettings
from smartshoe.school import recall, terminal
from smartshoe.school.drills.cards import CASES
from smartshoe.school.sitting import Sitting
from smartshoe.table.house import Rules
from tests.school import oracle


def key(question, right=True):
    return "sd"[oracle.banker_draws(question["banker"], question["third"]) == right]


def take(sitting, clock, wrong=lambda question: False, seconds=lambda question: 1):
    asked = []
    while not sitting.done:
        asked.append(question := sitting.ask())
        clock.now += seconds(question)
        sitting.answer(key(question, not wrong(question)))
    return asked


def case(question):
    return question["banker"], question["third"]


def test_a_slip_is_asked_again_and_is_not_marked(sit, records):
    sitting = sit("third-card")
    question = sitting.ask()
    assert sitting.answer("x")["event"] == "slip"
    assert sitting.ask() == question
    assert records.roll().people == []
    assert sitting.answer(key(question))["correct"]
    assert (sitting.score()["right"], sitting.score()["asked"]) == (1, 1)


def test_a_second_press_does_not_answer_a_question_that_has_not_been_seen(sit):
    sitting = sit("third-card")
    sitting.answer(key(sitting.ask()))
    with pytest.raises(InputError):
        sitting.answer("d")


def test_an_answer_is_marked_once_and_only_against_the_question_that_it_names(sit, records):
    sitting = sit("third-card")
    first = sitting.ask()
    reply = sitting.answer(key(first), 1)
    second = sitting.ask()
    assert sitting.answer(key(first, right=False), 1) == reply
    with pytest.raises(InputError):
        sitting.answer(key(second), 3)
    assert ([mark.right for mark in records.sittings("Ana")[0].marks], sitting.ask()) == ([True], second)


def test_a_lost_connection_is_not_the_trainees_time_but_is_reported(sit, clock):
    sitting = sit("third-card", exam=True, count=2)
    for number, lag in ((1, 600), (2, 0.5)):
        question = sitting.ask()
        clock.now += 2 + lag
        sitting.answer(key(question), number, shown_for=2)
    assert (sitting.score()["verdict"], sitting.score()["seconds"]) == ("Pass (1 interrupted)", 2.25)


def test_an_exam_counts_its_questions_as_it_marks_them(sit):
    sitting, places = sit("exam", seed=7), []
    while not sitting.done:
        places.append(((question := sitting.ask())["question"], question["questions"]))
        sitting.answer(question["choices"][0]["key"] if question["choices"] else "1")
    asked = sitting.score()["asked"]
    assert places == [(number, asked) for number in range(1, asked + 1)]


def test_an_interrupted_exam_goes_on_with_the_same_paper(sit, clock, records):
    def resume():
        return Sitting.resume(
            records.interrupted("Ana", "third-card"), Rules(), SchoolSettings(), records, clock
        )

    first = sit("third-card", exam=True, count=3)
    first.answer(key(first.ask(), right=False))
    unanswered = first.ask()
    second = resume()
    assert take(second, clock)[0] == unanswered
    assert (second.score()["right"], second.score()["asked"], len(second.score()["missed"])) == (2, 3, 1)
    with pytest.raises(InputError, match="elsewhere"):
        first.answer("d")
    assert records.interrupted("Ana", "third-card") is None


def test_an_exam_that_was_ended_left_too_long_or_set_otherwise_is_not_resumed(sit, clock, records):
    ended = sit("commission", exam=True)
    ended.ask(), ended.answer("1")
    other_house = Rules(money=MoneySettings(commission_percent=4))
    with pytest.raises(InputError, match="house settings"):
        Sitting.resume(records.interrupted("Ana", "commission"), other_house, SchoolSettings(), records)
    ended.end()
    assert records.interrupted("Ana", "commission") is None
    sit("totals", exam=True).ask()
    assert records.interrupted("Ana", "totals")
    clock.now += recall.DAY
    assert records.interrupted("Ana", "totals") is None


def test_asking_again_does_not_restart_the_clock(sit, clock):
    sitting = sit("third-card")
    sitting.ask()
    clock.now += 9
    reply = sitting.answer(key(sitting.ask()))
    assert (reply["seconds"], reply["slow"]) == (9, True)


def test_a_missed_case_comes_back_in_the_same_sitting(sit, clock):
    asked = take(sit("third-card"), clock, wrong=lambda question: question["round"] == 1)
    assert len(asked) == 20
    assert case(asked[4]) == case(asked[0])


def test_weak_and_slow_cases_come_back_more_often_on_another_day(sit, clock, records):
    take(
        sit("third-card", every=True),
        clock,
        wrong=lambda question: case(question) == (3, 8),
        seconds=lambda question: 9 if case(question) == (6, None) else 1,
    )
    clock.now += recall.DAY
    weights = recall.weights(records.history("ana", "third-card"), 5, clock.now)
    seen = Counter(
        item for seed in range(200) for item in recall.pick(list(CASES), 20, weights, Random(seed))
    )
    assert [item for item, _ in seen.most_common(2)] == ["3/8", "6/-"]
    assert seen["6/-"] > 2.5 * seen.total() / 88
    # The chance that a sitting of 88 leaves out so heavy a case is below one in a trillion.
    assert (3, 8) in map(case, take(sit("third-card", count=88), clock))


def test_a_seed_gives_everyone_the_same_paper_whatever_their_record_and_answers(sit, clock):
    take(sit("third-card", "Ana"), clock, wrong=lambda question: True)
    ana = take(sit("third-card", "Ana", seed=7), clock, wrong=lambda question: True)
    assert ana == take(sit("third-card", "Li", seed=7), clock)
    assert ana != take(sit("third-card", "Li", seed=8), clock)


@pytest.mark.parametrize(
    ("misses", "seconds", "school", "verdict"),
    [
        (1, 5, {}, "Pass"),
        (2, 1, {}, "Fail: 90% right (mark 95%)"),
        (2, 1, {"pass_percent": 90}, "Pass"),
        (0, 6, {}, "Fail: 120 s taken (limit 100 s)"),
        (0, 6, {"topic_seconds": {"third-card": 6}}, "Pass"),
        (1, 1, {"topic_percent": {"third-card": 100}}, "Fail: 95% right in third-card (mark 100%)"),
    ],
)
def test_an_exam_is_held_to_the_schools_marks(sit, clock, misses, seconds, school, verdict):
    sitting = sit("third-card", exam=True, school=SchoolSettings(**school))
    take(sitting, clock, lambda question: question["round"] <= misses, lambda question: seconds)
    score = sitting.score()
    assert (score["verdict"], score["passed"], len(score["missed"])) == (verdict, verdict == "Pass", misses)


def test_an_exam_is_silent_and_is_not_passed_by_stopping_early(sit):
    sitting = sit("third-card", exam=True)
    assert sitting.answer(key(sitting.ask())) == {"event": "noted"}
    assert (sitting.score()["passed"], sitting.score()["verdict"]) == (None, "Not finished")


def test_an_interrupted_drill_keeps_its_answers_and_gives_its_score(sit, records):
    def lines():
        yield from "dd"
        raise KeyboardInterrupt

    told = []
    terminal.run(sit("third-card"), lines(), told.append)
    assert (told[-1]["event"], told[-1]["asked"]) == ("score", 2)
    (taken,) = records.sittings("Ana")
    assert (len(taken.marks), taken.finished) == (2, False)


def test_a_mistyped_name_is_pointed_out(sit, clock):
    take(sit("third-card", "Ana Silva", count=1), clock)
    assert sit("totals", "ana  silva").note() == ""
    assert "Did you mean Ana Silva?" in sit("totals", "Anna Silva").note()


def test_a_punto_house_hears_its_own_words(sit):
    question = sit("third-card", rules=Rules(language="punto")).ask()
    assert list(question["hands"]) == ["Punto", "Banco"]
    assert "Banco has" in question["prompt"]
