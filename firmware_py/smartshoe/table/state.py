"""The table's state. It holds face-down cards, so only secrecy.py may turn it into something to show.

The journal stores it as JSON: a field may be added with a default, but never renamed or reused. Where a
default is not enough, checkpoint.py migrates.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from smartshoe.game.cards import RANKS, SUITS, UNKNOWN_SUIT, Card
from smartshoe.game.coup import Coup, Winner
from smartshoe.table.alerts import Alert
from smartshoe.table.seats import Seats

# The house's answer to an overdraw; "own" marks the next coup's cards while the last one is mended.
Fate = Literal["next", "burn", "no-bet", "own"]
CoupKey = tuple[int, int]  # shoe, number
Burn = Literal["value"] | int
_UNSTORED = Field(exclude=True)  # used only in training, which keeps no journal


@dataclass(frozen=True)
class Pull:
    """A card out of the shoe."""

    card: Card | None  # None until it is keyed in
    entry: int  # the input that brought it, under which the journal keeps its picture
    time: float = 0
    keyed: bool = False
    unclear: bool = False  # it may have gone back into the shoe
    foreign: bool = False
    inspected: bool = False  # game protection has seen it
    shown: str = ""  # the place at which it was disclosed
    fate: Fate | None = None
    exposed: bool = False  # someone saw it before show
    put_at: Annotated[str, _UNSTORED] = ""  # where it was inserted, among a trainee's cards and decisions


@dataclass(frozen=True)
class Said:
    """A trainee's decision: the winner or, with none, that a hand stands."""

    winner: Winner | None
    entry: int
    time: float


@dataclass(frozen=True)
class Closed:
    """The last coup, kept whole so that it can be corrected."""

    number: int
    pulls: tuple[Pull, ...]
    gone_at: int  # where its cards start in `Play.gone`
    void: bool = False
    said: Annotated[tuple[Said, ...], _UNSTORED] = ()


@dataclass(frozen=True)
class Play:
    """The shoe in play: all that undo restores."""

    shoe: int = 0
    number: int = 1  # of the open coup
    burn: Burn = 0  # while not 0, `pulls` are the burn's cards
    pulls: tuple[Pull, ...] = ()
    held: tuple[Pull | Said | Literal["show", "cut"], ...] = ()  # waiting, in order, for play to resume
    showing: bool = False  # show was pressed, and waits for an answer
    stops: tuple[Alert, ...] = ()  # alerts about these cards
    last: Closed | None = None
    results: tuple[str, ...] = ()  # each standing coup's cards, packed
    gone: str = ""  # every card before `pulls`, packed; kept only where it is counted
    no_bet: tuple[int, ...] = ()  # the numbers of declared no-bet coups, from the last one on
    cut_out: bool = False
    cut_passed: bool = False  # its pass is accounted for
    cut_pressed: float | None = None  # when, while its pass may still come
    no_card: bool = False  # the newest pass was answered as no card, and so may have been the cut card
    last_number: int | None = None
    resting: bool = False  # nothing has been drawn or shown since the last result, so it stays on show
    opened_seen: int = 0  # the number of a coup that opens with a card that players could have seen
    parked: tuple[Pull, ...] = ()  # carried cards, while `pulls` are a burn's
    said: Annotated[tuple[Said, ...], _UNSTORED] = ()  # about `pulls`

    @property
    def key(self) -> CoupKey:
        return self.shoe, self.number

    @property
    def no_bet_coups(self) -> frozenset[int]:
        return frozenset((*self.no_bet, self.opened_seen)) - {0}

    @property
    def ended(self) -> bool:
        return self.last_number is not None and self.number > self.last_number

    @property
    def held_pulls(self) -> tuple[Pull, ...]:
        return tuple(item for item in self.held if isinstance(item, Pull))

    @property
    def mid_coup(self) -> bool:
        return not self.burn and not self.ended and bool(self.pulls or self.held_pulls)

    @property
    def between_coups(self) -> bool:
        """No card of the open coup is out, but for those carried over from an overdraw, which wait."""
        return all(pull.fate in ("next", "no-bet") and not pull.shown for pull in self.pulls)


@dataclass(frozen=True)
class BetsCall:
    """Under round control, the last of "bets open" and "no more bets"."""

    key: CoupKey = (0, 0)
    open: bool = False
    until: float | None = None  # when the countdown ends


@dataclass(frozen=True)
class Table:
    play: Play = Play()
    undo: tuple[Play, ...] = ()
    alerts: tuple[Alert, ...] = ()  # those that an undo must not close
    seats: Seats = field(default_factory=Seats)
    announced: CoupKey = (0, 0)  # the newest coup announced or voided, which `seats.last` settled
    past: tuple[str, ...] = ()  # earlier shoes, as game protection remembers them
    dealer: str = ""
    notice: str = ""
    mode: str = ""
    live: bool = False
    entries: int = 0
    brief_notice: str = ""  # for a line of 20 characters
    # The entries of the latest cards disclosed, each with the coup in which it first was. No undo hides them.
    seen: tuple[tuple[int, CoupKey], ...] = ()
    bets: BetsCall = BetsCall()
    run: str = ""  # random for each start; it makes the ids of rounds
    rounds: tuple[tuple[CoupKey, str], ...] = ()  # the ids that earlier runs gave to coups that are alive
    relieved: tuple[CoupKey, str] | None = None  # the last coup before a change of dealer, and who dealt it


# The journal stores the state, undo history and all, with every input, so a shoe's cards are packed as text.
_UNREAD = "??"
_CARDS = {rank + suit: Card(rank, suit) for rank in RANKS for suit in SUITS + UNKNOWN_SUIT}


def pack(pulls: Iterable[Pull]) -> str:
    return "".join(str(pull.card or _UNREAD) for pull in pulls)


def unpack(packed: str) -> list[Card | None]:
    return [_CARDS.get(packed[at : at + 2]) for at in range(0, len(packed), 2)]


@lru_cache(maxsize=1024)
def coup_of(packed: str) -> Coup:
    return Coup.deal(card for card in unpack(packed) if card)
