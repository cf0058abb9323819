"""The tables and training stations of a simulated hall. The cards are made up; the procedure is the real one.

Each runs on a clock of its own, which may start in the past.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from smartshoe.config.school import SchoolSettings
from smartshoe.demo.check import Draw, Slid
from smartshoe.demo.croupier import Croupier
from smartshoe.demo.pack import Pack
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.rules import Side
from smartshoe.runtime.session import Session, open_table, starting
from smartshoe.school.dealing import machine, telling
from smartshoe.table import inputs as i
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.words import Step

MOVES_A_COUP = 5.94  # its cards, on average, and show
BURN_SECONDS = 0.2  # for each burned card
_TRAINEE = i.Sender("simulation", supervisor=True)

Moves = Iterator[tuple[i.Input, float]]  # each with the seconds that pass after it


@dataclass(frozen=True)
class Behaviour:
    pace: float = 100  # coups an hour
    unsure: float = 0.0  # the share of cards that are not read
    slips: float = 0.0  # the share of coups with an overdraw or, from a trainee, a wrong call
    fixing: float = 20  # seconds for which an alert stays open


class Simulation(ABC):
    session: Session[Any]

    def __init__(self, behaviour: Behaviour, seed: int, now: float) -> None:
        self.now, self._behaviour, self._random = now, behaviour, random.Random(seed)
        self._pack = Pack(seed, Rules().decks)

    @abstractmethod
    def move(self) -> None:
        """Make the next move, and advance `now` to the one after."""

    def _clock(self) -> float:
        return self.now

    def _pause(self) -> float:
        return 3600 / self._behaviour.pace / MOVES_A_COUP * self._random.uniform(0.7, 1.3)


class SimulatedTable(Simulation):
    """The demo's croupier, with mishaps that come by chance and no camera."""

    def __init__(self, name: str, behaviour: Behaviour, seed: int, now: float) -> None:
        super().__init__(behaviour, seed, now)
        rules = Rules(name, "table", simulated=True, house=HouseSettings(face_up=True))
        self.session = open_table(rules, clock=self._clock, wall=self._clock)
        self.croupier = Croupier(self.session, self._pack, _without_a_camera, self._happens)

    def move(self) -> None:
        self.croupier.move()
        waits = {Step.STOPPED: self._behaviour.fixing, Step.BURN: BURN_SECONDS}
        self.now += waits.get(self.session.view.step, self._pause())

    def _happens(self, mishap: str) -> bool:
        chances = {"smudge": self._behaviour.unsure, "overdraw": self._behaviour.slips}
        return self._random.random() < chances.get(mishap, 0)


def _without_a_camera(draw: Draw) -> Slid:
    read = draw.cards[0] if draw.cards and draw.trouble != "smudge" else None
    return Slid(draw, [(i.Drawn(read), None)])


class SimulatedStation(Simulation):
    """A trainee who practises, or sits one exam after another. Nothing goes into the school's records."""

    def __init__(
        self, name: str, school: SchoolSettings, behaviour: Behaviour, seed: int, now: float
    ) -> None:
        super().__init__(behaviour, seed, now)
        rules = Rules(name, "training", simulated=True)
        self.session = Session(
            machine.first_station(school),
            partial(machine.step, rules, school),
            partial(telling.view_of, rules, school),
            clock=self._clock,
            wall=self._clock,
        )
        self.session.submit(starting(), _TRAINEE)
        self._moves = self._lessons()

    def move(self) -> None:
        happened, seconds = next(self._moves)
        self.session.submit(happened, _TRAINEE)
        self.now += seconds

    def _lessons(self) -> Moves:
        while True:
            self._pack.shuffle()
            before_the_cut = iter(self._pack.draw, None)
            while not self.session.view.shoe_ended and (coup := Coup.deal(before_the_cut)).winner:
                yield from self._deal(coup, coup.winner)
            yield i.EndLesson(), 3 * self._behaviour.fixing
            yield i.BeginLesson(), self._pause()

    def _deal(self, coup: Coup, winner: Winner) -> Moves:
        for card in coup.cards[:4]:
            yield i.Drawn(card), self._pause() / 2
        for hand in () if coup.natural else map(coup.hand, Side):
            yield i.Drawn(hand[2]) if len(hand) > 2 else i.Stand(), self._pause() / 2
        if self._random.random() < self._behaviour.slips:
            yield i.Call(next(other for other in Winner if other is not winner)), self._pause()
        if (self.session.view.training or {}).get("turn") != "deal":
            yield i.Call(winner), 3 * self._pause()
