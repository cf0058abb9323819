"""smartshoe hall"""

import re
import secrets
import signal
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption, LogOption
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json

PORT = 8090


def command(
    mqtt: Annotated[
        str | None, typer.Option(metavar="URL", help="The broker; else the settings', or this computer's.")
    ] = None,
    web: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help=f"Where to serve the page; else 127.0.0.1:{PORT}.")
    ] = None,
    records: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to keep the counts; else in the data folder.")
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Show a dozen simulated tables, on a Mosquitto of its own.")
    ] = False,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, help="The demo's cards.")] = None,
    log: LogOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Show every table of a pit or a school on one page, over MQTT."""
    from smartshoe.config import Config, load_config
    from smartshoe.config.web import parse_address
    from smartshoe.hall.page import HallPage
    from smartshoe.hall.records import HallRecords
    from smartshoe.hall.subscriber import HallOutputs, Subscriber
    from smartshoe.hall.terminal import HallTerminal
    from smartshoe.outputs.mqtt.broker import Broker
    from smartshoe.runtime.log import logging_to
    from smartshoe.storage.files import data_folder
    from smartshoe.web.server import Server

    if demo and (mqtt or records):
        raise InputError("the demo has its own broker and keeps no records. Leave out --mqtt and --records.")
    settings = Config() if demo and config is None else load_config(config, encoding)
    stop = threading.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # One that is ignored, as under nohup, stays so.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop.set())
    with logging_to(log, "hall"), ExitStack() as stack:
        address = parse_address(str(PORT) if web is None else web, PORT)
        server = stack.enter_context(Server(address, settings.pages.names, or_any_port=web is None and demo))
        if demo:
            from smartshoe.demo.hall import simulated_hall

            broker = stack.enter_context(simulated_hall(secrets.randbelow(10**6) if seed is None else seed))
        else:
            url = mqtt if mqtt is not None else settings.mqtt or "mqtt://localhost"
            broker = Broker(url, settings.broker, "hall")
            records = records or data_folder() / f"hall-{re.sub(r'[^a-z0-9.]+', '-', str(broker.url))}.sqlite"
        show, terminal = HallPage(server).show, HallTerminal()
        outputs = HallOutputs(show, print_json) if json else HallOutputs(show, terminal, terminal.tick)
        subscriber = Subscriber(broker, stack.enter_context(HallRecords(records)), outputs)
        server.start()
        note = " Its tables are simulated." if demo else ""
        print(
            f"The hall is at {server.url}/ (Ctrl-C stops).{note}",
            file=sys.stderr if json else None,
            flush=True,
        )
        if json:
            print_json({"event": "hall", "url": server.url, "simulated": demo})
        subscriber.run(stop)
