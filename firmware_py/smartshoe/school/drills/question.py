"""A question, the reading of a typed answer, and a drill that makes questions."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from smartshoe.config.school import Topic
from smartshoe.errors import InputError
from smartshoe.game.amounts import parse_amount, plain
from smartshoe.game.cards import DECK, Card
from smartshoe.game.coup import Coup
from smartshoe.table.house import Rules


class Choice(NamedTuple):
    key: str  # what is typed
    label: str
    words: tuple[str, ...] = ()  # other ways to type it


@dataclass(frozen=True)
class Question:
    topic: Topic
    item: str
    prompt: str
    answer: str  # a choice's key, or a number as `plain` writes it
    method: tuple[str, ...]  # how to reach the answer
    error: str  # a wrong answer in words
    choices: tuple[Choice, ...] = ()
    number: str = ""  # what number may be typed, as in "an amount"; empty if only a choice may
    among: Sequence[int] = ()  # the only numbers that are not slips, where there are such
    hands: Mapping[str, Sequence[Card]] = field(default_factory=dict)
    known_errors: Mapping[str, str] = field(default_factory=dict)  # wrong answers that tell their cause
    facts: Mapping[str, Any] = field(default_factory=dict)  # more fields for its JSON
    call: str = ""  # what a croupier would say at this point

    def read(self, typed: str) -> str | None:
        """The answer that someone means, or None for a slip of the fingers."""
        text = unicodedata.normalize("NFKC", typed[:100]).strip("\ufeff \t\r\n\"'.,;!").casefold()
        for choice in self.choices:
            if text in (choice.key, choice.label.casefold(), *choice.words):
                return choice.key
        if self.among:
            return next((str(number) for number in self.among if str(number) == text), None)
        if not self.number:
            return None
        if text in ("0", "0.00", "0,00"):
            return "0"
        try:
            return plain(parse_amount(typed.strip("\ufeff \t\r\n").removesuffix(".")))
        except InputError:
            return None

    def name(self, answer: str) -> str:
        return next((choice.label for choice in self.choices if choice.key == answer), answer)

    def correction(self, given: str | None) -> str:
        right = self.name(self.answer)
        return (
            f"Wrong. The answer is: {right}"
            if self.listed or given is None
            else f"Wrong: it is {right}, not {self.name(given)}."
        )

    @property
    def listed(self) -> bool:
        """The choices are sentences, picked by their numbers."""
        return bool(self.choices) and self.choices[0].key == "1"

    @property
    def hint(self) -> str:
        """What may be typed."""
        if self.topic == "totals":
            return "one digit, 0 to 9"
        if self.listed:
            return f"a number, 1 to {len(self.choices)}"
        *most, last = filter(None, (self.number, *(f"{c.key} ({c.label})" for c in self.choices)))
        return f"{', '.join(most)} or {last}" if most else last


# The questions that belong together, such as those of one coup.
Round = tuple[Question, ...]


@dataclass(frozen=True)
class Drill:
    title: str
    about: str  # in one line, for a menu
    lesson: Callable[[Rules], str]  # what a beginner needs to know before starting
    topic: Topic  # whose history chooses its cases
    items: Callable[[Rules], Sequence[str]]
    ask: Callable[[str, Random, Rules], Round]
    count: int = 20


def random_coup(rng: Random, decks: int) -> Coup:
    """The first coup of a freshly shuffled shoe."""
    return Coup.deal(DECK[place % len(DECK)] for place in rng.sample(range(decks * len(DECK)), 6))


def hands_of(coup: Coup) -> dict[str, Sequence[Card]]:
    return {"Player": coup.player, "Banker": coup.banker}
