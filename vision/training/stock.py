"""The printer's stock: masks of every rank, suit and stray glyph, and pictures for courts and backs."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import ImageFont

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.evidence import GLYPHS, SUITS
from training.strokes import Pen, draw_suit

HEIGHT = 64
STRAYS = "CEFGLMNOPSTUWXYZ0$&%?#*+abdefhkmnrtuy"
PENS = 900
DRAWN_SUITS = 1200


@dataclass(frozen=True)
class Stock:
    typed: dict[str, list[Image]]  # by character, from typefaces; "10" is one entry
    penned: dict[str, list[Image]]
    typed_suits: dict[str, list[Image]]
    drawn_suits: dict[str, list[Image]]  # "*" holds stars and discs
    courts: list[Image]
    others: list[Image]  # whole jokers and backs

    def glyph(self, text: str, rng: Random) -> Image:
        return rng.choice((self.penned if text in self.penned and rng.random() < 0.5 else self.typed)[text])

    def suit(self, suit: str, rng: Random) -> Image:
        return rng.choice(
            (self.typed_suits if suit != "*" and rng.random() < 0.4 else self.drawn_suits)[suit]
        )


def gather(sources: Path, seed: int) -> Stock:
    rng = Random(seed)
    drawn = {suit: [trim(draw_suit(suit, rng)) for _ in range(DRAWN_SUITS)] for suit in SUITS + "*"}
    suits = _suits(sources / "suits")
    courts, others = _art(sources / "themes", suits)
    return Stock(_typed(sources / "ranks", rng), _penned(rng), suits, drawn, courts, others)


def trim(mask: Image) -> Image:
    """Cut to the ink and scaled to one height."""
    x, y, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    shape = max(2, round(width * HEIGHT / height)), HEIGHT
    return cv2.resize(mask[y : y + height, x : x + width], shape, interpolation=cv2.INTER_AREA)


def side_by_side(left: Image, right: Image, gap: int) -> Image:
    return np.hstack([left, np.zeros((HEIGHT, gap), np.uint8), right])


def _character(font: ImageFont.FreeTypeFont, character: str) -> Image:
    mask = font.getmask(character)
    return trim(np.array(mask, np.uint8).reshape(mask.size[::-1]))


def _typed(folder: Path, rng: Random) -> dict[str, list[Image]]:
    masks = defaultdict(list)
    for path in sorted(folder.iterdir()):
        font = ImageFont.truetype(path, 100)
        for character in sorted({*GLYPHS, *STRAYS, "I"}):
            masks[character].append(_character(font, character))
        zero = masks["0"][-1]
        bar = np.full((HEIGHT, max(4, int(np.count_nonzero(zero[HEIGHT // 2] > 127) / 2))), 255, np.uint8)
        for one in (masks["1"][-1], masks["1"][-1], masks["I"][-1], bar):
            narrowed = cv2.resize(one, (max(4, round(one.shape[1] * rng.uniform(0.65, 1))), HEIGHT))
            masks["10"].append(side_by_side(narrowed, zero, rng.randint(1, 12)))
    return dict(masks)


def _penned(rng: Random) -> dict[str, list[Image]]:
    masks = defaultdict(list)
    for _ in range(PENS):
        pen = Pen(rng)
        # No lone one: a plain bar above a pip is more often a card's edge than an ace.
        for glyph in GLYPHS.replace("T", "0").replace("1", "Q"):
            masks[glyph].append(trim(pen.draw(glyph, rng.uniform(0.33, 0.65))))
        one, zero = (trim(pen.draw(digit, rng.uniform(0.27, 0.5))) for digit in "10")
        masks["10"].append(side_by_side(one, zero, rng.randint(2, 12)))
    return dict(masks)


def _suits(folder: Path) -> dict[str, list[Image]]:
    masks: dict[str, dict[bytes, Image]] = {suit: {} for suit in SUITS}
    for path in sorted(folder.iterdir()):
        known = TTFont(path, lazy=True).getBestCmap() or {}
        for suit, sign in zip(SUITS, "♠♥♦♣", strict=True):
            if ord(sign) in known:
                mask = _character(ImageFont.truetype(path, 120), sign)
                # A family's weights mostly share their suits.
                masks[suit][(cv2.resize(mask, (10, 10), interpolation=cv2.INTER_AREA) > 127).tobytes()] = mask
    return {suit: list(distinct.values()) for suit, distinct in masks.items()}


def _art(folder: Path, suits: dict[str, list[Image]]) -> tuple[list[Image], list[Image]]:
    """The themes' courts, and their jokers and backs. Their pips are added to `suits`."""
    courts, others = [], []
    for path in sorted(folder.iterdir()):
        sheet = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_GRAYSCALE)
        assert sheet is not None
        height, width = sheet.shape[0] // 5, sheet.shape[1] // 13
        cards = sheet[: 5 * height].reshape(5, height, 13, width).swapaxes(1, 2)
        # Without the sides, where a theme has indices of its own.
        courts += [card[20:-20, 48:-48].copy() for row in cards[:4] for card in row[10:]]
        others += [card[6:-6, 6:-6].copy() for card in cards[4, :3] if card[20:-20, 20:-20].std() > 5]
        if not path.name.startswith("swiss"):  # whose suits are bells and acorns
            for suit, row in zip("CDHS", cards, strict=False):
                middle = row[2, height // 2 - 42 : height // 2 + 42, width // 2 - 42 : width // 2 + 42]
                _, pip = cv2.threshold(
                    cv2.resize(middle, (252, 252)), 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU
                )
                suits[suit].append(trim(pip))
    return courts, others
