"""Cards that are laid down, where more is in view than the one index that can be read."""

import numpy as np
import pytest

from tests.vision.footage import place, read, said, timed

FELT = np.full((270, 400, 3), (40, 110, 30), np.uint8)
UNREADABLE = ["back", None]


def laid(*views, fps=10):
    return said(read(timed([view for view in (FELT, *views, FELT) for _ in range(fps)], fps)))


@pytest.mark.parametrize("first", UNREADABLE)
@pytest.mark.parametrize("x", [110, 135, 290])
def test_a_card_laid_on_or_beside_one_with_no_index(first, x):
    alone = place(FELT, first, 110, 135)
    assert "unsure" in laid(alone, place(alone, "5S", x, 135))


@pytest.mark.parametrize("second", UNREADABLE)
@pytest.mark.parametrize("x", [110, 290])
def test_one_with_no_index_laid_on_or_beside_a_card(second, x):
    alone = place(FELT, "5S", 110, 135)
    assert "unsure" in laid(alone, place(alone, second, x, 135))


@pytest.mark.parametrize("x", [238, 260, 320])
def test_twins_side_by_side(x):
    assert laid(place(place(FELT, "5S", 110, 135), "5S", x, 135)) == ["unsure"]


@pytest.mark.parametrize("second", ["7D", "7S"])
def test_a_card_swapped_for_another_suit_between_slow_frames(second):
    assert laid(place(FELT, "7H", 200, 135), place(FELT, second, 200, 135), fps=1) == ["unsure"]


def test_one_card_that_is_nudged_is_one_card():
    assert laid(place(FELT, "7H", 200, 135), place(FELT, "7H", 225, 130, 12)) == ["7H"]
