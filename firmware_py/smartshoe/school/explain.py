"""The rules and their mistakes in words, made from the rules themselves."""

from collections.abc import Collection, Sequence

from smartshoe.game.cards import Card, total
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.rules import BANKER_DRAWS_AGAINST, DRAWING_TOTALS, NATURALS, Decision, Side

VALUES = frozenset(range(10))
DREW_OVER_NATURAL = "Drew a card over a natural"
GUESTS_EXAM = "This exam is being sat as Guest, so it will be in nobody's record."
_RANK_NAMES = {"A": "an ace", "8": "an 8", "T": "a 10", "J": "a jack", "Q": "a queen", "K": "a king"}


def span(values: Collection[int]) -> str:
    """`8`, `6 or 7`, `2 to 7`. The rules hold no other shape."""
    low, high = min(values), max(values)
    return str(low) if low == high else f"{low} {'or' if high == low + 1 else 'to'} {high}"


def rank_name(card: Card) -> str:
    return _RANK_NAMES.get(card.rank, f"a {card.rank}")


def player_rule() -> str:
    return f"Player draws on {span(DRAWING_TOTALS)} and stands on {span(VALUES - DRAWING_TOTALS - NATURALS)}"


def natural_rule() -> str:
    return f"A natural, {span(NATURALS)} on either hand's first two cards, ends the coup: nobody draws"


def stood_rule() -> str:
    return f"When Player stands, Banker draws on {span(DRAWING_TOTALS)}, as Player would"


def banker_rule(banker: int) -> str:
    """Banker's rule on one total, when Player has drawn."""
    against = BANKER_DRAWS_AGAINST[banker]
    if against == VALUES or not against:
        return f"On {banker}, Banker always {'draws' if against else 'stands'}"
    if len(against) == len(VALUES) - 1:
        return f"On {banker}, Banker draws unless Player's third card is worth {span(VALUES - against)}"
    return f"On {banker}, Banker draws only if Player's third card is worth {span(against)}"


def rule_for(side: Side, coup: Coup) -> str:
    """The rule that governs a hand's decision."""
    if side is Side.PLAYER:
        return player_rule()
    return banker_rule(total(coup.banker[:2])) if len(coup.player) > 2 else stood_rule()


def wrong_decision(decision: Decision) -> str:
    return f"{'Gave no card' if decision.draws else 'Drew a card'}, but {decision.reason}"


def wrong_winner(called: Winner, winner: Winner) -> str:
    said = "a tie" if called is Winner.TIE else called.title()
    return f"Called {said} when {'it was a tie' if winner is Winner.TIE else winner.title() + ' had won'}"


def addition(cards: Sequence[Card]) -> str:
    """`7 + 8 = 15, which counts 5`."""
    whole = sum(card.value for card in cards)
    sum_ = f"{' + '.join(str(card.value) for card in cards)} = {whole}"
    return sum_ if whole < 10 else f"{sum_}, which counts {total(cards)}"


def result(coup: Coup) -> str:
    """`Banker wins, 7 over 5`."""
    low, high = sorted(map(coup.total, Side))
    return (
        f"A tie on {high}"
        if coup.winner is Winner.TIE
        else f"{str(coup.winner).title()} wins, {high} over {low}"
    )
