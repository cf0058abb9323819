import json

import pytest


@pytest.mark.parametrize("words", ["banco 175", "Banker $175 wins", "175 on Banco"])
def test_banco_175(smartshoe, words):
    done = smartshoe("pay", *words.split())
    assert done.stdout.splitlines() == [
        "Banker 175 wins: pay 166.25 (commission 8.75)",
        "  A tenth of 175 is 17.50. Half of that is 8.75. 175 less 8.75 is 166.25.",
    ]


def test_a_bet_with_several_prices_gives_each(smartshoe):
    lines = map(json.loads, smartshoe("pay", "lucky", "6", "25", "--json").stdout.splitlines())
    assert {line["outcome"]: line["pay"] for line in lines} == {
        "banker-6-two-cards": "300",
        "banker-6-three-cards": "500",
    }


def test_the_house_rules_apply(smartshoe, tmp_path):
    (tmp_path / "house.toml").write_text('[money]\ncommission_step = 0.25\ncommission_taken = "marked"\n')
    done = smartshoe("pay", "banco", "11", "--config", "house.toml")
    assert done.stdout.splitlines()[0] == "Banker 11 wins: pay 11 and mark 0.75 commission"


@pytest.mark.parametrize(
    ("words", "cause"),
    [("banco 1.500", "ambiguous"), ("tiger 5", "not a bet"), ("175", "a bet and its stake")],
)
def test_bad_input_gets_one_line(smartshoe, words, cause):
    done = smartshoe("pay", *words.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
