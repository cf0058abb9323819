"""The troubles that can be staged, and what each must wait for if it is to show."""

from collections.abc import Collection
from typing import Literal, get_args

from smartshoe.demo.pack import Pack
from smartshoe.table.layout import OPENING_PLACES
from smartshoe.table.view import View
from smartshoe.table.words import Step

# Of those that could happen in one move, the first does.
StagedTrouble = Literal["pushback", "smudge", "pair", "overdraw", "unshuffled"]
TROUBLES: tuple[StagedTrouble, ...] = get_args(StagedTrouble)


def waits_for(trouble: StagedTrouble, view: View, pack: Pack) -> str:
    """Why it cannot be the croupier's next move, in words to follow "waits for". Empty if it can."""
    if view.step in (Step.BURN_CARD, Step.BURN):
        return "the burn to end"
    if view.shoe_ended or pack.in_order or (trouble == "unshuffled" and not _time_to_catch_a_run(view, pack)):
        return "the next shoe"
    if alert_to_answer(view):
        return "the alert to be answered"
    if trouble == "overdraw" and view.step is not Step.SHOW:
        return "the coup's last card"
    if view.step is Step.SHOW and (trouble != "overdraw" or view.unplaced):
        return "the next coup"
    # Later, the second card might be an overdraw, which is another trouble and is kept secret.
    if trouble == "pair" and _cards_out(view) + 2 > len(OPENING_PLACES):
        return "the next coup"
    if trouble == "pushback" and view.closed:
        return "the coup's first card"  # the display shows no warning over a result
    if None in pack.peek(2 if trouble == "pair" else 1):
        return "the cut card to pass"
    return ""


def outlook(staged: Collection[StagedTrouble], view: View, pack: Pack) -> dict[StagedTrouble, str]:
    """What each staged trouble waits for. At most one waits for nothing."""
    waits = {trouble: waits_for(trouble, view, pack) for trouble in TROUBLES if trouble in staged}
    ready = [trouble for trouble, wait in waits.items() if not wait]
    return waits | dict.fromkeys(ready[1:], "its turn")


def alert_to_answer(view: View) -> bool:
    """Warnings about the devices are left up, for the audience to see."""
    return view.stopped or any(alert.kind == "pushback" for alert in view.alerts)


def _time_to_catch_a_run(view: View, pack: Pack) -> bool:
    return not view.cut_card_out and bool(pack.longest_run())


def _cards_out(view: View) -> int:
    return view.unplaced + (0 if view.closed else len(view.player.cards) + len(view.banker.cards))
