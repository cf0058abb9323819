import json

from smartshoe.config import default_path


def test_json_has_the_published_counts(smartshoe):
    line = json.loads(smartshoe("odds", "--decks", 6, "--json").stdout)
    assert line["counts"] == {"banker": 403095751234560, "player": 392220492728832, "tie": 83552962932288}
    assert round(line["bets"]["banker"]["edge_percent"], 4) == 1.0558


def test_the_report_is_of_eight_decks(smartshoe):
    report = smartshoe("odds").stdout
    assert "45.8597%" in report and "1.0579%" in report and "Banker wins 0.99 more" in report
    assert "LOSES" not in report


def test_a_pay_table_that_loses_money_is_pointed_out(smartshoe, tmp_path):
    (tmp_path / "house.toml").write_text("[money.pay_tables]\nsuper-6 = { banker-6 = 20 }\n")
    report = smartshoe("odds", "--config", "house.toml").stdout
    assert [line.split()[0] for line in report.splitlines() if "LOSES" in line] == ["super-6"]


def test_each_of_a_bets_prices_names_its_outcome(smartshoe):
    report = " ".join(smartshoe("odds").stdout.split())
    assert "20 on banker-6-three-cards 12 on banker-6-two-cards" in report
    assert "30 on player-by-9 10 on player-by-8" in report


def test_too_many_decks(smartshoe):
    done = smartshoe("odds", "--decks", 13)
    assert (done.returncode, done.stderr) == (2, "smartshoe: a shoe holds 1 to 12 decks, not 13\n")


def test_the_default_configuration_is_used(smartshoe):
    default_path().parent.mkdir(parents=True)
    default_path().write_text("decks = 6\n")
    assert smartshoe("odds").stdout.startswith("6 decks")
