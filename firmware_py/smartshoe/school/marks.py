"""A marked answer, and what a run of them comes to against the school's marks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Literal, NamedTuple, get_args

from smartshoe.config.school import SchoolSettings, Topic


class Mark(NamedTuple):
    topic: Topic
    item: str  # which case of the topic; Banker's 3 against an 8 is "3/8", and "3/-" when Player stood
    right: bool
    seconds: float | None = None  # None where the time was spent handling cards, not deciding
    error: str = ""  # in words, the same for the same mistake, so that they can be counted


IncidentKind = Literal["undone", "voided", "corrected", "interrupted"]
INCIDENT_KINDS: tuple[IncidentKind, ...] = get_args(IncidentKind)


class Incident(NamedTuple):
    """What befell a coup or a question, and could have changed its mark. It fails nobody, but is reported."""

    kind: IncidentKind
    number: int  # of the coup or the question
    error: str = ""  # the mistake that it took away

    def __str__(self) -> str:
        return f"{self.number} {self.kind}" + (f", after: {self.error}" if self.error else "")


def incident_counts(*sittings: Iterable[Incident]) -> dict[IncidentKind, int]:
    """How many coups or questions each kind befell."""
    kinds = Counter(kind for incidents in sittings for kind, _ in {incident[:2] for incident in incidents})
    return {kind: kinds[kind] for kind in INCIDENT_KINDS}


def in_brief(*sittings: Iterable[Incident]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in incident_counts(*sittings).items() if count)


class Tally(NamedTuple):
    right: int
    asked: int
    seconds: float | None  # the median, so that one interruption does not count

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> "Tally":
        times = [mark.seconds for mark in marks if mark.seconds is not None]
        return cls(sum(mark.right for mark in marks), len(marks), median(times) if times else None)

    @property
    def percent(self) -> int | None:
        """Rounded down, so that a score under the mark never reads as the mark."""
        return 100 * self.right // self.asked if self.asked else None

    def reaches(self, percent: float) -> bool:
        return self.asked > 0 and 100 * self.right >= percent * self.asked


def banker_item(banker: int, third: int | None) -> str:
    return f"{banker}/{'-' if third is None else third}"


def commonest_errors(marks: Iterable[Mark], most: int) -> list[tuple[str, int]]:
    return Counter(mark.error for mark in marks if mark.error).most_common(most)


def scored(marks: Sequence[Mark]) -> Sequence[Mark]:
    """The marks that make a sitting's score. With real cards that is each coup, not each decision in it."""
    return [mark for mark in marks if mark.topic == "dealing"] or marks


def exam_faults(marks: Sequence[Mark], school: SchoolSettings) -> list[str]:
    """Why a finished exam fails. With no reason, it passes."""
    faults = []
    marks, every = scored(marks), marks
    # A topic with a mark of its own is held to it; the rest are counted together.
    groups = {f" in {t}": ([m for m in every if m.topic == t], p) for t, p in school.topic_percent.items()}
    rest = [mark for mark in marks if mark.topic not in school.topic_percent]
    groups[" in the rest" if len(rest) < len(marks) else ""] = rest, school.pass_percent
    for where, (group, percent) in groups.items():
        if group and not (tally := Tally.of(group)).reaches(percent):
            faults.append(f"{tally.percent}% right{where} (mark {percent:g}%)")
    timed = [(m.seconds, school.seconds_for(m.topic)) for m in marks if m.seconds is not None]
    taken, allowed = sum(pair[0] for pair in timed), sum(pair[1] for pair in timed)
    if taken > allowed:
        faults.append(f"{taken:.0f} s taken (limit {allowed:.0f} s)")
    return faults


def exam_verdict(
    marks: Sequence[Mark], school: SchoolSettings, finished: bool, incidents: Iterable[Incident] = ()
) -> tuple[bool | None, str]:
    """Whether an exam is passed, and that in words. One that was broken off is neither passed nor failed."""
    aside = (brief := in_brief(incidents)) and f" ({brief})"
    if not finished:
        return None, f"Not finished{aside}"
    faults = exam_faults(marks, school)
    return not faults, (f"Fail: {', '.join(faults)}" if faults else "Pass") + aside
