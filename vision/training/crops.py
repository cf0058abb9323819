"""Labelled crops for the two readers."""

import math
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import CROP_CENTRE, CROP_HEIGHT, CROP_SIZE, CROP_WIDTH, Floats, Index
from training.camera import FINE, CameraModel
from training.cards import OTHER_GLYPH, OTHER_SUIT, Press, PrintedCard, PrintedIndex
from training.stock import Stock

UNKNOWN = -1  # a label that takes no part in the loss
CropLabel = tuple[float, ...]  # glyph, suit, 1 if the correction counts, and the correction's four numbers
Matrix = NDArray[np.float64]

_CENTRED = Index(*CROP_CENTRE, 0, CROP_SIZE)
_FINE_SHAPE = CROP_HEIGHT * FINE, CROP_WIDTH * FINE
_FROM_FINE = np.array([[1 / FINE, 0, 0.5 / FINE - 0.5], [0, 1 / FINE, 0.5 / FINE - 0.5], [0, 0, 1]])
_FINE_GRID = np.indices(_FINE_SHAPE, np.float32)[::-1].transpose(1, 2, 0).copy()
_GRID = np.indices((CROP_HEIGHT, CROP_WIDTH), np.float32)[::-1].transpose(1, 2, 0).copy()


def render_crops(stock: Stock, count: int, seed: int) -> tuple[Image, Floats]:
    rng = Random(seed)
    press, cropper = Press(stock, rng), Cropper(rng)
    pictures = np.empty((count, CROP_HEIGHT, CROP_WIDTH), np.uint8)
    labels = np.empty((count, 7), np.float32)
    done = 0
    while done < count:
        card = press.card()
        samples = [cropper.index(card, mark) for mark in card.marks * 2]
        samples += [cropper.junk(card) for _ in range(1 if card.marks else 3)]
        for picture, label in samples[: count - done]:
            pictures[done], labels[done] = picture, label
            done += 1
    return pictures, labels


def square(matrix: Matrix) -> Matrix:
    return np.vstack([matrix, [0, 0, 1]])


def lay(card: PrintedCard, to_card: Matrix, scene: Image) -> Image:
    """Draw a card over a scene, and return where it lies."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    drawn = cv2.warpAffine(card.picture, to_card[:2], scene.shape[::-1], flags=flags)
    covered: Image = drawn > 0
    np.copyto(scene, drawn, where=covered)
    return covered


class Cropper:
    def __init__(self, rng: Random) -> None:
        self.rng, self.u, self.camera = rng, rng.uniform, CameraModel(rng)

    def index(self, card: PrintedCard, mark: PrintedIndex) -> tuple[Image, CropLabel]:
        rng, u = self.rng, self.u
        spread = 1.0 if rng.random() < 0.7 else 2.6  # as centred, or as the finder leaves it
        correction = [spread * max(-2, min(2, rng.gauss(0, 1))) * s for s in (0.035, 0.035, 0.05, 0.05)]
        tilt = 0.08 if rng.random() < 0.7 else 0.22  # perspective and rolling shutter
        askew = np.array([[math.exp(rng.gauss(0, tilt)), rng.gauss(0, 0.03)], [rng.gauss(0, tilt * 0.8), 1]])
        if rng.random() < 0.15:  # a sideways shear turns the index, so the crop sees its rows climb
            askew[1, 0] = u(-0.45, 0.45)
        centre = np.array(CROP_CENTRE)
        to_crop = square(_CENTRED.moved(*correction).crop_to_picture())
        to_crop = to_crop @ square(np.column_stack([askew, centre - askew @ centre]))
        scene = self._scene(card, square(mark.index.crop_to_picture()) @ np.linalg.inv(to_crop))
        glyph, suit, placed = mark.glyph, mark.suit, mark.suit != OTHER_SUIT
        fate = rng.random()
        if fate < 0.012:
            return self.camera.shoot(scene, CROP_SIZE, smear=u(0.7, 1.3)), (
                OTHER_GLYPH,
                UNKNOWN,
                0,
                0,
                0,
                0,
                0,
            )
        if fate > 0.32:
            return self.camera.shoot(scene, CROP_SIZE), (glyph, suit, placed, *correction)

        inks = [
            (ink * CROP_SIZE + centre) @ to_crop[:2, :2].T + to_crop[:2, 2]
            for ink in (mark.rank_ink, mark.suit_ink)
        ]
        if fate > 0.22:
            return self._framed(self.camera.shoot(scene, CROP_SIZE), inks), (glyph, suit, placed, *correction)

        # The picture's edge, a finger or another card comes close, or hides too much to tell.
        angle = u(0, math.tau) if rng.random() < 0.4 else rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.06)
        normal = np.array([math.cos(angle), math.sin(angle)], np.float32)
        rank, pip = (ink @ normal for ink in inks)
        if fate > 0.1:
            edge = _closest_edge(rank, pip) + u(0, 2.4) ** 2
        elif normal[1] > 0.7:
            edge, glyph, suit = pip.min() + np.ptp(pip) * u(-0.4, 0.25), OTHER_GLYPH, OTHER_SUIT
        else:
            edge, glyph, suit = rank.max() - np.ptp(rank) * u(0.33, 0.75), OTHER_GLYPH, UNKNOWN
        return self._hidden(scene, normal, float(edge)), (glyph, suit, placed, *correction)

    def junk(self, card: PrintedCard) -> tuple[Image, CropLabel]:
        """Anything else that a finder might offer: a pair of pips, an index upside down, art, an edge."""
        rng, u = self.rng, self.u
        height, width = card.picture.shape
        while True:
            kind = rng.random()
            if kind < 0.45 and len(card.blobs) > 4:
                x, y = rng.choice(card.blobs)
                x2, y2 = rng.choice(sorted(card.blobs, key=lambda b: math.dist(b, (x, y)))[1:4])
                index = Index((x + x2) / 2, (y + y2) / 2, x2 - x + 0.1, y2 - y)
                index = index.moved(*(rng.gauss(0, 0.08) for _ in range(4)))
            elif kind < 0.65 and card.marks:
                turn = rng.choice((math.pi, math.pi, u(0.9, 5.4)))
                index = rng.choice(card.marks).index.moved(u(-0.1, 0.1), u(-0.1, 0.1), u(-0.2, 0.2), turn)
                if rng.random() < 0.4:  # the rank alone, upside down, with the card's edge for a suit
                    index = index.moved(down=u(0.8, 1.1))
            elif kind < 0.8 and card.marks:  # the foot of a rank, or a whole index, taken for a rank
                index = rng.choice(card.marks).index
                if rng.random() < 0.5:
                    index = index.moved(0, u(0.05, 0.3), u(-0.7, -0.5), u(-0.2, 0.2))
                else:
                    index = index.moved(grow=u(0.6, 1.1), turn=u(-0.9, 0.9)).moved(down=u(0.3, 0.5))
            else:
                index = Index(u(0, width), u(0, height), 0, 40).moved(0, 0, u(-1, 0.8), u(0, math.tau))
            if index.size > 10 and not any(near(index, mark.index) for mark in card.marks):
                break
        scene = self._scene(card, square(index.crop_to_picture()))
        return self.camera.shoot(scene, CROP_SIZE), (OTHER_GLYPH, UNKNOWN, 0, 0, 0, 0, 0)

    def _scene(self, card: PrintedCard, to_card: Matrix) -> Image:
        scene = self.camera.backdrop(_FINE_SHAPE)
        if self.rng.random() < 0.15:  # on another card, or a white table
            scene[:] = self.rng.randint(200, 255)
        lay(card, to_card @ _FROM_FINE, scene)
        return scene

    def _framed(self, picture: Image, inks: list[Matrix]) -> Image:
        """As from a lens so close that the index fills the picture."""
        right, bottom, left, top = (
            sign * round(_closest_edge(*(sign * ink[:, axis] for ink in inks)) + self.u(0, 3) ** 2)
            for sign in (1, -1)
            for axis in (0, 1)
        )
        rows = np.arange(CROP_HEIGHT).clip(top, bottom)
        return picture.take(rows, 0).take(np.arange(CROP_WIDTH).clip(left, right), 1)

    def _hidden(self, scene: Image, normal: Floats, edge: float) -> Image:
        rng, u = self.rng, self.u
        if rng.random() < 0.5:  # the picture ends here, and its last pixels repeat
            source = _GRID - (_GRID @ normal - edge).clip(0)[..., None] * normal
            picture = self.camera.shoot(scene, CROP_SIZE)
            return cv2.remap(
                picture, source[..., 0], source[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
        beyond = _FINE_GRID @ normal - edge * FINE
        cover = self.camera.backdrop(_FINE_SHAPE).astype(np.float32)
        if rng.random() < 0.35:  # a card, with a thin shadow
            cover = 255 - (3 - beyond).clip(0, 1) * u(50, 160)
        share = (beyond / u(1, 4)).clip(0, 1)
        return self.camera.shoot((scene + (cover - scene) * share).astype(np.uint8), CROP_SIZE)


def _closest_edge(rank: Matrix, suit: Matrix) -> float:
    """How far in an edge may come, along some axis, and leave the index readable."""
    return float(max(rank.max() - np.ptp(rank) * 0.14, suit.max() - np.ptp(suit) * 0.45))


def near(index: Index, true: Index) -> bool:
    """Whether a crop there would still show the true index well enough to be called by its name."""
    return (
        index.distance(true) < 0.55 * true.size
        and index.alignment(true) > 0.7
        and 0.62 < index.size / true.size < 1.8
    )
