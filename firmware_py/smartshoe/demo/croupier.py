"""The simulated croupier, who does whatever the table's view says, as a real one would.

Since each move follows from the view, anyone may press the console's buttons meanwhile.
"""

from collections.abc import Callable

from smartshoe.demo.check import Cards, Draw, Slid
from smartshoe.demo.pack import Pack
from smartshoe.demo.troubles import TROUBLES, StagedTrouble, alert_to_answer, waits_for
from smartshoe.errors import InputError
from smartshoe.table.inputs import Clear, Cut, Drawn, Input, Key, NewShoe, Sender, Show, Undo
from smartshoe.table.ports import SessionPort
from smartshoe.table.view import View
from smartshoe.table.words import Step

_CAMERA = Sender("camera")
_CROUPIER = Sender("demo", supervisor=True)
_QUESTIONS = ("unreadable", "unclear")  # the alerts that are answered by keying in what left the shoe


class Croupier:
    """Deals at a face-up table. `happens` is asked about a trouble only at a moment when it would show."""

    def __init__(
        self,
        session: SessionPort,
        pack: Pack,
        slide: Callable[[Draw], Slid],
        happens: Callable[[StagedTrouble], bool],
    ) -> None:
        self._session, self._pack, self._over_window, self._happens = session, pack, slide, happens
        self._shoe = 0
        self._unread: list[Cards] = []  # what each pass that awaits an answer really was, oldest first
        self._answered: Cards = ()  # an undo at the console brings the last question back
        self.coups = 0

    def on_the_felt(self, view: View) -> Cards | None:
        """The cards that the table is asking for, if it is. Any thread may call this."""
        if not view.stopped or view.alerts[0].kind not in _QUESTIONS:
            return None
        return next(iter(self._unread), self._answered)

    def move(self) -> None:
        view = self._session.view
        if view.shoe != self._shoe:
            self._shoe = view.shoe
            self._pack.shuffle()
        if self._unread and not view.stopped and not view.unplaced:
            self._forget(len(self._unread))  # someone at the console has seen to them, or they were burned
        if alert_to_answer(view):
            self._answer(view)
        elif view.shoe_ended:
            self._press(NewShoe())
        elif (trouble := self._trouble(view)) or view.step is not Step.SHOW:
            self._draw(view, trouble)
        else:
            self._press(Show())

    def _trouble(self, view: View) -> StagedTrouble | None:
        possible = (trouble for trouble in TROUBLES if not waits_for(trouble, view, self._pack))
        return next(filter(self._happens, possible), None)

    def _answer(self, view: View) -> None:
        alert = view.alerts[0]
        if (cards := self.on_the_felt(view)) is not None:
            self._forget(1)
            self._press(Key(cards))
        elif alert.entry.clearer == "nobody":
            raise InputError(f"the demo cannot go on. {alert.detail or alert.entry.advice}")
        else:
            self._press(Clear(alert.kind if view.stopped else "pushback"))

    def _forget(self, count: int) -> None:
        self._answered = [self._answered, *self._unread[:count]][-1]
        del self._unread[:count]

    def _draw(self, view: View, trouble: StagedTrouble | None) -> None:
        if trouble == "unshuffled":
            self._pack.unshuffle()
        cards = tuple(filter(None, (self._pack.draw() for _ in range(2 if trouble == "pair" else 1))))
        if not cards:
            self._draw_the_cut()
            return
        if trouble == "pushback":
            self._pack.put_back(*cards)
        self._slide(
            Draw(cards, trouble, secret=view.step is Step.BURN or trouble in ("overdraw", "pushback"))
        )

    def _draw_the_cut(self) -> None:
        waiting = len(self._unread)
        self._press(Cut())
        self._slide(Draw(()))
        if not self._session.view.stopped:
            del self._unread[waiting:]  # the table knew it for the cut card, and will not ask

    def _slide(self, draw: Draw) -> None:
        slid = self._over_window(draw)
        self._unread += slid.answers or []
        for happened, picture in slid.told:
            self._submit(happened, _CAMERA, picture)
        if slid.grade == "wrong":
            # It is counted against the reader. The croupier sees the felt, and puts the table right.
            for _ in slid.passes:
                self._press(Undo())
            for card in draw.left:
                self._press(Drawn(card))

    def _press(self, happened: Input) -> None:
        self._submit(happened, _CROUPIER)

    def _submit(self, happened: Input, sender: Sender, picture: bytes | None = None) -> None:
        self.coups += sum(
            event["event"] == "coup" for event in self._session.submit(happened, sender, picture)
        )
