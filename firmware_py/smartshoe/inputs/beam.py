"""The card sensor's edges, as one pulse for each card. Pure."""

import math
from dataclasses import dataclass

from smartshoe_hardware.pins import Edge

# The fastest card takes 42 ms to cross the sensor, and no dealer draws twice in 30.
BOUNCE = 0.03  # a shorter break is flicker, as over black ink
SHORTEST = 0.015  # a shorter pulse is noise, unless nothing else was watching
_KEEP = 5.0


@dataclass
class Pulse:
    start: float
    end: float = math.inf
    counted: bool = False  # the table has been told of its card

    @property
    def real(self) -> bool:
        return self.end - self.start >= SHORTEST


class Beam:
    """Frames are read later than edges, so the recent past is kept."""

    def __init__(self) -> None:
        self._pulses: list[Pulse] = []

    def add(self, edge: Edge) -> None:
        last = self._pulses[-1] if self._pulses else None
        if not edge.active:
            if last is not None:
                last.end = min(last.end, edge.time)
        elif last is not None and edge.time - last.end < BOUNCE:
            last.end = math.inf
        else:
            self._pulses.append(Pulse(edge.time))

    def at(self, time: float) -> Pulse | None:
        """The pulse of the card that was over the sensor then."""
        return next((pulse for pulse in self.between(time, time) if pulse.real), None)

    def between(self, start: float, end: float) -> list[Pulse]:
        return [pulse for pulse in self._pulses if pulse.start <= end and pulse.end >= start]

    def uncounted(self, ended_before: float) -> list[Pulse]:
        return [pulse for pulse in self._pulses if not pulse.counted and pulse.end < ended_before]

    def forget(self, now: float) -> None:
        self._pulses = [pulse for pulse in self._pulses if not pulse.counted or pulse.end > now - _KEEP]
