"""Coups, shoes and events as a person reads them."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from smartshoe.table.alerts import CATALOGUE
from smartshoe.table.events import Event

COUP_HEADINGS = "Shoe  Coup  Time                 Player       Banker       Result"
SHOE_HEADINGS = "Shoe  Began                Coups  Player  Banker  Tie  Voided  Corrected  Overrides"

_POSITIONS = {1: "first", 2: "second", 3: "third"}
_CORRECTIONS = {
    "key": "an unread pass is keyed in",
    "correct": "card {place} is corrected",
    "insert": "a card is inserted at {place}",
    "remove": "card {place} is taken out",
    "undo": "the last input is undone",
}
_ALLOWED = {
    "correct": "allows a card to be corrected",
    "insert": "allows a card to be inserted",
    "remove": "allows a card to be taken out",
    "undo": "allows an undo",
    "void": "allows a void",
    "new": "allows a new shoe",
}
# An override's other kinds are alerts.
_OCCASIONS = {"result": "after the result", "disclosed": "after cards were shown", "burn": "during the burn"}
_PLAIN = {
    "start": "{table} starts in {mode} mode",
    "shoe": "Shoe {shoe} is in play, with {decks} decks",
    "cut": "The cut card is out: coup {last} is the last",
    "shoe-end": "The shoe ends",
    "refused": "Refused: {text}",
}


def printable(text: str) -> str:
    """Stored text must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text)


def local(time: float) -> datetime:
    return datetime.fromtimestamp(time).astimezone()


def when(time: float) -> str:
    return f"{local(time):%Y-%m-%d %H:%M:%S}"


def hand(coup: Event, side: str) -> str:
    return " ".join(map(str, coup[side]))


def result(coup: Event) -> str:
    totals = [coup.get("player_total"), coup.get("banker_total")]
    high, low = reversed(totals) if coup["winner"] == "banker" else totals
    return f"Tie {high}-{low}" if coup["winner"] == "tie" else f"{coup['winner'].title()} wins {high}-{low}"


def coup_line(coup: Event) -> str:
    notes = {
        "corrected": coup.get("corrected"),
        "no bets": coup.get("no_bet"),
        "keyed in": any(coup["keyed"]),
    }
    notes[f"dealer {coup.get('dealer')}"] = coup.get("dealer")
    return printable(
        f"{coup['shoe']:>4}  {coup['number']:>4}  {when(coup['time'])}  {hand(coup, 'player'):<11}  "
        f"{hand(coup, 'banker'):<11}  {result(coup):<15}  {', '.join(n for n, true in notes.items() if true)}"
    ).rstrip()


def shoe_line(shoe: Mapping[str, Any]) -> str:
    counts = ("coups", "player", "banker", "tie", "voided", "corrected", "overrides")
    figures = "  ".join(f"{shoe[name]:>{len(name)}}" for name in counts)
    return f"{shoe['shoe']:>4}  {when(shoe['began'])}  {figures}{'' if shoe['ended'] else '  not ended'}"


def step(event: Event) -> str:
    """One event in a sentence."""
    return printable(_step(event, defaultdict(str, event))).strip()


def _title(kind: str) -> str:
    """An alert as the displays name it."""
    return CATALOGUE[kind].title if kind in CATALOGUE else kind


def _override(action: str, kind: str) -> str:
    alert = f"the {_title(kind)} alert"
    if action == "clear":
        return f"clears {alert}"
    return f"{_ALLOWED.get(action, f'allows {action}')} {_OCCASIONS.get(kind, f'at {alert}')}"


def _step(event: Event, fields: Mapping[str, Any]) -> str:
    side = str(fields["hand"]).title()
    place = f"{side}'s {_POSITIONS.get(fields['position'])} card" if fields["hand"] else "A further card"
    match event["event"]:
        case "draw":
            return f"{place} is drawn"
        case "card":
            return f"{place} is {fields['card']}"
        case "burn":
            return f"{fields['card'] or 'A card'} is burned"
        case "hit":
            return f"{side} is to draw ({fields['reason']})"
        case "coup":
            hands = f"Player {hand(event, 'player')}, Banker {hand(event, 'banker')}"
            return f"Result: {result(event)} ({hands}){', no bets' if fields['no_bet'] else ''}"
        case "void":
            return "The result is withdrawn" if fields["announced"] else "The coup is void"
        case "alert":
            return f"Alert: {fields['title']} {fields['subject']}".strip() + f". {fields['detail']}".rstrip(
                ". "
            )
        case "correction":
            done = _CORRECTIONS.get(fields["action"], "{action}").format_map(fields)
            return f"Correction ({fields['via']}): {done}"
        case "override":
            return f"Supervisor ({fields['via']}) {_override(str(fields['action']), str(fields['kind']))}"
        case "cleared":
            return f"Alert closed: {_title(str(fields['kind']))} {fields['subject']}"
        case "settlement":
            calls = "; ".join(line.get("words", "") for line in fields["call"])
            return f"{'Corrected bets' if fields['corrects'] else 'Bets'}: {calls}"
        case "dealer":
            return f"The dealer changes to {fields['name']}" if fields["name"] else "The dealer changes"
        case kind:
            return _PLAIN.get(kind, "{event}").format_map(fields)
