"""The ways back into step with the felt: key in, correct, insert, take out, void and undo."""

from collections.abc import Sequence
from dataclasses import replace

from smartshoe.errors import InputError
from smartshoe.table import closing, seats
from smartshoe.table.alerts import Alert
from smartshoe.table.dealing import inspect
from smartshoe.table.events import CorrectionEvent, ShoeEvent
from smartshoe.table.inputs import BurnCard, Key, Mend, Void
from smartshoe.table.layout import MOST_CARDS, OPENING_PLACES, borrowed, unread
from smartshoe.table.phases import is_reopened, last_on_show
from smartshoe.table.shoes import begin_burn
from smartshoe.table.state import Closed, Play, Pull
from smartshoe.table.turn import Turn
from smartshoe.table.words import place_name

MOST_OPEN = 4 * MOST_CARDS
_BORROWS = Alert("check-hands", detail="The mended coup takes a card from the next one.")


def key_in(turn: Turn, key: Key) -> None:
    if len(key.cards) > 2:
        raise InputError("A pass is no card, one or two: insert any more afterwards")
    play = turn.play
    index = None if turn.is_open("unclear") else unread(play)
    out = (*play.pulls, *play.held_pulls)

    def answer(pull: Pull) -> list[Pull]:
        return [replace(pull, card=card, keyed=True, unclear=False, shown="") for card in key.cards]

    if index is not None:
        turn.set(pulls=(*play.pulls[:index], *answer(play.pulls[index]), *play.pulls[index + 1 :]))
        inspect(turn, index)
    else:
        for at, item in enumerate(play.held):
            if isinstance(item, Pull) and (item.card is None or item.unclear):
                turn.set(held=(*play.held[:at], *answer(item), *play.held[at + 1 :]))
                break
        else:
            raise InputError("No card is waiting to be keyed in. To change one, correct it by its place")
    turn.set(no_card=not key.cards and out[-1] not in (*turn.play.pulls, *turn.play.held))
    _record(turn, "key", None)


def mend(turn: Turn, change: Mend) -> None:
    if (change.card is None) != (change.action == "remove"):
        raise InputError("Name a card to correct or insert, and none to take out")
    last = turn.play.last if _means_last(turn) else None
    beyond = int(change.place) - len(last.pulls) if last and change.place.isdecimal() else 0
    if beyond > 0 and not change.last:
        # The result on show is complete, so a card after its last belongs to the next coup.
        change, last = replace(change, place=str(beyond)), None
    if change.last or last:
        _reopen(turn, _correctable(turn, change.action))
    else:
        _check_rights(turn, change.action)
    play = turn.play
    reopened = is_reopened(turn.table) and not play.burn
    own = len(play.pulls) - (borrowed(play.pulls) if reopened else 0)
    pulls, after = list(play.pulls[:own]), play.pulls[own:]
    # What the table has already seen is shown again, as mended, with no second press.
    seen = bool(pulls) and not play.burn and all(pull.shown for pull in pulls)
    shown = "mended" if seen else ""
    index = find(turn, pulls, change.place, seen, inserting=change.action == "insert")
    if change.action == "insert":
        missed = Pull(change.card, turn.table.entries, keyed=True, inspected=True, shown=shown)
        pulls.insert(index, turn.rules.inserted(missed, change.place, play.said))
    elif change.action == "correct":
        pulls[index] = replace(pulls[index], card=change.card, keyed=True, foreign=False, shown=shown)
    else:
        del pulls[index]
    turn.dismiss("too-many-copies", "foreign")
    stops = tuple(alert for alert in turn.play.stops if alert != _BORROWS)
    turn.set(
        pulls=(*pulls, *after),
        resting=play.resting and not reopened and change.action != "insert",
        showing=play.showing or (seen and (turn.rules.face_down or (turn.rules.formal and reopened))),
        stops=(*stops, _BORROWS) if after and not turn.rules.lay_out(pulls, play.said).complete else stops,
    )
    inspect(turn, index)
    _record(turn, change.action, change.place)


def burn(turn: Turn, asked: BurnCard) -> None:
    """Later cards move up, as if that one had never come."""
    play = turn.play
    if play.burn or play.ended:
        raise InputError("The shoe has ended" if play.ended else "A burn is under way already")
    turn.override("burn", "card")
    out = (*play.pulls, *play.held_pulls)
    if asked.place or out:
        closing.take_to_burn(
            turn, [play.pulls[find(turn, play.pulls, asked.place)] if asked.place else out[-1]]
        )
        if not any(pull.exposed for pull in turn.play.pulls):
            turn.dismiss("exposed")
    else:
        begin_burn(turn, 1)
    _record(turn, "burn", asked.place or None)


def void(turn: Turn, asked: Void) -> None:
    play = turn.play
    if not asked.last and turn.is_open("shoe-ended"):
        raise InputError("Those cards are no coup: clear the alert, or void the last coup by name")
    last = asked.last or not play.mid_coup
    if not last and _means_last(turn):
        if turn.is_open("overdraw"):
            raise InputError("Answer the overdraw first, or void the last coup by name")
        last = turn.is_open("mismatch") or not play.held_pulls
    if last:
        closing.void_last_coup(turn, _correctable(turn, "void"))
    else:
        turn.heed_disclosure("void")
        closing.void_open_coup(turn)


def undo(turn: Turn) -> None:
    if turn.is_open("unclear") and len(turn.play.held) > 1:
        # Here undo answers "no card", and must spare the real cards drawn since.
        key_in(turn, Key(()))
        turn.forget_undo()
        return
    if not turn.table.undo:
        raise InputError("There is nothing more to undo: only the open coup and the last one can be changed")
    turn.heed_supervisor("undo")
    now, before = turn.play, turn.table.undo[-1]
    turn.keep(play=before, undo=turn.table.undo[:-1])
    turn.undoable = False
    _record(turn, "undo", None)
    if before.shoe != now.shoe:
        if turn.rules.protected:
            turn.keep(past=turn.table.past[:-1])
        turn.emit(ShoeEvent(event="shoe", shoe=before.shoe, decks=turn.rules.decks))
    elif before.last != now.last:
        _undo_closing(turn, now.last, before.last)
    elif not now.burn and _disclosed(before) < _disclosed(now):
        turn.override("undo", "disclosed")


def _undo_closing(turn: Turn, undone: Closed | None, restored: Closed | None) -> None:
    """Tell the table of the result that an undo withdraws, and of the one that it brings back."""
    if undone and restored and undone.number > restored.number:
        restored = None  # that one stood all along
    if standing := next((closed for closed in (undone, restored) if closed and not closed.void), None):
        turn.override("undo", "result", standing.number)
    if undone and not undone.void:
        closing.withdraw(turn, undone)
    elif undone and not restored:
        turn.keep(seats=seats.reopen(turn.table.seats))
    if restored and not restored.void:
        if turn.is_open("resumed"):
            raise InputError("Confirm the hands before bringing a result back")
        closing.announce(turn, restored)


def _disclosed(play: Play) -> int:
    return sum(bool(pull.shown) for pull in play.pulls)


def _means_last(turn: Turn) -> bool:
    last = turn.play.last
    return last is not None and not last.void and last_on_show(turn.play, turn.alerts)


def _check_rights(turn: Turn, action: str) -> None:
    """Shifting the burn would show a burned card, and changing a disclosed card would hide a switch."""
    turn.heed_supervisor(action)
    if turn.play.burn:
        if action != "correct":
            turn.override(action, "burn")
    elif _disclosed(turn.play):
        turn.override(action, "disclosed")


def _correctable(turn: Turn, action: str) -> Closed:
    last = turn.play.last
    if last is None or last.void or turn.table.announced != (turn.play.shoe, last.number):
        raise InputError(f"There is no coup to {'void' if action == 'void' else 'mend'}")
    turn.override(action, "result", last.number)
    return last


def _reopen(turn: Turn, last: Closed) -> None:
    play = turn.play
    if play.burn:
        raise InputError("Finish the burn before mending the last coup")
    closing.withdraw(turn, last)
    gone = play.gone[: last.gone_at] + play.gone[last.gone_at + 2 * len(last.pulls) :]
    own = tuple(replace(pull, fate=None) for pull in last.pulls)
    after = tuple(replace(pull, fate=pull.fate or "own") for pull in play.pulls)
    turn.set(number=last.number, pulls=own + after, last=None, results=play.results[:-1], gone=gone)
    turn.set(said=last.said + play.said)


def find(turn: Turn, pulls: Sequence[Pull], place: str, seen: bool = False, inserting: bool = False) -> int:
    """The index that a place names. A card may also be inserted just after the last."""
    if inserting and len(pulls) >= MOST_OPEN:
        raise InputError("This coup has too many cards already: take some out, or void it")
    padded = [*pulls, Pull(None, 0, put_at=place)] if inserting else pulls
    numbers = [str(number + 1) for number in range(len(padded))]
    # Whose third card comes next is a secret until the cards are shown.
    public = seen or len(padded) <= len(OPENING_PLACES)
    named = turn.rules.lay_out(padded if public else pulls, turn.play.said).places
    for places in (numbers, () if turn.play.burn else named):
        if place in places:
            return places.index(place)
    if place not in (*OPENING_PLACES, "P3", "B3") and not place.isdigit():
        raise InputError(f"{place[:10]!r} is not a place: use P1 to P3, B1 to B3, or a card's number")
    raise InputError(f"There is no place for {place_name(place)}: check the hands, or mend the last coup")


def _record(turn: Turn, action: str, place: str | None) -> None:
    # The card itself may be face down, so the event does not name it.
    shoe, number = turn.play.key
    turn.sign(CorrectionEvent(event="correction", shoe=shoe, number=number, action=action, place=place))
