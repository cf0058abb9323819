"""What the hall takes from the network. Anything else is refused whole, before it touches a table."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from smartshoe.outputs.mqtt.ledger import KEPT, MOST, Count, Row
from smartshoe.outputs.mqtt.topics import STREAMS_TOLD, VERSION
from smartshoe.table.staff import is_printable

MOST_BYTES = 32_768
MOST_DEPTH = 8
MOST_ALERTS = 64
LONGEST_NAME = 40

Word = Annotated[str, Field(max_length=100)]
Text = Annotated[str, Field(max_length=2_000)]
Timestamp = Annotated[float, Field(ge=0, le=1e11)]
Hand = Annotated[list[Annotated[str, Field(pattern=r"^[A2-9TJQK][SHDC?]$")]], Field(max_length=3)]


class Malformed(ValueError):
    """The message says why, and quotes nothing that was sent."""


class Strict(BaseModel, strict=True, allow_inf_nan=False):
    """Fields that a later release adds are ignored."""


class AlertSummary(Strict):
    kind: Word
    subject: Text = ""
    title: Word = ""
    detail: Text = ""
    stops: bool = True


class TrainingScore(Strict):
    trainee: Annotated[str, Field(max_length=200)]
    style: Word = ""
    coups: Count = 0
    right: Count | None = None
    planned: Count | None = None
    seconds: Timestamp | None = None
    finished: bool = False
    passed: bool | None = None


class StreamStart(Strict):
    id: Word
    after: Count


class Message(Strict):
    table: str
    stream: Word = ""


class StatusMessage(Message):
    """A last will has only the first three fields. The first release sent no `run`, nor the last four."""

    online: bool
    closed: bool = False
    run: Word = ""
    seq: Count | None = None
    time: Timestamp = 0
    mode: Word = ""
    simulated: bool = False
    language: Word = "en"
    shoe: Count = 0
    shoe_ended: bool = False
    dealer: Text = ""
    alerts: list[AlertSummary] = Field(default=[], max_length=MOST_ALERTS)
    training: TrainingScore | None = None
    results: list[Row] = Field(default=[], max_length=KEPT)
    coups: Annotated[int, Field(ge=-MOST, le=MOST)] | None = None
    waited: Timestamp = 0
    head: Annotated[str, Field(pattern=r"^[0-9]{1,18}:[0-9a-f]{16,64}$")] | None = None
    streams: list[StreamStart] = Field(default=[], max_length=STREAMS_TOLD)

    @property
    def is_will(self) -> bool:
        return self.seq is None and not (self.online or self.closed)


class EventMessage(Message):
    event: Word
    seq: Annotated[Count, Field(ge=1)]
    time: Timestamp = 0


class Started(EventMessage):
    mode: Word = ""
    simulated: bool = False


class OfShoe(EventMessage):
    shoe: Count


class Voided(OfShoe):
    number: Count


class Announced(OfShoe):
    number: Count
    winner: Literal["player", "banker", "tie"]
    player: Hand = []
    banker: Hand = []
    player_pair: bool = False
    banker_pair: bool = False


class Alerted(EventMessage, AlertSummary):
    pass


class Scored(EventMessage, TrainingScore):
    pass


class DealerChanged(EventMessage):
    name: Text


_EVENTS: dict[str, type[EventMessage]] = {
    "start": Started,
    "shoe": OfShoe,
    "shoe-end": OfShoe,
    "void": Voided,
    "coup": Announced,
    "alert": Alerted,
    "cleared": Alerted,
    "training": Scored,
    "dealer": DealerChanged,
}


class Removal(Message):
    """An empty status, which is how MQTT deletes a retained message."""


def parse(topic: str, payload: bytes) -> Message:
    """The topic names the table, since the broker's access list vouches for that and not for the payload."""
    root, table, leaf = parts if len(parts := topic.split("/")) == 3 else ("", "", "")
    if root != "smartshoe" or leaf not in ("events", "status"):
        raise Malformed("its topic is not a table's")
    if not 0 < len(table) <= LONGEST_NAME or not is_printable(table):
        raise Malformed(f"a table's name is 1 to {LONGEST_NAME} printable characters")
    if leaf == "status" and not payload:
        return Removal(table=table)
    fields = _read(payload)
    version = fields.get("version")
    if type(version) is not int or version != VERSION:
        newer = isinstance(version, int) and version > VERSION
        raise Malformed("it is from a newer smartshoe: upgrade the hall" if newer else "it has no version")
    if fields.get("table") != table:
        raise Malformed("it names another table than its topic does")
    model: type[Message] = (
        StatusMessage if leaf == "status" else _EVENTS.get(str(fields.get("event")), EventMessage)
    )
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Malformed(f"its {error.errors()[0]['loc'][0]} is missing or wrong") from None


def _read(payload: bytes) -> dict[str, object]:
    if len(payload) > MOST_BYTES:
        raise Malformed(f"it is over {MOST_BYTES:,} bytes")
    try:
        fields = from_json(payload, allow_inf_nan=False, cache_strings="keys")
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise Malformed("it is not a JSON object")
    if payload.count(b"[") + payload.count(b"{") > MOST_DEPTH and _deeper(fields, MOST_DEPTH):
        raise Malformed(f"it is nested over {MOST_DEPTH} deep")
    return fields


def _deeper(value: object, room: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return room == 0 or any(_deeper(item, room - 1) for item in inner)
