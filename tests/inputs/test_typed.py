import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smartshoe.errors import InputError
from smartshoe.game.cards import Card
from smartshoe.inputs import typed
from smartshoe.table import inputs as i


def parse(text, **how):
    return list(typed.parse([text], "cards.txt", **how))


@pytest.mark.parametrize("word", ["10h", "Th", "TH", "10♥", "10♥\ufe0f", "１０Ｈ", '"TH"', "\ufeffth\xa0"])
def test_one_card_however_it_is_typed(word):
    assert parse(word) == [i.Drawn(Card("T", "H"))]


def test_separators_comments_and_actions():
    assert parse(
        "sep=;\r\n7;? , KEY:7d\tSHOW # 9H, 2C\r\rvoid:last#x\nremove:b3:last bet:3:banco:1,250,5H"
    ) == [
        i.Drawn(Card("7", "?")),
        i.Drawn(None),
        i.Key((Card("7", "D"),)),
        i.Show(),
        i.Void(last=True),
        i.Mend("remove", "B3", None, True),
        i.PlaceBet(3, "banco", Decimal(1250)),
        i.Drawn(Card("5", "H")),
    ]


@pytest.mark.parametrize(
    "word", ["1H", "77", "7DD", "key:", "key:7X", "fix:P2", "Player", "A" * 10_000, "Shoe"]
)
def test_a_bad_word_is_refused_with_its_line(word):
    with pytest.raises(InputError, match=r"cards\.txt, line 3: ") as caught:
        parse(f"7H\r\n\r\n4D {word} 9S")
    assert len(str(caught.value)) < 220


def test_a_decimal_comma_is_never_a_bet_and_a_card():
    assert [word for _, word in typed.words(["bet:1:banco:1,", "5\n"])] == ["bet:1:banco:1,5"]
    with pytest.raises(InputError, match="an amount and a card"):
        parse("bet:3:banco:100,7 4D")


def test_a_word_is_acted_on_as_soon_as_it_is_whole():
    def arriving():
        yield "7H 1"
        yield "0d,"
        raise AssertionError("it waited for more")

    words = typed.words(arriving())
    assert [next(words), next(words)] == [(1, "7H"), (1, "10d")]


@given(
    st.lists(
        st.sampled_from(
            ["7H", "10d", "show", " ", ",", "\n", "\r\n", "\r", "#", ";", "dealer:", '"', "'", "K", "bet:1:5"]
        )
    ),
    st.data(),
)
def test_the_words_do_not_depend_on_how_the_text_arrives(parts, data):
    text = "".join(parts)[:150]
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)))) | {0, len(text)})
    pieces = [text[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007
    assert list(typed.words(pieces)) == list(typed.words([text]))


@pytest.mark.parametrize("size", [1, 7, 100])
def test_a_ruling_takes_the_rest_of_its_line_however_the_text_arrives(size):
    text = "show ruling:2:31:Paid as dealt, 7 void # why\r\ncut"
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    assert list(typed.parse(pieces, "test")) == [i.Show(), i.Ruling(2, 31, "Paid as dealt, 7 void "), i.Cut()]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("dealer:Anna K 9H", 'dealer:"Anna K" for one, or dealer:"Anna" K for two'),
        ('"dealer:Anna  k",9H', 'dealer:"Anna k"'),
        ("dealer:Smith, J 9H", 'dealer:"Smith J"'),
        ("dealer:Smith,J 9H", 'dealer:"Smith J"'),
        ("dealer:Smith,J\n9H", 'dealer:"Smith J"'),
        ('dealer:Anna "K" 9H', 'dealer:"Anna K"'),
        ("dealer:Relief 2 9H", 'dealer:"Relief 2"'),
        ("dealer:Lim Ah 9H", 'dealer:"Lim Ah"'),
        ("dealer:Mary JD\n9H", 'dealer:"Mary JD"'),
        ("dealer:Ken Burn 9H", 'dealer:"Ken Burn"'),
        ("dealer:Gary Player", 'dealer:"Gary Player"'),
        ("dealer:Jans' K", 'dealer:"Jans\' K"'),
        ("dealer K 9H", 'dealer:"K"'),
        ('dealer:"Anna K 9H', "both quotation marks"),
        ("dealer:Jos\ufffd", "--encoding"),
        ("bet:1:banco:5 k 9H", "bet:1:banco:5k for one, or bet:1:banco:5; k for two"),
        ("bet:1:2.5\xa0K", "bet:1:2.5K"),
        ("settle:3:1 k", "settle:3:1k"),
        ("settle:3 10", "settle:3:10"),
        ("pass 5", "pass:5"),
        ("burn 3", "burn:3"),
    ],
)
def test_a_word_that_may_be_the_rest_of_the_last_is_refused(text, advice):
    for pieces in ([text], text):
        with pytest.raises(InputError, match=re.escape(advice)):
            list(typed.parse(pieces, "cards.txt", training=True))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('dealer:"Anna K" K', "Anna K"),
        ("DEALER:“Anna K” K", "Anna K"),
        ("dealer:'Pat O'Neil' K", "Pat O'Neil"),
        ('"dealer:""Smith, J #2""","K"', "Smith, J #2"),
        ("dealer:Anna_K\nK", "Anna K"),
        ("dealer:'t_Hart;K", "'t Hart"),
        ("dealer:Anna,K,", "Anna"),
        ("dealer:Anna\tK", "Anna"),
        ("dealer:Anna, K,", "Anna"),
        ('"dealer:Anna" "K"', "Anna"),
        ("dealer:علی\u200cرضا K?", "علی\u200cرضا"),
    ],
)
def test_a_name_that_is_plainly_over_is_followed_by_a_card(text, name):
    for pieces in ([text], text):
        assert list(typed.parse(pieces, "cards.txt")) == [i.ChangeDealer(name), i.Drawn(Card("K"))]


@pytest.mark.parametrize(
    "text",
    [
        "dealer:Anna KS 9H",
        '"dealer:Anna 9H new"',
        "bet:1:5k K 9",
        "bet:1:5 KS 9",
        "bet:1:5, k 9",
        "pass 5H 9",
    ],
)
def test_words_with_one_meaning_stay_apart(text):
    assert len(parse(text)) == 3
