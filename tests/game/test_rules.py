import pytest

from smartshoe.game.rules import BANKER_CASES, banker_decision, player_decision

# The printed chart, typed apart from the code. D draws, S stands; "-" is when Player stood.
CHART = """
    -  0 1 2 3 4 5 6 7 8 9
0   D  D D D D D D D D D D
1   D  D D D D D D D D D D
2   D  D D D D D D D D D D
3   D  D D D D D D D D S D
4   D  S S D D D D D D S S
5   D  S S S S D D D D S S
6   S  S S S S S S D D S S
7   S  S S S S S S S S S S
"""


def test_all_88_banker_decisions():
    thirds, *rows = (line.split() for line in CHART.strip().splitlines())
    chart = {
        (int(banker), None if third == "-" else int(third)): mark == "D"
        for banker, *marks in rows
        for third, mark in zip(thirds, marks, strict=True)
    }
    assert len(chart) == len(BANKER_CASES) == 88
    assert {case: banker_decision(*case).draws for case in BANKER_CASES} == chart


def test_player_draws_on_five_or_less():
    assert [player_decision(total).draws for total in range(8)] == [True] * 6 + [False] * 2


@pytest.mark.parametrize(
    ("banker", "third", "reason"),
    [
        (5, 4, "Banker 5 draws against a 4"),
        (3, 8, "Banker 3 stands against an 8"),
        (6, None, "Banker 6 stands when Player stands"),
    ],
)
def test_each_decision_gives_its_reason(banker, third, reason):
    assert banker_decision(banker, third).reason == reason
