"""A real Mosquitto on loopback, and the programs around it. Import the fixtures into a test module."""

import json
import os
import pwd
import queue
import random
import subprocess
import threading
import time
import urllib.request
from pathlib import Path

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from smartshoe.demo import mosquitto as launcher
from tests.conftest import COMMAND
from tests.table.felt import deal

PATIENCE = 90
RELEASED_WORDS = (
    "dealer:Ann 9S 2D 9H 3C  KS 5D 2C QH 4H 3C  4S 4D 3H 3C fix:P1:5S  ? key:8S 2D KH 3C void 6S 6D KH KC"
)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def coups(count, seed=1):
    """Each coup's typed cards and its winner, by the tests' own model of the felt."""
    cards = random.Random(seed).choices([r + s for r in "A23456789TJQK" for s in "SHDC"], k=6 * count)
    dealt = []
    for _ in range(count):
        player, banker, winner = deal(cards)
        size = len(player) + len(banker)
        dealt.append((" ".join(cards[:size]) + "\n", winner))
        del cards[:size]
    return dealt


def typed(dealt):
    return "".join(cards for cards, _ in dealt)


def released_payloads():
    """Each topic and payload that version 1 published for RELEASED_WORDS."""
    lines = Path(__file__).with_name("payloads-version-1.txt").read_text().splitlines()
    return [line.split(" ", 1) for line in lines]


class Mosquitto:
    def __init__(self, folder):
        self.port, self.folder, self.process = launcher.free_port(), folder, None
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.settings = f"listener {self.port} 127.0.0.1\nallow_anonymous true\nmax_queued_messages 0\n"
        self._clients = []

    def start(self):
        path = self.folder / "mosquitto.conf"
        path.write_text(f"user {pwd.getpwuid(os.getuid()).pw_name}\n{self.settings}")
        self.process = launcher.start(path, self.port)
        return self

    def kill(self):
        while self._clients:
            client = self._clients.pop()
            client.disconnect()
            client.loop_stop()
        if self.process:
            self.process.kill()
            self.process.wait()

    def client(self, user=None, password=None):
        """Its `heard` lists (topic, payload, message) for every topic."""
        client, ready = Client(CallbackAPIVersion.VERSION2), threading.Event()
        client.heard = []
        client.username_pw_set(user, password)
        client.on_connect = lambda *_: client.subscribe("smartshoe/#", 1)
        client.on_subscribe = lambda *_: ready.set()
        client.on_message = lambda _, __, m: client.heard.append((m.topic, m.payload, m))
        client.connect("127.0.0.1", self.port)
        client.loop_start()
        self._clients.append(client)
        assert ready.wait(PATIENCE)
        return client


def heard(client, leaf):
    return [json.loads(payload) for topic, payload, _ in list(client.heard) if topic.endswith(leaf)]


class Program:
    """The installed command, running with --json."""

    def __init__(self, *args):
        self.process = subprocess.Popen(
            [COMMAND, *map(str, args), "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(json.loads(line))

    def wait_for(self, event, **fields):
        while True:
            line = self._lines.get(timeout=PATIENCE)
            if line["event"] == event and all(line[name] == value for name, value in fields.items()):
                return line

    def type(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()


def get(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=PATIENCE) as answer:
        return json.load(answer)


@pytest.fixture
def broker(program, tmp_path):
    """Not yet started."""
    program("mosquitto")
    broker = Mosquitto(tmp_path)
    yield broker
    broker.kill()


@pytest.fixture
def launch():
    running = []
    yield lambda *args: running.append(Program(*args)) or running[-1]
    for each in running:
        each.kill()
