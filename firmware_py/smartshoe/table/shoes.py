"""The life of a shoe: its start, the burn, the cut card and its end."""

from dataclasses import replace

from smartshoe.errors import InputError
from smartshoe.table import protection
from smartshoe.table.alerts import Alert
from smartshoe.table.closing import discard, set_aside, take_away, void_open_coup
from smartshoe.table.events import BurnEvent, CutEvent, ShoeEvent
from smartshoe.table.inputs import Drawn
from smartshoe.table.layout import burn_left, unread
from smartshoe.table.phases import before_first_card, is_reopened
from smartshoe.table.state import Play, coup_of, unpack
from smartshoe.table.turn import Turn


def begin_shoe(turn: Turn) -> None:
    if is_reopened(turn.table):
        # Its result was withdrawn and its cards undone; the money must still go back.
        void_open_coup(turn)
    play = turn.play
    set_aside(turn, (*(play.parked if play.burn else play.pulls), *play.held_pulls))
    used = play.shoe == 0 or play.number > 1 or bool(play.gone or play.pulls)
    if used and turn.rules.protected:
        remembered = protection.remember(unpack(play.gone), map(coup_of, play.results))
        turn.keep(past=(*turn.table.past, remembered)[-turn.rules.protection.past_shoes :])
    turn.keep(play=Play(shoe=play.shoe + used, burn=turn.rules.burn))
    turn.dismiss("resumed", "check-hands", "pushback", "burn-short")
    turn.emit(ShoeEvent(event="shoe", shoe=turn.play.shoe, decks=turn.rules.decks))


def new_shoe(turn: Turn) -> None:
    if turn.is_open("mismatch"):
        raise InputError("A result is queried: settle that before a new shoe")
    # A card carried over from an overdraw has not opened a coup yet.
    mid_coup = turn.play.mid_coup and not before_first_card(turn.play)
    if mid_coup and not turn.is_open("resumed"):
        raise InputError("No new shoe in mid-coup: finish the coup or void it first")
    if mid_coup or is_reopened(turn.table):
        turn.heed_disclosure("new")
    else:
        turn.heed_supervisor("new")
    if mid_coup:
        void_open_coup(turn)  # with buttons alone, this is the way to void a resumed coup
    else:
        begin_shoe(turn)


def end_shoe(turn: Turn) -> None:
    """End the shoe at once, for good."""
    if turn.play.mid_coup:
        void_open_coup(turn)
    discard(turn, turn.play.pulls)
    set_aside(turn, (*turn.play.parked, *turn.play.held_pulls))
    turn.set(last_number=turn.play.number - 1, burn=0, pulls=(), parked=(), held=(), stops=())
    turn.forget_undo()


def begin_burn(turn: Turn, count: int) -> None:
    """Between coups. Cards that wait for the next one go on waiting."""
    if count and not turn.play.burn and not turn.play.ended:
        turn.set(burn=count, pulls=(), parked=turn.play.pulls, resting=False)


def go_on_burning(turn: Turn) -> None:
    """Count the burn's new cards, and end it when it is complete."""
    play, left = turn.play, burn_left(turn.play)
    if left is None:
        turn.set(showing=False)
        return
    # A corrected burn card can leave cards over; they are dealt.
    count = len(play.pulls) + min(left, 0)
    burned, over = play.pulls[:count], tuple(replace(pull, shown="") for pull in play.pulls[count:])
    for index, pull in enumerate(burned):
        if not pull.shown:
            card = str(pull.card) if index == 0 and play.burn == "value" else None
            turn.emit(BurnEvent(event="burn", shoe=play.shoe, entry=pull.entry, card=card))
    turn.set(pulls=tuple(replace(p, shown="burn") for p in burned), held=(*over, *play.held), showing=False)
    if left > 0:
        if play.showing:
            turn.open(Alert("burn-short", detail=f"{left} more to burn."))
    elif play.showing or not turn.rules.house.show_ends_burn:
        discard(turn, burned)
        turn.set(burn=0, pulls=play.parked, parked=())
        turn.dismiss("burn-short")


def press_cut(turn: Turn) -> None:
    """Settle the cut card's pass if it was the last one, or else expect it next."""
    play = turn.play
    if play.cut_passed:
        raise InputError("The cut card is already out")
    out = (*play.pulls, *play.held_pulls)
    if out and out[-1].card is None and not out[-1].fate:
        take_away(turn, out[-1:])
        cut_card_passed(turn)
        return
    if turn.is_open("unreadable") and (index := unread(play)) is not None:
        # Cards have followed the pass that is asked for, so the croupier must vouch for the hands.
        take_away(turn, [play.pulls[index]])
        cut_card_passed(turn)
        turn.set(stops=(*play.stops, Alert("check-hands", detail="An earlier pass was the cut card.")))
        return
    # An unread pass of this coup may itself be the cut card; if so, the next is a real card.
    expected = not play.no_card and (play.burn or all(pull.card for pull in out))
    turn.set(held=(*play.held, "cut"), cut_pressed=turn.now if expected else None)


def is_cut_card(turn: Turn, drawn: Drawn) -> bool:
    """Whether a pass is the learned cut card, or the one that cut was just pressed for. A shoe has one."""
    pressed = turn.play.cut_pressed
    awaited = pressed is not None and 0 <= turn.now - pressed <= turn.rules.house.cut_seconds
    return not turn.play.cut_passed and (drawn.cut_card or (drawn.card is None and awaited))


def cut_card_passed(turn: Turn) -> None:
    turn.set(held=(*turn.play.held, "cut"), cut_passed=True, cut_pressed=None)


def call_last_coup(turn: Turn) -> None:
    play, rule = turn.play, turn.rules.house.after_cut
    if turn.rules.training:
        turn.set(cut_passed=False)  # a lesson runs on through any number of shoes
        return
    if play.cut_out or play.ended:
        return
    came_first = bool(play.burn) or not play.pulls
    last = play.number + (rule == "always-one-more" or (rule == "one-more" and not came_first))
    turn.set(cut_out=True, last_number=last)
    turn.emit(CutEvent(event="cut", shoe=play.shoe, last=last))
