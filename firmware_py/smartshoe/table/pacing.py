"""What a croupier does before drawing on. A recording cannot see the display, so it is paced by this."""

from smartshoe.table.house import Rules
from smartshoe.table.view import View
from smartshoe.table.words import Step


def awaited(rules: Rules, view: View, more_cards: bool) -> str:
    """In words, what the table needs first; empty if nothing. It goes by the view, so it tells no secret."""
    if view.stopped:
        return f"an answer to {view.alerts[0].entry.title}"
    if rules.training:
        return ""  # drawing a card is one of the trainee's decisions
    if view.step in (Step.SHOW, Step.END_BURN):
        return "show"
    if more_cards and view.shoe_ended and rules.waits_for_new_shoe:
        return "a new shoe"
    return "no more bets" if more_cards and view.round_control and view.betting_open else ""
