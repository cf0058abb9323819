"""The slide tracker's states, and the cues that lead from one to another."""

from enum import StrEnum

from smartshoe_vision.tracking.track import Course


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
    FALSE_TAIL = "paper behind the tail"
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
    (SlideState.LEAVING, SlideCue.FALSE_TAIL): (SlideState.COVERED, None),
    (SlideState.LEAVING, SlideCue.PAPER): (SlideState.COVERED, None),
    (SlideState.LEAVING, SlideCue.OUT_FAR): (SlideState.CLEAR, Course.THROUGH),
    (SlideState.LEAVING, SlideCue.VANISHED): (SlideState.CLEAR, Course.BROKEN),
}
WAITING = SlideState.CLEAR, SlideState.GLIMPSED, SlideState.FILLED  # no pass is open
