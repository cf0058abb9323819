"""A table driven in a croupier's words, on a fake clock, and the rules written out a second time."""

from smartshoe.game.bets import MoneySettings
from smartshoe.inputs import typed
from smartshoe.table import checkpoint
from smartshoe.table import inputs as i
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.procedure import step
from smartshoe.table.protection import ProtectionSettings
from smartshoe.table.secrecy import view_of
from smartshoe.table.state import Table

BANKER_NATURAL = "7H 4D 9S 5H"  # Banker 9 over 6
PLAYER_NATURAL = "KS 2D 8C 3C"  # Player 8 over 5
SIX_CARDS = "4C KH 9C 2H 8D 3S"  # Banker 5 over 1


class Felt:
    def __init__(self, mode="assist", *, live=False, decks=8, protected=None, money=None, **house):
        house.setdefault("burn", "none")
        self.rules = Rules(
            mode=mode,
            decks=decks,
            house=HouseSettings(**house),
            money=MoneySettings(**money or {}),
            protection=ProtectionSettings(enabled=protected),
        )
        self.table, self.events, self.views, self.now = Table(), [], [], 100.0
        self.give(i.Start(live, run="first"))

    def give(self, happened, supervisor=True, after=3.0):
        self.now += after
        moments = step(self.rules, self.table, happened, i.Sender("test", supervisor), self.now)
        self.table = moments[-1].state
        self.views += [view_of(self.rules, moment.state) for moment in moments]
        events = [event for moment in moments for event in moment.events]
        self.events += events
        return events

    def do(self, words, **how):
        for happened in typed.parse([words], "test"):
            self.give(happened, **how)
        return self

    def restart(self, live=True, clean=False):
        self.table = checkpoint.restore(checkpoint.save(self.table), self.rules)
        self.give(i.Start(live, clean, f"run{self.table.entries}"))
        return self

    @property
    def view(self):
        return self.views[-1]

    @property
    def alerts(self):
        return [alert.kind for alert in self.view.alerts]

    def of(self, kind):
        return [event for event in self.events if event["event"] == kind]

    @property
    def standing(self):
        """Each result that stands, as a consumer of the events would keep them."""
        coups = {}
        for event in self.events:
            key = event.get("shoe"), event.get("number")
            if event["event"] == "coup":
                assert key not in coups, "announced twice"
                coups[key] = event
            elif event["event"] == "void":
                assert (coups.pop(key, None) is not None) == event["announced"]
        return dict(sorted(coups.items()))

    @property
    def coups(self):
        return [in_drawn_order(coup) for coup in self.standing.values()]


def in_drawn_order(coup):
    hands = coup["player"], coup["banker"]
    return " ".join(hand[at] for at in range(3) for hand in hands if at < len(hand))


def points(hand):
    return sum("A23456789".find(card[0]) + 1 for card in hand) % 10


def deal(cards):
    """The first coup of these cards as (Player, Banker, winner), or None if they run out."""
    if len(cards) < 4:
        return None
    player, banker, rest = [cards[0], cards[2]], [cards[1], cards[3]], list(cards[4:6])
    p, b = points(player), points(banker)
    try:
        if max(p, b) < 8:
            draws = b <= 5
            if p <= 5:
                player.append(rest.pop(0))
                t = points(player[2:])
                draws = b <= 2 or (b == 3 and t != 8) or (b in (4, 5, 6) and 2 * b - 6 <= t <= 7)
            if draws:
                banker.append(rest.pop(0))
    except IndexError:
        return None
    p, b = points(player), points(banker)
    return player, banker, "tie" if p == b else "player" if p > b else "banker"
