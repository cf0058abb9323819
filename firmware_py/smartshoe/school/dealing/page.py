"""The dealing page of a training station, with the camera's preview."""

import asyncio
import base64
import ipaddress
from collections import deque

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
REMEMBERED_PRESSES = 50  # a page has one on its way at a time


class _Lesson(Body):
    trainee: str = ""
    style: str = ""
    resume: bool = False
    seen: int | None = None
    id: str | None = None


def is_local(request: web.Request) -> bool:
    """Whether the browser runs on this computer, and not behind a proxy on it."""
    proxied = any(name in request.headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    return not proxied and bool(request.remote) and ipaddress.ip_address(request.remote or "").is_loopback


class DealingPage:
    """A browser on the station itself needs no PIN. Any other does: a webcam sees the room."""

    def __init__(self, site: Site, session: SessionPort, glimpse: Glimpse | None) -> None:
        self._gate, self._session, self._glimpse = site.gate, session, glimpse
        self._one_at_a_time = asyncio.Lock()
        self._taken = deque[tuple[object, int]](maxlen=REMEMBERED_PRESSES)  # each id, and the state it left
        site.server.page("/school/deal", STATIC / "deal.html")
        site.server.post("/api/school/lesson", self._lesson)
        site.server.post("/api/school/act", self._act)
        site.server.get("/api/school/preview", self._preview)

    def _admit(self, request: web.Request, using: bool = True) -> None:
        if not is_local(request):
            self._gate.admit(request, using=using)

    def _seen(self) -> int:
        return int((self._session.view.training or {})["seen"])

    async def _submit(self, happened: Input, seen: object, press: object) -> web.Response:
        """A press names the state that it answers, and one that is sent again under its id acts once."""
        async with self._one_at_a_time:
            for taken, after in self._taken:
                if press is not None and press == taken:
                    return web.json_response({"seen": after})
            if seen not in (None, self._seen()):
                raise Refusal(409, "That press was not taken: the lesson had moved on. Check the hands.")
            events = await asyncio.to_thread(self._session.submit, happened, Sender("console"))
            for event in events:
                if event["event"] == "refused":
                    raise InputError(event["text"])
            self._taken.append((press, after := self._seen()))
            return web.json_response({"seen": after})

    async def _lesson(self, request: web.Request) -> web.Response:
        self._admit(request)
        asked = await parsed(_Lesson, request)
        begin = BeginLesson(asked.trainee.strip(), asked.style, asked.resume)
        return await self._submit(begin, asked.seen, asked.id)

    async def _act(self, request: web.Request) -> web.Response:
        self._admit(request)
        body = await read_json(request)
        seen, press = body.pop("seen", None), body.pop("id", None)
        return await self._submit(EndLesson() if body == {"action": "end"} else to_input(body), seen, press)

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
