"""The ways in which a frame can show that a pass is over.

Ending a pass too soon deals one card twice, and too late makes two cards one. The second is caught
afterwards, as `unsure`, so each rule here errs that way.
"""

import cv2

from smartshoe_vision.recognition.detector import Reach
from smartshoe_vision.tracking.background import (
    CELLS,
    NOISE,
    OPENS,
    Change,
    Scene,
    brightest,
    is_plain,
    share_changed,
)
from smartshoe_vision.tracking.pass_reader import PassReader
from smartshoe_vision.tracking.passes import SLIDE_STEP, Pass, Shot
from smartshoe_vision.tracking.shapes import paper_cells
from smartshoe_vision.tracking.travel import sliding_in

GONE_AFTER = 0.25  # seconds without a card, when the background itself has not come back
_FEW = OPENS - 4  # cells; fewer than open a pass, so that an edge that wavers does not


def cleared(pass_: Pass, shot: Shot, change: Change) -> bool:
    """The background is back, though perhaps in another light."""
    if change.cover < _FEW:
        return True
    if change.cover < max(OPENS, 0.05 * pass_.peak):
        # A crumb stays where it is; the last sliver of a card moves on.
        return pass_.step > SLIDE_STEP or cv2.norm(shot.thumb, pass_.shots[-1].thumb, cv2.NORM_INF) <= NOISE
    few = max(_FEW, 0.02 * pass_.peak)
    faint = change.stronger_than(0.5 * pass_.contrast) < few
    return faint and shot.edges < max(few, 0.15 * pass_.fullest().edges)


def barer(shot: Shot, scene: Scene) -> bool:
    """The first frame, taken for the background, must have held part of a card that has now gone."""
    level, before = cv2.mean(brightest(shot.thumb))[0], brightest(scene.thumb)
    palest = float(before.max())
    if level > min(0.45 * palest, cv2.mean(before)[0]) and shot.cover > 0.5 * CELLS:
        return False
    return is_plain(shot.thumb) and (level < 0.22 * palest or not is_plain(scene.thumb))


def vanished(pass_reader: PassReader, shot: Shot) -> bool:
    """A card was there in one frame and is gone in the next, leaving a view not seen before."""
    pass_ = pass_reader.pass_
    if len(pass_.shots) < 2 or pass_.shots[-1] is not shot:
        return False
    before = pass_.shots[-2]
    bare = not shot.still and is_plain(shot.thumb) and not is_plain(before.thumb)
    if (not bare and share_changed(shot.thumb, before.thumb) < 0.2) or sliding_in(pass_):
        return False
    if not before.looked:
        pass_reader.watch(before, Reach.NEAR)
    if pass_reader.indexed is not before or pass_reader.paper is None:
        return False
    look = pass_reader.watch(shot, Reach.NEAR)
    if look.hinted:
        return False
    left, had, printed = pass_reader.paper_left(shot), pass_reader.paper_left(before), look.printed >= 0.5
    lost = left < (0.2 if printed else 0.6) * had
    if not pass_reader.whole_card:
        return lost and not (shot.scene is not None and _sliver(left, shot))
    stayed = cv2.min(paper_cells(shot.thumb, pass_reader.paper), paper_cells(before.thumb, pass_reader.paper))
    return lost or bare or (not printed and cv2.countNonZero(cv2.min(stayed, before.mask)) < 0.2 * had)


def paper_gone(pass_reader: PassReader, shot: Shot) -> bool:
    """A card that was read has been away for a while, though the background has not come back."""
    left, peak, indexed = pass_reader.paper_left(shot), pass_reader.paper_peak, pass_reader.indexed
    assert indexed is not None
    gone = left < 0.2 * peak and not _sliver(left, shot)
    if shot.scene is None and pass_reader.whole_card:
        # A white wall may pass for paper, so here the index itself has to keep showing.
        gone |= share_changed(shot.thumb, indexed.thumb) > 0.05 and pass_reader.looked > indexed.time
    away = pass_reader.away(shot.time, gone)
    if not gone or (left > 0.03 * peak and away + pass_reader.pass_.step < GONE_AFTER):
        return False
    if not shot.looked:
        pass_reader.watch(shot, Reach.NEAR)  # the light may only have changed its colour
    return pass_reader.indexed is not shot


def _sliver(paper: int, shot: Shot) -> bool:
    """What little has changed is paper: the last of a card on its way out."""
    return paper >= max(_FEW, 0.5 * shot.cover)


def beam_parts(pass_: Pass, shot: Shot, fell: float) -> bool:
    """A second break of the beam is a second card, unless the camera sees one card wavering there."""
    if pass_.peak < OPENS:
        return True
    before = next((one for one in reversed(pass_.shots) if one.time < fell), pass_.shots[0])
    return not sliding_in(pass_) and any(
        share_changed(one.thumb, before.thumb) > 0.02 for one in (*pass_.shots, shot) if one.time >= fell
    )


def remains(pass_: Pass, left: Shot, after: Shot) -> bool:
    """A pass was only the rest of the one given up at `left`, or the hand that took that card away."""
    if left.scene is None:
        soon = pass_.started - left.time <= max(GONE_AFTER, 1.5 * pass_.step)
        return soon and after.scene is not pass_.shots[0].scene
    return after.scene is left.scene and pass_.peak <= 2.2 * left.cover
