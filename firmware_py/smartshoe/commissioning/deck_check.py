"""Proving the count with no card list: whole decks go through, and must come out as whole decks."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from smartshoe.commissioning import hearing
from smartshoe.commissioning.make_up import MakeUp, make_up
from smartshoe.commissioning.sources import video_frames
from smartshoe.config import Config
from smartshoe.config.camera import is_live
from smartshoe.game.cards import DECK, Card
from smartshoe.inputs.vision import open_stream
from smartshoe.outputs.terminal.progress import say
from smartshoe.table.alerts import ENDS_SHOE, Alert
from smartshoe.table.inputs import Drawn
from smartshoe.table.protection import ProtectionSettings
from smartshoe.table.trial import TrialTable
from smartshoe_vision.errors import VisionError
from smartshoe_vision.evaluation.contact_sheet import MOST_TILES, contact_sheet
from smartshoe_vision.readings import Image

PATIENCE = 60.0  # seconds without a card, while some are due: enough to load the next deck
LAST_CALL = 10.0  # the same once all have come, so that a card too many is still seen
# These stops are about the order or the number of cards that were well read.
_NO_DOUBT = ENDS_SHOE | {"too-many-copies"}


class Stop(NamedTuple):
    name: str  # "card 17", with its picture's name or its time
    alert: Alert
    card: Card | None
    reason: str
    picture: bytes | None

    @property
    def words(self) -> str:
        return f"{self.alert.entry.title}{f', {self.card}' if self.card else ''}"


class DeckCheck:
    def __init__(self, decks: int, protection: ProtectionSettings) -> None:
        self.decks, self.expected = decks, decks * len(DECK)
        self.passes = 0  # all but push-backs and the cut card
        self.cards: list[Card] = []  # read, and seen to leave the shoe
        self.stops: list[Stop] = []
        self.warnings: Counter[Alert] = Counter()  # alerts that let play go on, push-backs apart
        self.pushed_back = self.foreign = self.unopened = 0
        self.sensor = False  # one took part
        self._table = TrialTable(protection, decks)

    def hear(self, heard: hearing.Heard) -> list[Stop]:
        """Give the stops that it causes."""
        drawn = heard.happened if isinstance(heard.happened, Drawn) else None
        was_cut, alerts = self.cut_card, self._table.offer(heard.happened)
        if drawn and drawn.travel == "back":
            self.pushed_back += 1
            return []
        if drawn and self.cut_card == was_cut:
            self.passes += 1
            self.foreign += drawn.foreign
            self.cards += [drawn.card] if drawn.card and drawn.travel == "through" else []
        self.warnings.update(alert for alert in alerts if not alert.entry.stops)
        name = f"{'' if drawn else 'after '}card {self.passes}" + (f", {heard.where}" if heard.where else "")
        picture = heard.picture if len(self.stops) < MOST_TILES else None
        stops = [
            Stop(name, alert, drawn.card if drawn else None, _reason(alert, drawn), picture)
            for alert in alerts
            if alert.entry.stops
        ]
        self.stops += stops
        return stops

    def note_unopened(self, error: VisionError) -> None:
        say(f"smartshoe: {error}")
        self.unopened += 1

    @property
    def cut_card(self) -> bool:
        return self._table.cut_passed

    @property
    def asked(self) -> int:
        """Passes that may have been any card, two or none."""
        return self.passes - len(self.cards)

    @property
    def make_up(self) -> MakeUp:
        return make_up(self.cards, self.decks)

    @property
    def stops_by_kind(self) -> Counter[str]:
        return Counter(stop.alert.kind for stop in self.stops)

    @property
    def ranks_complete(self) -> bool:
        """Each rank came as often as it should, and nothing else can have."""
        doubts = self.foreign or self.unopened or set(self.stops_by_kind) - _NO_DOUBT
        return self.make_up.ranks_agree and not doubts

    @property
    def complete(self) -> bool:
        return self.ranks_complete and not self.make_up.missing

    def sheet(self) -> Image:
        return contact_sheet(
            [(_decoded(stop.picture), stop.words, stop.name) for stop in self.stops[:MOST_TILES]]
        )


def _reason(alert: Alert, drawn: Drawn | None) -> str:
    if alert.kind != "unreadable" or drawn is None:
        return alert.detail
    return "a second cut card" if drawn.cut_card else drawn.reason


def _decoded(jpeg: bytes | None) -> Image | None:
    return None if jpeg is None else cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def check_decks(
    source: str | Path, decks: int, config: Config, clock: Callable[[], float] = time.monotonic
) -> DeckCheck:
    """`source` is a camera or a video, or a Path to stills."""
    check = DeckCheck(decks, config.protection)
    if isinstance(source, Path):
        heard = hearing.from_stills(source, config, check.note_unopened)
    elif not is_live(source):
        heard = hearing.from_film(video_frames(Path(source), config.reader), open_stream(config.reader))
    else:
        _follow_pulling(check, source, config, clock)
        return check
    for one in heard:
        check.hear(one)
    return check


def _follow_pulling(check: DeckCheck, source: str, config: Config, clock: Callable[[], float]) -> None:
    def patience() -> float:
        return PATIENCE if check.passes < check.expected else LAST_CALL

    check.sensor = hearing.has_sensor(source, config)
    prompt = (
        f"Pull all {check.expected} cards, once each, as a dealer would. Leave out jokers. "
        f"Ctrl-C, or {PATIENCE:.0f} seconds with no card, ends it early."
    )
    for one in hearing.from_camera(source, config, prompt, patience, clock):
        before = check.passes
        stops = check.hear(one)
        if check.passes > before:
            say(f"Card {check.passes} of {check.expected}")
        for stop in stops:
            say(f"  The table would stop: {stop.words}")  # while that card is still on top of the pile
        if before < check.passes == check.expected:
            say(f"That is {check.expected}. Pull any that are left, within {LAST_CALL:.0f} seconds.")
