import json
import random

import pytest

from smartshoe.game.cards import DECK, Card
from smartshoe.game.coup import Coup
from smartshoe.table.alerts import ENDS_SHOE
from smartshoe.table.protection import ProtectionSettings, check, remember
from tests.game.dealing import cards, hands

SETTINGS = ProtectionSettings()


def alarm(drawn, past=(), decks=8, settings=SETTINGS):
    """The first finding's kind, and how many cards it took."""
    for count in range(1, len(drawn) + 1):
        if finding := check(drawn[:count], past, decks, settings):
            return finding.kind, count
    return None


def deal(shoe):
    left = iter(shoe)
    return [Coup.deal(left) for _ in range(len(shoe) // 6)]


def ranks_only(shoe):
    return [Card(card.rank) for card in shoe]


SHOE = random.Random(1).sample(DECK * 8, 416)
COUPS = deal(SHOE)
PAST = (remember(SHOE, COUPS),)
LEAD = cards("KD 5C 9H")


@pytest.mark.parametrize(
    ("drawn", "count"),
    [
        ("AS 2S 3S 4S 5S 6S", 6),
        ("9D KH QH JH TH 9H 8H", 7),
        ("9C TC JC QC KC AC", 6),
        ("JS QS KS AH 2H 3H 4H 5H", 8),
        ("8S 7H 6D 5C 4S 3H 2D AC", 8),
        ("2 3 4 5 6 7 8 9", 8),
        ("AS 2S 3S 4S 5S 6 7 8", 8),
    ],
)
def test_ranks_in_sequence(drawn, count):
    assert alarm(cards(drawn)) == ("unshuffled", count)


@pytest.mark.parametrize(
    "drawn",
    ["", "?", "AS 2S 3S 4S 5S 7S", "2S 3S 4S 5S 6S 7H 8H", "2S 3S 4S 3S 2S 3S 4S 5S", "AS 2S 3S ? 4S 5S 6S"],
)
def test_near_misses_are_not_sequences(drawn):
    assert alarm(cards(drawn)) is None


@pytest.mark.parametrize("decks", [1, 6, 8])
def test_one_copy_more_than_the_decks_hold(decks):
    assert alarm(cards("7D " * 20), decks=decks) == ("too-many-copies", decks + 1)
    assert alarm(cards("7 " * 40), decks=decks) == ("too-many-copies", 4 * decks + 1)


def test_cards_with_no_suit_count_towards_their_rank():
    assert alarm(cards("7 7 7S 7H 7D"), decks=1) == ("too-many-copies", 5)


def test_only_the_newest_card_is_judged():
    assert check(cards("7D 7D 2S"), (), 1, SETTINGS) is None


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "gather",
    [
        lambda c: c.cards,
        lambda c: c.player + c.banker,
        lambda c: c.banker + c.player,
        lambda c: c.player[::-1] + c.banker[::-1],
        lambda c: c.banker[::-1] + c.player[::-1],
    ],
)
def test_eight_cards_from_an_earlier_shoe_however_its_hands_were_stacked(gather, step):
    slug = [card for coup in COUPS for card in gather(coup)][101:121][::step]
    assert alarm(LEAD + slug, PAST) == ("repeated", 3 + 8)
    assert alarm(LEAD + slug[:7] + LEAD, PAST) is None
    assert alarm(ranks_only(LEAD + slug), PAST) == ("repeated", 3 + 11)


def test_a_run_at_either_end_of_an_earlier_shoe():
    assert alarm(SHOE, PAST) == alarm(SHOE[::-1], PAST) == ("repeated", 8)


@pytest.mark.parametrize("step", [1, -1])
def test_two_whole_coups_in_any_order(step):
    first, second = (sorted(coup.cards) for coup in COUPS[30:32][::step])
    assert alarm(LEAD + first + second, PAST) == ("repeated", 3 + len(first + second))
    assert alarm(ranks_only(LEAD + first + second), PAST) is None


def test_the_same_ranks_in_other_suits_are_no_repeat():
    other = {"S": "H", "H": "D", "D": "C", "C": "S"}
    assert alarm([Card(card.rank, other[card.suit]) for card in SHOE[:40]], PAST) is None


def test_unread_cards_are_no_evidence():
    shoe = [None] * 20 + SHOE[:3]
    assert alarm(shoe, (remember(shoe, []), remember([], [Coup()]))) is None


def test_the_settings_set_the_lengths_and_the_memory():
    other = remember(LEAD, [])
    assert alarm(SHOE[:20], PAST + (other,) * 19) == ("repeated", 8)
    assert alarm(SHOE[:20], PAST + (other,) * 20) is None
    house = ProtectionSettings(repeat_length=12, suit_sequence=7, rank_sequence=9)
    assert alarm(SHOE, PAST, settings=house) == ("repeated", 12)
    assert alarm(DECK, settings=house) == ("unshuffled", 7)
    assert alarm(ranks_only(DECK), settings=house) == ("unshuffled", 9)


def test_findings_say_the_same_whatever_the_cards_and_only_order_ends_the_shoe():
    for one, other, ends in (
        (DECK[:6], DECK[40:46], True),
        (SHOE[:8], SHOE[50:58], True),
        (cards("7D " * 9), cards("K " * 33), False),
    ):
        assert check(one, PAST, 8, SETTINGS) == check(other, PAST, 8, SETTINGS)
        assert (check(one, PAST, 8, SETTINGS).kind in ENDS_SHOE) is ends


def test_stored_shoes_keep_their_spelling():
    assert remember(cards("AS ? KC 7 9H A K"), [hands("KC 9H", "7 A")]) == "a.Z7v1# Zv/71"


@pytest.mark.parametrize("read", [list, ranks_only])
def test_silent_on_the_reference_shoes(shared, read):
    past = ()
    for shoe in json.loads((shared / "vectors/shoes_cards_to_outcomes.json").read_text())["shoes"]:
        drawn = read(cards(shoe["cards"]))
        assert alarm(drawn, past) is None
        past = (*past, remember(drawn, deal(drawn[1 + shoe["burn_after_first_card"] :])))
    assert len(past) == 25
