"""Everything that can happen to a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from smartshoe.game.cards import Card
from smartshoe.game.coup import Winner


@dataclass(frozen=True)
class Sender:
    """Where an input came from ("camera", "buttons", "keypad", "console", "api", "typed"), and from whom."""

    via: str
    supervisor: bool = False
    name: str = ""  # whose own PIN or key it came with; a shared PIN and the key switch name nobody


@dataclass(frozen=True)
class Drawn:
    """A pass of the window, or a typed card. With no card, it could not be read."""

    card: Card | None
    travel: Literal["through", "back", "unclear"] = "through"
    cut_card: bool = False
    foreign: bool = False  # not the print of the learned deck
    reason: str = field(default="", compare=False)  # why the reader was unsure; it never names a card
    # Its frames in the black box. Bookmarks hash an input's repr, so a new field must stay out of that.
    clip: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Show:
    """Disclose the cards, and the hit or the winner. It also confirms the hands when asked to."""


@dataclass(frozen=True)
class Cut:
    """The cut card has come out, or is about to."""


@dataclass(frozen=True)
class NewShoe:
    """Begin the next shoe. While the hands await confirmation in mid-coup, it voids the coup instead."""


@dataclass(frozen=True)
class Undo:
    """Take back the last input that changed the play."""


@dataclass(frozen=True)
class Key:
    """Answer the oldest unreadable pass with no card, one or two."""

    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Mend:
    """Correct, insert or take out a card.

    `place` is "P1" to "B3", or a number in drawn order. The coup on show is meant, or with `last` the last
    one that closed.
    """

    action: Literal["correct", "insert", "remove"]
    place: str
    card: Card | None = None
    last: bool = False


@dataclass(frozen=True)
class Void:
    """Void the coup on show, or with `last` the last one that closed."""

    last: bool = False


@dataclass(frozen=True)
class Clear:
    """Answer the first alert in the default way. With `kind`, only that one, so a late press is harmless."""

    kind: str | None = None


@dataclass(frozen=True)
class Report:
    """Stop play over something that the shoe cannot see for itself.

    `place` names the open coup's exposed card; left empty, it is the last one drawn.
    """

    kind: Literal["mismatch", "exposed", "check-hands"]
    place: str = ""


@dataclass(frozen=True)
class BurnCard:
    """Burn a card of the open coup. With no `place` it is the last one drawn or, if none is out, the next."""

    place: str = ""


@dataclass(frozen=True)
class Fault:
    """A device or the program has failed, or with `active` false has recovered."""

    kind: Literal["camera", "sensor", "display", "device", "storage", "software", "window", "light"]
    device: str = ""
    detail: str = ""
    active: bool = True


@dataclass(frozen=True)
class NoBet:
    """Make the coming coup a no-bet coup, or an ordinary one again."""


@dataclass(frozen=True)
class OpenBets:
    """Under round control: "place your bets"."""


@dataclass(frozen=True)
class CloseBets:
    """Under round control: "no more bets"."""

    by_countdown: bool = False


@dataclass(frozen=True)
class ChangeDealer:
    name: str = ""


@dataclass(frozen=True)
class Ruling:
    """A supervisor's note on a past coup of any shoe. It changes no result."""

    shoe: int
    number: int
    text: str


@dataclass(frozen=True)
class PlaceBet:
    """Set a seat's bet; an amount of 0 takes it off. With no `bet`, the shoe's holder backs Banker."""

    seat: int
    bet: str | None
    amount: Decimal


@dataclass(frozen=True)
class SettleCommission:
    """A seat pays what it owes, or this much of it."""

    seat: int
    amount: Decimal | None = None


@dataclass(frozen=True)
class LeaveSeat:
    seat: int


@dataclass(frozen=True)
class PassShoe:
    """Give the shoe to a seat; with none, its holder declines it."""

    seat: int | None = None


@dataclass(frozen=True)
class Stand:
    """A trainee says that the hand whose turn it is stands."""


@dataclass(frozen=True)
class Call:
    """A trainee names the winner."""

    winner: Winner


@dataclass(frozen=True)
class BeginLesson:
    """A trainee sits down. Left empty, the name and style are as before."""

    trainee: str = ""
    style: str = ""
    resume: bool = False  # the trainee's interrupted exam


@dataclass(frozen=True)
class EndLesson:
    """The trainee has finished, and gets the score."""


@dataclass(frozen=True)
class Start:
    """The program has started. `live`: cards come from a camera, so some may have passed unseen."""

    live: bool = False
    clean: bool = True
    run: str = ""  # unlike that of any other start, anywhere
    stream: str = ""  # the id under which events are numbered from here on
    # If the journal has gone back in time or been copied: the earlier stream, and the last `seq` shared.
    follows: tuple[str, int] | None = None
    build: Mapping[str, str] = field(default_factory=dict, hash=False)  # the program's version and hashes
    gone_back: str = ""  # in words, if the journal is known to lack what was last dealt


Input = (
    Drawn | Show | Cut | NewShoe | Undo | Key | Mend | Void | Clear | Report | Fault | NoBet | ChangeDealer
    | PlaceBet | SettleCommission | LeaveSeat | PassShoe | Stand | Call | BeginLesson | EndLesson | Start
    | BurnCard | OpenBets | CloseBets | Ruling
)  # fmt: skip
