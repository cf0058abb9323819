"""Closing, announcing, voiding and withdrawing coups, and the money that moves with them."""

from collections.abc import Sequence
from dataclasses import replace

from smartshoe.game.bets import flags
from smartshoe.table import seats
from smartshoe.table.alerts import CONFIRMED_BY_SHOW
from smartshoe.table.events import BurnEvent, CoupEvent, SettlementEvent, VoidEvent, hands_of
from smartshoe.table.layout import lay_out
from smartshoe.table.state import Closed, Pull, coup_of, pack
from smartshoe.table.stops import cards_left
from smartshoe.table.turn import Turn

# Twelve decks make at most 156 coups; only an assist table that never starts a new shoe has more.
RESULTS_KEPT = 200


def discard(turn: Turn, pulls: Sequence[Pull]) -> None:
    if turn.rules.formal or turn.rules.protected:
        turn.set(gone=turn.play.gone + pack(pulls))


def set_aside(turn: Turn, pulls: Sequence[Pull]) -> None:
    """Burn cards outside a burn. Like the others, they stay hidden."""
    for pull in pulls:
        turn.emit(BurnEvent(event="burn", shoe=turn.play.shoe, entry=pull.entry, card=None))
    discard(turn, pulls)


def close_coup(turn: Turn) -> None:
    """Announce the complete coup. Overdrawn cards meet the fate that they were given."""
    _, places, extras = lay_out(turn.play.pulls)
    pulls = turn.play.pulls[: len(places)]
    turn.set(results=(*turn.play.results, pack(pulls))[-RESULTS_KEPT:])
    announce(turn, _close(turn, pulls, void=False))
    set_aside(turn, [pull for pull in extras if pull.fate == "burn"])
    carried = tuple(pull for pull in extras if pull.fate != "burn")
    if any(pull.fate == "no-bet" for pull in carried):
        turn.set(no_bet=(*turn.play.no_bet, turn.play.number))
    _end_shoe_if_spent(turn)
    if turn.play.ended:
        set_aside(turn, carried)
    else:
        turn.set(held=(*carried, *turn.play.held))


def void_open_coup(turn: Turn) -> None:
    """Void every card that is out. Held cards lie on the felt too, and are swept up with the rest."""
    play = turn.play
    turn.emit(VoidEvent(event="void", shoe=play.shoe, number=play.number, announced=False))
    turn.set(held=tuple(item for item in play.held if item == "cut"))
    _settle_void(turn, play.number)
    _close(turn, play.pulls, void=True)
    set_aside(turn, play.held_pulls)
    turn.dismiss(*CONFIRMED_BY_SHOW, "mismatch", "exposed", "too-many-copies", "foreign")
    _end_shoe_if_spent(turn)


def void_last_coup(turn: Turn, last: Closed) -> None:
    withdraw(turn, last)
    turn.set(last=replace(last, void=True), results=turn.play.results[:-1])
    _settle_void(turn, last.number)
    turn.dismiss("mismatch", *(() if turn.play.mid_coup else CONFIRMED_BY_SHOW))


def announce(turn: Turn, closed: Closed) -> None:
    coup, key = coup_of(pack(closed.pulls)), (turn.play.shoe, closed.number)
    no_bet = closed.number in turn.play.no_bet
    turn.emit(
        CoupEvent(
            {
                "event": "coup",
                "shoe": turn.play.shoe,
                "number": closed.number,
                **hands_of(coup),
                "no_bet": no_bet,
                "dealer": turn.table.dealer,
                "entries": [pull.entry for pull in closed.pulls],
                "keyed": [pull.keyed for pull in closed.pulls],
                **flags(coup),
            }
        )
    )
    settled = seats.settle(_seats_for(turn, closed.number), coup, turn.rules.money, no_bets=no_bet)
    turn.keep(announced=key)
    _call_the_money(turn, settled, closed.number)


def withdraw(turn: Turn, closed: Closed) -> None:
    turn.emit(VoidEvent(event="void", shoe=turn.play.shoe, number=closed.number, announced=True))
    turn.keep(seats=seats.reopen(turn.table.seats))


def _close(turn: Turn, pulls: tuple[Pull, ...], *, void: bool) -> Closed:
    play = turn.play
    closed = Closed(play.number, pulls, len(play.gone), void)
    discard(turn, pulls)
    no_bet = tuple(number for number in play.no_bet if number >= play.number)
    turn.set(last=closed, number=play.number + 1, pulls=(), showing=False, no_bet=no_bet)
    turn.dismiss("pushback")
    turn.closed += 1
    return closed


def _end_shoe_if_spent(turn: Turn) -> None:
    if turn.rules.formal and cards_left(turn.rules, turn.play) < 4:
        turn.set(last_number=turn.play.number - 1)


def _seats_for(turn: Turn, number: int) -> seats.Seats:
    """A coup that was settled before is settled again by the difference."""
    again = turn.table.announced == (turn.play.shoe, number)
    return seats.reopen(turn.table.seats) if again else turn.table.seats


def _settle_void(turn: Turn, number: int) -> None:
    settled = seats.void(_seats_for(turn, number))
    turn.keep(announced=(turn.play.shoe, number))
    _call_the_money(turn, settled, number)


def _call_the_money(turn: Turn, settled: seats.Seats, number: int) -> None:
    turn.keep(seats=settled)
    if settled.call:
        shoe, call, corrects = turn.play.shoe, seats.called(settled), settled.corrects
        turn.emit(SettlementEvent(event="settlement", shoe=shoe, number=number, call=call, corrects=corrects))
