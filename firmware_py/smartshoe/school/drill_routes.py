"""The routes by which a page sits a drill. Any request may be sent again, and has its effect once."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import Field

from smartshoe.config.school import GUEST, SchoolSettings
from smartshoe.errors import InputError
from smartshoe.school.bodies import Body, answered, parsed
from smartshoe.school.drills import MOST_ROUNDS, MOST_SEED
from smartshoe.school.names import clean_name
from smartshoe.school.records import Attempt, SchoolRecords
from smartshoe.school.roll import Person
from smartshoe.school.sitting import DrillLine, OtherPaperError, Request, Sitting, StaleAnswerError
from smartshoe.table.house import Rules
from smartshoe.web.guards import Refusal
from smartshoe.web.server import Server

MOST_SITTINGS = 500  # then the one that has been idle longest is closed; its answers are kept
MOST_TRAINEES = 10_000
ABANDONED_SECONDS = 30 * 60  # an exam idle for so long no longer keeps its device from the chart


class _Who(Body):
    trainee: str = ""
    drill: str = ""
    room: bool = False  # the exam that the instructor has set


class _Start(_Who):
    count: int | None = Field(None, ge=1, le=MOST_ROUNDS)
    every: bool = False
    seed: int | None = Field(None, ge=0, le=MOST_SEED)
    exam: bool = False
    resume: bool = False


class _Turn(Body):
    sitting: str = Field(max_length=100, pattern=r"^[\w-]*$")
    typed: str = ""
    question: int | None = None
    seconds: float | None = Field(None, ge=0)


class DrillRoutes:
    def __init__(self, server: Server, rules: Rules, school: SchoolSettings, records: SchoolRecords) -> None:
        self._rules, self._school, self._records = rules, school, records
        self._sittings: dict[str, Sitting] = {}
        self._last_heard: dict[str, tuple[str | None, float]] = {}  # each open exam's address, and when
        self._one_at_a_time = asyncio.Lock()
        routes: dict[str, tuple[type[Body], Callable[[Any], DrillLine]]] = {
            "who": (_Who, self._who),
            "start": (_Start, self._start),
            "next": (_Turn, self._next),
            "answer": (_Turn, self._answer),
            "stop": (_Turn, self._stop),
        }
        for name, route in routes.items():
            server.post(f"/api/school/{name}", self._handler(*route))

    def is_examining(self, address: str | None) -> bool:
        """Whether a trainee at this address has an exam of their own open."""
        now = time.monotonic()
        return any(at == address and now - when < ABANDONED_SECONDS for at, when in self._last_heard.values())

    def _handler(self, kind: type[Body], work: Callable[[Any], DrillLine]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            asked = await parsed(kind, request)
            async with self._one_at_a_time:
                response = await answered(work, asked)
                heard = self._last_heard | {getattr(asked, "sitting", ""): (request.remote, time.monotonic())}
                self._last_heard = {ticket: at for ticket, at in heard.items() if self._is_own_exam(ticket)}
                return response

        return handle

    def _is_own_exam(self, ticket: str) -> bool:
        sitting = self._sittings.get(ticket)
        return sitting is not None and sitting.exam and not (sitting.done or sitting.request.room)

    def _name(self, asked: _Who) -> str:
        return clean_name(asked.trainee.strip() or self._school.trainee)

    def _earlier(self, asked: _Who, person: Person | None) -> Attempt | None:
        """The trainee's attempt at the room's exam, or an interrupted one of their own."""
        if person is None or person.name == GUEST:
            return None
        if not asked.room:
            return self._records.interrupted(person, asked.drill)
        room = self._records.open_room()
        attempts = self._records.in_room(room.id) if room else []
        return next((one for one in attempts if one.trainee == person.id), None)

    def _who(self, asked: _Who) -> DrillLine:
        """Whose record a name would go into. It tells of no marks."""
        name, roll = self._name(asked), self._records.roll()
        try:
            person, shared = roll.find(name), False
        except InputError:
            person, shared = None, True
        earlier = self._earlier(asked, person)
        return {
            "trainee": person.label if person else name,
            "guest": name == GUEST,
            "known": person is not None,
            "shared": shared,
            "near": [] if person else [{"name": one.label, "class": one.group} for one in roll.near(name)],
            "resumable": earlier is not None and earlier.resumable,
        }

    def _start(self, asked: _Start) -> DrillLine:
        name, roll, room = self._name(asked), self._records.roll(), self._records.open_room()
        person = roll.find(name)
        if not person and len(roll.people) >= MOST_TRAINEES:
            raise InputError(f"The records hold {MOST_TRAINEES:,} trainees. Ask the instructor to enrol you.")
        if bool(room) != asked.room:
            raise Refusal(409, "The instructor has set an exam. Join that." if room else "That exam is over.")
        earlier = self._earlier(asked, person) if room or asked.resume else None
        if earlier and earlier.ticket and earlier.resumable:
            sitting = self._find(earlier.ticket)
            del self._sittings[earlier.ticket]
            sitting.take_over()
        elif earlier:
            raise InputError(f"{name} has sat this exam. The instructor can allow another try.")
        elif asked.resume and not room:
            raise InputError("That exam can no longer be resumed. Start another.")
        elif room:
            if name == GUEST:
                raise InputError("Give your name for this exam.")
            request = Request(room.paper.drill, name, exam=True, room=room.id)
            sitting = Sitting(request, self._rules, self._school, self._records, paper=room.paper)
            sitting.begin()
        else:
            request = Request(asked.drill, name, asked.count, asked.every, asked.seed, asked.exam)
            sitting = Sitting(request, self._rules, self._school, self._records)
        self._hold(sitting)
        return sitting.opening() | {"sitting": sitting.ticket}

    def _hold(self, sitting: Sitting) -> None:
        self._sittings.pop(sitting.ticket, None)
        self._sittings[sitting.ticket] = sitting
        if len(self._sittings) > MOST_SITTINGS:
            del self._sittings[next(iter(self._sittings))]

    def _find(self, ticket: str) -> Sitting:
        """The records decide. An exam outlives this program, and may have been ended or resumed elsewhere."""
        sitting, attempt = self._sittings.get(ticket), self._records.attempt(ticket)
        if attempt and not (sitting and sitting.agrees_with(attempt)):
            try:
                sitting = Sitting.resume(attempt, self._rules, self._school, self._records)
            except OtherPaperError as error:
                raise Refusal(404, str(error)) from None
        if sitting is None or (sitting.is_on_record_as_exam and not attempt):
            raise Refusal(
                404, "That drill is over, or was taken up on another device. Its answers were kept."
            )
        if not sitting.exam and self._records.open_room():
            sitting.end()  # practice gives the rules away
        self._hold(sitting)
        return sitting

    def _score(self, sitting: Sitting) -> DrillLine:
        """While others sit the same paper, its answers are not given out."""
        withheld = sitting.exam and self._records.open_room() is not None
        return sitting.score() | {"withheld": withheld} | ({"missed": []} if withheld else {})

    def _next(self, turn: _Turn) -> DrillLine:
        sitting = self._find(turn.sitting)
        return self._score(sitting) if sitting.done else sitting.ask()

    def _answer(self, turn: _Turn) -> DrillLine:
        try:
            return self._find(turn.sitting).answer(turn.typed, turn.question, turn.seconds)
        except StaleAnswerError as stale:
            if turn.question is None:
                raise
            raise Refusal(409, str(stale)) from None

    def _stop(self, turn: _Turn) -> DrillLine:
        sitting = self._find(turn.sitting)
        sitting.end()
        return self._score(sitting)
