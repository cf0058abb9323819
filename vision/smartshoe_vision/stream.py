"""Frames in, one reading for each card out.

A pass opens when something covers the backdrop or the beam, and closes when both are clear again. That
needs no network, which sees only a few frames of each pass, at its end. A pass that drags on (a card
shown to a webcam, a person moving behind it) is also read as it goes, and closes when its paper has gone.
"""

from collections.abc import Callable, Iterable, Iterator

import cv2
import numpy as np

from smartshoe_vision.backdrop import (
    CELLS,
    NOISE,
    OPENS,
    STRONG,
    Backdrop,
    Change,
    Pace,
    Scene,
    above,
    brightest,
    is_plain,
    share_changed,
    shrink,
)
from smartshoe_vision.calibration import Calibration
from smartshoe_vision.deck import Deck
from smartshoe_vision.inquiry import Inquiry
from smartshoe_vision.network import Network
from smartshoe_vision.passes import SLIDE_STEP, Pass, Shot
from smartshoe_vision.readings import Image, Reading, Status
from smartshoe_vision.shapes import blank_colour, card_shaped, paper_cells
from smartshoe_vision.sight import HINT, Eye
from smartshoe_vision.sizing import halved, spare_halvings
from smartshoe_vision.travel import Course, sliding_in, trace

# Seconds.
_WATCH_AFTER, _WATCH_SLIDE_AFTER, _LOOK_EVERY = 0.4, 3.0, 0.2
_GONE_AFTER, _SETTLED_AFTER, _BEAM_BOUNCE = 0.25, 2.0, 0.02
_ALL = np.full((30, 40), 255, np.uint8)


class Stream:
    """Not for two threads at once."""

    def __init__(
        self,
        language: str | None = None,
        calibration: Calibration | None = None,
        deck: Deck | None = None,
        network: Network | None = None,
    ) -> None:
        self.calibration = calibration
        self.eye = Eye(language, deck, network)
        self.eye.mirror = calibration is not None and calibration.mirror
        self.blind: str | None = None  # why the lens or light looks lost
        self.witness: Callable[[Inquiry, Reading], None] | None = None  # is shown each pass as it closes
        self._window = None if calibration is None else calibration.comes_from is not None
        self._backdrop: Backdrop | None = None
        self._open: Inquiry | None = None
        self._resting: tuple[Inquiry, Scene] | None = None  # an unread thing that may be new scenery
        self._usual_cover = 0.0
        self._slides = False  # the last card that was read slid over a window
        self._pace = Pace()
        self._shape: tuple[int, ...] = ()
        self._part, self._halvings = (slice(None), slice(None)), 0
        self._beam: bool | None = None
        self._beam_fell: float | None = None
        self._left: Shot | None = None  # the frame on which a pass was last given up

    @property
    def in_pass(self) -> bool:
        """Something is in view."""
        return self._open is not None

    @property
    def already_read(self) -> bool:
        """The card in view has been read, and may be taken away."""
        return self._open is not None and self._open.tally.settled

    def feed(self, frame: Image, time: float, beam: bool | None = None) -> list[Reading]:
        """Take the next frame, with its time in seconds and whether the sensor, if any, sees a card."""
        if frame.shape != self._shape:
            self._fit(frame)
        view = frame[self._part]
        if self._skips(view, time, beam):
            return []
        if self.calibration is not None and self._open is None:
            self.blind = self.calibration.fault(frame)
        thumb = shrink(view)
        if self._backdrop and self._open is None and not beam and self._backdrop.unchanged(thumb, time):
            return []
        view = halved(view, self._halvings)
        if self._backdrop is None and self._open is None:
            self._begin(view, thumb, time)
        if self._backdrop is None:
            return self._feed_unbacked(view, thumb, time, bool(beam))
        change = self._backdrop.compare(thumb)
        shot = Shot(view, time, thumb, change.mask, change.cover, change.scene)
        readings = self._follow_beam(shot, bool(beam))
        if self._open is None:
            if not beam and not self._opens(shot, change):
                return readings + self._idle(shot, change)
            self._open = Inquiry(self.eye, time, bool(self._window))
        elif not beam and self._cleared(self._open, shot, change):
            self._open.card.discount(change.excess)
            return self._close(shot) + self._idle(shot, change)
        elif not beam and not self._backdrop.proven and _barer(shot, change.scene):
            paler = cv2.subtract(brightest(change.scene.thumb), brightest(thumb))
            self._open.card_like |= cv2.countNonZero(above(paler, STRONG)) >= 0.15 * CELLS
            self._backdrop = Backdrop(thumb)
            self._open.card.rebase(self._backdrop.scene)
            return self._close(shot)
        inquiry = self._open
        inquiry.card.sensed |= bool(beam)
        inquiry.card.add(shot, change.excess)
        return readings + ([] if beam else self._watch(inquiry, shot))

    def finish(self) -> list[Reading]:
        """The frames have ended, for now or for good: give the verdict on a card still in view."""
        if (
            self._open is None
            and self._resting
            and self._resting[0].tally.printed >= 0.5
            and self._resting[0].card.peak < 0.9 * CELLS
        ):
            self._open = self._resting[0]
        self._resting = None
        return self._close(None) if self._open else []

    def read(self, frames: Iterable[tuple[Image, float]]) -> Iterator[Reading]:
        """Every reading of a run of frames, each with its time."""
        for frame, time in frames:
            yield from self.feed(frame, time)
        yield from self.finish()

    def _fit(self, frame: Image) -> None:
        if self.calibration is None:
            self._halvings = spare_halvings(frame)
        else:
            self._part, self._halvings = self.calibration.fit(frame)
            self.eye.size = self.calibration.size_in(frame) / 2**self._halvings
        self._shape = frame.shape

    def _skips(self, view: Image, time: float, beam: bool | None) -> bool:
        card, steady = self._open.card if self._open else None, beam == self._beam
        self._beam = beam
        # A faint card's going might not show, and the first frames of any card must be there to agree.
        if not steady or (card is not None and (len(card.shots) < 3 or card.contrast < STRONG)):
            self._pace.hurry()
        if not self._pace.skips(view, time, card.shots[-1].cover if card else None):
            return False
        if card is not None:
            card.ended = time
        return True

    def _begin(self, view: Image, thumb: Image, time: float) -> None:
        """The first frame is the backdrop, unless an index can be read in it."""
        inquiry, shot = (
            Inquiry(self.eye, time, bool(self._window)),
            Shot(view, time, thumb, _ALL, CELLS, None),
        )
        if not is_plain(thumb):
            inquiry.note_paper(shot, inquiry.look(shot, widely=True))
        if inquiry.paper is None:
            self._backdrop = Backdrop(thumb)
        else:
            shot.mask = paper_cells(thumb, inquiry.paper)
            inquiry.card.add(shot)
            self._open = inquiry

    def _feed_unbacked(self, view: Image, thumb: Image, time: float, beam: bool) -> list[Reading]:
        """A card was in the first frame. Until the empty view has been seen, its paper says where it is."""
        inquiry = self._open
        assert inquiry is not None and inquiry.paper is not None
        mask = paper_cells(thumb, inquiry.paper)
        shot = Shot(view, time, thumb, mask, cv2.countNonZero(mask), None)
        inquiry.card.sensed |= beam
        if time > inquiry.card.started:
            inquiry.card.add(shot)
        return [] if beam else self._watch(inquiry, shot)

    def _opens(self, shot: Shot, change: Change) -> bool:
        return change.cover >= OPENS and (change.stronger_than(STRONG) >= OPENS or shot.edges >= OPENS)

    def _cleared(self, inquiry: Inquiry, shot: Shot, change: Change) -> bool:
        """The backdrop is back, though perhaps in another light."""
        card = inquiry.card
        if change.cover < OPENS - 4:
            return True
        if change.cover < max(OPENS, 0.05 * card.peak):
            # A crumb stays where it is; the last sliver of a card moves on.
            return card.step > SLIDE_STEP or cv2.norm(shot.thumb, card.shots[-1].thumb, cv2.NORM_INF) <= NOISE
        few = max(OPENS - 4, 0.02 * card.peak)
        faint = change.stronger_than(0.5 * card.contrast) < few
        return faint and shot.edges < max(few, 0.15 * card.fullest().edges)

    def _idle(self, shot: Shot, change: Change) -> list[Reading]:
        assert self._backdrop is not None
        readings = []
        if self._resting is not None and change.scene is self._resting[1]:
            # The old view is back, so what lay on it was a card after all.
            self._open, self._resting = self._resting[0], None
            readings = self._close(shot)
        if change.cover >= 0.1 * CELLS or self._opens(shot, change):
            waiting = self._resting[1] if self._resting else change.scene
            self._backdrop.adopt(shot.thumb, waiting)
        else:
            self._backdrop.follow(shot.thumb, change, shot.time)
        return readings

    def _follow_beam(self, shot: Shot, beam: bool) -> list[Reading]:
        """A second break of the beam is a second card, unless the camera sees one card wavering there."""
        inquiry, fell = self._open, self._beam_fell
        if inquiry is None or not inquiry.card.sensed or beam:
            self._beam_fell = None
        elif fell is None:
            self._beam_fell = shot.time
        if inquiry is None or not beam or fell is None or sliding_in(inquiry.card):
            return []
        before = next((one for one in reversed(inquiry.card.shots) if one.time < fell), shot)
        if shot.time - fell < _BEAM_BOUNCE and share_changed(shot.thumb, before.thumb) < 0.02:
            return []
        inquiry.card.shots = [one for one in inquiry.card.shots if one.time < fell] or inquiry.card.shots
        return self._close(shot)

    def _watch(self, inquiry: Inquiry, shot: Shot) -> list[Reading]:
        """Read a long pass as it goes, and close it if the card has left a backdrop that has changed."""
        card, time = inquiry.card, shot.time
        if self._vanished(inquiry, shot):
            return self._leave(shot)
        age = time - card.started
        if shot.scene is not None and age < _WATCH_SLIDE_AFTER:
            early = age < _WATCH_AFTER and inquiry.paper is None
            if early or self._window or (self._window is None and sliding_in(card)):
                return []
        latest = card.shots[-1]
        fresh = not latest.looked and (not inquiry.tally.settled or not latest.still)
        if fresh and time - inquiry.looked >= _LOOK_EVERY + 0.5 * (time - card.moved):
            inquiry.looked = time
            look = inquiry.look(latest, widely=inquiry.paper is None)
            inquiry.note_paper(latest, look)
            if inquiry.paper is None:
                like = self._card_like(latest, look.printed)
                inquiry.card_like |= like
                inquiry.absent = None if like else inquiry.absent or time
        if inquiry.paper is not None:
            return self._leave(shot) if self._paper_gone(inquiry, shot) else []
        if sliding_in(card) or (card.sensed and time - card.moved < _SETTLED_AFTER):
            return []
        if card.sensed or (inquiry.absent is not None and time - inquiry.absent >= _GONE_AFTER):
            return self._leave(shot)
        settled = (age if shot.cover >= 0.6 * CELLS else time - card.moved) >= _SETTLED_AFTER
        if settled and shot.scene is not None and self._backdrop is not None:
            self._open = None
            if self._resting is None and any(one.edges >= OPENS for one in card.shots):
                self._resting = inquiry, shot.scene
            self._backdrop.adopt(shot.thumb, self._resting[1] if self._resting else shot.scene)
        return []

    def _vanished(self, inquiry: Inquiry, shot: Shot) -> bool:
        """Whether a card was there in one frame and is gone in the next, leaving a view not seen before."""
        card = inquiry.card
        if self._window or self._slides or len(card.shots) < 2 or card.shots[-1] is not shot:
            return False
        before = card.shots[-2]
        bare = not shot.still and is_plain(shot.thumb) and not is_plain(before.thumb)
        if (not bare and share_changed(shot.thumb, before.thumb) < 0.2) or sliding_in(card):
            return False
        if not before.looked or inquiry.paper is None:
            inquiry.note_paper(before, inquiry.look(before, widely=True))
        if inquiry.indexed is not before:
            return False
        look = inquiry.look(shot, widely=True)
        inquiry.note_paper(shot, look)
        if any(one.card or one.judgement.strength >= HINT for one in look.sightings):
            return False
        left, had = inquiry.paper_left(shot), inquiry.paper_left(before)
        if inquiry.whole_card:
            return bare or left < (0.2 if look.printed >= 0.5 else 0.6) * had
        sliver = shot.scene is not None and left >= max(OPENS - 4, 0.5 * shot.cover)
        return not sliver and left < (0.2 if look.printed >= 0.5 else 0.6) * had

    def _paper_gone(self, inquiry: Inquiry, shot: Shot) -> bool:
        left, peak = inquiry.paper_left(shot), inquiry.paper_peak
        assert inquiry.indexed is not None
        sliver = left >= max(OPENS - 4, 0.5 * shot.cover)  # the last of a card on its way out
        gone = left < 0.2 * peak and not sliver
        if shot.scene is None and inquiry.whole_card:
            # A white wall may pass for paper, so here the index itself has to keep showing.
            gone |= (
                share_changed(shot.thumb, inquiry.indexed.thumb) > 0.05
                and inquiry.looked > inquiry.indexed.time
            )
        if not gone:
            inquiry.absent = None
            return False
        inquiry.absent = shot.time if inquiry.absent is None else inquiry.absent
        if left > 0.03 * peak and shot.time - inquiry.absent + inquiry.card.step < _GONE_AFTER:
            return False
        look = inquiry.look(shot, widely=True) if not shot.looked else None
        if look is not None and look.read:  # the light has changed its colour
            inquiry.note_paper(shot, look)
            inquiry.absent = None
        return inquiry.indexed is not shot

    def _leave(self, shot: Shot) -> list[Reading]:
        """Close the pass, and take this frame for the backdrop from now on."""
        assert self._open is not None
        card = self._open.card
        card.shots = [one for one in card.shots if one is not shot] or card.shots
        readings = self._close(shot)
        if self._backdrop is None:
            self._backdrop = Backdrop(shot.thumb)
        else:
            self._backdrop.adopt(shot.thumb, shot.scene)
        if readings:
            self._left = shot
        return readings

    def _card_like(self, shot: Shot, printed: float) -> bool:
        """Whether an unread change could be a card: a joker, a back, a blank or a smear."""
        if self._window:
            return shot.cover >= 0.25 * CELLS
        if shot.cover < max(0.02 * CELLS, 0.25 * self._usual_cover):
            return False
        if shot.edges < OPENS:  # either the light, or something blank that hides the whole view
            assert shot.scene is not None
            apart = cv2.mean(brightest(cv2.absdiff(shot.thumb, shot.scene.thumb)))[0]
            return shot.cover >= 0.9 * CELLS and apart >= 1.5 * STRONG and is_plain(shot.thumb)
        return shot.cover >= 0.6 * CELLS or card_shaped(shot, printed >= 0.5)

    def _close(self, after: Shot | None) -> list[Reading]:
        """End the open pass. `after` is the frame that ended it."""
        inquiry, left, self._open, self._left = self._open, self._left, None, None
        assert inquiry is not None
        card, tally = inquiry.card, inquiry.tally
        fullest = card.fullest()
        if card.sensed or any(shot.edges >= OPENS for shot in (fullest, *card.spread())):
            inquiry.gather(thorough=card.sensed or card.peak >= max(0.02 * CELLS, 0.25 * self._usual_cover))
        best = tally.best if tally.read else None
        usual = self.calibration.comes_from if self.calibration else None
        course = trace(card, best.index.size if best else None, self._window, usual)
        if not (tally.read or card.sensed or self._was_card(inquiry, course, left, after)):
            return []
        if self._resting and (tally.read or (after and after.scene is self._resting[1])):
            self._resting = None
        if best and self._backdrop and fullest.scene:
            self._backdrop.proven, self._slides = True, course.slid
            self._usual_cover = min(card.peak, 1.2 * (self._usual_cover or card.peak))
            if after and after.scene is self._backdrop.scene:
                self._backdrop.former = None
        verdict, deck = inquiry.verdict(course), self.eye.deck
        colour = blank_colour(fullest) if deck and deck.cut_card and not tally.hinted else None
        picture = inquiry.picture.image
        reading = Reading(
            verdict,
            card.started,
            card.ended,
            cv2.flip(picture, 1) if self.eye.mirror else picture,
            course.travel,
            course.came,
            course.left,
            cut_card=deck is not None and colour is not None and deck.is_cut_card(colour),
            foreign=verdict.status is Status.READ and tally.foreign,
        )
        if self.witness:
            self.witness(inquiry, reading)
        return [reading]

    def _was_card(self, inquiry: Inquiry, course: Course, left: Shot | None, after: Shot | None) -> bool:
        card, tally = inquiry.card, inquiry.tally
        if tally.hinted:
            return True
        if left is not None and after is not None and _remains(card, left, after):
            return False
        if course.slid and course.came and course.left and course.came != course.left:
            return True
        if after is None and all(shot.edges < OPENS for shot in card.shots):
            return False
        return inquiry.card_like or any(self._card_like(shot, tally.printed) for shot in card.spread())


def _remains(card: Pass, left: Shot, after: Shot) -> bool:
    """Whether a pass was only the rest of the one given up at `left`, or the hand that took it away."""
    if left.scene is None:
        return (
            card.started - left.time <= max(_GONE_AFTER, 1.5 * card.step)
            and after.scene is not card.shots[0].scene
        )
    return after.scene is left.scene and card.peak <= 2.2 * left.cover


def _barer(shot: Shot, scene: Scene) -> bool:
    """Whether the first frame, taken for the backdrop, must have held part of a card that has now gone."""
    level, before = cv2.mean(brightest(shot.thumb))[0], float(brightest(scene.thumb).max())
    if level > 0.45 * before and shot.cover > 0.5 * CELLS:
        return False
    return is_plain(shot.thumb) and (level < 0.22 * before or not is_plain(scene.thumb))
