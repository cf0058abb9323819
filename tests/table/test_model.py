"""Seeded random play against a model of the felt."""

import random

import pytest

from smartshoe.game.cards import DECK, Card
from smartshoe.table import checkpoint
from smartshoe.table import inputs as i
from tests.table.felt import Felt, deal, in_drawn_order

CARDS = [str(card) for card in DECK]


def clumsily(felt, rng, card, place):
    """Deal one true card, with a mishap that the croupier puts right."""
    wrong = rng.choice(CARDS)
    mishaps = [
        f"? key:{card}",
        f"{wrong} undo {card}",
        f"{wrong} fix:{place}:{card}",
        f"? key:none {card}",
        f"pushback {card}",
        f"{wrong} void undo undo {card}",
    ]
    if place > 1:
        mishaps += [f"insert:{place}:{card}", f"new {card}"]
    if felt.rules.formal:
        mishaps.append(f"{wrong} remove:{place} {card}")
    if rng.random() < 0.1:
        felt.restart().do(f"{card} show")
    else:
        felt.do(rng.choice(mishaps) if rng.random() < 0.3 else card)


@pytest.mark.parametrize("mode", ["assist", "table"])
@pytest.mark.parametrize("seed", range(8))
def test_a_careful_croupier_always_ends_in_step_with_the_felt(mode, seed):
    rng = random.Random(seed)
    felt, expected = Felt(mode, protected=False, live=True), []
    for _ in range(25):
        cards = rng.choices(CARDS, k=6)
        player, banker, winner = deal(cards)
        for place, card in enumerate(cards[: len(player) + len(banker)], 1):
            clumsily(felt, rng, card, place)
        felt.do("show")
        if rng.random() < 0.1:
            felt.do("void")
        else:
            expected.append((player, banker, winner))
        assert not felt.view.stopped
        assert [(c["player"], c["banker"], c["winner"]) for c in felt.standing.values()] == expected


def anything(rng):
    card, place = rng.choice(DECK), rng.choice(["P1", "B1", "P2", "B2", "P3", "B3", "1", "5", "7"])
    last = rng.random() < 0.3
    weights = {
        i.Drawn(card): 90,
        i.Drawn(None): 5,
        i.Drawn(card, travel=rng.choice(["back", "unclear"])): 3,
        i.Drawn(None, cut_card=True): 0.5,
        i.Drawn(card, foreign=True): 0.5,
        i.Show(): 30,
        i.Clear(): 20,
        i.Undo(): 12,
        i.Key(tuple(rng.sample(DECK, rng.choice([0, 1, 1, 2])))): 10,
        i.Mend(rng.choice(["correct", "insert"]), place, card, last): 6,
        i.Mend("remove", place, None, last): 3,
        i.Void(last): 3,
        i.Cut(): 0.7,
        i.NewShoe(): 2,
        i.NoBet(): 1,
        i.ChangeDealer(): 1,
        i.Report(rng.choice(["mismatch", "exposed", "check-hands"])): 2,
        i.Fault("camera", active=rng.random() < 0.4): 1,
        i.Start(live=rng.random() < 0.5, clean=rng.random() < 0.5): 1,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def any_table(rng):
    return Felt(
        rng.choice(["assist", "table"]),
        live=rng.random() < 0.5,
        decks=rng.choice([1, 8]),
        protected=rng.random() < 0.5,
        burn=rng.choice(["none", "value", 2]),
        show_ends_burn=rng.random() < 0.3,
        dealer_burn=rng.choice([0, 1]),
        face_up=rng.random() < 0.3,
        overdraw=rng.choice(["next", "burn", "no-bet"]),
        exposed=rng.choice(["stands", "burn", "void"]),
    )


def check_any_buttons(seed, steps=200):
    rng = random.Random(seed)
    felt = any_table(rng)
    for _ in range(steps):
        before, happened = felt.table, anything(rng)
        unconfirmed = "resumed" in felt.alerts
        events = felt.give(happened, supervisor=rng.random() < 0.7, after=rng.choice([0.5, 3]))
        view, coups = felt.view, [event for event in events if event["event"] == "coup"]
        for coup in coups:
            cards = in_drawn_order(coup).split()
            assert deal(cards) == (coup["player"], coup["banker"], coup["winner"])
        if events and events[0]["event"] == "refused":
            assert (felt.table.play, felt.table.seats) == (before.play, before.seats)
        if unconfirmed and "resumed" in felt.alerts:
            assert coups == []
        standing = [coup for (shoe, _), coup in felt.standing.items() if shoe == view.shoe]
        assert [result.cards for result in view.results] == [
            tuple(map(Card.parse, in_drawn_order(coup).split())) for coup in standing
        ]
        entries = [entry for coup in standing for entry in set(coup["entries"])]
        assert len(entries) - len(set(entries)) <= sum(sum(coup["keyed"]) for coup in standing)
        if view.winner:
            assert (view.number, view.winner) == (standing[-1]["number"], standing[-1]["winner"])
        assert view.stopped or not felt.table.play.held or (view.shoe_ended and view.closed)
        assert len(view.headline()) <= 20
    assert checkpoint.restore(checkpoint.save(felt.table), felt.rules) == felt.table


@pytest.mark.parametrize("seed", range(40))
def test_any_buttons_in_any_order_keep_the_record_true(seed):
    check_any_buttons(seed)
