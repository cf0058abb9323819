"""One trainee at one drill, in the terminal or on a page: the next question, the marking and the score."""

import secrets
import time
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import Any, Self

from smartshoe.config.school import GUEST, SchoolSettings
from smartshoe.errors import InputError
from smartshoe.school import recall
from smartshoe.school.drills import DRILLS, MIXED, MIXED_LESSON, MOST_SEED, set_paper, title_of
from smartshoe.school.drills.question import Question, Round
from smartshoe.school.marks import Incident, Mark, Tally, exam_verdict
from smartshoe.school.records import Attempt, Paper, SchoolRecords
from smartshoe.table.house import Rules
from smartshoe.table.words import in_terms

# A missed question comes back after this many others.
AGAIN_AFTER = 3
# A question's time may be this much longer here than on its page before that counts as an interruption.
LAG_SECONDS = 3
DrillLine = dict[str, Any]


class StaleAnswerError(InputError):
    """An answer to another question than the one that stands."""


class OtherPaperError(InputError):
    """A stored exam's questions cannot be set again."""


@dataclass(frozen=True)
class Request:
    drill: str
    trainee: str
    count: int | None = None
    every: bool = False
    seed: int | None = None
    exam: bool = False
    room: int | None = None

    def __post_init__(self) -> None:
        if self.drill not in (*DRILLS, MIXED):
            raise InputError(f"The drills are {', '.join(DRILLS)} and {MIXED}.")


def new_paper(request: Request, rules: Rules) -> Paper:
    """An exam's, with a seed that nobody knows unless one was asked for."""
    if request.drill == MIXED and (request.count or request.every):
        raise InputError("the exam on everything has a fixed length. Leave out --count and --all.")
    seed = secrets.randbelow(MOST_SEED) if request.seed is None else request.seed
    rounds = set_paper(request.drill, rules, Random(seed), request.count, request.every, {})
    return Paper(request.drill, seed, request.count, request.every, sum(map(len, rounds)), _digest(rounds))


def _digest(rounds: Iterable[Round]) -> int:
    asked = [(q.topic, q.item, q.prompt, q.answer, q.hands) for each in rounds for q in each]
    return zlib.crc32(repr(asked).encode())


class Sitting:
    """Each method that speaks returns a JSON-ready line, which is also what `drill --json` prints."""

    def __init__(
        self,
        request: Request,
        rules: Rules,
        school: SchoolSettings,
        records: SchoolRecords,
        clock: Callable[[], float] = time.monotonic,
        paper: Paper | None = None,
    ) -> None:
        if request.count and request.every:
            raise InputError("--all asks each case once. Leave out --count, or --all.")
        self.request, self._rules, self._school = request, rules, school
        self._records, self._clock = records, clock
        self._who = records.roll().find(request.trainee) or request.trainee
        self.exam = request.exam or request.drill == MIXED
        self.ticket, self.ended = secrets.token_urlsafe(16), False
        # A set paper is the same for everyone, so it must not bend to anyone's record or answers.
        self._adapts = not (self.exam or request.every or request.seed is not None)
        self._paper = paper or (new_paper(request, rules) if self.exam else None)
        self._rounds = self._set_rounds()
        self._round = self._part = 0
        self._asked_at: float | None = None
        self._marks: list[Mark] = []
        self._incidents: tuple[Incident, ...] = ()
        self._missed: list[DrillLine] = []
        self._reply: DrillLine = {}  # to the last answer
        self._stored: int | None = None

    @classmethod
    def resume(
        cls,
        attempt: Attempt,
        rules: Rules,
        school: SchoolSettings,
        records: SchoolRecords,
        clock: Callable[[], float] = time.monotonic,
    ) -> Self:
        """An exam as it was stored, at the question that it had reached."""
        taken, label = attempt.taken, records.roll().with_id(attempt.trainee).label
        request = Request(taken.drill, label, seed=taken.seed, exam=True, room=attempt.room)
        sitting = cls(request, rules, school, records, clock, attempt.paper)
        sitting.ticket, sitting._stored = attempt.ticket or "", attempt.id
        for mark in taken.marks:
            sitting._take(mark, given=None)
        sitting._incidents, sitting.ended = taken.incidents, not attempt.resumable
        if attempt.resumable:
            sitting._keep_interruption()
        return sitting

    def _set_rounds(self) -> list[Round]:
        request, rules = self.request, self._rules
        if paper := self._paper:
            rounds = set_paper(paper.drill, rules, Random(paper.seed), paper.rounds, paper.every, {})
            if _digest(rounds) != paper.digest:
                raise OtherPaperError(
                    "That exam was set by another release, or other house settings. Start another."
                )
            return rounds
        seed = 0 if request.every and request.seed is None else request.seed
        return set_paper(request.drill, rules, Random(seed), request.count, request.every, self._weights())

    def _weights(self) -> dict[str, float]:
        if not self._adapts:
            return {}
        topic = DRILLS[self.request.drill].topic
        history = self._records.history(self._who, topic)
        return recall.weights(history, self._school.seconds_for(topic), self._records.wall())

    def _say(self, text: str) -> str:
        return in_terms(text, self._rules.language)

    @property
    def finished(self) -> bool:
        return self._round == len(self._rounds)

    @property
    def done(self) -> bool:
        return self.finished or self.ended

    @property
    def is_on_record_as_exam(self) -> bool:
        return self.exam and self._stored is not None

    @property
    def _questions(self) -> int:
        return sum(map(len, self._rounds))

    @property
    def _question(self) -> Question:
        return self._rounds[self._round][self._part]

    def agrees_with(self, stored: Attempt) -> bool:
        return (len(self._marks), self.done) == (len(stored.taken.marks), not stored.resumable)

    def note(self) -> str:
        return self._records.roll().newcomer_warning(self.request.trainee)

    def opening(self) -> DrillLine:
        name, who = self.request.drill, self._who
        silent = MIXED_LESSON if name == MIXED else "Nothing is marked until the end."
        return {
            "drill": name,
            "title": self._say(title_of(name)),
            "lesson": self._say(silent if self.exam else DRILLS[name].lesson(self._rules)),
            "trainee": who if isinstance(who, str) else who.label,
            "new": isinstance(who, str) and who != GUEST,
            "exam": self.exam,
            "room": self.request.room,
            "rounds": len(self._rounds),
            "questions": self._questions,
            "answered": len(self._marks),
        }

    def ask(self) -> DrillLine:
        """The present question. Its time runs from when it was first asked."""
        # An exam is on record once it is seen. But a new name may be a slip, so waits for an answer.
        if self.exam and not isinstance(self._who, str):
            self.begin()
        if self._asked_at is None:
            self._asked_at = self._clock()
        return {"event": "question", **self._question.facts, **self._shown()}

    def _shown(self) -> DrillLine:
        question = self._question
        return {
            "topic": question.topic,
            "round": self._round + 1,
            "rounds": len(self._rounds),
            "question": len(self._marks) + 1,
            "questions": self._questions,
            "prompt": self._say(question.prompt),
            "hands": {self._say(name): [str(card) for card in hand] for name, hand in question.hands.items()},
            "choices": [{"key": choice.key, "label": self._say(choice.label)} for choice in question.choices],
            "listed": question.listed,
            "number": question.number,
            "hint": self._say(question.hint),
        }

    def answer(self, typed: str, number: int | None = None, shown_for: float | None = None) -> DrillLine:
        """Mark and store an answer. A slip is not an answer: the question stands.

        A page names the question by its `number`, so an answer that it sends twice is marked once. It also
        says for how many seconds it showed the question, so that a lost connection is not the trainee's time.
        """
        if number == len(self._marks) and self._reply:
            return self._reply
        if self.done or self._asked_at is None or number not in (None, len(self._marks) + 1):
            raise StaleAnswerError("That question has been answered.")
        question = self._question
        given = question.read(typed)
        if given is None:
            return {"event": "slip", **question.facts, "text": self._say(f"Type {question.hint}.")}
        seconds, incidents = self._clock() - self._asked_at, self._incidents
        if shown_for is not None and seconds > shown_for + LAG_SECONDS:
            seconds, incidents = shown_for, self._interrupted() if self.exam else ()
        right = given == question.answer
        error = "" if right else question.known_errors.get(given, question.error)
        mark = Mark(question.topic, question.item, right, round(seconds, 2), error)
        last = len(self._marks) + 1 == self._questions
        self._records.keep(self.begin(), len(self._marks), [mark], last, incidents)
        self._incidents, self._asked_at = incidents, None
        verdict = self._take(mark, given)
        self._reply = {"event": "noted"} if self.exam else {"event": "answer", **verdict}
        return self._reply

    def end(self) -> None:
        """On purpose, so an exam cannot be resumed."""
        if self._stored and not self.done:
            self._records.close_sitting(self._stored)
        self.ended = True

    def take_over(self) -> None:
        """Go on with an exam here. Any other page that has it open loses it, so two cannot answer as one."""
        self.ticket = secrets.token_urlsafe(16)
        self._records.reissue(self.begin(), self.ticket)
        if self._marks or self._asked_at is not None:
            self._keep_interruption()

    def _keep_interruption(self) -> None:
        self._incidents = self._interrupted()
        self._records.keep(self.begin(), len(self._marks), [], False, self._incidents)

    def _interrupted(self) -> tuple[Incident, ...]:
        return tuple(dict.fromkeys((*self._incidents, Incident("interrupted", len(self._marks) + 1))))

    def begin(self) -> int:
        """Put it on record, if it is not yet."""
        if self._stored is None:
            request, style = self.request, "exam" if self.exam else "practice"
            self._stored = self._records.begin(
                self._who, request.drill, style, request.seed,
                ticket=self.ticket if self.exam else None, paper=self._paper, room=request.room,
            )  # fmt: skip
        return self._stored

    def _take(self, mark: Mark, given: str | None) -> DrillLine:
        """Go on to the next question, and return the verdict. The records do not keep what was given."""
        question = self._question
        verdict = {
            "correct": mark.right,
            "given": None if given is None else self._say(question.name(given)),
            "expected": self._say(question.name(question.answer)),
            "correction": "" if mark.right else self._say(question.correction(given)),
            "method": [self._say(step) for step in question.method],
            "call": self._say(question.call),
            "seconds": mark.seconds,
            "slow": (mark.seconds or 0) > self._school.seconds_for(question.topic),
        }
        if not mark.right:
            self._missed.append(self._shown() | verdict | {"error": self._say(mark.error)})
        self._marks.append(mark)
        self._advance(again=not mark.right)
        return verdict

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
        passed, verdict = exam_verdict(self._marks, self._school, self.finished, self._incidents)
        return {
            "event": "score",
            "right": tally.right,
            "asked": tally.asked,
            "percent": tally.percent,
            "seconds": None if tally.seconds is None else round(tally.seconds, 2),
            "finished": self.finished,
            "passed": passed if self.exam else None,
            "verdict": verdict if self.exam else "",
            "missed": self._missed,
        }
