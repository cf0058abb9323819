"""Turning bytes into text: Unicode if they are that, and otherwise one code page."""

import codecs
import logging
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from smartshoe.errors import InputError

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

USUAL_CODE_PAGE = "Windows-1252"
NAME_THE_PAGE = "name its code page, as in --encoding cp1254 (Turkish) or --encoding gbk (Chinese)"
_ANY_BYTES = "latin-1"  # it fits whatever the others do not, so the library never goes on to guess
_MARK_BYTES = 4  # the library needs this many to tell one byte-order mark from another
_MOST_SHOWN = 20  # names; enough to see whether the code page is right

logging.getLogger("bs4").addHandler(logging.NullHandler())  # it warns of a file that is only a mark


class Decoded(NamedTuple):
    text: str
    assumed: bool = False  # read through the usual code page, which nobody had named


def code_page(name: str) -> str:
    """Python's name for an encoding that a person named."""
    try:
        "a\n".encode(name).decode(name, "replace")
        known = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {name[:40]!r} is not a code page. Name one like cp1252, cp1254, gbk or big5."
        ) from None
    # A mark says the byte order. With none, it is that of Windows.
    return {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(known, known)


def decode(data: bytes, source: str, encoding: str | None = None) -> Decoded:
    page = code_page(encoding or USUAL_CODE_PAGE)
    if _is_plain(data):
        return Decoded(data.decode())
    if data == "".encode("utf-16"):  # Notepad's empty file, which is too short for the library
        return Decoded("")
    found = _read(data, page)
    text, used = found.unicode_markup or "", found.original_encoding or ""
    if "\0" in text:
        raise InputError(f"{source} is not a text file. Save it as plain text, in UTF-8.")
    if encoding and used == _ANY_BYTES:
        raise InputError(f"{source} is neither Unicode nor {encoding}. Give another --encoding.")
    return Decoded(text, not encoding and not used.startswith("utf"))


def decode_arriving(chunks: Iterable[bytes], encoding: str | None = None) -> Iterator[Decoded]:
    """The text of a pipe or a terminal, as it comes. The first bytes that are not ASCII settle the rest."""
    page, chunks, held = code_page(encoding or USUAL_CODE_PAGE), iter(chunks), b""
    for chunk in chunks:
        held += chunk
        if _is_plain(held):
            yield Decoded(held.decode())
            held = b""
        elif held.endswith(b"\n") or (len(held) >= _MARK_BYTES and not _is_plain(_uncut(held))):
            break
    if not held:
        return
    found = _read(held if _is_plain(_uncut(held)) else _uncut(held), page)
    used = found.detector.sniffed_encoding or ("utf-8" if found.original_encoding == "utf-8" else page)
    assumed = not encoding and not used.startswith("utf")
    decoder = codecs.getincrementaldecoder(used)("replace")
    yield Decoded(decoder.decode(held).removeprefix("\ufeff"), assumed)
    yield from (Decoded(decoder.decode(chunk), assumed) for chunk in chunks)
    yield Decoded(decoder.decode(b"", final=True), assumed)


def assumed_note(source: str, names: Iterable[str]) -> list[str]:
    """The sentence, if any is needed, that shows what the usual code page made of some names."""
    doubtful = list(dict.fromkeys(name for name in names if not name.isascii()))
    shown = ", ".join(repr(name[:100]) for name in doubtful[:_MOST_SHOWN])
    more = f" and {len(doubtful) - _MOST_SHOWN:,} more" if len(doubtful) > _MOST_SHOWN else ""
    note = f"{source} is not Unicode, so it was read as {USUAL_CODE_PAGE}: {shown}{more}."
    return [f"{note} If that is misspelt, {NAME_THE_PAGE}."] if doubtful else []


def _is_plain(data: bytes) -> bool:
    """ASCII reads the same in every code page."""
    return data.isascii() and b"\0" not in data


def _uncut(data: bytes) -> bytes:
    """Without a last UTF-8 character whose end has yet to arrive."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    decoder.decode(data)
    return data.removesuffix(decoder.getstate()[0])


def _read(data: bytes, page: str) -> "UnicodeDammit":
    from bs4 import UnicodeDammit  # slow to load, and most files are ASCII

    # A byte-order mark decides, or else the first that fits. Detectors that score text misread short lists.
    order = [page] if page.startswith("utf") else ["utf-8", page]
    return UnicodeDammit(data, user_encodings=[*order, _ANY_BYTES])
