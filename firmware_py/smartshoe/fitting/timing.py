"""The reader's speed and memory on this machine."""

import random
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from smartshoe.config import Config
from smartshoe.devices.displays import render
from smartshoe.devices.settings import DisplaySettings, DisplaySpec
from smartshoe.drawn import drawn_from, picture_of
from smartshoe.errors import InputError
from smartshoe.fitting.progress import say
from smartshoe.journal.store import Journal
from smartshoe.session import open_table
from smartshoe.table.events import Event
from smartshoe.table.inputs import Sender
from smartshoe.table.view import View
from smartshoe_vision.deck import CARDS
from smartshoe_vision.readings import Image
from smartshoe_vision.stream import Stream
from smartshoe_vision.virtual import VirtualShoe
from smartshoe_vision.yardstick import resnet18

Footage = Callable[[], Iterator[tuple[Image, float]]]  # the same frames each time
REPEATS = 10
_YARDSTICK_EVERY = 5  # cards; timed among them, so that both meet the same load and heat


@dataclass(frozen=True)
class Costs:
    """In seconds of one core."""

    cards: int
    read: int
    card: float  # the mean, over every frame from its first to the empty one after it
    idle_frame: float
    resnet: float


def virtual_footage(cards: int) -> Footage:
    def frames() -> Iterator[tuple[Image, float]]:
        shoe, chance = VirtualShoe(), random.Random(0)
        for card in chance.choices(CARDS, k=cards):
            pause = 0.2 if chance.random() < 0.1 else 0
            for frame in (*shoe.frames(card, speed=chance.uniform(0.2, 1.5), pause=pause), *shoe.idle(0.2)):
                yield frame.image, frame.time

    return frames


def peak_megabytes() -> float:
    # Linux's ru_maxrss starts at the parent's peak, so its own high-water mark is preferred.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    import resource

    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )


def memory(footage: Footage, stream: Stream) -> tuple[float, float]:
    """The process's peak after the footage once, and after ten times as much."""
    peaks, clock = [], 0.0
    for repeat in range(REPEATS):
        say(f"Memory: {repeat + 1} of {REPEATS}")
        start = clock + 1
        for frame, seconds in footage():
            clock = start + seconds
            stream.feed(frame, clock)
        peaks.append(peak_megabytes())
    stream.finish()
    return peaks[0], peaks[-1]


def costs(footage: Footage, stream: Stream) -> Costs:
    yardstick = resnet18()
    total, idle, idle_frames, readings, passes = 0.0, 0.0, 0, list[bool](), []
    for frame, seconds in footage():
        was_open, start = stream.in_pass, time.thread_time()
        closed = stream.feed(frame, seconds)
        spent = time.thread_time() - start
        total += spent
        if not (was_open or stream.in_pass):
            idle, idle_frames = idle + spent, idle_frames + 1
        if closed and len(readings) % _YARDSTICK_EVERY == 0:
            start = time.thread_time()
            yardstick()
            passes.append(time.thread_time() - start)
        readings += [reading.verdict.card is not None for reading in closed]
    if not readings:
        raise InputError("no card passed, so there is nothing to time. Name a video of cards, or none.")
    return Costs(
        len(readings),
        sum(readings),
        (total - idle) / len(readings),
        idle / max(1, idle_frames),
        float(np.median(passes)),
    )


def against_decoding(footage: Footage, open_stream: Callable[[], Stream]) -> tuple[float, float]:
    """CPU seconds to decode a video, and to decode and read it."""
    start = time.process_time()
    for _ in footage():
        pass
    decoded = time.process_time()
    for _ in open_stream().read(footage()):
        pass
    return decoded - start, time.process_time() - decoded


class _Display:
    """Makes a text display's bytes, as a real one's thread does before it writes them."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.view: View | None = None
        self._spec = DisplaySpec("text", "", DisplaySettings())

    def show(self, view: View, events: Sequence[Event]) -> None:
        render(self._spec, view, events)
        with self.changed:
            self.view = view
            self.changed.notify()

    def close(self) -> None:
        pass


def latencies(footage: Footage, stream: Stream) -> tuple[float, float]:
    """Median and 99th percentile of the wait from a card's last frame, through the journal, to a display."""
    config, display, delays = Config(), _Display(), []
    with (
        tempfile.TemporaryDirectory() as folder,
        Journal.open(Path(folder, "journal.db"), config.record) as journal,
        open_table(config.rules(mode="assist"), journal) as session,
    ):
        session.attach(display)
        for frame, seconds in footage():
            start = time.perf_counter()
            for reading in stream.feed(frame, seconds):
                session.submit(drawn_from(reading), Sender("camera"), picture_of(reading))
                with display.changed:
                    display.changed.wait_for(lambda: display.view is session.view, timeout=10)
                # Only the next, empty frame can show that a frame was the card's last.
                delays.append(seconds - reading.ended + time.perf_counter() - start)
    median, worst = np.percentile(delays, (50, 99)).tolist()
    return median, worst
