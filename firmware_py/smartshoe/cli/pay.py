"""`smartshoe pay`: what a winning bet is paid."""

import re
from decimal import Decimal
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.config import load_config
from smartshoe.errors import InputError
from smartshoe.game.amounts import parse_amount, plain, spoken
from smartshoe.game.bets import MoneySettings, commission_method, payout, title
from smartshoe.outputs.terminal.lines import print_json


def command(
    words: Annotated[list[str], typer.Argument(metavar="BET STAKE", help="As in: banco 175")],
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Say what a winning bet is paid, as in: smartshoe pay banco 175"""
    settings = load_config(config, encoding).money
    bet, stake = _understand(words, settings)
    # That a tie stands off goes without saying, and no bet that wins meets it.
    table = {outcome: odds for outcome, odds in settings.tables[bet].items() if odds or outcome != "tie"}
    for outcome, odds in table.items():
        won = payout(bet, stake, odds, settings)
        marked = settings.commission_taken == "marked" and bool(won.commission)
        pay = won.win if marked else won.net
        if json:
            amounts = {"stake": stake, "odds": odds, "win": won.win, "commission": won.commission, "pay": pay}
            print_json(
                {"bet": bet, "outcome": outcome, "marked": marked} | {k: plain(v) for k, v in amounts.items()}
            )
            continue
        case = "wins" if len(table) == 1 or outcome in (bet, "banker") else f"on {outcome}"
        answer = f"pay {spoken(pay)}" if odds else "stand-off"
        if marked:
            answer += f" and mark {spoken(won.commission)} commission"
        elif won.commission:
            answer += f" (commission {spoken(won.commission)})"
        elif odds:
            answer += f" ({odds.normalize():f} to 1)"
        print(f"{title(bet)} {spoken(stake)} {case}: {answer}")
        if won.commission:
            steps = commission_method(won.win, settings)
            print("  " + ". ".join(steps[:-1] if marked else steps) + ".")


def _understand(words: list[str], settings: MoneySettings) -> tuple[str, Decimal]:
    """Read `banco 175`, `175 on banco` or `dragon 7 25 wins`."""
    parts = [part for part in " ".join(words).split() if part.lower() not in ("on", "win", "wins")]
    if len(parts) < 2:
        raise InputError("give a bet and its stake, as in: smartshoe pay banco 175")
    if re.search(r"\d", parts[0]) and not re.search(r"[^\W\d_]{4}", parts[0]):
        parts.append(parts.pop(0))
    return settings.find_bet(" ".join(parts[:-1])), parse_amount(parts[-1])
