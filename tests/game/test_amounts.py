from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smartshoe.errors import InputError
from smartshoe.game.amounts import parse_amount, plain, spoken

TYPED = {
    "175": ["175", " 175 ", "$175", "175.00", "175,0", "175 €", "HK$ 175", "175 usd", "１７５", 175, 175.0],
    "12.50": ["12.5", "12,50", "£12.50", 12.5, Decimal("12.500")],
    "0.10": [".1", "0,10", 0.1],
    "1250": ["1,250", "1 250", "1\u202f250", "1'250", "1_250", "1.25k", "1,25K", "1.250,00"],
    "1250.50": ["1,250.50", "1.250,50", "1 250,5"],
    "1000000": ["1,000,000", "1.000.000", "1000k"],
}


@pytest.mark.parametrize(("amount", "typed"), [(a, t) for a, forms in TYPED.items() for t in forms])
def test_amounts_are_read_as_people_type_them(amount, typed):
    assert plain(parse_amount(typed)) == amount


@pytest.mark.parametrize("typed", ["1.250", "€12.345", "1,250k"])
def test_a_mark_that_could_mean_two_things_is_refused(typed):
    with pytest.raises(InputError, match="ambiguous"):
        parse_amount(typed)


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "",
            "$",
            "k",
            ".",
            "0",
            "-5",
            "(5)",
            "5-",
            "1e3",
            "nan",
            "5 mil",
            "5%",
            "10²",
            "17 5",
            "0,500",
            "0.001",
        ),
        *("1,23,456", "1,250,50", "1.250.50", "1234,567", "1,000.000", "9" * 13, "9" * 100_000),
        *(0, -1, True, None, [5], 0.125, float("inf"), Decimal("NaN"), 10**400),
    ],
    ids=lambda typed: repr(typed)[:12],
)
def test_anything_else_is_refused_in_one_short_line(typed):
    with pytest.raises(InputError) as refusal:
        parse_amount(typed)
    assert len(str(refusal.value)) < 160


@given(st.integers(1, 10**14))
def test_whatever_is_written_reads_back(cents):
    amount = Decimal(cents) / 100
    assert parse_amount(plain(amount)) == parse_amount(spoken(amount)) == amount


def test_writing_never_rounds_or_uses_an_exponent():
    assert [plain(Decimal(text)) for text in ("0.625", "1E+3", "-0.00", "-8.5")] == [
        "0.625",
        "1000",
        "0",
        "-8.50",
    ]


@pytest.mark.parametrize("amount", [Decimal("12.500"), Decimal("1E+3")])
def test_a_stored_amount_reads_back(amount):
    assert parse_amount(str(parse_amount(amount))) == amount
