"""Which cases to ask: the missed and the slow come back most, then the unseen and the long unasked."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from smartshoe.school.marks import Mark

DAY = 86_400
UNSEEN, MISSED, SLOW, STALE = 8.0, 40.0, 12.0, 3.0
STALE_DAYS = 14
# Each newer answer to a case leaves the older ones this much of their say.
FADE = 0.35
# A case that was just picked becomes this much less likely for the rest of the sitting.
RESTED = 0.1


def weights(history: Iterable[tuple[float, Mark]], allowed: float, now: float) -> dict[str, float]:
    """A weight for each case in the history of one topic, which is (time, mark) and oldest first."""
    trouble: dict[str, float] = defaultdict(float)
    last = {}
    for time, mark in history:
        slow = mark.seconds is not None and mark.seconds > allowed
        trouble[mark.item] = trouble[mark.item] * FADE + (MISSED if not mark.right else SLOW if slow else 0)
        last[mark.item] = time
    return {
        item: 1 + trouble[item] + STALE * min(1, max(0, now - time) / DAY / STALE_DAYS)
        for item, time in last.items()
    }


def pick(items: Sequence[str], count: int, known: Mapping[str, float], rng: Random) -> list[str]:
    """Choose `count` cases. With few cases they repeat, each in proportion to its weight."""
    full = [known.get(item, UNSEEN) for item in items]
    present = list(full)
    picked: list[str] = []
    for _ in range(count):
        if len(picked) % len(items) == 0:
            present = list(full)
        (index,) = rng.choices(range(len(items)), present)
        present[index] *= RESTED
        picked.append(items[index])
    return picked
