import cv2
import numpy as np
import pytest

from smartshoe_vision.recognition.evidence import Judgement
from smartshoe_vision.recognition.index import Index
from smartshoe_vision.recognition.suit import doubted

RED, BLACK, BLUE = (40, 30, 200), (25, 25, 25), (190, 70, 20)
WHITE, WARM = (235, 235, 235), (170, 215, 240)


def kept(card, ink, paper, size=40):
    image = np.full((4 * size, 4 * size, 3), paper, np.uint8)
    pip = [level * light / 255 for level, light in zip(ink, paper, strict=True)]
    cv2.circle(image, (2 * size, 5 * size // 2), size * 3 // 10, pip, -1)
    return doubted(Judgement(card, card[0], card[1], 1.0), image, Index(2 * size, 2 * size, 0, size)).card


@pytest.mark.parametrize(
    ("card", "ink", "paper", "said"),
    [
        ("7C", RED, WHITE, "7?"),
        ("7S", RED, WARM, "7?"),
        ("7D", BLACK, WARM, "7?"),
        ("7H", RED, WARM, "7H"),
        ("7S", BLACK, WARM, "7S"),
        ("7D", BLUE, WHITE, "7D"),  # a four-colour deck
        ("7H", BLACK, WHITE, "7H"),  # a mono camera
    ],
)
def test_the_inks_colour_must_not_gainsay_the_suit(card, ink, paper, said):
    assert kept(card, ink, paper) == said


def test_a_small_pip_is_doubted_and_a_tiny_index_is_unread():
    assert [kept("7C", BLACK, WHITE, size) for size in (18, 12, 6)] == ["7C", "7?", None]
