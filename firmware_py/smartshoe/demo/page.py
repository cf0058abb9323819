"""The presenter's page: the simulated camera, the lamps, the LED display and the controls."""

import asyncio
import base64
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from aiohttp import web

from smartshoe.config.controls import PinSettings
from smartshoe.demo.controls import Controls
from smartshoe.demo.window import DemoWindow, FilmedPass
from smartshoe.outputs import display_text
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.outputs.lamps import Lamps
from smartshoe.table.events import Event
from smartshoe.table.view import View
from smartshoe.web.console import BLANK_STATE, public_state
from smartshoe.web.guards import read_json
from smartshoe.web.push import Channel
from smartshoe.web.site import Site
from smartshoe.web.supervisor import jpeg
from smartshoe_hardware.pins import VirtualBoard

_STATIC = Path(__file__).with_name("static")
_LAMPS = ("player_draws", "player_wins", "tie", "banker_wins", "banker_draws", "error")
_FILM_FRAMES = 10
_FILM_SECONDS = 0.4  # the page replays a pass for this long, before the table hears of it


class DemoPage:
    """An output of the table. Its lamps are the real lamp driver's, on virtual pins."""

    def __init__(self, window: DemoWindow, controls: Controls) -> None:
        self._window, self._controls = window, controls
        self._wiring, self._board = PinSettings(), VirtualBoard()
        self._lamps = Lamps(GpioHeader(self._wiring, self._board))
        self._lock = threading.Lock()
        self._table: dict[str, object] = {}
        self._passes = 0
        self._last: tuple[FilmedPass, bool] | None = None
        self._live = Channel()
        controls.on_change = self._publish

    def add_routes(self, site: Site) -> None:
        self._gate = site.gate
        site.server.get("/api/demo/live", self._live.serve)
        site.server.page("/demo", _STATIC / "demo.html")
        site.server.folder("/demo/static", _STATIC)
        site.server.get("/api/demo/pass", self._pass)
        site.server.post("/api/demo/control", self._control)

    def show(self, view: View, events: Sequence[Event]) -> None:
        self._lamps.show(view, events)
        self._lamps.poll(0.0)
        pins = self._wiring.fitted()
        self._table = {
            "view": public_state(view),
            "lamps": {name: self._board.levels[pins[name]] for name in _LAMPS},
            "display": display_text.two_lines(view, events, view.language),
        }
        self._publish()

    def blank(self) -> None:
        self._table = {"view": BLANK_STATE, "lamps": dict.fromkeys(_LAMPS, False), "display": ("", "")}
        self._publish()

    def close(self) -> None:
        self._lamps.close()

    def watch(self, filmed: FilmedPass, secret: bool) -> None:
        self._last = filmed, secret
        self._passes += 1
        self._publish()
        if self._live.pages and not self._controls.no_pauses and not secret:
            time.sleep(_FILM_SECONDS)

    def _publish(self) -> None:
        controls = self._controls
        with self._lock:
            if self._table:
                asked = {"paused": controls.paused, "pace": controls.pace, "staged": sorted(controls.staged)}
                self._live.publish(self._table | asked | {"passes": self._passes})

    async def _control(self, request: web.Request) -> web.Response:
        self._gate.admit(request)
        self._controls.press((await read_json(request)).get("control"))
        return web.json_response({})

    async def _pass(self, request: web.Request) -> web.Response:
        self._gate.admit(request, using=False)
        seen: dict[str, object] = {"tally": self._window.tally, "film": []}
        if self._last:
            filmed, secret = self._last
            seen |= {"secret": True} if secret else await asyncio.to_thread(_describe, filmed)
        return web.json_response(seen)


def _describe(filmed: FilmedPass) -> dict[str, object]:
    """A few frames of the pass, ending on the reader's best, and what it made of them."""
    film = filmed.film[:: max(1, round(len(filmed.film) / _FILM_FRAMES))]
    film += [reading.picture for reading in filmed.readings if reading.picture is not None]
    verdict = filmed.readings[0].verdict if filmed.readings else None
    return {
        "film": [base64.b64encode(jpeg(frame)).decode() for frame in film],
        "frames": len(filmed.film),
        "dealt": filmed.dealt and str(filmed.dealt),
        "read": verdict and verdict.card,
        "reason": verdict and verdict.reason,
        "outcome": filmed.outcome,
    }
