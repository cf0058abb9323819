"""Follows cards that are laid down or shown: the view is empty, a card is present, and it is gone.

No network is run here. Now and then it asks its caller whether a frame shows an index.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

import cv2

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Colour
from smartshoe_vision.tracking.appearance import FILLS, PRINTED, Appearance, ProbeResult, Snapshot
from smartshoe_vision.tracking.background import (
    CELLS,
    OPENS,
    Background,
    Scene,
    is_plain,
    share_changed,
    shrink,
)
from smartshoe_vision.tracking.empty_view import alike
from smartshoe_vision.tracking.track import CardCount, Course, Track


class PresenceState(StrEnum):
    EMPTY = "empty"
    STIRRED = "stirred"  # something has changed that may be only a person or the light
    PRESENT = "present"
    MISSING = "missing"  # the card cannot be seen, though the empty view has not come back


class PresenceCue(StrEnum):
    BARE = "empty view"
    CHANGE = "change, but no card"
    CARD = "card"
    SETTLED = "no card for long enough"


# A cue that is not listed leaves the state as it is. A course ends the pass.
TRANSITIONS: dict[tuple[PresenceState, PresenceCue], tuple[PresenceState, Course | None]] = {
    (PresenceState.EMPTY, PresenceCue.CHANGE): (PresenceState.STIRRED, None),
    (PresenceState.EMPTY, PresenceCue.CARD): (PresenceState.PRESENT, None),
    (PresenceState.STIRRED, PresenceCue.CARD): (PresenceState.PRESENT, None),
    (PresenceState.STIRRED, PresenceCue.BARE): (PresenceState.EMPTY, Course.UNPROVEN),
    (PresenceState.STIRRED, PresenceCue.SETTLED): (PresenceState.EMPTY, Course.UNPROVEN),
    (PresenceState.PRESENT, PresenceCue.CHANGE): (PresenceState.MISSING, None),
    (PresenceState.PRESENT, PresenceCue.BARE): (PresenceState.EMPTY, Course.THROUGH),
    (PresenceState.PRESENT, PresenceCue.SETTLED): (PresenceState.EMPTY, Course.THROUGH),
    (PresenceState.MISSING, PresenceCue.CARD): (PresenceState.PRESENT, None),
    (PresenceState.MISSING, PresenceCue.BARE): (PresenceState.EMPTY, Course.THROUGH),
    (PresenceState.MISSING, PresenceCue.SETTLED): (PresenceState.EMPTY, Course.THROUGH),
}

LOOK_EVERY = 0.2  # seconds, while things move; a card is shown for at least twice that
GONE_AFTER = 0.25  # seconds without a card; a hand that turns one over hides it for less
SCENERY_AFTER = 2.0  # seconds, after which a change that is no card is taken for the room
WAKING = 0.5  # seconds in which a camera finds its exposure
PAPER_LEFT = 0.2  # share of a card's paper that must still show, with its index hidden
WHOLE_CARD = 5.0  # index sizes across the frame, from which it can hold a whole card
ALTERED = 0.05  # share of the view that changes when a card in it moves


Probe = Callable[[Snapshot, bool], ProbeResult]  # the frame, and whether to search at every size


class PresenceTracker:
    def __init__(self, probe: Probe) -> None:
        self.state = PresenceState.EMPTY
        self._probe = probe
        self._background: Background | None = None
        self._appearance = Appearance()
        self._indexed: Snapshot | None = None  # the last frame that showed an index
        self._paper: Colour | None = None
        self._most_paper = 0  # cells
        self._looked = self._seen = self._last = -math.inf
        self._shaped = self._blind_start = self._proven = self.stirred = False
        self._scenery: tuple[Appearance, Scene] | None = (
            None  # something like a card that stayed, and what it hides
        )
        self._woken = -math.inf  # until when a change of the whole view is the camera's own

    @property
    def in_pass(self) -> bool:
        return self.state is not PresenceState.EMPTY

    @property
    def undecided_since(self) -> float | None:
        """When a card was last seen that may prove to have gone already."""
        return self._seen if self.state is PresenceState.MISSING else None

    def see(self, frame: Image, time: float, lapsed: bool = False, sensed: bool = False) -> Track | None:
        """`lapsed` says that frames were lost just before this one, `sensed` that the sensor sees a card."""
        small, step, self._last = shrink(frame), time - self._last, time
        if self._background is None:
            self._background = self._first_background(frame, small, time)
        background = self._background
        if self.state is PresenceState.EMPTY and background.unchanged(small, time):
            self.stirred = False
            return None
        change = background.compare(small)
        view = Snapshot(time, frame, small, time, change=change)
        bare = self._appearance.cleared(view) if self.in_pass else not view.opens
        if bare and sensed and self.in_pass and self.stirred and not lapsed:
            self.stirred = False  # one dark frame does not part a card that the sensor still sees
            return None
        self.stirred = not bare
        if not bare and not self._proven and view.uncovers:
            return self._start_again(view)
        cue = PresenceCue.BARE
        if not bare:
            view = self._appearance.add(view)
            cue = self._cue(view, time, step)
        # A lapse does no harm if nothing has moved in it.
        self._appearance.lapsed |= lapsed and (self.in_pass or not bare) and view.time == time
        self.state, course = TRANSITIONS.get((self.state, cue), (self.state, None))
        if self.state is not PresenceState.EMPTY:
            return None
        if bare and self._scenery and change.scene is self._scenery[1]:
            # The old view is back, so what lay on it was not scenery after all.
            self._appearance, self._scenery, course = (
                self._scenery[0] if course is None else self._appearance,
                None,
                course or Course.UNPROVEN,
            )
        if (
            cue is PresenceCue.SETTLED
            and course is Course.UNPROVEN
            and self._scenery is None
            and view.edges >= OPENS
        ):
            self._scenery = (
                (self._appearance, change.scene)
                if view.card_like(0) and self._appearance.started > self._woken
                else None
            )
        if cue is PresenceCue.SETTLED or view.opens or change.cover >= CELLS / 10:
            background.adopt(
                small, self._scenery[1] if self._scenery else None if self._blind_start else change.scene
            )
        else:
            background.follow(small, change, time)
        return self._end(course, view if cue is PresenceCue.SETTLED else None) if course else None

    def finish(self) -> Track | None:
        """The frames have ended."""
        state, self.state = self.state, PresenceState.EMPTY
        if state is PresenceState.STIRRED and all(view.edges < OPENS for view in self._appearance.views):
            self._appearance = Appearance()  # only the light has changed
        return (
            None
            if state is PresenceState.EMPTY
            else self._end(Course.UNPROVEN if state is PresenceState.STIRRED else Course.THROUGH, None)
        )

    def _start_again(self, view: Snapshot) -> Track | None:
        """The first frame, taken for the background, held part of a card that has now gone."""
        self._appearance.add(view)
        self._background, self.state, self._proven = Background(view.small), PresenceState.EMPTY, True
        return self._end(Course.THROUGH, None)

    def _first_background(self, frame: Image, small: Image, time: float) -> Background:
        """The first frame, unless it shows an index. Then everything is new, until the card has gone."""
        background, self._woken = Background(small), time + WAKING
        if not is_plain(small):
            unknown = Background(0 * small)
            if self._probe(Snapshot(time, frame, small, time, change=unknown.compare(small)), True).indices:
                self._blind_start, self._looked = True, -math.inf
                return unknown
        return background

    def _end(self, course: Course, scenery: Snapshot | None) -> Track | None:
        appearance, self._appearance = self._appearance, Appearance()
        self._proven |= self._indexed is not None
        hidden, self._scenery = (self._scenery, None) if self._indexed else (None, self._scenery)
        self._indexed, self._paper, self._most_paper = None, None, 0
        self._shaped = self._blind_start = False
        track = appearance.track(course, scenery)
        return replace(track, count=CardCount.MORE) if track and hidden else track

    def _cue(self, view: Snapshot, time: float, step: float) -> PresenceCue:
        appearance, paper = self._appearance, self._paper_left(view)
        if self.state is PresenceState.EMPTY and not self._blind_start:
            self._looked = time - min(step, LOOK_EVERY)
        lost = (
            self.state is PresenceState.PRESENT
            and self._paper is not None
            and paper < PAPER_LEFT * self._most_paper
        )
        # The longer nothing moves, the less a fresh look can add.
        due = time - self._looked >= LOOK_EVERY + (time - appearance.moved) / 2 - 1e-6
        if view.finding is None and (due or lost):
            self._look(view, time)
        if self._shows_card(view, paper):
            self._seen = time
            return PresenceCue.CARD
        if self.state in (PresenceState.PRESENT, PresenceState.MISSING):
            return (
                PresenceCue.SETTLED
                if time - self._seen >= GONE_AFTER or is_plain(view.small)
                else PresenceCue.CHANGE
            )
        self._seen = -math.inf
        return PresenceCue.SETTLED if time - appearance.started >= SCENERY_AFTER else PresenceCue.CHANGE

    def _look(self, view: Snapshot, time: float) -> None:
        finding = view.finding = self._probe(view, self._paper is None and view.card_like(0))
        self._looked, self._shaped = (
            time,
            not finding.indices and view.cover < FILLS * CELLS and view.card_like(finding.printed),
        )
        if finding.indices:
            self._indexed, self._paper = view, finding.paper
            self._most_paper = max(self._most_paper, self._paper_left(view))

    def _paper_left(self, view: Snapshot) -> int:
        return cv2.countNonZero(cv2.min(alike(view.small, self._paper), view.mask)) if self._paper else 0

    def _shows_card(self, view: Snapshot, paper: int) -> bool:
        finding, indexed = view.finding, self._indexed
        if indexed is None or indexed.finding is None:
            return self._shaped
        if finding and finding.indices:
            return True
        assert view.image is not None
        if finding is None:
            return self.state is PresenceState.PRESENT
        roomy = min(view.image.shape[:2]) > WHOLE_CARD * indexed.finding.indices[0].size
        unprinted = finding.printed < PRINTED or self._blind_start
        if roomy and unprinted and share_changed(view.small, indexed.small) > ALTERED:
            # A white wall or a bare light box may pass for paper, so there must be print or a card's outline.
            return bool(view.outlines) and not self._blind_start
        return (
            paper >= max(OPENS / 2, PAPER_LEFT * self._most_paper)
            or (paper >= view.cover / 2)
            or bool(view.outlines)
        )
