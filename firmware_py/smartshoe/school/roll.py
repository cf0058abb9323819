"""Who is who: which record a typed name means, and which a row of a class list does. All of it is pure."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from smartshoe.config.school import GUEST
from smartshoe.errors import InputError
from smartshoe.school.names import name_key, rough_key

MOST_NEAR = 5
NEAR_RATIO = 0.75  # of letters in common: a slip or two in a full name


class Trainee(NamedTuple):
    name: str
    number: str = ""  # the school's own
    group: str = ""  # the class


class Person(NamedTuple):
    """A trainee with a record. The id lasts through any change of name or class, and is never used again."""

    id: int
    name: str
    number: str = ""
    group: str = ""
    former: tuple[str, ...] = ()  # names from before a renaming or a merging, which still lead here
    label: str = ""  # the name, with what tells it from a namesake's

    @property
    def listed(self) -> Trainee:
        return Trainee(self.label, self.number, self.group)

    @property
    def long_names(self) -> list[str]:
        details = (self.number, self.group, self.number and self.group and f"{self.number}, {self.group}")
        return [f"{self.name} ({detail})" for detail in (*details, f"#{self.id}") if detail]

    def was_called(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.former)


_Rule = Callable[[Trainee, Person], bool]


class Enrolling(NamedTuple):
    trainee: Trainee
    known: Person | None
    like: Person | None = None  # of a newcomer: who may be the same person


class Roll:
    def __init__(self, people: Sequence[Person]) -> None:
        uses = Counter(name_key(name) for person in people for name in (person.name, *person.long_names))
        self.people = [_labelled(person, uses) for person in people]
        self._by_id = {person.id: person for person in self.people}
        self._called = _index(self.people, lambda p: map(name_key, (p.name, *p.long_names, *p.former)))

    @property
    def named(self) -> list[Person]:
        """Everyone but Guest."""
        return [person for person in self.people if person.name != GUEST]

    def find(self, typed: str) -> Person | None:
        """None for a newcomer. A name that several share is an error."""
        key = name_key(typed)
        called = self._called.get(key, [])
        called = [one for one in called if key in (name_key(one.name), name_key(one.label))] or called
        called = [one for one in called if key == name_key(one.label)] or called
        if len(called) > 1:
            labels = " or ".join(f'"{person.label}"' for person in called[:MOST_NEAR])
            raise InputError(f"{len(called)} trainees are called {typed}. Say which: {labels}.")
        return called[0] if called else None

    def get(self, typed: str) -> Person:
        if person := self.find(typed):
            return person
        near = self.near(typed)
        advice = f'Did you mean "{near[0].label}"?' if near else "See the names with: smartshoe school list"
        raise InputError(f"there is no trainee {typed!r}. {advice}")

    def with_id(self, id_: int) -> Person:
        return self._by_id[id_]

    def near(self, typed: str) -> list[Person]:
        """Whom someone who typed this may be, likeliest first."""
        rough, by_rough = rough_key(typed), self._by_rough_name()
        words = set(rough.split())
        keys = get_close_matches(rough, by_rough, MOST_NEAR, NEAR_RATIO)
        keys += (key for key in by_rough if words and words < set(key.split()))
        people = (*self._called.get(name_key(typed), []), *(one for key in keys for one in by_rough[key]))
        return list(dict.fromkeys(people))[:MOST_NEAR]

    def newcomer_warning(self, typed: str) -> str:
        """For a name that has no record, since a mistyped one would start a second."""
        if typed == GUEST or self.find(typed):
            return ""
        near = self.near(typed)
        advice = f" Did you mean {near[0].label}? If so, stop and start again." if near else ""
        return f"{typed} is not enrolled, so a new record is being started.{advice}"

    def match(self, rows: Sequence[Trainee], moved: bool = False) -> list[Enrolling]:
        """Whose record each row of a class list is. With `moved`, another class is no other person."""
        by_rough = self._by_rough_name()
        by_number = _index(self.people, lambda p: [_number_key(p)] if p.number else [])
        found: dict[int, Person] = {}
        by_class = (_same_class, _no_other_id if moved else _no_other_class)
        # Without an ID, whoever has the name now comes before anyone who once had it.
        for rule in (_same_id_and_class, _same_id, *map(_by_present_name, by_class), *by_class):
            taken, claims = {person.id for person in found.values()}, dict[int, Trainee]()
            for at, row in enumerate(rows):
                # An ID vouches for a name that is spelt a little otherwise.
                spelt = [p for p in by_rough.get(rough_key(row.name), []) if _same_id(row, p)]
                called = dict.fromkeys((*self._called.get(name_key(row.name), []), *spelt))
                fitting = [p for p in called if at not in found and p.id not in taken and rule(row, p)]
                if len(fitting) > 1:
                    raise InputError(
                        f"{row.name} may be {fitting[0].label} or {fitting[1].label}. Give the list an ID or "
                        "Class column that says which, or merge the two: smartshoe school merge"
                    )
                for person in fitting:
                    if claims.setdefault(person.id, row) is not row:
                        raise InputError(
                            f"the list has more than one {row.name}, and either may be the one who is "
                            f'enrolled. Say which first: smartshoe school rename "{person.label}" --id ID'
                        )
                    found[at] = person

        def like(row: Trainee) -> Person | None:
            others = (*by_rough.get(rough_key(row.name), []), *by_number.get(_number_key(row), []))
            return next((person for person in others if person.id not in listed), None)

        listed = {person.id for person in found.values()}
        return [
            Enrolling(row, found.get(at), None if at in found else like(row)) for at, row in enumerate(rows)
        ]

    def _by_rough_name(self) -> dict[str, list[Person]]:
        return _index(self.named, lambda person: map(rough_key, (person.name, *person.former)))


def _index(people: Iterable[Person], keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
    index = defaultdict(list)
    for person in people:
        for key in set(keys(person)):
            index[key].append(person)
    return dict(index)


def _labelled(person: Person, uses: Counter[str]) -> Person:
    unshared = (name for name in (person.name, *person.long_names) if uses[name_key(name)] == 1)
    return person._replace(label=next(unshared, person.long_names[-1]))


def _bare(number: str) -> str:
    """A spreadsheet drops leading noughts."""
    return name_key(number).lstrip("0")


def _number_key(one: Trainee | Person) -> str:
    return one.number and f"{_bare(one.number)}\n{name_key(one.group)}"


def _by_present_name(rule: _Rule) -> _Rule:
    return lambda row, person: not person.was_called(row.name) and rule(row, person)


def _same_id(row: Trainee, person: Person) -> bool:
    return bool(row.number and person.number) and _bare(row.number) == _bare(person.number)


def _no_other_id(row: Trainee, person: Person) -> bool:
    return not (row.number and person.number) or _same_id(row, person)


def _same_class(row: Trainee, person: Person) -> bool:
    return _no_other_id(row, person) and name_key(row.group) == name_key(person.group)


def _same_id_and_class(row: Trainee, person: Person) -> bool:
    return _same_id(row, person) and _same_class(row, person)


def _no_other_class(row: Trainee, person: Person) -> bool:
    return _no_other_id(row, person) and not (row.group and person.group)
