"""The shots of one slide, kept within a fixed amount of memory, and the track that they add up to."""

import math
from itertools import pairwise
from operator import attrgetter

import cv2

from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.tracking.edges import PaperEdge
from smartshoe_vision.tracking.empty_view import LIFTED, EmptyView, resembles
from smartshoe_vision.tracking.gauge import Gauge
from smartshoe_vision.tracking.odometer import FASTEST, Odometer, stretches
from smartshoe_vision.tracking.track import CardCount, Course, Shot, Track
from smartshoe_vision.tracking.window import COLUMNS, ROWS, Window

MOST_SHOTS = 600  # five seconds of unbroken movement at 120 frames a second
MOST_PICTURES = 40  # of those shots; three times what an ordinary card needs
SAME_PLACE = 0.8  # columns within which an edge has not moved
SAME_VIEW = 14  # grey levels within which covered paper has not changed
SAME_EDGE = 4.0  # columns, or 2 mm, by which an edge that comes back may be out; a second card is further
UNSEEN = 0.03  # seconds; the fastest card takes longer to move by its own length
GUESSED = 12.0  # columns, or 6 mm, moved over blank paper; the error in more can hide a second card
STRAY_MOVE = 6  # columns; a lamp's edge wavers within two such stretches, and a card's crosses more
WORTH_TELLING = 10  # columns that an edge must cross to be more than a card peeping out of the shoe


class Trail:
    def __init__(self, follows: bool = False) -> None:
        self.follows = follows  # its head came out behind the card before
        self.shots: list[Shot] = []
        self.edge: PaperEdge | None = None  # the last one seen
        self.paper: Colour | None = None
        self.rows = slice(0, ROWS)
        self.speed = 0.0  # of that edge, in columns a second
        self.started = self.seen = self.moved = -math.inf
        self.lapsed = False  # frames were lost while it moved
        self.edge_seen = -math.inf
        self.follower: PaperEdge | None = None  # the head of a card that comes out behind this one
        self.backed = True  # each tail so far had paper behind it, be it only a white glove
        self._strays: tuple[set[int], set[int]] = set(), set()

    def expected(self, time: float) -> float:
        """The column to which the last edge seen would have come by then."""
        assert self.edge is not None
        return self.edge.column + self.speed * (time - self.edge_seen)

    def bears(self, edge: PaperEdge) -> bool:
        """Whether an edge can be this paper's. A card grows dimmer as it is lifted."""
        return self.paper is None or resembles(edge.paper, self.paper, LIFTED)

    def pass_over(self, edge: PaperEdge) -> None:
        """An edge of paper was in view that is not this card's. If it moves, another card is about."""
        self._strays[edge.leads].add(int(edge.column) // STRAY_MOVE)

    @property
    def crowded(self) -> bool:
        return any(len(places) > 2 for places in self._strays)

    def changing(self, shot: Shot) -> bool:
        return cv2.norm(shot.small[self.rows], self.shots[-1].small[self.rows], cv2.NORM_INF) > SAME_VIEW

    def add(self, shot: Shot) -> None:
        edge, last = shot.tail or shot.head, self.shots[-1] if self.shots else None
        held = last and (last.tail or last.head)
        if edge:
            self._follow(edge, shot.time, shot.until)
        if last is None:
            self.started = shot.time
        elif edge and held and edge.leads == held.leads and abs(edge.column - held.column) < SAME_PLACE:
            last.until, self.speed = shot.time, 0.0
            return
        elif not edge and not (
            shot.covered and (held or last.covered != shot.covered or self.changing(shot))
        ):
            last.until = shot.time if shot.covered else last.until
            return
        if len(self.shots) == MOST_SHOTS:
            # A head that has wavered for long tells nothing; anything else cannot be measured now.
            self.lapsed |= not (self.shots[1].head and self.shots[2].head)
            del self.shots[1]
        assert shot.image is not None
        shot.image, self.moved = (
            shot.image.copy(),
            shot.time,
        )  # a camera may write its next frame over this one
        self.shots.append(shot)
        if len(self.shots) > MOST_PICTURES:
            self._thin()

    @property
    def under_way(self) -> bool:
        """The last two shots show one edge moving away from the shoe. A start from rest can be any speed."""
        if len(self.shots) < 2 or self.speed <= 0:
            return False
        one, other = self.shots[-2:]
        same = (one.head and other.head) or (one.tail and other.tail)
        return bool(same) and one.time == one.until and other.time == other.until

    @property
    def tails(self) -> int:
        return sum(shot.tail is not None for shot in self.shots)

    def strike_tail(self) -> None:
        """What was taken for the tail was not, so the window has been covered all along."""
        for shot in self.shots:
            if shot.tail:
                shot.tail, shot.covered = None, COLUMNS
        if headed := next((shot for shot in reversed(self.shots) if shot.head), None):
            self.edge, self.edge_seen, self.speed = headed.head, headed.until, abs(self.speed)

    def _follow(self, edge: PaperEdge, time: float, until: float) -> None:
        last = self.edge
        if last and last.leads == edge.leads and self.shots[-1].covered < COLUMNS:
            self.speed = (edge.column - last.column) / max(1e-4, time - self.edge_seen)
        elif last is None or last.leads == edge.leads:
            self.speed = -self.speed
        else:
            self.speed = abs(self.speed) * (-1 if edge.leads else 1)
        if last is None or not self.bears(edge):
            self.paper = edge.paper
        if last is None or edge.rows.stop - edge.rows.start > self.rows.stop - self.rows.start - 2:
            self.rows = slice(edge.rows.start + 1, edge.rows.stop - 1)
        self.edge, self.edge_seen, self.seen = edge, until, until

    def _thin(self) -> None:
        """Drop the picture that its neighbours make least missed."""
        kept = [shot for shot in self.shots if shot.image is not None]
        if len(kept) > MOST_PICTURES:
            unlike = [
                cv2.norm(one.small, other.small, cv2.NORM_L1)
                for one, other in zip(kept, kept[2:], strict=False)
            ]
            kept[1 + unlike.index(min(unlike))].image = None

    @property
    def sharpness(self) -> float:
        """Of its sharper edges; a fast pull smears the others."""
        found = sorted(edge.sharpness for shot in self.shots if (edge := shot.tail or shot.head))
        return found[len(found) * 3 // 4] if found else 0.0

    def only_beyond(self, column: float) -> bool:
        """Whether this was just the last of a tail, leaving from that column."""
        return all(shot.tail is not None and shot.tail.column >= column for shot in self.shots)

    def track(self, course: Course, window: Window, gauge: Gauge, empty: EmptyView) -> Track | None:
        """`course` is what the ends of the pass suggest. Its middle must bear that out."""
        shots, near, far = self.shots, window.near_side, window.far_side
        edges = [edge for shot in shots if (edge := shot.tail or shot.head)]
        covered = any(shot.covered == COLUMNS for shot in shots)
        started, ended = self.started, max(self.seen, shots[-1].until)
        crossed = max((edge.column for edge in edges), default=0) - min(
            (edge.column for edge in edges), default=0
        )
        if course is Course.UNPROVEN or (
            crossed < WORTH_TELLING and not (covered or self.lapsed or self.crowded)
        ):
            return Track(Course.UNPROVEN, started, ended, shots=shots) if covered else None
        odometer = Odometer(shots, self._rows_covered(), empty.outlines(self.paper))
        spans = [odometer.stretch(*span) for span in stretches(shots)]
        lengths = [span.apart for span in spans if span.before.leads and not span.after.leads]
        lengths = [
            shot.head.column - shot.tail.column for shot in shots if shot.head and shot.tail
        ] or lengths
        slips = [abs(span.apart) for span in spans if span.before.leads == span.after.leads]
        # While a head is out of view and nothing can be followed, it may leave and another take its place.
        slips += [
            math.inf
            for span in spans
            if span.before.leads and span.after.leads and (span.blank > UNSEEN or span.guessed > GUESSED)
        ]
        slips += [
            -span.apart - lengths[0] for span in spans if lengths and span.after.leads > span.before.leads
        ]
        first, second = edges[0], edges[min(1, len(edges) - 1)]
        backwards = first.leads == second.leads and second.column < first.column
        came = far if backwards and first.column > COLUMNS / 2 and not self.follows else near
        left = {Course.THROUGH: far, Course.RETURNED: near}.get(course)
        if came == far:
            course = Course.REVERSED
        elif (
            self.lapsed
            or self.crowded
            or not first.leads
            or self._jumps()
            or not all(abs(slip) < SAME_EDGE for slip in slips)
        ):
            course = Course.BROKEN
        count, length, guessed = CardCount.ONE, None, any(span.blank for span in spans)
        if course is Course.THROUGH:
            length = max(lengths, default=math.nan) * window.column
            count = gauge.count(length)
            loose = guessed or gauge.on_the_long_side(length)
            doubtful = count is CardCount.UNCHECKED or (count is CardCount.ONE and loose)
            if doubtful and odometer.shows_seam():
                count = CardCount.MORE
        return Track(
            course,
            started,
            ended,
            count,
            0,
            shots,
            length,
            came,
            left,
            self.paper,
            odometer.blank,
            self.sharpness,
            guessed=guessed,
        )

    def _rows_covered(self) -> slice:
        """Those under the card from head to tail, and clear of its top edge though it be skewed."""
        spans = [
            [edge.rows for shot in self.shots if (edge := end(shot))]
            for end in (attrgetter("head"), attrgetter("tail"))
        ]
        start = max(min(rows.start for rows in seen) for seen in spans if seen) + 2
        stop = min(max(rows.stop for rows in seen) for seen in spans if seen) - 2
        return slice(start, stop) if stop - start >= ROWS // 3 else self.rows

    def _jumps(self) -> bool:
        """Whether an edge moved faster than a hand can, or came back while unseen: that is another card's."""
        for one, other in pairwise(shot for shot in self.shots if shot.head or shot.tail):
            for before, after in ((one.head, other.head), (one.tail, other.tail)):
                if before and after:
                    moved = after.column - before.column
                    if abs(moved) > FASTEST * (other.time - one.until) + 2 or moved < -COLUMNS / 2:
                        return True
        return False
