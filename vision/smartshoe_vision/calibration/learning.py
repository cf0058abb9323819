"""Learns a house's print from one deck, pulled through in any order."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np

from smartshoe_vision.calibration.stills import StillReader
from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.sizing import manageable
from smartshoe_vision.readings import Image, Status, Travel
from smartshoe_vision.recognition.deck import (
    CARDS,
    RANKS,
    SAME_PRINT,
    SURE_PRINT,
    Colour,
    Deck,
    Prints,
    encode,
    ink_of,
    same_colour,
)
from smartshoe_vision.recognition.detector import Sighting
from smartshoe_vision.recognition.evidence import GLYPHS, SUITS, Evidence, ranks_of
from smartshoe_vision.recognition.index import Floats, rectify, to_grey
from smartshoe_vision.stream import Pass, Stream
from smartshoe_vision.tracking.shapes import paper_colour
from smartshoe_vision.tracking.track import CardCount

MOST_CARDS = 500
_PLAUSIBLE = 0.2  # the networks' belief in a glyph, for it to be a candidate at all
_SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}  # D and H are also court letters


@dataclass(frozen=True, eq=False)
class Specimen:
    """One card of the deck, as it was seen."""

    picture: Image
    crop: Image | None = None  # its index, if one was found
    evidence: Evidence | None = None
    card: str | None = None  # what the reader made of it alone
    colour: Colour | None = None  # of its paper
    blank: bool = False


@dataclass(frozen=True)
class DoubtfulCard:
    number: int  # its place in the deck as pulled, from 1
    picture: Image
    crop: Image
    missing: list[str]  # the cards not yet accounted for, the likeliest first


@dataclass(frozen=True)
class LearningResult:
    deck: Deck
    seen: int
    settled: int  # doubtful cards named by "each of the 52 once"
    answered: int
    repeats: int
    passed_over: list[int]  # places of jokers and cards left unnamed
    missing: list[str]


Ask = Callable[[DoubtfulCard], str | None]  # the card, or None to pass it over


def watch(
    frames: Iterable[tuple[Any, ...]],
    stream: Stream,
    cards: int = MOST_CARDS,
    progress: Callable[[int], None] | None = None,
    patience: float = math.inf,
) -> list[Specimen]:
    """From (frame, time) or (frame, time, beam), until enough cards or `patience` seconds without one."""
    specimens: list[Specimen] = []

    def keep(seen: Pass) -> None:
        reading, best = (
            seen.reading,
            seen.looks.best or max(seen.looks.sightings, key=_strength, default=None),
        )
        if reading.travel is Travel.BACK or reading.picture is None:
            return
        picture = _small(reading.picture)
        if seen.blank or best is None or seen.track.count is CardCount.MORE:
            specimens.append(Specimen(picture, colour=seen.blank, blank=seen.blank is not None))
        else:
            frame = seen.looks.shot_of(best).image
            assert frame is not None
            crop = rectify(stream.detector.upright(frame), best.index)
            paper = paper_colour(reading.picture, best.index)
            specimens.append(Specimen(picture, crop, best.evidence, reading.verdict.card, paper))
        if progress:
            progress(len(specimens))

    stream.on_pass, since = keep, None
    for frame, time, *beam in frames:
        since = time if stream.feed(frame, time, *beam) or since is None else since
        # Jokers and unread passes are not among the cards waited for.
        known = sum(one.crop is not None or one.blank for one in specimens) if since == time else 0
        if known >= cards or len(specimens) >= MOST_CARDS or time - since > patience:
            break
    else:
        stream.finish()
    return specimens


def look_at(pictures: Iterable[Image], reader: StillReader) -> list[Specimen]:
    """From one picture of each card. Empty pictures are passed over."""
    specimens = []
    for picture in map(manageable, pictures):
        sightings, printed = reader.look(picture)
        verdict, view = reader.verdict(sightings, printed), reader.view(picture)
        if sightings and verdict.status is not Status.EMPTY:
            best = next((one for one in sightings if one.judgement.card), sightings[0])
            crop, paper = rectify(to_grey(view), best.index), paper_colour(view, best.index)
            specimens.append(Specimen(_small(view), crop, best.evidence, verdict.card, paper))
        elif verdict.status is not Status.EMPTY:
            specimens.append(Specimen(_small(view)))
        if len(specimens) >= MOST_CARDS:
            break
    return specimens


def _strength(sighting: Sighting) -> float:
    return sighting.judgement.strength


def _small(picture: Image) -> Image:
    step = math.ceil(max(picture.shape[:2]) / 400)
    return picture[::step, ::step].copy()


def learn(
    specimens: Sequence[Specimen], language: str | None = None, ask: Ask | None = None
) -> LearningResult:
    """Name each specimen, each of the 52 cards at most once, and ask about what that leaves in doubt."""
    named, doubtful = _sort_out([one for one in specimens if one.crop is not None])
    if not named:
        raise VisionError("No card could be read, so nothing was learned. Run: smartshoe calibrate")
    repeats = {one for one in specimens if one.card in named} - set(named.values())
    settled = _settle(named, doubtful, language)
    answered = 0
    while doubtful and len(named) < len(CARDS) and ask is not None:
        one = doubtful.pop(0)
        assert one.crop is not None
        fits = _fits(one, named, Prints(_crops(named)), language)
        missing = sorted(fits, key=lambda card: -fits[card])
        card = ask(DoubtfulCard(specimens.index(one) + 1, one.picture, one.crop, missing))
        if card in missing:
            named[card], answered = one, answered + 1
            settled += _settle(named, doubtful, language)
    lacking = [rank for rank in RANKS if not any(card[0] == rank for card in named)]
    lacking += [name for suit, name in _SUIT_NAMES.items() if not any(card[1] == suit for card in named)]
    if lacking:
        raise VisionError(
            f"Only {len(named)} of the 52 cards were learned: no {', '.join(lacking)}. Pull a whole deck."
        )
    cut_card = _cut_card(specimens, list(named.values()))
    prints = dict(zip(named, map(encode, _crops(named)), strict=True))
    used = {*named.values(), *repeats, cut_card}
    return LearningResult(
        Deck(
            prints={card: prints[card] for card in CARDS if card in prints},
            cut_card=cut_card.colour if cut_card else None,
        ),
        len(specimens),
        settled,
        answered,
        len(repeats),
        [place for place, one in enumerate(specimens, 1) if one not in used],
        [card for card in CARDS if card not in named],
    )


def _crops(named: dict[str, Specimen]) -> list[Image]:
    return [one.crop for one in named.values() if one.crop is not None]


def _sort_out(specimens: list[Specimen]) -> tuple[dict[str, Specimen], list[Specimen]]:
    """The cards read in full, and the rest. Two that claim one name are both in doubt, unless alike."""
    claims: dict[str, list[Specimen]] = {}
    for one in specimens:
        if one.card in CARDS:
            claims.setdefault(one.card or "", []).append(one)
    named = {}
    for card, (first, *others) in claims.items():
        prints = Prints(_crops({card: first}))
        scores = [
            min(part[0] for part in prints.fitted_scores(ink_of(one.crop), 0))
            for one in others
            if one.crop is not None
        ]
        if min(scores, default=1) >= SAME_PRINT:
            named[card] = first
    return named, [one for one in specimens if one.card not in named]


def _fits(
    one: Specimen, named: dict[str, Specimen], prints: Prints, language: str | None
) -> dict[str, float]:
    """How well a specimen fits each card still missing, from 0 to 1: the worse of its rank and its suit."""
    assert one.crop is not None and one.evidence is not None
    ink = ink_of(one.crop)
    rank_scores, suit_scores = prints.scores(ink)
    rank_scores, suit_scores = prints.fitted_scores(ink, int((rank_scores + suit_scores).argmax()))
    ranks = dict.fromkeys(RANKS, 0.0)
    for glyph, rank in ranks_of(language).items():
        place = GLYPHS.index(glyph)
        ranks[rank] += float(one.evidence.rank[place] + one.evidence.rank_likeness[place]) / 2
    suits = dict(zip(SUITS, (one.evidence.suit[:-1] + one.evidence.suit_likeness).tolist(), strict=True))
    ranks = _with_print(ranks, rank_scores, [card[0] for card in named])
    suits = _with_print(
        {suit: belief / 2 for suit, belief in suits.items()}, suit_scores, [card[1] for card in named]
    )
    return {card: min(ranks[card[0]], suits[card[1]]) for card in CARDS if card not in named}


def _with_print(beliefs: dict[str, float], scores: Floats, names: list[str]) -> dict[str, float]:
    """A glyph printed just like one already named is that one, whatever the networks doubt."""
    best = int(scores.argmax())
    return beliefs | {names[best]: 1.0} if scores[best] >= SURE_PRINT else beliefs


def _settle(named: dict[str, Specimen], doubtful: list[Specimen], language: str | None) -> int:
    """Name each doubtful card that fits just one missing card, which no other fits. Each may settle more."""
    before = len(named)
    while doubtful and len(named) < len(CARDS):
        prints = Prints(_crops(named))
        options = {
            one: [card for card, fit in _fits(one, named, prints, language).items() if fit >= _PLAUSIBLE]
            for one in doubtful
        }
        sole = [cards[0] for cards in options.values() if len(cards) == 1]
        forced = {
            cards[0]: one for one, cards in options.items() if len(cards) == 1 and sole.count(cards[0]) == 1
        }
        if not forced:
            break
        named |= forced
        doubtful[:] = [one for one in doubtful if one not in forced.values()]
    return len(named) - before


def _cut_card(specimens: Sequence[Specimen], cards: list[Specimen]) -> Specimen | None:
    """A blank card, unless it has the paper's colour: an ace whose index was missed looks like that."""
    papers = np.array([one.colour for one in cards if one.colour])
    blue, green, red = (float(median(channel)) for channel in papers.T)
    for one in specimens:
        if one.blank and one.colour:
            shades = (1.0, 0.85, 1.15)
            if not any(
                same_colour(one.colour, (blue * shade, green * shade, red * shade)) for shade in shades
            ):
                return one
    return None
