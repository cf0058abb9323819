"""All that a station shows or says. Unless guided, nothing tells a trainee what to do before deciding."""

from dataclasses import replace

from smartshoe.config.school import GUEST, SchoolSettings
from smartshoe.game.coup import Winner
from smartshoe.game.rules import Side
from smartshoe.school import explain
from smartshoe.school.dealing.felt import Felt
from smartshoe.school.dealing.lesson import Lesson, LessonRules, Station
from smartshoe.school.marks import Tally, commonest_errors, exam_verdict, in_brief, scored
from smartshoe.table.house import Rules
from smartshoe.table.layout import hand_of
from smartshoe.table.state import coup_of
from smartshoe.table.stops import open_alerts
from smartshoe.table.view import UNREAD, HandView, Phase, View
from smartshoe.table.words import Step, call, in_terms

_RESULTS = {Winner.PLAYER: Step.PLAYER_WINS, Winner.BANKER: Step.BANKER_WINS, Winner.TIE: Step.TIE}
_HITS = {Side.PLAYER: Step.PLAYER_DRAWS, Side.BANKER: Step.BANKER_DRAWS}
_OPENINGS = {
    "guided": "Guided: each step is prompted, with its rule.",
    "practice": "Practice: you will hear nothing unless you make a mistake.",
    "exam": "Exam: {coups} coups, and nothing is marked until the end.",
}
_HOW = "For each hand in turn, draw a card or say stand; then name the winner."
MOST_LISTED = 10


def view_of(rules: Rules, school: SchoolSettings, station: Station) -> View:
    table, lesson, play = station.table, station.lesson, station.table.play
    alerts = open_alerts(LessonRules.of(rules, lesson.exam), table)
    view, lines = _scene(station, school)
    if any(alert.entry.stops for alert in alerts):
        view, lines = replace(view, step=Step.STOPPED, winner=None, call=""), lines if lesson.ended else []
    lines = [in_terms(line, rules.language) for line in lines]
    if lines and play.number == 1 and not play.pulls and not lesson.ended:
        lines.insert(0, explain.GUESTS_EXAM if lesson.exam and lesson.trainee == GUEST else lesson.note)
    score = lesson.score(school)
    figure = f"{score['coups']} DEALT" if score["right"] is None else f"{score['right']}/{score['coups']}"
    shown = station.felt if play.pulls else station.last_felt
    return replace(
        view,
        table=rules.name,
        mode="training",
        phase=Phase.RESULT if view.number < play.number and not lesson.ended else Phase.DEALING,
        language=rules.language,
        simulated=rules.simulated,
        shoe=play.shoe,
        unplaced=view.unplaced + len(play.held_pulls),
        shoe_ended=lesson.ended,
        dealer=lesson.trainee,
        alerts=alerts,
        notice=table.notice,
        results=() if lesson.exam else tuple(map(coup_of, play.results)),
        training=score
        | {
            "text": "\n".join(filter(None, lines)),
            "short": f"TRAINING {figure}",
            "turn": station.felt.turn,
            "mistake": not lesson.exam and bool(shown and shown.remark and shown.mistakes),
            "seen": table.entries,
        },
    )


def _scene(station: Station, school: SchoolSettings) -> tuple[View, list[str]]:
    lesson, play, last = station.lesson, station.table.play, station.last_felt
    if lesson.ended:
        number = play.number if lesson.left_open else play.number - 1
        return View(number=number, step=Step.SHOE_ENDED), _summary(lesson, school)
    if play.pulls:
        view = replace(_open_coup(station.felt, lesson.style == "guided"), number=play.number)
        return view, [station.felt.remark, *_prompt(station.felt, lesson)]
    done = f"{len(lesson.dealt)} of {school.exam_coups} coups dealt. Deal the next."
    if last and lesson.exam:
        # The cards stay on show, to be checked against the felt.
        return replace(_hands(last, totals=False), number=play.number - 1), [done]
    if last:
        return replace(_result(last), number=play.number - 1), [last.remark, _praise(last)]
    if play.last:
        return View(number=play.number), ["That coup is void. Deal the next."]
    if lesson.dealt:
        return View(number=play.number), [done if lesson.exam else "Deal the first card to Player."]
    opening = _OPENINGS[lesson.style].format(coups=school.exam_coups)
    return View(number=play.number), [f"{opening} {_HOW}", "Deal the first card to Player."]


def _hands(felt: Felt, totals: bool) -> View:
    def hand(side: Side) -> HandView:
        cards, place = tuple(map(str, felt.coup.hand(side))), felt.next_place
        if felt.unread and not place.isdigit() and hand_of(place) is side:
            return HandView((*cards, UNREAD))
        return HandView(cards, felt.coup.total(side) if totals and cards else None)

    aside = sum(map(str.isdigit, felt.layout.places)) + len(felt.layout.extras)
    return View(player=hand(Side.PLAYER), banker=hand(Side.BANKER), unplaced=aside)


def _open_coup(felt: Felt, guided: bool) -> View:
    if felt.turn == "deal":
        step = Step.PLAYER_CARD if felt.coup.due is Side.PLAYER else Step.BANKER_CARD
    elif felt.side and (felt.hit or (guided and felt.decision(felt.side).draws)):
        step = _HITS[felt.side]
    else:
        step = Step.DECIDE
    return replace(_hands(felt, totals=guided), step=step, call=call(felt.coup) if felt.hit else "")


def _prompt(felt: Felt, lesson: Lesson) -> list[str]:
    coup, side = felt.coup, felt.side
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


def _result(felt: Felt) -> View:
    coup = felt.coup
    assert coup.winner
    return replace(
        _hands(felt, totals=True),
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
    tally = Tally.of(scored(marks))
    line = f"{tally.right} of {tally.asked} coups without a mistake" if marks else "No coup was finished"
    line += "" if tally.seconds is None else f", at about {tally.seconds:.1f} s each"
    if not lesson.exam:
        line += f"; {brief}" if (brief := in_brief(lesson.incidents)) else ""
        commonest = (f"{count} × {error}" for error, count in commonest_errors(marks, 3))
        return [f"{line}.", *commonest, *_unfinished(lesson)]
    _, verdict = exam_verdict(marks, school, lesson.complete(school), lesson.incidents)
    mistakes = [f"Coup {dealt.number}: {error}" for dealt in lesson.dealt for error in dealt.errors]
    told_below = lesson.left_open and ("interrupted", lesson.left_open.number)
    mistakes += (f"Coup {each}" for each in lesson.incidents if each.error and each[:2] != told_below)
    if len(mistakes) > MOST_LISTED:
        mistakes[MOST_LISTED:] = [f"And {len(mistakes) - MOST_LISTED} more."]
    return [f"{verdict}.", f"{line}.", *mistakes, *_unfinished(lesson)]


def _unfinished(lesson: Lesson) -> list[str]:
    if not (coup := lesson.left_open):
        return []
    return [
        f"Coup {coup.number} was not finished, and is not scored.",
        *(f"Coup {coup.number}: {error}" for error in list(dict.fromkeys(coup.errors))[:MOST_LISTED]),
    ]
