import math

import pytest

from smartshoe_vision.tracking.gauge import Gauge
from smartshoe_vision.tracking.track import CardCount

SINGLES = [630, 628, 631, 629, 630, 632, 610, 630]  # at 10 pixels to the millimetre; one was lifted


@pytest.mark.parametrize(
    ("length", "count"),
    [
        (630, CardCount.ONE),
        (590, CardCount.ONE),
        (660, CardCount.MORE),
        (1260, CardCount.MORE),
        (400, CardCount.LESS),
        (math.nan, CardCount.UNMEASURED),
    ],
)
def test_three_millimetres_more_than_a_card_is_two(length, count):
    assert Gauge(SINGLES).count(length) is count


def test_a_first_pass_that_was_a_pair_does_not_set_the_length():
    gauge = Gauge([900])
    gauge.learn(630, accepted=False)
    assert (gauge.count(630), gauge.count(900)) == (CardCount.UNCHECKED, CardCount.MORE)


def test_a_first_card_that_was_measured_short_does_not_refuse_all_the_rest():
    gauge = Gauge([630, 520])
    for length in (631, 610, 628):
        assert gauge.count(length) is CardCount.MORE
        gauge.learn(length, accepted=False)
    assert (gauge.count(630), gauge.count(900)) == (CardCount.UNCHECKED, CardCount.MORE)


@pytest.mark.parametrize(
    ("refused", "count"), [([690] * 5, CardCount.ONE), ([660, 690, 670, 700, 690], CardCount.MORE)]
)
def test_a_wider_deck_is_learned_but_a_run_of_pairs_is_not(refused, count):
    gauge = Gauge(SINGLES)
    for length in refused:
        gauge.learn(length, accepted=False)
    assert gauge.count(690) is count
