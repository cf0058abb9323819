"""The house's procedure, and all that a table plays by."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from smartshoe.game.bets import MoneySettings
from smartshoe.section import Section
from smartshoe.table.layout import Layout, lay_out
from smartshoe.table.protection import ProtectionSettings
from smartshoe.table.state import Burn, Pull, Said
from smartshoe.table.view import Mode
from smartshoe.table.words import Language


class HouseSettings(Section):
    """The procedure at this table."""

    burn: Literal["value", "none"] | Annotated[int, Field(ge=0, le=52, strict=True)] | None = Field(
        None, examples=["value"]
    )
    """"value" shows a card and burns that many more; or a number up to 52; or "none". Left out, it is "value" in table mode and otherwise "none"."""  # noqa: E501
    show_ends_burn: bool = False
    """The burn ends only when show is pressed, so that a wrong count is caught."""
    dealer_burn: int = Field(0, ge=0, le=10)
    """How many cards are burned when the dealer changes."""
    face_up: bool = False
    """In table mode, disclose each card as it is drawn. Show still closes the coup."""
    after_cut: Literal["finish", "one-more", "always-one-more"] = "one-more"
    """Finish the coup; or finish it and deal one more, unless the cut card came first; or always one more."""
    cut_seconds: float = Field(5, gt=0, le=120)
    """For how long after cut is pressed an unreadable pass is taken to be the cut card."""
    overdraw: Literal["next", "burn", "no-bet"] = "next"
    """An overdrawn card opens the next coup, is burned, or starts a no-bet coup. A seen one never opens a coup for money."""  # noqa: E501
    overdraw_seconds: float = Field(2, ge=0, le=60)
    """In assist mode with a live camera, a card this soon after a result is queried. 0 never asks."""
    exposed: Literal["stands", "burn", "void"] = "stands"
    """An exposed card stands, is burned, or voids the coup."""
    round_control: bool = False
    """The croupier calls "bets open" and "no more bets", and a card drawn between them stops play."""
    betting_seconds: int = Field(0, ge=0, le=600)
    """With round_control, the scoreboard counts this down and the bets then close. 0 waits for the call."""


@dataclass(frozen=True)
class Rules:
    name: str = "table-1"
    mode: Mode = "assist"
    decks: int = 8
    language: Language = "en"
    simulated: bool = False
    house: HouseSettings = field(default_factory=HouseSettings)
    money: MoneySettings = field(default_factory=MoneySettings)
    protection: ProtectionSettings = field(default_factory=ProtectionSettings)

    def lay_out(self, pulls: Sequence[Pull], said: Sequence[Said]) -> Layout:
        """Where a coup's cards go, and when it is complete. A lesson leaves that to what its trainee says."""
        return lay_out(pulls)

    def inserted(self, missed: Pull, place: str, said: Sequence[Said]) -> Pull:
        """A missed card, as the coup will hold it. A lesson must also place it among what was said."""
        return missed

    @property
    def training(self) -> bool:
        return self.mode == "training"

    @property
    def announces(self) -> bool:
        """Not in an exam, where the hands may be wrong ones and the call is the trainee's."""
        return True

    @property
    def formal(self) -> bool:
        """Table mode: show closes each coup, and some things need a supervisor."""
        return self.mode == "table"

    @property
    def face_down(self) -> bool:
        return self.formal and not self.house.face_up

    @property
    def protected(self) -> bool:
        return self.formal if self.protection.enabled is None else self.protection.enabled

    @property
    def waits_for_new_shoe(self) -> bool:
        """Otherwise the next card starts one."""
        return self.formal or bool(self.burn)

    @property
    def burn(self) -> Burn:
        """The burn that starts a shoe; 0 for none."""
        burn = self.house.burn
        if burn is None:
            return "value" if self.formal else 0
        return 0 if burn == "none" else burn
