"""All the sightings of one pass, and the verdict that they add up to."""

from collections import Counter
from itertools import combinations

from smartshoe_vision.readings import Status, Verdict
from smartshoe_vision.recognition.detector import HINT, Look, Sighting
from smartshoe_vision.recognition.evidence import ranks_of

TWO_CARDS = "two cards seem to have passed together"
_MOST_KEPT = 60
_OUTVOTED = 5  # frames that must agree before a single frame's dissent is put down to a smear


def unsure(reason: str) -> Verdict:
    return Verdict(Status.UNSURE, reason=reason)


class Votes:
    def __init__(self, language: str | None) -> None:
        self._ranks = ranks_of(language)
        self.read: list[Sighting] = []
        self.doubtful: list[Sighting] = []
        self.printed = 0.0
        self.crowded = False  # one frame showed indices that cannot be one card's

    def add(self, look: Look) -> None:
        self.printed = max(self.printed, look.printed)
        read = [sighting for sighting in look.sightings if sighting.card]
        self.crowded |= not all(_one_card(*pair) for pair in combinations(read, 2))
        self.read += read
        self.doubtful += [sighting for sighting in look.sightings if not sighting.card]
        self.doubtful.sort(key=lambda sighting: -sighting.judgement.strength)
        del self.doubtful[_MOST_KEPT:]
        while len(self.read) > _MOST_KEPT:
            commonest = Counter(sighting.card for sighting in self.read).most_common(1)[0][0]
            alike = [sighting for sighting in self.read if sighting.card == commonest]
            self.read.remove(alike[len(alike) // 2])

    def replace(self, sighting: Sighting, closer: Sighting) -> None:
        """Put a closer look at an index in the place of the first."""
        (self.read if sighting.card else self.doubtful).remove(sighting)
        (self.read if closer.card else self.doubtful).append(closer)

    @property
    def best(self) -> Sighting | None:
        return max(
            self.read or self.doubtful,
            key=lambda sighting: (sighting.whole, sighting.judgement.strength),
            default=None,
        )

    @property
    def hinted(self) -> bool:
        """Something very like an index was seen, read or not."""
        return bool(self.read) or any(one.judgement.strength >= HINT for one in self.doubtful)

    @property
    def settled(self) -> bool:
        """Two whole sightings agree on rank and suit, and nothing speaks against them."""
        card = self.verdict().card if len(self.read) >= 2 else None
        return (
            card is not None
            and "?" not in card
            and sum(one.card == card and one.whole for one in self.read) >= 2
        )

    @property
    def foreign(self) -> bool:
        whole = [sighting for sighting in self.read if sighting.whole]
        return bool(whole) and all(sighting.foreign for sighting in whole)

    def verdict(self) -> Verdict:
        if self.crowded:
            return unsure(TWO_CARDS)
        if not self.read:
            best = self.best
            return unsure(best.judgement.reason if best and self.hinted else "no index could be seen")
        # An index cut by the frame's edge can look like another, so it counts only if no whole one does.
        read = [sighting for sighting in self.read if sighting.whole] or self.read
        cards = [sighting.card or "" for sighting in read]
        rank = Counter(card[0] for card in cards).most_common(1)[0][0]
        agreeing = [one.time for one, card in zip(read, cards, strict=True) if card[0] == rank]
        dissent = [one.time for one, card in zip(read, cards, strict=True) if card[0] != rank]
        if dissent and not _outvoted(dissent, agreeing):
            return unsure("the frames disagree, as if two cards had passed")
        rivals = sum(
            one.whole and one.judgement.strength >= HINT and self._ranks.get(one.judgement.glyph) != rank
            for one in self.doubtful
        )
        if rivals >= len(agreeing):
            return unsure("the frames do not agree on the index")
        suits = Counter(card[1] for card in cards if card[0] == rank and card[1] != "?").most_common()
        if len(suits) > 1 and suits[1][1] >= 2:
            return unsure("the frames disagree, as if two cards had passed")
        sure = len(suits) == 1 or (len(suits) == 2 and suits[0][1] >= _OUTVOTED)
        return Verdict(Status.READ, rank + (suits[0][0] if sure else "?"))


def _outvoted(dissent: list[float], agreeing: list[float]) -> bool:
    """One odd frame amid many that agree cannot have been a second card."""
    return len(dissent) == 1 and len(agreeing) >= _OUTVOTED and min(agreeing) < dissent[0] < max(agreeing)


def _one_card(one: Sighting, other: Sighting) -> bool:
    """Whether two indices in one frame can be corners of the same card."""
    first, second = one.card or "", other.card or ""
    if not (one.whole and other.whole):
        return True
    if first[0] != second[0] or (first != second and "?" not in first + second):
        return False
    return one.index.distance(other.index) >= 3.2 * min(one.index.size, other.index.size)
