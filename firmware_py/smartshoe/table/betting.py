"""When bets may be made, and the inputs about seats."""

from smartshoe.errors import InputError
from smartshoe.table import seats
from smartshoe.table.inputs import LeaveSeat, PassShoe, PlaceBet, SettleCommission
from smartshoe.table.state import Play
from smartshoe.table.turn import Turn

SeatInput = PlaceBet | SettleCommission | LeaveSeat | PassShoe


def before_first_card(play: Play) -> bool:
    return bool(play.burn) or (play.between_coups and not play.held_pulls)


def betting_open(play: Play) -> bool:
    return before_first_card(play) and not play.ended and play.number not in play.no_bet


def toggle_no_bet(turn: Turn) -> None:
    play = turn.play
    if not before_first_card(play) or (play.pulls and play.number in play.no_bet and not play.burn):
        raise InputError("A coup is declared no-bet, or not, before its first card")
    turn.set(no_bet=tuple(sorted({*play.no_bet} ^ {play.number})))


def attend_seat(turn: Turn, asked: SeatInput) -> None:
    now, money = turn.table.seats, turn.rules.money
    match asked:
        case PlaceBet() if not before_first_card(turn.play):
            raise InputError("No more bets: the first card is out")
        case PlaceBet(seat, bet, amount) if not amount:
            now = seats.remove(now, seat, bet, money)
        case PlaceBet() if not betting_open(turn.play):
            raise InputError("The shoe has ended" if turn.play.ended else "This is a no-bet coup")
        case PlaceBet(seat, bet, amount):
            now = seats.place(now, seat, bet, amount, money)
        case SettleCommission(seat, paid):
            now = seats.settle_commission(now, seat, paid)
        case LeaveSeat(seat):
            now = seats.leave(now, seat, money)
        case PassShoe() if not before_first_card(turn.play):
            raise InputError("The shoe is passed between coups")
        case PassShoe(to):
            now = seats.pass_shoe(now, money, to)
    turn.keep(seats=now)
