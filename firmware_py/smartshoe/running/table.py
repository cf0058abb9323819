"""Opening everything that a configuration names, running the table, and closing it all again."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from smartshoe.access import Pins
from smartshoe.config import Config
from smartshoe.devices.opening import Devices
from smartshoe.journal.store import Journal
from smartshoe.mqtt.broker import Broker
from smartshoe.mqtt.outbox import JournalOutbox, MemoryOutbox
from smartshoe.mqtt.publisher import Publisher
from smartshoe.ports import Desk
from smartshoe.running import footage, keyboard
from smartshoe.running.feeding import Feeder
from smartshoe.session import Session, open_table
from smartshoe.table.inputs import Input
from smartshoe.terminal import attach_terminal
from smartshoe.terminal.board import Board
from smartshoe_vision.readings import Reading

STOPPED_BY_ALERT = 3
CLOSING_SECONDS = 5  # for each output of a live table; a run from files waits for them all


def run_table(config: Config, json: bool) -> int:
    """Return the exit status. Whatever can fail to open does so before the first card."""
    training = config.mode == "training"
    from_file = config.cards not in (None, "-")
    words = keyboard.from_file(Path(config.cards or ""), training) if from_file else None
    broker = None if config.mqtt is None else Broker(config.mqtt, config.broker, config.table)
    with ExitStack() as stack:
        devices = stack.enter_context(Devices(config))
        readings = None if devices.live else _readings(config, progress=json or not Board.suits(sys.stdout))
        journal = None
        if not training and (config.journal or devices.live):
            journal = Journal.open(config.journal_path, config.record)
            stack.callback(journal.close, clean=journal.clean)
            for warning in journal.warnings:
                print(f"smartshoe: {warning}", file=sys.stderr)
        session = _open_session(config, journal, devices.live)
        feeder = Feeder(session, patient=not devices.live, attended=devices.live or _person_types(config))
        try:
            board = attach_terminal(session, json)
            if broker:
                outbox = JournalOutbox(journal) if journal else MemoryOutbox()
                tell = partial(_tell, board)
                session.attach(Publisher(broker, config.table, outbox, tell, live=devices.live))
            _open_network(config, session, journal, devices, board)
            if words is None:
                words = _typed(config, session, board, devices.live, footage_too=readings is not None)
                if board and _person_types(config):
                    stack.enter_context(keyboard.unechoed())
            devices.start(session)
            then_words = readings is None or config.cards is not None
            forever = devices.live and not _person_types(config)
            feeder.run(lambda: feeder.feed(readings, words, then_words), forever=forever)
        finally:
            devices.stop()
            session.close(CLOSING_SECONDS if devices.live or feeder.interrupted else None)
            if journal:
                journal.close(clean=session.saved)
    return STOPPED_BY_ALERT if session.view.stopped and not feeder.interrupted else 0


def _readings(config: Config, progress: bool) -> Iterator[Reading] | None:
    if config.camera is not None:
        return footage.from_video(Path(config.camera), config.reader, progress)
    if config.stills is not None:
        return footage.from_stills(config.stills, config.reader, progress)
    return None


def _open_session(config: Config, journal: Journal | None, live: bool) -> Session[Any]:
    if config.mode != "training":
        return open_table(config.rules(), journal, live)
    from smartshoe.school.station import open_training

    return open_training(config.rules(), config.school)


def _open_network(
    config: Config, session: Session[Any], journal: Journal | None, devices: Devices, board: Board | None
) -> None:
    if config.web is not None:
        from smartshoe.web.site import open_site

        training, extend = config.mode == "training", None
        if training:
            from smartshoe.school.dealing.page import add_training_pages

            extend = partial(add_training_pages, session, devices.glimpse if devices.live else None)
        site = open_site(
            config.web,
            session,
            config.pages,
            Pins(config.pin_file),
            records=journal.records if journal else None,
            health=devices.health,
            extend=extend,
            frame=(lambda: devices.glimpse()[0]) if devices.live else None,
        )
        _tell(board, f"Scoreboard and console: {site.url}")
        if training:
            _tell(board, f"Dealing practice and drills: {site.url}/school/deal")


def _person_types(config: Config) -> bool:
    return config.cards in (None, "-") and sys.stdin is not None and sys.stdin.isatty()


def _typed(config: Config, desk: Desk, board: Board | None, live: bool, footage_too: bool) -> Iterator[Input]:
    training = config.mode == "training"
    if sys.stdin is None:
        return iter(())
    # A slip must not bring down a live table, whoever makes it.
    if _person_types(config) or live:
        return keyboard.from_croupier(desk, board, training)
    return iter(()) if footage_too and config.cards is None else keyboard.from_standard_input(training)


def _tell(board: Board | None, text: str) -> None:
    if board:
        board.say(text)
    else:
        print(text, file=sys.stderr, flush=True)
