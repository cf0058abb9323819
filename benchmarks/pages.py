"""Do open pages delay a card? Deals one shoe with none, then with fifty, of which one has stalled.

python benchmarks/pages.py
"""

import asyncio
import json
import multiprocessing
import random
import socket
import statistics
import tempfile
import time
from bisect import bisect_left
from contextlib import closing
from functools import lru_cache
from multiprocessing.connection import Connection
from pathlib import Path

import aiohttp

from smartshoe.config.web import Address, PageSettings
from smartshoe.game.cards import DECK
from smartshoe.runtime.session import open_table
from smartshoe.table.house import Rules
from smartshoe.table.inputs import Drawn, Sender
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.site import open_site

CARDS = 400
GAP = 0.05  # seconds between cards: several times faster than any croupier


@lru_cache(maxsize=16)
def progress(state: str) -> tuple[int, int]:
    """The coup, and how many of its cards are out."""
    view = json.loads(state)
    return view["number"], len(view["player"]["cards"] + view["banker"]["cards"])


def browse(address: Address, pages: int, pipe: Connection) -> None:
    """In a process of its own, as browsers are. Sends back when each page received each state."""
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    stalled.connect(address)
    stalled.sendall(
        b"GET /api/live HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )

    async def watch(page: aiohttp.ClientWebSocketResponse) -> list[tuple[tuple[int, int], float]]:
        return [(progress(m.data), time.monotonic()) async for m in page if m.data != "null"]

    async def watch_all() -> None:
        async with aiohttp.ClientSession() as client:
            opened = [await client.ws_connect(f"http://{address}/api/live") for _ in range(pages - 1)]
            pipe.send("ready")
            pipe.send(await asyncio.gather(*map(watch, opened)))

    with stalled:
        asyncio.run(watch_all())


def spread(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=100)
    return f"median {cuts[49] * 1000:.1f} ms, 99th percentile {cuts[98] * 1000:.1f} ms"


def measure(pages: int, folder: Path) -> None:
    cards = list(DECK * 8)
    random.Random(1).shuffle(cards)
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    began, took, dealt = [], [], []
    with closing(open_table(Rules())) as session:
        site = open_site("0", session, PageSettings(), PinCodes(folder / "pins.json"))
        if pages:
            spawn.Process(target=browse, args=(site.server.address, pages, theirs)).start()
            ours.recv()
        cpu = time.process_time()
        for card in cards[:CARDS]:
            time.sleep(GAP)
            began.append(time.monotonic())
            session.submit(Drawn(card), Sender("camera"))
            took.append(time.monotonic() - began[-1])
            dealt.append((session.view.number, len(session.view.player.cards + session.view.banker.cards)))
        time.sleep(1)
        cpu = time.process_time() - cpu
    print(f"{pages} pages: a card is applied in {spread(took)}; {cpu / CARDS * 1000:.1f} ms of CPU a card")
    if pages:
        logs = ours.recv()
        # A page that falls behind skips to the newest state, which includes the cards before it.
        delays = [
            log[bisect_left(log, (card, 0.0))][1] - start
            for log in logs
            for card, start in zip(dealt, began, strict=True)
        ]
        print(f"  it reaches the {len(logs)} live pages in {spread(delays)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for count in (0, 50):
            measure(count, Path(scratch))
