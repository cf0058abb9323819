"""Seats, their bets and commission, and who holds the shoe. Each function returns a new state.

`wagers` are always the open coup's. When the last coup is reopened its own bets come back, and those entered
since wait in `later`. So no undo or correction can play a bet on another coup than its own.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, TypedDict

from smartshoe.errors import InputError
from smartshoe.game.amounts import ZERO, parse_amount, plain, spoken
from smartshoe.game.bets import MoneySettings
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.rules import Side
from smartshoe.table import pay_list
from smartshoe.table.pay_list import Action, PayLine, PlainLine, Wager, Withdrawn

VOID = "the void"
MOST_WITHDRAWN = 4  # earlier results of one coup whose differences are listed: the first, and the latest


@dataclass(frozen=True)
class Settlement:
    """What the last coup came to, kept so that it can be corrected."""

    lines: tuple[PayLine, ...]
    holder_before: int
    holder_after: int
    reopened: bool = False
    result: str = ""
    standing: tuple[Wager, ...] = ()  # the bets that a no-bet coup left on the layout
    withdrawn: tuple[Withdrawn, ...] = ()
    passed_since: bool = False  # by hand, so no correction moves the shoe


@dataclass(frozen=True)
class Seats:
    wagers: tuple[Wager, ...] = ()
    seated: tuple[int, ...] = ()
    owed: tuple[tuple[int, Decimal], ...] = ()  # by seat; below zero, the house owes it back
    holder: int = 1
    last: Settlement | None = None
    call: tuple[PayLine, ...] = ()  # these add up, over a coup's results, to its settlement
    corrects: bool = False  # the call is the difference from an earlier one
    later: tuple[Wager, ...] = ()

    @property
    def reopened(self) -> Settlement | None:
        return self.last if self.last and self.last.reopened else None

    @property
    def fixed(self) -> bool:
        """The open coup's bets have been settled once. One entered again would be played twice."""
        return bool(self.reopened and self.reopened.lines)


class Owed(TypedDict):
    seat: int
    owed: str


def place(
    seats: Seats, seat: int, bet: str | None, amount: str | int | Decimal, settings: MoneySettings
) -> Seats:
    """Place a bet or change its stake. The holder of the shoe need not name one: it is Banker."""
    _check_seat(seat, settings)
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
    wagers = _by_seat((*others, Wager(seat, name, stake)))
    return replace(seats, wagers=wagers, seated=tuple(sorted({*seats.seated, seat})))


def remove(seats: Seats, seat: int, bet: str | None, settings: MoneySettings) -> Seats:
    """Take down one of a seat's bets, or all of them."""
    name = settings.find_bet(bet) if bet else None
    wagers = tuple(w for w in seats.wagers if w.seat != seat or name not in (None, w.bet))
    if wagers == seats.wagers:
        raise InputError(f"Seat {seat} has no bet" + (f" on {name}" if name else ""))
    return replace(seats, wagers=wagers)


def settle(seats: Seats, coup: Coup | None, settings: MoneySettings, *, no_bets: bool = False) -> Seats:
    """Settle the open coup. None is a void, in which every seat ends with its stake.

    A no-bet coup, void or not, leaves the bets standing and the shoe where it is.
    """
    before = seats.reopened
    lines, standing = _lines(seats, coup, settings, no_bets)
    passes = settings.player_dealt and coup and coup.winner is Winner.PLAYER and not no_bets
    stays = before is not None and before.passed_since
    holder = _next_holder(seats, seats.holder, settings) if passes and not stays else seats.holder
    call, withdrawn = lines, tuple[Withdrawn, ...]()
    if before and before.lines:
        call = tuple(pay_list.difference(pay_list.line_for(now.wager, before.lines), now) for now in lines)
        withdrawn = _with(before.withdrawn, Withdrawn(before.result, before.lines))
    for line in call:
        seats = _mark(seats, line.wager.seat, line.marked)
    return replace(
        seats,
        wagers=_by_seat((*standing, *seats.later)),
        later=(),
        holder=holder,
        last=Settlement(lines, seats.holder, holder, False, _name(coup), standing, withdrawn, stays),
        call=pay_list.in_order(call),
        corrects=bool(withdrawn and call),
    )


def reopen(seats: Seats) -> Seats:
    """Withdraw the last result, and make that coup the open one again."""
    last = seats.last
    if last is None or last.reopened:
        return seats
    played = (line.wager for line in last.lines if line.wager not in last.standing)
    passed = last.passed_since or seats.holder != last.holder_after
    return replace(
        seats,
        wagers=_by_seat((*played, *(wager for wager in last.standing if wager in seats.wagers))),
        later=tuple(wager for wager in seats.wagers if wager not in last.standing),
        holder=seats.holder if passed else last.holder_before,
        last=replace(last, reopened=True, passed_since=passed),
        call=(),
        corrects=False,
    )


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
    if any(wager.seat == seat for wager in (*seats.wagers, *seats.later)):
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


def summary(seats: Seats, settings: MoneySettings, *, due: bool) -> dict[str, Any]:
    """The seats for the view, ready for JSON. Amounts are strings, so that none is rounded on the way.

    `due`: the last result is on show. At any other time its list would invite paying twice.
    """
    limits = ("minimum", "maximum", "side_minimum", "side_maximum")
    return {
        "in_use": bool(seats.wagers or seats.call or seats.owed or settings.player_dealt),
        "seats": settings.seats,
        "seated": list(seats.seated),
        "offered": list(settings.offered),
        "limits": {name: (limit := getattr(settings, name)) and plain(limit) for name in limits},
        "bets": list(map(pay_list.wager_fields, seats.wagers)),
        "later_bets": list(map(pay_list.wager_fields, seats.later)),
        "call": pay_list.called(seats.call, seats.corrects) if due else [],
        "plain": plain_list(seats) if due else [],
        "corrects": seats.corrects and due,
        "commission": commission(seats),
        "holder": seats.holder if settings.player_dealt else None,
        "player_cards_to": gets_player_cards(seats, settings),
    }


def plain_list(seats: Seats) -> list[PlainLine]:
    last = seats.last
    return pay_list.plain_list(last.lines, last.withdrawn) if last and not last.reopened else []


def commission(seats: Seats) -> list[Owed]:
    return [{"seat": seat, "owed": plain(owed)} for seat, owed in seats.owed]


def _check_seat(seat: int, settings: MoneySettings) -> None:
    if not 1 <= seat <= settings.seats:
        raise InputError(f"There is no seat {seat}: the seats are 1 to {settings.seats}")


def _next_holder(seats: Seats, holder: int, settings: MoneySettings) -> int:
    """The next seat known to be taken; with none known, as when bets are not entered, the next seat."""
    others = [seat for seat in seats.seated if seat != holder and seat <= settings.seats]
    return min(others or range(1, settings.seats + 1), key=lambda seat: (seat <= holder, seat))


def _by_seat(wagers: Iterable[Wager]) -> tuple[Wager, ...]:
    return tuple(sorted(wagers, key=lambda wager: wager.seat))


def _lines(
    seats: Seats, coup: Coup | None, settings: MoneySettings, no_bets: bool
) -> tuple[tuple[PayLine, ...], tuple[Wager, ...]]:
    """What each bet comes to, and the bets that stay on the layout."""
    if not no_bets:
        judged = (
            pay_list.judge(w, coup, settings) if coup else PayLine(w, Action.RETURN) for w in seats.wagers
        )
        return tuple(judged), ()
    taken = {(wager.seat, wager.bet) for wager in seats.later}
    standing = tuple(wager for wager in seats.wagers if (wager.seat, wager.bet) not in taken)
    # A coup that was settled for money once needs lines still, for what may have been paid.
    lines = (PayLine(w, Action.STAND_OFF if w in standing else Action.RETURN) for w in seats.wagers)
    return tuple(lines) if seats.fixed else (), standing


def _name(coup: Coup | None) -> str:
    if coup is None or coup.winner is None:
        return VOID
    low, high = sorted(map(coup.total, Side))
    return f"{coup.winner.title()} {high}-{low}"


def _with(earlier: tuple[Withdrawn, ...], latest: Withdrawn) -> tuple[Withdrawn, ...]:
    if latest in earlier:
        return earlier
    if any(one.result == latest.result for one in earlier):  # the same totals, with another pair
        latest = replace(latest, result=f"the later {latest.result}")
    return (*earlier[:1], *(*earlier[1:], latest)[1 - MOST_WITHDRAWN :])


def _mark(seats: Seats, seat: int, amount: Decimal) -> Seats:
    owed = dict(seats.owed)
    owed[seat] = owed.get(seat, ZERO) + amount
    return replace(seats, owed=tuple(sorted(entry for entry in owed.items() if entry[1])))
