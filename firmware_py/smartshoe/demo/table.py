"""Setting the demo up. All that it stores is in a folder that goes when it ends."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path

from smartshoe import build
from smartshoe.config.journal import JournalSettings
from smartshoe.config.web import Address, PageSettings
from smartshoe.demo.controls import Controls
from smartshoe.demo.croupier import Croupier, Slid
from smartshoe.demo.pack import Pack
from smartshoe.demo.page import DemoPage
from smartshoe.demo.window import DemoWindow
from smartshoe.game.bets import MoneySettings
from smartshoe.game.cards import Card
from smartshoe.inputs.vision import use_one_core
from smartshoe.journal.store import Journal
from smartshoe.runtime.black_box import BlackBox
from smartshoe.runtime.log import AlertLog
from smartshoe.runtime.loops import Loop
from smartshoe.runtime.session import Session, open_table
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.staff import Role
from smartshoe.table.state import Table
from smartshoe.table.words import Language, Step
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.site import open_site

# Seconds for which each step stays on show.
_LINGER = {
    Step.BURN: 0.1,
    Step.PLAYER_DRAWS: 1.8,
    Step.BANKER_DRAWS: 1.8,
    Step.PLAYER_WINS: 4.0,
    Step.BANKER_WINS: 4.0,
    Step.TIE: 4.0,
    Step.VOID: 3.0,
    Step.SHOE_ENDED: 4.0,
    Step.STOPPED: 7.0,
}
_LINGER_ON_A_CARD = 0.7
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
            if not self.controls.wait(_LINGER.get(self.session.view.step, _LINGER_ON_A_CARD)):
                return
            self.croupier.move()
            self.session.catch_up(attended=True)


def _film(window: DemoWindow, page: DemoPage, card: Card | None, secret: bool, smudged: bool) -> Slid:
    """The page is told of each pass before the table is."""
    filmed = window.slide(card, smudged)
    page.watch(filmed, secret)
    return Slid(filmed.told, filmed.outcome)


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
    window = DemoWindow(seed)
    page = DemoPage(window, controls)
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
        croupier = Croupier(session, Pack(seed, rules.decks), partial(_film, window, page), controls.take)
        yield Demo(session, croupier, window, controls, site.url, pin_codes)
