"""What a tracker knows of one pass. It says nothing of the print."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.tracking.edges import PaperEdge

A_REST = 0.05  # seconds of an unchanging view; a quick card's blank paper goes by in less


class Course(Enum):
    THROUGH = auto()  # in by the near side and out by the far one; or laid down and taken away
    RETURNED = auto()  # it was followed all the way back into the shoe
    REVERSED = auto()  # it came from the far side
    BROKEN = auto()  # paper moved, but could not be followed from end to end
    UNFINISHED = auto()  # the frames ended with it still in the window
    UNPROVEN = auto()  # something was there, with nothing to show that it was paper


class CardCount(Enum):
    """How many cards the paper makes."""

    ONE = auto()
    UNCHECKED = auto()  # too few cards have passed for their length to be known
    MORE = auto()
    LESS = auto()
    UNMEASURED = auto()


@dataclass(eq=False)
class Shot:
    """One frame of a pass."""

    time: float
    image: Image | None  # a long pass keeps only some
    small: Image
    until: float = 0.0  # the last time at which the view was still this
    head: PaperEdge | None = None
    tail: PaperEdge | None = None
    covered: int = 0  # with no edge in view: the columns, from the near end, that are known to be paper
    beyond: dict[bool, float] = field(default_factory=dict)  # where the odometer puts an edge out of view

    def edge_at(self, leads: bool) -> float:
        """The column of the head, or else the tail, in view or not. NaN if it is not known."""
        edge = self.head if leads else self.tail
        return edge.column if edge else self.beyond.get(leads, math.nan)


@dataclass(frozen=True)
class Track:
    course: Course
    started: float
    ended: float
    count: CardCount = CardCount.ONE
    pulses: int = 0  # of the sensor, while one card would have covered it
    shots: list[Shot] = field(default_factory=list)
    length: float | None = None  # in pixels
    came: str | None = None
    left: str | None = None
    paper: Colour | None = None
    blank: bool = False
    sharpness: float = 0.0  # of its edges, from 0 to 1
    interrupted: bool = False  # frames were lost while it moved, so its course is a guess
    guessed: bool = False  # blank paper could not be followed, so its length is a guess

    @property
    def rested(self) -> bool:
        """It stood still over the whole window, as a card does that another has dragged out."""
        return any(
            shot.until - shot.time > A_REST and shot.covered and not (shot.head or shot.tail)
            for shot in self.shots
        )

    @property
    def covering(self) -> tuple[float, float]:
        """When it covered the window, or was there at all. A sensor's pulses in that time are its own."""
        tail = next((shot.time for shot in self.shots if shot.tail), self.ended)
        head = max(
            (shot.until for shot in self.shots if shot.head and shot.until < tail), default=self.started
        )
        return (head, tail) if self.course is Course.THROUGH else (self.started, self.ended)
