"""Setting the demo up. All that it stores is in a folder that goes when it ends."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from smartshoe import build
from smartshoe.config.journal import JournalSettings
from smartshoe.config.web import Address, PageSettings
from smartshoe.demo.check import Draw, Slid
from smartshoe.demo.controls import Controls
from smartshoe.demo.croupier import Croupier
from smartshoe.demo.pack import Pack
from smartshoe.demo.page import DemoPage
from smartshoe.demo.troubles import alert_to_answer
from smartshoe.demo.window import DemoWindow
from smartshoe.game.bets import MoneySettings
from smartshoe.inputs.vision import use_one_core
from smartshoe.journal.store import Journal
from smartshoe.runtime.black_box import BlackBox
from smartshoe.runtime.log import AlertLog
from smartshoe.runtime.loops import Loop
from smartshoe.runtime.session import Session, open_table
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.staff import Role
from smartshoe.table.state import Table
from smartshoe.table.view import View
from smartshoe.table.words import Language, Step
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.site import open_site

# Seconds for which each step stays on show. A hit lasts for as long as its call takes to say.
_LINGER = {
    Step.BURN: 0.1,
    Step.PLAYER_DRAWS: 2.6,
    Step.BANKER_DRAWS: 2.6,
    Step.PLAYER_WINS: 4.0,
    Step.BANKER_WINS: 4.0,
    Step.TIE: 4.0,
    Step.VOID: 3.0,
    Step.SHOE_ENDED: 4.0,
}
_LINGER_ON_A_CARD = 0.6
_LINGER_ON_AN_ALERT = 7.0
_WIND_SECONDS = 0.03  # the virtual shoe films faster than life


@dataclass(frozen=True)
class Demo:
    session: Session[Table]
    croupier: Croupier
    window: DemoWindow
    controls: Controls
    url: str
    pin_codes: dict[Role, str]

    def deal(self, coups: int | None) -> None:
        """Deal until this many coups have been dealt in all, or the controls say to end."""
        while coups is None or self.croupier.coups < coups:
            view = self.session.view
            if not self.controls.wait(_linger(view)):
                return
            if self.session.view != view and not self.controls.paused:
                continue  # what was done at the console gets its own time on show
            self.croupier.move()
            self.session.catch_up(attended=True)


def _linger(view: View) -> float:
    return _LINGER_ON_AN_ALERT if alert_to_answer(view) else _LINGER.get(view.step, _LINGER_ON_A_CARD)


@contextmanager
def open_demo(
    seed: int, controls: Controls, address: str | None = None, language: Language = "en"
) -> Iterator[Demo]:
    rules = Rules(
        mode="table",
        language=language,
        simulated=True,
        house=HouseSettings(face_up=True),
        money=MoneySettings(minimum=Decimal(25), maximum=Decimal(10_000)),
    )
    use_one_core()
    window, pack = DemoWindow(seed), Pack(seed, rules.decks)

    def film(draw: Draw) -> Slid:
        """The page is told of each pass before the table is."""
        filmed = window.slide(draw)
        page.watch(filmed)
        return filmed

    with ExitStack() as stack:
        stack.enter_context(window.kit)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="smartshoe-demo-")))
        first, second = secrets.SystemRandom().sample(range(100_000, 1_000_000), 2)
        pin_codes: dict[Role, str] = {"croupier": str(first), "supervisor": str(second)}
        hashes = PinCodes(folder / "pins.json")
        for role, pin in pin_codes.items():
            hashes.set(role, pin)
        journal = stack.enter_context(Journal.open(folder / "journal.sqlite"))
        session = stack.enter_context(open_table(rules, journal, build=build.of_program()))
        box = BlackBox(journal, JournalSettings(), session.submit)
        stack.callback(box.close)
        stack.callback(Loop("tape", window.kit.live.record(box).wind, lambda _: None, _WIND_SECONDS).stop)
        session.attach(AlertLog())
        croupier = Croupier(session, pack, film, controls.take)
        page = DemoPage(window, controls, pack, lambda: croupier.on_the_felt(session.view))
        site = open_site(
            address or str(Address()),
            session,
            PageSettings(),
            hashes,
            journal=journal,
            health=window.health,
            frame=lambda: window.empty,
            extend=page.add_routes,
            or_any_port=address is None,
        )
        session.attach(page, latest_only=True)
        yield Demo(session, croupier, window, controls, site.url, pin_codes)
