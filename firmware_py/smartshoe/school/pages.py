"""The trainees' web pages: drills, the odds and the chart. No record is ever served."""

import asyncio
import ipaddress
import secrets
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from smartshoe.config.school import SchoolSettings
from smartshoe.config.web import PageSettings, parse_address
from smartshoe.errors import InputError
from smartshoe.school import odds_lesson, printing
from smartshoe.school.drills import DRILLS, MIXED, MOST_ROUNDS, MOST_SEED, title_of
from smartshoe.school.records import SchoolRecords, clean_name
from smartshoe.school.sitting import DrillLine, Request, Sitting
from smartshoe.table.house import Rules
from smartshoe.table.words import in_terms
from smartshoe.web.guards import Refusal, read_json
from smartshoe.web.server import Server

STATIC = Path(__file__).with_name("static")
MOST_SITTINGS = 500  # then the one that has been idle longest is closed; its answers are kept
MOST_TRAINEES = 10_000
SIMULATED_COUPS = 2_000
_PRINTABLE = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Start(Body):
    drill: str
    trainee: str = ""
    count: int | None = Field(None, ge=1, le=MOST_ROUNDS)
    every: bool = False
    seed: int | None = Field(None, ge=0, le=MOST_SEED)
    exam: bool = False


class _Turn(Body):
    sitting: str
    typed: str = ""


_Body = TypeVar("_Body", bound=Body)


def parsed(kind: type[_Body], body: dict[str, Any]) -> _Body:
    try:
        return kind.model_validate(body)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{ascii(fault['loc'][0] if fault['loc'] else '')[:40]}: {fault['msg']}.") from error


def is_local(request: web.Request) -> bool:
    """Whether the browser runs on this computer, and not behind a proxy on it."""
    proxied = any(name in request.headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    return not proxied and bool(request.remote) and ipaddress.ip_address(request.remote or "").is_loopback


class DrillPages:
    def __init__(
        self,
        server: Server,
        rules: Rules,
        school: SchoolSettings,
        records: SchoolRecords,
        *,
        dealing: bool = False,
    ) -> None:
        self._rules, self._school, self._records, self._dealing = rules, school, records, dealing
        self._sittings: dict[str, Sitting] = {}
        self._marking, self._simulating = asyncio.Lock(), asyncio.Lock()
        server.folder("/school/static", STATIC)
        server.page("/school", STATIC / "drills.html")
        server.page("/school/odds", STATIC / "odds.html")
        server.get("/school/chart", self._chart)
        server.get("/api/school", self._menu)
        server.get("/api/school/odds", self._odds)
        server.get("/api/school/run", self._run)
        for name, work in {
            "start": self._start,
            "next": self._next,
            "answer": self._answer,
            "stop": self._stop,
        }.items():
            server.post(f"/api/school/{name}", self._handler(work))

    def _handler(self, work: Callable[[dict[str, Any]], DrillLine]) -> Callable[[web.Request], Any]:
        async def handle(request: web.Request) -> web.Response:
            body = await read_json(request)
            async with self._marking:
                return web.json_response(await asyncio.to_thread(work, body))

        return handle

    async def _menu(self, _: web.Request) -> web.Response:
        rules = self._rules
        drills = [
            {
                "drill": name,
                "title": in_terms(drill.title, rules.language),
                "about": in_terms(drill.about, rules.language),
            }
            for name, drill in DRILLS.items()
            if drill.items(rules)
        ]
        drills.append({"drill": MIXED, "title": title_of(MIXED), "about": "Every topic, marked at the end."})
        return web.json_response(
            {"drills": drills, "trainee": self._school.trainee, "dealing": self._dealing}
        )

    async def _chart(self, _: web.Request) -> web.Response:
        page = await asyncio.to_thread(printing.chart, self._rules.language)
        return web.Response(
            text=page, content_type="text/html", headers={"Content-Security-Policy": _PRINTABLE}
        )

    async def _odds(self, _: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(odds_lesson.exact, self._rules))

    async def _run(self, _: web.Request) -> web.Response:
        """The next results of a simulated run, as p, b and t. A few at a time, so no page waits long."""
        results = islice(odds_lesson.winners(self._rules.decks, Random()), SIMULATED_COUPS)
        async with self._simulating:
            letters = await asyncio.to_thread("".join, (str(winner)[0] for winner in results))
        return web.json_response({"results": letters})

    def _start(self, body: dict[str, Any]) -> DrillLine:
        asked = parsed(_Start, body)
        if asked.drill not in (*DRILLS, MIXED):
            raise InputError(f"The drills are {', '.join(DRILLS)} and {MIXED}.")
        name = clean_name(asked.trainee.strip() or self._school.trainee)
        if not self._records.find(name) and len(self._records.trainees()) >= MOST_TRAINEES:
            raise InputError(f"The records hold {MOST_TRAINEES:,} trainees. Ask the instructor to enrol you.")
        request = Request(asked.drill, name, asked.count, asked.every, asked.seed, asked.exam)
        sitting, token = Sitting(request, self._rules, self._school, self._records), secrets.token_urlsafe(16)
        self._sittings[token] = sitting
        if len(self._sittings) > MOST_SITTINGS:
            del self._sittings[next(iter(self._sittings))]
        # The records' names are not offered to whoever can reach the page.
        return sitting.opening() | {"sitting": token, "new": sitting.is_newcomer()}

    def _find(self, turn: _Turn) -> Sitting:
        if turn.sitting not in self._sittings:
            raise Refusal(404, "That drill is over. Its answers were kept; start another.")
        sitting = self._sittings[turn.sitting] = self._sittings.pop(turn.sitting)
        return sitting

    def _next(self, body: dict[str, Any]) -> DrillLine:
        sitting = self._find(parsed(_Turn, body))
        return sitting.score() if sitting.done else sitting.ask()

    def _answer(self, body: dict[str, Any]) -> DrillLine:
        turn = parsed(_Turn, body)
        return self._find(turn).answer(turn.typed)

    def _stop(self, body: dict[str, Any]) -> DrillLine:
        turn = parsed(_Turn, body)
        score = self._find(turn).score()
        del self._sittings[turn.sitting]
        return score


def serve_drills(
    address: str | None, pages: PageSettings, rules: Rules, school: SchoolSettings, records: SchoolRecords
) -> Server:
    """Serve the pages with no table behind them. With no address given, a free port will do."""

    async def home(_: web.Request) -> web.Response:
        raise web.HTTPFound("/school")

    server = Server(parse_address(address or "8080"), pages.names, or_any_port=address is None)
    DrillPages(server, rules, school, records)
    server.get("/", home)
    server.start()
    return server
