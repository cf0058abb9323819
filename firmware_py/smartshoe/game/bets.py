"""Pay tables, the house's choices about money, and what a bet wins. The arithmetic is exact."""

import re
from collections.abc import Collection, Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import Annotated, Literal, NamedTuple, Self, TypedDict

from pydantic import Field, field_validator, model_validator

from smartshoe.errors import InputError
from smartshoe.game.amounts import CENT, ZERO, Amount, spoken
from smartshoe.game.coup import Coup
from smartshoe.game.outcomes import OUTCOMES, PAIR_OUTCOMES, Score, possible_outcomes, score_outcomes
from smartshoe.game.rules import Side
from smartshoe.section import Section

# An outcome, and what it pays to 1. Zero is a stand-off; on any outcome not listed the bet loses.
PayTable = Mapping[str, Decimal]
PayOdds = Annotated[Decimal, Field(ge=0, le=100_000, decimal_places=4)]

MAIN_BETS = ("player", "banker", "tie")
MOST_SEATS = 14


def _table(pays: Mapping[str, int | str]) -> PayTable:
    return {outcome: Decimal(odds) for outcome, odds in pays.items()}


def _dragon_bonus(side: Side) -> PayTable:
    margins = {9: 30, 8: 10, 7: 6, 6: 4, 5: 2, 4: 1}
    by_margin = {f"{side}-by-{margin}": odds for margin, odds in margins.items()}
    return _table(by_margin | {f"{side}-natural": 1, "natural-tie": 0})


PAY_TABLES: dict[str, PayTable] = {
    "player": _table({"player": 1, "tie": 0}),
    "banker": _table({"banker": 1, "tie": 0}),
    "tie": _table({"tie": 8}),
    "no-commission-banker": _table({"banker": 1, "banker-6": "0.5", "tie": 0}),
    "ez-banker": _table({"banker": 1, "dragon-7": 0, "tie": 0}),
    "player-pair": _table({"player-pair": 11}),
    "banker-pair": _table({"banker-pair": 11}),
    "either-pair": _table({"either-pair": 5}),
    "perfect-pair": _table({"perfect-pair": 25}),
    "dragon-7": _table({"dragon-7": 40}),
    "panda-8": _table({"panda-8": 25}),
    "super-6": _table({"banker-6": 12}),
    "lucky-6": _table({"banker-6-two-cards": 12, "banker-6-three-cards": 20}),
    "small": _table({"4-cards": "1.5"}),
    "big": _table({"5-cards": "0.54", "6-cards": "0.54"}),
    "dragon-bonus-player": _dragon_bonus(Side.PLAYER),
    "dragon-bonus-banker": _dragon_bonus(Side.BANKER),
}

_OTHER_WORDS = {
    "punto": "player",
    "banco": "banker",
    "bank": "banker",
    "standoff": "tie",
    "egalite": "tie",
    "égalité": "tie",
    "six": "6",
    "seven": "7",
    "eight": "8",
}
_INITIALS = {"p": "player", "b": "banker", "t": "tie", "闲": "player", "閒": "player"} | {
    "庄": "banker",
    "莊": "banker",
    "和": "tie",
}
_ROUNDING = {"up": ROUND_CEILING, "down": ROUND_FLOOR, "nearest": ROUND_HALF_UP}


class MoneySettings(Section):
    """Bets, commission, limits and seats."""

    banker_game: Literal["commission", "no-commission", "ez"] = "commission"
    """With no-commission, a Banker win on 6 pays half; with ez, a three-card 7 stands off."""
    commission_percent: Decimal = Field(default=Decimal(5), ge=0, le=25, decimal_places=2)
    """The commission on a winning Banker bet, in percent."""
    commission_step: Amount = CENT
    """Commission is rounded to a multiple of this, such as 0.25."""
    commission_rounding: Literal["up", "down", "nearest"] = "up"
    """Which way commission is rounded."""
    commission_taken: Literal["deducted", "marked"] = "deducted"
    """Whether commission is deducted from each win, or marked against the seat until it is settled."""
    tie_pays: Literal[8, 9] = 8
    """What Tie pays to 1."""
    side_bets: tuple[str, ...] = Field(default=("player-pair", "banker-pair"), max_length=50)
    """The side bets that seats may place. `smartshoe odds` lists the names."""
    minimum: Amount | None = Field(default=None, examples=[25])
    """The smallest bet on Player or Banker."""
    maximum: Amount | None = Field(default=None, examples=[5000])
    """The largest bet on Player or Banker."""
    side_minimum: Amount | None = Field(default=None, examples=[5])
    """The smallest bet on Tie or a side bet."""
    side_maximum: Amount | None = Field(default=None, examples=[500])
    """The largest bet on Tie or a side bet."""
    seats: int = Field(default=MOST_SEATS, ge=1, le=MOST_SEATS)
    """How many seats the table has."""
    player_dealt: bool = False
    """The players hold the shoe in turn."""
    pay_tables: dict[str, dict[str, PayOdds]] = Field(default={}, max_length=50)
    """The house's own pay tables, new or in place of the usual: super-6 = { banker-6 = 15 }."""

    @field_validator("commission_percent")
    @classmethod
    def _is_not_a_fraction(cls, percent: Decimal) -> Decimal:
        if 0 < percent < 1:
            raise ValueError(f"{percent} would be under one percent: for five percent, write 5")
        return percent

    @field_validator("pay_tables")
    @classmethod
    def _name_known_outcomes(cls, tables: dict[str, dict[str, Decimal]]) -> dict[str, dict[str, Decimal]]:
        for name, table in tables.items():
            if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,29}", name):
                raise ValueError(f"name {name[:30]!r} with up to 30 small letters, digits and hyphens")
            if twin := next((b for b in (*PAY_TABLES, *tables) if b != name and _key(b) == _key(name)), None):
                raise ValueError(f"{name} reads as {twin}: write {twin}, or choose another name")
            if unknown := [outcome for outcome in table if outcome not in OUTCOMES]:
                raise ValueError(
                    f"{name}: {unknown[0][:30]!r} is not an outcome; docs/operate/bets-and-odds.md lists them"
                )
            if not any(table.values()):
                raise ValueError(f"{name} never pays: give it an outcome, as in {{ banker-6 = 15 }}")
            if len({outcome in PAIR_OUTCOMES for outcome in table}) > 1:
                raise ValueError(f"{name} mixes pairs with other outcomes: make it two bets")
        return tables

    @model_validator(mode="after")
    def _agree(self) -> Self:
        for prefix, (least, most) in {"": self.limits("player"), "side_": self.limits("tie")}.items():
            if least and most and least > most:
                raise ValueError(f"{prefix}minimum is above {prefix}maximum: change one of them")
        for name in self.side_bets:
            self.find_bet(name)
        return self

    @property
    def tables(self) -> dict[str, PayTable]:
        """Every bet that this house could pay, offered or not."""
        tables = PAY_TABLES | {"tie": _table({"tie": self.tie_pays})} | self.pay_tables
        if self.banker_game != "commission" and "banker" not in self.pay_tables:
            tables["banker"] = tables[f"{self.banker_game}-banker"]
        return tables

    @property
    def offered(self) -> tuple[str, ...]:
        """The bets that a seat may place."""
        return tuple(dict.fromkeys((*MAIN_BETS, *map(self.find_bet, self.side_bets))))

    def find_bet(self, typed: str) -> str:
        """The bet that someone means by `Banco`, `punto pair` or `Dragon7`."""
        names, key = self.tables, _key(typed[:100])
        for name in (typed,) if typed in names else (name for name in names if _key(name) == key):
            return name
        raise InputError(f"{typed[:30]!r} is not a bet: choose from {', '.join(names)}")

    def limits(self, bet: str) -> tuple[Decimal | None, Decimal | None]:
        if bet in ("player", "banker"):
            return self.minimum, self.maximum
        return self.side_minimum, self.side_maximum

    def commission_rate(self, bet: str) -> Decimal:
        """The share of a bet's winnings that the house keeps, before rounding."""
        return self.commission_percent / 100 if bet == "banker" and self.banker_game == "commission" else ZERO


def title(bet: str) -> str:
    """A bet's name as the layout prints it."""
    return " ".join("EZ" if word == "ez" else word.title() for word in bet.split("-"))


def _key(name: str) -> str:
    words = re.findall(r"[^\W\d_]+|\d+", name.casefold().replace("stand-off", "standoff"))
    key = "".join(_OTHER_WORDS.get(word, word) for word in words)
    return _INITIALS.get(key, key)


class Payout(NamedTuple):
    """What a bet wins, apart from its stake."""

    win: Decimal
    commission: Decimal

    @property
    def net(self) -> Decimal:
        return self.win - self.commission


def odds_paid(table: PayTable, met: Collection[str]) -> Decimal | None:
    """What a table pays to 1 on a coup that met these outcomes, or None if the bet loses."""
    listed = [outcome for outcome in table if outcome in met]
    return table[min(listed, key=OUTCOMES.index)] if listed else None


def payout(bet: str, stake: Decimal, odds: Decimal, settings: MoneySettings) -> Payout:
    """What a stake wins at these odds. A fraction of a cent is not paid."""
    win = (stake * odds).quantize(CENT, ROUND_FLOOR)
    return Payout(win, commission(win, settings) if settings.commission_rate(bet) else ZERO)


def commission(win: Decimal, settings: MoneySettings) -> Decimal:
    """The commission on a Banker win, rounded by the house's rule, and never more than the win."""
    steps = win * settings.commission_percent / 100 / settings.commission_step
    return min(
        win, steps.to_integral_value(_ROUNDING[settings.commission_rounding]) * settings.commission_step
    )


def commission_method(win: Decimal, settings: MoneySettings) -> tuple[str, ...]:
    """The steps by which a croupier works out the commission, and what is left, in the head."""
    percent, due = settings.commission_percent, commission(win, settings)
    exact = win * percent / 100
    if percent == 5:
        steps = [f"A tenth of {spoken(win)} is {spoken(win / 10)}", f"Half of that is {spoken(exact)}"]
    else:
        steps = [
            f"A hundredth of {spoken(win)} is {spoken(win / 100)}",
            f"{percent.normalize():f} times that is {spoken(exact)}",
        ]
    if due != exact:
        steps.append(f"Rounded {'up' if due > exact else 'down'}, that is {spoken(due)}")
    return (*steps, f"{spoken(win)} less {spoken(due)} is {spoken(win - due)}")


class Flags(TypedDict):
    """What side bets need to know of a finished coup."""

    player_pair: bool
    banker_pair: bool
    perfect_pair: bool | None  # None: a suit was not read
    natural: bool
    margin: int
    banker_six: bool
    lucky_6: int | None
    dragon_7: bool
    panda_8: bool
    dragon_bonus: str | None
    small: bool


def flags(coup: Coup) -> Flags:
    score = Score.of(coup)
    met = score_outcomes(score)
    perfect = {"perfect-pair" in outcomes for outcomes in possible_outcomes(coup)}
    return {
        "player_pair": coup.has_pair(Side.PLAYER),
        "banker_pair": coup.has_pair(Side.BANKER),
        "perfect_pair": perfect.pop() if len(perfect) == 1 else None,
        "natural": coup.natural,
        "margin": abs(score.player - score.banker),
        "banker_six": "banker-6" in met,
        "lucky_6": score.banker_cards if "banker-6" in met else None,
        "dragon_7": "dragon-7" in met,
        "panda_8": "panda-8" in met,
        "dragon_bonus": next(
            (side.value for side in Side if odds_paid(PAY_TABLES[f"dragon-bonus-{side}"], met)), None
        ),
        "small": "4-cards" in met,
    }
