"""Raising alerts by hand, and the default answer to each."""

from dataclasses import replace

from smartshoe.errors import InputError
from smartshoe.table import betting, dealing
from smartshoe.table.alerts import ENDS_SHOE, Alert
from smartshoe.table.closing import set_aside, take_to_burn, void_open_coup
from smartshoe.table.inputs import Clear, Fault, Report
from smartshoe.table.mending import find
from smartshoe.table.phases import may_be_seen
from smartshoe.table.shoes import end_shoe
from smartshoe.table.state import Pull
from smartshoe.table.turn import Turn

_EXPOSED = {
    "stands": "It stands. If it opens a coup, that is a no-bet coup.",
    "burn": "It is burned, and any later cards move up.",
    "void": "The coup is void.",
}


def report(turn: Turn, seen: Report) -> None:
    play = turn.play
    if seen.kind != "exposed":
        turn.open(Alert(seen.kind))
        return
    if play.burn or not play.pulls:
        raise InputError("Only a card of the open coup can be called exposed, and none is out")
    if play.held_pulls and not seen.place:
        raise InputError("Cards are waiting behind this coup's: name the exposed one by its place")
    index = find(turn, play.pulls, seen.place) if seen.place else len(play.pulls) - 1
    pulls = tuple(replace(pull, exposed=True) if at == index else pull for at, pull in enumerate(play.pulls))
    alert = Alert("exposed", seen.place, _EXPOSED[turn.rules.house.exposed])
    turn.set(pulls=pulls, stops=(*(other for other in play.stops if other.kind != "exposed"), alert))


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
    if alert.kind in ENDS_SHOE or alert.kind in ("out-of-cards", "gone-back"):
        end_shoe(turn)
    elif answer := _ANSWERS.get(alert.kind):
        answer(turn)


def _overdraw(turn: Turn) -> None:
    """One answer covers all the cards drawn so far."""
    play, fate, waiting = turn.play, turn.rules.house.overdraw, dealing.waiting(turn.play.held)
    extras = turn.layout.extras
    if not turn.rules.formal:
        waiting = [] if extras else waiting[:1]  # with no show to wait for, the rest open the next coup
    rest = play.held[len(waiting) :]
    if turn.rules.formal and rest[:1] == ("show",):
        late = dealing.too_late(turn.table, rest[1:])
        waiting, rest = waiting + late, (rest[0], *rest[1 + len(late) :])
    fated = [replace(pull, fate=pull.fate or fate) for pull in (*extras, *waiting)]
    if extras:
        kept = play.pulls[: -len(extras)]
        turn.set(pulls=(*kept, *fated[: len(extras)]), held=(*fated[len(extras) :], *rest))
    elif fate == "burn":
        set_aside(turn, fated)
        turn.set(held=tuple(replace(i, fate="own") if isinstance(i, Pull) else i for i in rest))
    else:
        turn.set(held=(*fated, *rest))


def _early_card(turn: Turn) -> None:
    betting.call_bets_off(turn)
    if may_be_seen(turn.rules, turn.table, turn.play.held_pulls[0]):
        turn.set(opened_seen=turn.play.number)


def _unclear(turn: Turn) -> None:
    head, *rest = turn.play.held
    turn.set(held=(replace(head, unclear=False) if isinstance(head, Pull) else head, *rest))


def _burn_count(turn: Turn) -> None:
    # Only the first: the cards after it may be the first coup's, dealt without ending the burn.
    set_aside(turn, dealing.waiting(turn.play.held)[:1])
    turn.set(held=turn.play.held[1:])


def _shoe_ended(turn: Turn) -> None:
    set_aside(turn, turn.play.held_pulls)
    turn.set(held=())


def _exposed(turn: Turn) -> None:
    play, rule = turn.play, turn.rules.house.exposed
    seen = [pull for pull in play.pulls if pull.exposed]
    if seen and rule == "void":
        void_open_coup(turn)
    elif rule == "burn":
        take_to_burn(turn, seen)
    elif not play.between_coups:
        extras = turn.layout.extras
        fated = (
            replace(pull, fate="no-bet") if pull.exposed and pull.fate != "own" else pull for pull in extras
        )
        turn.set(pulls=(*play.pulls[: len(play.pulls) - len(extras)], *fated))
        if play.pulls[0].exposed:
            turn.set(opened_seen=play.number)


_ANSWERS = {
    "overdraw": _overdraw,
    "early-card": _early_card,
    "unclear": _unclear,
    "burn-count": _burn_count,
    "shoe-ended": _shoe_ended,
    "exposed": _exposed,
}
