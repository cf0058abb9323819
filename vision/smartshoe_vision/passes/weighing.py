"""The one rule that turns what was seen into a verdict, for a still picture and for a pass alike. Pure.

Three witnesses must agree: the track says that one card left, the sightings say which, and the sensor
must not have counted more. A sensor that saw nothing abstains.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from smartshoe_vision.readings import Status, Travel, Verdict
from smartshoe_vision.recognition.detector import HINT, Sighting
from smartshoe_vision.recognition.evidence import SURE_RANK
from smartshoe_vision.recognition.index import Index
from smartshoe_vision.tracking.track import CardCount, Course, Track

SEVERAL = "more than one card is in view"
TWO_CARDS = "two cards seem to have passed together"
NO_INDEX = "no index can be read"
OUTVOTED = 5  # frames that must agree before one frame's dissent, amid them, is put down to a smear
SAME_SCALE = 1.67  # ratio within which one card's indices differ in size, even at a slant
WELL_FOUND = 0.7  # the finder's score; court art yields fainter finds
FAINTLY_FOUND = 0.3  # the same; grime yields fainter ones still
A_PIP = 0.8  # the checker's belief in a suit, for an unread index to count as a corner
# Where one card's indices can lie from each other, in index sizes, even if it is bent or seen at a slant.
SAME_CORNER = 0.7
ACROSS, DOWN = (2, 14), (1.2, 22)  # to the other top corner, and to an upturned one
PARALLEL, UPTURNED = 0.8, -0.6  # cosines of the angle between them
HALFWAY = (0.35, 0.65)  # share of the way across, where only twins side by side have an index

_COUNTS = {
    CardCount.MORE: TWO_CARDS,
    CardCount.LESS: "less than a whole card was seen to pass",
    CardCount.UNMEASURED: "the card's length could not be measured",
}
_COURSES = {
    Course.BROKEN: "the card could not be followed all the way",
    Course.REVERSED: "the card came from the wrong side",
}


def weigh(
    sightings: Sequence[Sighting], track: Track | None, card_like: bool = False
) -> tuple[Verdict, Travel]:
    """A still picture has no track. `card_like` says that something unread has a card's print or shape."""
    verdict = _print(sightings)
    if track is None:
        return verdict or (_unsure(NO_INDEX) if card_like else Verdict(Status.EMPTY)), Travel.THROUGH
    if track.course is Course.UNPROVEN:
        if verdict is None and not (track.pulses and track.paper):
            return Verdict(Status.EMPTY), Travel.THROUGH
        return _unsure(_COURSES[Course.BROKEN] if verdict and verdict.card else NO_INDEX), Travel.UNCLEAR
    verdict = verdict or _unsure(NO_INDEX)
    if track.pulses > 1 and track.course is not Course.RETURNED:
        return _unsure("the sensor counted more than one card"), Travel.THROUGH
    if track.course is Course.RETURNED:
        # Two cards' indices mean that it was not the same card that went back.
        return verdict, Travel.UNCLEAR if verdict.reason in (SEVERAL, TWO_CARDS) else Travel.BACK
    if track.course is Course.UNFINISHED:
        return verdict, Travel.UNCLEAR
    if track.course in _COURSES:
        # Unnamed, so that the croupier says what left the shoe: no card, one or two.
        return _unsure(_COURSES[track.course]), Travel.UNCLEAR
    return _unsure(_COUNTS[track.count]) if track.count in _COUNTS else verdict, Travel.THROUGH


def settled(sightings: Sequence[Sighting]) -> bool:
    """Two whole sightings agree on rank and suit, and nothing speaks against them."""
    whole = [one.card for one in sightings if one.whole and _complete(one)]
    verdict = _print(sightings) if len(whole) >= 2 else None
    return verdict is not None and whole.count(verdict.card) >= 2


def _unsure(reason: str) -> Verdict:
    return Verdict(Status.UNSURE, reason=reason)


def _complete(sighting: Sighting) -> bool:
    return sighting.card is not None and sighting.card[1] != "?"


def _print(sightings: Sequence[Sighting]) -> Verdict | None:
    """What the print says; None if nothing like an index was seen."""
    if any(one.card and one.whole for one in sightings):
        # An index cut by the frame's edge can look like another, so it counts only if no whole one does.
        sightings = [one for one in sightings if one.whole]
    ordered = sorted(sightings, key=lambda one: (one.time, -one.judgement.strength))
    frames = [list(frame) for _, frame in groupby(ordered, lambda one: one.time)]
    verdicts = [_one_frame(frame) for frame in frames if any(one.card for one in frame)]
    if not verdicts:
        found = [one for one in sightings if one.index.score > FAINTLY_FOUND]
        best = max(found, key=lambda one: one.judgement.strength, default=None)
        return _unsure(best.judgement.reason) if best and best.judgement.strength > HINT else None
    if all(one.amid for one in sightings if one.card):
        return _unsure("the index is not in a corner of the card")
    cards = [verdict.card for verdict in verdicts if verdict.card]
    if len(cards) < len(verdicts):
        return _unsure(SEVERAL)
    rank, suit = (
        _unanimous([card[0] for card in cards]),
        _unanimous([card[1] for card in cards if card[1] != "?"]),
    )
    if rank is None or suit is None:
        return _unsure(TWO_CARDS)
    glyphs = {one.judgement.glyph for one in sightings if one.card}
    rivals = [
        frame
        for frame in frames
        if not any(one.card for one in frame)
        and frame[0].judgement.strength >= HINT
        and frame[0].judgement.glyph not in glyphs
    ]
    if len(rivals) >= len(cards):
        return _unsure("the frames do not agree on the index")
    return Verdict(Status.READ, rank + suit)


def _unanimous(votes: list[str]) -> str | None:
    """One odd frame amid many that agree cannot have been a second card."""
    if not votes:
        return "?"
    winner, count = Counter(votes).most_common(1)[0]
    smear = count == len(votes) - 1 >= OUTVOTED and votes[0] == votes[-1]
    return winner if count == len(votes) or smear else None


def _one_frame(sightings: list[Sighting]) -> Verdict:
    """Every index in one picture, the clearest first, must tell of the same single card."""
    best = next(one for one in sightings if one.card)
    assert best.card is not None
    witnesses, corners = [best], [best.index]
    for one in sightings:
        same_scale = 1 / SAME_SCALE < one.index.size / best.index.size < SAME_SCALE
        # A card's edge beside a pip can pass for a lone 1.
        plausible = one.evidence.rank[-1] < 1 - HINT and one.judgement.glyph != "1"
        # A clear index that the language rules out still outweighs a small find in its card's art.
        rival = same_scale or (one.index.size > best.index.size and one.judgement.strength > SURE_RANK)
        if one is best or not (one.card or (rival and one.index.score > WELL_FOUND and plausible)):
            continue
        if one.judgement.strength > HINT:
            if one.judgement.glyph != best.judgement.glyph:
                return _unsure(SEVERAL)
            witnesses.append(one)
        certain = one.card or one.evidence.suit_likeness.max() > A_PIP
        if certain and all(one.index.distance(corner) > SAME_CORNER * corner.size for corner in corners):
            corners.append(one.index)
    suits = {one.judgement.suit for one in witnesses if _complete(one)}
    if len(suits) > 1 or not _one_card(corners):
        return _unsure(SEVERAL)
    disputed = any(
        one.judgement.suit not in suits and one.evidence.suit[:-1].max() > HINT for one in witnesses
    )
    return Verdict(Status.READ, best.card[0] + (suits.pop() if suits and not disputed else "?"))


def _offset(first: Index, second: Index) -> tuple[float, float]:
    """How far across and down from one index another lies, in the first one's sizes."""
    x, y = second.x - first.x, second.y - first.y
    return (x * first.dy - y * first.dx) / first.size**2, (x * first.dx + y * first.dy) / first.size**2


def _one_card(corners: list[Index]) -> bool:
    """Whether these indices can be corners of one card."""
    for place, second in enumerate(corners):
        for first in corners[:place]:
            across, down = _offset(first, second)
            if first.alignment(second) > PARALLEL:  # the two top corners of a deck with four indices
                fits = ACROSS[0] < abs(across) < ACROSS[1] and 2 * abs(down) < abs(across)
            else:
                fits = (
                    first.alignment(second) < UPTURNED and DOWN[0] < down < DOWN[1] and abs(across) < 2 * down
                )
            if not fits:
                return False
    places = sorted(_offset(corners[0], corner)[0] for corner in corners)
    return len(places) <= 4 and not any(
        HALFWAY[0] < (place - places[0]) / (places[-1] - places[0] + 1e-6) < HALFWAY[1] for place in places
    )
