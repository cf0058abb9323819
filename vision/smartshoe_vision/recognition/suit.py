"""Doubts a suit that the networks are sure of, where the picture cannot bear it out.

They see grey shapes alone. A wrong suit pays a wrong Perfect Pair; a doubted one stops nothing.
"""

from dataclasses import replace

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.evidence import Judgement
from smartshoe_vision.recognition.index import Index

# In pixels from rank to suit. Below the first, print is mush; below the second, a pip is under ten pixels
# tall, and a spade's stem or a diamond's points blur into a club's.
SMALLEST_RANK, SMALLEST_SUIT = 7.0, 15.0
# By how much more of the paper's red or blue light than of its green the ink gives back.
RED_INK, BLACK_INK = 0.15, 0.06
MONOCHROME = 3  # grey levels within which a picture's colours are all the same
_SIDE = 12  # pixels to which a pip and its paper are shrunk


def _ink_disagrees(suit: str, image: Image, index: Index) -> bool:
    """Red ink is no spade or club, and black is no heart or diamond. A four-colour deck's may be anything."""
    x, y, reach = index.x + index.dx / 2, index.y + index.dy / 2, 0.45 * index.size
    patch = image[
        max(0, round(y - reach)) : round(y + reach) + 1, max(0, round(x - reach)) : round(x + reach) + 1
    ]
    if image.ndim < 3 or image.shape[2] < 3 or min(patch.shape[:2]) < reach:
        return False
    small = cv2.resize(patch[..., :3], (_SIDE, _SIDE))
    pixels, middle = (
        small.reshape(-1, 3),
        small[_SIDE // 4 : -_SIDE // 4, _SIDE // 4 : -_SIDE // 4].reshape(-1, 3),
    )
    paper = pixels[pixels[:, 1].argsort()[-_SIDE:]].sum(axis=0) + 2.0 * _SIDE
    ink = middle[middle[:, 1].argsort()[:_SIDE]].sum(axis=0) + 2.0 * _SIDE
    blue, green, red = (ink / paper).tolist()
    if suit in "SC":
        return bool(red - green > RED_INK)
    return bool(
        max(abs(red - green), abs(blue - green)) < BLACK_INK and np.ptp(pixels, axis=1).max() > MONOCHROME
    )


def doubted(judgement: Judgement, image: Image, index: Index) -> Judgement:
    """`index` is as it lies in that picture."""
    card = judgement.card
    if card is None:
        return judgement
    if index.size < SMALLEST_RANK:
        return replace(judgement, card=None, reason="the index is too small to read")
    if index.size < SMALLEST_SUIT or (card[1] != "?" and _ink_disagrees(card[1], image, index)):
        return replace(judgement, card=card[0] + "?")
    return judgement
