"""Reading one pass: which of its frames get the networks, and what they add up to."""

import math
from dataclasses import replace
from itertools import islice

import cv2

from smartshoe_vision.readings import Reading, Status, Verdict
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.recognition.detector import HINT, IndexDetector, Look, Reach, Rectangle, Sighting
from smartshoe_vision.recognition.evidence import GLYPHS
from smartshoe_vision.recognition.index import Index
from smartshoe_vision.recognition.votes import TWO_CARDS, Votes, unsure
from smartshoe_vision.tracking.background import CELLS, GRID
from smartshoe_vision.tracking.passes import Pass, Shot
from smartshoe_vision.tracking.shapes import blank_colour, in_corner, paper_cells, paper_colour
from smartshoe_vision.tracking.strip import Strip
from smartshoe_vision.tracking.travel import WINDOW_ACROSS, Course

MOST_LOOKS = 12  # further frames tried for a card that does not read at once
WIDE_LOOKS = 3  # frames searched at every size
_ALL_VIEWS = 5
_COURTS = "JQK"
_COURT_GLYPHS = [GLYPHS.index(letter) for letter in _COURTS]
_LEAST_DOUBT = 0.01
_LEAST_DOUBT_OF_9 = 0.00015  # a Q whose tail curls under its bowl is very like one
_COURT_ART = 0.5


class PassReader:
    """A pass, and what has been seen in it so far."""

    def __init__(self, detector: IndexDetector, time: float, fixed: bool) -> None:
        self.pass_ = Pass(time)
        self.votes = Votes(detector.language)
        self.paper: Colour | None = None  # known once an index has been watched
        self.paper_peak = 0  # the most cells of it in a frame with an index
        self.indexed: Shot | None = None  # the latest shot with an index
        self.card_like = False
        self.looked = -math.inf  # when a frame was last read while the pass went on
        self.absent: float | None = None  # since when nothing like the card has been in view
        self._detector = detector
        self._fixed = fixed  # the index's size is known, and no other need be searched
        self._best: Shot | None = None

    @property
    def picture(self) -> Shot:
        return self._best or self.pass_.fullest()

    @property
    def whole_card(self) -> bool:
        """The view is wide enough for a whole card, so it cannot be filled by a blank part of one."""
        best = self.votes.best
        return best is not None and min(self.picture.image.shape[:2]) > WINDOW_ACROSS * best.index.size

    def look(self, shot: Shot, reach: Reach = Reach.KNOWN) -> Look:
        # Over a calibrated window, any second index is whole in another look.
        cut_off, reach = not (self._fixed and self.votes.read), Reach.KNOWN if self._fixed else reach
        look = self._detector.look(shot.image, shot.time, _changed_part(shot), reach, cut_off)
        if shot.looked:  # a second search of one frame must not count as a second frame
            known = [one.index for one in self.votes.read + self.votes.doubtful if one.time == shot.time]
            fresh = [
                one
                for one in look.sightings
                if one.card or all(one.index.distance(index) > 0.5 * index.size for index in known)
            ]
            look = replace(look, sightings=fresh)
        shot.looked = True
        self.votes.add(look)
        best = self.votes.best
        if best in look.sightings and self.votes.hinted:
            self._best = shot
        size = next((one.index.size for one in look.sightings if one.card), None)
        if size and not self._fixed and not 0.85 < size / (self._detector.size or math.inf) < 1.25:
            self._detector.size = size
        return look

    def watch(self, shot: Shot, reach: Reach) -> Look:
        """Look while the pass goes on, and note the paper around an index, so as to see it go."""
        look = self.look(shot, reach)
        self.looked = max(self.looked, shot.time)
        if (seen := look.hinted) is not None:
            index = self._as_filmed(seen.index, shot)
            self.paper, self.indexed, self.absent = paper_colour(shot.image, index), shot, None
            self.paper_peak = max(self.paper_peak, self.paper_left(shot))
        return look

    def away(self, time: float, absent: bool) -> float:
        """Note whether the card is out of view, and say for how long it has been."""
        self.absent = None if not absent else time if self.absent is None else self.absent
        return 0 if self.absent is None else time - self.absent

    def paper_left(self, shot: Shot) -> int:
        if self.paper is None:
            return 0
        return cv2.countNonZero(cv2.min(paper_cells(shot.thumb, self.paper), shot.mask))

    def gather(self, thorough: bool) -> None:
        """Look along the whole card, and then wherever more evidence is needed."""
        pass_, votes = self.pass_, self.votes
        for shot in pass_.spread():
            if not shot.looked:
                self.look(shot)
        if not thorough and not votes.hinted:
            return
        self._confirm()
        if not votes.read and not self._fixed and self._detector.size is not None:
            for shot in list(dict.fromkeys(pass_.spread() + pass_.by_promise()))[:WIDE_LOOKS]:
                if self.look(shot, Reach.ALL).read:
                    # The other looks were at the wrong size, and may have missed a second card.
                    for other in pass_.spread():
                        if other is not shot:
                            self.look(other)
                    self._confirm()
                    break
        fresh = (shot for shot in pass_.by_promise() if not shot.looked) if not votes.settled else ()
        for shot in islice(fresh, MOST_LOOKS if self._detector.size else WIDE_LOOKS):
            if votes.settled or votes.crowded:
                break
            if self.look(shot).read:
                self._confirm()
        if not votes.settled:
            self._look_closer()

    def _confirm(self) -> None:
        """Seek the best index again in the frames beside it."""
        own, best = self._best, self.votes.best
        if own is None or best is None or own not in self.pass_.shots:
            return
        for shot in self.pass_.beside(own):
            if self.votes.settled:
                break
            if shot.looked:
                continue
            # Only over a calibrated window, where the other looks have covered the whole card.
            again = self._detector.follow(best, own.image, shot.image, shot.time) if self._fixed else None
            if again is not None and again.card and again.whole:
                shot.looked = True
                self.votes.add(Look([again], 0))
            else:
                self.look(shot)

    def _look_closer(self) -> None:
        """With no second frame to agree, an index must read alike under small shifts and turns."""
        shots = {shot.time: shot for shot in (*self.pass_.shots, self.picture)}
        promising = [one for one in self.votes.doubtful if one.judgement.strength >= HINT]
        for one in (self.votes.read if len(self.votes.read) == 1 else []) + promising[:2]:
            if one.time in shots:
                grey = self._detector.upright(shots[one.time].image)
                self.votes.replace(one, self._detector.examine(grey, one.index, one.time, _ALL_VIEWS))

    def reading(self, course: Course) -> Reading:
        verdict, deck, picture = self._verdict(course), self._detector.deck, self.picture.image
        blank = (
            blank_colour(self.pass_.fullest()) if deck and deck.cut_card and not self.votes.hinted else None
        )
        return Reading(
            verdict,
            self.pass_.started,
            self.pass_.ended,
            cv2.flip(picture, 1) if self._detector.mirror else picture,
            course.travel,
            course.came,
            course.left,
            cut_card=deck is not None and blank is not None and deck.is_cut_card(blank),
            foreign=verdict.status is Status.READ and self.votes.foreign,
        )

    def _verdict(self, course: Course) -> Verdict:
        verdict, best = self.votes.verdict(), self.votes.best
        if course.parted:
            return unsure(TWO_CARDS)
        if not (verdict.card and course.slid and best):
            return verdict
        if self._index_amid_paper() or self._second_edge(best):
            return unsure(TWO_CARDS)
        if verdict.card[0] not in _COURTS and self._may_be_court(best):
            return unsure("the index does not fit the rest of the card")
        return self.votes.verdict()  # those checks may have looked at more frames

    def _strip(self, shot: Shot, best: Sighting) -> Strip:
        background = self._detector.upright(shot.scene.thumb) if shot.scene else None
        return Strip(self._detector.upright(shot.image), best.index, best.paper, background)

    def _whole_in(self, shot: Shot) -> list[Sighting]:
        return [one for one in self.votes.read if one.time == shot.time and one.whole]

    def _corners(self, shot: Shot) -> list[bool | None]:
        seen = self._whole_in(shot)
        return [in_corner(shot, self._as_filmed(one.index, shot), one.paper) for one in seen]

    def _as_filmed(self, index: Index, shot: Shot) -> Index:
        return (
            replace(index, x=shot.image.shape[1] - index.x, dx=-index.dx) if self._detector.mirror else index
        )

    def _index_amid_paper(self) -> bool:
        """Whether an index has paper on both sides. That gives away a twin, whose index agrees."""
        spread = {shot: self._corners(shot) for shot in self.pass_.spread()}
        cornered = [shot for shot, corners in spread.items() if corners == [True]]
        for shot, corners in spread.items():
            if self._fixed and corners == [None] and any(self._slid_out(other, shot) for other in cornered):
                continue
            for other in self.pass_.beside(shot, (1, 2, 4)) if None in corners else ():
                if not other.looked:
                    self.look(other)
                if known := [corner for corner in self._corners(other) if corner is not None]:
                    corners += known
                    break
            if False in corners:
                return True
        return False

    def _slid_out(self, cornered: Shot, shot: Shot) -> bool:
        """Whether a shot's index is the one in the corner, moved on until the card's end is out of view."""
        known, other = (self._as_filmed(self._whole_in(one)[0].index, one) for one in (cornered, shot))
        (x, y, wide, high), (height, width) = cornered.box, shot.image.shape[:2]
        # The corner lies outward from the middle of the part of the card that shows.
        out_x, out_y = known.x - (x + wide / 2) * width / GRID[0], known.y - (y + high / 2) * height / GRID[1]
        return bool((other.x - known.x) * out_x + (other.y - known.y) * out_y > 0)

    def _second_edge(self, best: Sighting) -> bool:
        """Whether a second card's edge moves along with this one. A scratch on the window stays put."""
        spread = self.pass_.spread()
        seen = [(shot, one) for shot in spread for one in self._whole_in(shot)]
        own, best = seen[0] if seen else (self.picture, best)
        strips = {own: self._strip(own, best)}
        margin = strips[own].margin()

        def edges(shot: Shot) -> list[float]:
            return (strips.get(shot) or self._strip(shot, best)).second_edges(margin)

        def moved(before: list[float], after: list[float]) -> bool:
            return any(all(abs(x - y) > 0.8 for y in after) for x in before)

        for shot in spread:
            here = edges(shot)
            for there in map(edges, self.pass_.beside(shot, (1, 2, 4, 7)) if here else ()):
                if moved(here, there) and moved(there, here):
                    return True
        return False

    def _may_be_court(self, best: Sighting) -> bool:
        """Where either reader has some doubt of a number, the card's art has a say."""
        beliefs = [
            one.evidence.rank[_COURT_GLYPHS].sum() + one.evidence.rank_likeness[_COURT_GLYPHS].max()
            for one in self.votes.read
        ]
        least = _LEAST_DOUBT_OF_9 if best.judgement.glyph == "9" else _LEAST_DOUBT
        return sum(beliefs) / len(beliefs) > least and any(
            self._strip(shot, best).fine_print() > _COURT_ART for shot in self.pass_.spread()
        )


def _changed_part(shot: Shot) -> Rectangle | None:
    """The part of the frame to search: a card that lies in the background is not being dealt."""
    if shot.scene is None or not shot.cover or shot.extent > 0.45 * CELLS:
        return None
    height, width = shot.image.shape[:2]
    x, y, wide, high = shot.box
    left, top = max(0, x - 3) * width // GRID[0], max(0, y - 3) * height // GRID[1]
    right, bottom = (
        min(GRID[0], x + wide + 3) * width // GRID[0],
        min(GRID[1], y + high + 3) * height // GRID[1],
    )
    return left, top, right - left, bottom - top
