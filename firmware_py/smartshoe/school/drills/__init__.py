"""The drills, and the setting of a paper from them. All of it is pure."""

from collections.abc import Mapping
from random import Random

from smartshoe.errors import InputError
from smartshoe.school import recall
from smartshoe.school.drills import cards, money, procedure
from smartshoe.school.drills.question import Drill, Round
from smartshoe.table.house import Rules

DRILLS: dict[str, Drill] = {
    "totals": cards.TOTALS,
    "player-rule": cards.PLAYER_RULE,
    "third-card": cards.THIRD_CARD,
    "coups": cards.COUPS,
    "commission": money.COMMISSION,
    "payouts": money.PAYOUTS,
    "procedure": procedure.PROCEDURE,
    "passing": money.PASSING,
}
MIXED = "exam"
MIXED_TITLE = "Exam on everything"
MIXED_LESSON = "Questions from every drill. Nothing is marked until the end."
# How many rounds of each drill the mixed exam has.
_MIX = {
    "totals": 5, "player-rule": 4, "third-card": 12, "coups": 3,
    "commission": 5, "payouts": 5, "procedure": 4, "passing": 2,
}  # fmt: skip
MOST_ROUNDS, MOST_SEED = 500, 999_999_999


def title_of(name: str) -> str:
    """The title of a sitting's drill, also of one that a later release added."""
    titles = {MIXED: MIXED_TITLE, "dealing": "Dealing with real cards"}
    return DRILLS[name].title if name in DRILLS else titles.get(name, name)


def set_paper(
    name: str, rules: Rules, rng: Random, count: int | None, every: bool, weights: Mapping[str, float]
) -> list[Round]:
    """The rounds of one sitting: `count` chosen by their weights, or `every` case once."""
    if name == MIXED:
        drills = {part: size for part, size in _MIX.items() if DRILLS[part].items(rules)}
        return [r for part, size in drills.items() for r in set_paper(part, rules, rng, size, False, {})]
    drill = DRILLS[name]
    items = list(drill.items(rules))
    if not items:
        raise InputError(f"this house has no {name} to practise. Choose another drill, or other settings.")
    if every:
        rng.shuffle(items)
    else:
        items = recall.pick(items, count or drill.count, weights, rng)
    return [drill.ask(item, rng, rules) for item in items]
