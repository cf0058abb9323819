import json
import random
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from smartshoe_vision.calibration.learning import learn, watch
from smartshoe_vision.errors import VisionError
from smartshoe_vision.recognition.deck import CARDS, Deck, encode
from smartshoe_vision.recognition.evidence import Judgement
from smartshoe_vision.simulation.artwork import draw_card
from smartshoe_vision.simulation.shoe import VirtualShoe
from tests.vision.footage import SMALL, read, said, slide, stream

ORDER = random.Random(0).sample(CARDS, 52)
SAMPLE = Path(__file__).with_name("deck-1.json")


@pytest.fixture(scope="module")
def pulled():
    """The deck in ORDER, and then the cut card."""
    return watch(slide([*ORDER, None], speed=1), stream())


@pytest.fixture(scope="module")
def deck(pulled):
    return learn(pulled).deck


def doubted(pulled, *cards, suit_only=False):
    """As if the networks had made nothing of these cards, or of their suits."""
    specimens = list(pulled)
    for card in cards:
        one = specimens[ORDER.index(card)]
        blank = {name: 0 * getattr(one.evidence, name) for name in ("rank", "rank_likeness")}
        evidence = one.evidence if suit_only else replace(one.evidence, **blank)
        specimens[ORDER.index(card)] = replace(
            one, card=card[0] + "?" if suit_only else None, evidence=evidence
        )
    return specimens


def test_a_deck_in_any_order_is_learned_with_its_cut_card(pulled):
    lesson = learn(pulled)
    assert (lesson.seen, lesson.missing, lesson.passed_over) == (53, [], [])
    shoe = VirtualShoe(4, SMALL)
    frames = [*shoe.frames("AH"), *shoe.frames(None), *shoe.frames("AS", smudged=True), *shoe.frames("QC")]
    readings = read(frames, deck=lesson.deck)
    assert said(readings) == ["AH", "unsure", "unsure", "QC"]
    assert [one.cut_card for one in readings] == [False, True, False, False]
    assert not any(one.foreign for one in readings)


def test_doubtful_cards_are_settled_by_what_is_missing(pulled, deck):
    lesson = learn(doubted(doubted(pulled, "QH", "3C", "8C"), "5D", "5S", suit_only=True))
    assert (lesson.settled, lesson.deck.prints) == (5, deck.prints)


def test_one_answer_settles_a_whole_unknown_rank(pulled, deck):
    asked = []

    def ask(question):
        asked.append(sorted(question.missing))
        return ORDER[question.number - 1]

    specimens = doubted(pulled, "QS", "QH", "QD", "QC")
    assert learn(specimens, ask=ask).deck.prints == deck.prints
    assert asked == [["QC", "QD", "QH", "QS"]]
    with pytest.raises(VisionError, match="Only 48 of the 52 cards were learned: no Q"):
        learn(specimens)
    with pytest.raises(VisionError, match="no diamonds"):
        learn([one for one, card in zip(pulled, ORDER, strict=False) if card[1:] != "D"])


def test_a_misread_that_claims_another_cards_name_is_caught(pulled, deck):
    specimens = list(pulled)
    specimens[ORDER.index("3H")] = replace(specimens[ORDER.index("3H")], card="8H")
    assert learn(specimens).deck.prints == deck.prints


def test_a_joker_is_not_learned_as_the_one_missing_card(pulled):
    specimens = doubted(pulled, "KD")
    star = np.full((56, 32), 220, np.uint8)
    cv2.drawMarker(star, (16, 20), 20, cv2.MARKER_STAR, 20, 2)
    specimens[ORDER.index("KD")] = replace(specimens[ORDER.index("KD")], crop=star)
    lesson = learn([*specimens, replace(specimens[0])])
    assert (lesson.missing, lesson.passed_over, lesson.repeats) == (["KD"], [ORDER.index("KD") + 1], 1)


def test_a_white_blank_is_not_learned_as_the_cut_card(pulled):
    assert learn([*pulled[:52], replace(pulled[52], colour=pulled[0].colour)]).deck.cut_card is None


@pytest.mark.parametrize(
    ("networks", "glyph", "verdict"),
    [
        ("6C", "6", "6C"),
        (None, "6", "6C"),
        ("6?", "6", "6C"),
        (None, "8", None),
        ("8C", "8", None),
        ("6H", "6", "6?"),
    ],
)
def test_the_second_opinion_settles_or_disputes_but_never_overrules(deck, networks, glyph, verdict):
    crop = watch(slide(["6C"], seed=9), stream())[0].crop
    suit = "H" if networks == "6H" else "C"
    assert deck.review(crop, Judgement(networks, glyph, suit, 0.5), None).judgement.card == verdict


def other_four():
    face = draw_card("4S", 5)
    face[15:70, 8:55] = face[5, 100]
    cv2.polylines(
        face, [np.array([(22, 26), (16, 50), (42, 50)]), np.array([(35, 26), (35, 63)])], False, (30,) * 3, 6
    )
    return face


def test_another_brand_is_flagged_except_while_both_are_learned(deck):
    def flagged(deck):
        shoe = VirtualShoe(0, SMALL)
        frames = [*shoe.slide(other_four()), *shoe.frames("4S"), *shoe.frames(None)]
        readings = read(frames, deck=Deck.from_json(deck.to_json(), ""))
        assert (said(readings), readings[2].cut_card) == (["4S", "4S", "unsure"], True)
        return [one.foreign for one in readings[:2]]

    (four,) = watch(VirtualShoe(1, SMALL).slide(other_four()), stream())
    prints = {card: text for card, text in deck.prints.items() if card[0] != "4"}
    both = Deck(prints=prints | {"4S": encode(four.crop)}).beside(deck)
    assert flagged(deck) == flagged(both.without("new")) == [True, False]
    assert flagged(both) == [False, False]
    assert flagged(both.without("old")) == [False, True]


def test_only_two_prints_need_version_2(deck):
    stored = [json.loads(one.to_json()) for one in (deck, deck.beside(deck))]
    assert [one["version"] for one in stored] == [1, 2]
    assert stored[0].keys() == json.loads(SAMPLE.read_text()).keys()


def test_a_version_1_file_still_works(deck):
    assert Deck.from_json(deck.to_json(), "").prints == deck.prints
    readings = read(slide(["2D", "KS", None], seed=2), deck=Deck.from_json(SAMPLE.read_text(), SAMPLE.name))
    assert [(one.verdict.card, one.foreign, one.cut_card) for one in readings] == [
        ("2D", False, False),
        ("KS", False, False),
        (None, False, True),
    ]


@pytest.mark.parametrize("spoil", [{"AS": "AAAA"}, {"ZZ": ""}, {"AS": "not base64"}])
def test_a_damaged_file_is_refused(spoil):
    data = json.loads(SAMPLE.read_text())
    data["prints"] |= spoil
    with pytest.raises(VisionError, match="damaged at 'prints'"):
        Deck.from_json(json.dumps(data), "deck.json")
