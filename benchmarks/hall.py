"""How late is a coup at the hall's page, and in how much memory? Simulated tables, on one computer.

python benchmarks/hall.py [TABLES [COUPS_AN_HOUR [SECONDS]]]

Each table is a real session with its own connection to a real Mosquitto. The hall is the installed command.
The delay runs from the input that closes a coup until a page's WebSocket has the new count.
"""

import asyncio
import heapq
import json
import multiprocessing
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path

import aiohttp

from smartshoe.config.mqtt import BrokerSettings
from smartshoe.demo import mosquitto
from smartshoe.demo.simulated_tables import Behaviour, SimulatedTable
from smartshoe.outputs.mqtt.broker import Broker
from smartshoe.outputs.mqtt.outbox import MemoryOutbox
from smartshoe.outputs.mqtt.publisher import Publisher

HISTORY_COUPS = 1  # dealt before the timing begins, so that every table is connected
SETTLE_SECONDS = 5
TABLES_A_PROCESS = 250  # paho has three descriptors for each, and its select() sees only the first 1,024

Times = dict[tuple[str, int], float]  # by table and count of coups


def deal(url: str, numbers: range, pace: float, seconds: float, pipe: Connection) -> None:
    broker, behaviour = Broker(url, BrokerSettings(), ""), Behaviour(pace=pace, unsure=0.003, fixing=5)
    tables = {f"table-{n}": SimulatedTable(f"table-{n}", behaviour, n, 0) for n in numbers}
    for name, table in tables.items():
        table.session.attach(Publisher(broker, name, MemoryOutbox(), print, live=True))
        while table.croupier.coups < HISTORY_COUPS:
            table.move()
    pipe.recv()
    start, dealt = time.time(), Times()
    due = sorted((start + random.uniform(0, 3600 / pace), name) for name in tables)
    while due[0][0] < start + seconds:
        at, name = heapq.heappop(due)
        time.sleep(max(0, at - time.time()))
        table = tables[name]
        before, coups, began = table.now, table.croupier.coups, time.time()
        table.move()
        if table.croupier.coups > coups:
            dealt[name, table.croupier.coups] = began
        heapq.heappush(due, (at + table.now - before, name))
    time.sleep(SETTLE_SECONDS)
    pipe.send((dealt, sum(table.croupier.coups for table in tables.values())))
    pipe.recv()


def usage(pid: int) -> tuple[float, float]:
    """A process's peak memory in MB, and its CPU seconds."""
    peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return int(peak) / 1000, (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def watch(url: str, tables: int, pipes: list[Connection], pids: dict[str, int]) -> None:
    seen, counted, began = Times(), 0, 0.0
    async with aiohttp.ClientSession() as client, client.ws_connect(f"{url}/api/live") as page:
        async for message in page:
            now = time.time()
            if state := json.loads(message.data):
                counted = sum(tile["coups"] for tile in state["tables"])
                for tile in state["tables"]:
                    seen.setdefault((tile["table"], tile["coups"]), now)
            if not began and counted >= tables * HISTORY_COUPS:
                began, before = now, {name: usage(pid)[1] for name, pid in pids.items()}
                for pipe in pipes:
                    pipe.send("begin")
            if all(pipe.poll() for pipe in pipes):
                break
    reports = [pipe.recv() for pipe in pipes]
    dealt = {coup: at for times, _ in reports for coup, at in times.items()}
    total = sum(count for _, count in reports)
    delays = [1000 * (seen[coup] - at) for coup, at in dealt.items()]
    print(f"{total:,} coups dealt, {counted:,} counted; {len(delays):,} timed")
    print(
        f"delay: median {statistics.median(delays):.0f} ms, "
        f"99th percentile {statistics.quantiles(delays, n=100)[98]:.0f} ms, worst {max(delays):.0f} ms"
    )
    for name, pid in pids.items():
        peak, cpu = usage(pid)
        print(f"{name}: {peak:.0f} MB at most, {(cpu - before[name]) / (now - began):.0%} of a core")
    print("load average:", *Path("/proc/loadavg").read_text().split()[:2])


def main(tables: int = 500, pace: int = 200, seconds: int = 120) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65_536), most))
    with tempfile.TemporaryDirectory() as folder, mosquitto.local_broker(Path(folder)) as (url, broker):
        command = [sys.executable, "-m", "smartshoe", "hall", "--mqtt", url, "--web", "0"]
        command += ["--records", f"{folder}/hall.sqlite"]
        said = Path(folder, "said")
        with said.open("w") as output, subprocess.Popen(command, stdout=output) as hall:
            try:
                while "Listening" not in said.read_text() and hall.poll() is None:
                    time.sleep(0.1)
                pipes: list[Connection] = []
                for first in range(0, tables, TABLES_A_PROCESS):
                    ours, theirs = multiprocessing.Pipe()
                    job = url, range(tables)[first : first + TABLES_A_PROCESS], pace, seconds, theirs
                    multiprocessing.Process(target=deal, args=job, daemon=True).start()
                    pipes.append(ours)
                page = next(word for word in said.read_text().split() if word.startswith("http"))
                print(f"{tables} simulated tables at {pace} coups an hour, for {seconds} s", flush=True)
                asyncio.run(watch(page.rstrip("/"), tables, pipes, {"hall": hall.pid, "Mosquitto": broker}))
                for dealing in multiprocessing.active_children():
                    dealing.kill()
            finally:
                hall.terminate()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
