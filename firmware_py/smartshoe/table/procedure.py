"""The table as a state machine: `step` takes one input and returns what follows from it."""

from dataclasses import replace
from itertools import takewhile

from smartshoe.errors import InputError
from smartshoe.table import answers, betting, dealing, mending, shoes
from smartshoe.table import inputs as i
from smartshoe.table.alerts import CONFIRMED_BY_SHOW, Alert
from smartshoe.table.events import DealerEvent, Follows, Moment, RulingEvent, StartEvent, raised, refused
from smartshoe.table.house import Rules
from smartshoe.table.phases import before_first_card, is_reopened, round_of
from smartshoe.table.staff import LONGEST_NAME, is_name, is_printable
from smartshoe.table.state import BetsCall, Play, Table
from smartshoe.table.turn import BriefRefusalError, NeedsSupervisorError, Turn

MOST_UNDONE = 24
LONGEST_RULING = 300  # characters; two fit on a dispute report
_PRIVATE = i.PlaceBet | i.SettleCommission | i.LeaveSeat | i.Ruling
_FAULTS = ("storage", "camera", "sensor", "display", "device", "window", "light")
# In place of an alert's own advice, which speaks of clearing it.
_PLAY_GOES_ON = "Play goes on. If the hands differ from the felt, mend them or void the coup."


def step(rules: Rules, table: Table, happened: i.Input, sender: i.Sender, now: float) -> list[Moment[Table]]:
    """Apply an input. There is at least one moment, and the last holds the new state.

    An input that cannot be taken changes nothing but the notice, and gives a `refused` event.
    """
    table = replace(table, entries=table.entries + 1)
    if not isinstance(happened, i.Fault):
        table = replace(table, notice="", brief_notice="")
    turn = Turn(rules, table, sender, now)
    try:
        betting.heed_countdown(turn)
        _apply(turn, happened)
    except InputError as refusal:
        supervisor = isinstance(refusal, NeedsSupervisorError)
        # The console goes on to ask for the PIN, which is nothing to put on the public displays.
        # Nor is a stake, or a ruling.
        private = (supervisor and sender.via in ("console", "api")) or isinstance(happened, _PRIVATE)
        brief = refusal.brief if isinstance(refusal, BriefRefusalError) else ""
        table = replace(table, notice="" if private else str(refusal), brief_notice=brief)
        return [Moment(table, [refused(str(refusal), supervisor)])]
    # A confirmation only lets waiting cards play on; undoing it would replay them at once.
    turn.undoable &= turn.play != table.play or isinstance(happened, i.Drawn)
    betting.heed_countdown(turn)
    dealing.resume(turn)
    betting.review(turn)
    _remember_for_undo(turn, table, happened)
    turn.mark()
    return turn.moments


def _apply(turn: Turn, happened: i.Input) -> None:
    match happened:
        case i.Start():
            _start(turn, happened)
        case i.Drawn():
            dealing.take_card(turn, happened)
        case i.Show() if turn.alerts and turn.alerts[0].kind in CONFIRMED_BY_SHOW:
            turn.dismiss(*CONFIRMED_BY_SHOW)
        case i.Show() | i.Stand() if turn.rules.training:
            dealing.take_decision(turn, None)
        case i.Call(winner) if turn.rules.training:
            dealing.take_decision(turn, winner)
        case i.Show():
            dealing.press_show(turn)
        case i.Cut():
            shoes.press_cut(turn)
        case i.NewShoe():
            shoes.new_shoe(turn)
        case i.Undo():
            mending.undo(turn)
        case i.Key():
            mending.key_in(turn, happened)
        case i.Mend():
            mending.mend(turn, happened)
        case i.Void():
            mending.void(turn, happened)
        case i.BurnCard():
            mending.burn(turn, happened)
        case i.Clear():
            answers.clear(turn, happened)
        case i.Report():
            answers.report(turn, happened)
        case i.Fault():
            answers.note_fault(turn, happened)
        case i.NoBet():
            betting.toggle_no_bet(turn)
        case i.OpenBets():
            betting.open_bets(turn)
        case i.CloseBets():
            betting.close_bets(turn, happened)
        case i.ChangeDealer(name):
            _change_dealer(turn, name)
        case i.Ruling():
            _add_ruling(turn, happened)
        case i.Stand() | i.Call() | i.BeginLesson() | i.EndLesson():
            raise InputError("That is for a trainee: use --mode training")
        case _:
            betting.attend_seat(turn, happened)


def _start(turn: Turn, start: i.Start) -> None:
    rules, play = turn.rules, turn.play
    changed = turn.table.mode != rules.mode
    turn.emit(
        StartEvent(
            event="start",
            table=rules.name,
            mode=rules.mode,
            simulated=rules.simulated,
            stream=start.stream,
            follows=Follows(stream=start.follows[0], seq=start.follows[1]) if start.follows else None,
            build=dict(start.build),
        )
    )
    alive = {turn.table.announced, turn.table.bets.key} - {(0, 0)} if turn.table.run else set()
    if start.follows:
        alive -= {play.key}  # the earlier stream may have dealt this coup, with other cards
    rounds = tuple((key, round_of(turn.table, key)) for key in sorted(alive))
    turn.keep(mode=rules.mode, live=start.live, run=start.run, rounds=rounds)
    if not rules.house.round_control:
        turn.keep(bets=BetsCall())
    elif turn.table.bets.until is not None:
        turn.keep(bets=replace(turn.table.bets, until=turn.now))  # the clock has started afresh
        betting.heed_countdown(turn)
    turn.dismiss(*_FAULTS)  # a device that is still at fault will say so again
    turn.undoable = False
    if start.gone_back:
        # With no camera, whoever gives the cards has seen the warning and knows where they belong.
        _warn(turn, Alert("gone-back", detail=start.gone_back), stops=start.live)
    if changed:
        shoes.begin_shoe(turn)
        turn.forget_undo()
        return
    turn.set(cut_pressed=None)  # the clock has started afresh
    interrupted = not start.clean or play.mid_coup
    if (interrupted or (start.live and rules.formal and not play.ended)) and not turn.is_open("gone-back"):
        # With no camera running, no card can have passed unseen, so play need not stop.
        _warn(turn, Alert("resumed"), stops=start.live)
    turn.retell()


def _warn(turn: Turn, alert: Alert, stops: bool) -> None:
    if stops:
        turn.open(alert)
    else:
        turn.emit(raised(alert) | {"stops": False, "advice": _PLAY_GOES_ON})


def _change_dealer(turn: Turn, name: str) -> None:
    between = before_first_card(turn.play)
    if turn.play.mid_coup and not (between or turn.play.resting):
        raise InputError("Change the dealer between coups")
    if not is_name(name):
        raise InputError(f"A dealer's name is at most {LONGEST_NAME} printable characters")
    table = turn.table
    if is_reopened(table):
        turn.keep(relieved=None)  # its cards were undone, and the new dealer will deal it
    elif not table.relieved or table.relieved[0] != table.announced:
        turn.keep(relieved=(table.announced, table.dealer))
    turn.keep(dealer=name)
    turn.sign(DealerEvent(event="dealer", name=name))
    if between:
        shoes.begin_burn(turn, turn.rules.house.dealer_burn)


def _add_ruling(turn: Turn, ruling: i.Ruling) -> None:
    shoe, number, text = ruling.shoe, ruling.number, " ".join(ruling.text.split())
    if min(shoe, number) < 1 or (shoe, number) > turn.table.announced:
        raise InputError(f"Shoe {shoe} has no finished coup {number}: a ruling is on a past coup")
    if not 0 < len(text) <= LONGEST_RULING or not is_printable(text):
        raise InputError(f"A ruling is 1 to {LONGEST_RULING} printable characters")
    turn.need_supervisor()
    turn.sign(RulingEvent(event="ruling", shoe=shoe, number=number, text=text))


def _remember_for_undo(turn: Turn, before: Table, happened: i.Input) -> None:
    """Undo reaches back to the first card of the last coup, and no further."""
    if turn.closed > 1 or (turn.closed and turn.play.shoe != before.play.shoe):
        turn.forget_undo()
    # Undoing a push-back must not take away the card before it.
    counts = replace(turn.play, resting=before.play.resting) != before.play or isinstance(happened, i.Drawn)
    history = (*turn.table.undo, before.play) if counts and turn.undoable else turn.table.undo
    if turn.closed and (last := turn.play.last):
        reach = (turn.play.shoe, last.number)

        def within_reach(play: Play) -> bool:
            # The coup before is settled for good now, so a void of it cannot be undone.
            unchanged = play.key > reach or before.play.key > reach or play.last == before.play.last
            return play.key >= reach and unchanged

        history = tuple(takewhile(within_reach, reversed(history)))[::-1]
    turn.keep(undo=history[-MOST_UNDONE:])
