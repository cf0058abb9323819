"""The dealing page of a training station, with the camera's preview."""

import asyncio
import base64
import ipaddress

from aiohttp import web

from smartshoe.errors import InputError
from smartshoe.inputs.camera import Glimpse
from smartshoe.school.bodies import Body, parsed
from smartshoe.school.dealing.session import TrainingSession
from smartshoe.school.pages import STATIC, SchoolPages
from smartshoe.table.inputs import BeginLesson, EndLesson, Input, Sender
from smartshoe.table.ports import SessionPort
from smartshoe.web.actions import to_input
from smartshoe.web.guards import Refusal, read_json
from smartshoe.web.site import Site
from smartshoe.web.supervisor import jpeg
from smartshoe_vision.readings import Image

PREVIEW_WIDTH = 480


class _Lesson(Body):
    trainee: str = ""
    style: str = ""
    resume: bool = False
    seen: int | None = None


def is_local(request: web.Request) -> bool:
    """Whether the browser runs on this computer, and not behind a proxy on it."""
    proxied = any(name in request.headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    return not proxied and bool(request.remote) and ipaddress.ip_address(request.remote or "").is_loopback


class DealingPage:
    """A browser on the station itself needs no PIN. Any other does: a webcam sees the room."""

    def __init__(self, site: Site, session: SessionPort, glimpse: Glimpse | None) -> None:
        self._gate, self._session, self._glimpse = site.gate, session, glimpse
        self._one_at_a_time = asyncio.Lock()
        site.server.page("/school/deal", STATIC / "deal.html")
        site.server.post("/api/school/lesson", self._lesson)
        site.server.post("/api/school/act", self._act)
        site.server.get("/api/school/preview", self._preview)

    def _admit(self, request: web.Request, using: bool = True) -> None:
        if not is_local(request):
            self._gate.admit(request, using=using)

    def _seen(self) -> int:
        return int((self._session.view.training or {})["seen"])

    async def _submit(self, happened: Input, seen: object) -> web.Response:
        """A press names the state that it answers, so one that is sent again does not answer the next."""
        async with self._one_at_a_time:
            if seen not in (None, self._seen()):
                raise Refusal(409, "The lesson has moved on. Look again before you press.")
            events = await asyncio.to_thread(self._session.submit, happened, Sender("console"))
            for event in events:
                if event["event"] == "refused":
                    raise InputError(event["text"])
            return web.json_response({"seen": self._seen()})

    async def _lesson(self, request: web.Request) -> web.Response:
        self._admit(request)
        asked = await parsed(_Lesson, request)
        return await self._submit(BeginLesson(asked.trainee.strip(), asked.style, asked.resume), asked.seen)

    async def _act(self, request: web.Request) -> web.Response:
        self._admit(request)
        body = await read_json(request)
        seen = body.pop("seen", None)
        return await self._submit(EndLesson() if body == {"action": "end"} else to_input(body), seen)

    async def _preview(self, request: web.Request) -> web.Response:
        self._admit(request, using=False)
        frame, in_view, read = self._glimpse() if self._glimpse else (None, False, False)
        picture = None if frame is None else await asyncio.to_thread(_small_jpeg, frame)
        return web.json_response({"picture": picture, "in_view": in_view, "read": read})


def _small_jpeg(frame: Image) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg(frame, PREVIEW_WIDTH)).decode()


def add_training_pages(session: TrainingSession, glimpse: Glimpse | None, site: Site) -> None:
    """Put the school's pages beside a training station's scoreboard."""

    def dealing_exam() -> bool:
        view = session.view
        lesson = view.training or {}
        return (
            lesson["style"] == "exam"
            and not lesson["finished"]
            and bool(lesson["coups"] or view.player.cards)
        )

    SchoolPages(site.server, site.gate, session.rules, session.school, session.records, dealing_exam)
    DealingPage(site, session, glimpse)
