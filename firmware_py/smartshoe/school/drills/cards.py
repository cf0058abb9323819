"""Drills on the cards: totals, Player's rule, Banker's rule and whole coups."""

from collections.abc import Callable, Sequence
from random import Random

from smartshoe.game.cards import DECK, Card, total
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.rules import BANKER_CASES, BANKER_DRAWS_AGAINST, DRAWING_TOTALS, NATURALS, Side
from smartshoe.school import explain
from smartshoe.school.drills.question import Choice, Drill, Question, Round, hands_of, random_coup
from smartshoe.school.marks import banker_item
from smartshoe.table.house import Rules
from smartshoe.table.words import call

DRAW_OR_STAND = (Choice("d", "draw", ("draws", "hit", "card")), Choice("s", "stand", ("stands", "stay")))
WINNERS = {
    Winner.PLAYER: Choice("p", "Player", ("punto",)),
    Winner.BANKER: Choice("b", "Banker", ("banco", "bank")),
    Winner.TIE: Choice("t", "tie", ("standoff", "stand-off")),
}
DIGITS = tuple(Choice(str(n), str(n), () if n else ("nothing", "zero", "baccarat")) for n in range(10))
CASES = {banker_item(*case): case for case in BANKER_CASES}
NO_NATURAL = sorted(explain.VALUES - NATURALS)

# Each kind of hand: how many cards, what marks it out, and the mistake that it invites.
_HANDS: dict[str, tuple[int, Callable[[list[int]], bool], str]] = {
    "under-ten": (2, lambda values: all(values) and sum(values) < 10, "two small cards"),
    "over-ten": (2, lambda values: sum(values) >= 10, "two cards that pass ten"),
    "picture": (2, lambda values: not all(values), "two cards with a ten or picture"),
    "three-cards": (3, lambda values: all(values) and sum(values) < 20, "three cards"),
    "three-with-picture": (3, lambda values: not all(values), "three cards with a ten or picture"),
    "over-twenty": (3, lambda values: sum(values) >= 20, "three cards that pass twenty"),
}


def _ask_total(item: str, rng: Random, _: Rules) -> Round:
    size, fits, words = _HANDS[item]
    hands = iter(lambda: rng.sample(DECK, size), None)
    hand = next(hand for hand in hands if fits([card.value for card in hand]))
    method = [explain.addition(hand)]
    if any(card.rank in "ATJQK" for card in hand):
        method.insert(0, "An ace counts 1; tens and pictures count 0")
    error = f"Wrong total for {words}"
    prompt = "What is the total?"
    return (
        Question(
            "totals", item, prompt, str(total(hand)), tuple(method), error, DIGITS, hands={"Hand": hand}
        ),
    )


def _card(value: int, rng: Random) -> Card:
    return rng.choice([card for card in DECK if card.value == value])


def _two_cards(totals: Sequence[int], rng: Random) -> tuple[Card, Card]:
    first = rng.choice(DECK)
    return first, _card((rng.choice(totals) - first.value) % 10, rng)


def _player_question(coup: Coup) -> Question:
    opening = Coup(coup.player[:2], coup.banker[:2])
    if opening.natural:
        item, draws, error = "natural", False, explain.DREW_OVER_NATURAL
        method = (*opening.reasons, explain.natural_rule())
    else:
        decision = opening.decisions[0]
        item, draws, error = str(opening.total(Side.PLAYER)), decision.draws, explain.wrong_decision(decision)
        method = (f"Player has {explain.addition(opening.player)}", explain.player_rule())
    prompt, answer = "Does Player draw or stand?", "d" if draws else "s"
    said = call(opening) if opening.natural or draws else f"Player stands on {item}."
    return Question(
        "player-rule", item, prompt, answer, method, error, DRAW_OR_STAND, hands=hands_of(opening), call=said
    )


def _banker_question(coup: Coup, *, spelled_out: bool) -> Question:
    coup = Coup(coup.player, coup.banker[:2])
    decision, banker = coup.decisions[1], coup.total(Side.BANKER)
    third = coup.player[2] if len(coup.player) > 2 else None
    prompt = f"Player drew {explain.rank_name(third)}. " if third else "Player stood. "
    prompt += f"Banker has {banker}: draw or stand?" if spelled_out else "Does Banker draw or stand?"
    method = [decision.reason, explain.rule_for(Side.BANKER, coup)]
    if third and third.value == 0:
        method.insert(0, f"{explain.rank_name(third).capitalize()} is worth 0")
    if not spelled_out:
        method.insert(0, f"Banker has {explain.addition(coup.banker)}")
    if third and (coup.total(Side.PLAYER) in BANKER_DRAWS_AGAINST[banker]) != decision.draws:
        method.append("Go by Player's third card, never by Player's total")
    value = third.value if third else None
    return Question(
        "third-card",
        banker_item(banker, value),
        prompt,
        "d" if decision.draws else "s",
        tuple(method),
        explain.wrong_decision(decision),
        DRAW_OR_STAND,
        hands=hands_of(coup),
        facts={"banker": banker, "third": value},
        call=call(coup) if decision.draws else f"Banker stands on {banker}.",
    )


def _winner_question(coup: Coup) -> Question:
    winner = coup.winner
    assert winner is not None
    return Question(
        "winner",
        winner.value,
        "No more cards. Who wins?",
        WINNERS[winner].key,
        (*(f"{side.title()} has {explain.addition(coup.hand(side))}" for side in Side), explain.result(coup)),
        "",
        tuple(WINNERS.values()),
        hands=hands_of(coup),
        known_errors={c.key: explain.wrong_winner(called, winner) for called, c in WINNERS.items()},
        call=call(coup),
    )


def _ask_player(item: str, rng: Random, _: Rules) -> Round:
    if item != "natural":
        return (_player_question(Coup(_two_cards([int(item)], rng), _two_cards(NO_NATURAL, rng))),)
    # Banker's natural is the one that is missed, as Player's hand looks as if it needs a card.
    natural, other = _two_cards(sorted(NATURALS), rng), _two_cards(NO_NATURAL, rng)
    return (_player_question(Coup(other, natural) if rng.random() < 0.75 else Coup(natural, other)),)


def _coup_of_case(item: str, rng: Random) -> Coup:
    """A coup dealt up to one of Banker's 88 decisions."""
    banker, third = CASES[item]
    totals = [total for total in NO_NATURAL if (total in DRAWING_TOTALS) == (third is not None)]
    coup = Coup(_two_cards(totals, rng), _two_cards([banker], rng))
    return coup if third is None else coup.add(_card(third, rng))


def _ask_banker(item: str, rng: Random, _: Rules) -> Round:
    return (_banker_question(_coup_of_case(item, rng), spelled_out=True),)


def _ask_coup(item: str, rng: Random, rules: Rules) -> Round:
    # Half are as a shoe would give them, naturals and all; half lead to a case that needs practice.
    coup = random_coup(rng, rules.decks) if rng.random() < 0.5 else _coup_of_case(item, rng)
    if coup.due:
        coup = coup.add(rng.choice(DECK))
    banker = () if coup.natural else (_banker_question(coup, spelled_out=False),)
    return (_player_question(coup), *banker, _winner_question(coup))


def _banker_lesson(_: Rules) -> str:
    varying = [
        banker for banker, against in BANKER_DRAWS_AGAINST.items() if against and against != explain.VALUES
    ]
    return (
        f"{explain.stood_rule()}. When Player draws, Banker always draws below {min(varying)} and stands "
        f"above {max(varying)}; on {explain.span(varying)} it depends on Player's third card."
    )


TOTALS = Drill(
    "Hand totals",
    "Add two or three cards, and drop the tens.",
    lambda _: "An ace counts 1, tens and pictures 0. Add the cards and drop the tens: 7 and 8 make 5.",
    "totals",
    lambda _: tuple(_HANDS),
    _ask_total,
)
PLAYER_RULE = Drill(
    "Player's rule",
    "Does Player draw or stand? Watch for naturals.",
    lambda _: f"{explain.player_rule()}. {explain.natural_rule()}.",
    "player-rule",
    lambda _: (*map(str, NO_NATURAL), "natural"),
    _ask_player,
)
THIRD_CARD = Drill(
    "Banker's third card",
    "The 88 decisions; weak and slow ones come back more often.",
    _banker_lesson,
    "third-card",
    lambda _: tuple(CASES),
    _ask_banker,
)
COUPS = Drill(
    "Whole coups",
    "Decide for each hand, then name the winner.",
    lambda _: (
        "Look for a natural, decide for Player, then for Banker, and name the winner: the higher total."
    ),
    "third-card",
    lambda _: tuple(CASES),
    _ask_coup,
    count=10,
)
