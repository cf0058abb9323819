"""A layer over the table's procedure. The table deals, mends, voids and undoes; this keeps the marks.

Each lesson is one of the table's shoes. Its events pass through, but for those that would prompt a trainee.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from smartshoe.config.school import SchoolSettings, Style
from smartshoe.errors import InputError
from smartshoe.school.dealing.felt import Felt
from smartshoe.school.dealing.lesson import Dealt, Lesson, LessonRules, Station
from smartshoe.school.marks import Incident, IncidentKind
from smartshoe.school.names import clean_name
from smartshoe.table import inputs as i
from smartshoe.table import procedure
from smartshoe.table.events import Event, Moment, ShoeEvent, TrainingEvent, refused
from smartshoe.table.house import Rules
from smartshoe.table.state import Play, Table
from smartshoe.table.turn import Turn

MOST_MOVES = 100  # cards and decisions of one coup; nine are the most that it needs
MOST_COUPS = 200  # then a lesson ends, and the next card begins another
_MOVES = i.Drawn | i.Show | i.Stand | i.Call
_PLAY = _MOVES | i.Key | i.Cut | i.Mend | i.Void | i.Undo
_ANY_TIME = i.Start | i.Fault | i.Clear | i.Report
_INCIDENTS: dict[str, IncidentKind] = {
    "undo": "undone",
    "correct": "corrected",
    "insert": "corrected",
    "remove": "corrected",
}
_NOT_TAUGHT = "Dealing practice has no bets, burn or exposed cards: the drills teach those"

Moments = list[Moment[Station]]


def first_station(school: SchoolSettings, lesson: Lesson | None = None) -> Station:
    lesson = lesson or Lesson(clean_name(school.trainee), school.style)
    return Station(Table(_first_play(1, lesson), mode="training", dealer=lesson.trainee), lesson)


def step(
    rules: Rules, school: SchoolSettings, station: Station, happened: i.Input, sender: i.Sender, now: float
) -> Moments:
    """Apply an input. There is at least one moment, and the last holds the new state."""
    try:
        moments = _apply(rules, school, station, happened, sender, now)
    except InputError as refusal:
        return [refusing(station, str(refusal))]
    if isinstance(happened, i.Start):
        moments[-1].events.extend((_shoe(rules, station.table), _score(station.lesson, school)))
    return moments


def refusing(station: Station, text: str) -> Moment[Station]:
    return Moment(_counted(station, notice=text), [refused(text)])


def _counted(station: Station, notice: str = "") -> Station:
    """After an input that the table's procedure does not see. A page names a state by this count."""
    return replace(station, table=replace(station.table, notice=notice, entries=station.table.entries + 1))


def next_lesson(lesson: Lesson, happened: i.Input) -> Lesson | None:
    """The lesson that an input begins, if it begins one."""
    match happened:
        case i.BeginLesson(trainee, style):
            chosen = next((name for name in get_args(Style) if name == (style or lesson.style)), None)
            if chosen is None:
                raise InputError(f"The style is one of {', '.join(get_args(Style))}")
            return lesson.following(trainee, chosen)
        case i.ChangeDealer(trainee):
            return lesson.following(trainee)
        case i.NewShoe() if lesson.ended:
            return lesson.following()
    return None


def begin(rules: Rules, school: SchoolSettings, station: Station, following: Lesson) -> Moments:
    return _begin(rules, school, _counted(station), following)


def _begin(rules: Rules, school: SchoolSettings, station: Station, following: Lesson) -> Moments:
    ending = _end(rules, school, station)
    turn = _afresh(rules, ending.state, _first_play(station.table.play.shoe + 1, following))
    turn.keep(dealer=following.trainee, announced=(0, 0))
    turn.emit(_shoe(rules, turn.table))
    turn.emit(_score(following, school))
    turn.mark()
    return [ending, Moment(Station(turn.table, following), turn.moments[0].events)]


def _apply(
    rules: Rules, school: SchoolSettings, station: Station, happened: i.Input, sender: i.Sender, now: float
) -> Moments:
    lesson, play = station.lesson, station.table.play
    if following := next_lesson(lesson, happened):
        return begin(rules, school, station, following)
    if isinstance(happened, i.NewShoe) and play.mid_coup:
        raise InputError("Finish the coup or void it before ending the lesson")
    if isinstance(happened, i.NewShoe | i.EndLesson):
        return [_end(rules, school, _counted(station))]
    if not isinstance(happened, _PLAY | _ANY_TIME) or (
        isinstance(happened, i.Report) and happened.kind == "exposed"
    ):
        raise InputError(_NOT_TAUGHT)
    confirms = isinstance(happened, i.Show) and bool(station.table.alerts)
    if lesson.ended and isinstance(happened, _PLAY) and not confirms:
        if lesson.exam or not isinstance(happened, i.Drawn):
            raise InputError("This lesson is over. Begin the next")
        begun = _begin(rules, school, station, lesson.following())
        return begun + _apply(rules, school, begun[-1].state, happened, sender, now)
    if isinstance(happened, _MOVES) and len(play.pulls) + len(play.said) >= MOST_MOVES:
        raise InputError("This coup has too many cards and decisions: void it")
    return _at_table(rules, school, station, happened, sender, now)


def _at_table(
    rules: Rules, school: SchoolSettings, station: Station, happened: i.Input, sender: i.Sender, now: float
) -> Moments:
    moments: Moments = []
    taught = LessonRules.of(rules, station.lesson.exam)
    for table, events in procedure.step(taught, station.table, happened, sender, now):
        before, station = station, _marked(station, table, events)
        lesson = station.lesson
        events = [*_fit_to_hear(events)]
        if not lesson.exam:
            at = next((at for at, event in enumerate(events) if event["event"] == "coup"), len(events))
            events[at:at] = _new_mistakes(before, station)
        full = len(lesson.dealt) >= (school.exam_coups if lesson.exam else MOST_COUPS)
        if full and not lesson.ended:
            ended, more = _end(rules, school, station)
            return [*moments, Moment(ended, events + more)]
        if lesson.dealt != before.lesson.dealt:
            events.append(_score(lesson, school))
        moments.append(Moment(station, events))
    return moments


def _marked(before: Station, table: Table, events: list[Event]) -> Station:
    """Only the table's last coup can have changed, so the marks of the earlier ones stand."""
    after, lesson, number = replace(before, table=table), before.lesson, table.play.number - 1
    dealt = lesson.dealt
    if table.play.last != before.table.play.last:
        dealt = tuple(d for d in dealt if d.number < number + (table.play.last is None))
        if felt := after.last_felt:
            dealt += (Dealt(number, tuple(felt.marks), _errors(felt)),)
    incidents = tuple(dict.fromkeys((*lesson.incidents, *_incidents(before, after, events))))
    return replace(after, lesson=replace(lesson, dealt=dealt, incidents=incidents))


def _incidents(before: Station, after: Station, events: list[Event]) -> Iterator[Incident]:
    """Undo, void and correction mend the shoe's slips, and can as well take back the trainee's."""
    changes = [(_INCIDENTS.get(e["action"]), e["number"]) for e in events if e["event"] == "correction"]
    for kind, number in changes or [("voided", e["number"]) for e in events if e["event"] == "void"]:
        if (
            kind == "undone"
            and number == before.table.play.number
            and after.table.play.last != before.table.play.last
        ):
            number -= 1  # it took back a change to the coup before the open one
        kept = _errors(after.felt_for(number))
        lost = (error for error in _errors(before.felt_for(number)) if error not in kept)
        if kind:
            yield Incident(kind, number, next(lost, ""))


def _errors(felt: Felt | None) -> tuple[str, ...]:
    return tuple(error for error, _ in felt.mistakes) if felt else ()


def _new_mistakes(before: Station, after: Station) -> Iterator[Event]:
    shoe, last = after.table.play.key
    for number in (last - 1, last):
        felt = after.felt_for(number)
        if felt and number >= before.table.play.number - 1:
            for error, text in felt.mistakes[len(_errors(before.felt_for(number))) :]:
                yield {"event": "mistake", "shoe": shoe, "number": number, "error": error, "text": text}


def _fit_to_hear(events: list[Event]) -> Iterator[Event]:
    for event in events:
        if event["event"] == "coup":
            dealt = len(event["player"]) + len(event["banker"])  # any more were put aside
            event.update(
                {"no_bet": True, "entries": event["entries"][:dealt], "keyed": event["keyed"][:dealt]}
            )
        if event["event"] != "hit":
            yield event


def _end(rules: Rules, school: SchoolSettings, station: Station) -> Moment[Station]:
    """An exam's marks are now known, so nothing before this can be mended or undone."""
    lesson, play = station.lesson, station.table.play
    if lesson.ended or not (lesson.dealt or lesson.incidents or play.mid_coup):
        return Moment(replace(station, table=replace(station.table, notice="")), [])
    left_open = Dealt(play.number, (), _errors(station.felt)) if play.pulls else None
    lesson = replace(lesson, ended=True, left_open=left_open, incidents=station.incidents_if_stopped)
    turn = _afresh(rules, station, Play(play.shoe, play.number))
    turn.emit(_score(lesson, school))
    turn.mark()
    return Moment(Station(turn.table, lesson), turn.moments[0].events)


def _afresh(rules: Rules, station: Station, play: Play) -> Turn:
    """Sweep the felt. A device's fault stays open."""
    turn = Turn(LessonRules.of(rules, station.lesson.exam), station.table, i.Sender("smartshoe"), 0)
    turn.keep(play=play, undo=(), notice="")
    turn.dismiss("check-hands", "mismatch", "pushback")
    return turn


def _first_play(shoe: int, lesson: Lesson) -> Play:
    return Play(shoe, max((incident.number for incident in lesson.incidents), default=1))


def _shoe(rules: Rules, table: Table) -> ShoeEvent:
    return ShoeEvent(event="shoe", shoe=table.play.shoe, decks=rules.decks)


def _score(lesson: Lesson, school: SchoolSettings) -> TrainingEvent:
    return TrainingEvent({"event": "training", **lesson.score(school)})
