from smartshoe.game.cards import Card
from smartshoe.game.coup import Coup


def cards(text):
    return [None if word == "?" else Card.parse(word) for word in text.split()]


def hands(player, banker):
    """A finished coup, which must be one that the rules would deal."""
    coup = Coup(tuple(cards(player)), tuple(cards(banker)))
    assert Coup.deal(coup.cards) == coup and coup.due is None
    return coup
