"""The odds for a class: exact figures, why Banker pays commission, and a simulated run."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from math import sqrt
from random import Random
from typing import Any

from smartshoe.game.bets import PAY_TABLES
from smartshoe.game.cards import DECK
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.odds import exact_odds
from smartshoe.table.house import Rules
from smartshoe.table.words import in_terms

MOST_COUPS = 10_000_000
CUT_CARD = 14  # cards from the end


def exact(rules: Rules) -> dict[str, Any]:
    odds, money = exact_odds(rules.decks), rules.money
    chances = {winner.value: float(100 * odds.chance(winner.value)) for winner in Winner}
    edges = {bet: float(100 * odds.edge(money.tables[bet], money.commission_rate(bet))) for bet in chances}
    free = float(-100 * odds.edge(PAY_TABLES["banker"], Decimal(0)))
    heading, remedy = {
        "commission": (
            "Banker pays commission",
            f"So the house takes {money.commission_percent.normalize():f}% of each Banker win.",
        ),
        "no-commission": (
            "Banker's win on 6 pays half",
            "Most houses take a commission; this one pays half when Banker wins on 6.",
        ),
        "ez": (
            "Banker's three-card 7 is a stand-off",
            "Most houses take a commission; this one stands off when Banker wins on a three-card 7.",
        ),
    }[money.banker_game]
    if money.banker_game == "commission" and not money.commission_percent:
        heading, remedy = "Banker is the better bet", "Most houses take a commission; this one takes none."
    why = [
        "Banker decides last, and its rule takes account of Player's third card. So Banker wins "
        f"{chances['banker'] - chances['player']:.2f} more coups in 100 than Player: "
        f"about {float(odds.banker_lead):.1f} more in a shoe of {float(odds.coups_per_shoe):.0f}.",
        f"Paid at even money, a bet on Banker would beat the house by {free:.2f} for each 100 staked.",
        f"{remedy} It then keeps {edges['banker']:.2f} of each 100 on Banker, "
        f"against {edges['player']:.2f} on Player and {edges['tie']:.2f} on Tie.",
    ]
    return {
        "event": "exact",
        "decks": rules.decks,
        "percent": chances,
        "edge": edges,
        "names": {winner.value: in_terms(winner.title(), rules.language) for winner in Winner},
        "heading": in_terms(f"Why {heading}", rules.language),
        "why": [in_terms(line, rules.language) for line in why],
    }


def winners(decks: int, rng: Random) -> Iterator[Winner | None]:
    """The results of one shuffled shoe after another."""
    shoe = list(DECK * decks)
    while True:
        rng.shuffle(shoe)
        cards, left = iter(shoe), len(shoe)
        while left > CUT_CARD:
            coup = Coup.deal(cards)
            left -= len(coup.player) + len(coup.banker)
            yield coup.winner


def simulate(decks: int, coups: int, seed: int | None) -> Iterator[dict[str, Any]]:
    """Deal shuffled shoes, giving the shares so far at 10 coups, 100, 1,000 and so on."""
    stops = {10**power for power in range(1, 8)} | {coups}
    banker = float(exact_odds(decks).chance("banker"))
    wins: Counter[Winner | None] = Counter()
    for dealt, winner in zip(range(1, coups + 1), winners(decks, Random(seed)), strict=False):
        wins[winner] += 1
        if dealt in stops:
            yield {
                "event": "simulated",
                "coups": dealt,
                "percent": {winner.value: 100 * wins[winner] / dealt for winner in Winner},
                # 19 runs in 20 put Banker's share this close to the exact one.
                "margin": 196 * sqrt(banker * (1 - banker) / dealt),
            }
