"""The drawing rules of Punto Banco, as data, with the reason for each decision."""

from enum import StrEnum
from typing import NamedTuple


class Side(StrEnum):
    PLAYER = "player"
    BANKER = "banker"


NATURALS = frozenset({8, 9})

# Player draws on these totals, and so does Banker when Player stood.
DRAWING_TOTALS = frozenset(range(6))

# Banker's total: the values of Player's third card against which Banker draws.
BANKER_DRAWS_AGAINST: dict[int, frozenset[int]] = {
    0: frozenset(range(10)),
    1: frozenset(range(10)),
    2: frozenset(range(10)),
    3: frozenset(range(10)) - {8},
    4: frozenset(range(2, 8)),
    5: frozenset(range(4, 8)),
    6: frozenset({6, 7}),
    7: frozenset(),
}

# All 88 (Banker's total, value of Player's third card); None means that Player stood.
BANKER_CASES = tuple((banker, third) for banker in BANKER_DRAWS_AGAINST for third in (None, *range(10)))


class Decision(NamedTuple):
    side: Side
    draws: bool
    reason: str


def _verb(draws: bool) -> str:
    return "draws" if draws else "stands"


def player_decision(player: int) -> Decision:
    """Player's decision on a two-card total, when neither hand is a natural."""
    draws = player in DRAWING_TOTALS
    return Decision(Side.PLAYER, draws, f"Player {player} {_verb(draws)}")


def banker_decision(banker: int, third: int | None) -> Decision:
    """Banker's decision on a two-card total, given the value of Player's third card, if any."""
    if third is None:
        draws = banker in DRAWING_TOTALS
        return Decision(Side.BANKER, draws, f"Banker {banker} {_verb(draws)} when Player stands")
    draws = third in BANKER_DRAWS_AGAINST[banker]
    article = "an" if third == 8 else "a"
    return Decision(Side.BANKER, draws, f"Banker {banker} {_verb(draws)} against {article} {third}")
