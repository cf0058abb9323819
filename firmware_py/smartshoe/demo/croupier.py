"""The simulated croupier, who does whatever the table's view says, as a real one would.

Since each move follows from the view, anyone may press the console's buttons meanwhile.
"""

from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from smartshoe.demo.pack import Pack
from smartshoe.errors import InputError
from smartshoe.game.cards import Card
from smartshoe.table.inputs import Clear, Cut, Drawn, Input, Key, NewShoe, Sender, Show, Undo
from smartshoe.table.ports import SessionPort
from smartshoe.table.view import View
from smartshoe.table.words import Step

_CAMERA = Sender("camera")
_CROUPIER = Sender("demo", supervisor=True)

Grade = Literal["right", "unsure", "wrong"]


class Slid(NamedTuple):
    """What the reader made of one card."""

    told: list[tuple[Input, bytes | None]]  # what the table hears, with each picture
    grade: Grade


# Takes the card (None is the cut card), whether its face is a secret, and whether it is smudged.
Slide = Callable[[Card | None, bool, bool], Slid]


class Croupier:
    """Deals at a face-up table. `happens` says whether a "smudge", "overdraw" or "unshuffled" is due now."""

    def __init__(
        self, session: SessionPort, pack: Pack, slide: Slide, happens: Callable[[str], bool]
    ) -> None:
        self._session, self._pack, self._over_window, self._happens = session, pack, slide, happens
        self._shoe = 0
        self._unread: deque[Card] = deque()
        self.coups = 0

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
        elif view.step is not Step.SHOW or (not view.unplaced and self._happens("overdraw")):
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
        if not burning and self._happens("unshuffled"):
            self._pack.unshuffle()
        while (card := self._pack.draw()) is None:
            self._press(Cut())
            self._slide(None, secret=False)
        smudged = not burning and not secret and self._happens("smudge")
        if self._slide(card, secret, smudged) == "unsure" and view.step is not Step.BURN:
            self._unread.append(card)

    def _slide(self, card: Card | None, secret: bool, smudged: bool = False) -> Grade:
        told, grade = self._over_window(card, secret, smudged)
        for drawn, picture in told:
            self._submit(drawn, _CAMERA, picture)
        if grade == "wrong":
            # It is counted against the reader. The croupier sees the felt, and puts the table right.
            for _ in (drawn for drawn, _ in told if isinstance(drawn, Drawn) and drawn.travel != "back"):
                self._press(Undo())
            if card:
                self._press(Drawn(card))
        return grade

    def _press(self, happened: Input) -> None:
        self._submit(happened, _CROUPIER)

    def _submit(self, happened: Input, sender: Sender, picture: bytes | None = None) -> None:
        self.coups += sum(
            event["event"] == "coup" for event in self._session.submit(happened, sender, picture)
        )
