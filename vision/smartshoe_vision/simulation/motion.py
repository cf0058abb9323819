"""How a hand moves a thing along the shoe's track. Millimetres past the window's near end, and seconds."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Leg(NamedTuple):
    """From rest to rest."""

    to: float
    speed: float  # mm/s, at the most
    wait: float = 0.0  # seconds, on arriving


@dataclass(frozen=True)
class Path:
    times: NDArray[np.float64]
    places: NDArray[np.float64]

    @classmethod
    def of(cls, start: float, *legs: Leg, push: float = math.inf, tremor: float = 0.0) -> Self:
        """`push` is the hand's acceleration in mm/s²; `tremor` the share by which its speed wavers."""
        times, places = [np.zeros(1)], [np.array([start])]
        for to, speed, wait in legs:
            length = abs(to - start)
            gone = np.linspace(0, length, 2 + round(2 * length))
            middle = (gone[1:] + gone[:-1]) / 2
            with np.errstate(invalid="ignore"):
                speeds = np.fmin(speed, np.sqrt(2 * push * np.minimum(middle, length - middle)))
            speeds *= 1 + tremor * np.sin((middle + start) / 14)
            clock = times[-1][-1] + np.cumsum(np.diff(gone) / np.maximum(speeds, 1))
            times += [clock, clock[-1:] + wait]
            places += [start + np.sign(to - start) * gone[1:], np.array([to])]
            start = to
        return cls(np.concatenate(times), np.concatenate(places))

    @property
    def end(self) -> float:
        return float(self.times[-1])

    def at(self, time: float) -> float:
        return float(np.interp(time, self.times, self.places))

    def velocity(self, time: float) -> float:
        return (self.at(time + 0.001) - self.at(time - 0.001)) / 0.002

    def reaches(self, place: float) -> float:
        """When it first gets that far."""
        return float(self.times[np.argmax(self.places >= place)])

    def shifted(self, by: float = 0.0, later: float = 0.0) -> Self:
        return type(self)(self.times + later, self.places + by)

    def until(self, time: float) -> Self:
        early = self.times < time
        return type(self)(np.append(self.times[early], time), np.append(self.places[early], self.at(time)))

    def then(self, *legs: Leg, push: float = math.inf) -> Self:
        rest = self.of(float(self.places[-1]), *legs, push=push).shifted(later=self.end)
        return type(self)(np.append(self.times, rest.times), np.append(self.places, rest.places))
