"""One trainee at one drill, in the terminal or on a page: the next question, the marking and the score."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from smartshoe.config.school import GUEST, SchoolSettings
from smartshoe.errors import InputError
from smartshoe.school import recall
from smartshoe.school.drills import DRILLS, MIXED, MIXED_LESSON, set_paper, title_of
from smartshoe.school.drills.question import Question
from smartshoe.school.marks import Mark, Tally, exam_verdict
from smartshoe.school.records import SchoolRecords
from smartshoe.table.house import Rules
from smartshoe.table.words import in_terms

# A missed question comes back after this many others.
AGAIN_AFTER = 3
DrillLine = dict[str, Any]


@dataclass(frozen=True)
class Request:
    drill: str
    trainee: str
    count: int | None = None
    every: bool = False
    seed: int | None = None
    exam: bool = False


class Sitting:
    """Each method that speaks returns a JSON-ready line, which is also what `drill --json` prints."""

    def __init__(
        self,
        request: Request,
        rules: Rules,
        school: SchoolSettings,
        records: SchoolRecords,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        if request.drill == MIXED and (request.count or request.every):
            raise InputError("the exam on everything has a fixed length. Leave out --count and --all.")
        if request.count and request.every:
            raise InputError("--all asks each case once. Leave out --count, or --all.")
        self.request, self._rules, self._school = request, rules, school
        self._records, self._clock = records, clock
        self.exam = request.exam or request.drill == MIXED
        # A set paper is the same for everyone, so it must not bend to anyone's record or answers.
        self._adapts = not (self.exam or request.every or request.seed is not None)
        seed = 0 if request.every and request.seed is None and not self.exam else request.seed
        self._rounds = set_paper(
            request.drill, rules, Random(seed), request.count, request.every, self._weights()
        )
        self._round = self._part = 0
        self._asked_at: float | None = None
        self._marks: list[Mark] = []
        self._missed: list[DrillLine] = []
        self._stored: int | None = None

    def _weights(self) -> dict[str, float]:
        if not self._adapts:
            return {}
        topic = DRILLS[self.request.drill].topic
        history = self._records.history(self.request.trainee, topic)
        return recall.weights(history, self._school.seconds_for(topic), self._records.wall())

    def _say(self, text: str) -> str:
        return in_terms(text, self._rules.language)

    @property
    def done(self) -> bool:
        return self._round == len(self._rounds)

    @property
    def _question(self) -> Question:
        return self._rounds[self._round][self._part]

    def is_newcomer(self) -> bool:
        return self.request.trainee != GUEST and not self._records.find(self.request.trainee)

    def note(self) -> str:
        return self._records.newcomer_warning(self.request.trainee)

    def opening(self) -> DrillLine:
        name = self.request.drill
        silent = MIXED_LESSON if name == MIXED else "Nothing is marked until the end."
        return {
            "drill": name,
            "title": self._say(title_of(name)),
            "lesson": self._say(silent if self.exam else DRILLS[name].lesson(self._rules)),
            "trainee": self.request.trainee,
            "exam": self.exam,
            "rounds": len(self._rounds),
        }

    def ask(self) -> DrillLine:
        """The present question. Its time runs from when it was first asked."""
        if self._asked_at is None:
            self._asked_at = self._clock()
        return {"event": "question", **self._question.facts, **self._shown()}

    def _shown(self) -> DrillLine:
        question = self._question
        return {
            "topic": question.topic,
            "round": self._round + 1,
            "rounds": len(self._rounds),
            "prompt": self._say(question.prompt),
            "hands": {self._say(name): [str(card) for card in hand] for name, hand in question.hands.items()},
            "choices": [{"key": choice.key, "label": self._say(choice.label)} for choice in question.choices],
            "listed": question.listed,
            "number": question.number,
            "hint": self._say(question.hint),
        }

    def answer(self, typed: str) -> DrillLine:
        """Mark and store an answer. A slip is not an answer: the question stands."""
        if self._asked_at is None:
            raise InputError("That question has been answered.")
        question = self._question
        given = question.read(typed)
        if given is None:
            return {"event": "slip", **question.facts, "text": self._say(f"Type {question.hint}.")}
        right = given == question.answer
        seconds = round(self._clock() - self._asked_at, 2)
        error = "" if right else question.known_errors.get(given, question.error)
        mark = Mark(question.topic, question.item, right, seconds, error)
        verdict = {
            "correct": right,
            "given": self._say(question.name(given)),
            "expected": self._say(question.name(question.answer)),
            "correction": "" if right else self._say(question.correction(given)),
            "method": [self._say(step) for step in question.method],
            "seconds": seconds,
            "slow": seconds > self._school.seconds_for(question.topic),
        }
        self._store(mark)
        self._marks.append(mark)
        self._asked_at = None
        if not right:
            self._missed.append(self._shown() | verdict | {"error": self._say(error)})
        self._advance(again=not right)
        return {"event": "noted"} if self.exam else {"event": "answer", **verdict}

    def _store(self, mark: Mark) -> None:
        request = self.request
        if self._stored is None:
            style = "exam" if self.exam else "practice"
            self._stored = self._records.begin(request.trainee, request.drill, style, request.seed)
        last = self._round == len(self._rounds) - 1 and self._part == len(self._rounds[-1]) - 1
        self._records.keep(self._stored, len(self._marks), [mark], finished=last)

    def _advance(self, again: bool) -> None:
        present = self._rounds[self._round]
        later = self._round + 1 + AGAIN_AFTER
        if again and self._adapts and len(present) == 1 and later < len(self._rounds):
            fresh = DRILLS[self.request.drill].ask(present[0].item, Random(), self._rules)
            self._rounds[later:] = [fresh, *self._rounds[later:-1]]
        self._part = (self._part + 1) % len(present)
        self._round += self._part == 0

    def score(self) -> DrillLine:
        tally = Tally.of(self._marks)
        passed, verdict = exam_verdict(self._marks, self._school, self.done) if self.exam else (None, "")
        return {
            "event": "score",
            "right": tally.right,
            "asked": tally.asked,
            "percent": tally.percent,
            "seconds": None if tally.seconds is None else round(tally.seconds, 2),
            "finished": self.done,
            "passed": passed,
            "verdict": verdict,
            "missed": self._missed,
        }
