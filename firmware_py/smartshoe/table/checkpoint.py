"""The table's state as the journal stores it with each input. Recovery loads it, and recomputes nothing."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from smartshoe.errors import InputError
from smartshoe.table.house import Rules
from smartshoe.table.state import Table


@with_config(ConfigDict(extra="forbid"))  # what a later release added must not be dropped
@dataclass(frozen=True)
class _Checkpoint:
    version: Literal[1]
    table: Table


@cache
def _adapter() -> TypeAdapter[_Checkpoint]:
    return TypeAdapter(_Checkpoint)


def save(table: Table) -> bytes:
    return _adapter().dump_json(_Checkpoint(1, table))


def restore(data: bytes, rules: Rules) -> Table:
    try:
        table = _adapter().validate_json(data).table
    except ValidationError as error:
        raise InputError(
            "the journal holds a state that this smartshoe does not know. Upgrade, or use a new journal."
        ) from error
    # Another mode would disclose its face-down cards, or hide ones that were seen.
    if table.mode != rules.mode and table.play.mid_coup:
        raise InputError(
            f"the journal has a coup open in {table.mode} mode. "
            f"Run with --mode {table.mode}, and finish or void it first."
        )
    return table
