"""Seats, their bets and commission, and who holds the shoe. Each function returns a new state.

Every call to the croupier is the difference between what a coup's bets should come to and what has
already changed hands over them. A first settlement, a correction and a void are thus one sum.
"""

from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from typing import Any, TypedDict

from smartshoe.errors import InputError
from smartshoe.game.amounts import ZERO, parse_amount, plain, spoken
from smartshoe.game.bets import MoneySettings, odds_paid, payout, title
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.outcomes import possible_outcomes


class Action(StrEnum):
    """What the croupier does with a bet, in the order of doing it."""

    COLLECT = "collect"
    PAY = "pay"
    STAND_OFF = "stand-off"
    RETURN = "return"
    BY_HAND = "by-hand"  # the shoe cannot tell, as with a perfect pair whose suit was not read


@dataclass(frozen=True)
class Wager:
    seat: int
    bet: str
    stake: Decimal


@dataclass(frozen=True)
class PayLine:
    """One thing to do. `amount` changes hands; the commission is already out of it, unless marked."""

    wager: Wager
    action: Action
    amount: Decimal = ZERO
    deducted: Decimal = ZERO
    marked: Decimal = ZERO

    @property
    def gain(self) -> Decimal:
        return -self.amount if self.action is Action.COLLECT else self.amount


@dataclass(frozen=True)
class Settlement:
    """What the last coup came to, kept so that it can be corrected."""

    lines: tuple[PayLine, ...]
    holder_before: int
    holder_after: int
    reopened: bool = False


@dataclass(frozen=True)
class Seats:
    wagers: tuple[Wager, ...] = ()
    seated: tuple[int, ...] = ()
    owed: tuple[tuple[int, Decimal], ...] = ()  # by seat; below zero, the house owes it back
    holder: int = 1
    last: Settlement | None = None
    call: tuple[PayLine, ...] = ()
    corrects: bool = False  # the call mends an earlier one


class _WagerFields(TypedDict):
    seat: int
    bet: str
    stake: str


class CalledLine(_WagerFields):
    """A pay line as events and pages carry it."""

    amount: str
    deducted: str
    marked: str
    action: str
    words: str


def place(
    seats: Seats, seat: int, bet: str | None, amount: str | int | Decimal, settings: MoneySettings
) -> Seats:
    """Place a bet or change its stake. The holder of the shoe need not name one: it is Banker."""
    _check_seat(seat, settings)
    if seats.last and seats.last.reopened and seats.last.lines:
        # A bet entered again now would be taken for the next coup's, and so be played twice.
        raise InputError("The last coup's bets still stand: deal it again, or void it, before taking more")
    if not bet and not (settings.player_dealt and seat == seats.holder):
        raise InputError(f"Seat {seat}: say which bet, Player, Banker or Tie")
    name, stake = settings.find_bet(bet or "banker"), parse_amount(amount)
    if name not in settings.offered:
        raise InputError(f"This table does not offer {name}: it offers {', '.join(settings.offered)}")
    least, most = settings.limits(name)
    if least and stake < least:
        raise InputError(f"Seat {seat}: {spoken(stake)} on {name} is under the minimum of {spoken(least)}")
    if most and stake > most:
        raise InputError(f"Seat {seat}: {spoken(stake)} on {name} is over the maximum of {spoken(most)}")
    others = (wager for wager in seats.wagers if (wager.seat, wager.bet) != (seat, name))
    wagers = sorted((*others, Wager(seat, name, stake)), key=lambda wager: wager.seat)
    return replace(seats, wagers=tuple(wagers), seated=tuple(sorted({*seats.seated, seat})))


def remove(seats: Seats, seat: int, bet: str | None, settings: MoneySettings) -> Seats:
    """Take down one of a seat's bets, or all of them."""
    name = settings.find_bet(bet) if bet else None
    wagers = tuple(w for w in seats.wagers if w.seat != seat or name not in (None, w.bet))
    if wagers == seats.wagers:
        raise InputError(f"Seat {seat} has no bet" + (f" on {name}" if name else ""))
    return replace(seats, wagers=wagers)


def settle(seats: Seats, coup: Coup, settings: MoneySettings, *, no_bets: bool = False) -> Seats:
    """Settle a finished coup: the open one or, after `reopen`, the last one again.

    A no-bet coup leaves the bets standing and the shoe where it is.
    """
    if seats.last and seats.last.reopened:
        wagers, holder = tuple(line.wager for line in seats.last.lines), seats.last.holder_before
    elif no_bets:
        wagers, holder = (), seats.holder
    else:
        wagers, holder, seats = seats.wagers, seats.holder, replace(seats, wagers=())
    passes = settings.player_dealt and coup.winner is Winner.PLAYER and not no_bets
    lines = tuple(_judge(wager, coup, settings) for wager in wagers)
    return _close(
        seats, Settlement(lines, holder, _next_holder(seats, holder, settings) if passes else holder)
    )


def reopen(seats: Seats) -> Seats:
    """Withdraw the last result. The next `settle` or `void` is of that coup; newer bets wait."""
    if seats.last is None:
        return seats
    return replace(seats, last=replace(seats.last, reopened=True), call=(), corrects=False)


def void(seats: Seats) -> Seats:
    """Void the open coup or, after `reopen`, the last one: every seat ends with its stake."""
    if seats.last and seats.last.reopened:
        lines = tuple(PayLine(line.wager, Action.RETURN) for line in seats.last.lines)
        return _close(seats, Settlement(lines, seats.last.holder_before, seats.last.holder_before))
    lines = tuple(PayLine(wager, Action.RETURN) for wager in seats.wagers)
    return _close(replace(seats, wagers=()), Settlement(lines, seats.holder, seats.holder))


def settle_commission(seats: Seats, seat: int, amount: str | int | Decimal | None = None) -> Seats:
    """Record that a seat's commission, or its refund, was paid: in full, or this much of it."""
    owed = dict(seats.owed).get(seat)
    if owed is None:
        raise InputError(f"Seat {seat} owes no commission")
    paid = abs(owed) if amount is None else parse_amount(amount)
    if paid > abs(owed):
        raise InputError(f"Seat {seat} has only {spoken(abs(owed))} of commission to settle")
    return _mark(seats, seat, -paid.copy_sign(owed))


def leave(seats: Seats, seat: int, settings: MoneySettings) -> Seats:
    """A player leaves, so the shoe is no longer offered to that seat."""
    _check_seat(seat, settings)
    if owed := dict(seats.owed).get(seat):
        raise InputError(f"Seat {seat} has {spoken(abs(owed))} of commission to settle first")
    if any(wager.seat == seat for wager in seats.wagers):
        raise InputError(f"Seat {seat} has a bet: take it down first")
    holder = _next_holder(seats, seat, settings) if seat == seats.holder else seats.holder
    return replace(seats, seated=tuple(s for s in seats.seated if s != seat), holder=holder)


def pass_shoe(seats: Seats, settings: MoneySettings, to: int | None = None) -> Seats:
    """The holder declines the shoe: it goes to the next player, or to the seat named."""
    if not settings.player_dealt:
        raise InputError("The players do not hold the shoe here: set player_dealt under [money]")
    if to is not None:
        _check_seat(to, settings)
    return replace(seats, holder=to or _next_holder(seats, seats.holder, settings))


def gets_player_cards(seats: Seats, settings: MoneySettings) -> int | None:
    """The highest Player bettor but the holder; of equals, the first after the holder. None: the croupier."""
    backers = [w for w in seats.wagers if w.bet == "player" and w.seat != seats.holder]
    if not settings.player_dealt or not backers:
        return None
    return min(backers, key=lambda w: (-w.stake, w.seat < seats.holder, w.seat)).seat


def summary(seats: Seats, settings: MoneySettings) -> dict[str, Any]:
    """The seats for the view, ready for JSON. Amounts are strings, so that none is rounded on the way."""
    limits = ("minimum", "maximum", "side_minimum", "side_maximum")
    return {
        "in_use": bool(seats.wagers or seats.call or seats.owed or settings.player_dealt),
        "seats": settings.seats,
        "seated": list(seats.seated),
        "offered": list(settings.offered),
        "limits": {name: (limit := getattr(settings, name)) and plain(limit) for name in limits},
        "bets": [_wager_fields(wager) for wager in seats.wagers],
        "call": called(seats),
        "corrects": seats.corrects,
        "commission": [{"seat": seat, "owed": plain(owed)} for seat, owed in seats.owed],
        "holder": seats.holder if settings.player_dealt else None,
        "player_cards_to": gets_player_cards(seats, settings),
    }


def called(seats: Seats) -> list[CalledLine]:
    return [
        {
            **_wager_fields(line.wager),
            "amount": plain(line.amount),
            "deducted": plain(line.deducted),
            "marked": plain(line.marked),
            "action": line.action.value,
            "words": _words(line, seats.corrects),
        }
        for line in seats.call
    ]


def _wager_fields(wager: Wager) -> _WagerFields:
    return {"seat": wager.seat, "bet": wager.bet, "stake": plain(wager.stake)}


def _words(line: PayLine, corrects: bool) -> str:
    words = {
        Action.COLLECT: f"collect {spoken(line.amount)}",
        Action.PAY: f"pay {spoken(line.amount)}",
        Action.STAND_OFF: "no chips move" if corrects else "stand-off",
        Action.RETURN: "return the stake",
        Action.BY_HAND: "check the cards and settle by hand",
    }[line.action]
    if line.deducted > 0:
        words += f" (commission {spoken(line.deducted)} deducted)"
    if line.marked:
        words += f", {'mark' if line.marked > 0 else 'take off'} {spoken(abs(line.marked))} commission"
    wager = line.wager
    return f"Seat {wager.seat}, {title(wager.bet)} {spoken(wager.stake)}: {words}"


def _check_seat(seat: int, settings: MoneySettings) -> None:
    if not 1 <= seat <= settings.seats:
        raise InputError(f"There is no seat {seat}: the seats are 1 to {settings.seats}")


def _next_holder(seats: Seats, holder: int, settings: MoneySettings) -> int:
    """The next seat known to be taken; with none known, as when bets are not entered, the next seat."""
    others = [seat for seat in seats.seated if seat != holder and seat <= settings.seats]
    return min(others or range(1, settings.seats + 1), key=lambda seat: (seat <= holder, seat))


def _judge(wager: Wager, coup: Coup, settings: MoneySettings) -> PayLine:
    table = settings.tables.get(wager.bet)
    answers = {odds_paid(table, met) for met in possible_outcomes(coup)} if table else set()
    if len(answers) != 1:
        return PayLine(wager, Action.BY_HAND)
    odds = answers.pop()
    if odds is None:
        return PayLine(wager, Action.COLLECT, wager.stake)
    if not odds:
        return PayLine(wager, Action.STAND_OFF)
    won = payout(wager.bet, wager.stake, odds, settings)
    if settings.commission_taken == "marked":
        return PayLine(wager, Action.PAY, won.win, marked=won.commission)
    return PayLine(wager, Action.PAY, won.net, deducted=won.commission)


def _difference(before: PayLine, now: PayLine) -> PayLine:
    marked = now.marked - before.marked
    if Action.BY_HAND in (before.action, now.action):
        return PayLine(now.wager, Action.BY_HAND, marked=marked)
    gain = now.gain - before.gain
    action = Action.PAY if gain > 0 else Action.COLLECT if gain < 0 else Action.STAND_OFF
    return PayLine(now.wager, action, abs(gain), now.deducted - before.deducted, marked)


def _close(seats: Seats, settlement: Settlement) -> Seats:
    before = seats.last if seats.last and seats.last.reopened else None
    call = tuple(map(_difference, before.lines, settlement.lines)) if before else settlement.lines
    for line in call:
        seats = _mark(seats, line.wager.seat, line.marked)
    # A shoe that was passed on by hand since the result stays where it is.
    moved = before is not None and seats.holder != before.holder_after
    order = list(Action)
    return replace(
        seats,
        holder=seats.holder if moved else settlement.holder_after,
        last=settlement,
        call=tuple(sorted(call, key=lambda line: (order.index(line.action), -line.amount, line.wager.seat))),
        corrects=before is not None and bool(call),
    )


def _mark(seats: Seats, seat: int, amount: Decimal) -> Seats:
    owed = dict(seats.owed)
    owed[seat] = owed.get(seat, ZERO) + amount
    return replace(seats, owed=tuple(sorted(entry for entry in owed.items() if entry[1])))
