"""One coup as a trainee deals it, worked out afresh from the moves, so a mended card mends the marks.

Whose turn it is follows from the trainee's moves alone, never from the cards, so it gives nothing away. In an
exam nobody is told of a mistake, so the hands follow the felt, wrong cards and all, and later decisions are
judged on those hands. Otherwise a mistake is put right at once.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile
from typing import Literal

from smartshoe.config.school import Topic
from smartshoe.game.cards import Card, total
from smartshoe.game.coup import OPENING, Coup, Winner
from smartshoe.game.rules import Decision, Side, banker_decision, player_decision
from smartshoe.school import explain
from smartshoe.school.marks import Mark, banker_item
from smartshoe.table.layout import Layout, in_order
from smartshoe.table.state import Pull, Said

Awaited = Literal["deal", "player", "banker", "call", "done"]
_FOUR_FIRST = "Deal four cards first."


class Felt:
    """Plays the moves up to the end of the coup, or to an unread card. It does not change afterwards."""

    def __init__(self, pulls: Sequence[Pull], said: Sequence[Said], silent: bool) -> None:
        self.coup = Coup()
        self.turn: Awaited = "deal"
        self.moves: list[Pull | Said] = []
        self.places: list[str] = []  # of its cards: "P1" to "B3", or the number of one that was put aside
        self.unread = False  # it waits for a card to be keyed in
        self.mistakes: list[tuple[str, str]] = []  # each in brief, and as it is explained
        self.remark = ""  # on the last move; in an exam, only what anyone at the table can see
        self.hit: Side | None = None  # a card that the trainee has been told is due
        self._marks: dict[Topic, Mark] = {}
        self._other_error = ""
        self._silent = silent
        # What was said before the first card was about cards that have been taken out.
        moves = list(dropwhile(lambda move: isinstance(move, Said), in_order(pulls, said)))
        for move in moves:
            if self.done or self.unread:
                break
            self._play(move)
        rest = moves[len(self.moves) :] if self.done else []
        self.layout = Layout(
            self.coup,
            (*self.places, *[self.next_place] * self.unread),
            tuple(move for move in rest if isinstance(move, Pull)),
            self.done,
            tuple(move for move in rest if isinstance(move, Said)),
        )

    def _play(self, move: Pull | Said) -> None:
        self.moves.append(move)
        self.remark, self.hit = "", None
        match move:
            case Pull(card=Card() as card):
                self._draw(card)
            case Pull():
                self.unread = True
            case Said(winner=Winner() as winner):
                self._call(winner)
            case _:
                self._stand()

    @property
    def done(self) -> bool:
        return self.turn == "done"

    @property
    def side(self) -> Side | None:
        """The hand that the trainee must decide for."""
        return Side(self.turn) if self.turn in ("player", "banker") else None

    @property
    def next_place(self) -> str:
        """Where a card would go if the trainee drew it now."""
        return self._place_for(OPENING[len(self.coup.cards)] if self.turn == "deal" else self.side)

    @property
    def seconds(self) -> float | None:
        """From the first card to the call. The wait to key a card in is not the trainee's."""
        if any(isinstance(move, Pull) and move.keyed for move in self.moves):
            return None
        return round(self.moves[-1].time - self.moves[0].time, 2)

    @property
    def marks(self) -> list[Mark]:
        """Of a finished coup: the first try at each decision, then the coup as a whole."""
        whole = Mark("dealing", "coup", not self.mistakes, self.seconds, self._other_error)
        return [*self._marks.values(), whole]

    def decision(self, side: Side) -> Decision:
        coup = self.coup
        if coup.natural:
            return Decision(side, False, " and ".join(coup.reasons))
        if side is Side.PLAYER:
            return player_decision(total(coup.player[:2]))
        return banker_decision(total(coup.banker[:2]), self._third)

    def rule(self, side: Side) -> str:
        return explain.natural_rule() if self.coup.natural else explain.rule_for(side, self.coup)

    @property
    def _third(self) -> int | None:
        return self.coup.player[2].value if len(self.coup.player) > 2 else None

    def _place_for(self, side: Side | None) -> str:
        return f"{side.name[0]}{len(self.coup.hand(side)) + 1}" if side else str(len(self.places) + 1)

    def _place(self, card: Card, side: Side | None) -> None:
        player, banker = self.coup.player, self.coup.banker
        self.places.append(self._place_for(side))
        if side:
            self.coup = (
                Coup((*player, card), banker) if side is Side.PLAYER else Coup(player, (*banker, card))
            )

    def _err(self, error: str, explanation: str) -> None:
        self.mistakes.append((error, explanation))
        if not self._silent:
            self.remark = explanation

    def _judge(self, side: Side, draws: bool, called: bool = False) -> bool:
        """Mark a decision, and say whether it was right."""
        decision, natural = self.decision(side), self.coup.natural
        right, error = draws == decision.draws, ""
        if not right:
            error = (
                f"Called the result, but {decision.reason}" if called else explain.wrong_decision(decision)
            )
            told = f"{explain.DREW_OVER_NATURAL}: {decision.reason}" if natural else error
            error = explain.DREW_OVER_NATURAL if natural else error
            self._err(error, f"{told}. {self.rule(side)}.")
        if natural:
            mark = Mark("player-rule", "natural", right, None, error)
        elif side is Side.PLAYER:
            mark = Mark("player-rule", str(total(self.coup.player[:2])), right, None, error)
        else:
            mark = Mark(
                "third-card", banker_item(total(self.coup.banker[:2]), self._third), right, None, error
            )
        if mark.topic not in self._marks or self._marks[mark.topic].right:
            self._marks[mark.topic] = mark
        return right

    def _pass_turn(self) -> None:
        self.turn = "banker" if self.turn == "player" else "call"

    def _draw(self, card: Card) -> None:
        side = self.side
        if self.turn == "deal":
            self._place(card, self.coup.due)
            if len(self.coup.banker) == 2:
                self.turn = "player"
        elif side is None:
            self._place(card, None)
            self._other_error = "Drew a card when the coup was complete"
            self._err(self._other_error, f"{self._other_error}.")
            self.remark = "No hand can take this card. Put it aside."
        elif self._judge(side, draws=True) or self._silent:
            self._place(card, side)
            self._pass_turn()
        else:
            due = self.coup.due
            advice = f"Say stand first. {self.decision(due).reason}, so the card is Banker's." if due else ""
            self.remark += f" {advice or 'Put the card aside.'}"
            self._place(card, due)
            self.turn = "call"

    def _stand(self, called: bool = False) -> None:
        if (side := self.side) is None:
            self.remark = _FOUR_FIRST if self.turn == "deal" else ""
        elif self._judge(side, draws=False, called=called) or self._silent:
            self._pass_turn()
        else:
            self.hit = side

    def _call(self, called: Winner) -> None:
        if self.turn == "deal":
            self._other_error = "Called the result before four cards were dealt"
            self._err(self._other_error, f"{self._other_error}.")
            self.remark = _FOUR_FIRST
            return
        # To name the winner is to stand on whatever is left to decide.
        while self.side and not self.hit:
            self._stand(called=True)
        if self.hit:
            return
        self.turn = "done"
        winner = self.coup.leader  # in an exam the hands may be wrong ones, and are called as they lie
        error = "" if called is winner else explain.wrong_winner(called, winner)
        self._marks["winner"] = Mark("winner", winner.value, not error, None, error)
        if error:
            sums = "; ".join(f"{s.title()} has {explain.addition(self.coup.hand(s))}" for s in Side)
            self._err(error, f"{error}. {sums}.")


@lru_cache(maxsize=32)  # one input asks about the same moves a dozen times
def felt_of(pulls: tuple[Pull, ...], said: tuple[Said, ...], silent: bool) -> Felt:
    return Felt(pulls, said, silent)
