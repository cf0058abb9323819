"""`smartshoe odds`: exact odds and house edges."""

from fractions import Fraction
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.game.bets import MoneySettings, PayTable
from smartshoe.game.odds import MOST_DECKS, Odds, exact_odds
from smartshoe.game.outcomes import OUTCOMES
from smartshoe.outputs.terminal.lines import print_json

WINNERS = ("banker", "player", "tie")


def command(
    decks: Annotated[
        int | None,
        typer.Option(
            metavar="N", help=f"Decks in the shoe, 1 to {MOST_DECKS}. Left out: as configured, or 8."
        ),
    ] = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Show the exact odds of a full shoe, and the house edge of each bet."""
    house_decks, money = _house(config, encoding)
    odds = exact_odds(house_decks if decks is None else decks)
    (_print_fields if json else _print_report)(odds, money)


def _house(path: Path | None, encoding: str | None) -> tuple[int, MoneySettings]:
    # Loading every section of the configuration takes longer than the counting, so it waits for a need.
    if path is None and not platformdirs.user_config_path("smartshoe").is_dir():
        return 8, MoneySettings()
    from smartshoe.config import load_config

    config = load_config(path, encoding)
    return config.decks, config.money


def _print_fields(odds: Odds, money: MoneySettings) -> None:
    bets = {}
    for bet, table in money.tables.items():
        edge = odds.edge(table, money.commission_rate(bet))
        bets[bet] = {
            "pays": {outcome: float(paid) for outcome, paid in table.items()},
            "commission_percent": float(money.commission_rate(bet) * 100),
            "win_percent": float(odds.win_chance(table) * 100),
            "edge_percent": float(edge * 100),
            "edge": str(edge),
        }
    print_json(
        {
            "decks": odds.decks,
            "counts": {winner: odds.count(winner) for winner in WINNERS},
            "draws": odds.draws,
            "outcomes": {outcome: odds.count(outcome) for outcome in OUTCOMES},
            "cards_per_coup": float(odds.cards_per_coup),
            "coups_per_shoe": float(odds.coups_per_shoe),
            "banker_lead_per_shoe": float(odds.banker_lead),
            "bets": bets,
        }
    )


def _print_report(odds: Odds, money: MoneySettings) -> None:
    print(f"{odds.decks} deck{'s' * (odds.decks > 1)}: {odds.draws:,} ways to draw six cards\n")
    for winner in WINNERS:
        print(f"{winner.title():<8}{_percent(odds.chance(winner))}{odds.count(winner):>25,}")
    print(
        f"\nA coup takes {float(odds.cards_per_coup):.2f} cards, "
        f"so a shoe gives about {round(odds.coups_per_shoe)} coups.\n"
        f"On average Banker wins {float(odds.banker_lead):.2f} more of them than Player.\n"
    )
    width = max(map(len, money.tables)) + 1
    print(f"{'Bet':<{width}}{'Wins':>9}{'House edge':>12}  Pays, to 1")
    for bet, table in money.tables.items():
        rate = money.commission_rate(bet)
        edge = odds.edge(table, rate)
        first, *rest = _pays(table, f" less {(rate * 100).normalize():f}%" if rate else "")
        lead = f"{bet:<{width}}{_percent(odds.win_chance(table))}   {_percent(edge)}  "
        print(f"{lead}{first}{'  THE HOUSE LOSES ON THIS BET' if edge < 0 else ''}")
        for line in rest:
            print(" " * len(lead) + line)


def _percent(share: Fraction) -> str:
    return f"{float(share):>9.4%}"


def _pays(table: PayTable, less: str) -> list[str]:
    """One price, or where there are several, each with its outcome."""
    paid = {outcome: f"{odds.normalize():f}{less}" for outcome, odds in table.items() if odds}
    if len(prices := set(paid.values())) == 1:
        return list(prices)
    return [f"{paid[outcome]} on {outcome}" for outcome in sorted(paid, key=table.__getitem__, reverse=True)]
