"""The drill on procedure. Each answer is what a real table does under the house's settings."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from smartshoe.game.cards import DECK, Card
from smartshoe.school import explain
from smartshoe.school.drills.question import Choice, Drill, Question, Round, random_coup
from smartshoe.table import inputs as i
from smartshoe.table.alerts import CATALOGUE
from smartshoe.table.house import Rules
from smartshoe.table.procedure import step
from smartshoe.table.protection import ProtectionSettings
from smartshoe.table.secrecy import view_of
from smartshoe.table.state import Table
from smartshoe.table.view import View
from smartshoe.table.words import Step

_SUPERVISOR = i.Sender("drill", supervisor=True)
_ALERTS = ("unreadable", "overdraw", "pushback", "resumed", "too-many-copies", "mismatch", "out-of-cards")


class _Rehearsal:
    """A table at the start of a shoe, which nobody sees."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        # Eight decks, so that the longest burn leaves cards to deal.
        self.rules = replace(rules, mode="table", protection=ProtectionSettings(enabled=False), decks=8)
        self.rng, self.table = rng, Table()
        self.do(i.Start())

    @property
    def view(self) -> View:
        return view_of(self.rules, self.table)

    def do(self, *inputs: i.Input) -> set[str]:
        """The kinds of event that follow."""
        kinds: set[str] = set()
        for happened in inputs:
            moments = step(self.rules, self.table, happened, _SUPERVISOR, 0)
            self.table = moments[-1].state
            kinds |= {event["event"] for moment in moments for event in moment.events}
        return kinds

    def draw(self, count: int) -> None:
        self.do(*(i.Drawn(self.rng.choice(DECK)) for _ in range(count)))

    def burn(self, shown: Card = DECK[0]) -> int:
        """Do the burn that is due, and count its face-down cards."""
        if self.view.step is Step.BURN_CARD:
            self.do(i.Drawn(shown))
        count = self.view.burn_left
        self.draw(count)
        if self.view.step is Step.END_BURN:
            self.do(i.Show())
        return count

    def coup(self, after_two: tuple[i.Input, ...] = (), at_end: tuple[i.Input, ...] = ()) -> set[str]:
        cards = [i.Drawn(card) for card in random_coup(self.rng, self.rules.decks).cards]
        return self.do(*cards[:2], *after_two, *cards[2:], *at_end, i.Show())


def _number(item: str, prompt: str, answer: int, rule: str, error: str) -> Question:
    return Question(
        "procedure", item, prompt, str(answer), (rule,), error, number="a number", among=range(100)
    )


def _choice(
    item: str, prompt: str, options: dict[str, str], answer: str, error: str, rng: Random
) -> Question:
    """The options are shuffled, so that it is the rule that is learned and not its number."""
    order = rng.sample(list(options), len(options))
    choices = tuple(Choice(str(number), options[key]) for number, key in enumerate(order, 1))
    return Question("procedure", item, prompt, str(order.index(answer) + 1), (), error, choices)


def _burn(item: str, table: _Rehearsal) -> Question:
    if table.view.step is not Step.BURN_CARD:
        count = table.burn()
        rule = f"This house shows no card, and burns {count or 'none'}"
        return _number(item, "A new shoe begins. How many cards do you burn?", count, rule, "Wrong burn")
    card = table.rng.choice([card for card in DECK if (card.value == 0) == (item == "burn-picture")])
    question = _number(
        item,
        f"A new shoe begins, and you turn up {explain.rank_name(card)}. How many more cards do you burn?",
        table.burn(card),
        "Burn as many as the shown card is worth. For the burn, tens and pictures count ten",
        "Wrong burn after a ten or picture" if card.value == 0 else "Wrong burn",
    )
    return replace(question, hands={"Shown": [card]})


def _dealer_burn(item: str, table: _Rehearsal) -> Question:
    table.do(i.ChangeDealer())
    count = table.burn()
    prompt = "You take over the table in mid-shoe. How many cards do you burn?"
    rule = f"This house burns {count or 'none'} when the dealer changes"
    return _number(item, prompt, count, rule, "Wrong burn at a change of dealer")


def _cut(item: str, table: _Rehearsal) -> Question:
    cut = i.Drawn(None, cut_card=True)
    if item == "cut-first":
        prompt = (
            "The cut card comes out first, before any card of a new coup. How many more coups do you deal?"
        )
        table.do(cut)
    else:
        prompt = "The cut card comes out in mid-coup. You finish that coup. How many more do you deal?"
        table.coup(after_two=(cut,))
    more = 0
    while not table.view.shoe_ended:
        table.coup()
        more += 1
    rule = {
        "finish": "This house deals the coup in which the cut card comes, and no more",
        "one-more": "This house finishes any coup under way, and then deals one more",
        "always-one-more": "This house deals the coup that the cut card falls in, and always one more",
    }[table.rules.house.after_cut]
    return _number(item, prompt, more, rule, "Wrong number of coups after the cut card")


def _overdraw(item: str, table: _Rehearsal) -> Question:
    events = table.coup(at_end=(i.Drawn(DECK[0]), i.Clear()))
    options = {
        "next": "It opens the next coup",
        "burn": "It is burned",
        "no-bet": "It starts a coup with no bets",
        "back": "It goes back into the shoe",
    }
    answer = "burn" if "burn" in events else "no-bet" if table.view.next_is_no_bet else "next"
    prompt = "The coup is complete, but you draw one card too many. Nobody sees its face. What happens to it?"
    return _choice(item, prompt, options, answer, "Mishandled an overdrawn card", table.rng)


def _exposed(item: str, table: _Rehearsal) -> Question:
    table.draw(3)
    events = table.do(i.Report("exposed"), i.Clear())
    options = {"stands": "It stands, and play goes on", "burn": "It is burned", "void": "The coup is void"}
    answer = next((kind for kind in ("void", "burn") if kind in events), "stands")
    prompt = "Player's second card is exposed by accident as it leaves the shoe. What happens?"
    return _choice(item, prompt, options, answer, "Mishandled an exposed card", table.rng)


def _late_bet(item: str, table: _Rehearsal) -> Question:
    out = table.rng.randrange(3)
    table.draw(out)
    prompt = f"{('No card is', 'One card is', 'Two cards are')[out]} out, and a player pushes a bet forward."
    options = {"take": "Take the bet", "refuse": "Refuse it: no more bets"}
    answer = "take" if table.view.betting_open else "refuse"
    question = _choice(
        item, prompt + " What do you do?", options, answer, "Misjudged when bets close", table.rng
    )
    return replace(question, method=("Bets close when the first card is drawn",))


def _who_clears(item: str, table: _Rehearsal) -> Question:
    entry = CATALOGUE[table.rng.choice([kind for kind in _ALERTS if CATALOGUE[kind].clearer != "nobody"])]
    options = {"croupier": "You may", "supervisor": "Only a supervisor"}
    prompt = f"The shoe shows {entry.title}. Who may clear it?"
    question = _choice(item, prompt, options, entry.clearer, "Misjudged who may clear an alert", table.rng)
    return replace(question, method=(entry.advice.removesuffix("."),))


def _alert(item: str, table: _Rehearsal) -> Question:
    kinds = table.rng.sample(_ALERTS, 3)
    options = {kind: CATALOGUE[kind].advice for kind in kinds}
    prompt = f"The shoe shows {CATALOGUE[kinds[0]].title}. Which applies?"
    return _choice(item, prompt, options, kinds[0], "Misread an alert", table.rng)


_CASES: dict[str, Callable[[str, _Rehearsal], Question]] = {
    "burn": _burn,
    "burn-picture": _burn,
    "dealer-burn": _dealer_burn,
    "cut-first": _cut,
    "cut-in-coup": _cut,
    "overdraw": _overdraw,
    "exposed": _exposed,
    "late-bet": _late_bet,
    "who-clears": _who_clears,
    "alert": _alert,
}


def _items(rules: Rules) -> list[str]:
    shows_a_card = replace(rules, mode="table").burn == "value"
    return [item for item in _CASES if shows_a_card or item != "burn-picture"]


def _ask(item: str, rng: Random, rules: Rules) -> Round:
    table = _Rehearsal(rules, rng)
    if _CASES[item] is not _burn:
        table.burn()
        table.coup()
    return (_CASES[item](item, table),)


PROCEDURE = Drill(
    "Procedure",
    "The burn, the cut card and irregularities.",
    lambda _: (
        "The burn, the cut card and what to do when something goes wrong, by this house's own settings."
    ),
    "procedure",
    _items,
    _ask,
    count=10,
)
