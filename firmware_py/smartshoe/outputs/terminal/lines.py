"""The table as lines of text or JSON, for a pipe or a log."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence

from smartshoe.table.alerts import CONFIRMED_BY_SHOW, Alert
from smartshoe.table.events import Event
from smartshoe.table.seat_words import seat_sentence
from smartshoe.table.view import HandView, View
from smartshoe.table.words import Language, in_terms


def _write(lines: Sequence[str]) -> None:
    if lines:
        sys.stdout.write("\n".join(lines) + "\n")
        sys.stdout.flush()


class JsonLines:
    def show(self, view: View, events: Sequence[Event]) -> None:
        _write([json.dumps(event) for event in events])

    def close(self) -> None:
        sys.stdout.flush()


class PlainLines:
    """A line for each step, and for each thing that a croupier would be told."""

    def __init__(self) -> None:
        self._step = self._lesson = ""

    def show(self, view: View, events: Sequence[Event]) -> None:
        lines = [line for event in events for line in remarks(event, view.language)]
        step, lesson = step_line(view), lesson_of(view)
        # A result is called once, however often it stays on view.
        announced = any(event["event"] == "coup" for event in events)
        if announced or (step != self._step and not view.winner):
            lines.append(in_terms(step, view.language))
        lines += [in_terms(line, view.language) for event in events for line in money_calls(event)]
        if lesson and lesson != self._lesson:
            lines.append(lesson)
        self._step, self._lesson = step, lesson
        _write(lines)

    def close(self) -> None:
        sys.stdout.flush()


def lesson_of(view: View) -> str:
    return str((view.training or {}).get("text") or "")


def tags(view: View) -> list[str]:
    marks = {
        "SIMULATED": view.simulated,
        "TRAINING": view.mode == "training",
        "LAST COUP": view.last_coup,
        "NEXT COUP IS LAST": view.next_is_last,
        "END OF SHOE": view.shoe_ended and view.winner is not None,
        "NO BETS": view.no_bet,
        "NO BETS ON THE NEXT": view.next_is_no_bet,
        "BETS OPEN": view.round_control and view.betting_open,
        "NO MORE BETS": view.no_more_bets,
        f"seat {view.holder} has the shoe": view.holder,
        f"Player's cards to seat {view.player_cards_to}": view.player_cards_to,
        f"burn card {view.burn_card}": view.burn_card,
        f"{view.unplaced} {'waiting' if view.closed else 'more out'}": view.unplaced,
    }
    return [mark for mark, applies in marks.items() if applies]


def step_line(view: View) -> str:
    parts = [f"Shoe {view.shoe} coup {view.number}"]
    if view.player.cards:
        parts += [f"Player {_hand(view.player)}", f"Banker {_hand(view.banker)}"]
    return " | ".join(filter(None, (*parts, view.headline(), "; ".join(view.reasons), *tags(view))))


def what_to_do(alert: Alert, language: Language, instead: str = "") -> str:
    """An alert's subject and detail may name a port or a file, so they are left as they are."""
    if alert.kind == "unreadable":
        keys = "Type key:7D for a seven of diamonds, key:none if it was no card, or cut."
        return f"{in_terms(alert.detail, language)} {keys}"
    typed = "To confirm, type show." if alert.kind in CONFIRMED_BY_SHOW and not instead else ""
    advice = in_terms(instead or alert.entry.advice, language)
    detail = alert.detail and f"{alert.detail.removesuffix('.')}."
    return " ".join(filter(None, (alert.subject and f"{alert.subject}:", detail, advice, typed)))


def remarks(event: Event, language: Language) -> Iterator[str]:
    """What an event tells the croupier that the hands do not."""
    match event["event"]:
        case "start":
            yield f"{event['table']}, {event['mode']} mode{', simulated' if event['simulated'] else ''}"
        case "alert":
            alert = Alert(event["kind"], event["subject"], event["detail"])
            only_warns = alert.entry.stops and not event["stops"]
            advice = what_to_do(alert, language, instead=event["advice"] if only_warns else "")
            yield f"ALERT ({alert.kind}): {alert.entry.title}. {advice}"
        case "correction" if event["action"] == "undo":
            yield "Undone"
        case "correction" if event["action"] == "burn":
            yield "Card burned"
        case "void":
            fate = "result withdrawn" if event["announced"] else "void"
            yield f"Shoe {event['shoe']} coup {event['number']}: {fate}"
        case "cut":
            yield f"Cut card: coup {event['last']} is the last of the shoe"
        case "dealer":
            yield f"New dealer {event['name']}".strip()
        case "ruling":
            yield f"Ruling on shoe {event['shoe']} coup {event['number']}: {event['text']}"
        case "no-bet":
            bets = "NO BETS. Any that are entered stand" if event["no_bet"] else "no longer a no-bet coup"
            yield f"Coup {event['number']}: {bets}"
        case "bets-open":
            yield f"Coup {event['number']}: bets open" + (
                f" for {event['seconds']} s" if event["seconds"] else ""
            )
        case "no-more-bets":
            yield f"Coup {event['number']}: no more bets"
        case "refused":
            yield f"Not taken: {in_terms(event['text'], language)}"
        case "unsaved":
            yield f"Not saved: {event['text']}"


def money_calls(event: Event) -> Iterator[str]:
    """These follow the result that they belong to."""
    if event["event"] == "settlement":
        yield from (f"  {line['words']}" for line in event["plain"])
    elif sentence := seat_sentence(event):
        yield sentence


def _hand(hand: HandView) -> str:
    cards = " ".join(card or "##" for card in hand.cards) or "-"
    return cards if hand.total is None else f"{cards} ({hand.total})"


def print_json(line: Mapping[str, object]) -> None:
    print(json.dumps(line), flush=True)
