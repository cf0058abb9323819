"""What may be shown now. Outputs get this and the public events, never the table's state."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Literal

from smartshoe.game.coup import Coup, Winner
from smartshoe.game.roads import Result, roads
from smartshoe.table import words
from smartshoe.table.alerts import Alert
from smartshoe.table.words import Language, Step

Mode = Literal["assist", "table", "training"]

UNREAD = "?"
_NOT_SERVED = ("results", "seats", "bets_until", "brief_notice")


class Phase(StrEnum):
    BETTING = "betting"
    DEALING = "dealing"
    RESULT = "result"  # announced or voided, and it can still be corrected
    FINAL = "final"


@dataclass(frozen=True)
class HandView:
    cards: tuple[str | None, ...] = ()  # "7D"; None while face down; UNREAD while it waits to be keyed in
    total: int | None = None  # only when every card of the hand is disclosed


@dataclass(frozen=True)
class View:
    table: str = "table-1"
    mode: Mode = "assist"
    language: Language = "en"
    simulated: bool = False
    shoe: int = 1
    number: int = 1  # of the coup on show
    phase: Phase = Phase.BETTING  # of that coup
    step: Step = Step.PLAYER_CARD
    player: HandView = HandView()
    banker: HandView = HandView()
    unplaced: int = 0  # cards out of the shoe that are in neither hand: overdrawn, held or not yet placed
    winner: Winner | None = None
    natural: bool = False
    reasons: tuple[str, ...] = ()  # "Player 6 stands", "Banker 5 draws when Player stands"
    call: str = ""  # the croupier's words
    burn_card: str | None = None
    burn_left: int = 0
    cut_card_out: bool = False
    last_coup: bool = False  # the coup on show is the shoe's last
    next_is_last: bool = False  # the coup on show is closed, and the next is the last
    shoe_ended: bool = False
    no_bet: bool = False
    next_is_no_bet: bool = False
    seen_card: bool = False  # why the open coup takes no bets
    betting_open: bool = False
    round_control: bool = False
    no_more_bets: bool = False  # it has been called, and no card has followed
    bets_until: float | None = None  # the countdown's end, on the session's clock
    holder: int | None = None  # the seat that has the shoe, at a player-dealt table
    player_cards_to: int | None = None
    mending: bool = False  # the last result is withdrawn, and its coup is open again
    dealer: str = ""
    alerts: tuple[Alert, ...] = ()  # most urgent first; any that stop play come before the rest
    notice: str = ""  # why the last input was refused
    brief_notice: str = ""
    results: tuple[Coup, ...] = ()  # the shoe's standing coups, oldest first
    limits: dict[str, Any] = field(default_factory=dict)
    seats: dict[str, Any] | None = None  # for the console, not for the public
    training: dict[str, Any] | None = None

    @property
    def stopped(self) -> bool:
        return self.step is Step.STOPPED

    @property
    def closed(self) -> bool:
        """The coup on show is over, so `unplaced` cards wait for the next."""
        return self.phase in (Phase.RESULT, Phase.FINAL)

    def headline(self, language: Language | None = None) -> str:
        """The next step, the result or the alert that stops play, in at most 20 characters."""
        language = language or self.language
        if self.stopped:
            entry = self.alerts[0].entry
            return entry.chinese if language == "zh" else entry.title
        if self.mode == "training" and self.step is Step.SHOE_ENDED:
            return "训练结束" if language == "zh" else "END OF LESSON"
        low, high = sorted((self.player.total or 0, self.banker.total or 0))
        return words.headline(self.step, language, left=self.burn_left, high=high, low=low)

    def as_json(self) -> dict[str, Any]:
        """The public view, as `GET /api/state` serves it."""
        state = {name: value for name, value in vars(self).items() if name not in _NOT_SERVED}
        return state | {
            "player": asdict(self.player),
            "banker": asdict(self.banker),
            "stopped": self.stopped,
            "headline": self.headline(),
            "alerts": [alert.as_json() for alert in self.alerts],
            "counts": {winner.value: sum(c.winner is winner for c in self.results) for winner in Winner},
            "previous": _hands(self.results[-1]) if self.results else None,
            "roads": roads(map(Result.of, self.results)),
        }


def _hands(coup: Coup) -> dict[str, Any]:
    return {
        "player": list(map(str, coup.player)),
        "banker": list(map(str, coup.banker)),
        "winner": coup.winner,
    }
