"""A ledger of chips and a watcher of the displays, which know only what a person at the table could."""

from collections import defaultdict
from decimal import Decimal

from smartshoe.outputs.display_text import two_lines
from smartshoe.outputs.terminal.lines import step_line
from smartshoe.table import inputs as i


def worth(bet, stake, coup):
    """What a bet gains on a coup; None is a void."""
    if coup is None or coup["no_bet"] or (coup["winner"] == "tie" and bet != "tie"):
        return 0
    if coup["winner"] != bet:
        return -stake
    return stake * {"player": 1, "banker": Decimal("0.95"), "tie": 8}[bet]


def gain(line):
    return Decimal(line["amount"]) * (-1 if line["action"] == "collect" else 1) - Decimal(line["marked"])


def name_of(coup):
    totals = sorted((coup["player_total"], coup["banker_total"]), reverse=True)
    return f"{coup['winner'].title()} {totals[0]}-{totals[1]}"


class Ledger:
    """Each bet has a stake of its own, by which it is known. The croupier pays only some of the lists."""

    def __init__(self, rng):
        self._rng = rng
        self._bets = {}  # by stake: the bet, and the coup that was to come when it was placed
        self._outcomes, self._announcements = {}, defaultdict(int)
        self._played, self._sums = {}, defaultdict(Decimal)
        self._chips, self._paid_for = defaultdict(Decimal), {}
        self.corrections_paid = 0

    @property
    def played(self):
        return len(self._played)

    def note(self, before, happened, events, view):
        if isinstance(happened, i.PlaceBet) and events[-1]["event"] != "refused":
            assert before.betting_open
            self._bets[happened.amount] = happened.bet, (before.shoe, before.number + before.closed)
        if view.shoe < before.shoe:  # the chips on the layout go back with the table
            coming = view.shoe, view.number + view.closed
            self._bets = {stake: (bet, min(key, coming)) for stake, (bet, key) in self._bets.items()}
        for event in events:
            key = event.get("shoe"), event.get("number")
            if event["event"] in ("coup", "void"):
                self._outcomes[key] = event if event["event"] == "coup" else None
                self._announcements[key] += event["event"] == "coup"
            elif event["event"] == "settlement":
                self._settle(key, event)
        waiting = {Decimal(bet["stake"]) for bet in (*view.seats["bets"], *view.seats["later_bets"])}
        assert waiting | set(self._played) == set(self._bets), "a bet was lost"
        if not view.mending:
            for stake, key in self._played.items():
                assert self._sums[stake] == worth(self._bets[stake][0], stake, self._outcomes[key])

    def _settle(self, key, event):
        coup, pays = self._outcomes[key], self._rng.random() < 0.5
        for line in event["call"]:
            self._sums[Decimal(line["stake"])] += gain(line)
        for line in event["plain"]:
            stake = Decimal(line["stake"])
            bet, coming = self._bets[stake]
            assert gain(line) == worth(bet, stake, coup)
            self._check_belongs(stake, coming, key, coup)
            earlier = self._paid_for.get(stake)
            if pays and self._announcements[key] < 5:
                told = next((one for one in line["if_paid"] if one["result"] == earlier), line)
                self.corrections_paid += told is not line
                self._chips[stake] += gain(told)
                self._paid_for[stake] = name_of(coup) if gain(line) else None
                assert self._chips[stake] == gain(line)

    def _check_belongs(self, stake, coming, key, coup):
        """To the first coup for money since it was placed."""
        assert key >= coming
        for other, outcome in self._outcomes.items():
            if coming <= other < key:
                assert outcome is None or outcome["no_bet"], "a bet sat out its coup"
        if (first := self._played.setdefault(stake, key)) != key:
            assert self._sums[stake] == worth(self._bets[stake][0], stake, coup), "a bet was played twice"
            assert not self._outcomes[first] or self._outcomes[first]["no_bet"]
            self._played[stake], self._chips[stake], self._paid_for[stake] = key, 0, None


class Watcher:
    # None of these deals a card or changes a coup.
    ASIDES = i.PlaceBet | i.NoBet | i.Fault | i.Start | i.PassShoe | i.OpenBets | i.CloseBets

    def __init__(self):
        self._result = self._pay_list = None
        self._seen, self._drawn_in = {}, {}  # by entry: the coup in which it was disclosed, and first drawn
        self._rounds, self._final = {}, set()
        self.rested = self.seen_openings = 0

    def note(self, rules, happened, events, view):
        if not isinstance(happened, self.ASIDES) and not (isinstance(happened, i.Clear) and not events):
            self._result = None
        for event in events:
            self._hear(rules, event)
        top, bottom = two_lines(view, events, "en")
        assert max(len(top), len(bottom)) <= 20
        if self._result and not view.stopped:
            self.rested += bool(view.unplaced)
            assert (view.number, view.winner) == (self._result["number"], self._result["winner"])
            assert view.headline() in step_line(view)
            assert view.no_bet or top.startswith(view.headline())
            assert view.seats["plain"] == self._pay_list
        if not view.closed:
            assert view.seats["plain"] == view.seats["call"] == []
        if (view.no_bet or view.next_is_no_bet) and not view.stopped:
            assert "NO BETS" in step_line(view)
            said = (top + bottom).replace(" ", "")
            assert ("NOBET" if view.no_bet else "NEXTNOBET") in said or (
                not view.winner and (view.notice or view.alerts)
            )

    def _hear(self, rules, event):
        kind, key = event["event"], (event.get("shoe"), event.get("number"))
        if kind in ("coup", "void", "final"):
            assert self._rounds.setdefault(event["round"], key) == key
            assert event["round"] not in self._final, "a final result changed"
        if kind == "final":
            self._final.add(event["round"])
        elif kind == "card":
            self._seen.setdefault(event["entry"], key)
        elif kind == "void" or (kind == "shoe" and self._result and event["shoe"] != self._result["shoe"]):
            self._result = None
        elif kind == "settlement":
            self._pay_list = event["plain"]
        elif kind == "coup":
            assert list(self._rounds.values()).count(key) == 1
            assert all(name in self._final for name, other in self._rounds.items() if self._older(other, key))
            self._result, self._pay_list = event, []
            if self._seen[event["entries"][0]] < key and not event["keyed"][0]:
                self.seen_openings += 1
                assert event["no_bet"], "a coup that opened with a seen card was played for money"

    def _older(self, other, key):
        return other < key and other in self._seen.values()
