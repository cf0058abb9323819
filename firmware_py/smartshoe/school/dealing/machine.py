"""The station as a state machine, with the same inputs and corrections as a table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import get_args

from smartshoe.config.school import SchoolSettings, Style
from smartshoe.errors import InputError
from smartshoe.school.dealing.felt import Move
from smartshoe.school.dealing.lesson import Dealt, Lesson, Station
from smartshoe.school.dealing.telling import events_between
from smartshoe.school.records import clean_name
from smartshoe.table import inputs as i
from smartshoe.table.alerts import Alert
from smartshoe.table.events import Event, Moment, TrainingEvent, refused
from smartshoe.table.house import Rules

MOST_UNDONE = 24
MOST_MOVES = 1000
MOST_COUPS = 200  # then a lesson ends, and the next card begins another


def first_station(school: SchoolSettings) -> Station:
    return Station(Lesson(clean_name(school.trainee), school.style))


def step(
    rules: Rules, school: SchoolSettings, station: Station, happened: i.Input, now: float
) -> list[Moment[Station]]:
    """Apply an input. There is at least one moment, and the last holds the new state."""
    notice = station.notice if isinstance(happened, i.Fault) else ""
    station = replace(station, entries=station.entries + 1, notice=notice)
    try:
        states = list(_apply(station, happened, now))
    except InputError as refusal:
        return [Moment(replace(station, notice=str(refusal)), [refused(str(refusal))])]
    states[-1:] = _close_coups(states[-1], school)
    moments = [
        Moment(new, events_between(rules, school, old, new)) for old, new in pairwise((station, *states))
    ]
    if isinstance(happened, i.Start):
        opening: list[Event] = [
            {"event": "start", "table": rules.name, "mode": "training", "simulated": rules.simulated},
            {"event": "shoe", "shoe": station.lesson.serial, "decks": rules.decks},
            TrainingEvent({"event": "training", **station.lesson.score(school)}),
        ]
        moments[0].events[:0] = opening
    return moments


def _close_coups(station: Station, school: SchoolSettings) -> list[Station]:
    """Each coup that the moves finish is a moment. There are several only when held moves are released."""
    states: list[Station] = []
    while (lesson := station.lesson).felt.done:
        rest = lesson.moves[len(lesson.felt.moves) :]
        dealt = (*lesson.dealt, Dealt(lesson.number, lesson.felt))
        lesson = replace(lesson, dealt=dealt, moves=(), number=lesson.number + 1)
        states.append(station := replace(station, lesson=lesson))
        if len(dealt) >= (school.exam_coups if lesson.exam else MOST_COUPS):
            states[-1] = station = _end(station)
        elif rest := _from_first_card(rest):
            station = replace(station, lesson=replace(lesson, moves=rest))
    return states if states and states[-1] is station else [*states, station]


def _from_first_card(moves: tuple[Move, ...]) -> tuple[Move, ...]:
    return next((moves[index:] for index, move in enumerate(moves) if move.kind == "card"), ())


def _apply(station: Station, happened: i.Input, now: float) -> Iterator[Station]:
    lesson, kinds = station.lesson, {alert.kind for alert in station.alerts}
    match happened:
        case i.Start():
            yield replace(station, run=happened.run)
        case i.BeginLesson(trainee, style):
            yield from _begin(station, trainee, style)
        case i.ChangeDealer(name):
            yield from _begin(station, name, "")
        case i.NewShoe() if lesson.ended:
            yield from _begin(station, "", "")
        case i.NewShoe() if lesson.moves:
            raise InputError("Finish the coup or void it before ending the lesson")
        case i.NewShoe() | i.EndLesson():
            yield _end(station)
        case i.Fault(kind, device, detail, active):
            others = tuple(alert for alert in station.raised if (alert.kind, alert.subject) != (kind, device))
            yield replace(station, raised=(*others, Alert(kind, device, detail)) if active else others)
        case i.Report("check-hands"):
            yield _raise(station, "check-hands")
        case i.Drawn(travel="back"):
            yield _raise(station, "pushback")
        case i.Drawn(cut_card=True):
            yield station
        case i.Show() if "check-hands" in kinds:
            yield _dismiss(station, "check-hands")
        case i.Clear():
            yield _clear(station, happened)
        case i.Undo():
            if not station.undo:
                raise InputError("There is nothing more to undo")
            yield replace(station, lesson=station.undo[-1], undo=station.undo[:-1])
        case _:
            if lesson.ended and not lesson.exam and isinstance(happened, i.Drawn):
                *_, station = _begin(station, "", "")
                yield station
            yield _play(station, happened, now)


def _begin(station: Station, trainee: str, style: str) -> Iterator[Station]:
    lesson = station.lesson
    chosen = next((name for name in get_args(Style) if name == (style or lesson.style)), None)
    if chosen is None:
        raise InputError(f"The style is one of {', '.join(get_args(Style))}")
    following = Lesson(clean_name(trainee or lesson.trainee), chosen, lesson.serial + 1)
    yield _end(station)
    yield replace(station, lesson=following, undo=())


def _end(station: Station) -> Station:
    """An exam's marks are now known, so nothing before this can be undone."""
    if not (station.lesson.dealt or station.lesson.moves):
        return station
    return replace(station, lesson=replace(station.lesson, ended=True), undo=())


def _raise(station: Station, kind: str) -> Station:
    return replace(station, raised=(*_dismiss(station, kind).raised, Alert(kind)))


def _dismiss(station: Station, kind: str) -> Station:
    return replace(station, raised=tuple(alert for alert in station.raised if alert.kind != kind))


def _change(station: Station, lesson: Lesson) -> Station:
    lesson = replace(lesson, moves=_from_first_card(lesson.moves))
    return replace(station, lesson=lesson, undo=(*station.undo, station.lesson)[-MOST_UNDONE:])


def _clear(station: Station, asked: i.Clear) -> Station:
    alert = next((alert for alert in station.alerts if asked.kind in (None, alert.kind)), None)
    if alert is None:
        return station
    if alert.entry.clearer == "nobody":
        raise InputError(f"This alert has no default answer. {alert.entry.advice}")
    if alert.kind != "unclear":
        return _dismiss(station, alert.kind)
    lesson = station.lesson
    at = len(lesson.felt.moves)
    return _change(station, _spliced(lesson, at, at + 1, replace(lesson.moves[at], unclear=False)))


def _spliced(lesson: Lesson, start: int, stop: int, *moves: Move) -> Lesson:
    return replace(lesson, moves=(*lesson.moves[:start], *moves, *lesson.moves[stop:]))


def _play(station: Station, happened: i.Input, now: float) -> Station:
    lesson, entry = station.lesson, station.entries
    if lesson.ended:
        raise InputError("This lesson is over. Start a new shoe for another")
    match happened:
        case i.Drawn(card, travel):
            move = Move("card", now, entry, card, unclear=travel == "unclear")
            station = _dismiss(station, "pushback")
        case i.Stand() | i.Show() | i.Call() if not lesson.moves:
            raise InputError("Deal the cards first")
        case i.Stand() | i.Show() | i.Call() if any(alert.entry.stops for alert in station.raised):
            raise InputError("Answer the alert first: the shoe may have missed a card")
        case i.Stand() | i.Show():
            move = Move("stand", now, entry)
        case i.Call(winner):
            move = Move("call", now, entry, winner=winner)
        case i.Key(cards):
            at = len(lesson.felt.moves)
            if at == len(lesson.moves):
                raise InputError("No card is waiting to be keyed in. To change one, correct it by its place")
            keyed = (replace(lesson.moves[at], card=card, unclear=False, keyed=True) for card in cards)
            return _change(station, _spliced(lesson, at, at + 1, *keyed))
        case i.Cut() if lesson.moves and lesson.moves[-1].doubtful:
            return _change(station, replace(lesson, moves=lesson.moves[:-1]))
        case i.Mend():
            return _change(station, _mend(lesson, happened, now, entry))
        case i.Void(last):
            return _change(_dismiss(station, "check-hands"), _void(lesson, last))
        case _:
            raise InputError("Dealing practice has no bets, burn or cut card: the drills teach those")
    if len(lesson.moves) >= MOST_MOVES:
        raise InputError("Too many cards are waiting: void the coup")
    return _change(station, replace(lesson, moves=(*lesson.moves, move)))


def _void(lesson: Lesson, last: bool) -> Lesson:
    if lesson.moves and not last:
        return replace(lesson, moves=(), number=lesson.number + 1)
    if not lesson.dealt or lesson.dealt[-1].number != lesson.number - 1:
        raise InputError("There is no coup to void")
    return replace(lesson, dealt=lesson.dealt[:-1])


def _mend(lesson: Lesson, change: i.Mend, now: float, entry: int) -> Lesson:
    if (change.card is None) != (change.action == "remove"):
        raise InputError("Name a card to correct or insert, and none to take out")
    if change.last and lesson.moves:
        raise InputError("The next coup has begun: void the last one instead")
    if not lesson.moves:
        if not lesson.dealt or (last := lesson.dealt[-1]).number != lesson.number - 1:
            raise InputError("There is no coup to mend")
        lesson = replace(lesson, dealt=lesson.dealt[:-1], moves=tuple(last.felt.moves), number=last.number)
    felt = lesson.felt
    cards = [index for index, move in enumerate(lesson.moves) if move.kind == "card"]
    indices = {str(number): index for number, index in enumerate(cards, 1)}
    indices |= {place: index for index, place in felt.places.items()}
    if change.action == "insert":
        # A missed card came before whatever was said after the last one that was seen.
        after = cards[-1] + 1
        for place in (str(len(cards) + 1), felt.next_place, "P3", "B3"):
            indices.setdefault(place, after)
    elif len(felt.moves) < len(lesson.moves):
        indices.setdefault(felt.next_place, len(felt.moves))
    if (at := indices.get(change.place)) is None:
        raise InputError(f"There is no card at {change.place[:10]!r}: use P1 to P3, B1 to B3, or its number")
    new = [Move("card", now, entry, change.card, keyed=True)] if change.card else []
    return _spliced(lesson, at, at + (change.action != "insert"), *new)
