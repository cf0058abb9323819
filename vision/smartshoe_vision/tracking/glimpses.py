"""Edges that are seen while no pass is open. One opens a pass by moving, which a lamp's never does."""

import math

from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.tracking.cover import END, SOME_PAPER, Cover
from smartshoe_vision.tracking.edges import PaperEdge
from smartshoe_vision.tracking.empty_view import LIFTED, resembles
from smartshoe_vision.tracking.odometer import FASTEST
from smartshoe_vision.tracking.track import Shot

MOVED = 2.5  # columns that an edge must move to be more than a lamp's, flickering
GLIMPSE_LASTS = 0.06  # seconds: an edge may be lost for a few frames as it crosses a lamp


class Glimpses:
    """With `follows`, a head showed behind the last card. It need not move: a dragged card may be at rest."""

    def __init__(self, follows: bool = False) -> None:
        self._follows = follows
        self._shots: list[Shot] = []  # each edge that has yet to move, as it was first seen
        self._last = -math.inf

    def __bool__(self) -> bool:
        return bool(self._shots)

    def opening(
        self, shot: Shot, edges: list[PaperEdge], cover: Cover, paper: Colour | None
    ) -> list[Shot] | None:
        """The earlier shots of a pass, if one opens now. This shot is given its edge, if that shows."""
        time, last, self._last = shot.time, self._last, shot.time
        self._shots = [one for one in self._shots if time - one.until <= GLIMPSE_LASTS or one.until == last]
        fresh = [edge for edge in edges if not self._stays(edge, shot, cover)]
        gone = [one for one in self._shots if one.until < time]
        follows, self._follows = self._follows, False
        for edge in sorted(fresh, key=lambda edge: not edge.leads):
            origins = [one for one in gone if _moved(one, edge) <= FASTEST * (time - one.until) + MOVED]
            if origins or (follows and edge.leads):
                shot.head, shot.tail = (edge, None) if edge.leads else (None, edge)
                return origins[:1]
        for one in gone:
            # A head may go out of sight at once, before a lamp or between slow frames.
            if (
                (head := one.head)
                and resembles(head.paper, paper or head.paper)
                and cover.new(slice(int(head.column) + END, None), head.paper) > SOME_PAPER
            ):
                return [one]
        assert shot.image is not None
        for edge in fresh:
            head, tail = (edge, None) if edge.leads else (None, edge)
            self._shots.append(Shot(time, shot.image.copy(), shot.small, time, head, tail))
        return None

    def _stays(self, edge: PaperEdge, shot: Shot, cover: Cover) -> bool:
        still = next((one for one in self._shots if _moved(one, edge) < MOVED), None)
        if still:
            still.until = shot.time
            if shot.time - still.time > GLIMPSE_LASTS:
                cover.empty.adopt(shot.small, slice(max(0, int(edge.column) - END), int(edge.column) + END))
        return still is not None


def _moved(glimpse: Shot, edge: PaperEdge) -> float:
    """Columns from a glimpsed edge to one that could be the same."""
    before = glimpse.head if edge.leads else glimpse.tail
    same = before and resembles(edge.paper, before.paper, LIFTED)
    return abs(edge.column - before.column) if before and same else math.inf
