import pytest

from smartshoe.errors import InputError
from smartshoe.game.cards import DECK, Card, total
from tests.game.dealing import cards


@pytest.mark.parametrize("text", ["TH", "10h", "Th", "10♥", "10♡", "10♥\ufe0f", " th "])
def test_a_card_is_read_as_people_write_it(text):
    assert str(Card.parse(text)) == "TH"


@pytest.mark.parametrize("text", ["7", "7?"])
def test_the_suit_may_be_unknown(text):
    assert str(Card.parse(text)) == "7?"


@pytest.mark.parametrize("text", ["", "?", "1", "1H", "11", "0", "H", "7X", "7DD", "7 D", "joker"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="is not a card"):
        Card.parse(text)


def test_a_deck_has_52_cards_that_read_back():
    assert len(set(DECK)) == 52
    assert tuple(Card.parse(str(card)) for card in DECK) == DECK


def test_values():
    assert [card.value for card in cards("A 2 3 4 5 6 7 8 9 T J Q K")] == [
        1,
        2,
        3,
        4,
        5,
        6,
        7,
        8,
        9,
        0,
        0,
        0,
        0,
    ]


@pytest.mark.parametrize(("hand", "points"), [("", 0), ("K Q", 0), ("7 8", 5), ("5 5", 0), ("9 9 9", 7)])
def test_a_total_drops_its_tens(hand, points):
    assert total(cards(hand)) == points
