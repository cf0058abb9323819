"""Frames in, one reading for each card out.

A pass opens when something covers the background or the beam, and closes when both are clear again. That
needs no network, which sees only a few frames of each pass, at its end. A pass that drags on (a card
shown to a webcam, a person moving behind it) is also read as it goes, and closes when its paper has gone.
"""

from collections.abc import Callable, Iterable, Iterator

import cv2
import numpy as np

from smartshoe_vision.media.sizing import halved, spare_halvings
from smartshoe_vision.readings import Image, Reading
from smartshoe_vision.recognition.deck import Deck
from smartshoe_vision.recognition.detector import IndexDetector, Reach
from smartshoe_vision.recognition.network import Network
from smartshoe_vision.tracking import endings
from smartshoe_vision.tracking.background import (
    CELLS,
    GRID,
    OPENS,
    STRONG,
    Background,
    Change,
    FrameSkipper,
    Scene,
    above,
    brightest,
    is_plain,
    shrink,
)
from smartshoe_vision.tracking.pass_reader import PassReader
from smartshoe_vision.tracking.passes import Shot
from smartshoe_vision.tracking.prior import CardPrior
from smartshoe_vision.tracking.rig import Calibration
from smartshoe_vision.tracking.shapes import paper_cells
from smartshoe_vision.tracking.travel import sliding_in, trace

__all__ = ["Calibration", "Deck", "Stream"]  # the first two, for its arguments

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
        self.detector = IndexDetector(language, deck, network)
        self.detector.mirror = calibration is not None and calibration.mirror
        self.on_pass: Callable[[PassReader, Reading], None] | None = None  # is shown each pass as it closes
        self._prior, self._skipper = CardPrior(calibration), FrameSkipper()
        self._shape: tuple[int, ...] = ()
        self._part, self._halvings = (slice(None), slice(None)), 0
        self._background: Background | None = None
        self._open: PassReader | None = None
        self._resting: tuple[PassReader, Scene] | None = None  # an unread thing, and the view that it hides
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
        return self._open is not None and self._open.votes.settled

    def feed(self, frame: Image, time: float, beam: bool | None = None) -> list[Reading]:
        """Take the next frame, with its time in seconds and whether the sensor, if any, sees a card."""
        if frame.shape != self._shape:
            self._fit(frame)
        view, was_broken, self._beam = frame[self._part], self._beam, bool(beam)
        if was_broken and not beam:
            self._beam_fell = time
        if self._skips(view, time, steady=was_broken == self._beam):
            return []
        thumb = shrink(view)
        if self._background and self._open is None and not beam and self._background.unchanged(thumb, time):
            return []
        view = halved(view, self._halvings)
        if self._background is None and self._open is None:
            self._begin(view, thumb, time)
        if self._background is None:
            return self._step_unbacked(view, thumb, time)
        change = self._background.compare(thumb)
        shot = Shot(view, time, thumb, change.mask, change.cover, change.scene)
        parted = self._part_by_beam(shot) if beam and not was_broken else []
        return parted + self._step(self._background, shot, change)

    def finish(self) -> list[Reading]:
        """The frames have ended, for now or for good: give the verdict on a card still in view."""
        if self._open is None and self._resting is not None:
            thing = self._resting[0]
            # A change of the whole view that stayed is a camera that was moved, or has woken up.
            self._open = thing if thing.votes.printed >= 0.5 and thing.pass_.peak < 0.9 * CELLS else None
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
            self.detector.size = self.calibration.size_in(frame) / 2**self._halvings
        self._shape = frame.shape

    def _skips(self, view: Image, time: float, steady: bool) -> bool:
        pass_ = self._open.pass_ if self._open else None
        # A faint card's going might not show, and the first frames of any card must be there to agree.
        if not steady or (pass_ is not None and (len(pass_.shots) < 3 or pass_.contrast < STRONG)):
            self._skipper.hurry()
        if pass_ is None:
            return self._skipper.skips(view, time, None)
        # Each part of a card must show in several frames, however little it changes them.
        if self._skipper.skips(view, time, pass_.shots[-1].cover, 0.2 * pass_.crossing):
            pass_.ended = time
            return True
        return False

    def _open_pass(self, time: float) -> PassReader:
        return PassReader(self.detector, time, fixed=bool(self._prior.window))

    def _begin(self, view: Image, thumb: Image, time: float) -> None:
        """The first frame is the background, unless it shows an index."""
        pass_reader, shot = (
            self._open_pass(time),
            Shot(view, time, thumb, np.full(GRID[::-1], 255, np.uint8), CELLS, None),
        )
        if not is_plain(thumb):
            pass_reader.watch(shot, Reach.ALL)
        if pass_reader.paper is None:
            self._background = Background(thumb)
        else:
            shot.mask = paper_cells(thumb, pass_reader.paper)
            pass_reader.pass_.add(shot)
            self._open = pass_reader

    def _step_unbacked(self, view: Image, thumb: Image, time: float) -> list[Reading]:
        """A card was in the first frame. Until the empty view has been seen, its paper says where it is."""
        pass_reader = self._open
        assert pass_reader is not None and pass_reader.paper is not None
        pass_reader.pass_.sensed |= self._beam
        if time == pass_reader.pass_.started:
            return []
        mask = paper_cells(thumb, pass_reader.paper)
        shot = Shot(view, time, thumb, mask, cv2.countNonZero(mask), None)
        pass_reader.pass_.add(shot)
        return [] if self._beam else self._watch(pass_reader, shot)

    def _step(self, background: Background, shot: Shot, change: Change) -> list[Reading]:
        pass_reader = self._open
        if pass_reader is None:
            if not self._beam and not _opens(shot, change):
                return self._idle(background, shot, change)
            pass_reader = self._open = self._open_pass(shot.time)
        elif not self._beam and endings.cleared(pass_reader.pass_, shot, change):
            pass_reader.pass_.discount(change.excess)
            return self._close(shot) + self._idle(background, shot, change)
        elif not self._beam and not background.proven and endings.barer(shot, change.scene):
            paler = cv2.subtract(brightest(change.scene.thumb), brightest(shot.thumb))
            pass_reader.card_like |= cv2.countNonZero(above(paler, STRONG)) >= 0.15 * CELLS
            self._background = Background(shot.thumb)
            pass_reader.pass_.rebase(self._background.scene)
            return self._close(shot)
        pass_reader.pass_.sensed |= self._beam
        pass_reader.pass_.add(shot, change.excess)
        return [] if self._beam else self._watch(pass_reader, shot)

    def _idle(self, background: Background, shot: Shot, change: Change) -> list[Reading]:
        readings = []
        if self._resting is not None and change.scene is self._resting[1]:
            # The old view is back, so what lay on it was not scenery after all.
            self._open, self._resting = self._resting[0], None
            readings = self._close(shot)
        if change.cover >= 0.1 * CELLS or _opens(shot, change):
            background.adopt(shot.thumb, self._resting[1] if self._resting else change.scene)
        else:
            background.follow(shot.thumb, change, shot.time)
        return readings

    def _part_by_beam(self, shot: Shot) -> list[Reading]:
        pass_, fell = self._open.pass_ if self._open else None, self._beam_fell
        # Over a window the camera sees each gap itself, and a card may waver at the beam.
        if pass_ is None or not pass_.sensed or (self._prior.slides and pass_.peak >= OPENS):
            return []
        if not endings.beam_parts(pass_, shot, fell):
            return []
        pass_.shots = [one for one in pass_.shots if one.time < fell] or pass_.shots
        return self._close(shot)

    def _watch(self, pass_reader: PassReader, shot: Shot) -> list[Reading]:
        """Read a long pass as it goes, and close it if the card has left a background that has changed."""
        pass_, prior, time = pass_reader.pass_, self._prior, shot.time
        if not prior.slides and endings.vanished(pass_reader, shot):
            return self._leave(shot)
        age = time - pass_.started
        if shot.scene is not None and age < _WATCH_SLIDE_AFTER:
            early = age < _WATCH_AFTER and pass_reader.paper is None
            if early or prior.window or (prior.window is None and sliding_in(pass_)):
                return []
        latest = pass_.shots[-1]
        # The longer nothing moves, the less a fresh look can add.
        due = time - pass_reader.looked >= _LOOK_EVERY + 0.5 * (time - pass_.moved)
        if due and not latest.looked and not (latest.still and pass_reader.votes.settled):
            reach = Reach.ALL if pass_reader.card_like and pass_reader.paper is None else Reach.NEAR
            look = pass_reader.watch(latest, reach)
            if pass_reader.paper is None:
                like = prior.card_like(latest, look.printed)
                pass_reader.card_like |= like
                pass_reader.away(time, not like)
        if pass_reader.paper is not None:
            return self._leave(shot) if endings.paper_gone(pass_reader, shot) else []
        return [] if sliding_in(pass_) else self._wait_unread(pass_reader, shot)

    def _wait_unread(self, pass_reader: PassReader, shot: Shot) -> list[Reading]:
        """Something with no index is in view: a person, new scenery, or a card that cannot be read."""
        pass_, time = pass_reader.pass_, shot.time
        if pass_.sensed:
            return self._leave(shot) if time - pass_.moved >= _SETTLED_AFTER else []
        if pass_reader.absent is not None and time - pass_reader.absent >= endings.GONE_AFTER:
            return self._leave(shot)
        since = pass_.started if shot.cover >= 0.6 * CELLS else pass_.moved
        if time - since >= _SETTLED_AFTER and shot.scene is not None and self._background is not None:
            self._open = None
            if self._resting is None and any(one.edges >= OPENS for one in pass_.shots):
                self._resting = pass_reader, shot.scene
            self._background.adopt(shot.thumb, self._resting[1] if self._resting else shot.scene)
        return []

    def _leave(self, shot: Shot) -> list[Reading]:
        """Close the pass, and take this frame for the background from now on."""
        assert self._open is not None
        pass_ = self._open.pass_
        pass_.shots = [one for one in pass_.shots if one is not shot] or pass_.shots
        readings = self._close(shot)
        if self._background is None:
            self._background = Background(shot.thumb)
        else:
            self._background.adopt(shot.thumb, self._resting[1] if self._resting else shot.scene)
        self._left = shot if readings else None
        return readings

    def _close(self, after: Shot | None) -> list[Reading]:
        """End the open pass. `after` is the frame that ended it."""
        pass_reader, left, self._open, self._left = self._open, self._left, None, None
        assert pass_reader is not None
        pass_, votes, prior = pass_reader.pass_, pass_reader.votes, self._prior
        edged = any(shot.edges >= OPENS for shot in (pass_.fullest(), *pass_.spread()))
        if pass_.sensed or edged:
            pass_reader.gather(thorough=pass_.sensed or prior.large_enough(pass_.peak))
        best = votes.best if votes.read else None
        window = True if prior.slides and not best else prior.window
        course = trace(pass_, best.index.size if best else None, window, prior.side)
        if not (votes.hinted or pass_.sensed):
            # With no edge, and no return to the old view, only the light has changed.
            leftover = (
                not edged if after is None else left is not None and endings.remains(pass_, left, after)
            )
            if leftover or not prior.was_card(pass_reader, course):
                return []
        if self._resting and (best or (after and after.scene is self._resting[1])):
            self._resting = None
        if best and self._background and pass_.shots[0].scene:
            prior.note(pass_, course)
            self._background.prove(after.scene if after else None)
        reading = pass_reader.reading(course)
        if self.on_pass:
            self.on_pass(pass_reader, reading)
        return [reading]


def _opens(shot: Shot, change: Change) -> bool:
    return change.cover >= OPENS and (change.stronger_than(STRONG) >= OPENS or shot.edges >= OPENS)
