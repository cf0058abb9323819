import math

import cv2
import numpy as np
import pytest

from smartshoe_vision.errors import VisionError
from smartshoe_vision.recognition.evidence import GLYPHS, SUITS, Evidence, judge, pool
from smartshoe_vision.recognition.index import Index, rectify, to_grey
from smartshoe_vision.recognition.network import MODEL, Network, sizes_between
from smartshoe_vision.simulation.artwork import draw_card


def evidence(glyph="7", suit="H", rank=0.999, like=0.999, sure_suit=0.999, also=None, no_suit=False):
    ranks, suits = np.zeros(len(GLYPHS) + 1), np.zeros(len(SUITS) + 1)
    ranks[GLYPHS.index(glyph)], ranks[-1] = rank, 1 - rank
    suits[SUITS.index(suit)], suits[-1 if no_suit else SUITS.index("D")] = sure_suit, 1 - sure_suit
    likeness = np.array([like if one in (glyph, also) else 0 for one in GLYPHS])
    return Evidence(ranks, suits, likeness, np.eye(4)[SUITS.index(suit)], np.ones(4) / 2, np.zeros(4))


@pytest.mark.parametrize(
    ("seen", "card"),
    [
        (evidence(), "7H"),
        (evidence(sure_suit=0.6), "7?"),
        (evidence(rank=0.8), None),
        (evidence(like=0.4), None),
        (evidence(also="2"), None),
        (evidence("J", sure_suit=0.1, no_suit=True), None),
        (evidence("1"), None),
        (evidence("B"), "JH"),
        (evidence("B", rank=0.95), None),
        (pool([evidence("8")] * 4 + [evidence("3")]), None),
    ],
)
def test_a_card_needs_both_readers_and_every_view(seen, card):
    assert judge(seen).card == card


@pytest.mark.parametrize("turn", [0, 75, 180, 300])
def test_an_index_is_found_where_it_was_drawn(turn):
    matrix = cv2.getRotationMatrix2D((23, 52), turn, 1)
    matrix[:, 2] += 77, 48
    grey = cv2.warpAffine(to_grey(draw_card("8C", 4))[:130, :120], matrix, (200, 200))
    network = Network()
    index, seen = network.examine(grey, network.survey(grey, sizes_between(20, 60)).indices[0])
    angle = math.radians(turn)
    assert (index.x, index.y) == pytest.approx((100, 100), abs=3)
    assert (index.dx, index.dy) == pytest.approx((34 * math.sin(angle), 34 * math.cos(angle)), abs=3)
    assert judge(seen).card == "8C"


@pytest.mark.parametrize("size", [11, 22, 100])
def test_a_crop_puts_the_rank_above_the_suit(size):
    picture = np.zeros((400, 400), np.uint8)
    cv2.circle(picture, (200 + size // 2, 200), size // 4, 255, -1)  # the rank lies to the right
    moments = cv2.moments(rectify(picture, Index(200, 200, -size, 0)))
    assert (moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]) == pytest.approx(
        (15.5, 28.5 - 22 * (size // 2) / size), abs=0.2
    )


def test_the_model_is_under_three_megabytes():
    assert 0 < sum(path.stat().st_size for path in MODEL.iterdir()) < 3_000_000


@pytest.mark.parametrize("content", [None, b"", b"not a network"])
def test_a_missing_or_damaged_model_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "finder.onnx").write_bytes(content)
    with pytest.raises(VisionError, match=r"finder\.onnx"):
        Network(tmp_path)
