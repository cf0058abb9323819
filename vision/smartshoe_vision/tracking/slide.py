"""Follows cards that slide over a window, by the edges of their paper. No network is run here."""

import math
from dataclasses import replace
from enum import StrEnum

import cv2

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.tracking.eclipse import EclipseDetector
from smartshoe_vision.tracking.edges import PaperEdge, find_edges
from smartshoe_vision.tracking.empty_view import EmptyView, alike, resembles
from smartshoe_vision.tracking.gauge import Gauge
from smartshoe_vision.tracking.odometer import FASTEST
from smartshoe_vision.tracking.track import Course, Shot, Track
from smartshoe_vision.tracking.trail import Trail
from smartshoe_vision.tracking.window import COLUMNS, ROWS, Window


class SlideState(StrEnum):
    CLEAR = "clear"
    GLIMPSED = "glimpsed"  # an edge shows, but has not moved: it may be a lamp's
    FILLED = "filled"  # by something of the paper's colour that came with no edge, such as a white glove
    ENTERING = "entering"
    COVERED = "covered"
    LEAVING = "leaving"


class SlideCue(StrEnum):
    NOTHING = "nothing"
    STILL_EDGE = "still edge"
    HEAD = "head"
    TAIL = "tail"
    PAPER = "paper all over"
    OUT_NEAR = "out by the near side"
    OUT_FAR = "out by the far side"
    VANISHED = "vanished"


# A cue that is not listed leaves the state as it is. A course ends the pass.
TRANSITIONS: dict[tuple[SlideState, SlideCue], tuple[SlideState, Course | None]] = {
    (SlideState.CLEAR, SlideCue.STILL_EDGE): (SlideState.GLIMPSED, None),
    (SlideState.CLEAR, SlideCue.HEAD): (SlideState.ENTERING, None),
    (SlideState.CLEAR, SlideCue.PAPER): (SlideState.FILLED, None),
    (SlideState.GLIMPSED, SlideCue.HEAD): (SlideState.ENTERING, None),
    (SlideState.GLIMPSED, SlideCue.TAIL): (SlideState.LEAVING, None),
    (SlideState.GLIMPSED, SlideCue.PAPER): (SlideState.FILLED, None),
    (SlideState.GLIMPSED, SlideCue.NOTHING): (SlideState.CLEAR, None),
    (SlideState.FILLED, SlideCue.HEAD): (SlideState.ENTERING, None),
    (SlideState.FILLED, SlideCue.TAIL): (SlideState.LEAVING, None),
    (SlideState.FILLED, SlideCue.NOTHING): (SlideState.CLEAR, Course.UNPROVEN),
    (SlideState.ENTERING, SlideCue.PAPER): (SlideState.COVERED, None),
    (SlideState.ENTERING, SlideCue.TAIL): (SlideState.LEAVING, None),
    (SlideState.ENTERING, SlideCue.OUT_NEAR): (SlideState.CLEAR, Course.RETURNED),
    (SlideState.ENTERING, SlideCue.VANISHED): (SlideState.CLEAR, Course.BROKEN),
    (SlideState.COVERED, SlideCue.HEAD): (SlideState.ENTERING, None),
    (SlideState.COVERED, SlideCue.TAIL): (SlideState.LEAVING, None),
    (SlideState.COVERED, SlideCue.VANISHED): (SlideState.CLEAR, Course.BROKEN),
    (SlideState.LEAVING, SlideCue.HEAD): (SlideState.ENTERING, None),
    (SlideState.LEAVING, SlideCue.PAPER): (SlideState.COVERED, None),
    (SlideState.LEAVING, SlideCue.OUT_FAR): (SlideState.CLEAR, Course.THROUGH),
    (SlideState.LEAVING, SlideCue.VANISHED): (SlideState.CLEAR, Course.BROKEN),
}
_WAITING = SlideState.CLEAR, SlideState.GLIMPSED, SlideState.FILLED

MOVED = 2.5  # columns that an edge must move to be more than a lamp's, flickering
END = 6  # columns at each end, in which a slanting edge may not be found
FILLS = 0.55  # share of the window in the paper's colour; a court card's art leaves about that
COVERS = 0.85  # share of a place in the paper's colour, that no glove reaches
SOME_PAPER = 0.2  # share of a place that must differ from the empty view, for a card to be there still
BACKED = 0.3
MOST_SKIPPED = 0.02
SURGE = 600.0
PATIENCE = 0.25  # seconds for which paper may be unseen, as a dark back's is between its borders
SCENERY_AFTER = 2.0  # seconds for which the window may be filled before that is taken for the room
GLIMPSE_LASTS = 0.06  # seconds: an edge may be lost for a few frames as it crosses a lamp
STIRRED = 0.03  # share of the window that a fingertip changes
SHARP = 0.88  # of the last cards' sharpness; a cuff, a few centimetres above the glass, is softer
USUAL_SHARPNESS = 0.82  # until a card has passed
_WHITISH = (190.0, 190.0, 190.0)  # paper, until a card has been read
FOLLOW_EVERY = 0.045  # seconds between looks at the room's light; out of step with the mains


class SlideTracker:
    """`paper` is the colour of the cards, if it is known."""

    def __init__(self, window: Window, gauge: Gauge, paper: Colour | None = None) -> None:
        self.window, self.gauge, self.paper = window, gauge, paper
        self.state = SlideState.CLEAR
        self._empty: EmptyView | None = None
        self._strip: Image | None = None
        self._trail, self._eclipse = Trail(), EclipseDetector()
        self._glimpses: list[Shot] = []  # each edge that has yet to move, as it was first seen
        self._followed = self._last = -math.inf
        self._sharpness = USUAL_SHARPNESS
        self._spent = math.inf  # the column at which the last card's tail was lost
        self._next: PaperEdge | None = None  # the head of a card that follows the one now leaving

    @property
    def in_pass(self) -> bool:
        return self.state not in _WAITING

    @property
    def stirred(self) -> bool:
        """Something, paper or not, is over the window."""
        return (
            self._empty is not None and self._strip is not None and self._empty.stirred(self._strip) > STIRRED
        )

    @property
    def undecided_since(self) -> float | None:
        """When a card was last seen that may prove to have left already."""
        if self._eclipse.pending:
            return self._eclipse.ended
        return self._trail.seen if self.state is SlideState.LEAVING else None

    def can_skip(self, time: float) -> bool:
        """Whether a frame would show nothing new, as an edge is on its way through the window's middle."""
        trail, edge, since = self._trail, self._trail.edge, time - self._trail.edge_seen
        if not (edge and trail.edge_seen == self._last and since < MOST_SKIPPED and trail.under_way):
            return False
        # The odometer needs each frame in which a head is about to give way to covered paper.
        room = COLUMNS - 2 * since * SURGE if edge.leads else COLUMNS + END
        return self._next is None and edge.bare and edge.column + 2 * since * trail.speed < room

    def see(self, frame: Image, time: float, lapsed: bool = False) -> Track | None:
        """`lapsed` says that frames were lost just before this one."""
        strip = self._strip = self.window.strip(frame)
        if self._empty is None:
            # A card may be there already.
            filled = self.paper and cv2.countNonZero(alike(strip, self.paper)) > FILLS * COLUMNS * ROWS
            self._empty = EmptyView(0 * strip if filled else strip, time)
        shot, waiting = Shot(time, frame, strip, time), not self.in_pass
        edges = find_edges(strip, self._empty, self.paper if waiting else self._trail.paper, not waiting)
        cue = self._await(self._empty, shot, edges) if waiting else self._cue(shot, edges)
        for edge in () if waiting else edges:
            if (
                edge.bare
                and edge not in (shot.head, shot.tail, self._next)
                and resembles(edge.paper, self.paper or _WHITISH)
            ):
                self._trail.pass_over(edge)
        self.state, course = TRANSITIONS.get((self.state, cue), (self.state, None))
        if self.state not in (SlideState.CLEAR, SlideState.GLIMPSED):
            if self.state in (SlideState.COVERED, SlideState.FILLED):
                shot.covered = COLUMNS
            elif (
                self.state is SlideState.ENTERING
                and not shot.head
                and self._trail.edge
                and self._trail.speed >= 0
            ):
                shot.covered = max(0, int(self._trail.edge.column) - END)
            if shot.tail:
                self._trail.backed = self._trail.backed and (
                    not shot.tail.bare or self._backed(shot, shot.tail)
                )
            self._trail.add(shot)
        if lapsed and not waiting and (course or self._trail.moved == time or not shot.head):
            self._trail.lapsed = True
        self._last = time
        if time - self._followed >= FOLLOW_EVERY:
            self._follow_room(self._empty, shot)
        return self._or_eclipse(self._end(course) if course else None, shot)

    def _or_eclipse(self, track: Track | None, shot: Shot) -> Track | None:
        """What the edges missed may still have hidden the ceiling."""
        assert self._empty is not None
        eclipse = self._eclipse
        if track and track.course not in (Course.UNPROVEN, Course.RETURNED):
            eclipse.forget()
        elif self.in_pass and not self._foreign:
            if eclipse.pending and self._trail.started > eclipse.ended:
                return eclipse.close()
            eclipse.pass_by(shot)
        else:
            eclipse.see(shot, self._empty)
            if eclipse.over(shot.time) and (not self.in_pass or self._trail.started > eclipse.ended):
                return eclipse.close() or track
        return track

    @property
    def _foreign(self) -> bool:
        """What is being followed has not the colour of the cards."""
        paper = self._trail.paper
        return paper is not None and not resembles(paper, self.paper or _WHITISH, 2 - bool(self.paper))

    def finish(self) -> Track | None:
        """The frames have ended."""
        trail = self._trail
        course = (
            Course.UNFINISHED
            if self.in_pass
            else Course.UNPROVEN
            if self.state is SlideState.FILLED
            else None
        )
        if self.state is SlideState.LEAVING and trail.expected(trail.edge_seen + PATIENCE / 10) > COLUMNS:
            course = Course.THROUGH
        self.state = SlideState.CLEAR
        return self._end(course) if course else None

    def learn(self, track: Track, accepted: bool) -> None:
        """A card was read on that track, so it shows the paper's length, and its colour in today's light."""
        if track.length is not None:
            self.gauge.learn(track.length, accepted)
        if accepted and track.paper:
            self.paper = track.paper
            self._sharpness += (track.sharpness - self._sharpness) / 4

    def _follow_room(self, empty: EmptyView, shot: Shot) -> None:
        view = shot.small
        if shot.head and self.state is SlideState.ENTERING and shot.time - self._trail.moved > PATIENCE:
            view, beyond = view.copy(), int(shot.head.column) + END
            view[:, :beyond] = empty.strip[:, :beyond]
        elif self.state not in (SlideState.CLEAR, SlideState.GLIMPSED):
            return
        empty.follow(view, shot.time)
        self._followed = shot.time

    def _end(self, course: Course) -> Track | None:
        assert self._empty is not None
        trail, self._trail = self._trail, Trail(follows=self._next is not None)
        self._next, self._glimpses = None, []
        spent, self._spent = (
            self._spent,
            trail.edge.column if course is Course.THROUGH and trail.edge else math.inf,
        )
        if trail.only_beyond(spent - MOVED):
            return None
        track = trail.track(course, self.window, self.gauge, self._empty)
        if (
            track
            and track.paper
            and not trail.crowded
            and not resembles(track.paper, self.paper or _WHITISH, 2 - bool(self.paper))
        ):
            # A cut card or a back, unless it is as soft as a cuff or as narrow as a finger.
            wide = any(shot.covered == COLUMNS for shot in track.shots) or track.length is not None
            if not wide or track.course is Course.REVERSED:
                return None
            if track.sharpness < SHARP * self._sharpness:
                return replace(track, course=Course.UNPROVEN)
        return track

    def _await(self, empty: EmptyView, shot: Shot, edges: list[PaperEdge]) -> SlideCue:
        """No pass is open. An edge opens one by moving."""
        trail, time = self._trail, shot.time
        glimpses = self._glimpses = [
            one for one in self._glimpses if time - one.until <= GLIMPSE_LASTS or one.until == self._last
        ]
        fresh = []
        for edge in sorted(edges, key=lambda edge: not edge.leads):
            if still := next((one for one in glimpses if _moved(one, edge) < MOVED), None):
                still.until = time
                if time - still.time > GLIMPSE_LASTS:
                    empty.adopt(shot.small, slice(max(0, int(edge.column) - END), int(edge.column) + END))
            else:
                fresh.append(edge)
        follows, trail.follows = trail.follows, trail.follows and any(edge.leads for edge in fresh)
        for edge in fresh:
            gone = (one for one in glimpses if one.until < time)
            origin = next(
                (one for one in gone if _moved(one, edge) <= FASTEST * (time - one.until) + MOVED), None
            )
            if origin or (follows and edge.leads):
                if origin:
                    trail.add(origin)
                shot.head, shot.tail = (edge, None) if edge.leads else (None, edge)
                return SlideCue.HEAD if edge.leads else SlideCue.TAIL
        for one in glimpses:
            # A head may go out of sight at once, before a lamp or between slow frames.
            if (
                (head := one.head)
                and one.until < time
                and resembles(head.paper, self.paper or head.paper)
                and self._share(shot, slice(int(head.column) + END, None), head.paper) > SOME_PAPER
            ):
                trail.add(one)
                return SlideCue.HEAD
        assert shot.image is not None
        for edge in fresh:
            head, tail = (edge, None) if edge.leads else (None, edge)
            glimpses.append(Shot(time, shot.image.copy(), shot.small, time, head, tail))
        if self.paper and self._share(shot, slice(None), self.paper) > FILLS:
            if self.state is not SlideState.FILLED or time - trail.started < SCENERY_AFTER:
                return SlideCue.PAPER
            self._empty = EmptyView(shot.small, time)
        return SlideCue.STILL_EDGE if glimpses else SlideCue.NOTHING

    def _cue(self, shot: Shot, edges: list[PaperEdge]) -> SlideCue:
        trail = self._trail
        last = trail.edge
        assert last is not None
        card = next((edge for edge in edges if edge.leads and resembles(edge.paper, self.paper)), None)
        if card and self._soft(trail):
            # The hand ahead of a card gives way to the card.
            self._trail, shot.head = Trail(), card
            return SlideCue.HEAD
        if self.state is SlideState.LEAVING and self._was_print(shot, edges, last):
            trail.strike_tail()
            self.state, last = SlideState.COVERED, trail.edge or last
        covered, expected = self.state is SlideState.COVERED, trail.expected(shot.time)
        edges = [edge for edge in edges if trail.bears(edge) and self._plausible(shot, edge, last, expected)]
        heads, tails = ([edge for edge in edges if edge.leads == leads] for leads in (True, False))
        if self.state is SlideState.LEAVING:
            shot.tail = min(tails, key=lambda edge: abs(edge.column - expected), default=None)
            behind = [
                edge for edge in heads if edge.column < (shot.tail.column if shot.tail else COLUMNS / 2)
            ]
            behind += [edge for edge in heads if self._next and not shot.tail]
            self._next = max(behind, key=lambda edge: edge.column, default=self._next)
            if (
                shot.tail is None
                and self._next
                and (self._next.column > last.column - END or expected > COLUMNS)
            ):
                return SlideCue.OUT_FAR
            return SlideCue.TAIL if shot.tail else self._tail_unseen(shot, last)
        # A back's border has edges too, but a card's own come in by the right end, or show the room.
        heads = [edge for edge in heads if not covered or edge.column > COLUMNS - 2 * END or edge.bare]
        shot.head = min(heads, key=lambda edge: abs(edge.column - expected), default=None)
        head = max(expected, COLUMNS) if covered else shot.head.column if shot.head else expected
        shot.tail = min(
            (edge for edge in tails if edge.column < head - COLUMNS / 2),
            key=lambda edge: edge.column,
            default=None,
        )
        if shot.tail and covered:
            shot.head = None
        if shot.tail or shot.head:
            return SlideCue.TAIL if shot.tail else SlideCue.HEAD
        return self._still_covered(shot) if covered else self._head_unseen(shot, last)

    def _was_print(self, shot: Shot, edges: list[PaperEdge], tail: PaperEdge) -> bool:
        """Whether the tail was a line in a court card's art, or a seam: the paper goes on behind it."""
        trail = self._trail
        if not (trail.backed and trail.shots[0].head):
            return False
        tails = [edge for edge in edges if not edge.leads and trail.bears(edge)]
        if any(
            edge.bare and edge.column < tail.column - MOVED and not self._backed(shot, edge) for edge in tails
        ):
            return True
        return not tails and self._share(shot, slice(END), trail.paper) > BACKED and trail.tails <= 2

    def _backed(self, shot: Shot, tail: PaperEdge) -> bool:
        return (
            self._share(shot, slice(max(1, int(min(tail.at(0), tail.at(ROWS))) - 2)), tail.paper) > BACKED / 2
        )

    def _soft(self, trail: Trail) -> bool:
        """Whether it is of another colour than the cards, and as blurred as something above the glass."""
        assert trail.paper is not None
        return not resembles(trail.paper, self.paper) and trail.sharpness < SHARP * self._sharpness

    def _plausible(self, shot: Shot, edge: PaperEdge, last: PaperEdge, expected: float) -> bool:
        """An edge that is not moving on as expected needs a card behind it: it may be a lamp, newly lit."""
        if (
            edge.leads == last.leads
            and abs(edge.column - last.column) > FASTEST * (shot.time - self._trail.edge_seen) + END
        ):
            return False
        if edge.leads != last.leads or (self._trail.speed and abs(edge.column - expected) < END):
            return True
        behind = slice(int(edge.column)) if edge.leads else slice(int(edge.column), None)
        overdue = not edge.leads and expected > COLUMNS and edge.column < last.column - END
        return not overdue and self._share(shot, behind, edge.paper, changed=False) > 1.5 * SOME_PAPER

    def _share(self, shot: Shot, columns: slice, colour: Colour | None = None, changed: bool = True) -> float:
        """How much of those columns has that colour, and differs from the empty view."""
        assert self._empty is not None
        mask = self._empty.changed(shot.small) if changed else None
        if colour and (mask is None or cv2.countNonZero(mask)):
            mask = (
                alike(shot.small, colour)
                if mask is None
                else cv2.bitwise_and(mask, alike(shot.small, colour))
            )
        assert mask is not None
        part = mask[self._trail.rows, columns]
        return cv2.countNonZero(part) / part.size if part.size else 0.0

    def _head_unseen(self, shot: Shot, last: PaperEdge) -> SlideCue:
        trail, far_end = self._trail, slice(-END // 2, None)
        expected = trail.expected(shot.time)
        if (
            self._share(shot, far_end, last.paper) > FILLS
            and last.column + FASTEST * (shot.time - trail.edge_seen) > COLUMNS
        ):
            return SlideCue.PAPER
        # Dark print may be there by now, or a lamp as bright as the paper.
        due = max(expected, last.column) > COLUMNS - END and trail.speed >= 0
        if (
            due
            and max(self._share(shot, far_end), self._share(shot, far_end, last.paper, changed=False))
            > SOME_PAPER
        ):
            return SlideCue.PAPER
        if trail.speed < 0 and expected < 0 and shot.time - trail.edge_seen > PATIENCE:
            return SlideCue.OUT_NEAR
        if (
            min(expected, last.column) < 2 * END
            and self._share(shot, slice(END), last.paper, changed=False) < SOME_PAPER
        ):
            return (
                SlideCue.OUT_NEAR
                if self._share(shot, slice(None), last.paper) < SOME_PAPER
                else SlideCue.NOTHING
            )
        if self._share(shot, slice(END // 2), last.paper) > SOME_PAPER:
            trail.seen = shot.time
        return self._still_covered(shot)

    def _still_covered(self, shot: Shot) -> SlideCue:
        trail = self._trail
        least = SOME_PAPER if self.state is SlideState.COVERED else SOME_PAPER / 4
        if self._share(shot, slice(None), trail.paper) > least:
            trail.seen = shot.time
        patience = PATIENCE if self._share(shot, slice(None)) > SOME_PAPER else GLIMPSE_LASTS
        return SlideCue.VANISHED if shot.time - trail.seen > patience else SlideCue.NOTHING

    def _tail_unseen(self, shot: Shot, last: PaperEdge) -> SlideCue:
        trail, far_end = self._trail, slice(-END // 2, None)
        expected, unseen = trail.expected(shot.time), shot.time - trail.seen
        due = expected > COLUMNS - END
        there = self._share(shot, far_end, last.paper) > (FILLS if due else SOME_PAPER)
        behind = slice(max(END // 2, int(last.column) - END // 2))
        if trail.speed <= 0 and there and self._share(shot, behind, last.paper) > COVERS:
            return SlideCue.PAPER
        if trail.speed < 0 or (trail.speed == 0 and last.column < END):
            if expected < END and self._share(shot, slice(END), last.paper, changed=False) > SOME_PAPER:
                return SlideCue.PAPER
            return SlideCue.VANISHED if unseen > PATIENCE and not there else SlideCue.NOTHING
        if there:
            return SlideCue.OUT_FAR if due and unseen > 2 * PATIENCE else SlideCue.NOTHING
        patience = (
            PATIENCE if self._share(shot, slice(None), last.paper, changed=False) > SOME_PAPER / 4 else 0.02
        )
        return SlideCue.OUT_FAR if unseen > patience or expected > COLUMNS - 2 * END else SlideCue.NOTHING


def _moved(glimpse: Shot, edge: PaperEdge) -> float:
    """Columns from a glimpsed edge to one that could be the same."""
    before = glimpse.head if edge.leads else glimpse.tail
    return (
        abs(edge.column - before.column) if before and resembles(edge.paper, before.paper, 1.5) else math.inf
    )
