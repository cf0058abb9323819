"""paho's thread, against peers that misbehave."""

import gc
import os
import socket
import threading

import pytest
from paho.mqtt.client import Client

from smartshoe.config.mqtt import BrokerSettings
from smartshoe.outputs.mqtt.broker import Broker
from smartshoe.outputs.mqtt.connection import MOST_UNREAD
from smartshoe.outputs.mqtt.endpoint import BrokerUnavailable
from tests.outputs.mqtt.network import PATIENCE, broker, until  # noqa: F401

# ruff: noqa: F811


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="descriptors are counted in /proc")  # noqa: PTH112
@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (b"", "hung up at once"),
        (b"\x20\x05\x00\x00\x02\x7f\x00", "Check the port"),  # some pahos raise on it, others hang up
    ],
)
def test_failed_attempts_are_explained_and_leave_no_thread_or_socket(reply, words):
    def peer(server):
        for _ in range(20):
            with server.accept()[0] as line:
                line.recv(1000)
                line.sendall(reply)

    def in_use():
        return len(os.listdir("/proc/self/fd")), threading.active_count()  # noqa: PTH208

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        before = in_use()
        threading.Thread(target=peer, args=(server,), daemon=True).start()
        gc.disable()  # a table that retries all night must not wait for a collection
        try:
            for _ in range(20):
                with pytest.raises(BrokerUnavailable, match=words):
                    Broker(f"127.0.0.1:{server.getsockname()[1]}", BrokerSettings(), "t").connect("t")
            until(lambda: all(now <= then for now, then in zip(in_use(), before, strict=True)))
        finally:
            gc.enable()


def test_an_exception_on_pahos_thread_is_explained(broker, monkeypatch):
    def malformed(*_):
        raise KeyError(127)

    monkeypatch.setattr(Client, "loop_read", malformed)
    with pytest.raises(BrokerUnavailable, match="does not speak MQTT"):
        Broker(broker.start().url, BrokerSettings(), "t").connect("t")


def test_a_flood_waits_in_the_broker_and_does_not_hold_up_leaving(broker):
    client = broker.start().client()
    with Broker(broker.url, BrokerSettings(), "t").connect("t") as connection:
        connection.subscribe("flood")
        until(lambda: connection.subscribed)
        for number in range(3 * MOST_UNREAD):
            client.publish("flood", number).wait_for_publish()
        for first in (0, MOST_UNREAD):
            until(lambda: connection.unread >= MOST_UNREAD)
            assert [int(one.payload) for one in connection.receive()] == list(
                range(first, first + MOST_UNREAD)
            )
        connection.leave()
        with pytest.raises(BrokerUnavailable, match="lost"):
            connection.wait(0)
