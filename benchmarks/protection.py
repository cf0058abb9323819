"""How soon game protection catches each cheat, and how often it cries wolf. All shoes are simulated.

Fair shoes are dealt against 20 earlier ones, renewed every 1,000 shoes. To make 100,000 of them cheap,
the real check runs only at the cards whose ranks could possibly raise an alarm; a fair shoe cannot hold
too many copies. --every-card leaves that screen out, and gives the same counts more slowly.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from smartshoe.game.cards import DECK, RANKS, Card
from smartshoe.game.coup import Coup
from smartshoe.table.alerts import ENDS_SHOE
from smartshoe.table.protection import Finding, ProtectionSettings, check, remember
from smartshoe.table.repeats import RANK_WEIGHTS, SHORTEST, index

DECKS = 8
SETTINGS = ProtectionSettings()
BATCH = 1000
SLUG = 40  # the cards that a cheat leaves in order
SHOE = DECK * DECKS
BASE_13 = str.maketrans(RANKS, "0123456789abc")

Gather = Callable[[Coup, random.Random], Sequence[Card]]
GATHERINGS: dict[str, Gather] = {
    "as drawn": lambda coup, rng: coup.cards,
    "Player's hand, then Banker's": lambda coup, rng: coup.player + coup.banker,
    "Banker's hand, then Player's": lambda coup, rng: coup.banker + coup.player,
    "either hand first": lambda coup, rng: rng.choice((coup.player + coup.banker, coup.banker + coup.player)),
    "each coup in any order": lambda coup, rng: rng.sample(coup.cards, len(coup.cards)),
}


def as_read(cards: Sequence[Card], suits: bool) -> list[Card]:
    return list(cards) if suits else [Card(card.rank) for card in cards]


def shuffled(rng: random.Random) -> list[Card]:
    return rng.sample(SHOE, len(SHOE))


def deal(cards: Sequence[Card]) -> list[Coup]:
    """The coups of a whole shoe: dealing every card gives the most chances of a false alarm."""
    coups, at = [], 0
    while len(cards) - at >= 6:
        coups.append(Coup.deal(cards[at : at + 6]))
        at += len(coups[-1].cards)
    return coups


def earlier_shoes(rng: random.Random, suits: bool) -> tuple[list[list[Card]], tuple[str, ...]]:
    shoes = [shuffled(rng) for _ in range(SETTINGS.past_shoes)]
    return shoes, tuple(remember(read := as_read(shoe, suits), deal(read)) for shoe in shoes)


def first_finding(
    cards: Sequence[Card], past: tuple[str, ...], places: Sequence[int]
) -> tuple[int, Finding] | None:
    for place in places:
        if finding := check(cards[: place + 1], past, DECKS, SETTINGS):
            return place, finding
    return None


def suspects(ranks: NDArray[np.int64], past: tuple[str, ...]) -> NDArray[np.bool_]:
    """For each card of each shoe, whether the ranks up to it leave any alarm possible."""
    known = index(past)
    runs = [int(run.translate(BASE_13), 13) for run in known.runs]
    weights = np.array([RANK_WEIGHTS[rank] for rank in RANKS])
    suspect = np.zeros(ranks.shape, dtype=bool)
    forwards, backwards, weight = np.zeros((3, *ranks.shape), dtype=np.int64)
    up, down = np.ones((2, *ranks.shape), dtype=bool)
    for back in range(12):
        earlier = np.roll(ranks, back, axis=1)
        weight += weights[earlier]
        if back < SETTINGS.suit_sequence:
            up &= (earlier + back) % 13 == ranks
            down &= (earlier - back) % 13 == ranks
        if back < SHORTEST:
            forwards += earlier * 13 ** (SHORTEST - 1 - back)
            backwards += earlier * 13**back
        if back >= SHORTEST - 1:
            suspect |= np.isin(weight, list(known.neighbours))
    suspect |= up | down | np.isin(forwards, runs) | np.isin(backwards, runs)
    return suspect


def false_alarms(shoes: int, suits: bool, seed: int, every_card: bool) -> Counter[str]:
    rng, shuffler = random.Random(seed), np.random.default_rng(seed)
    pack, ranks = as_read(SHOE, suits), np.array([RANKS.index(card.rank) for card in SHOE])
    alarms: Counter[str] = Counter()
    for done in range(0, shoes, BATCH):
        _, past = earlier_shoes(rng, suits)
        orders = shuffler.permuted(np.tile(np.arange(len(pack)), (min(BATCH, shoes - done), 1)), axis=1)
        for order, suspect in zip(orders.tolist(), suspects(ranks[orders], past) | every_card, strict=True):
            if found := first_finding([pack[i] for i in order], past, np.flatnonzero(suspect).tolist()):
                alarms[found[1].kind] += 1
    return alarms


def with_slug(slug: Sequence[Card], rng: random.Random) -> tuple[list[Card], int]:
    """A true pack, shuffled but for these cards, and where they start."""
    rest = list((Counter(SHOE) - Counter(slug)).elements())
    rng.shuffle(rest)
    start = rng.randrange(len(rest))
    return [*rest[:start], *slug, *rest[start:]], start


def cheat(name: str, shoes: Sequence[Sequence[Card]], rng: random.Random) -> tuple[list[Card], int]:
    if name == "a card swapped for a ninth copy":
        cards = shuffled(rng)
        cards[rng.choice([i for i, card in enumerate(cards) if card.rank != "9"])] = Card("9", "S")
        return cards[:-14], 0  # the cards behind the cut card are never seen
    if name == "a pack in the maker's order":
        order = list(SHOE)
    elif name == "ranks in sequence, suits mixed":
        order = [Card(RANKS[i % 13], "SHDC"[i % 4]) for i in range(len(SHOE))]
    else:
        order = [card for coup in deal(rng.choice(shoes)) for card in GATHERINGS[name](coup, rng)]
    start = rng.randrange(len(order) - SLUG)
    return with_slug(order[start : start + SLUG][:: rng.choice((1, -1))], rng)


def report_cheats(trials: int, suits: bool, seed: int) -> None:
    rng = random.Random(seed)
    shoes, past = earlier_shoes(rng, suits)
    packs = (
        "a card swapped for a ninth copy",
        "a pack in the maker's order",
        "ranks in sequence, suits mixed",
    )
    for name in (*packs, *GATHERINGS):
        delays = []
        for _ in range(trials):
            cards, start = cheat(name, shoes, rng)
            end = start + SLUG if name != packs[0] else len(cards)
            if found := first_finding(as_read(cards, suits), past, range(start, end)):
                delays.append(found[0] - start + 1)
                ranks = np.array([[RANKS.index(card.rank) for card in cards]])
                if (
                    len(delays) <= 20
                    and found[1].kind in ENDS_SHOE
                    and not suspects(ranks, past)[0, found[0]]
                ):
                    raise SystemExit("the screen hid an alarm, so the false alarms cannot be trusted")
        when = f"median card {statistics.median(delays):g}, latest {max(delays)}" if delays else ""
        print(f"  {name:<34} caught {len(delays) / trials:>6.1%}  {when}", flush=True)


def report_cost(seed: int) -> None:
    rng = random.Random(seed)
    _, past = earlier_shoes(rng, suits=True)
    cards, started = shuffled(rng), time.process_time()
    index(past)
    indexed = time.process_time()
    for _ in range(20):
        first_finding(cards, past, range(len(cards)))
    each = (time.process_time() - indexed) / 20 / len(cards)
    print(
        f"CPU: {each * 1e6:.0f} us a card, and {(indexed - started) * 1e3:.0f} ms at each shoe's first card"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shoes", type=int, default=100_000, help="fair shoes")
    parser.add_argument("--trials", type=int, default=500, help="shoes for each cheat")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--every-card", action="store_true")
    options = parser.parse_args()
    report_cost(options.seed)
    worst = 0
    for suits in (True, False):
        print("Suits read" if suits else "Ranks only", flush=True)
        report_cheats(options.trials, suits, options.seed)
        alarms = false_alarms(options.shoes, suits, options.seed + suits, options.every_card)
        kinds = "".join(f", {count} {kind}" for kind, count in alarms.items())
        print(f"  false alarms in {options.shoes:,} fair shoes: {alarms.total()}{kinds}", flush=True)
        worst = max(worst, alarms.total())
    if worst > max(options.shoes / 10_000, 1):
        raise SystemExit("more than one false alarm in 10,000 shoes")


if __name__ == "__main__":
    main()
