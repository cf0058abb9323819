"""The school's web pages: drills, the odds, the chart and the instructor's. Only that one serves a mark."""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from aiohttp import web

from smartshoe.config.school import SchoolSettings
from smartshoe.config.web import PageSettings, parse_address
from smartshoe.school import odds_lesson, printing
from smartshoe.school.bodies import giving
from smartshoe.school.drill_routes import DrillRoutes
from smartshoe.school.drills import DRILLS, MIXED, title_of
from smartshoe.school.instructor import InstructorPage, heading
from smartshoe.school.records import SchoolRecords
from smartshoe.table.house import Rules
from smartshoe.table.words import in_terms
from smartshoe.web.gate import Gate
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.server import Server

STATIC = Path(__file__).with_name("static")
SIMULATED_COUPS = 2_000
_PRINTABLE = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class SchoolPages:
    """At a dealing station, `dealing_exam` says whether an exam is being dealt."""

    def __init__(
        self,
        server: Server,
        gate: Gate,
        rules: Rules,
        school: SchoolSettings,
        records: SchoolRecords,
        dealing_exam: Callable[[], bool] | None = None,
    ) -> None:
        self._rules, self._school, self._records, self._dealing_exam = rules, school, records, dealing_exam
        self._simulating = asyncio.Lock()
        self._drills = DrillRoutes(server, rules, school, records)
        InstructorPage(server, gate, rules, school, records)
        server.folder("/school/static", STATIC)
        server.page("/school", STATIC / "drills.html")
        server.page("/school/odds", STATIC / "odds.html")
        server.page("/school/instructor", STATIC / "instructor.html")
        server.get("/school/chart", self._chart)
        server.get("/api/school", giving(self._menu))
        server.get("/api/school/names", giving(self._names))
        server.get("/api/school/odds", giving(partial(odds_lesson.exact, rules)))
        server.get("/api/school/run", self._run)

    def _menu(self) -> dict[str, Any]:
        rules, room = self._rules, self._records.open_room()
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
        return {
            "drills": drills,
            "trainee": self._school.trainee,
            "dealing": self._dealing_exam is not None,
            "room": room and heading(room, rules),
        }

    def _names(self) -> list[dict[str, str]]:
        return [{"name": person.label, "class": person.group} for person in self._records.roll().named]

    async def _chart(self, request: web.Request) -> web.Response:
        examining = self._drills.is_examining(request.remote) or (self._dealing_exam and self._dealing_exam())
        withheld = bool(examining or await asyncio.to_thread(self._records.open_room))
        page = await asyncio.to_thread(
            printing.withheld if withheld else printing.chart, self._rules.language
        )
        headers = {"Content-Security-Policy": _PRINTABLE}
        return web.Response(
            text=page, status=403 if withheld else 200, content_type="text/html", headers=headers
        )

    async def _run(self, _: web.Request) -> web.Response:
        """The next results of a simulated run, as p, b and t. A few at a time, so no page waits long."""
        results = islice(odds_lesson.winners(self._rules.decks, Random()), SIMULATED_COUPS)
        async with self._simulating:
            letters = await asyncio.to_thread("".join, (str(winner)[0] for winner in results))
        return web.json_response({"results": letters})


def serve_drills(
    address: str | None,
    pages: PageSettings,
    rules: Rules,
    school: SchoolSettings,
    records: SchoolRecords,
    pin_codes: PinCodes | None = None,
) -> Server:
    """Serve the pages with no table behind them. With no address given, a free port will do."""

    async def home(_: web.Request) -> web.Response:
        raise web.HTTPFound("/school")

    server = Server(parse_address(address or "8080"), pages.names, or_any_port=address is None)
    SchoolPages(server, Gate(pin_codes or PinCodes(), pages), rules, school, records)
    server.get("/", home)
    server.start()
    return server
