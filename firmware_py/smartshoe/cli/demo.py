"""smartshoe demo"""

import secrets
import signal
import sys
import time
from contextlib import ExitStack
from typing import Annotated

import typer

from smartshoe.cli.options import JsonOption, LogOption
from smartshoe.outputs.terminal.lines import print_json

MISREAD = 1


def command(
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, help="Deal the same cards again.")] = None,
    coups: Annotated[int | None, typer.Option(metavar="N", min=0, help="Stop after this many coups.")] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Drop the pauses.")] = False,
    web: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Where to serve the pages; else this computer.")
    ] = None,
    display: Annotated[
        list[str] | None, typer.Option(metavar="KIND:PORT", help="A real display to drive too. Repeatable.")
    ] = None,
    language: Annotated[str, typer.Option(metavar="NAME", help="en, punto or zh.")] = "en",
    log: LogOption = None,
    json: JsonOption = False,
) -> None:
    """Deal from a simulated shoe through the real reader, table and displays."""
    from smartshoe.config import Config, with_options
    from smartshoe.demo.controls import Controls
    from smartshoe.demo.table import open_demo
    from smartshoe.outputs.terminal.attach import attach_terminal
    from smartshoe.runtime.devices import Devices
    from smartshoe.runtime.log import logging_to

    seed = secrets.randbelow(1_000_000) if seed is None else seed
    config = with_options(Config(), display=display or None, language=language)
    controls = Controls(no_pauses=fast)
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP"):  # Windows lacks the last
            signal.signal(number, lambda *_: controls.end())
    with logging_to(log, "demo"), ExitStack() as stack:
        devices = stack.enter_context(Devices(config))
        demo = stack.enter_context(open_demo(seed, controls, web, config.language))
        link = f"{demo.url}/demo#pin={demo.pin_codes['croupier']}"
        pin_codes = f"PIN {demo.pin_codes['croupier']}, supervisor's PIN {demo.pin_codes['supervisor']}"
        print(
            f"This shoe is simulated (--seed {seed}). The reader, table and displays are the real ones.",
            f"  Demo        {link}",
            f"  Scoreboard  {demo.url}/",
            f"  Console     {demo.url}/console  ({pin_codes})",
            sep="\n",
            file=sys.stderr if json else sys.stdout,
            flush=True,
        )
        if dashboard := attach_terminal(demo.session, json):
            dashboard.footer(f"Open {link}\nConsole {pin_codes}. Ctrl-C stops.")
        devices.start(demo.session)
        stack.callback(devices.stop)
        demo.deal(coups)

    tally = demo.window.tally
    if json:
        print_json({"event": "check", "simulated": True, **tally, "time": round(time.time(), 3)})
    else:
        figures = ", ".join(f"{count} {outcome}" for outcome, count in tally.items())
        print(f"Simulated cards, each reading checked against the card dealt: {figures}.")
    if tally["wrong"]:
        raise typer.Exit(MISREAD)
