"""The one place where the table's state becomes something to show.

Nothing here may depend on the face of a card that has not been disclosed. The hand that a card joined, and an
overdraw, are public: the table sees them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from smartshoe.game.cards import total
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.rules import Side
from smartshoe.table import phases, seats
from smartshoe.table.house import Rules
from smartshoe.table.layout import OPENING_PLACES, borrowed, burn_left, hand_of, lay_out
from smartshoe.table.state import Play, Pull, Table, coup_of
from smartshoe.table.stops import open_alerts
from smartshoe.table.view import UNREAD, HandView, Phase, View
from smartshoe.table.words import Step, call

_RESULTS = {Winner.PLAYER: Step.PLAYER_WINS, Winner.BANKER: Step.BANKER_WINS, Winner.TIE: Step.TIE}
_CARDS = {Side.PLAYER: Step.PLAYER_CARD, Side.BANKER: Step.BANKER_CARD}
_HITS = {Side.PLAYER: Step.PLAYER_DRAWS, Side.BANKER: Step.BANKER_DRAWS}


def view_of(rules: Rules, table: Table) -> View:
    play, alerts = table.play, open_alerts(rules, table)
    asked = {alert.subject for alert in alerts if alert.kind == "unreadable"}
    show_last = phases.last_on_show(play, alerts)
    view = _burn(play) if play.burn and not show_last else _coup(_as_public(rules, play), asked, show_last)
    if alerts and alerts[0].entry.stops:
        view = replace(view, step=Step.STOPPED, winner=None, call="")
    phase = phases.phase_of(table, (play.shoe, view.number))
    money = seats.summary(table.seats, rules.money, due=phase is Phase.RESULT and not view.stopped)
    no_bet = play.no_bet_coups
    return replace(
        view,
        table=rules.name,
        mode=rules.mode,
        language=rules.language,
        simulated=rules.simulated,
        shoe=play.shoe,
        phase=phase,
        unplaced=view.unplaced + len(play.held_pulls) + len(play.parked),
        cut_card_out=play.cut_out,
        last_coup=view.number == play.last_number,
        next_is_last=view.number < play.number == play.last_number,
        shoe_ended=play.ended,
        no_bet=view.number in no_bet,
        next_is_no_bet=view.number < play.number and play.number in no_bet,
        seen_card=play.opened_seen == play.number,
        betting_open=not phases.why_no_bets(rules, table),
        round_control=rules.house.round_control,
        no_more_bets=phases.bets_called_off(table) and phases.before_first_card(play),
        bets_until=table.bets.until,
        holder=money["holder"],
        player_cards_to=None if play.number in no_bet else money["player_cards_to"],
        mending=phases.is_reopened(table),
        dealer=table.dealer,
        alerts=alerts,
        notice=table.notice,
        brief_notice=table.brief_notice,
        results=_coups(play.results),
        limits=money["limits"],
        seats=money,
    )


@lru_cache(maxsize=4)
def _coups(results: tuple[str, ...]) -> tuple[Coup, ...]:
    return tuple(map(coup_of, results))


def _burn(play: Play) -> View:
    left = burn_left(play)
    if left is None or (play.burn == "value" and not play.pulls[0].shown):
        return View(number=play.number, step=Step.BURN_CARD)
    card = str(play.pulls[0].card) if play.burn == "value" else None
    step = Step.BURN if left > 0 else Step.END_BURN
    return View(number=play.number, step=step, burn_card=card, burn_left=max(left, 0))


def _as_public(rules: Rules, play: Play) -> Play:
    if not rules.formal:
        # Nothing is secret here, so the hands can be checked even while play is stopped.
        return replace(play, pulls=tuple(replace(p, shown="open") if p.card else p for p in play.pulls))
    if any(alert.kind == "check-hands" for alert in play.stops) and (count := borrowed(play.pulls)):
        # Where the next coup's cards would fall in a mended one tells of their faces.
        return replace(play, pulls=play.pulls[:-count])
    return play


def _coup(play: Play, asked: set[str], show_last: bool) -> View:
    last = play.last
    if last and show_last:
        waiting = 0 if play.burn else len(play.pulls)
        if last.void:
            step = Step.SHOE_ENDED if play.ended else Step.VOID
            return View(number=last.number, step=step, unplaced=waiting)
        view, coup = _hands(last.pulls, set())
        step = _RESULTS[coup.winner] if coup.winner else Step.STOPPED
        return replace(
            view, number=last.number, step=step, winner=coup.winner, call=call(coup), unplaced=waiting
        )
    view, coup = _hands(play.pulls, asked)
    count = len(play.pulls)
    if play.ended:
        step = Step.SHOE_ENDED
    elif count < len(OPENING_PLACES):
        step = _CARDS[hand_of(OPENING_PLACES[count])]
    elif coup.due and len(coup.cards) == count:
        return replace(view, number=play.number, step=_HITS[coup.due], call=call(coup))
    else:
        step = Step.SHOW
    return replace(view, number=play.number, step=step)


def _hands(pulls: Sequence[Pull], asked: set[str]) -> tuple[View, Coup]:
    """The hands as the table sees them, and the coup as far as it has been disclosed."""
    places = lay_out(pulls).places

    def hand(side: Side) -> HandView:
        own = {place: pull for place, pull in zip(places, pulls, strict=False) if hand_of(place) is side}
        seen = [pull.card for pull in own.values() if pull.shown and pull.card]
        faces = (
            str(pull.card) if pull.shown else UNREAD if place in asked else None
            for place, pull in own.items()
        )
        return HandView(tuple(faces), total(seen) if seen and len(seen) == len(own) else None)

    coup = lay_out(list(takewhile(lambda pull: pull.shown, pulls))).coup
    view = View(
        player=hand(Side.PLAYER),
        banker=hand(Side.BANKER),
        unplaced=len(pulls) - len(places),
        natural=coup.natural,
        reasons=coup.reasons,
    )
    return view, coup
