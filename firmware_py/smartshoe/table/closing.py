"""Closing, announcing, voiding and withdrawing coups, and the money that moves with them."""

from collections.abc import Sequence
from dataclasses import replace

from smartshoe.game.bets import flags
from smartshoe.game.coup import Coup
from smartshoe.table import betting, pay_list, seats
from smartshoe.table.alerts import CONFIRMED_BY_SHOW
from smartshoe.table.events import BurnEvent, CoupEvent, FinalEvent, SettlementEvent, VoidEvent, hands_of
from smartshoe.table.layout import in_order
from smartshoe.table.phases import round_of
from smartshoe.table.state import Closed, CoupKey, Pull, Table, coup_of, pack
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


def take_to_burn(turn: Turn, pulls: Sequence[Pull]) -> None:
    """Burn cards that are out already."""
    set_aside(turn, pulls)
    take_away(turn, pulls)


def take_away(turn: Turn, pulls: Sequence[Pull]) -> None:
    play, gone = turn.play, set(map(id, pulls))  # two cards of one pass can be alike in every way
    turn.set(
        pulls=tuple(pull for pull in play.pulls if id(pull) not in gone),
        held=tuple(item for item in play.held if id(item) not in gone),
    )


def close_coup(turn: Turn) -> None:
    """Announce the complete coup. Overdrawn cards meet the fate that they were given."""
    _, places, extras, _, later = turn.layout
    pulls = turn.play.pulls[: len(places)]
    turn.set(said=tuple(said for said in turn.play.said if said not in later))
    turn.set(results=(*turn.play.results, pack(pulls))[-RESULTS_KEPT:])
    announce(turn, _close(turn, pulls, void=False))
    set_aside(turn, [pull for pull in extras if pull.fate == "burn"])
    # An overdrawn card waits out of sight, though it was disclosed. It then opens a no-bet coup.
    carried = tuple(p if p.fate == "own" else replace(p, shown="") for p in extras if p.fate != "burn")
    _end_shoe_if_spent(turn)
    if turn.play.ended:
        set_aside(turn, carried)
    else:
        turn.set(held=(*in_order(carried, later), *turn.play.held))
    betting.review(turn)


def void_open_coup(turn: Turn) -> None:
    """Void every card that is out. Held cards lie on the felt too, and are swept up with the rest."""
    play = turn.play
    _finalise(turn, play.number)
    _tell_void(turn, play.number, announced=False)
    turn.set(held=tuple(item for item in play.held if item == "cut"))
    _settle(turn, play.number, None)
    _close(turn, play.pulls, void=True)
    set_aside(turn, play.held_pulls)
    turn.dismiss(*CONFIRMED_BY_SHOW, "mismatch", "exposed", "too-many-copies", "foreign")
    _end_shoe_if_spent(turn)


def void_last_coup(turn: Turn, last: Closed) -> None:
    withdraw(turn, last)
    turn.set(last=replace(last, void=True), results=turn.play.results[:-1])
    _settle(turn, last.number, None)
    turn.closed += 1
    turn.dismiss("mismatch", *(() if turn.play.mid_coup else CONFIRMED_BY_SHOW))


def announce(turn: Turn, closed: Closed) -> None:
    coup, key = coup_of(pack(closed.pulls)), (turn.play.shoe, closed.number)
    _finalise(turn, closed.number)
    if not turn.rules.announces:
        _settle(turn, closed.number, None)
        return
    turn.emit(
        CoupEvent(
            {
                "event": "coup",
                "shoe": turn.play.shoe,
                "number": closed.number,
                **hands_of(coup),
                "no_bet": closed.number in turn.play.no_bet_coups,
                "dealer": _dealer_of(turn.table, key),
                "entries": [pull.entry for pull in closed.pulls],
                "keyed": [pull.keyed for pull in closed.pulls],
                **flags(coup),
                "round": round_of(turn.table, key),
            }
        )
    )
    _settle(turn, closed.number, coup)


def _dealer_of(table: Table, key: CoupKey) -> str:
    """A coup that is corrected after a change of dealer is still the earlier dealer's."""
    return table.relieved[1] if table.relieved and table.relieved[0] == key else table.dealer


def withdraw(turn: Turn, closed: Closed) -> None:
    _tell_void(turn, closed.number, announced=turn.rules.announces)
    turn.keep(seats=seats.reopen(turn.table.seats))


def _close(turn: Turn, pulls: tuple[Pull, ...], *, void: bool) -> Closed:
    play = turn.play
    closed = Closed(play.number, pulls, len(play.gone), void, play.said)
    discard(turn, pulls)
    no_bet = tuple(number for number in play.no_bet if number > play.number)
    no_bet += (play.number,) * (play.number in play.no_bet_coups)
    turn.set(last=closed, number=play.number + 1, pulls=(), said=(), showing=False, no_bet=no_bet)
    if play.opened_seen == play.number:
        turn.set(opened_seen=0)
    turn.dismiss("pushback")
    turn.closed += 1
    return closed


def _end_shoe_if_spent(turn: Turn) -> None:
    if turn.rules.formal and cards_left(turn.rules, turn.play) < 4:
        turn.set(last_number=turn.play.number - 1)


def _tell_void(turn: Turn, number: int, announced: bool) -> None:
    shoe = turn.play.shoe
    name = round_of(turn.table, (shoe, number))
    turn.sign(VoidEvent(event="void", shoe=shoe, number=number, announced=announced, round=name))


def _finalise(turn: Turn, closing: int) -> None:
    """Only the newest coup to close can be changed, so the one before it is final now."""
    shoe, number = key = turn.table.announced
    if number and key < (turn.play.shoe, closing):
        turn.emit(FinalEvent(event="final", shoe=shoe, number=number, round=round_of(turn.table, key)))


def _settle(turn: Turn, number: int, coup: Coup | None) -> None:
    key, was = (turn.play.shoe, number), turn.table.seats
    now = seats.settle(
        seats.reopen(was) if turn.table.announced == key else was,
        coup,
        turn.rules.money,
        no_bets=number in turn.play.no_bet_coups,
    )
    turn.keep(announced=key, seats=now)
    turn.set(resting=True)
    if now.call:
        call = pay_list.called(now.call, now.corrects)
        event = SettlementEvent(
            event="settlement", shoe=key[0], number=number, call=call, corrects=now.corrects
        )
        event["plain"], event["owing"] = seats.plain_list(now), seats.commission(now)
        turn.emit(event)
