"""The presenter's page: the simulated camera, the lamps, the LED display and the controls."""

import asyncio
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from aiohttp import web

from smartshoe.config.controls import PinSettings
from smartshoe.demo.check import Cards
from smartshoe.demo.controls import PACES, Controls
from smartshoe.demo.pack import Pack
from smartshoe.demo.replay import replay
from smartshoe.demo.troubles import outlook
from smartshoe.demo.window import DemoWindow, FilmedPass
from smartshoe.outputs import display_text
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.outputs.lamps import Lamps
from smartshoe.table.events import Event
from smartshoe.table.view import View
from smartshoe.table.words import Step
from smartshoe.web.console import BLANK_STATE, public_state
from smartshoe.web.guards import read_json
from smartshoe.web.push import Channel
from smartshoe.web.site import Site
from smartshoe_hardware.pins import VirtualBoard

_STATIC = Path(__file__).with_name("static")
_LAMPS = ("player_draws", "player_wins", "tie", "banker_wins", "banker_draws", "error")
_FILM_SECONDS = 0.75  # at the normal pace, the page replays a pass for this long before the table hears of it
_PRESSES_KEPT = 64  # far more than can be made while a page sends one again


class DemoPage:
    """An output of the table. Its lamps are the real lamp driver's, on virtual pins."""

    def __init__(
        self, window: DemoWindow, controls: Controls, pack: Pack, on_the_felt: Callable[[], Cards | None]
    ) -> None:
        self._window, self._controls, self._pack, self._on_the_felt = window, controls, pack, on_the_felt
        self._run = secrets.token_hex(8)  # by which an open page knows that the demo has restarted
        self._view = View()
        self._pressed: deque[object] = deque(maxlen=_PRESSES_KEPT)
        self._wiring, self._board = PinSettings(), VirtualBoard()
        self._lamps = Lamps(GpioHeader(self._wiring, self._board))
        self._lock = threading.Lock()
        self._table: dict[str, object] = {}
        self._passes = 0
        self._last: FilmedPass | None = None
        self._live = Channel()
        controls.on_change = self._publish

    def add_routes(self, site: Site) -> None:
        self._gate = site.gate
        site.server.get("/api/demo/live", self._live.serve)
        site.server.page("/demo", _STATIC / "demo.html")
        site.server.folder("/demo/static", _STATIC)
        site.server.get("/api/demo/pass", self._pass)
        site.server.get("/api/demo/felt", self._felt)
        site.server.post("/api/demo/control", self._control)

    def show(self, view: View, events: Sequence[Event]) -> None:
        self._lamps.show(view, events)
        self._lamps.poll(0.0)
        pins = self._wiring.fitted()
        self._view = view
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

    def watch(self, filmed: FilmedPass) -> None:
        self._last = filmed
        self._passes += 1
        self._publish()
        burning = self._view.step is Step.BURN
        if self._live.pages and not self._controls.no_pauses and not burning:
            time.sleep(self._film_seconds())

    def _film_seconds(self) -> float:
        return _FILM_SECONDS / PACES[self._controls.pace]

    def _publish(self) -> None:
        """Anyone may read this state, so it names no card that the table has not disclosed."""
        controls = self._controls
        with self._lock:
            if self._table:
                demo = {
                    "run": self._run,
                    "passes": self._passes,
                    "paused": controls.paused,
                    "pace": None if controls.no_pauses else controls.pace,
                    "staged": outlook(controls.staged, self._view, self._pack),
                    "in_order": self._pack.in_order > 0,
                }
                self._live.publish(self._table | demo)

    async def _control(self, request: web.Request) -> web.Response:
        """A press that is sent again under the same `id`, because its reply was lost, acts once."""
        self._gate.admit(request)
        press = await read_json(request)
        if press.get("id") is None or press not in self._pressed:
            self._controls.press(press.get("control"))
            self._pressed.append(press)
        return web.json_response({})

    async def _pass(self, request: web.Request) -> web.Response:
        self._gate.admit(request, using=False)
        seen = await asyncio.to_thread(replay, self._window, self._last) if self._last else {"film": []}
        return web.json_response(seen | {"tally": self._window.tally, "seconds": self._film_seconds()})

    async def _felt(self, request: web.Request) -> web.Response:
        self._gate.admit(request, using=False)
        cards = self._on_the_felt()
        return web.json_response({"cards": None if cards is None else list(map(str, cards))})
