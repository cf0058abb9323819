"""How cards come at this camera, and so what an unread change in its view is likely to have been."""

import cv2

from smartshoe_vision.tracking.background import CELLS, OPENS, STRONG, brightest, is_plain
from smartshoe_vision.tracking.pass_reader import PassReader
from smartshoe_vision.tracking.passes import Pass, Shot
from smartshoe_vision.tracking.rig import Calibration
from smartshoe_vision.tracking.shapes import card_shaped
from smartshoe_vision.tracking.travel import Course


class CardPrior:
    """Known from a calibration, or else picked up from the cards read so far."""

    def __init__(self, calibration: Calibration | None) -> None:
        self.side = calibration.comes_from if calibration else None
        self.window = None if calibration is None else self.side is not None  # None: not known
        self.slides = bool(self.window)
        self._cover = 0.0  # cells that a card usually covers

    def note(self, pass_: Pass, course: Course) -> None:
        self.slides = bool(self.window) or course.slid
        self._cover = min(pass_.peak, 1.2 * (self._cover or pass_.peak))

    def large_enough(self, cover: int) -> bool:
        return cover >= max(0.02 * CELLS, 0.25 * self._cover)

    def card_like(self, shot: Shot, printed: float) -> bool:
        """Whether an unread change could be a card: a joker, a back, a blank or a smear."""
        if not self.large_enough(shot.cover):
            return False
        if shot.scene is not None and shot.edges < OPENS:
            # Either the light, or something blank that hides the whole view.
            apart = cv2.mean(brightest(cv2.absdiff(shot.thumb, shot.scene.thumb)))[0]
            return shot.cover >= 0.6 * CELLS and apart >= 1.5 * STRONG and is_plain(shot.thumb)
        if self.slides:
            return shot.cover >= 0.35 * (self._cover or 0.7 * CELLS)
        return shot.cover >= 0.6 * CELLS or card_shaped(shot, printed >= 0.5)

    def was_card(self, pass_reader: PassReader, course: Course) -> bool:
        """Whether a pass in which no index showed must still be answered for."""
        if course.slid and course.came and course.left and course.came != course.left:
            return True
        printed = pass_reader.votes.printed
        return pass_reader.card_like or any(
            self.card_like(shot, printed) for shot in pass_reader.pass_.spread()
        )
