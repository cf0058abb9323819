"""The instructor's page, behind the supervisor's PIN: one exam for the room, its results, and the class."""

import asyncio
from collections.abc import Callable
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import Field

from smartshoe.config.school import GUEST, SchoolSettings
from smartshoe.errors import InputError
from smartshoe.school import export, printing
from smartshoe.school.bodies import Body, answered, parsed
from smartshoe.school.drills import MIXED, MOST_ROUNDS, title_of
from smartshoe.school.names import name_key
from smartshoe.school.records import RoomExam, SchoolRecords
from smartshoe.school.roll import Roll
from smartshoe.school.sitting import Request, new_paper
from smartshoe.school.standing import Exam, Standing, standings_of
from smartshoe.table.house import Rules
from smartshoe.table.words import in_terms
from smartshoe.web.gate import Gate
from smartshoe.web.guards import Refusal
from smartshoe.web.server import Server

MOST_ROOMS = 20  # the latest, whose results can be shown; all stay in the trainees' records
_NO_PIN = "No supervisor's PIN is set. Once, on the computer that serves this page, run: smartshoe pin"


class _Pin(Body):
    pin: str


class _Watch(Body):
    room: int | None = None


class _Begin(Body):
    drill: str
    group: str = Field("", max_length=100)
    count: int | None = Field(None, ge=1, le=MOST_ROUNDS)
    after: int  # the latest exam that the page knew of, so that a request sent twice sets one


class _End(Body):
    room: int = Field(ge=0, lt=2**63)


class _Again(_End):
    trainee: str


class _Rename(Body):
    trainee: str
    name: str
    number: str
    group: str


class _Merge(Body):
    trainee: str
    into: str


class _Class(Body):
    group: str | None = None


def heading(room: RoomExam, rules: Rules) -> dict[str, Any]:
    """What anyone may know of the room's exam. Its seed would give the questions away."""
    title = in_terms(title_of(room.paper.drill), rules.language)
    return {"id": room.id, "title": title, "class": room.group, "questions": room.paper.questions}


class InstructorPage:
    def __init__(
        self, server: Server, gate: Gate, rules: Rules, school: SchoolSettings, records: SchoolRecords
    ) -> None:
        self._gate, self._rules, self._school, self._records = gate, rules, school, records
        self._server = server
        routes: dict[str, tuple[type[Body], Callable[[Any], object]]] = {
            "watch": (_Watch, self._watch),
            "begin": (_Begin, self._begin),
            "end": (_End, lambda asked: records.close_room(asked.room)),
            "again": (
                _Again,
                lambda asked: records.allow_again(asked.room, records.roll().get(asked.trainee)),
            ),
            "rename": (_Rename, lambda a: records.rename(a.trainee, a.name, a.number, a.group).label),
            "merge": (_Merge, lambda asked: records.merge(asked.trainee, asked.into).label),
        }
        for name, route in routes.items():
            server.post(f"/api/school/instructor/{name}", self._handler(*route))
        for name, handler in {"unlock": self._unlock, "lock": self._lock, "report": self._report}.items():
            server.post(f"/api/school/instructor/{name}", handler)
        server.post("/api/school/instructor/csv", self._csv)

    def _admit(self, request: web.Request) -> None:
        """The page asks every few seconds, so it stays unlocked for as long as it is open."""
        self._gate.extend(self._gate.admit(request, "supervisor"))

    def _handler(self, kind: type[Body], work: Callable[[Any], object]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            self._admit(request)
            return await answered(work, await parsed(kind, request))

        return handle

    async def _unlock(self, request: web.Request) -> web.Response:
        if "supervisor" not in self._gate.roles():
            raise Refusal(403, _NO_PIN)
        visit = await self._gate.unlock(request, (await parsed(_Pin, request)).pin)
        if not self._gate.supervisor_left(visit):
            self._gate.lock(visit)
            raise Refusal(403, "That is not the supervisor's PIN.")
        return web.json_response({"token": visit.token})

    async def _lock(self, request: web.Request) -> web.Response:
        self._gate.lock(self._gate.admit(request))
        return web.json_response({})

    def _begin(self, asked: _Begin) -> None:
        if all(room.id <= asked.after for room in self._records.rooms(1)):
            request = Request(asked.drill, GUEST, None if asked.drill == MIXED else asked.count)
            self._records.begin_room(asked.group, new_paper(request, self._rules))

    def _watch(self, asked: _Watch) -> dict[str, Any]:
        rooms = self._records.rooms(MOST_ROOMS)
        room = next((room for room in rooms if asked.room in (None, room.id)), None)
        roll = self._records.roll()
        return {
            "rooms": [
                heading(one, self._rules) | {"started": one.started, "open": one.open} for one in rooms
            ],
            "url": self._server.url,
            "room": room and room.id,
            "results": self._results(room, roll) if room else [],
            "pass_percent": self._school.pass_percent,
            "people": [
                {"label": p.label, "name": p.name, "number": p.number, "group": p.group} for p in roll.named
            ],
        }

    def _results(self, room: RoomExam, roll: Roll) -> list[dict[str, Any]]:
        """Everyone in the class, and anyone else who joined."""
        attempts = {attempt.trainee: attempt for attempt in self._records.in_room(room.id)}
        results = []
        for person in roll.people:
            if attempt := attempts.get(person.id):
                sat = Exam.of(attempt.taken, self._school).as_json() | {"sitting": attempt.resumable}
                results.append({"name": person.label, "number": person.number, **sat})
            elif room.group and name_key(person.group) == name_key(room.group):
                results.append({"name": person.label, "number": person.number})
        return results

    async def _standings(self, request: web.Request) -> list[Standing]:
        self._admit(request)
        group = (await parsed(_Class, request)).group
        standings = await asyncio.to_thread(standings_of, self._records, self._school, (), group)
        if not standings:
            raise InputError("There are no trainees yet.")
        return standings

    async def _report(self, request: web.Request) -> web.Response:
        standings, now = await self._standings(request), self._records.wall()
        page = await asyncio.to_thread(printing.report, standings, self._school, self._rules.language, now)
        return web.Response(text=page, content_type="text/html")

    async def _csv(self, request: web.Request) -> web.Response:
        data = await asyncio.to_thread(export.as_csv, export.trainee_rows(await self._standings(request)))
        return web.Response(body=data, content_type="text/csv")
