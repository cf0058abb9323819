"""The simulated croupier, who does whatever the table's view says, as a real one would.

Since each move follows from the view, anyone may press the console's buttons meanwhile.
"""

from collections import deque
from collections.abc import Callable

from smartshoe.demo.controls import Controls
from smartshoe.demo.pack import Pack
from smartshoe.demo.window import FilmedPass, Window
from smartshoe.errors import InputError
from smartshoe.game.cards import Card
from smartshoe.inputs.drawn import drawn_from, picture_of
from smartshoe.table.inputs import Clear, Cut, Drawn, Input, Key, NewShoe, Sender, Show, Undo
from smartshoe.table.ports import SessionPort
from smartshoe.table.view import View
from smartshoe.table.words import Step

_CAMERA = Sender("camera")
_CROUPIER = Sender("demo", supervisor=True)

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


class Croupier:
    """`on_pass(sighting, secret)` is told of each pass before the table is."""

    def __init__(
        self,
        session: SessionPort,
        pack: Pack,
        window: Window,
        controls: Controls,
        on_pass: Callable[[FilmedPass, bool], None],
    ) -> None:
        self._session, self._pack, self._window = session, pack, window
        self._controls, self._on_pass = controls, on_pass
        self._shoe = 0
        self._unread: deque[Card] = deque()
        self.coups = 0

    @property
    def linger(self) -> float:
        """How long to leave the present step on show."""
        return _LINGER.get(self._session.view.step, 0.7)

    def move(self) -> None:
        view = self._session.view
        if view.shoe != self._shoe:
            self._shoe = view.shoe
            self._pack.shuffle()
        if view.stopped:
            self._answer(view)
            return
        if not view.unplaced:
            self._unread.clear()  # someone at the console has seen to them
        if view.shoe_ended:
            self._press(NewShoe())
        elif view.step is not Step.SHOW or (not view.unplaced and self._controls.take("overdraw")):
            self._draw(view)
        else:
            self._press(Show())

    def _answer(self, view: View) -> None:
        alert = view.alerts[0]
        if alert.kind == "unreadable":
            self._press(Key((self._unread.popleft(),) if self._unread else ()))
        elif alert.entry.clearer == "nobody":
            raise InputError(f"the demo cannot go on. {alert.detail or alert.entry.advice}")
        else:
            self._press(Clear(alert.kind))

    def _draw(self, view: View) -> None:
        burning = view.step in (Step.BURN_CARD, Step.BURN)
        secret = view.step in (Step.BURN, Step.SHOW)
        if not burning and self._controls.take("unshuffled"):
            self._pack.unshuffle()
        while (card := self._pack.draw()) is None:
            self._press(Cut())
            self._slide(None, secret=False)
        sighting = self._slide(
            card, secret, smudged=not burning and not secret and self._controls.take("smudge")
        )
        if sighting.outcome == "unsure" and view.step is not Step.BURN:
            self._unread.append(card)

    def _slide(self, card: Card | None, secret: bool, smudged: bool = False) -> FilmedPass:
        sighting = self._window.slide(card, smudged)
        self._on_pass(sighting, secret)
        for reading in sighting.readings:
            self._session.submit(drawn_from(reading), _CAMERA, picture_of(reading))
        if sighting.outcome == "wrong":
            # It is counted against the reader. The croupier sees the felt, and puts the table right.
            for _ in sighting.readings:
                self._press(Undo())
            if card:
                self._press(Drawn(card))
        return sighting

    def _press(self, happened: Input) -> None:
        self.coups += sum(event["event"] == "coup" for event in self._session.submit(happened, _CROUPIER))
