"""A dozen simulated tables on a broker of their own."""

import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from smartshoe.config.mqtt import BrokerSettings
from smartshoe.config.school import SchoolSettings
from smartshoe.demo.mosquitto import local_broker
from smartshoe.demo.simulated_tables import Behaviour, SimulatedStation, SimulatedTable, Simulation
from smartshoe.outputs.mqtt.broker import Broker
from smartshoe.outputs.mqtt.outbox import MemoryOutbox
from smartshoe.outputs.mqtt.publisher import Publisher
from smartshoe.table.inputs import Fault, Sender

# Each table's name, its croupier's behaviour, and for how many minutes it has been open.
_TABLES = (
    ("Table 1", Behaviour(pace=180, unsure=0.002), 19),
    ("Table 2", Behaviour(pace=150, slips=0.03), 16),
    ("Table 3", Behaviour(pace=200, unsure=0.004), 21),
    ("Table 4", Behaviour(pace=170, unsure=0.05), 18),
    ("Table 5", Behaviour(pace=190, slips=0.8, fixing=90), 55),
    ("Table 6", Behaviour(pace=160), 8),
    ("Table 7", Behaviour(pace=140, unsure=0.002), 26),
    ("Table 8", Behaviour(pace=200, slips=0.02), 12),
    ("Salon 1", Behaviour(pace=60), 58),
    ("Salon 2", Behaviour(pace=75, unsure=0.004), 35),
)
_STATIONS = (
    ("Station 1", SchoolSettings(trainee="Trainee A", style="practice"), Behaviour(pace=150, slips=0.12), 13),
    ("Station 2", SchoolSettings(trainee="Trainee B", style="exam"), Behaviour(pace=150, slips=0.03), 6),
)


@contextmanager
def simulated_hall(seed: int) -> Iterator[Broker]:
    """The tables deal until the block ends."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="smartshoe-hall-")))
        url, _ = stack.enter_context(local_broker(folder))
        broker = Broker(url, BrokerSettings(), "hall")
        stop = threading.Event()
        dealing = threading.Thread(target=_deal, args=(broker, seed, stop), name="simulation", daemon=True)
        dealing.start()
        stack.callback(dealing.join)
        stack.callback(stop.set)
        yield broker


def _simulations(seed: int, now: float) -> list[Simulation]:
    tables: list[Simulation] = []
    for name, behaviour, minutes in _TABLES:
        tables.append(SimulatedTable(name, behaviour, seed + len(tables), now - 60 * minutes))
    for name, school, behaviour, minutes in _STATIONS:
        tables.append(SimulatedStation(name, school, behaviour, seed + len(tables), now - 60 * minutes))
    return tables


def _deal(broker: Broker, seed: int, stop: threading.Event) -> None:
    tables = _simulations(seed, time.time())
    with ExitStack() as stack:
        for table in tables:
            session = stack.enter_context(table.session)
            session.attach(Publisher(broker, session.view.table, MemoryOutbox(), lambda _: None, live=True))
        tables[7].session.submit(
            Fault("display", "text:/dev/ttyUSB0", "It is unplugged."), Sender("simulation")
        )
        while True:
            table = min(tables, key=lambda table: table.now)
            if stop.wait(max(0, table.now - time.time())):
                return
            table.move()
