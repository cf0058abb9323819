"""The events that follow from comparing two states, whichever input, undo or correction lies between them."""

from collections.abc import Iterator

from smartshoe.table import seats
from smartshoe.table.events import (
    BetsOpenEvent,
    CommissionDueEvent,
    Event,
    NoBetEvent,
    NoMoreBetsEvent,
    ShoeEndEvent,
    ShoeEvent,
    ShoePassedEvent,
)
from smartshoe.table.house import Rules
from smartshoe.table.phases import round_of
from smartshoe.table.state import Play, Table


def news(rules: Rules, was: Table, now: Table) -> Iterator[Event]:
    if was.seats.holder != now.seats.holder and rules.money.player_dealt:
        yield ShoePassedEvent(event="shoe-passed", seat=now.seats.holder, was=was.seats.holder)
    yield from _no_bets(was.play, now.play)
    yield from _bets(rules, was, now)
    yield from _shoe(rules, was.play, now)


def _no_bets(was: Play, now: Play) -> Iterator[Event]:
    before = was.no_bet_coups if was.shoe == now.shoe else frozenset()
    for number in sorted(before ^ now.no_bet_coups):
        if number >= now.number:
            yield NoBetEvent(event="no-bet", shoe=now.shoe, number=number, no_bet=number not in before)


def _bets(rules: Rules, was: Table, now: Table) -> Iterator[Event]:
    if was.bets.open and not (now.bets.open and now.bets.key == was.bets.key):
        (shoe, number), name = was.bets.key, round_of(was, was.bets.key)
        yield NoMoreBetsEvent(event="no-more-bets", shoe=shoe, number=number, round=name)
    if now.bets.open and now.bets != was.bets:
        (shoe, number), name = now.bets.key, round_of(now, now.bets.key)
        seconds = rules.house.betting_seconds or None
        yield BetsOpenEvent(event="bets-open", shoe=shoe, number=number, round=name, seconds=seconds)


def _shoe(rules: Rules, was: Play, table: Table) -> Iterator[Event]:
    now = table.play
    had_ended = was.ended and was.shoe == now.shoe
    if now.ended and not had_ended:
        yield ShoeEndEvent(event="shoe-end", shoe=now.shoe)
    elif had_ended and not now.ended:
        yield ShoeEvent(event="shoe", shoe=now.shoe, decks=rules.decks)
    cut_short = now.shoe > was.shoe and not was.ended
    if table.seats.owed and (cut_short or (now.ended and not had_ended)):
        yield CommissionDueEvent(event="commission-due", seats=seats.commission(table.seats))
