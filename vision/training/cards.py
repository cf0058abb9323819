"""Prints flat grey cards. Each corner gets a rank and a style of its own, as variety is all that counts."""

from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.evidence import GLYPHS, SUITS
from smartshoe_vision.recognition.index import Floats, Index
from training.stock import HEIGHT, STRAYS, Stock, side_by_side, trim

OTHER_GLYPH, OTHER_SUIT = len(GLYPHS), len(SUITS)
_COMMONNESS = [{"Q": 1.5, "8": 1.2, "1": 0.25}.get(glyph, 0.4 if glyph in "BDVHR" else 1) for glyph in GLYPHS]


@dataclass(frozen=True)
class PrintedIndex:
    """Something printed where an index goes."""

    index: Index
    glyph: int
    suit: int
    rank_ink: Floats  # points of the rank, from the index's centre, in units of its size
    suit_ink: Floats


@dataclass(frozen=True)
class PrintedCard:
    picture: Image  # 0 outside the rounded corners
    marks: list[PrintedIndex]
    blobs: list[tuple[float, float]]  # centres of pips and glyphs, which a finder may wrongly pair
    ink: Image


class Press:
    def __init__(self, stock: Stock, rng: Random) -> None:
        self.stock, self.rng, self.u = stock, rng, rng.uniform

    def card(self) -> PrintedCard:
        rng, u = self.rng, self.u
        self.ink: Image = np.zeros((rng.randint(400, 440), rng.randint(275, 315)), np.uint8)
        self.marks: list[PrintedIndex] = []
        self.blobs: list[tuple[float, float]] = []
        kind = rng.random()
        if kind < 0.9:
            self._face()
        elif kind < 0.93:
            self._back()
        elif kind < 0.97:
            self._joker()
        elif kind < 0.99:
            self._text()
        ink = self.ink
        if rng.random() < 0.12:  # light from behind shows the back through the face
            ink = cv2.addWeighted(ink, 0.9, self._pattern(*ink.shape), u(0.05, 0.25), 0)
        picture = 255 - np.minimum(ink, 250)
        if rng.random() < 0.1:  # a dark deck, whose ink may be white, or silver or a dull gold
            picture = cv2.convertScaleAbs(ink, alpha=u(0.45, 1), beta=u(8, 60))
        radius = rng.randint(8, 24)
        outside = np.hypot(*np.ogrid[radius:0:-1, radius:0:-1]) > radius
        for corner in (picture, picture[::-1], picture[:, ::-1], picture[::-1, ::-1]):
            corner[:radius, :radius][outside] = 0
        return PrintedCard(picture, self.marks, self.blobs, self.ink)

    def _stamp(self, mask: Image, x: float, y: float, tone: float) -> None:
        top, left = round(y - (mask.shape[0] - 1) / 2), round(x - (mask.shape[1] - 1) / 2)
        mask = mask[max(0, -top) :, max(0, -left) :]
        under = self.ink[max(0, top) :, max(0, left) :][: mask.shape[0], : mask.shape[1]]
        if under.size:
            toned = cv2.convertScaleAbs(mask[: under.shape[0], : under.shape[1]], alpha=tone)
            np.maximum(under, toned, out=under)
            self.blobs.append((x, y))

    def _turn(self) -> None:
        """Turn the card half round, to print its other end."""
        self.ink = cv2.flip(self.ink, -1)
        bottom, right = self.ink.shape[0] - 1, self.ink.shape[1] - 1
        self.blobs = [(right - x, bottom - y) for x, y in self.blobs]
        self.marks = [
            replace(m, index=Index(right - m.index.x, bottom - m.index.y, -m.index.dx, -m.index.dy))
            for m in self.marks
        ]

    def _shape(self, mask: Image, width: float, height: float, bend: float = 0.0, bold: float = 0.0) -> Image:
        """Stretch a mask, move its middle lines, and thicken its uprights."""
        if bend:
            x, y = np.linspace(0, 1, mask.shape[1]), np.linspace(0, 1, HEIGHT)
            x = (x + self.u(-bend, bend) * np.sin(np.pi * x)) * (len(x) - 1)
            y = (
                y + self.u(-bend, bend) * np.sin(np.pi * y) + self.u(-bend, bend) / 2 * np.sin(6.283 * y)
            ) * 63
            mask = mask[y.round().astype(int).clip(0, 63)][:, x.round().astype(int)]
        if bold >= 1:
            wider, taller = round(bold), round(bold * self.u(0, 1))
            mask = cv2.copyMakeBorder(mask, taller, 0, wider, 0, cv2.BORDER_CONSTANT)
            mask = cv2.dilate(mask, np.ones((taller + 1, wider + 1), np.uint8), anchor=(0, 0))
        return cv2.resize(mask, (max(2, round(width)), max(2, round(height))), interpolation=cv2.INTER_AREA)

    def _rank(self, height: float) -> tuple[int, Image]:
        rng, u, stock = self.rng, self.u, self.stock
        glyph = rng.choices(range(len(GLYPHS)), _COMMONNESS)[0]
        mask = stock.glyph(GLYPHS[glyph].replace("T", "10"), rng)
        if rng.random() < 0.1:
            glyph, mask = OTHER_GLYPH, self._stray()
        if rng.random() < 0.35:
            mask = self._redrawn(mask)
        natural = mask.shape[1] / HEIGHT
        aspect = natural * u(0.7, 1.1)
        if natural > 0.6 and rng.random() < 0.6:  # squeezed into a card's narrow margin
            aspect = u(0.58, 0.95) if glyph == GLYPHS.index("T") else u(0.42, 0.8)
        light = mask.mean() < 105
        bold = u(0, 4.5) if light and rng.random() < 0.5 else 0
        return glyph, self._shape(mask, min(aspect, 1.25) * height, height, 0.05, bold)

    def _redrawn(self, mask: Image) -> Image:
        """The same glyph by another hand: every part a little out of place, and perhaps slanted."""
        padded = cv2.copyMakeBorder(mask, 8, 8, 10, 10, cv2.BORDER_CONSTANT)
        rows, columns = np.indices(padded.shape, np.float32)
        nudges = np.array([self.rng.gauss(0, 1.7) for _ in range(24)], np.float32).reshape(4, 3, 2)
        source: Image = cv2.resize(nudges, padded.shape[::-1], interpolation=cv2.INTER_CUBIC)
        source[..., 0] += columns + (rows - 40) * self.rng.choice((0, 0, 0, self.u(0, 0.2)))
        source[..., 1] += rows
        redrawn = cv2.remap(padded, source[..., 0], source[..., 1], cv2.INTER_LINEAR)
        return trim(redrawn)

    def _stray(self) -> Image:
        """A glyph that must never be taken for a rank."""
        rng, stock = self.rng, self.stock
        kind = rng.random()
        if kind < 0.5:
            return stock.glyph(rng.choice(STRAYS + "0"), rng)
        if kind < 0.66:
            return stock.glyph(rng.choice(("10", *"2345679JKBDR")), rng)[:, ::-1].copy()
        if kind < 0.78:
            return stock.glyph(rng.choice(("10", *"A347JKVR")), rng)[::-1, ::-1].copy()
        if kind < 0.84:
            return cv2.resize(
                np.rot90(stock.glyph(rng.choice("2345679JKQA"), rng), rng.choice((1, 3))), (64, 64)
            )
        if kind < 0.92:
            pair = rng.choice(("11", "12", "13", "14", "15", "17", "20", "21", "50", "Kn", "Jr"))
            return side_by_side(stock.glyph(pair[0], rng), stock.glyph(pair[1], rng), rng.randint(2, 8))
        return stock.suit(rng.choice(SUITS + "**"), rng)

    def _index(self, height: float, margin: float, right: bool) -> None:
        rng, u = self.rng, self.u
        glyph, rank = self._rank(height)
        suit = rng.randrange(len(SUITS))
        pip = self.stock.suit(SUITS[suit], rng)
        kind = rng.random()
        if kind < 0.05:  # a joker's lettering or star, or a pip the wrong way up: no index
            glyph, suit = OTHER_GLYPH, OTHER_SUIT
            pip = rng.choice(
                (
                    self.stock.suit("*", rng),
                    self.stock.glyph(rng.choice("OOOKER" + GLYPHS), rng),
                    self.stock.glyph(rng.choice("OOOKER" + STRAYS), rng),
                    self.stock.suit("C", rng)[::-1].copy(),
                    np.zeros_like(pip),
                )
            )
        elif kind < 0.07:  # drawn in outline, or with a light half
            inner = cv2.erode(pip, np.ones((9, 9), np.uint8), borderValue=(0,))
            inner[:, : rng.choice((0, pip.shape[1] // 2))] = 0
            pip = cv2.subtract(pip, cv2.convertScaleAbs(inner, alpha=u(0.3, 0.8)))
        pip_height = height * (u(0.55, 0.9) if rng.random() < 0.75 else u(0.4, 1.25))
        aspect = u(0.6, 1) if suit == SUITS.index("D") else u(0.7, 1.08)
        if rng.random() < 0.2:  # squeezed into the margin, as the rank is
            aspect = u(0.48, 0.72)
        pip = self._shape(pip, pip_height * aspect, pip_height, 0.02)
        gap = height * (u(0.06, 0.26) if rng.random() < 0.8 else u(0.0, 0.5))
        half = max(rank.shape[1], pip.shape[1]) / 2
        x = self.ink.shape[1] - margin - half if right else margin + half
        y = u(6, 28) + height / 2
        dx, dy = (
            height * rng.gauss(0, 0.03 if rng.random() < 0.85 else 0.11),
            height / 2 + gap + pip_height / 2,
        )
        clear = u(1, 6)
        self.ink[
            : round(y + dy + pip_height / 2 + clear + u(0, 8)),
            slice(round(x - half - clear), None) if right else slice(round(x + half + clear)),
        ] //= 255 if rng.random() < 0.95 else 4  # a few decks let the art run on under the index
        tone = u(0.5, 1)
        self._stamp(rank, x, y, tone)
        self._stamp(pip, x + dx, y + dy, min(1, tone * u(0.85, 1.15)))
        index = Index(x + dx / 2, y + dy / 2, dx, dy)
        self.marks.append(PrintedIndex(index, glyph, suit, _points(rank, dy, -0.5), _points(pip, dy, 0.5)))

    def _face(self) -> None:
        rng, u = self.rng, self.u
        height = u(22, 44) if rng.random() < 0.8 else u(44, 72)
        margin = u(3, 20)
        inset = margin + height * u(0.6, 1.15)
        court, four = rng.random() < 0.35, rng.random() < 0.7
        if court:
            self._court(round(inset), round(u(20, 50)))
        elif height > 44 or rng.random() < 0.08:
            self._frame(round(inset + 5), round(u(30, 90)), round(u(0, 50)))
        for _ in range(2):
            if not court:
                self._pips(inset, height)
            self._turn()
        border = rng.random() < 0.1
        for _ in range(2):
            for right in (False, True) if four else (False,):
                self._index(height * u(0.92, 1.08), margin, right)
            self._turn()
        if border:
            self._frame(max(1, round(margin - u(2, 6))), rng.randint(2, 5), 0, fill=False)

    def _pips(self, inset: float, index_height: float) -> None:
        rng, u = self.rng, self.u
        height, width = self.ink.shape
        size = u(45, 85) if index_height < 44 else u(25, 60)
        pip = self._shape(self.stock.suit(rng.choice(SUITS), rng), size * u(0.72, 1), size)
        left, top, tone = inset + pip.shape[1] / 2, u(15, 65) + size / 2, u(0.5, 1)
        rows = np.linspace(top, height - top, rng.choice((2, 3, 4, 4))).tolist()
        if rng.random() < 0.8:
            for y in rows[: (len(rows) + 1) // 2]:
                self._stamp(pip, left, y, tone)
                self._stamp(pip, width - left, y, tone)
        if rng.random() < 0.6:
            self._stamp(pip, width / 2, rng.choice((top, top + 45, height / 2)), tone)

    def _frame(self, x: int, y: int, tint: int, fill: bool = True) -> None:
        corner = self.ink.shape[1] - x, self.ink.shape[0] - y
        if fill:
            cv2.rectangle(self.ink, (x, y), corner, tint, -1)
        cv2.rectangle(self.ink, (x, y), corner, self.rng.randint(90, 240), self.rng.randint(1, 2))

    def _court(self, x: int, y: int) -> None:
        rng = self.rng
        inside = self.ink[y:-y, x:-x]
        art = cv2.resize(255 - rng.choice(self.stock.courts), inside.shape[::-1])
        inside[:] = cv2.convertScaleAbs(art[:, :: rng.choice((1, -1))], alpha=self.u(0.7, 1.5))
        if rng.random() < 0.8:
            self._frame(x, y, 0, fill=False)
        size = self.u(40, 75)
        pip = self._shape(self.stock.suit(rng.choice(SUITS), rng), size * 0.85, size)
        for _ in range(2):
            self._stamp(pip, x + size * 0.43 + self.u(2, 12), y + size / 2 + self.u(2, 15), self.u(0.6, 1))
            self._turn()

    def _pattern(self, height: int, width: int) -> Image:
        rng = self.rng
        if rng.random() < 0.25:
            return cv2.resize(255 - rng.choice(self.stock.others), (width, height))
        art, side = rng.choice(self.stock.courts), rng.choice((4, 6, 10, 16, 30, 70, 130))
        top, left = rng.randrange(art.shape[0] - side), rng.randrange(art.shape[1] - side)
        tile = cv2.normalize(art[top : top + side, left : left + side], np.empty(0), 0, 230, cv2.NORM_MINMAX)
        return cv2.copyMakeBorder(tile, 0, height - side, 0, width - side, cv2.BORDER_REFLECT)

    def _back(self) -> None:
        border = self.rng.choice((1, 12, 16, 22))
        inside = self.ink[border:-border, border:-border]
        inside[:] = self._pattern(*inside.shape)

    def _word(self, word: str, x: float, y: float, height: float, down: bool) -> None:
        aspect, space, face = self.u(0.6, 1.1), self.u(1.05, 1.35), self.rng.randrange(10**6)
        for letter in word:
            masks = self.stock.typed[letter]
            mask = masks[face % len(masks)]
            mask = self._shape(mask, mask.shape[1] / HEIGHT * height * aspect, height)
            self._stamp(mask, x, y, 0.9)
            x, y = (x, y + height * space) if down else (x + height * aspect * space * 0.8, y)

    def _joker(self) -> None:
        rng, u = self.rng, self.u
        self._court(55, 60)
        for _ in range(rng.choice((0, 4, 8))):  # pips that the joker juggles or wears
            size = u(12, 34)
            pip = self._shape(self.stock.suit(rng.choice(SUITS), rng), size * u(0.75, 1), size)
            x, y = u(60, self.ink.shape[1] - 60), u(50, self.ink.shape[0] - 50)
            cv2.circle(self.ink, (round(x), round(y)), round(size * u(0.6, 0.9)), (0,), -1)
            self._stamp(pip, x, y, u(0.6, 1))
        for _ in range(2):
            height = u(18, 36)
            self._word(rng.choice(("JOKER", "JOKER", "JOLLY", "JOKER*")), u(18, 32), u(25, 45), height, True)
            self._turn()

    def _text(self) -> None:
        rng, y = self.rng, 30.0
        while y < 400:
            height = self.u(10, 40)
            self._word("".join(rng.choices(GLYPHS + STRAYS, k=12)), self.u(20, 60), y, height, False)
            y += height * self.u(1.3, 2.5)


def _points(mask: Image, size: float, below: float) -> Floats:
    rows, columns = np.nonzero(mask[::2, ::2] > 60)
    if not len(rows):
        return np.array([[0, below]], np.float32)
    points = np.stack([2 * columns - (mask.shape[1] - 1) / 2, 2 * rows - (mask.shape[0] - 1) / 2], axis=1)
    return np.asarray(points / size + np.array([0, below]), np.float32)
