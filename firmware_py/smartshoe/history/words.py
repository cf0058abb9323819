"""Coups, shoes and events as a person reads them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, cast

from smartshoe.table.alerts import CATALOGUE, Alert
from smartshoe.table.events import CoupEvent, Event, Placing, RulingEvent, Signed
from smartshoe.table.seat_words import seat_sentence
from smartshoe.table.staff import is_printable

COUP_HEADINGS = "Shoe  Coup  Time                 Player       Banker       Result"
SHOE_HEADINGS = "Shoe  Began                Coups  Player  Banker  Tie  Voided  Corrected  Overrides"
STEP_HEADINGS = "Shoe  Coup  Time                 Step"

_POSITIONS = {1: "first", 2: "second", 3: "third"}
_CORRECTIONS = {
    "key": "an unread pass is keyed in",
    "correct": "card {place} is corrected",
    "insert": "a card is inserted at {place}",
    "remove": "card {place} is taken out",
    "burn": "a card is burned",
    "undo": "the last input is undone",
}
_ALLOWED = {
    "correct": "allows a card to be corrected",
    "insert": "allows a card to be inserted",
    "remove": "allows a card to be taken out",
    "undo": "allows an undo",
    "void": "allows a void",
    "new": "allows a new shoe",
    "burn": "allows a card to be burned",
    "no-bet": "allows a no-bet coup",
}
# An override's other kinds are alerts.
_OCCASIONS = {
    "result": "after the result",
    "disclosed": "after cards were shown",
    "burn": "during the burn",
    "card": "",
}


def printable(text: str) -> str:
    """Stored text must not steer the terminal."""
    return "".join(letter if is_printable(letter) else "\ufffd" for letter in text)


def local(time: float) -> datetime:
    return datetime.fromtimestamp(time).astimezone()


def when(time: float) -> str:
    return f"{local(time):%Y-%m-%d %H:%M:%S}"


def hand(coup: CoupEvent, side: Literal["player", "banker"]) -> str:
    return " ".join(map(str, coup[side]))


def result(coup: CoupEvent) -> str:
    totals = [coup.get("player_total"), coup.get("banker_total")]
    high, low = reversed(totals) if coup["winner"] == "banker" else totals
    return f"Tie {high}-{low}" if coup["winner"] == "tie" else f"{coup['winner'].title()} wins {high}-{low}"


def coup_line(coup: CoupEvent, corrected: bool, by: Sequence[str] = ()) -> str:
    notes = {
        f"corrected by {' and '.join(by)}" if by else "corrected": corrected,
        "no bets": coup.get("no_bet"),
        "keyed in": any(coup["keyed"]),
    }
    notes[f"dealer {coup.get('dealer')}"] = bool(coup.get("dealer"))
    return printable(
        f"{coup['shoe']:>4}  {coup['number']:>4}  {when(coup['time'])}  {hand(coup, 'player'):<11}  "
        f"{hand(coup, 'banker'):<11}  {result(coup):<15}  {', '.join(n for n, true in notes.items() if true)}"
    ).rstrip()


def shoe_line(shoe: Mapping[str, Any]) -> str:
    counts = ("coups", "player", "banker", "tie", "voided", "corrected", "overrides")
    figures = "  ".join(f"{shoe[name]:>{len(name)}}" for name in counts)
    return f"{shoe['shoe']:>4}  {when(shoe['began'])}  {figures}{'' if shoe['ended'] else '  not ended'}"


def ruling(event: RulingEvent) -> str:
    return f"{when(event['time'])} {step(event)}"


def ruling_line(event: RulingEvent) -> str:
    """To go under its coup's line."""
    return f"{'':12}{when(event['time'])}  {step(event)}"


def step_line(event: Event) -> str:
    where = f"{event.get('shoe', ''):>4}  {event.get('number', ''):>4}"
    return printable(f"{where}  {when(event['time'])}  {step(event)}")


def step(event: Event) -> str:
    """One event in a sentence."""
    # A field that a damaged journal has lost is told as blank.
    return printable(_step(cast(Event, defaultdict(str, event)))).strip()


def _who(event: Signed) -> str:
    """In brackets, or nothing if it was not recorded."""
    known = ", ".join(str(part) for part in (event.get("by"), event.get("via")) if part)
    return f" ({known})" if known else ""


def _title(kind: str, subject: str = "") -> str:
    """An alert as the displays name it."""
    return Alert(kind, subject).entry.title if kind in CATALOGUE else kind


def _override(action: str, kind: str) -> str:
    alert = f"the {_title(kind)} alert"
    if action == "clear":
        return f"clears {alert}"
    return f"{_ALLOWED.get(action, f'allows {action}')} {_OCCASIONS.get(kind, f'at {alert}')}"


def _place(event: Placing) -> str:
    if not event["hand"]:
        return "A further card"
    return f"{str(event['hand']).title()}'s {_POSITIONS.get(event['position'] or 0)} card"


def _step(event: Event) -> str:
    match event["event"]:
        case "draw":
            return f"{_place(event)} is drawn"
        case "card":
            return f"{_place(event)} is {event['card']}"
        case "burn":
            return f"{event['card'] or 'A card'} is burned"
        case "hit":
            return f"{str(event['hand']).title()} is to draw ({event['reason']})"
        case "coup":
            hands = f"Player {hand(event, 'player')}, Banker {hand(event, 'banker')}"
            return f"Result: {result(event)} ({hands}){', no bets' if event['no_bet'] else ''}"
        case "void":
            done = "The result is withdrawn" if event["announced"] else "The coup is void"
            return done + _who(event) if event["by"] else done
        case "alert":
            return f"Alert: {event['title']} {event['subject']}".strip() + f". {event['detail']}".rstrip(". ")
        case "correction":
            done = _CORRECTIONS.get(event["action"], "{action}").format_map(event)
            return f"Correction{_who(event)}: {done}"
        case "override":
            return f"Supervisor{_who(event)} {_override(str(event['action']), str(event['kind']))}"
        case "ruling":
            return f"Ruling{_who(event)}: {event['text']}"
        case "cleared":
            return f"Alert closed: {_title(str(event['kind']), str(event['subject']))} {event['subject']}"
        case "settlement":
            calls = "; ".join(line.get("words", "") for line in event["plain"] or event["call"])
            return f"{'Corrected bets' if event['corrects'] else 'Bets'}: {calls}"
        case "final":
            return f"Coup {event['number']} is final"
        case "no-bet":
            return f"Coup {event['number']} is {'' if event['no_bet'] else 'no longer '}a no-bet coup"
        case "bets-open":
            return f"Bets open for {event['seconds']} s" if event["seconds"] else "Bets open"
        case "no-more-bets":
            return "No more bets"
        case "dealer":
            done = f"The dealer changes to {event['name']}" if event["name"] else "The dealer changes"
            return done + _who(event) if event["by"] else done
        case "start":
            build = f", with smartshoe {event['build'].get('version')}" if event["build"] else ""
            return f"{event['table']} starts in {event['mode']} mode{build}"
        case "shoe":
            return f"Shoe {event['shoe']} is in play, with {event['decks']} decks"
        case "cut":
            return f"The cut card is out: coup {event['last']} is the last"
        case "shoe-end":
            return "The shoe ends"
        case "refused":
            return f"Refused: {event['text']}"
        case kind:
            return seat_sentence(event) or kind
