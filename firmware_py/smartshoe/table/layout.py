"""Where the cards that are out belong: in the burn, in a hand, or overdrawn."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from smartshoe.game.cards import Card
from smartshoe.game.coup import Coup
from smartshoe.game.rules import Side
from smartshoe.table.state import Play, Pull, Said

OPENING_PLACES = ("P1", "B1", "P2", "B2")
MOST_CARDS = 6


class Layout(NamedTuple):
    coup: Coup  # as far as its cards were read
    places: tuple[str, ...]  # of the first pulls; an unread card can leave the later ones open
    extras: tuple[Pull, ...]  # drawn after the coup was complete
    complete: bool
    later: tuple[Said, ...] = ()  # said after that


def lay_out(pulls: Sequence[Pull]) -> Layout:
    coup, places = _deal(tuple(pull.card for pull in pulls[:MOST_CARDS]))
    return Layout(coup, places, () if coup.due else tuple(pulls[len(places) :]), coup.due is None)


def in_order(pulls: Sequence[Pull], said: Sequence[Said]) -> list[Pull | Said]:
    """Cards and a trainee's decisions as they came. An inserted card comes straight after the one before."""
    moves: list[Pull | Said] = []
    waiting = deque(said)
    for pull in pulls:
        while waiting and waiting[0].entry < pull.entry and not pull.put_at:
            moves.append(waiting.popleft())
        if pull.put_at == "B3" and len(moves) == len(OPENING_PLACES) and waiting and not waiting[0].winner:
            moves.append(waiting.popleft())  # Player's stand
        moves.append(pull)
    return [*moves, *waiting]


@lru_cache(maxsize=16)  # one input asks about the same cards a dozen times
def _deal(cards: tuple[Card | None, ...]) -> tuple[Coup, tuple[str, ...]]:
    coup = Coup.deal(filter(None, takewhile(bool, cards)))
    thirds = tuple(f"{decision.side[0].upper()}3" for decision in coup.decisions if decision.draws)
    return coup, (OPENING_PLACES + thirds)[: len(cards)]


def borrowed(pulls: Sequence[Pull]) -> int:
    """How many cards at the end of a reopened coup were dealt for the next one."""
    return len(list(takewhile(lambda pull: pull.fate, reversed(pulls))))


def hand_of(place: str) -> Side:
    return Side.PLAYER if place[0] == "P" else Side.BANKER


def burn_left(play: Play) -> int | None:
    """How many cards the burn still needs, or None until its shown card is known."""
    if play.burn != "value":
        return play.burn - len(play.pulls)
    shown = play.pulls[0].card if play.pulls else None
    return 1 + (shown.value or 10) - len(play.pulls) if shown else None


def unread(play: Play) -> int | None:
    """The index of the oldest card that is needed and was not read. Burned cards need not be."""
    needed = play.pulls[: play.burn == "value"] if play.burn else play.pulls
    return next((index for index, pull in enumerate(needed) if pull.card is None), None)
