"""The ways in which a frame can show that a pass is over.

Ending a pass too soon deals one card twice, and too late makes two cards one. The second is caught
afterwards, as `unsure`, so each rule here errs that way.
"""

import cv2

from smartshoe_vision.backdrop import CELLS, NOISE, OPENS, Change, Scene, brightest, is_plain, share_changed
from smartshoe_vision.inquiry import Inquiry
from smartshoe_vision.passes import SLIDE_STEP, Pass, Shot
from smartshoe_vision.shapes import paper_cells
from smartshoe_vision.sight import Reach
from smartshoe_vision.travel import sliding_in

GONE_AFTER = 0.25  # seconds without a card, when the backdrop itself has not come back
_FEW = OPENS - 4  # cells; fewer than open a pass, so that an edge that wavers does not


def cleared(card: Pass, shot: Shot, change: Change) -> bool:
    """The backdrop is back, though perhaps in another light."""
    if change.cover < _FEW:
        return True
    if change.cover < max(OPENS, 0.05 * card.peak):
        # A crumb stays where it is; the last sliver of a card moves on.
        return card.step > SLIDE_STEP or cv2.norm(shot.thumb, card.shots[-1].thumb, cv2.NORM_INF) <= NOISE
    few = max(_FEW, 0.02 * card.peak)
    faint = change.stronger_than(0.5 * card.contrast) < few
    return faint and shot.edges < max(few, 0.15 * card.fullest().edges)


def barer(shot: Shot, scene: Scene) -> bool:
    """The first frame, taken for the backdrop, must have held part of a card that has now gone."""
    level, before = cv2.mean(brightest(shot.thumb))[0], brightest(scene.thumb)
    palest = float(before.max())
    if level > min(0.45 * palest, cv2.mean(before)[0]) and shot.cover > 0.5 * CELLS:
        return False
    return is_plain(shot.thumb) and (level < 0.22 * palest or not is_plain(scene.thumb))


def vanished(inquiry: Inquiry, shot: Shot) -> bool:
    """A card was there in one frame and is gone in the next, leaving a view not seen before."""
    card = inquiry.card
    if len(card.shots) < 2 or card.shots[-1] is not shot:
        return False
    before = card.shots[-2]
    bare = not shot.still and is_plain(shot.thumb) and not is_plain(before.thumb)
    if (not bare and share_changed(shot.thumb, before.thumb) < 0.2) or sliding_in(card):
        return False
    if not before.looked:
        inquiry.watch(before, Reach.NEAR)
    if inquiry.indexed is not before or inquiry.paper is None:
        return False
    look = inquiry.watch(shot, Reach.NEAR)
    if look.hinted:
        return False
    left, had, printed = inquiry.paper_left(shot), inquiry.paper_left(before), look.printed >= 0.5
    lost = left < (0.2 if printed else 0.6) * had
    if not inquiry.whole_card:
        return lost and not (shot.scene is not None and _sliver(left, shot))
    stayed = cv2.min(paper_cells(shot.thumb, inquiry.paper), paper_cells(before.thumb, inquiry.paper))
    return lost or bare or (not printed and cv2.countNonZero(cv2.min(stayed, before.mask)) < 0.2 * had)


def paper_gone(inquiry: Inquiry, shot: Shot) -> bool:
    """A card that was read has been away for a while, though the backdrop has not come back."""
    left, peak, indexed = inquiry.paper_left(shot), inquiry.paper_peak, inquiry.indexed
    assert indexed is not None
    gone = left < 0.2 * peak and not _sliver(left, shot)
    if shot.scene is None and inquiry.whole_card:
        # A white wall may pass for paper, so here the index itself has to keep showing.
        gone |= share_changed(shot.thumb, indexed.thumb) > 0.05 and inquiry.looked > indexed.time
    away = inquiry.away(shot.time, gone)
    if not gone or (left > 0.03 * peak and away + inquiry.card.step < GONE_AFTER):
        return False
    if not shot.looked:
        inquiry.watch(shot, Reach.NEAR)  # the light may only have changed its colour
    return inquiry.indexed is not shot


def _sliver(paper: int, shot: Shot) -> bool:
    """What little has changed is paper: the last of a card on its way out."""
    return paper >= max(_FEW, 0.5 * shot.cover)


def beam_parts(card: Pass, shot: Shot, fell: float) -> bool:
    """A second break of the beam is a second card, unless the camera sees one card wavering there."""
    if card.peak < OPENS:
        return True
    before = next((one for one in reversed(card.shots) if one.time < fell), card.shots[0])
    return not sliding_in(card) and any(
        share_changed(one.thumb, before.thumb) > 0.02 for one in (*card.shots, shot) if one.time >= fell
    )


def remains(card: Pass, left: Shot, after: Shot) -> bool:
    """A pass was only the rest of the one given up at `left`, or the hand that took that card away."""
    if left.scene is None:
        soon = card.started - left.time <= max(GONE_AFTER, 1.5 * card.step)
        return soon and after.scene is not card.shots[0].scene
    return after.scene is left.scene and card.peak <= 2.2 * left.cover
