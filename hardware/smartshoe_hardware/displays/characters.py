"""The bytes that put text on a character display or an LED sign. Pure: nothing here opens a port."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

COLUMNS = 20
SIGN_COLUMNS = 13  # what a one-line BetaBrite holds still

SignColour = Literal["red", "green", "amber"]


def cells(text: str) -> int:
    """How many columns it takes: a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def printable(text: str, encoding: str = "ascii") -> str:
    """Only what the display will print. A control byte in a name would otherwise be obeyed."""
    kept = []
    for letter in unicodedata.normalize("NFKD", text):
        if unicodedata.combining(letter):
            continue
        known = " " <= letter <= "~" or (letter.isalpha() and letter.encode(encoding, "ignore"))
        kept.append(letter if known else " " if letter.isspace() else "?")
    return "".join(kept)


def _line(text: str, encoding: str) -> bytes:
    text = printable(text, encoding)[:COLUMNS]
    while cells(text) > COLUMNS:
        text = text[:-1]
    return (text + " " * (COLUMNS - cells(text))).encode(encoding)


@dataclass(frozen=True)
class TwoLines:
    """A display of two lines of twenty."""

    greeting: bytes  # once, on connecting
    before_top: bytes
    before_bottom: bytes
    after_line: bytes = b""
    ascii_only: bool = False

    def frame(self, top: str, bottom: str, encoding: str = "ascii") -> bytes:
        """Both lines in full, so that no frame depends on the one before."""
        encoding = "ascii" if self.ascii_only else encoding
        rows = ((self.before_top, top), (self.before_bottom, bottom))
        return b"".join(before + _line(text, encoding) + self.after_line for before, text in rows)


_hex: Callable[[str], bytes] = bytes.fromhex

TWO_LINES = {
    "text": TwoLines(b"", b"", b"", b"\r\n"),
    # Initialise, hide the cursor, clear.
    "cd5220": TwoLines(_hex("1B40 1B5F00 0C"), _hex("1B5141"), _hex("1B5142"), b"\r"),
    # Initialise, overwrite mode, hide the cursor, clear.
    "epson": TwoLines(_hex("1B40 1F01 1F4300 0C"), _hex("1F24 0101"), _hex("1F24 0102")),
    # No autoscroll, hide both cursors, clear. Adafruit's backpack saves the first in EEPROM, so no frame
    # repeats it.
    "matrix-orbital": TwoLines(
        _hex("FE52 FE4B FE54 FE58"), _hex("FE47 0101"), _hex("FE47 0102"), ascii_only=True
    ),
}

_SIGN_COLOURS = {"red": b"\x1c1", "green": b"\x1c2", "amber": b"\x1c3"}


def _packet(body: bytes) -> bytes:
    """To every sign on the line."""
    return b"\0" * 5 + b"\x01Z00\x02" + body + b"\x04"


# An old priority message would hide ours.
ALPHA_GREETING = _packet(b"A0")


def alpha(text: str, colour: SignColour, flash: bool = False) -> bytes:
    """Write file A of an Alpha or BetaBrite sign, on its middle line."""
    mode = b"c" if flash else b"b"
    return _packet(b"AA\x1b " + mode + _SIGN_COLOURS[colour] + printable(text)[:SIGN_COLUMNS].encode())
