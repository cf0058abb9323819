"""Frames in, one reading for each card out.

A pass opens when something covers the backdrop or the beam, and closes when both are clear again. That
needs no network, which sees only a few frames of each pass, at its end. A pass that drags on (a card
shown to a webcam, a person moving behind it) is also read as it goes, and closes when its paper has gone.
"""

from collections.abc import Callable, Iterable, Iterator

import cv2
import numpy as np

from smartshoe_vision import endings
from smartshoe_vision.backdrop import (
    CELLS,
    GRID,
    OPENS,
    STRONG,
    Backdrop,
    Change,
    Pace,
    Scene,
    above,
    brightest,
    is_plain,
    shrink,
)
from smartshoe_vision.calibration import Calibration
from smartshoe_vision.deck import Deck
from smartshoe_vision.habits import Habits
from smartshoe_vision.inquiry import Inquiry
from smartshoe_vision.network import Network
from smartshoe_vision.passes import Shot
from smartshoe_vision.readings import Image, Reading
from smartshoe_vision.shapes import paper_cells
from smartshoe_vision.sight import Eye, Reach
from smartshoe_vision.sizing import halved, spare_halvings
from smartshoe_vision.travel import sliding_in, trace

# In seconds.
_WATCH_AFTER, _WATCH_SLIDE_AFTER = 0.4, 3.0  # before a pass is read as it goes
_LOOK_EVERY = 0.2
_SETTLED_AFTER = 2.0  # before something unread and at rest may be scenery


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
        self._habits, self._pace = Habits(calibration), Pace()
        self._shape: tuple[int, ...] = ()
        self._part, self._halvings = (slice(None), slice(None)), 0
        self._backdrop: Backdrop | None = None
        self._open: Inquiry | None = None
        self._resting: tuple[Inquiry, Scene] | None = None  # an unread thing, and the view that it hides
        self._left: Shot | None = None  # the frame on which a pass was last given up
        self._beam = False
        self._beam_fell = 0.0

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
        view, was_broken, self._beam = frame[self._part], self._beam, bool(beam)
        if was_broken and not beam:
            self._beam_fell = time
        if self._skips(view, time, steady=was_broken == self._beam):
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
            return self._step_unbacked(view, thumb, time)
        change = self._backdrop.compare(thumb)
        shot = Shot(view, time, thumb, change.mask, change.cover, change.scene)
        parted = self._part_by_beam(shot) if beam and not was_broken else []
        return parted + self._step(self._backdrop, shot, change)

    def finish(self) -> list[Reading]:
        """The frames have ended, for now or for good: give the verdict on a card still in view."""
        if self._open is None and self._resting is not None:
            thing = self._resting[0]
            # A change of the whole view that stayed is a camera that was moved, or has woken up.
            self._open = thing if thing.tally.printed >= 0.5 and thing.card.peak < 0.9 * CELLS else None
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

    def _skips(self, view: Image, time: float, steady: bool) -> bool:
        card = self._open.card if self._open else None
        # A faint card's going might not show, and the first frames of any card must be there to agree.
        if not steady or (card is not None and (len(card.shots) < 3 or card.contrast < STRONG)):
            self._pace.hurry()
        if card is None:
            return self._pace.skips(view, time, None)
        # Each part of a card must show in several frames, however little it changes them.
        if self._pace.skips(view, time, card.shots[-1].cover, 0.2 * card.crossing):
            card.ended = time
            return True
        return False

    def _inquire(self, time: float) -> Inquiry:
        return Inquiry(self.eye, time, fixed=bool(self._habits.window))

    def _begin(self, view: Image, thumb: Image, time: float) -> None:
        """The first frame is the backdrop, unless it shows an index."""
        inquiry, shot = (
            self._inquire(time),
            Shot(view, time, thumb, np.full(GRID[::-1], 255, np.uint8), CELLS, None),
        )
        if not is_plain(thumb):
            inquiry.watch(shot, Reach.ALL)
        if inquiry.paper is None:
            self._backdrop = Backdrop(thumb)
        else:
            shot.mask = paper_cells(thumb, inquiry.paper)
            inquiry.card.add(shot)
            self._open = inquiry

    def _step_unbacked(self, view: Image, thumb: Image, time: float) -> list[Reading]:
        """A card was in the first frame. Until the empty view has been seen, its paper says where it is."""
        inquiry = self._open
        assert inquiry is not None and inquiry.paper is not None
        inquiry.card.sensed |= self._beam
        if time == inquiry.card.started:
            return []
        mask = paper_cells(thumb, inquiry.paper)
        shot = Shot(view, time, thumb, mask, cv2.countNonZero(mask), None)
        inquiry.card.add(shot)
        return [] if self._beam else self._watch(inquiry, shot)

    def _step(self, backdrop: Backdrop, shot: Shot, change: Change) -> list[Reading]:
        inquiry = self._open
        if inquiry is None:
            if not self._beam and not _opens(shot, change):
                return self._idle(backdrop, shot, change)
            inquiry = self._open = self._inquire(shot.time)
        elif not self._beam and endings.cleared(inquiry.card, shot, change):
            inquiry.card.discount(change.excess)
            return self._close(shot) + self._idle(backdrop, shot, change)
        elif not self._beam and not backdrop.proven and endings.barer(shot, change.scene):
            paler = cv2.subtract(brightest(change.scene.thumb), brightest(shot.thumb))
            inquiry.card_like |= cv2.countNonZero(above(paler, STRONG)) >= 0.15 * CELLS
            self._backdrop = Backdrop(shot.thumb)
            inquiry.card.rebase(self._backdrop.scene)
            return self._close(shot)
        inquiry.card.sensed |= self._beam
        inquiry.card.add(shot, change.excess)
        return [] if self._beam else self._watch(inquiry, shot)

    def _idle(self, backdrop: Backdrop, shot: Shot, change: Change) -> list[Reading]:
        readings = []
        if self._resting is not None and change.scene is self._resting[1]:
            # The old view is back, so what lay on it was not scenery after all.
            self._open, self._resting = self._resting[0], None
            readings = self._close(shot)
        if change.cover >= 0.1 * CELLS or _opens(shot, change):
            backdrop.adopt(shot.thumb, self._resting[1] if self._resting else change.scene)
        else:
            backdrop.follow(shot.thumb, change, shot.time)
        return readings

    def _part_by_beam(self, shot: Shot) -> list[Reading]:
        card, fell = self._open.card if self._open else None, self._beam_fell
        # Over a window the camera sees each gap itself, and a card may waver at the beam.
        if card is None or not card.sensed or (self._habits.slides and card.peak >= OPENS):
            return []
        if not endings.beam_parts(card, shot, fell):
            return []
        card.shots = [one for one in card.shots if one.time < fell] or card.shots
        return self._close(shot)

    def _watch(self, inquiry: Inquiry, shot: Shot) -> list[Reading]:
        """Read a long pass as it goes, and close it if the card has left a backdrop that has changed."""
        card, habits, time = inquiry.card, self._habits, shot.time
        if not habits.slides and endings.vanished(inquiry, shot):
            return self._leave(shot)
        age = time - card.started
        if shot.scene is not None and age < _WATCH_SLIDE_AFTER:
            early = age < _WATCH_AFTER and inquiry.paper is None
            if early or habits.window or (habits.window is None and sliding_in(card)):
                return []
        latest = card.shots[-1]
        # The longer nothing moves, the less a fresh look can add.
        due = time - inquiry.looked >= _LOOK_EVERY + 0.5 * (time - card.moved)
        if due and not latest.looked and not (latest.still and inquiry.tally.settled):
            reach = Reach.ALL if inquiry.card_like and inquiry.paper is None else Reach.NEAR
            look = inquiry.watch(latest, reach)
            if inquiry.paper is None:
                like = habits.card_like(latest, look.printed)
                inquiry.card_like |= like
                inquiry.away(time, not like)
        if inquiry.paper is not None:
            return self._leave(shot) if endings.paper_gone(inquiry, shot) else []
        return [] if sliding_in(card) else self._wait_unread(inquiry, shot)

    def _wait_unread(self, inquiry: Inquiry, shot: Shot) -> list[Reading]:
        """Something with no index is in view: a person, new scenery, or a card that cannot be read."""
        card, time = inquiry.card, shot.time
        if card.sensed:
            return self._leave(shot) if time - card.moved >= _SETTLED_AFTER else []
        if inquiry.absent is not None and time - inquiry.absent >= endings.GONE_AFTER:
            return self._leave(shot)
        since = card.started if shot.cover >= 0.6 * CELLS else card.moved
        if time - since >= _SETTLED_AFTER and shot.scene is not None and self._backdrop is not None:
            self._open = None
            if self._resting is None and any(one.edges >= OPENS for one in card.shots):
                self._resting = inquiry, shot.scene
            self._backdrop.adopt(shot.thumb, self._resting[1] if self._resting else shot.scene)
        return []

    def _leave(self, shot: Shot) -> list[Reading]:
        """Close the pass, and take this frame for the backdrop from now on."""
        assert self._open is not None
        card = self._open.card
        card.shots = [one for one in card.shots if one is not shot] or card.shots
        readings = self._close(shot)
        if self._backdrop is None:
            self._backdrop = Backdrop(shot.thumb)
        else:
            self._backdrop.adopt(shot.thumb, self._resting[1] if self._resting else shot.scene)
        self._left = shot if readings else None
        return readings

    def _close(self, after: Shot | None) -> list[Reading]:
        """End the open pass. `after` is the frame that ended it."""
        inquiry, left, self._open, self._left = self._open, self._left, None, None
        assert inquiry is not None
        card, tally, habits = inquiry.card, inquiry.tally, self._habits
        edged = any(shot.edges >= OPENS for shot in (card.fullest(), *card.spread()))
        if card.sensed or edged:
            inquiry.gather(thorough=card.sensed or habits.large_enough(card.peak))
        best = tally.best if tally.read else None
        window = True if habits.slides and not best else habits.window
        course = trace(card, best.index.size if best else None, window, habits.side)
        if not (tally.hinted or card.sensed):
            # With no edge, and no return to the old view, only the light has changed.
            leftover = not edged if after is None else left is not None and endings.remains(card, left, after)
            if leftover or not habits.was_card(inquiry, course):
                return []
        if self._resting and (best or (after and after.scene is self._resting[1])):
            self._resting = None
        if best and self._backdrop and card.shots[0].scene:
            habits.note(card, course)
            self._backdrop.prove(after.scene if after else None)
        reading = inquiry.reading(course)
        if self.witness:
            self.witness(inquiry, reading)
        return [reading]


def _opens(shot: Shot, change: Change) -> bool:
    return change.cover >= OPENS and (change.stronger_than(STRONG) >= OPENS or shot.edges >= OPENS)
