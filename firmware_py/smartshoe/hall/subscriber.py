"""The hall's one loop: take messages, store what they changed, and only then acknowledge and show them.

The broker keeps the hall's session, and sends again whatever was not acknowledged. Sequence numbers make
that harmless, so the hall may be killed at any point.
"""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from smartshoe.hall import messages as m
from smartshoe.hall.floor import Floor
from smartshoe.hall.records import HallRecords
from smartshoe.outputs.mqtt.broker import FIRST_RETRY, LONGEST_RETRY, Broker
from smartshoe.outputs.mqtt.endpoint import BrokerUnavailable
from smartshoe.outputs.mqtt.topics import events_topic, status_topic

if TYPE_CHECKING:
    from smartshoe.outputs.mqtt.connection import Connection

log = logging.getLogger(__name__)

SHOW_SECONDS = 0.2
BATCH = 100  # messages that are enough for one transaction
GATHER_SECONDS = 0.05
REFUSALS_SECONDS = 10.0  # between lines about refused messages

HallLine = dict[str, Any]


@dataclass(frozen=True)
class HallOutputs:
    state: Callable[[dict[str, Any]], None]  # gets the whole hall whenever it changes
    line: Callable[[HallLine], None]  # gets each thing that happens
    tick: Callable[[], None] = lambda: None  # called now and then, but not on the way out


class Subscriber:
    def __init__(self, broker: Broker, records: HallRecords, outputs: HallOutputs) -> None:
        self._broker, self._client_id, self._outputs = broker, records.client_id, outputs
        self._floor = Floor(records)
        self._trouble: str | None = None  # None until the first attempt ends; empty while connected
        self._refused = 0
        self._refusal_told = self._shown_at = float("-inf")
        self._stale = True

    def run(self, stop: threading.Event) -> None:
        pause = FIRST_RETRY
        while not stop.is_set():
            self._show()
            self._outputs.tick()
            try:
                with self._broker.connect(self._client_id, keep_session=True) as connection:
                    self._listen(connection, stop)
                    connection.leave()
            except BrokerUnavailable as why:
                if stop.is_set():
                    break
                pause = FIRST_RETRY if self._trouble == "" else min(2 * pause, LONGEST_RETRY)
                self._note_broker(str(why))
                self._show()
                # Not stop.wait: a signal handler that sets it could find this thread holding its lock.
                until = time.monotonic() + pause
                while not stop.is_set() and time.monotonic() < until:
                    time.sleep(FIRST_RETRY)
        self._show()

    def _listen(self, connection: "Connection", stop: threading.Event) -> None:
        connection.subscribe(events_topic("+"), status_topic("+"))
        self._floor.excuse_silence(time.time())
        while not stop.is_set():
            self._outputs.tick()
            try:
                self._gather(connection)
            finally:
                self._digest(connection)
            if connection.subscribed:
                self._note_broker("")
            if time.monotonic() - self._shown_at >= SHOW_SECONDS:
                self._floor.notice_silence(time.time())
                self._show()

    @staticmethod
    def _gather(connection: "Connection") -> None:
        if not connection.unread:
            connection.wait(SHOW_SECONDS / 2)
        until = time.monotonic() + GATHER_SECONDS
        while connection.wait(0.01) and connection.unread < BATCH and time.monotonic() < until:
            pass

    def _digest(self, connection: "Connection") -> None:
        batch, news = connection.receive(), []
        for received in batch:
            try:
                message = m.parse(received.topic, bytes(received.payload))
                if self._floor.take(message, time.time()):
                    news.append(message)
            except UnicodeDecodeError:
                self._refuse("", "its topic is not text")
            except m.Malformed as why:
                self._refuse(received.topic, str(why))
        self._floor.save()
        for message in news:
            self._stale |= isinstance(message, m.Removal)
            if isinstance(message, m.Announced | m.Voided):
                self._outputs.line({"event": message.event} | message.model_dump())
        for received in batch:
            connection.acknowledge(received)

    def _refuse(self, topic: str, why: str) -> None:
        self._refused += 1
        self._stale = True
        if time.monotonic() - self._refusal_told >= REFUSALS_SECONDS:
            self._refusal_told = time.monotonic()
            self._outputs.line({"event": "refused", "topic": topic[:80], "text": why, "count": self._refused})

    def _note_broker(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._trouble, self._stale = trouble, True
            level = logging.WARNING if trouble else logging.INFO
            log.log(level, "the broker at %s: %s", self._broker.url, trouble or "connected")
            self._outputs.line({"event": "broker", **self._broker_state()})

    def _broker_state(self) -> HallLine:
        return {
            "address": str(self._broker.url),
            "connected": self._trouble == "",
            "text": self._trouble or "",
        }

    def _show(self) -> None:
        self._shown_at, now = time.monotonic(), time.time()
        changed = self._floor.redraw(now)
        if changed or self._stale:
            self._stale = False
            state = {"time": round(now, 3), "broker": self._broker_state(), "refused": self._refused}
            self._outputs.state(state | {"tables": self._floor.tiles()})
        for tile in changed:
            self._outputs.line({"event": "table", **tile})
