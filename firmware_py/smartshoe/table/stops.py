"""Which alerts are open. Those that follow from the cards are derived, so any mending settles them."""

from collections.abc import Sequence

from smartshoe.table.alerts import CATALOGUE, Alert
from smartshoe.table.house import Rules
from smartshoe.table.layout import MOST_CARDS, burn_left, unread
from smartshoe.table.phases import may_be_seen
from smartshoe.table.state import Play, Pull, Table
from smartshoe.table.words import place_name

_FATES = {"next": "opens the next coup", "burn": "is burned", "no-bet": "starts a no-bet coup"}
_PRIORITY = {kind: rank for rank, kind in enumerate(CATALOGUE)}


def open_alerts(rules: Rules, table: Table) -> tuple[Alert, ...]:
    """Most urgent first."""
    play = table.play
    stored = (*table.alerts, *play.stops)
    derived = _about_the_cards(rules, table)
    if not derived and not any(alert.entry.stops for alert in stored):
        derived = _about_the_next_card(rules, table)
    alerts = (*stored, derived) if derived else stored
    return tuple(sorted(alerts, key=lambda alert: _PRIORITY[alert.kind]))


def stopped(rules: Rules, table: Table) -> bool:
    return any(alert.entry.stops for alert in open_alerts(rules, table))


def cards_left(rules: Rules, play: Play) -> int:
    """Only table mode counts the shoe down."""
    return rules.decks * 52 - len(play.gone) // 2 - len(play.pulls) - len(play.parked)


def _overdraw(rules: Rules, table: Table, extras: Sequence[Pull]) -> Alert:
    if rules.house.overdraw == "next" and any(may_be_seen(rules, table, pull) for pull in extras):
        return Alert("overdraw", detail=f"The card may have been seen, so it {_FATES['no-bet']}.")
    return Alert("overdraw", detail=f"By house rule the card {_FATES[rules.house.overdraw]}.")


def _unreadable(place: str) -> Alert:
    return Alert("unreadable", place, f"Key in {place_name(place)}.")


def _about_the_cards(rules: Rules, table: Table) -> Alert | None:
    play, index = table.play, unread(table.play)
    if play.burn:
        return None if index is None else _unreadable("burn")
    _, places, extras, complete, _ = rules.lay_out(play.pulls, play.said)
    if complete:
        return _overdraw(rules, table, extras) if any(pull.fate is None for pull in extras) else None
    if index is not None:
        # A face-down card cannot be looked at before show, unless there are already too many to place.
        hidden = rules.face_down or play.between_coups
        if play.showing or not hidden or len(play.pulls) > MOST_CARDS:
            return _unreadable(places[index])
    # That a card is due is a secret until the cards are shown.
    due_in_public = len(play.pulls) < 4 or all(pull.shown for pull in play.pulls)
    if rules.formal and play.pulls and due_in_public and cards_left(rules, play) <= 0:
        return Alert("out-of-cards")
    return None


def _about_the_next_card(rules: Rules, table: Table) -> Alert | None:
    play = table.play
    pull = play.held[0] if play.held else None
    if not isinstance(pull, Pull):
        return None
    if pull.unclear:
        return Alert("unclear")
    if play.ended and rules.waits_for_new_shoe:
        return Alert("shoe-ended")
    if play.burn:
        return Alert("burn-count") if burn_left(play) == 0 and rules.house.show_ends_burn else None
    if table.bets.open and table.bets.key == play.key and not pull.fate:
        return Alert("early-card")
    if table.live and not rules.formal and not play.pulls and not pull.fate and play.last:
        since = pull.time - max((earlier.time for earlier in play.last.pulls), default=0)
        if not play.last.void and 0 <= since < rules.house.overdraw_seconds:
            return _overdraw(rules, table, [pull])
    return None
