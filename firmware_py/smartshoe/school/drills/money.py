"""Drills on the money and the shoe's holder. The live table's own seats work out each answer."""

from decimal import Decimal
from random import Random

from smartshoe.game.amounts import plain, spoken
from smartshoe.game.bets import MAIN_BETS, MoneySettings, commission, commission_method, odds_paid
from smartshoe.game.coup import Coup, Winner
from smartshoe.game.outcomes import OUTCOMES, possible_outcomes
from smartshoe.school import explain
from smartshoe.school.drills.question import Choice, Drill, Question, Round, hands_of, random_coup
from smartshoe.table import seats
from smartshoe.table.house import Rules
from smartshoe.table.pay_list import Action
from smartshoe.table.seats import Seats

# Stakes as chips make them: the step, and the most steps.
STAKES = {"hundreds": (100, 30), "twenty-fives": (25, 40), "fives": (5, 40), "odd": (1, 400)}
NO_PAYMENT = {
    Action.COLLECT: Choice("c", "collect", ("lose", "loses", "lost", "take")),
    Action.STAND_OFF: Choice("s", "stand-off", ("standoff", "stand off", "push", "0")),
}
# A bet that pays once in thousands of coups is asked about a coup that it loses.
MOST_COUPS_TRIED = 2000


def _stake(kind: str, bet: str, rng: Random, money: MoneySettings) -> Decimal:
    step, most = STAKES[kind]
    least, limit = money.limits(bet)
    # A high-limit table's stakes have more noughts, but the same arithmetic.
    while least and step * most < 2 * least:
        step *= 10
    stakes = [Decimal(step * n) for n in range(1, most + 1)]
    allowed = [stake for stake in stakes if (least or 0) <= stake <= (limit or stake)]
    return rng.choice(allowed or [bound for bound in (least, limit) if bound])


def _commission_lesson(rules: Rules) -> str:
    money = rules.money
    lesson = f"A winning Banker bet pays {money.commission_percent.normalize():f}% commission."
    if money.commission_percent == 5:
        lesson += " Take a tenth and halve it: 0.25 for each 5, and 1.25 for each 25."
    if money.commission_step > Decimal("0.01"):
        way = {"up": "up to a", "down": "down to a", "nearest": "to the nearest"}[money.commission_rounding]
        lesson += f" Round {way} multiple of {spoken(money.commission_step)}."
    return lesson


def _ask_commission(item: str, rng: Random, rules: Rules) -> Round:
    money = rules.money
    stake = _stake(item, "banker", rng, money)
    due = commission(stake, money)
    known = {
        plain(stake / 10): "Took a tenth as commission",
        plain(stake - due): "Gave the payout when asked for the commission",
        plain(stake * money.commission_percent / 100): "Did not round the commission by the house's rule",
        plain(due * 10): "Misplaced the point in the commission",
        plain(due / 10): "Misplaced the point in the commission",
    }
    prompt = f"A bet of {spoken(stake)} on Banker wins. What is the commission?"
    method = commission_method(stake, money)[:-1]
    error = "Miscalculated the commission"
    return (
        Question(
            "commission", item, prompt, plain(due), method, error, number="an amount", known_errors=known
        ),
    )


def bet_title(bet: str) -> str:
    return bet.replace("-", " ").title()


def _pays(bet: str, money: MoneySettings) -> str:
    table = money.tables[bet]
    paying = {outcome: f"{odds.normalize():f} to 1" for outcome, odds in table.items() if odds}
    if len(paying) > 1:
        return f"{bet_title(bet)} pays " + ", ".join(f"{odds} on {_outcome(o)}" for o, odds in paying.items())
    less = f" less {money.commission_percent.normalize():f}%" if money.commission_rate(bet) else ""
    return f"{bet_title(bet)} pays {next(iter(paying.values()))}{less}"


def _outcome(outcome: str) -> str:
    return outcome.replace("-", " ").replace("player", "Player").replace("banker", "Banker")


def _payout_items(rules: Rules) -> list[str]:
    """Each line of each offered pay table, and a losing bet. A Banker win comes with each kind of stake."""
    money = rules.money
    return [
        f"{bet}/{outcome}/{stake}"
        for bet in money.offered
        for outcome in (*money.tables[bet], *(["loses"] if bet in MAIN_BETS else []))
        for stake in (STAKES if bet == outcome == "banker" else ["fives"])
    ]


def _met(bet: str, coup: Coup, money: MoneySettings) -> str | None:
    """The line of a bet's pay table that a coup meets."""
    (met,) = possible_outcomes(coup)
    return min(met & money.tables[bet].keys(), key=OUTCOMES.index, default=None)


def _ask_payout(item: str, rng: Random, rules: Rules) -> Round:
    money = rules.money
    bet, wanted, kind = item.split("/")
    for _try in range(MOST_COUPS_TRIED):
        coup = random_coup(rng, rules.decks)
        if (outcome := _met(bet, coup, money)) == (None if wanted == "loses" else wanted):
            break
    stake = _stake(kind, bet, rng, money)
    (line,) = seats.settle(seats.place(Seats(), 1, bet, stake, money), coup, money).call
    title, odds = bet_title(bet), odds_paid(money.tables[bet], [outcome] if outcome else [])
    known = {}
    if line.action is Action.PAY and odds:
        answer, error, win = (
            plain(line.amount),
            f"Paid the wrong amount on {title}",
            line.amount + line.deducted,
        )
        method = [_pays(bet, money), f"{spoken(stake)} at {odds.normalize():f} to 1 wins {spoken(win)}"]
        known = {choice.key: f"Did not pay a winning bet on {title}" for choice in NO_PAYMENT.values()}
        known[plain(line.amount + stake)] = "Counted the stake into the payout"
        if line.deducted:
            method += commission_method(win, money)
            known[plain(win)] = "Paid Banker without taking commission"
        if line.marked:
            method.append(f"This house pays in full, and marks {spoken(line.marked)} against the seat")
    else:
        answer, loses = NO_PAYMENT[line.action].key, line.action is Action.COLLECT
        error = f"Did not collect a losing bet on {title}" if loses else f"Missed a stand-off on {title}"
        verdict = (
            "loses" if loses else f"stands off on a {_outcome(outcome or '')}: it neither wins nor loses"
        )
        method = [explain.result(coup), f"A bet on {title} {verdict}"]
    return (
        Question(
            "payouts",
            item,
            f"{explain.result(coup)}. A seat has {spoken(stake)} on {title}. What do you pay?",
            answer,
            tuple(method),
            error,
            tuple(NO_PAYMENT.values()),
            number="the winnings",
            hands=hands_of(coup),
            known_errors=known,
        ),
    )


def _payout_lesson(rules: Rules) -> str:
    money = rules.money
    taken = " Commission is marked, not deducted." if money.commission_taken == "marked" else ""
    pays = ". ".join(_pays(bet, money) for bet in money.offered)
    return f"{pays}. Player and Banker stand off on a tie.{taken} Give the winnings, without the stake."


def _ask_passing(item: str, rng: Random, rules: Rules) -> Round:
    money = MoneySettings(player_dealt=True, seats=max(rules.money.seats, 6))
    seated = tuple(sorted(rng.sample(range(1, money.seats + 1), 5)))
    table = Seats(seated=seated, holder=rng.choice(seated))
    prompt = f"Players sit in seats {', '.join(map(str, seated))}. Seat {table.holder} holds the shoe"
    onward = "to the next seat that is taken, and from the last seat round to the first"
    if item == "player-cards":
        others = [seat for seat in seated if seat != table.holder]
        stakes = rng.sample(range(25, 525, 25), len(others))
        bets = ["player", "player", "banker", rng.choice(("player", "banker"))]
        rng.shuffle(bets)
        for seat, bet, stake in zip(others, bets, stakes, strict=True):
            table = seats.place(table, seat, bet, stake, money)
        placed = "; ".join(f"seat {w.seat} has {spoken(w.stake)} on {w.bet.title()}" for w in table.wagers)
        prompt = f"Seat {table.holder} holds the shoe. S{placed[1:]}. Which seat gets Player's cards?"
        answer, rule = seats.gets_player_cards(table, money), "Player's cards go to the highest bet on Player"
        error = "Gave Player's cards to the wrong seat"
    elif item == "declined":
        prompt += " and declines it. Which seat is offered it?"
        answer, rule = seats.pass_shoe(table, money).holder, f"A declined shoe passes {onward}"
        error = "Offered a declined shoe to the wrong seat"
    else:
        while (coup := random_coup(rng, rules.decks)).winner is not Winner(item):
            pass
        prompt += f" and backs {rng.choice(('Banker', 'Banker', 'Player'))}. {explain.result(coup)}."
        prompt += " Which seat deals next?"
        answer = seats.settle(table, coup, money).holder
        rule = (
            "The holder keeps the shoe until Player wins, whichever side the holder backed"
            if answer == table.holder
            else f"When Player wins the shoe passes {onward}"
        )
        error = (
            f"Gave the shoe to the wrong seat after {'a tie' if item == 'tie' else f'a {item.title()} win'}"
        )
    return (
        Question(
            "passing",
            item,
            prompt,
            str(answer),
            (rule,),
            error,
            number="a seat's number",
            among=range(1, money.seats + 1),
        ),
    )


COMMISSION = Drill(
    "Commission",
    "What the house keeps of a winning Banker bet.",
    _commission_lesson,
    "commission",
    lambda rules: tuple(STAKES) if rules.money.commission_rate("banker") else (),
    _ask_commission,
)
PAYOUTS = Drill(
    "Payouts",
    "Pay, collect or stand off, by the house's pay tables.",
    _payout_lesson,
    "payouts",
    _payout_items,
    _ask_payout,
)
PASSING = Drill(
    "Passing the shoe",
    "Who deals next, and who gets Player's cards.",
    lambda _: (
        "Where the players deal, the holder keeps the shoe on a Banker win or a tie, passes it to the next "
        "seat up when Player wins, and may decline it. Player's cards go to the highest bet on Player."
    ),
    "passing",
    lambda _: (*(winner.value for winner in Winner), "declined", "player-cards"),
    _ask_passing,
    count=10,
)
