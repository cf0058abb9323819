"""Reading single pictures with a calibration and a learned deck."""

from dataclasses import replace

import cv2

from smartshoe_vision.media.sizing import halved
from smartshoe_vision.reader import Reader
from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.deck import Deck
from smartshoe_vision.recognition.detector import Sighting
from smartshoe_vision.recognition.index import rectify, to_grey
from smartshoe_vision.recognition.suit import doubted
from smartshoe_vision.tracking.rig import Calibration


class StillReader(Reader):
    def __init__(
        self, language: str | None = None, calibration: Calibration | None = None, deck: Deck | None = None
    ) -> None:
        super().__init__(language)
        self.calibration, self.deck = calibration, deck
        self.foreign = False  # the last picture's print was not the learned deck's

    def view(self, image: Image) -> Image:
        """The part of a picture that is read, the right way round."""
        if self.calibration is None:
            return image
        part, halvings = self.calibration.fit(image)
        view = halved(image[part], halvings)
        return cv2.flip(view, 1) if self.calibration.mirror else view

    def look(self, image: Image) -> tuple[list[Sighting], float]:
        view = self.view(image)
        sightings, printed = super().look(view)
        if self.deck is None:
            return sightings, printed
        grey = to_grey(view)
        opinions = [
            self.deck.review(rectify(grey, one.index), one.judgement, self.language) for one in sightings
        ]
        read = [opinion for opinion in opinions if opinion.judgement.card]
        self.foreign = bool(read) and all(opinion.foreign for opinion in read)
        reviewed = [
            replace(one, judgement=doubted(opinion.judgement, view, one.index))
            for one, opinion in zip(sightings, opinions, strict=True)
        ]
        return sorted(reviewed, key=lambda one: -one.judgement.strength), printed
