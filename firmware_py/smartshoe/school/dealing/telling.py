"""All that a station shows or says. Unless guided, nothing tells a trainee what to do before deciding."""

from collections.abc import Iterator
from dataclasses import replace

from smartshoe.config.school import SchoolSettings
from smartshoe.game.bets import flags
from smartshoe.game.coup import Winner
from smartshoe.game.rules import Side
from smartshoe.school import explain
from smartshoe.school.dealing.felt import ASIDE, Felt
from smartshoe.school.dealing.lesson import Dealt, Lesson, Station
from smartshoe.school.marks import Tally, commonest_errors, exam_verdict, scored
from smartshoe.table.events import (
    CardEvent,
    CoupEvent,
    DrawEvent,
    Event,
    Placing,
    TrainingEvent,
    VoidEvent,
    cleared,
    hands_of,
    raised,
)
from smartshoe.table.house import Rules
from smartshoe.table.view import UNREAD, HandView, Phase, View
from smartshoe.table.words import Step, call, in_terms

_RESULTS = {Winner.PLAYER: Step.PLAYER_WINS, Winner.BANKER: Step.BANKER_WINS, Winner.TIE: Step.TIE}
_HITS = {Side.PLAYER: Step.PLAYER_DRAWS, Side.BANKER: Step.BANKER_DRAWS}
_SIDES = {"P": Side.PLAYER, "B": Side.BANKER}
_OPENINGS = {
    "guided": "Guided: each step is prompted, with its rule.",
    "practice": "Practice: you will hear nothing unless you make a mistake.",
    "exam": "Exam: {coups} coups, and nothing is marked until the end.",
}
_HOW = "For each hand in turn, draw a card or say stand; then name the winner."
MOST_LISTED = 10


def view_of(rules: Rules, school: SchoolSettings, station: Station) -> View:
    lesson, felt = station.lesson, station.lesson.felt
    last = lesson.dealt[-1] if lesson.dealt and lesson.dealt[-1].number == lesson.number - 1 else None
    if lesson.ended:
        number = lesson.number if lesson.moves else lesson.number - 1
        view, lines = View(number=number, step=Step.SHOE_ENDED), _summary(lesson, school)
    elif lesson.moves:
        view, lines = _open_coup(lesson), [felt.remark, *_prompt(lesson)]
    elif last and not lesson.exam:
        view, lines = _result(last), [last.felt.remark, _praise(last.felt)]
    elif lesson.number == 1:
        opening = _OPENINGS[lesson.style].format(coups=school.exam_coups)
        view, lines = View(), [f"{opening} {_HOW}", "Deal the first card to Player."]
    else:
        done = f"{len(lesson.dealt)} of {school.exam_coups} coups dealt." if last else "That coup is void."
        view, lines = View(number=lesson.number), [f"{done} Deal the next."]
    if station.stopped:
        view, lines = replace(view, step=Step.STOPPED, winner=None, call=""), lines if lesson.ended else []
    score = lesson.score(school)
    figure = f"{score['coups']} DEALT" if score["right"] is None else f"{score['right']}/{score['coups']}"
    shown = last.felt if last and not lesson.moves else felt
    return replace(
        view,
        table=rules.name,
        mode="training",
        phase=Phase.RESULT if view.winner else Phase.DEALING,
        language=rules.language,
        simulated=rules.simulated,
        shoe=lesson.serial,
        shoe_ended=lesson.ended,
        dealer=lesson.trainee,
        alerts=station.alerts,
        notice=station.notice,
        results=() if lesson.exam else tuple(dealt.felt.coup for dealt in lesson.dealt),
        training=score
        | {
            "text": in_terms("\n".join(filter(None, lines)), rules.language),
            "short": f"TRAINING {figure}",
            "turn": felt.turn,
            "mistake": not lesson.exam and not lesson.ended and bool(shown.remark and shown.mistakes),
        },
    )


def _hands(felt: Felt, totals: bool) -> View:
    player, banker = (
        HandView(tuple(map(str, hand)), felt.coup.total(side) if totals and hand else None)
        for side in Side
        for hand in [felt.coup.hand(side)]
    )
    return View(player=player, banker=banker, unplaced=list(felt.places.values()).count(ASIDE))


def _open_coup(lesson: Lesson) -> View:
    felt, guided = lesson.felt, lesson.style == "guided"
    view = _hands(felt, totals=guided)
    if felt.turn == "deal":
        step = Step.PLAYER_CARD if felt.coup.due is Side.PLAYER else Step.BANKER_CARD
    elif felt.side and (felt.hit or (guided and felt.decision(felt.side).draws)):
        step = _HITS[felt.side]
    else:
        step = Step.DECIDE
    held = sum(move.kind == "card" for move in lesson.moves[len(felt.moves) :])
    if held and (side := _SIDES.get(felt.next_place[0])):
        hand = HandView((*map(str, felt.coup.hand(side)), UNREAD))
        view, held = (
            replace(view, player=hand) if side is Side.PLAYER else replace(view, banker=hand),
            held - 1,
        )
    return replace(view, number=lesson.number, step=step, unplaced=view.unplaced + held)


def _prompt(lesson: Lesson) -> list[str]:
    felt, coup, side = lesson.felt, lesson.felt.coup, lesson.felt.side
    if felt.hit:
        return [f"Deal {felt.hit.title()} a card."]
    if lesson.style != "guided":
        return (
            []
            if felt.turn == "deal"
            else [f"{side.title()}: draw, or say stand." if side else "Name the winner."]
        )
    if felt.turn == "deal":
        return [f"Deal the next card to {str(coup.due).title()}."]
    if side and not coup.natural:
        decision = felt.decision(side)
        third = f" Player drew {explain.rank_name(coup.player[2])}." if len(coup.player) > 2 else ""
        return [
            f"{side.title()} has {explain.addition(coup.hand(side))}.{third} {felt.rule(side)}.",
            f"Deal {side.title()} a card." if decision.draws else f"{side.title()} stands: say stand.",
        ]
    sums = " ".join(f"{side.title()} has {explain.addition(coup.hand(side))}." for side in Side)
    rule = explain.natural_rule() if coup.natural else "The higher total wins"
    return [
        f"{sums} {rule}.",
        "Call a tie." if coup.winner is Winner.TIE else f"Call {str(coup.winner).title()}.",
    ]


def _result(dealt: Dealt) -> View:
    coup = dealt.felt.coup
    assert coup.winner
    return replace(
        _hands(dealt.felt, totals=True),
        number=dealt.number,
        step=_RESULTS[coup.winner],
        winner=coup.winner,
        natural=coup.natural,
        reasons=coup.reasons,
        call=call(coup),
    )


def _praise(felt: Felt) -> str:
    count = len(felt.mistakes)
    verdict = "No mistakes" if not count else "One mistake" if count == 1 else f"{count} mistakes"
    time = "" if felt.seconds is None else f", in {felt.seconds:.1f} s"
    return f"{explain.result(felt.coup)}. {verdict}{time}."


def _summary(lesson: Lesson, school: SchoolSettings) -> list[str]:
    marks = lesson.marks
    tally, voided = Tally.of(scored(marks)), lesson.number - 1 - len(lesson.dealt)
    line = (
        f"{tally.right} of {tally.asked} coups without a mistake" if lesson.dealt else "No coup was finished"
    )
    line += "" if tally.seconds is None else f", at about {tally.seconds:.1f} s each"
    line += f"; {voided} voided." if voided else "."
    if not lesson.exam:
        commonest = (f"{count} × {error}" for error, count in commonest_errors(marks, 3))
        return [line, *commonest, *_unfinished(lesson)]
    mistakes = [f"Coup {dealt.number}: {error}" for dealt in lesson.dealt for error, _ in dealt.felt.mistakes]
    if len(mistakes) > MOST_LISTED:
        mistakes[MOST_LISTED:] = [f"And {len(mistakes) - MOST_LISTED} more."]
    return [
        f"{exam_verdict(marks, school, lesson.complete(school))[1]}.",
        line,
        *mistakes,
        *_unfinished(lesson),
    ]


def _unfinished(lesson: Lesson) -> list[str]:
    """The coup in which the lesson was broken off."""
    if not lesson.moves:
        return []
    errors = list(dict.fromkeys(error for error, _ in lesson.felt.mistakes))
    return [
        f"Coup {lesson.number} was not finished, and is not scored.",
        *(f"Coup {lesson.number}: {error}" for error in errors[:MOST_LISTED]),
    ]


def events_between(rules: Rules, school: SchoolSettings, before: Station, after: Station) -> list[Event]:
    old, new = before.lesson, after.lesson
    events: list[Event] = []
    if old.serial != new.serial:
        events.append({"event": "shoe", "shoe": new.serial, "decks": rules.decks})
    else:
        events += _play_between(old, new, f"{after.run}-{new.serial}")
    if (old.serial, old.dealt, old.ended) != (new.serial, new.dealt, new.ended):
        events.append(TrainingEvent({"event": "training", **new.score(school)}))
    was, now = before.alerts, after.alerts
    events += (cleared(a) for a in was if a not in now)
    events += (raised(alert) for alert in now if alert not in was)
    return events


def _play_between(old: Lesson, new: Lesson, rounds: str) -> Iterator[Event]:
    """`rounds` begins the id of each coup."""
    shoe = new.serial

    def void(number: int, announced: bool) -> VoidEvent:
        return VoidEvent(
            event="void", shoe=shoe, number=number, announced=announced, round=f"{rounds}-{number}"
        )

    withdrawn = [dealt for dealt in old.dealt[-2:] if dealt not in new.dealt[-3:]]
    closed = [dealt for dealt in new.dealt[-2:] if dealt not in old.dealt[-3:]]
    for dealt in withdrawn:
        yield void(dealt.number, not new.exam)
    if new.number > old.number and not closed:
        yield void(old.number, False)
    number, felt = closed[-1] if closed else Dealt(new.number, new.felt)
    known = next(
        (known for n, known in (Dealt(old.number, old.felt), *withdrawn) if n == number), Felt((), True)
    )
    for index, place in felt.places.items():
        move, side = felt.moves[index], _SIDES.get(place[0])
        at = Placing(entry=move.entry, hand=side and side.value, position=int(place[1]) if side else None)
        if move not in known.moves:
            yield DrawEvent({"shoe": shoe, "event": "draw", "number": number, **at})
        if side and (move not in known.moves or known.places.get(index) != place):
            yield CardEvent({"shoe": shoe, "event": "card", "number": number, **at, "card": str(move.card)})
    if new.exam:
        return
    for error, told in felt.mistakes[len(known.mistakes) :]:
        yield {"shoe": shoe, "event": "mistake", "number": number, "error": error, "text": told}
    for dealt in closed:
        yield _coup_event(shoe, dealt, new.trainee, f"{rounds}-{dealt.number}")


def _coup_event(shoe: int, dealt: Dealt, trainee: str, name: str) -> CoupEvent:
    felt, coup = dealt.felt, dealt.felt.coup
    cards = [felt.moves[index] for index, place in felt.places.items() if place != ASIDE]
    return {
        "shoe": shoe,
        "event": "coup",
        "number": dealt.number,
        **hands_of(coup),
        "no_bet": True,
        "dealer": trainee,
        "entries": [move.entry for move in cards],
        "keyed": [move.keyed for move in cards],
        **flags(coup),
        "round": name,
    }
