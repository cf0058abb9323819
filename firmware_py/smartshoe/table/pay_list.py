"""What each bet comes to, and the croupier's words for it.

The shoe cannot see chips. So after a correction each line is the plain settlement of the result that stands,
and beside it is the difference from each earlier result, in case that one was paid.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import TypedDict

from smartshoe.game.amounts import ZERO, plain, spoken
from smartshoe.game.bets import MoneySettings, odds_paid, payout, title
from smartshoe.game.coup import Coup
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

    @property
    def moves_chips(self) -> bool:
        return self.action not in (Action.STAND_OFF, Action.RETURN) or bool(self.marked)


@dataclass(frozen=True)
class Withdrawn:
    """An earlier result of the same coup, which may or may not have been paid."""

    result: str  # "Banker 9-6"
    lines: tuple[PayLine, ...]


class WagerFields(TypedDict):
    seat: int
    bet: str
    stake: str


class _Move(TypedDict):
    action: str
    amount: str
    deducted: str
    marked: str


class IfPaid(_Move):
    result: str


class CalledLine(WagerFields, _Move):
    """A pay line as events and pages carry it."""

    words: str


class PlainLine(CalledLine):
    if_paid: list[IfPaid]


def judge(wager: Wager, coup: Coup, settings: MoneySettings) -> PayLine:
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


def line_for(wager: Wager, lines: Iterable[PayLine]) -> PayLine:
    """A bet that is not among the lines was left alone."""
    return next((line for line in lines if line.wager == wager), PayLine(wager, Action.STAND_OFF))


def difference(before: PayLine, now: PayLine) -> PayLine:
    marked = now.marked - before.marked
    if Action.BY_HAND in (before.action, now.action):
        return PayLine(now.wager, Action.BY_HAND, marked=marked)
    gain = now.gain - before.gain
    action = Action.PAY if gain > 0 else Action.COLLECT if gain < 0 else Action.STAND_OFF
    return PayLine(now.wager, action, abs(gain), now.deducted - before.deducted, marked)


def in_order(lines: Iterable[PayLine]) -> tuple[PayLine, ...]:
    order = list(Action)
    return tuple(sorted(lines, key=lambda line: (order.index(line.action), -line.amount, line.wager.seat)))


def called(lines: Iterable[PayLine], corrects: bool) -> list[CalledLine]:
    """With `corrects`, the lines are differences from the result before."""
    condition = "if the result before was paid, " if corrects else ""
    return [
        {
            **wager_fields(line.wager),
            **_move(line),
            "words": _say(line.wager, condition + _words(line, corrects)),
        }
        for line in lines
    ]


def plain_list(lines: Iterable[PayLine], withdrawn: Sequence[Withdrawn]) -> list[PlainLine]:
    return [_plain_line(line, withdrawn) for line in in_order(lines)]


def wager_fields(wager: Wager) -> WagerFields:
    return {"seat": wager.seat, "bet": wager.bet, "stake": plain(wager.stake)}


def _plain_line(line: PayLine, withdrawn: Sequence[Withdrawn]) -> PlainLine:
    paid = ((earlier.result, line_for(line.wager, earlier.lines)) for earlier in withdrawn)
    instead = [(result, difference(before, line)) for result, before in paid if before.moves_chips]
    sentences = [_words(line), *(f"If {result} was paid: {_words(rest, True)}" for result, rest in instead)]
    return {
        **wager_fields(line.wager),
        **_move(line),
        "words": _say(line.wager, ". ".join(sentences)),
        "if_paid": [{"result": result, **_move(rest)} for result, rest in instead],
    }


def _move(line: PayLine) -> _Move:
    return {
        "amount": plain(line.amount),
        "deducted": plain(line.deducted),
        "marked": plain(line.marked),
        "action": line.action.value,
    }


def _say(wager: Wager, words: str) -> str:
    return f"Seat {wager.seat}, {title(wager.bet)} {spoken(wager.stake)}: {words}"


def _words(line: PayLine, is_difference: bool = False) -> str:
    words = {
        Action.COLLECT: f"collect {spoken(line.amount)}",
        Action.PAY: f"pay {spoken(line.amount)}",
        Action.STAND_OFF: "nothing more" if is_difference else "stand-off",
        Action.RETURN: "return the stake",
        Action.BY_HAND: "check the cards and settle by hand",
    }[line.action]
    if line.deducted > 0:
        words += f" (commission {spoken(line.deducted)} deducted)"
    if line.marked:
        words += f", {'mark' if line.marked > 0 else 'take off'} {spoken(abs(line.marked))} commission"
    return words
