import pytest

from smartshoe_vision.evaluation.scoring import align, score, upper_bound
from smartshoe_vision.readings import Status, Verdict


def verdict(word):
    return Verdict(Status(word)) if word in ("unsure", "empty") else Verdict(Status.READ, word)


@pytest.mark.parametrize(
    ("cards", "got", "outcome"),
    [
        ("7D", "7D", "right"),
        ("7D", "7?", "rank_only"),
        ("7D", "7H", "wrong"),
        ("7D", "8?", "wrong"),
        ("7D", "unsure", "unsure"),
        ("7D", "empty", "lost"),
        ("7?", "7H", "right"),
        ("", "empty", "right"),
        ("", "unsure", "unsure"),
        ("", "7D", "phantom"),
        ("?", "unsure", "right"),
        ("?", "7D", "phantom"),
        ("7D 8D", "unsure", "right"),
        ("7D 8D", "7D", "wrong"),
    ],
)
def test_outcomes(cards, got, outcome):
    assert score(cards.split(), verdict(got)) == outcome


@pytest.mark.parametrize(
    ("cards", "got", "pairs"),
    [
        ("2S 3S 4S", "2S 4S", [(0, 0), (1, None), (2, 1)]),
        ("2S 3S", "2S 9D 3S", [(0, 0), (None, 1), (1, 2)]),
        ("2S 3S 4S", "2S 9D unsure", [(0, 0), (1, 1), (2, 2)]),
        ("", "2S", [(None, 0)]),
        ("2S", "", [(0, None)]),
    ],
)
def test_one_lost_or_extra_card_does_not_spoil_the_rest(cards, got, pairs):
    assert align(cards.split(), [verdict(word) for word in got.split()]) == pairs


@pytest.mark.parametrize(("cards", "readings"), [(1, 2000), (2000, 1), (2, 1500), (300, 200)])
def test_lists_of_very_different_lengths_are_each_used_once(cards, readings):
    pairs = align(["2S"] * cards, [verdict("2S")] * readings)
    assert [card for card, _ in pairs if card is not None] == list(range(cards))
    assert [seen for _, seen in pairs if seen is not None] == list(range(readings))


# With no failures the bound is 1 - 0.05^(1/n). The others are the beta distribution's 95% points.
@pytest.mark.parametrize(
    ("failures", "trials", "bound"),
    [(0, 300, 1 - 0.05 ** (1 / 300)), (1, 10, 0.3942), (5, 100, 0.1023), (3, 3, 1)],
)
def test_the_confidence_bound(failures, trials, bound):
    assert upper_bound(failures, trials) == pytest.approx(bound, abs=1e-4)
