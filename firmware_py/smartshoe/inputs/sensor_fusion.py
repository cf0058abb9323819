"""Frames and the card sensor in, table inputs out. It has no thread or clock of its own.

Two witnesses see each card, and either is enough for the table to hear of it:

- A reading is always passed on. If the sensor missed that card, the sensor is reported and set aside.
- A pulse of the sensor that no reading accounts for is an unreadable card.
- A blind spell is any stretch without a usable frame that a card could cross in. A pass that it cuts into is
  unreadable whatever was seen, since the card may have gone back. Unless the sensor covered a short spell,
  the croupier is asked to check the hands.
"""

import math
from collections.abc import Callable
from itertools import pairwise

from smartshoe.inputs.beam import Beam, Pulse
from smartshoe.inputs.blindness import BlindnessDetector
from smartshoe.inputs.drawn import drawn_from, picture_of
from smartshoe.table.inputs import Drawn, Fault, Input, Report
from smartshoe_hardware.cameras import Frame
from smartshoe_hardware.pins import Edge
from smartshoe_vision.readings import Reading, Status, Travel
from smartshoe_vision.stream import Stream

ALERT_AFTER = 0.6  # seconds blind
RECOVERED_AFTER = 0.5  # seconds of good frames
STUCK_AFTER = 2.0  # seconds for which the sensor claims a card that the camera does not see
FASTEST_PASS = 0.06  # 63 mm of card and 40 of window at 1.5 m/s take 69 ms
# After this only the camera holds a pass open, or a stuck sensor would make one pass of many cards.
_SENSOR_HOLDS = 0.2
_BY_HAND = 0.5  # a card shown to a webcam is in view for longer
_LAG = 0.03  # how late an edge may be stamped
_NEAR = 0.5  # how long a card may be in view before it reaches the sensor, or after it has left it


Submit = Callable[[Input, bytes | None], object]


class SensorFusion:
    def __init__(self, stream: Stream, submit: Submit, blindness: BlindnessDetector, has_beam: bool) -> None:
        self.read_at = -math.inf  # when a card was last read
        self._stream, self._submit, self._blindness = stream, submit, blindness
        self._beam = Beam()
        self._has_beam = self._trusted = has_beam
        self._seen: float | None = None  # the time of the last usable frame
        self._arrived: float | None = None  # the clock when it was handled
        self._interval = 0.0
        self._why = ""
        self._last_rank: str | None = None
        self._last_ended = -math.inf
        self._blind = self._alerted = self._sliding = False
        self._sighted = -math.inf  # when the last blind spell ended

    def edge(self, edge: Edge) -> None:
        self._beam.add(edge)

    def frame(self, frame: Frame, now: float) -> None:
        time = frame.time
        gap = 0.0 if self._seen is None else time - self._seen
        idle = not self._stream.in_pass and self._beam.at(time) is None
        self._why = self._blindness.fault(frame.image, min(gap or 1e-6, 0.1) if idle else 0.0) or ""
        if self._why:
            self.tick(now)
            return
        limit = self._longest_safe_gap()
        if self._interval and gap > limit:
            self._go_blind()
        self._interval += (min(gap, limit) - self._interval) * 0.1 if self._interval else gap
        if self._blind:
            self._regain_sight(time)
        self._seen, self._arrived = time, now
        if self._alerted and time - self._sighted >= RECOVERED_AFTER:
            self._alerted = False
            self._submit(Fault("camera", "camera", active=False), None)

        pulse = self._beam.at(time)
        sensed = pulse is not None and time - pulse.start < _SENSOR_HOLDS
        for reading in self._stream.feed(frame.image, time, sensed if self._trusted else None):
            self._take(reading, cut=reading.started <= self._sighted)
        if not self._stream.in_pass:
            self._count_unseen(time - _NEAR)
            if pulse is not None and time - pulse.start > STUCK_AFTER:
                self._trust(False, "it says that a card is there when none is")
            self._beam.forget(time)

    def tick(self, now: float) -> None:
        """Call it while no frames come."""
        if self._arrived is None:
            self._arrived = now
        if now - self._arrived < ALERT_AFTER:
            return
        if not self._alerted:
            self._alerted = True
            self._submit(
                Fault("camera", "camera", self._why or "no frames are coming. Check the cable."), None
            )
        self._go_blind()
        self._count_unseen(now - _LAG, blind=True)

    def finish(self) -> None:
        """At shutdown: a card in the window is not lost."""
        for reading in self._stream.finish():
            self._take(reading, cut=True)
        self._count_unseen(math.inf)

    def _longest_safe_gap(self) -> float:
        """A webcam often skips frames, but until it has seen a card slide, it is being shown them by hand."""
        by_hand = self._interval > 1 / 45 and not self._sliding
        return min(max(_BY_HAND / 2 if by_hand else FASTEST_PASS, 2.5 * self._interval), ALERT_AFTER)

    def _go_blind(self) -> None:
        if not self._blind:
            self._blind = True
            for reading in self._stream.finish():
                self._take(reading, cut=True)

    def _regain_sight(self, time: float) -> None:
        self._count_unseen(time, blind=True)
        self._blind, self._sighted = False, time
        if self._alerted or not self._trusted:
            self._submit(Report("check-hands"), None)

    def _take(self, reading: Reading, cut: bool) -> None:
        self._count_unseen(reading.started, blind=self._blind)
        if reading.verdict.status is Status.EMPTY:
            return
        picture = picture_of(reading)
        start = reading.started - (_NEAR if cut else 0)
        end = reading.ended + (_NEAR if self._blind else _LAG)
        pulses = [pulse for pulse in self._beam.between(start, end) if pulse.real]
        if cut:
            fresh = [pulse for pulse in pulses if not pulse.counted][:1]
            if fresh or not pulses or not self._trusted:
                self._count(fresh, Drawn(None), picture)
            return
        drawn = drawn_from(reading)
        # Parted by the sensor alone, the same rank twice may be one card over a sensor that flickered.
        rank = drawn.card.rank if drawn.card else None
        if rank and rank == self._last_rank and reading.started - self._last_ended < 1.5 * self._interval:
            drawn = Drawn(None)
        self._last_rank, self._last_ended = rank, reading.ended
        fresh = [pulse for pulse in pulses if not pulse.counted]
        # A longer gap that the camera did not see is a flicker; one this short may have parted two cards.
        gaps = [second.start - first.end for first, second in pairwise(fresh)]
        if drawn.card is not None and self._trusted and any(gap < self._interval for gap in gaps):
            self._submit(Report("check-hands"), None)
        self._count(fresh, drawn, picture)
        if drawn.card is not None:
            self.read_at = reading.ended
            self._sliding |= reading.ended - reading.started < _BY_HAND
        if drawn.card is not None and reading.travel is Travel.THROUGH and self._has_beam:
            self._trust(bool(fresh), "it missed a card that the camera saw")

    def _count_unseen(self, before: float, blind: bool = False) -> None:
        for pulse in self._beam.uncounted(before):
            pulse.counted = True
            if pulse.real or blind:
                self._submit(Drawn(None), None)

    def _count(self, pulses: list[Pulse], drawn: Drawn, picture: bytes | None) -> None:
        for pulse in pulses:
            pulse.counted = True
        self._submit(drawn, picture)

    def _trust(self, trusted: bool, why: str) -> None:
        if trusted != self._trusted:
            self._trusted = trusted
            self._submit(Fault("sensor", "card sensor", "" if trusted else why, active=not trusted), None)
