import json

import pytest

from smartshoe.game.coup import Coup
from smartshoe.game.rules import BANKER_CASES, Side
from tests.game.dealing import cards, hands


def test_all_2011_reference_coups(shared):
    dealt, decided = 0, set()
    for shoe in json.loads((shared / "vectors/shoes_cards_to_outcomes.json").read_text())["shoes"]:
        left = iter(cards(shoe["cards"])[1 + shoe["burn_after_first_card"] :])
        for expected in shoe["coups"]:
            coup = Coup.deal(left)
            found = {"winner": coup.winner[0].upper()}
            for side in Side:
                found[side] = " ".join(map(str, coup.hand(side)))
                found[f"{side}_total"] = coup.total(side)
                found[f"{side}_pair"] = coup.has_pair(side)
            assert found == expected
            dealt += 1
            if not coup.natural:
                third = coup.player[2].value if len(coup.player) == 3 else None
                decided.add((sum(card.value for card in coup.banker[:2]) % 10, third))
    assert dealt == 2011
    assert decided == set(BANKER_CASES)


@pytest.mark.parametrize(
    ("drawn", "sides", "winner", "reasons"),
    [
        ("K 4 2 4", "pbpb", "banker", ("Banker has a natural 8",)),
        ("9 4 K 5", "pbpb", "tie", ("Player has a natural 9", "Banker has a natural 9")),
        ("7 6 K K", "pbpb", "player", ("Player 7 stands", "Banker 6 stands when Player stands")),
        ("6 5 K K 2", "pbpbb", "banker", ("Player 6 stands", "Banker 5 draws when Player stands")),
        ("A 3 K K 8", "pbpbp", "player", ("Player 1 draws", "Banker 3 stands against an 8")),
        ("5 4 K K Q", "pbpbp", "player", ("Player 5 draws", "Banker 4 stands against a 0")),
        ("2 6 K K 6 2", "pbpbpb", "tie", ("Player 2 draws", "Banker 6 draws against a 6")),
    ],
)
def test_a_coup_card_by_card(drawn, sides, winner, reasons):
    coup = Coup()
    for card, side in zip(cards(drawn), sides, strict=True):
        assert (coup.due[0], coup.winner) == (side, None)
        coup = coup.add(card)
    assert (coup.due, coup.winner, coup.reasons) == (None, winner, reasons)
    assert list(coup.cards) == cards(drawn)
    with pytest.raises(ValueError, match="complete"):
        coup.add(card)


def test_a_pair_is_the_first_two_ranks():
    coup = hands("2S 2H 5D", "KS QS KS")
    assert (coup.has_pair(Side.PLAYER), coup.has_pair(Side.BANKER)) == (True, False)


def test_a_three_card_nine_is_no_natural():
    assert not hands("2 2 5", "K 7").natural
