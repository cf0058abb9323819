"""Amounts of money: read as people type them, kept as exact decimals, written plainly."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator

from smartshoe.errors import InputError

CENT = Decimal("0.01")
ZERO = Decimal(0)
LARGEST = Decimal(10**12)
_LONGEST = 40

_PLAIN = str.maketrans("，．＄￥’\u00a0\u202f\u2009", ",.$¥'   ")
# Named one by one: passing over any word would read "5 mil" as 5.
_CURRENCY = r"(?:(?:US|HK|MOP|NZ|A|C|S)?\$|[€£¥₩₱₹₫฿元]|USD|EUR|GBP|HKD|MOP|SGD|AUD|CAD|CHF|CNY|JPY|KRW|PHP)"
_AMOUNT = re.compile(
    rf"""(?:{_CURRENCY}\ ?)?
    (?P<whole> \d* | (?!0)\d{{1,3}} (?P<group>[,.'_\ ]) \d{{3}} (?:(?P=group)\d{{3}})* )
    (?: (?P<point>[.,]) (?P<cents>\d{{1,2}}) )?
    (?P<thousands>K)? (?:\ ?{_CURRENCY})?""",
    re.VERBOSE | re.IGNORECASE,
)


def parse_amount(typed: str | int | float | Decimal) -> Decimal:
    """Read `175`, `$1,250.50`, `1.250,50 €`, `1 250` or `5k`. An amount is above zero, in whole cents."""
    if isinstance(typed, str):
        amount = _read(typed)
    elif isinstance(typed, int | float | Decimal) and not isinstance(typed, bool):
        amount = Decimal(str(typed) if isinstance(typed, float) else typed)
    else:
        raise InputError("that is not an amount: write a number, as in 175 or 12.50")
    if not amount.is_finite() or not 0 < amount <= LARGEST:
        raise InputError(f"an amount must be more than 0 and at most {LARGEST:,}")
    if amount != amount.quantize(CENT):
        raise InputError(f"{amount} has a fraction of a cent: give at most two decimal places")
    return Decimal(plain(amount))  # so that it reads back once stored


def _read(typed: str) -> Decimal:
    text = typed.translate(_PLAIN).strip()
    match = _AMOUNT.fullmatch(text) if len(text) <= _LONGEST else None
    if not match or not (match["whole"] or match["cents"]) or (match["point"] or "") == match["group"]:
        raise InputError(
            f"{text[:_LONGEST]!r} is not an amount: write a number above 0 with at most two decimal places, "
            "as in 175 or 1,250.50"
        )
    digits = re.sub(r"\D", "", match["whole"]) or "0"
    # One group after a dot may be a fraction; so may one after a comma, if it counts thousands.
    lone_group = match["group"] and match["whole"].count(match["group"]) == 1 and not match["point"]
    if lone_group and match["group"] in (".," if match["thousands"] else "."):
        raise InputError(
            f"{text!r} is ambiguous: write thousands with no mark ({digits}), or at most two decimal places"
        )
    return Decimal(f"{digits}.{match['cents'] or 0}") * (1000 if match["thousands"] else 1)


def plain(amount: Decimal, *, grouped: bool = False) -> str:
    """`175` or `166.25`: never an exponent, never rounded. This is how JSON carries an amount."""
    whole, _, fraction = format(amount + 0, ",f" if grouped else "f").partition(".")
    fraction = fraction.rstrip("0")
    return f"{whole}.{fraction:0<2}" if fraction else whole


def spoken(amount: Decimal) -> str:
    """An amount for a person to read: `1,250.50`."""
    return plain(amount, grouped=True)


Amount = Annotated[Decimal, BeforeValidator(parse_amount)]
