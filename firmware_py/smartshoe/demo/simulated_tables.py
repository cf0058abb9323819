"""Simulated croupiers and trainees. The cards are made up; the tables that they work are the real ones."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from smartshoe.config.school import SchoolSettings
from smartshoe.game.cards import DECK, Card
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.rules import Side
from smartshoe.runtime.session import Session
from smartshoe.school.dealing import machine, telling
from smartshoe.table import inputs as i
from smartshoe.table import procedure
from smartshoe.table.events import Event
from smartshoe.table.house import Rules
from smartshoe.table.secrecy import view_of
from smartshoe.table.state import Table

BEHIND_THE_CUT = 16
MOVES_A_COUP = 5.94  # its cards, on average, and show
_HAND = i.Sender("simulation", supervisor=True)

Moves = Iterator[tuple[i.Input, float]]  # each with the seconds that pass after it


@dataclass(frozen=True)
class Behaviour:
    pace: float = 100  # coups an hour
    unsure: float = 0.0  # the share of cards that are not read
    slips: float = 0.0  # the share of coups with an overdraw or, from a trainee, a wrong call
    fixing: float = 20  # seconds for which an alert stays open


class Worker(ABC):
    """Works a table on a clock of its own, which may start in the past."""

    session: Session[Any]

    def __init__(self, behaviour: Behaviour, seed: int, now: float) -> None:
        self.now, self._behaviour, self._random = now, behaviour, random.Random(seed)
        self._cards: list[Card] = []
        self._moves = self._work()

    def move(self) -> list[Event]:
        happened, seconds = next(self._moves)
        events = self.session.submit(happened, _HAND)
        self.now += seconds
        return events

    @abstractmethod
    def _work(self) -> Moves: ...

    def _clock(self) -> float:
        return self.now

    def _pause(self) -> float:
        return 3600 / self._behaviour.pace / MOVES_A_COUP * self._random.uniform(0.7, 1.3)

    def _shuffle(self) -> None:
        self._cards = self._random.sample(DECK * 8, 8 * len(DECK))

    def _next_coup(self) -> Coup:
        coup = Coup.deal(self._cards[:6])
        del self._cards[: len(coup.cards)]
        return coup


class Croupier(Worker):
    """Deals shoe after shoe by the house procedure."""

    def __init__(self, name: str, behaviour: Behaviour, seed: int, now: float) -> None:
        super().__init__(behaviour, seed, now)
        rules = Rules(name, "table", simulated=True)
        step, view = partial(procedure.step, rules), partial(view_of, rules)
        self.session = Session(Table(), step, view, clock=self._clock, wall=self._clock)
        self.session.submit(i.Start(), _HAND)

    def _work(self) -> Moves:
        while True:
            self._shuffle()
            for _ in range(1 + (self._cards[0].value or 10)):
                yield i.Drawn(self._cards.pop(0)), 0.2
            while not self.session.view.shoe_ended:
                if len(self._cards) <= BEHIND_THE_CUT and not self.session.view.cut_card_out:
                    yield i.Drawn(None, cut_card=True), 0.2
                yield from self._deal(self._next_coup())
            yield i.NewShoe(), self._pause()

    def _deal(self, coup: Coup) -> Moves:
        behaviour, unread = self._behaviour, []
        for card in coup.cards:
            read = self._random.random() >= behaviour.unsure
            unread += [] if read else [card]
            yield i.Drawn(card if read else None), self._pause()
        if not unread and self._random.random() < behaviour.slips:
            yield i.Drawn(self._cards[0]), behaviour.fixing
            yield i.Undo(), self._pause()
        yield i.Show(), behaviour.fixing if unread else self._pause()
        for card in unread:
            yield i.Key((card,)), self._pause()
        while self.session.view.stopped:  # game protection, now and then, on honest cards
            yield i.Clear(), self._pause()


class SimulatedTrainee(Worker):
    """Practises, or sits one exam after another. Nothing goes into the school's records."""

    def __init__(
        self, name: str, school: SchoolSettings, behaviour: Behaviour, seed: int, now: float
    ) -> None:
        super().__init__(behaviour, seed, now)
        rules = Rules(name, "training", simulated=True)
        self.session = Session(
            machine.first_station(school),
            lambda station, happened, _, now: machine.step(rules, school, station, happened, now),
            partial(telling.view_of, rules, school),
            clock=self._clock,
            wall=self._clock,
        )
        self.session.submit(i.Start(), _HAND)

    def _work(self) -> Moves:
        while True:
            self._shuffle()
            while len(self._cards) > BEHIND_THE_CUT and not self.session.view.shoe_ended:
                yield from self._deal(self._next_coup())
            yield i.EndLesson(), 3 * self._behaviour.fixing
            yield i.BeginLesson(), self._pause()

    def _deal(self, coup: Coup) -> Moves:
        for card in coup.cards[:4]:
            yield i.Drawn(card), self._pause() / 2
        for hand in () if coup.natural else map(coup.hand, Side):
            yield i.Drawn(hand[2]) if len(hand) > 2 else i.Stand(), self._pause() / 2
        assert coup.winner
        if self._random.random() < self._behaviour.slips:
            yield i.Call(next(winner for winner in Winner if winner is not coup.winner)), self._pause()
        if (self.session.view.training or {}).get("turn") != "deal":
            yield i.Call(coup.winner), 3 * self._pause()
