"""The events about seats, as the terminal and the history both say them."""

from decimal import Decimal

from smartshoe.game.amounts import spoken
from smartshoe.game.bets import title
from smartshoe.table.events import Event


def seat_sentence(event: Event) -> str | None:
    match event["event"]:
        case "bet":
            bet, stake = title(event["bet"]), Decimal(event["stake"])
            return f"Seat {event['seat']} " + (
                f"bets {spoken(stake)} on {bet}" if stake else f"takes down {bet}"
            )
        case "shoe-passed":
            return f"The shoe passes from seat {event['was']} to seat {event['seat']}"
        case "commission":
            paid = Decimal(event["paid"])
            done = f"{'pays' if paid > 0 else 'is refunded'} {spoken(abs(paid))} of commission"
            return f"Seat {event['seat']} {done}, and {_owes(event['owed'])}"
        case "commission-due":
            seats = "; ".join(f"seat {line['seat']} {_owes(line['owed'])}" for line in event["seats"])
            return f"Commission to settle at the end of the shoe: {seats}"
        case "leave":
            return f"The player at seat {event['seat']} leaves"
    return None


def _owes(amount: str) -> str:
    owed = Decimal(amount)
    return "owes nothing" if not owed else f"{'owes' if owed > 0 else 'is owed'} {spoken(abs(owed))}"
