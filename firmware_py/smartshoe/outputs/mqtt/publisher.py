"""Publishing a table's events at least once, in order, and its status.

It subscribes to nothing and holds no session, so nothing from the network can reach the table. An event
leaves the outbox only when the broker has confirmed it and all before it. A status is sent only behind the
events that it sums up. It counts the stream's coups, so it makes good any that the broker has lost.
"""

import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from smartshoe.journal.database import JournalError
from smartshoe.journal.streams import stream_of
from smartshoe.outputs.mqtt.broker import FIRST_RETRY, LONGEST_RETRY, Broker
from smartshoe.outputs.mqtt.endpoint import BrokerUnavailable
from smartshoe.outputs.mqtt.ledger import VOID, Ledger, mark_of
from smartshoe.outputs.mqtt.outbox import Outbox
from smartshoe.outputs.mqtt.topics import HEARTBEAT_SECONDS, STREAMS_TOLD, events_topic, payload, status_topic
from smartshoe.table.events import Event
from smartshoe.table.view import View

if TYPE_CHECKING:
    from smartshoe.outputs.mqtt.connection import Connection

log = logging.getLogger(__name__)

STALL_SECONDS = 4.0  # nobody waits longer than this for a broker that confirms nothing
LIVE_FLUSH_SECONDS, FILES_FLUSH_SECONDS = 2.0, 30.0
RELEASE_SECONDS = 1.0
LOOK_BACK = 6_000  # events: more than a ledger's worth of coups
MOST_AHEAD = 1_000  # events by which a run from files may lead the broker
_BATCH = 200
_ROUTINE = frozenset({"draw", "card", "hit", "burn"})  # these leave the status as it was


class Publisher:
    """An output of the table. `tell` hears, in words, when the broker goes and when it is back."""

    def __init__(
        self, broker: Broker, table: str, outbox: Outbox, tell: Callable[[str], None], *, live: bool
    ) -> None:
        self._broker, self._table, self._outbox, self._tell = broker, table, outbox, tell
        self._live = live
        # A broker lets one client have a name, so no copy of the journal, however made, may have this one.
        self._run_id = secrets.token_hex(16)
        self._shown = (View(), 0)  # the newest view, and the last `seq` that led to it
        self._first = 0  # the `seq` of this run's start
        self._stopped_at: float | None = None
        self._ledger = Ledger()
        self._coups: int | None = None  # of this stream that stand at `_summed`, if that is known
        self._confirmed = self._released = outbox.delivered()
        self._summed = max(0, self._confirmed - LOOK_BACK)  # the last `seq` in the ledger
        self._progress = time.monotonic()
        self._trouble = ""
        self._closing, self._abandoned = threading.Event(), threading.Event()
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"mqtt {table}", daemon=True)

    def show(self, view: View, events: Sequence[Event]) -> None:
        numbered = [event for event in events if "seq" in event]  # the status tells of a failing journal
        # A run from files can outpace a working broker. It keeps near, so that little is left to flush.
        while not (self._live or self._trouble or self._stalled) and self._owed > MOST_AHEAD:
            time.sleep(0.02)
        self._outbox.add(numbered)
        self._first = self._first or (numbered[0]["seq"] if numbered else 0)
        self._stopped_at = (self._stopped_at or time.monotonic()) if view.stopped else None
        self._shown = (view, numbered[-1]["seq"] if numbered else self._shown[1])
        if self._thread.ident is None:
            self._thread.start()
        self._wake.set()

    def close(self) -> None:
        """Send what is owed, for as long as the broker keeps taking it, up to a limit."""
        self._progress = began = time.monotonic()
        self._closing.set()
        self._wake.set()
        while self._thread.is_alive() and not self._stalled:
            self._thread.join(0.05)
            if time.monotonic() - began > (LIVE_FLUSH_SECONDS if self._live else FILES_FLUSH_SECONDS):
                break
        self._abandoned.set()
        self._wake.set()
        self._release()
        if (owed := self._owed) > 0:
            fate = (
                "The next run sends them." if self._outbox.durable else "With --journal, they would be kept."
            )
            self._tell(f"The broker at {self._broker.url} has not taken {owed:,} of the events. {fate}")

    @property
    def _owed(self) -> int:
        return self._shown[1] - self._confirmed

    @property
    def _stalled(self) -> bool:
        return time.monotonic() - self._progress > STALL_SECONDS

    def _run(self) -> None:
        will = (status_topic(self._table), self._as_status({"online": False, "closed": False}))
        pause = FIRST_RETRY
        while not self._abandoned.is_set():
            last_try, before = self._closing.is_set(), self._progress
            try:
                self._look_back()
                with self._broker.connect(
                    f"smartshoe-{self._run_id}", will=will, wake=self._wake
                ) as connection:
                    self._serve(connection)
                return
            except BrokerUnavailable as why:
                self._report(f"Waiting for the broker at {self._broker.url}: {why}. Play goes on.")
            except JournalError as error:
                self._report(f"Nothing can be published: {error}")
            except Exception as error:  # the outbox still holds what is owed, so trying again loses nothing
                self._report(f"Nothing can be published: a software fault ({type(error).__name__}).")
            if last_try:
                return
            pause = FIRST_RETRY if self._progress != before else min(2 * pause, LONGEST_RETRY)
            self._closing.wait(pause)

    def _look_back(self) -> None:
        """Fill the ledger and the count from what earlier runs sent."""
        if self._coups is None:
            self._coups = self._outbox.coups_until(self._summed)
        while self._summed < self._confirmed:
            events = self._outbox.after(self._summed, min(_BATCH, self._confirmed - self._summed))
            if not events or events[0]["seq"] > self._confirmed:
                self._summed = self._confirmed
            for event in events:
                if event["seq"] <= self._confirmed:
                    self._sum(event)

    def _serve(self, connection: "Connection") -> None:
        """Return once the table has closed and the broker has it all."""
        sent = self._confirmed
        ready: deque[Event] = deque()
        in_flight: deque[tuple[int, int]] = deque()  # a message's number, and the `seq` that it completes
        told: dict[str, object] | None = None
        news, told_at, released_at = False, -HEARTBEAT_SECONDS, time.monotonic()
        while not self._abandoned.is_set():
            closing, (view, owed), now = self._closing.is_set(), self._shown, time.monotonic()
            while len(in_flight) < connection.room - 1 or not in_flight:
                if not ready and sent < owed:
                    ready.extend(self._outbox.after(sent, min(_BATCH, owed - sent)))
                if not ready:
                    break
                event = ready.popleft()
                sent = event["seq"]
                self._sum(event)
                news |= event["event"] not in _ROUTINE
                body = payload(event, self._table, stream_of(self._outbox.streams, sent).id)
                in_flight.append((connection.publish(events_topic(self._table), body), sent))

            caught_up = sent >= owed
            # What earlier runs owed may be of another stream, and already heard under another name.
            begun = caught_up or sent >= self._first
            if begun and sent >= self._summed and len(in_flight) < connection.room:
                status = _status(view, closed=closing and caught_up)
                if (caught_up and (news or status != told)) or now - told_at >= HEARTBEAT_SECONDS:
                    in_flight.append((self._publish_status(connection, status), sent))
                    told, told_at, news = status, now, False
            if told and told["closed"] and not in_flight:
                connection.leave()
                return

            try:
                connection.wait(1.0)
            finally:
                self._take_confirmations(connection, in_flight)
            if now - released_at >= RELEASE_SECONDS:
                self._release()
                released_at = now

    def _publish_status(self, connection: "Connection", status: dict[str, object]) -> int:
        stopped_at = self._stopped_at
        whole = status | {
            "seq": self._summed,
            "time": round(time.time(), 3),
            "results": [row.model_dump() for row in self._ledger.rows()],
            "coups": self._coups,
            "waited": round(time.monotonic() - stopped_at, 1) if stopped_at else 0,
            "head": self._outbox.head,
            "streams": [stream._asdict() for stream in self._outbox.streams[-STREAMS_TOLD:]],
        }
        return connection.publish(status_topic(self._table), self._as_status(whole), retain=True)

    def _take_confirmations(self, connection: "Connection", in_flight: deque[tuple[int, int]]) -> None:
        while in_flight and in_flight[0][0] in connection.confirmed:
            number, self._confirmed = in_flight.popleft()
            connection.confirmed.remove(number)
            self._progress = time.monotonic()
            if self._trouble:
                self._trouble = ""
                log.info("the broker at %s is taking events", self._broker.url)
                self._tell(f"The broker at {self._broker.url} is taking events.")

    def _sum(self, event: Event) -> None:
        if event["seq"] <= self._summed:
            return
        if event["seq"] > self._summed + 1:
            self._ledger, self._coups = Ledger(), None  # neither may vouch for what was dropped
        self._summed = event["seq"]
        if event["event"] == "coup":
            mark = mark_of(event["winner"], event["player_pair"], event["banker_pair"])
            self._ledger.put((event["shoe"], event["number"]), mark)
            self._count(1)
        elif event["event"] == "void":
            self._ledger.put((event["shoe"], event["number"]), VOID)
            self._count(-event["announced"])

    def _count(self, change: int) -> None:
        if self._coups is not None and self._summed > self._outbox.streams[-1].after:
            self._coups += change

    def _release(self) -> None:
        if (confirmed := self._confirmed) > self._released:
            with suppress(JournalError):  # at worst, the next run sends some again
                self._outbox.release(confirmed)
                self._released = confirmed

    def _report(self, trouble: str) -> None:
        if trouble != self._trouble and not self._abandoned.is_set():
            self._trouble = trouble
            log.warning("%s", trouble, exc_info=True)
            self._tell(trouble)

    def _as_status(self, fields: Mapping[str, object]) -> bytes:
        return payload({**fields, "run": self._run_id}, self._table, self._outbox.streams[-1].id)


def _status(view: View, closed: bool) -> dict[str, object]:
    words = ("text", "short", "turn", "mistake", "seen")  # what the station says to its trainee
    return {
        "online": not closed,
        "closed": closed,
        "mode": view.mode,
        "simulated": view.simulated,
        "language": view.language,
        "shoe": view.shoe,
        "shoe_ended": view.shoe_ended,
        "dealer": view.dealer,
        "alerts": [alert.as_json() for alert in view.alerts],
        "training": view.training and {name: v for name, v in view.training.items() if name not in words},
    }
