"""One connection to a broker, driven by one thread.

Each attempt gets a new paho client, so paho never resends by itself: the outbox alone decides what is owed.
"""

import selectors
import socket
import ssl
import time
from collections import deque
from contextlib import suppress
from typing import Any, Self

from paho.mqtt.client import Client, MQTTMessage, MQTTv5, MQTTv311
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from smartshoe.outputs.mqtt.endpoint import BrokerUnavailable, Endpoint

KEEPALIVE_SECONDS = 10  # a broker sends the last will after one and a half of these
ANSWER_SECONDS = 5.0
SESSION_SECONDS = 7 * 86_400
MOST_IN_FLIGHT = 20
MOST_UNACKNOWLEDGED = 1_000
LARGEST_PACKET = 1 << 20

_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class Connection:
    """Every method but `close` may raise BrokerUnavailable, after which the connection is of no more use."""

    def __init__(
        self, broker: Endpoint, client_id: str, will: tuple[str, bytes] | None, keep_session: bool
    ) -> None:
        self.room = MOST_IN_FLIGHT  # how many messages may await the broker's word at once
        self.confirmed: set[int] = set()
        self.received: deque[MQTTMessage] = deque()
        self.subscribed = False
        self._broker = broker
        self._accepted = False
        self._refusal = ""
        five = broker.speaks_five
        client = self._client = Client(
            CallbackAPIVersion.VERSION2,
            client_id,
            clean_session=None if five else not keep_session,
            protocol=MQTTv5 if five else MQTTv311,
            reconnect_on_failure=False,
            manual_ack=True,
        )
        client.on_connect, client.on_publish = self._on_connect, self._on_publish
        client.on_subscribe, client.on_message = self._on_subscribe, self._on_message
        client.connect_timeout = ANSWER_SECONDS
        if broker.username:
            client.username_pw_set(broker.username, broker.password)
        if broker.tls:
            client.tls_set_context(broker.tls)
        if will:
            client.will_set(*will, qos=1, retain=True)
        try:
            self._open(_terms(keep_session) if five else {})
        except BrokerUnavailable:
            self.close()
            raise

    def _open(self, terms: dict[str, Any]) -> None:
        url = self._broker.url
        try:
            self._client.connect(url.host, url.port, KEEPALIVE_SECONDS, **terms)
            self._socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        except ssl.SSLCertVerificationError as error:
            raise BrokerUnavailable(
                f"its certificate is not trusted ({error.verify_message}). Check ca_file"
            ) from None
        except ssl.SSLError:
            raise BrokerUnavailable("it does not complete TLS. Check the port and the certificates") from None
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or "no answer"
            raise BrokerUnavailable(f"it cannot be reached ({why.lower()})") from None
        deadline = time.monotonic() + ANSWER_SECONDS
        while not self._accepted:
            if time.monotonic() > deadline:
                raise BrokerUnavailable("it cannot be reached (no answer)")
            self.pump(0.5)

    def publish(self, topic: str, payload: bytes, *, retain: bool = False) -> int:
        """Send with QoS 1. The number returned joins `confirmed` when the broker has taken it."""
        return self._client.publish(topic, payload, qos=1, retain=retain).mid

    def subscribe(self, *topics: str) -> None:
        self._client.subscribe([(topic, 1) for topic in topics])

    def acknowledge(self, message: MQTTMessage) -> None:
        self._client.ack(message.mid, message.qos)

    def pump(self, seconds: float, bell: socket.socket | None = None) -> bool:
        """Wait for the broker or the bell, and move one packet each way. True if the broker spoke."""
        client, line = self._client, self._socket()
        with _Selector() as selector:
            selector.register(line, selectors.EVENT_READ | selectors.EVENT_WRITE * client.want_write())
            if bell:
                selector.register(bell, selectors.EVENT_READ)
            spoke = isinstance(line, ssl.SSLSocket) and line.pending() > 0
            for key, ready in selector.select(0 if spoke else seconds):
                spoke |= key.fileobj is line and bool(ready & selectors.EVENT_READ)
        try:
            failed = (spoke and client.loop_read()) or client.loop_write() or client.loop_misc()
        except Exception:  # paho raises nearly anything on a malformed packet
            raise BrokerUnavailable("it does not speak MQTT. Check the port") from None
        if failed or self._refusal:
            raise self._lost()
        return spoke

    def leave(self) -> None:
        """Say goodbye, so that the broker drops the last will."""
        self._client.disconnect()

    def close(self) -> None:
        if line := self._client.socket():
            with suppress(OSError):
                line.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _socket(self) -> socket.socket:
        line = self._client.socket()
        if not isinstance(line, socket.socket):
            raise self._lost()
        return line

    def _lost(self) -> BrokerUnavailable:
        if self._refusal or self._accepted:
            return BrokerUnavailable(self._refusal or "the connection was lost")
        return BrokerUnavailable(
            "it hung up at once. Check the port, mqtt:// or mqtts://, and the certificates"
        )

    def _on_connect(self, _: Client, __: object, ___: object, code: ReasonCode, terms: object) -> None:
        if code == "Unsupported protocol version":
            self._broker.speaks_five = not self._broker.speaks_five
        if code.is_failure:
            signing_in = code in ("Not authorized", "Bad user name or password")
            advice = ". Check the user name and password" if signing_in else ""
            self._refusal = f"it refuses the connection ({str(code).lower()}){advice}"
        else:
            self._accepted = True
            self.room = min(self.room, getattr(terms, "ReceiveMaximum", self.room))

    def _on_publish(self, _: Client, __: object, mid: int, code: ReasonCode, ___: object) -> None:
        if code.is_failure:
            self._refusal = f"it refuses this table's topics ({str(code).lower()}). Check its access list"
        else:
            self.confirmed.add(mid)

    def _on_subscribe(self, _: Client, __: object, mid: int, codes: list[ReasonCode], ___: object) -> None:
        if any(code.is_failure for code in codes):
            self._refusal = "it refuses the subscription. Check its access list"
        else:
            self.subscribed = True

    def _on_message(self, _: Client, __: object, message: MQTTMessage) -> None:
        self.received.append(message)


def _terms(keep_session: bool) -> dict[str, Any]:
    properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
    properties.MaximumPacketSize = LARGEST_PACKET
    if keep_session:
        properties.SessionExpiryInterval = SESSION_SECONDS
        properties.ReceiveMaximum = MOST_UNACKNOWLEDGED
    return {"clean_start": not keep_session, "properties": properties}
