import re

import pytest

from smartshoe.config.school import SchoolSettings
from smartshoe.game.bets import MoneySettings
from smartshoe.school import export, odds_lesson, printing
from smartshoe.school.marks import Incident, Mark
from smartshoe.school.records import Taken
from smartshoe.school.roll import Trainee
from smartshoe.school.standing import Standing
from smartshoe.table.house import Rules
from tests.school import oracle

SCHOOL = SchoolSettings(required=("third-card",))
RIGHT = Mark("third-card", "3/8", True, 2)
WRONG = Mark("third-card", "3/8", False, 2, "Drew a card, but Banker 3 stands against an 8")
SLOW = RIGHT._replace(seconds=9)


def standing(*sittings, name="Ana", style="practice"):
    taken = [Taken("third-card", style, None, 1.8e9, True, marks) for marks in sittings]
    return Standing(Trainee(name), taken, SCHOOL)


@pytest.mark.parametrize(
    ("marks", "result"),
    [
        ([], "incomplete"),
        ([RIGHT] * 19, "incomplete"),
        ([WRONG] * 50 + [RIGHT] * 19, "pass"),
        ([RIGHT] * 50 + [WRONG] * 2, "fail"),
        ([SLOW] * 20, "fail"),
        ([SLOW] * 5 + [RIGHT] * 15, "pass"),
    ],
)
def test_a_topic_is_judged_on_the_latest_answers(marks, result):
    assert standing(marks).result == result


def test_guided_answers_pass_nobody():
    assert standing([RIGHT] * 20, style="guided").result == "incomplete"


def test_the_heat_map_shows_what_is_weak_now():
    marks = [WRONG] * 9 + [RIGHT] * 5 + [WRONG._replace(item="6/-"), SLOW._replace(item="4/1")]
    rows = printing.heat_map([standing(marks)], SCHOOL)
    shades = {
        (banker, third): cell.shade
        for banker, row in rows.items()
        for third, cell in zip((None, *range(10)), row, strict=True)
    }
    assert len(shades) == 88
    assert {case: shade for case, shade in shades.items() if shade != "unasked"} == {
        (3, 8): "sound",
        (6, None): "lost",
        (4, 1): "slow",
    }


def test_trends_run_from_the_first_sitting_to_the_last():
    accuracy, speed = printing.trends(standing([WRONG, SLOW], [RIGHT, RIGHT]), "third-card")
    assert (accuracy.first, accuracy.last, speed.first, speed.last) == (50, 100, 5.5, 2)
    assert accuracy.points[0][1] > accuracy.mark > accuracy.points[1][1]  # SVG counts downwards


def test_the_report_names_errors_and_keeps_names_as_text():
    page = printing.report(
        [standing([WRONG] * 3, name="<i>Ana</i>", style="exam"), standing()], SCHOOL, "punto", 0
    )
    assert "<i>" not in page
    assert "&lt;i&gt;Ana" in page
    assert "3 ×</b>Drew a card, but Banco 3 stands against an 8" in page
    assert "Fail: 0% right" in page


def test_the_class_page_and_the_csv_tell_a_passed_exam_from_a_failed_one():
    voided = (Incident("voided", 3, "Called Player when Banker had won"),)
    ana, li = standing([RIGHT] * 5, style="exam"), standing([WRONG] * 5, name="Li", style="exam")
    ana.sittings[0] = ana.sittings[0]._replace(incidents=voided)
    class_page = printing.report([ana, li], SCHOOL, "en", 0).split("</section>")[0]
    assert re.findall(r'<td class="(pass|fail)">(.*)', class_page) == [
        ("pass", "Pass (1 voided)"),
        ("fail", "Fail: 0% right (mark 95%)"),
    ]
    assert "Coup 3 voided, after: Called Player" in class_page
    heading, *rows = export.trainee_rows([ana, li])
    shown = [dict(zip(heading, row, strict=True)) for row in rows]
    assert [(row["exam result"], row["exam voided"]) for row in shown] == [("pass", 1), ("fail", 0)]
    assert list(export.sitting_rows([ana]))[1][-6:] == ["pass", 0, 1, 0, 0, f"no. {voided[0]}"]


def test_the_incidents_of_practice_are_added_up_over_its_sittings():
    voided, undone = Incident("voided", 1), Incident("undone", 1)
    twice = (voided, voided._replace(error="A mistake"))  # one coup
    sat = [("practice", twice), ("practice", (voided, undone)), ("exam", (undone,)), ("guided", (undone,))]
    sittings = [Taken("dealing", style, None, 0, False, [RIGHT], incidents) for style, incidents in sat]
    page = printing.report([Standing(Trainee("Ana"), sittings, SCHOOL)], SCHOOL, "en", 0)
    assert "Coups in dealing practice: 1 undone, 2 voided." in page


@pytest.mark.parametrize(
    "money", [{"banker_game": "no-commission"}, {"banker_game": "ez"}, {"commission_percent": 0}]
)
def test_a_house_that_takes_no_commission_is_not_said_to(money):
    assert "commission" not in odds_lesson.exact(Rules(money=MoneySettings(**money)))["heading"]


def test_the_chart_is_the_rules():
    cells = re.findall(r"<td[^>]*>(\w+)</td>", printing.chart("en"))
    banker = [oracle.banker_draws(total, third) for total in range(8) for third in (None, *range(10))]
    assert cells == ["draws"] * 6 + ["stands"] * 2 + ["natural"] * 2 + [
        "draws" if d else "stands" for d in banker
    ]


def test_the_demonstration_gives_the_published_odds_and_a_run_that_nears_them():
    exact = odds_lesson.exact(Rules())
    published = {"banker": 45.8597, "player": 44.6247, "tie": 9.5156}
    assert exact["percent"] == pytest.approx(published, abs=1e-4)
    assert exact["edge"] == pytest.approx({"banker": 1.0579, "player": 1.2351, "tie": 14.3596}, abs=1e-4)
    assert "about 1.0 more in a shoe" in exact["why"][0]
    run = list(odds_lesson.simulate(8, 20_000, seed=1))
    assert [line["coups"] for line in run] == [10, 100, 1000, 10_000, 20_000]
    assert run[-1]["percent"] == pytest.approx(published, abs=1.2)
