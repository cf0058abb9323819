"""The console's requests, as the table's inputs. No request can be a drawn card."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from smartshoe.errors import InputError
from smartshoe.game.amounts import ZERO, parse_amount
from smartshoe.game.cards import Card
from smartshoe.game.coup import Winner
from smartshoe.table import inputs

_Word = Annotated[str, Field(max_length=40, pattern=r"^[^\p{C}]*$")]
_T = TypeVar("_T")


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    action: _Word
    cards: Annotated[list[_Word], Field(max_length=2)] | None = None
    card: _Word | None = None
    place: Annotated[str, Field(pattern=r"^([PB][1-3]|[1-9][0-9]?)$")] | None = None
    last: bool = False
    kind: _Word | None = None
    name: _Word = ""
    seat: Annotated[int, Field(ge=1, le=99)] | None = None
    bet: _Word | None = None
    amount: _Word | None = None
    winner: Literal["player", "banker", "tie"] | None = None


def _needs(value: _T | None, field: str) -> _T:
    if value is None:
        raise InputError(f"That action needs `{field}`.")
    return value


def _mend(action: Literal["correct", "insert", "remove"]) -> Callable[[_Request], inputs.Input]:
    def build(r: _Request) -> inputs.Input:
        card = None if action == "remove" else Card.parse(_needs(r.card, "card"))
        return inputs.Mend(action, _needs(r.place, "place"), card, r.last)

    return build


def _bet(r: _Request) -> inputs.Input:
    typed = _needs(r.amount, "amount")
    amount = ZERO if re.fullmatch(r"0+(\.0*)?", typed) else parse_amount(typed)
    return inputs.PlaceBet(_needs(r.seat, "seat"), r.bet, amount)


_ACTIONS: dict[str, Callable[[_Request], inputs.Input]] = {
    "show": lambda _: inputs.Show(),
    "undo": lambda _: inputs.Undo(),
    "cut": lambda _: inputs.Cut(),
    "new": lambda _: inputs.NewShoe(),
    "key": lambda r: inputs.Key(tuple(map(Card.parse, _needs(r.cards, "cards")))),
    "correct": _mend("correct"),
    "insert": _mend("insert"),
    "remove": _mend("remove"),
    "void": lambda r: inputs.Void(r.last),
    "clear": lambda r: inputs.Clear(r.kind),
    "mismatch": lambda _: inputs.Report("mismatch"),
    "exposed": lambda r: inputs.Report("exposed", r.place or ""),
    "burn": lambda r: inputs.BurnCard(r.place or ""),
    "open-bets": lambda _: inputs.OpenBets(),
    "close-bets": lambda _: inputs.CloseBets(),
    "no-bet": lambda _: inputs.NoBet(),
    "dealer": lambda r: inputs.ChangeDealer(r.name.strip()),
    "bet": _bet,
    "settle": lambda r: inputs.SettleCommission(
        _needs(r.seat, "seat"), None if r.amount is None else parse_amount(r.amount)
    ),
    "leave": lambda r: inputs.LeaveSeat(_needs(r.seat, "seat")),
    "pass": lambda r: inputs.PassShoe(r.seat),
    "stand": lambda _: inputs.Stand(),
    "call": lambda r: inputs.Call(Winner(_needs(r.winner, "winner"))),
}


def to_input(body: dict[str, Any]) -> inputs.Input:
    try:
        request = _Request.model_validate(body)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ascii(fault["loc"][0] if fault["loc"] else "request")[1:-1][:40]
        raise InputError(f"`{field}` is not acceptable: {fault['msg']}.") from error
    if request.action not in _ACTIONS:
        raise InputError(f"There is no action {request.action!r}. The actions are {', '.join(_ACTIONS)}.")
    return _ACTIONS[request.action](request)
