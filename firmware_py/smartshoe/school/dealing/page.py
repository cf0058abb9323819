"""The dealing page of a training station, with the camera's preview."""

import asyncio
import base64

from aiohttp import web

from smartshoe.errors import InputError
from smartshoe.inputs.camera import Glimpse
from smartshoe.school.dealing.session import TrainingSession
from smartshoe.school.pages import STATIC, Body, DrillPages, is_local, parsed
from smartshoe.table.inputs import BeginLesson, Input, Sender
from smartshoe.table.ports import SessionPort
from smartshoe.web.actions import to_input
from smartshoe.web.guards import read_json
from smartshoe.web.site import Site
from smartshoe.web.supervisor import jpeg
from smartshoe_vision.readings import Image

PREVIEW_WIDTH = 480


class _Lesson(Body):
    trainee: str = ""
    style: str = ""


class DealingPage:
    """A browser on the station itself needs no PIN. Any other does: a webcam sees the room."""

    def __init__(self, site: Site, session: SessionPort, glimpse: Glimpse | None) -> None:
        self._gate, self._session, self._glimpse = site.gate, session, glimpse
        site.server.page("/school/deal", STATIC / "deal.html")
        site.server.post("/api/school/lesson", self._lesson)
        site.server.post("/api/school/act", self._act)
        site.server.get("/api/school/preview", self._preview)

    def _admit(self, request: web.Request, using: bool = True) -> None:
        if not is_local(request):
            self._gate.admit(request, using=using)

    async def _submit(self, happened: Input) -> web.Response:
        for event in await asyncio.to_thread(self._session.submit, happened, Sender("console")):
            if event["event"] == "refused":
                raise InputError(event["text"])
        return web.json_response({})

    async def _lesson(self, request: web.Request) -> web.Response:
        self._admit(request)
        asked = parsed(_Lesson, await read_json(request))
        return await self._submit(BeginLesson(asked.trainee.strip(), asked.style))

    async def _act(self, request: web.Request) -> web.Response:
        self._admit(request)
        return await self._submit(to_input(await read_json(request)))

    async def _preview(self, request: web.Request) -> web.Response:
        self._admit(request, using=False)
        frame, in_view, read = self._glimpse() if self._glimpse else (None, False, False)
        picture = None if frame is None else await asyncio.to_thread(_small_jpeg, frame)
        return web.json_response({"picture": picture, "in_view": in_view, "read": read})


def _small_jpeg(frame: Image) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg(frame, PREVIEW_WIDTH)).decode()


def add_training_pages(session: TrainingSession, glimpse: Glimpse | None, site: Site) -> None:
    """Put the school's pages beside a training station's scoreboard."""
    DrillPages(site.server, session.rules, session.school, session.records, dealing=True)
    DealingPage(site, session, glimpse)
