"""What the two readers saw in an index, and the one rule that turns it into a card or a doubt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from smartshoe_vision.errors import VisionError
from smartshoe_vision.recognition.index import Floats

GLYPHS = "A23456789TJQKBDVHR1"  # and one class more, for anything else
SUITS = "SHDC"  # likewise

_NUMBERS = {glyph: glyph for glyph in "A23456789T"}
_ENGLISH = {**_NUMBERS, "J": "J", "Q": "Q", "K": "K"}
LANGUAGES = {
    "en": _ENGLISH,
    "de": {**_ENGLISH, "B": "J", "D": "Q"},
    "fr": {**_ENGLISH, "V": "J", "D": "Q", "R": "K", "1": "A"},
    "nl": {**_ENGLISH, "B": "J", "V": "Q", "H": "K"},
}
# V is a French jack but a Dutch queen, and a lone 1 may be half of a 10.
_ANY_LANGUAGE = {**_ENGLISH, "B": "J", "D": "Q", "H": "K", "R": "K"}

# What the first reader and then the second must reach. A doubtful suit stops no play, so it is held to more.
SURE_RANK, LIKE_RANK = 0.9, 0.7
SURE_SUIT, LIKE_SUIT = 0.97, 0.85  # either reader may be the sure one
SURE_LETTER = 0.98  # for a continental letter that no setting led us to expect
UNLIKE = 0.3  # no other answer may get more


@dataclass(frozen=True)
class Evidence:
    rank: Floats  # the first reader's probabilities: GLYPHS, then anything else
    suit: Floats  # SUITS, then anything else
    rank_likeness: Floats  # the second reader's yes or no, 0 to 1, for each of GLYPHS on its own
    suit_likeness: Floats
    embedding: Floats  # of unit length; close for the same index of the same deck
    correction: Floats  # the arguments of Index.moved that would centre the crop


@dataclass(frozen=True)
class Judgement:
    card: str | None  # "TH", "7?", or None in doubt
    glyph: str  # the likeliest of GLYPHS, however unlikely
    suit: str  # the likeliest of SUITS
    strength: float  # 0 to 1: how far both readers believe in that glyph
    reason: str = ""  # for a doubt; never names a card


def ranks_of(language: str | None) -> dict[str, str]:
    """The rank that each glyph stands for in a deck of that language."""
    if language is None:
        return _ANY_LANGUAGE
    if language not in LANGUAGES:
        raise VisionError(f"The deck language {language!r} is not known. Use one of: {', '.join(LANGUAGES)}.")
    return LANGUAGES[language]


def pool(views: Sequence[Evidence]) -> Evidence:
    """The mean of several views of one index. A view that dissents pulls it below acceptance."""
    embedding = np.mean([view.embedding for view in views], axis=0)
    return Evidence(
        np.mean([view.rank for view in views], axis=0),
        np.mean([view.suit for view in views], axis=0),
        np.mean([view.rank_likeness for view in views], axis=0),
        np.mean([view.suit_likeness for view in views], axis=0),
        embedding / (np.linalg.norm(embedding) + 1e-9),
        np.mean([view.correction for view in views], axis=0),
    )


def judge(evidence: Evidence, language: str | None = None) -> Judgement:
    """Accept a rank, and then a suit, only where both readers are sure of the same one."""
    g, s = int(evidence.rank[:-1].argmax()), int(evidence.suit[:-1].argmax())
    glyph, suit = GLYPHS[g], SUITS[s]
    strength = float(min(evidence.rank[g], evidence.rank_likeness[g]))
    needed = SURE_LETTER if language is None and glyph not in _ENGLISH else SURE_RANK
    if evidence.rank[g] < needed or not _alike(evidence.rank_likeness, g, LIKE_RANK):
        return Judgement(None, glyph, suit, strength, "the index is not clear enough to read")
    rank = ranks_of(language).get(glyph)
    if rank is None:
        return Judgement(None, glyph, suit, strength, "the index does not fit the deck's language setting")
    if evidence.suit[-1] > UNLIKE:  # the J of JOKER has no suit below it
        return Judgement(None, glyph, suit, strength, "the rank has no suit below it")
    less, more = sorted((evidence.suit[s], evidence.suit_likeness[s]))
    sure_suit = more >= SURE_SUIT and less >= LIKE_SUIT and _alike(evidence.suit_likeness, s, LIKE_SUIT)
    return Judgement(rank + (suit if sure_suit else "?"), glyph, suit, strength)


def _alike(likeness: Floats, chosen: int, needed: float) -> bool:
    """It looks like the chosen glyph, and like no other."""
    return bool(likeness[chosen] >= needed and np.count_nonzero(likeness > UNLIKE) == 1)
