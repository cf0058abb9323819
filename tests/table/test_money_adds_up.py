"""Whatever is undone, mended or voided, each bet ends up paid by the result that stands."""

import random
from collections import Counter
from decimal import Decimal

import pytest

from smartshoe.game.bets import MoneySettings
from smartshoe.game.cards import DECK
from smartshoe.table import inputs as i
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.procedure import step
from smartshoe.table.state import Table


def any_input(rng, stake):
    weights = {
        i.Drawn(rng.choice(DECK)): 50,
        i.PlaceBet(rng.randint(1, 14), rng.choice(["player", "banker"]), Decimal(stake)): 17,
        i.Show(): 20,
        i.Undo(): 10,
        i.Clear(): 8,
        i.Void(last=rng.random() < 0.3): 4,
        i.Mend("correct", rng.choice(["P1", "B2"]), rng.choice(DECK), last=rng.random() < 0.5): 3,
        i.NewShoe(): 1,
        i.NoBet(): 1,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def play(rules, rng):
    """Each bet has a stake of its own, by which it is known."""
    table, placed, gains, played, winners = Table(), set(), Counter(), {}, {}
    for turn in range(80):
        happened = any_input(rng, turn) if turn else i.Start()
        betting = isinstance(happened, i.PlaceBet)
        if betting and any(wager.seat == happened.seat for wager in table.seats.wagers):
            continue
        moments = step(rules, table, happened, i.Sender("typed", supervisor=True), turn * 10)
        table, events = moments[-1].state, [event for moment in moments for event in moment.events]
        if betting and not any(event["event"] == "refused" for event in events):
            placed.add(turn)
        for event in events:
            coup = event.get("shoe"), event.get("number")
            if event["event"] in ("coup", "void"):
                winners[coup] = event.get("winner")
            for line in event["call"] if event["event"] == "settlement" else ():
                stake = int(line["stake"])
                gains[stake] += int(line["amount"]) * (-1 if line["action"] == "collect" else 1)
                assert played.setdefault(stake, (coup, line["bet"]))[0] == coup
        assert placed == {*played, *(wager.stake for wager in table.seats.wagers)}
        if not (table.seats.last and table.seats.last.reopened):
            for stake, (coup, bet) in played.items():
                assert gains[stake] == {bet: stake, "tie": 0, None: 0}.get(winners[coup], -stake)
    return len(played)


@pytest.mark.parametrize("mode", ["assist", "table"])
def test_the_money_adds_up(mode):
    rules = Rules(mode=mode, house=HouseSettings(burn="none"), money=MoneySettings(commission_taken="marked"))
    assert sum(play(rules, random.Random(seed)) for seed in range(60)) > 50
