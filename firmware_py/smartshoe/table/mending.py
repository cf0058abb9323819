"""The ways back into step with the felt: key in, correct, insert, take out, void and undo."""

from dataclasses import replace

from smartshoe.errors import InputError
from smartshoe.table import closing, seats
from smartshoe.table.alerts import Alert
from smartshoe.table.dealing import inspect
from smartshoe.table.inputs import Key, Mend, Void
from smartshoe.table.layout import MOST_CARDS, OPENING_PLACES, lay_out, unread
from smartshoe.table.state import Closed, Play, Pull
from smartshoe.table.turn import Turn
from smartshoe.table.words import place_name

MOST_OPEN = 4 * MOST_CARDS


def key_in(turn: Turn, key: Key) -> None:
    if len(key.cards) > 2:
        raise InputError("A pass is no card, one or two: insert any more afterwards")
    play, index = turn.play, unread(turn.play)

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
    _record(turn, "key", None)


def mend(turn: Turn, change: Mend) -> None:
    if (change.card is None) != (change.action == "remove"):
        raise InputError("Name a card to correct or insert, and none to take out")
    after: tuple[Pull, ...] = ()
    reopened = change.last or not turn.play.pulls
    if reopened:
        after = tuple(replace(pull, fate=pull.fate or "own") for pull in turn.play.pulls)
        _reopen(turn, _correctable(turn, change.action))
    else:
        _heed_supervisor(turn, change.action)
    pulls = list(turn.play.pulls)
    all_shown = all(pull.shown for pull in pulls)
    index = _find(turn.play, change)
    if change.action == "insert":
        pulls.insert(index, Pull(change.card, turn.table.entries, keyed=True, inspected=True))
    elif change.action == "correct":
        pulls[index] = replace(pulls[index], card=change.card, keyed=True, foreign=False, shown="")
    else:
        del pulls[index]
    turn.dismiss("too-many-copies", "foreign")
    # What the table has already seen is shown again, as mended, with no second press.
    showing = turn.play.showing or (turn.rules.formal and not turn.play.burn and all_shown)
    if turn.rules.house.face_up and not reopened:
        showing = turn.play.showing
    turn.set(pulls=(*pulls, *after), showing=showing)
    if after and lay_out(pulls).coup.due:
        detail = "The mended coup takes a card from the next one."
        turn.set(stops=(*turn.play.stops, Alert("check-hands", detail=detail)))
    inspect(turn, index)
    _record(turn, change.action, change.place)


def void(turn: Turn, asked: Void) -> None:
    if turn.play.mid_coup and not asked.last:
        _heed_supervisor(turn, "void")
        closing.void_open_coup(turn)
    else:
        closing.void_last_coup(turn, _correctable(turn, "void"))


def undo(turn: Turn) -> None:
    if not turn.table.undo:
        raise InputError("There is nothing more to undo: only the open coup and the last one can be changed")
    _heed_supervisor(turn, "undo")
    now, before = turn.play, turn.table.undo[-1]
    turn.keep(play=before, undo=turn.table.undo[:-1])
    turn.undoable = False
    _record(turn, "undo", None)
    if before.shoe != now.shoe:
        if turn.rules.protected:
            turn.keep(past=turn.table.past[:-1])
        turn.emit("shoe", shoe=before.shoe, decks=turn.rules.decks)
    elif before.last != now.last:
        _undo_closing(turn, now.last, before.last)


def _undo_closing(turn: Turn, undone: Closed | None, restored: Closed | None) -> None:
    """Tell the table of the result that an undo withdraws, and of the one that it brings back."""
    if undone and restored and undone.number > restored.number:
        restored = None  # that one stood all along
    if any(closed and not closed.void for closed in (undone, restored)):
        turn.override("undo", "result")
    if undone and not undone.void:
        closing.withdraw(turn, undone)
    elif undone and not restored:
        turn.keep(seats=seats.reopen(turn.table.seats))
    if restored and not restored.void:
        if any(alert.kind == "resumed" for alert in turn.table.alerts):
            raise InputError("Confirm the hands before bringing a result back")
        closing.announce(turn, restored)


def _correctable(turn: Turn, action: str) -> Closed:
    last = turn.play.last
    if last is None or last.void or turn.table.announced != (turn.play.shoe, last.number):
        raise InputError(f"There is no coup to {'void' if action == 'void' else 'mend'}")
    turn.override(action, "result")
    return last


def _reopen(turn: Turn, last: Closed) -> None:
    play = turn.play
    if play.burn:
        raise InputError("Finish the burn before mending the last coup")
    closing.withdraw(turn, last)
    gone = play.gone[: last.gone_at] + play.gone[last.gone_at + 2 * len(last.pulls) :]
    turn.set(number=last.number, pulls=last.pulls, last=None, results=play.results[:-1], gone=gone)


def _heed_supervisor(turn: Turn, action: str) -> None:
    """A croupier may not mend away what a supervisor was called to see."""
    for alert in turn.alerts:
        if alert.entry.stops and alert.entry.clearer == "supervisor" and alert.kind != "camera":
            turn.override(action, alert.kind)
            return


def _find(play: Play, change: Mend) -> int:
    """The index that a place names. A card may also be inserted just after the last."""
    inserting = change.action == "insert"
    if inserting and len(play.pulls) >= MOST_OPEN:
        raise InputError("This coup has too many cards already: take some out, or void it")
    padded = (*play.pulls, Pull(None, 0)) if inserting else play.pulls
    numbers = [str(number + 1) for number in range(len(padded))]
    for places in (numbers, () if play.burn else lay_out(padded).places):
        if change.place in places:
            return places.index(change.place)
    if change.place not in (*OPENING_PLACES, "P3", "B3") and not change.place.isdigit():
        raise InputError(f"{change.place[:10]!r} is not a place: use P1 to P3, B1 to B3, or a card's number")
    raise InputError(f"There is no place for {place_name(change.place)}: check the hands")


def _record(turn: Turn, action: str, place: str | None) -> None:
    # The card itself may be face down, so the event does not name it.
    turn.emit_of_coup("correction", action=action, place=place, via=turn.sender.via)
