"""Taking cards in, and playing on for as long as nothing stops play.

Every card and every press of show joins the held queue first, and `resume` applies the queue in order. So a
card drawn while play is stopped takes the same path as any other, and none is dropped.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from smartshoe.errors import InputError
from smartshoe.game.coup import Winner
from smartshoe.table import betting, protection, shoes
from smartshoe.table.alerts import Alert
from smartshoe.table.closing import close_coup
from smartshoe.table.events import CardEvent, DrawEvent, HitEvent, Placing
from smartshoe.table.inputs import Drawn
from smartshoe.table.layout import OPENING_PLACES, hand_of
from smartshoe.table.phases import before_first_card, is_reopened
from smartshoe.table.state import Play, Pull, Said, Table, unpack
from smartshoe.table.stops import stopped
from smartshoe.table.turn import BriefRefusalError, Turn

MOST_SEEN = 40  # more cards than undo can reach back to
MOST_HELD = 1000  # more than a twelve-deck shoe


def take_card(turn: Turn, drawn: Drawn) -> None:
    if drawn.travel == "back":
        turn.dismiss("pushback")
        turn.mark()  # so that a second push-back is told as well
        turn.open(Alert("pushback"))
    elif shoes.is_cut_card(turn, drawn):
        shoes.cut_card_passed(turn)
    elif len(turn.play.held) >= MOST_HELD:
        detail = f"Over {MOST_HELD} cards were waiting, and the later ones were not kept. Void the coup."
        turn.open(Alert("check-hands", detail=detail))
    else:
        keyed, unclear = turn.sender.via == "keypad", drawn.travel == "unclear"
        pull = Pull(drawn.card, turn.table.entries, turn.now, keyed, unclear, drawn.foreign)
        turn.set(held=(*turn.play.held, pull), cut_pressed=None, no_card=False, resting=False)


def press_show(turn: Turn) -> None:
    play, count = turn.play, len(turn.play.pulls)
    under_way = not (play.burn or play.between_coups or play.resting or play.held)
    if under_way and count < len(OPENING_PLACES) and not stopped(turn.rules, turn.table):
        out = "1 is" if count == 1 else f"{count} are"
        raise BriefRefusalError(f"Show needs four cards, and only {out} out", f"ONLY {count} OF 4 CARDS")
    if not (stopped(turn.rules, turn.table) or before_first_card(play)):
        turn.set(resting=False)
    repeated = play.held[-1] == "show" if play.held else play.showing
    if not repeated and len(play.held) < MOST_HELD:
        turn.set(held=(*play.held, "show"))


def take_decision(turn: Turn, winner: Winner | None) -> None:
    """A trainee's, which waits its turn as a card does."""
    if not turn.play.mid_coup:
        over = turn.play.last and not turn.play.last.void
        raise InputError("That coup has been called. Deal the next" if over else "Deal the cards first")
    if len(turn.play.held) < MOST_HELD:
        turn.set(held=(*turn.play.held, Said(winner, turn.table.entries, turn.now)))


def resume(turn: Turn) -> None:
    """Play on until the queue is empty or an alert stops play. Each card applied is a moment."""
    _advance(turn)
    shown = False
    while turn.play.held and not stopped(turn.rules, turn.table) and not _would_wipe_result(turn.play):
        if shown or turn.closed:
            turn.mark()
        head, *rest = turn.play.held
        turn.set(held=tuple(rest))
        if isinstance(head, Pull):
            _draw(turn, head)
        elif isinstance(head, Said):
            turn.set(said=(*turn.play.said, head) if turn.play.pulls else ())
        elif head == "show":
            turn.set(showing=bool(turn.play.burn) or turn.rules.formal or turn.play.between_coups)
        else:
            shoes.call_last_coup(turn)
        _advance(turn)
        shown = True


def _would_wipe_result(play: Play) -> bool:
    """At an assist table a card starts the next shoe, but not one drawn before the last result."""
    return play.ended and play.resting and 0 < len(play.held_pulls) < len(OPENING_PLACES)


def waiting(held: Sequence[Pull | Said | str]) -> list[Pull]:
    """The cards drawn since play stopped, up to the next press or doubt."""
    sure = takewhile(lambda item: isinstance(item, Pull) and not item.unclear, held)
    return [item for item in sure if isinstance(item, Pull)]


def too_late(table: Table, behind_show: Sequence[Pull | Said | str]) -> list[Pull]:
    """Cards drawn between show and its result are an overdraw, unless they make a coup of their own."""
    late = waiting(behind_show)
    fresh = len(late) < len(OPENING_PLACES) and not any(pull.fate for pull in late)
    return late if fresh and not is_reopened(table) else []


def inspect(turn: Turn, start: int) -> None:
    """Let game protection judge the open cards from `start` on."""
    rules, play = turn.rules, turn.play
    found = [Alert("foreign") for pull in play.pulls[start:] if pull.foreign and rules.protected]
    if rules.protected:
        cards = unpack(play.gone) + [pull.card for pull in play.pulls[:start]]
        for pull in play.pulls[start:]:
            cards.append(pull.card)
            if finding := protection.check(cards, turn.table.past, rules.decks, rules.protection):
                found.append(Alert(finding.kind.value, detail=finding.detail))
    turn.set(stops=tuple({alert.kind: alert for alert in (*found, *play.stops)}.values()))


def _draw(turn: Turn, pull: Pull) -> None:
    if turn.play.ended:
        # Only an assist table with no burn gets here: it needs no button, even for a new shoe.
        waiting = turn.play.held
        turn.set(held=())
        shoes.begin_shoe(turn)
        turn.set(held=waiting)
    index = len(turn.play.pulls)
    turn.set(pulls=(*turn.play.pulls, replace(pull, inspected=True)))
    if not turn.play.burn:
        places = turn.layout.places
        at = _placing(places[index] if index < len(places) else None, pull)
        turn.emit(DrawEvent({"event": "draw", "shoe": turn.play.shoe, "number": turn.play.number, **at}))
    if not pull.inspected:
        inspect(turn, index)


def _advance(turn: Turn) -> None:
    """Disclose what may now be seen, and close the coup if it is time."""
    rules = turn.rules
    betting.review(turn)
    if turn.play.showing and not turn.play.burn and len(turn.play.pulls) < len(OPENING_PLACES):
        turn.set(showing=False)
    if stopped(rules, turn.table):
        return
    play = turn.play
    if play.burn:
        shoes.go_on_burning(turn)
        return
    if not play.showing and (rules.face_down or play.between_coups):
        return
    closing = rules.formal and play.showing and turn.layout.complete
    if closing and (late := too_late(turn.table, play.held)):
        turn.set(held=play.held[len(late) :])
        for pull in late:
            _draw(turn, pull)
        return
    news = _disclose(turn)
    coup = turn.layout.coup
    if turn.layout.complete and (play.showing or not rules.formal):
        close_coup(turn)
        return
    if coup.due and coup.decisions and (news or play.showing):
        reason = next(decision.reason for decision in coup.decisions if decision.side is coup.due)
        turn.emit(
            HitEvent(event="hit", shoe=play.shoe, number=play.number, hand=coup.due.value, reason=reason)
        )
    turn.set(showing=False)


def _disclose(turn: Turn) -> bool:
    pulls, (shoe, number) = list(turn.play.pulls), turn.play.key
    for index, place in enumerate(turn.layout.places):
        pull = pulls[index]
        if pull.card and pull.shown != place:
            pulls[index] = replace(pull, shown=place)
            at = _placing(place, pull)
            if at["hand"]:
                turn.emit(
                    CardEvent({"event": "card", "shoe": shoe, "number": number, **at, "card": str(pull.card)})
                )
    news = tuple(pulls) != turn.play.pulls
    turn.set(pulls=tuple(pulls))
    if news:
        seen = dict(turn.table.seen)
        seen |= {pull.entry: (shoe, number) for pull in pulls if pull.shown and pull.entry not in seen}
        turn.keep(seen=tuple(seen.items())[-MOST_SEEN:])
    return news


def _placing(place: str | None, pull: Pull) -> Placing:
    """A card that a trainee had to put aside has only its number for a place."""
    hand, position = (hand_of(place).value, int(place[1])) if place and not place.isdigit() else (None, None)
    return {"hand": hand, "position": position, "entry": pull.entry}
