"""Under any sequence of cards, bets, mends, undos and restarts: results stay, seen cards take no bets,
and each bet is paid by the result that stands on its own coup."""

import random
from collections import Counter
from decimal import Decimal

import pytest

from smartshoe.game.cards import DECK
from smartshoe.table import inputs as i
from tests.table.felt import Felt
from tests.table.ledger import Ledger, Watcher


def anything(rng, stake, view):
    card, place, last = rng.choice(DECK), rng.choice(["P1", "B1", "P2", "B2", "P3", "5"]), rng.random() < 0.4
    taken = {bet["seat"] for bet in (*view.seats["bets"], *view.seats["later_bets"])}
    seat = rng.choice([seat for seat in range(1, 15) if seat not in taken] or [99])
    weights = {
        i.Drawn(card): 8 if view.stopped or view.step == "show" else 60,
        i.Drawn(None): 2,
        i.PlaceBet(seat, rng.choice(["player", "banker", "tie"]), Decimal(20 * stake)): 5
        + 40 * view.betting_open,
        i.Show(): 50 if view.step == "show" else 5,
        i.Clear(): 40 if view.stopped else 1,
        i.Key((card,)): 20 if view.stopped else 0,
        i.Undo(): rng.choice([3, 3, 30]),
        i.Mend("correct", place, card, last): 4 + 20 * view.closed,
        i.Mend("insert", place, card, last): 1,
        i.Mend("remove", place, None, last): 1,
        i.Void(last): 2,
        i.Report("exposed", rng.choice(["", place])): 2,
        i.Report("mismatch"): 1,
        i.BurnCard(rng.choice(["", place])): 1,
        i.NoBet(): 2,
        i.NewShoe(): 0.5,
        i.Cut(): 0.2,
        i.ChangeDealer(): 1,
        i.PassShoe(): 1,
        i.OpenBets(): 30 * (view.round_control and view.closed),
        i.CloseBets(): 30 * (view.round_control and view.betting_open),
        i.Start(): 1,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def play(seed, steps=250):
    rng = random.Random(seed)
    felt = Felt(
        rng.choice(["assist", "table", "table"]),
        live=rng.random() < 0.3,
        protected=False,
        money={"commission_taken": rng.choice(["marked", "deducted"]), "player_dealt": rng.random() < 0.3},
        face_up=rng.random() < 0.3,
        dealer_burn=rng.choice([0, 1]),
        overdraw=rng.choice(["next", "next", "burn", "no-bet"]),
        exposed=rng.choice(["stands", "burn", "void"]),
        round_control=rng.random() < 0.2,
        betting_seconds=rng.choice([0, 8]),
    )
    ledger, watcher, repeats = Ledger(rng), Watcher(), 0
    for stake in range(1, steps):
        before, told = felt.view, len(felt.events)
        happened = i.Undo() if repeats else anything(rng, stake, before)
        repeats = max(0, repeats - 1) or (
            rng.choice([0, 0, 0, 5]) if isinstance(happened, i.Undo) and not repeats else 0
        )
        if isinstance(happened, i.Start):
            felt.restart(live=rng.random() < 0.5, clean=rng.random() < 0.5)
        else:
            felt.give(happened, after=rng.choice([0.5, 3]))
        ledger.note(before, happened, felt.events[told:], felt.view)
        watcher.note(felt.rules, happened, felt.events[told:], felt.view)
    return Counter(
        played=ledger.played,
        corrected=ledger.corrections_paid,
        rested=watcher.rested,
        seen=watcher.seen_openings,
    )


@pytest.mark.parametrize("batch", range(4))
def test_the_three_rules_hold(batch):
    met = sum((play(seed) for seed in range(15 * batch, 15 * batch + 15)), Counter())
    assert min(met[case] for case in ("played", "corrected", "rested", "seen")) > 0
