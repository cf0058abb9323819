"""A table's pages, as one of its outputs."""

from collections.abc import Callable, Mapping, Sequence

from aiohttp import web

from smartshoe.config.web import PageSettings, parse_address
from smartshoe.journal.store import Journal
from smartshoe.table.events import Event
from smartshoe.table.ports import SessionPort
from smartshoe.table.view import View
from smartshoe.web.console import BLANK_STATE, Console, public_state, seconds_left
from smartshoe.web.event_pages import EventPages
from smartshoe.web.gate import Gate
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.server import STATIC, Server
from smartshoe.web.supervisor import Sources, Supervisor
from smartshoe.web.tv.address import leave_address
from smartshoe_vision.readings import Image


class Site:
    def __init__(
        self, server: Server, session: SessionPort, gate: Gate, sources: Sources, journal: Journal | None
    ) -> None:
        self.server, self.gate, self._session = server, gate, session
        self._live = server.channel("/api/live")
        self._view = View()
        self._seconds_shown: int | None = None
        server.page("/", STATIC / "scoreboard.html")
        server.page("/console", STATIC / "console.html")
        server.get("/api/state", self._state)
        self._events = EventPages(server, gate, journal)
        Console(server, session, gate)
        Supervisor(server, session, gate, sources)

    @property
    def url(self) -> str:
        return self.server.url

    def show(self, view: View, events: Sequence[Event]) -> None:
        if any(event["event"] == "draw" for event in events):
            self.gate.note_play()
        self._events.add(events)
        self._publish(view)

    def poll(self, now: float) -> None:
        """The device counts the seconds down, so that no page's clock matters."""
        if seconds_left(self._view, now) != self._seconds_shown:
            self._publish(self._view)

    def _publish(self, view: View) -> None:
        state = public_state(view)
        self._view, self._seconds_shown = view, state["seconds_left"]
        self._live.publish(state)

    def blank(self) -> None:
        self._view, self._seconds_shown = View(), None
        self._live.publish(BLANK_STATE)

    def close(self) -> None:
        self._events.close()
        self.server.close()

    async def _state(self, _: web.Request) -> web.Response:
        return web.json_response(public_state(self._session.view))


def open_site(
    address: str,
    session: SessionPort,
    settings: PageSettings,
    pin_codes: PinCodes,
    *,
    journal: Journal | None = None,
    health: Callable[[], Mapping[str, str]] | None = None,
    frame: Callable[[], Image | None] | None = None,
    extend: Callable[[Site], None] | None = None,
    or_any_port: bool = False,
) -> Site:
    """Serve a table's pages until its session closes. `extend` may add routes before they open."""
    server = Server(parse_address(address), settings.names, or_any_port=or_any_port)
    try:
        sources = Sources(journal.records if journal else None, health, frame)
        site = Site(server, session, Gate(pin_codes, settings), sources, journal)
        if extend:
            extend(site)
        leave_address(server.address)
        session.attach(site, latest_only=True)
    except BaseException:
        server.close()
        raise
    server.start()
    return site
