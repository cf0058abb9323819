"""The public events. None holds or depends on a card that the table may not see yet.

Each is a JSON-ready dict whose `event` names its kind; docs/reference/interfaces.md lists their fields.
"""

from typing import Any, Generic, NamedTuple, TypeVar

Event = dict[str, Any]

State = TypeVar("State")


def refused(text: str, supervisor: bool = False) -> Event:
    """An input was not taken. With `supervisor`, it would be from one."""
    return {"event": "refused", "text": text, "supervisor": supervisor}


class Moment(NamedTuple, Generic[State]):
    """A state, and the events that led to it. One input makes several when it releases held cards."""

    state: State
    events: list[Event]
