"""The virtual shoe's own deck, drawn from strokes and curves so that it needs no font."""

import re
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from smartshoe_vision.readings import Image

WIDTH, HEIGHT, CORNER = 63.0, 88.0, 3.2  # millimetres
Ink = tuple[int, int, int]
Points = NDArray[Any]

_PAPER, _BLACK, _RED = (240, 247, 250), (34, 28, 26), (44, 30, 200)
_BLUE, _GOLD, _SKIN, _CUT_CARD = (140, 74, 32), (60, 180, 232), (196, 220, 246), (40, 200, 245)

# Paths in SVG's notation (M, L and C). Ranks are strokes in a 60 x 100 box, suits fills in 100 x 100.
_RANKS = {
    "A": "M8 100L30 0L52 100M16 70L44 70M-2 100L18 100M42 100L62 100",
    "2": "M5 24C5 -8 55 -8 55 26C55 52 5 66 5 100L56 100L56 86",
    "3": "M6 12L6 0L54 0L26 39C66 34 66 100 29 100C16 100 7 94 4 82",
    "4": "M44 100L44 0L0 70L60 70M32 100L56 100",
    "5": "M52 0L10 0L7 45C28 26 56 38 56 67C56 106 12 108 4 82",
    "6": "M49 6C22 -12 4 14 4 62C4 112 56 110 56 68C56 30 10 30 5 62",
    "7": "M4 14L4 0L56 0C36 32 24 62 23 100",
    "8": "M30 45C0 45 0 0 30 0C60 0 60 45 30 45C-5 45 -5 100 30 100C65 100 65 45 30 45",
    "9": "M11 94C38 112 56 86 56 38C56 -12 4 -10 4 32C4 70 50 70 55 38",
    "T": "M-4 0L-4 100M43 0C26 0 21 14 21 34L21 66C21 86 26 100 43 100"
    "C60 100 65 86 65 66L65 34C65 14 60 0 43 0",
    "J": "M28 0L58 0M43 0L43 72C43 110 3 108 3 74",
    "Q": "M30 0C10 0 4 14 4 34L4 62C4 82 10 96 30 96C50 96 56 82 56 62L56 34C56 14 50 0 30 0"
    "M24 68C40 70 42 104 63 104",
    "K": "M10 0L10 100M0 0L21 0M0 100L21 100M52 0L10 60M26 40L53 100M40 0L61 0M41 100L63 100",
}
_SUITS = {
    "S": "M50 0C38 22 4 40 4 62C4 84 34 88 46 70C45 86 41 94 33 100L67 100C59 94 55 86 54 70"
    "C66 88 96 84 96 62C96 40 62 22 50 0",
    "H": "M50 100C38 74 3 52 3 26C3 -6 44 -8 50 24C56 -8 97 -6 97 26C97 52 62 74 50 100",
    "D": "M50 -2C38 18 24 35 9 50C24 65 38 82 50 102C62 82 76 65 91 50C76 35 62 18 50 -2",
    "C": "M50 0C26 0 21 28 39 43C20 30 1 42 1 60C1 84 34 88 46 64C46 84 42 94 33 100L67 100"
    "C58 94 54 84 54 64C66 88 99 84 99 60C99 42 80 30 61 43C79 28 74 0 50 0",
}
# Pips of the upper half and the middle row, as (column, row) from -1 to 1. The lower half is turned.
_TOP = [(-1.0, -1.0), (1.0, -1.0)]
_FOUR_ROWS = [*_TOP, (-1.0, -1 / 3), (1.0, -1 / 3)]
_PIPS: dict[str, tuple[Sequence[tuple[float, float]], Sequence[tuple[float, float]]]] = {
    "2": ([(0, -1)], []),
    "3": ([(0, -1)], [(0, 0)]),
    "4": (_TOP, []),
    "5": (_TOP, [(0, 0)]),
    "6": (_TOP, [(-1, 0), (1, 0)]),
    "7": (_TOP, [(-1, 0), (1, 0), (0, -0.5)]),
    "8": ([*_TOP, (0, -0.5)], [(-1, 0), (1, 0)]),
    "9": (_FOUR_ROWS, [(0, 0)]),
    "T": ([*_FOUR_ROWS, (0, -2 / 3)], []),
}
_HATS = {
    "K": "M26 19L24 10.5L28.5 14.5L30 10L33 14L36 10L37.5 14.5L42 10.5L40 19",
    "Q": "M26.5 19L25.5 13C28 16 31 15 33 11C35 15 38 16 40.5 13L39.5 19",
    "J": "M26 19C22 12 34 10 43 13C43 16 41 17 40 19",
}


def _outlines(path: str) -> list[Points]:
    lines: list[list[Points]] = []
    t = np.linspace(0, 1, 14)[1:, None]
    for letter, numbers in re.findall(r"([MLC])([^MLC]+)", path):
        points = np.array(numbers.split(), float).reshape(-1, 2)
        if letter == "M":
            lines.append([])
        if letter == "C":
            a, (b, c, d) = lines[-1][-1][-1], points
            points = (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
        lines[-1].append(points)
    return [np.vstack(line) for line in lines]


class _Pen:
    """Draws in millimetres."""

    def __init__(self, image: Image, scale: float) -> None:
        self.image, self.scale = image, scale

    def _pixels(self, lines: list[Points]) -> list[Points]:
        return [np.round(line * self.scale * 16).astype(np.int32) for line in lines]

    def stroke(self, lines: list[Points], colour: Ink, width: float, closed: bool = False) -> None:
        thickness = max(1, round(width * self.scale) - 1)
        cv2.polylines(self.image, self._pixels(lines), closed, colour, thickness, cv2.LINE_AA, 4)

    def fill(self, lines: list[Points], colour: Ink) -> None:
        cv2.fillPoly(self.image, self._pixels(lines), colour, cv2.LINE_AA, 4)

    def shape(self, path: str, colour: Ink) -> None:
        self.fill(_outlines(path), colour)
        self.stroke(_outlines(path), _BLACK, 0.2, closed=True)

    def pip(self, suit: str, x: float, y: float, height: float, colour: Ink) -> None:
        self.fill(
            [(line - 50) * (0.009 * height, 0.01 * height) + (x, y) for line in _outlines(_SUITS[suit])],
            colour,
        )


def _court(pen: _Pen, rank: str, suit: str, ink: Ink) -> None:
    robe, trim = (_RED, _BLUE) if (ink == _RED) == (rank != "Q") else (_BLUE, _RED)
    pen.shape("M26 19C22 26 22 30 25 33L41 33C44 30 44 26 40 19", _BLACK if rank == "J" else _GOLD)
    pen.shape("M13 44C14 35 22 32 28 30L38 30C44 32 50 35 51 44", robe)
    pen.shape("M27 31L33 44L39 31", _PAPER)
    pen.shape("M24 31.6L29 44L32 44L27 30.4", _GOLD)
    pen.shape("M42 31.8L37 44L34 44L39 30.4", _GOLD)
    pen.shape("M28 19C27 26 29 31 33 31C37 31 39 26 38 19", _SKIN)
    if rank == "K":
        pen.shape("M28.2 26C29 31 31 34 33 35C35 34 37 31 37.8 26C35 29.5 31 29.5 28.2 26", _PAPER)
    pen.shape(_HATS[rank], trim if rank == "J" else _GOLD)
    pen.shape("M26 18L40 18L40 19.8L26 19.8", robe)
    pen.stroke(_outlines("M29.5 22.4L31.7 22.4M34.3 22.4L36.5 22.4M33 23L32.3 25.6L33.4 25.6"), _BLACK, 0.3)
    pen.stroke(_outlines("M31.6 27.4C32.5 28 33.5 28 34.4 27.4"), _RED, 0.35)
    pen.shape("M46 44L46 19L47 15.5L48 19L48 44", _PAPER if rank == "K" else trim)
    for x, y in ((17, 41.5), (20, 38), (23, 41.5), (43, 38), (41.5, 41.5)):
        pen.pip("D", x, y, 2.6, _GOLD)
    pen.pip(suit, 17.2, 16, 9, ink)
    pen.stroke(_outlines("M11.5 44L11.5 9L51.5 9L51.5 44"), _BLUE, 0.3)


def draw_blank(colour: Ink, scale: float = 8.0) -> Image:
    image = np.empty((2 * round(HEIGHT * scale / 2), round(WIDTH * scale), 3), np.uint8)
    return cv2.rectangle(image, (0, 0), image.shape[1::-1], colour, -1)


def draw_back(ink: Ink, border: float, scale: float = 8.0) -> Image:
    """A dark lattice, within a white `border` of so many millimetres."""
    image = draw_blank(ink, scale)
    pale = (ink[0] // 2 + 60, ink[1] // 2 + 60, ink[2] // 2 + 60)
    lines = [np.array([(x, 0), (x + way * HEIGHT, HEIGHT)]) for x in range(-90, 150, 5) for way in (-1, 1)]
    _Pen(image, scale).stroke(lines, pale, 0.3)
    if border:
        cv2.rectangle(image, (0, 0), image.shape[1::-1], _PAPER, round(2 * border * scale))
    return image


def draw_card(card: str | None, scale: float = 8.0) -> Image:
    """A card's face, such as "QH", at `scale` pixels to the millimetre. None is a blank cut card."""
    image = draw_blank(_PAPER if card else _CUT_CARD, scale)
    if card is None:
        return image
    rank, suit = card[0], card[1]
    pen, ink = _Pen(image, scale), _RED if suit in "HD" else _BLACK
    pen.stroke([line * (0.07, 0.075) + (3.6, 5.0) for line in _outlines(_RANKS[rank])], ink, 1.05)
    pen.pip(suit, 5.7, 17.4, 5.8, ink)
    if rank in _HATS:
        _court(pen, rank, suit, ink)
    paired, single = _PIPS.get(rank, ([], []))
    for column, row in paired:
        pen.pip(suit, WIDTH / 2 + 13 * column, HEIGHT / 2 + 26 * row, 13, ink)
    half = len(image) // 2
    image[half:] = cv2.flip(image[:half], -1)
    for column, row in single:
        pen.pip(suit, WIDTH / 2 + 13 * column, HEIGHT / 2 + 26 * row, 13, ink)
    if rank == "A":
        pen.pip(suit, WIDTH / 2, HEIGHT / 2, 30 if suit == "S" else 18, ink)
    return image


def card_shape(face: Image) -> Image:
    """A mask of the card's outline, with its rounded corners."""
    height, width = face.shape[:2]
    radius = round(CORNER * width / WIDTH)
    mask = np.zeros((height, width), np.uint8)
    mask[radius:-radius] = mask[:, radius:-radius] = 255
    for x in (radius, width - 1 - radius):
        for y in (radius, height - 1 - radius):
            cv2.circle(mask, (x, y), radius, (255,), -1, cv2.LINE_AA)
    return mask


def smudge(face: Image) -> Image:
    """The same card with both indices rubbed past reading."""
    scale = face.shape[1] / WIDTH
    rubbed = face.copy()
    for view in (rubbed, rubbed[::-1, ::-1]):
        corner = view[: round(25 * scale), : round(11 * scale)]
        corner[:] = cv2.blur(np.ascontiguousarray(corner), (round(7 * scale), round(13 * scale)))
    return rubbed
