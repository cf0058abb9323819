"""Two shoes that differ only in hidden cards give the same output everywhere until show."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from smartshoe.game.cards import DECK
from smartshoe.outputs.display_text import two_lines
from smartshoe.outputs.terminal.lines import step_line
from tests.table.felt import Felt, deal

cards = st.sampled_from([str(card) for card in DECK])


def shape(six):
    player, banker, _ = deal(six)
    return len(player), len(banker)


@st.composite
def twins(draw):
    """Two coups with the same draws, which the table sees, and nothing else in common."""
    random = draw(st.randoms(use_true_random=True))
    first = draw(st.lists(cards, min_size=6, max_size=6))
    while shape(second := [str(card) for card in random.choices(DECK, k=6)]) != shape(first):
        pass
    count = sum(shape(first))
    return first[:count], second[:count]


def everything_shown(felt):
    views = [(view, view.as_json(), step_line(view), two_lines(view, [], "en")) for view in felt.views]
    return felt.events, views


ASIDES = ["", "", "", "cut", "pushback", "new", "bet:1:banco:5", "nobet", "key:none"]


@settings(max_examples=150)
@given(twins(), st.tuples(cards, cards), st.tuples(cards, cards), st.data())
def test_nothing_depends_on_a_hidden_card(coups, burned, extra, data):
    asides = [data.draw(st.sampled_from(ASIDES)) for _ in coups[0]]
    early_show = data.draw(st.integers(0, 3))
    ending = data.draw(st.sampled_from(["", "{}", "{} clear", "{} undo", "void", "exposed clear", "{} void"]))
    restart = data.draw(st.booleans())
    outputs = []
    for coup, burn, over in zip(coups, burned, extra, strict=True):
        felt = Felt("table", burn="value", protected=False).do(f"AS {burn}")
        for count, (card, aside) in enumerate(zip(coup, asides, strict=True)):
            felt.do(f"{'show' if count == early_show else ''} {aside if count else ''} {card}")
        felt.do(ending.format(over))
        if restart:
            felt.restart().do("show")
        outputs.append(everything_shown(felt))
    assert outputs[0] == outputs[1]


@given(st.lists(cards, min_size=8, max_size=8))
def test_four_cards_never_hint_at_a_natural_or_a_hit(eight):
    first, second = (Felt("table", protected=False).do(" ".join(four)) for four in (eight[:4], eight[4:]))
    assert everything_shown(first) == everything_shown(second)


@given(cards, cards)
def test_a_third_card_stays_hidden_after_the_first_show(one, other):
    first, second = (Felt("table").do(f"4C KH 9C 5H show {third}") for third in (one, other))
    assert everything_shown(first) == everything_shown(second)


@given(cards, cards)
def test_a_keyed_or_carried_card_stays_hidden(one, other):
    first, second = (
        Felt("table").do(f"7H 4D 9S 5H {card} clear show ? key:{card} fix:P1:{card}") for card in (one, other)
    )
    assert everything_shown(first) == everything_shown(second)


def test_show_is_what_tells_them_apart():
    first, second = (Felt("table").do(f"7H 4D 9S {card} show").view for card in ("5H", "4H"))
    assert replace(first, results=()) != replace(second, results=())
