import pytest

from smartshoe.demo.pack import Pack
from smartshoe.demo.simulated_tables import Behaviour, SimulatedTable
from tests.runtime.screens import Screen
from tests.table.felt import deal


def test_a_halls_table_deals_its_pack_through_every_mishap_and_on_into_the_next_shoe():
    table, screen = SimulatedTable("t", Behaviour(unsure=0.1, slips=0.3), seed=3, now=0), Screen()
    with table.session:
        table.session.attach(screen)
        while table.session.view.shoe == 1:
            table.move()
    pack = Pack(3, 8)
    pack.shuffle()
    cards = [str(card) for _ in range(8 * 52 + 1) if (card := pack.draw())]
    del cards[: 1 + min(10, "A23456789TJQK".index(cards[0][0]) + 1)]
    coups = [event for event in screen.events if event["event"] == "coup"]
    for coup in coups:
        assert (coup["player"], coup["banker"], coup["winner"]) == deal(cards)
        del cards[: len(coup["entries"])]
    assert len(cards) < 16
    assert {event["kind"] for event in screen.events if event["event"] == "alert"} == {
        "unreadable",
        "overdraw",
    }


def test_it_keeps_the_pace_that_it_was_given():
    table = SimulatedTable("t", Behaviour(pace=120), seed=1, now=0)
    while table.now < 3600:
        table.move()
    assert table.croupier.coups == pytest.approx(120, rel=0.1)
