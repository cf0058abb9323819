"""A coup's life, to which its bets, its result and the displays belong.

    betting --first card, or "no more bets"--> dealing --show, or void--> result --next coup closes--> final

A correction or an undo takes a coup from result back to dealing, with its own bets. Two coups are alive at
once: the open one, and the last one until it is final.
"""

from smartshoe.table.alerts import Alert
from smartshoe.table.house import Rules
from smartshoe.table.state import CoupKey, Play, Pull, Table
from smartshoe.table.view import Phase


def before_first_card(play: Play) -> bool:
    return bool(play.burn) or (play.between_coups and not play.held_pulls)


def is_reopened(table: Table) -> bool:
    """The open coup has been announced or voided once already."""
    return table.announced == table.play.key


def bets_called_off(table: Table) -> bool:
    """Under round control, "no more bets" has been called for the open coup."""
    return table.bets.key == table.play.key and not table.bets.open


def phase_of(table: Table, key: CoupKey) -> Phase:
    """Of the open coup or the last one."""
    if key != table.play.key:
        return Phase.RESULT if key == table.announced else Phase.FINAL
    return Phase.BETTING if before_first_card(table.play) and not bets_called_off(table) else Phase.DEALING


def why_no_bets(rules: Rules, table: Table) -> str:
    """Empty if a bet may be placed now."""
    play = table.play
    if phase_of(table, play.key) is not Phase.BETTING:
        return "No more bets" if before_first_card(play) else "No more bets: the first card is out"
    if play.ended:
        return "The shoe has ended"
    if play.number in play.no_bet_coups:
        return "This is a no-bet coup"
    if table.seats.fixed:
        return "This coup's bets still stand: deal it again, or void it, before changing them"
    if rules.house.round_control and table.bets.key != play.key:
        return "Bets are not open yet"
    return ""


def last_on_show(play: Play, alerts: tuple[Alert, ...]) -> bool:
    """Whether the hands on the displays are the last coup's. A correction means what is on show."""
    stops = {alert.kind for alert in alerts if alert.entry.stops}
    if play.last is None or "unreadable" in stops:
        return False
    # Any other stop is about the cards that have come since, so those are shown.
    return (play.between_coups and not play.burn) or (play.resting and stops <= {"mismatch"})


def was_seen(table: Table, pull: Pull) -> bool:
    return pull.exposed or pull.entry in dict(table.seen)


def may_be_seen(rules: Rules, table: Table, pull: Pull) -> bool:
    """Only a face-down table keeps a card from the players as it is drawn."""
    return was_seen(table, pull) or not rules.face_down


def spoils_bets(rules: Rules, table: Table, pull: Pull) -> bool:
    """Whether players could have known this card of the open coup while they were betting."""
    if dict(table.seen).get(pull.entry, table.play.key) < table.play.key:
        return True
    carried = pull.fate == "no-bet" or (pull.fate == "next" and may_be_seen(rules, table, pull))
    return carried and (bool(table.play.burn) or table.play.between_coups)


def round_of(table: Table, key: CoupKey) -> str:
    """An id that no other coup of any table has. A coup keeps it across a restart."""
    return dict(table.rounds).get(key) or f"{table.run}-{key[0]}-{key[1]}"
