"""Raising alerts by hand, and the default answer to each."""

from dataclasses import replace
from itertools import takewhile

from smartshoe.errors import InputError
from smartshoe.table.alerts import ENDS_SHOE, Alert
from smartshoe.table.closing import set_aside, void_open_coup
from smartshoe.table.inputs import Clear, Fault, Report
from smartshoe.table.layout import lay_out
from smartshoe.table.shoes import end_shoe
from smartshoe.table.state import Pull
from smartshoe.table.turn import Turn


def report(turn: Turn, seen: Report) -> None:
    if seen.kind != "exposed":
        turn.open(Alert(seen.kind))
    elif turn.play.burn or not turn.play.pulls or turn.play.held_pulls:
        raise InputError("Only the last card drawn into an open coup can be called exposed")
    else:
        turn.dismiss("exposed")
        turn.set(stops=(*turn.play.stops, Alert("exposed")))


def note_fault(turn: Turn, fault: Fault) -> None:
    if fault.active:
        turn.open(Alert(fault.kind, fault.device, fault.detail))
    else:
        mended = (fault.kind, fault.device)
        turn.keep(alerts=tuple(a for a in turn.table.alerts if (a.kind, a.subject) != mended))


def clear(turn: Turn, asked: Clear) -> None:
    alert = next((alert for alert in turn.alerts if asked.kind in (None, alert.kind)), None)
    if alert is None:
        return
    if alert.entry.clearer == "nobody":
        raise InputError(f"This alert has no default answer. {alert.entry.advice}")
    if alert.entry.clearer == "supervisor":
        turn.override("clear", alert.kind)
    turn.dismiss(alert.kind)
    if alert.kind in ENDS_SHOE or alert.kind == "out-of-cards":
        end_shoe(turn)
    elif answer := _ANSWERS.get(alert.kind):
        answer(turn)


def _waiting(turn: Turn) -> list[Pull]:
    """The cards drawn since play stopped, up to the next press or doubt. One answer covers them all."""
    sure = takewhile(lambda item: isinstance(item, Pull) and not item.unclear, turn.play.held)
    return [item for item in sure if isinstance(item, Pull)]


def _overdraw(turn: Turn) -> None:
    play, fate, waiting = turn.play, turn.rules.house.overdraw, _waiting(turn)
    extras = lay_out(play.pulls).extras
    if not turn.rules.formal:
        waiting = [] if extras else waiting[:1]  # with no show to wait for, the rest open the next coup
    fated = [replace(pull, fate=pull.fate or fate) for pull in (*extras, *waiting)]
    rest = play.held[len(waiting) :]
    if extras:
        kept = play.pulls[: -len(extras)]
        turn.set(pulls=(*kept, *fated[: len(extras)]), held=(*fated[len(extras) :], *rest))
    elif fate == "burn":
        set_aside(turn, fated)
        turn.set(held=tuple(replace(i, fate="own") if isinstance(i, Pull) else i for i in rest))
    else:
        turn.set(
            held=(*fated, *rest), no_bet=(*play.no_bet, play.number) if fate == "no-bet" else play.no_bet
        )


def _unclear(turn: Turn) -> None:
    head, *rest = turn.play.held
    turn.set(held=(replace(head, unclear=False) if isinstance(head, Pull) else head, *rest))


def _burn_count(turn: Turn) -> None:
    # Only the first: the cards after it may be the first coup's, dealt without ending the burn.
    set_aside(turn, _waiting(turn)[:1])
    turn.set(held=turn.play.held[1:])


def _shoe_ended(turn: Turn) -> None:
    set_aside(turn, turn.play.held_pulls)
    turn.set(held=())


def _exposed(turn: Turn) -> None:
    pulls, rule = turn.play.pulls, turn.rules.house.exposed
    if not pulls:
        return
    if rule == "void":
        void_open_coup(turn)
    elif rule == "burn":
        set_aside(turn, pulls[-1:])
        turn.set(pulls=pulls[:-1])
    elif lay_out(pulls).extras:
        # Nobody may bet on a coup whose first card has been seen.
        turn.set(pulls=(*pulls[:-1], replace(pulls[-1], fate="no-bet")))
    elif turn.play.between_coups:
        turn.set(no_bet=(*turn.play.no_bet, turn.play.number))


_ANSWERS = {
    "overdraw": _overdraw,
    "unclear": _unclear,
    "burn-count": _burn_count,
    "shoe-ended": _shoe_ended,
    "exposed": _exposed,
}
