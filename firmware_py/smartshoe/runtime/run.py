"""Opening everything that a configuration names, running the table, and closing it all again."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from smartshoe import build
from smartshoe.config import Config
from smartshoe.inputs import footage, keyboard
from smartshoe.inputs.camera import Glimpse
from smartshoe.journal.store import Journal
from smartshoe.outputs.mqtt.broker import Broker
from smartshoe.outputs.mqtt.outbox import JournalOutbox, MemoryOutbox
from smartshoe.outputs.mqtt.publisher import Publisher
from smartshoe.outputs.terminal.attach import attach_terminal
from smartshoe.outputs.terminal.dashboard import Dashboard
from smartshoe.outputs.terminal.progress import say
from smartshoe.runtime.black_box import BlackBox
from smartshoe.runtime.countdown import Countdown
from smartshoe.runtime.devices import Devices
from smartshoe.runtime.feeder import Feeder
from smartshoe.runtime.log import AlertLog
from smartshoe.runtime.playback import Playback, Responders
from smartshoe.runtime.resuming import Bookmarker
from smartshoe.runtime.session import Session, open_table
from smartshoe.table.inputs import Input
from smartshoe.table.ports import SessionPort
from smartshoe.web.pin_codes import PinCodes

if TYPE_CHECKING:
    from smartshoe.web.site import Site

STOPPED_BY_ALERT = 3
CLOSING_SECONDS = 5  # for each output of a live table; a run from files waits for them all


class Procedure(Protocol):
    """What runs in place of the table's own procedure, as the school's dealing practice does."""

    def open_session(self, config: Config) -> Session[Any]: ...

    def add_pages(self, glimpse: Glimpse | None, site: "Site") -> None: ...


def run_table(
    config: Config,
    json: bool,
    training: Procedure | None = None,
    again: bool = False,
    encoding: str | None = None,
) -> int:
    """Return the exit status. Whatever can fail to open does so before the first card.

    With `again`, a recording is dealt from its start even if the journal has it. `encoding` is the typed
    words' code page.
    """
    from_file = config.cards not in (None, "-")
    words = keyboard.from_file(Path(config.cards or ""), bool(training), encoding) if from_file else None
    broker = None if config.mqtt is None else Broker(config.mqtt, config.broker, config.table)
    with ExitStack() as stack:
        devices = stack.enter_context(Devices(config))
        recording = (
            None if devices.live else _recording(config, progress=json or not Dashboard.suits(sys.stdout))
        )
        journal = None
        if not training and (config.journal or devices.live):
            journal = Journal.open(config.journal_path, config.record)
            stack.callback(journal.close, clean=journal.clean)
            for warning in journal.warnings:
                print(f"smartshoe: {warning}", file=sys.stderr)
        if training:
            session = training.open_session(config)
        else:
            parts = build.of_table(config.reader, devices.live)
            session = open_table(config.rules(), journal, devices.live, build=parts)
        feeder = Feeder(session, patient=not devices.live, attended=devices.live or _person_types(config))
        box = BlackBox(journal, config.record, session.submit) if journal else None
        try:
            dashboard = attach_terminal(session, json)
            session.attach(AlertLog())
            if config.house.betting_seconds:
                session.attach(Countdown(session), latest_only=True)
            if broker:
                outbox = JournalOutbox(journal) if journal else MemoryOutbox()
                tell = partial(_tell, dashboard)
                session.attach(Publisher(broker, config.table, outbox, tell, live=devices.live))
            if config.web is not None:
                url = _serve_pages(config.web, config, session, journal, devices, training)
                _tell(dashboard, f"Scoreboard and console: {url}")
                if training:
                    _tell(dashboard, f"Dealing practice and drills: {url}/school/deal")
            if words is None:
                words = _typed(config, session, dashboard, devices.live, recording is not None, encoding)
                if dashboard and _person_types(config):
                    stack.enter_context(keyboard.unechoed())
            work: Callable[[], None] = partial(feeder.feed, words)
            if recording:
                bookmarker = Bookmarker(recording, journal, again) if journal else None
                if bookmarker and from_file and Path(config.cards or "").is_file():
                    words = bookmarker.skip_taken(words)
                responders, tell = _responders(config, words), partial(_tell, dashboard)
                work = Playback(recording, bookmarker, config.rules(), responders, feeder, tell, box).play
            if devices.live:
                gc.freeze()  # a collection through every library would stop the camera's thread for too long
            devices.start(session, box)
            feeder.run(work, forever=devices.live and not _person_types(config))
        finally:
            devices.stop()
            session.close(CLOSING_SECONDS if devices.live or feeder.interrupted else None)
            if box:
                box.close()
            if journal:
                journal.close(clean=session.saved)
    if not (devices.live or feeder.interrupted):
        session.catch_up(attended=True)  # raises if standard output failed after the last input
    return STOPPED_BY_ALERT if session.view.stopped and not feeder.interrupted else 0


def _recording(config: Config, progress: bool) -> footage.Recording | None:
    if config.camera is not None:
        return footage.Film(Path(config.camera), config.reader, progress)
    if config.stills is not None:
        return footage.Stills(config.stills, config.reader, progress)
    return None


def _responders(config: Config, words: Iterator[Input]) -> Responders:
    controls = bool(config.web or config.keypad.device) or config.pins.in_use(config.camera)
    return Responders(words, _person_types(config), controls, then_words=config.cards is not None)


def _serve_pages(
    address: str,
    config: Config,
    session: SessionPort,
    journal: Journal | None,
    devices: Devices,
    training: Procedure | None,
) -> str:
    from smartshoe.web.site import open_site  # aiohttp is slow to load

    glimpse = devices.glimpse if devices.live else None
    return open_site(
        address,
        session,
        config.pages,
        PinCodes(config.pin_file),
        journal=journal,
        health=devices.health,
        extend=partial(training.add_pages, glimpse) if training else None,
        frame=(lambda: glimpse()[0]) if glimpse else None,
    ).url


def _person_types(config: Config) -> bool:
    return config.cards in (None, "-") and sys.stdin is not None and sys.stdin.isatty()


def _typed(
    config: Config,
    session: SessionPort,
    dashboard: Dashboard | None,
    live: bool,
    footage_too: bool,
    encoding: str | None,
) -> Iterator[Input]:
    training = config.mode == "training"
    if sys.stdin is None:
        return iter(())
    # A slip must not bring down a live table, whoever makes it.
    if _person_types(config) or live:
        return keyboard.from_croupier(session, dashboard, training, encoding)
    return (
        iter(()) if footage_too and config.cards is None else keyboard.from_standard_input(training, encoding)
    )


def _tell(dashboard: Dashboard | None, text: str) -> None:
    if dashboard:
        dashboard.say(text)
    else:
        say(text)
