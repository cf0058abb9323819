"""Compares what left a virtual shoe with what the table was told."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from smartshoe.commissioning.virtual_kit import VirtualKit, VirtualTable
from smartshoe.table.inputs import Drawn, Fault, Input
from smartshoe_vision.simulation.actors import DealerMove, MovingCard
from smartshoe_vision.simulation.artwork import WIDTH

LAST_WORD = 0.7  # seconds after the last move, by which even a card that only the sensor saw is told of


class Result(StrEnum):
    RIGHT = "right"
    NO_SUIT = "suit in doubt"  # play goes on, unless a bet needs the suit
    STOPPED = "stopped"
    SILENT = "silent fault"  # a card lost, doubled or wrong, with no stop before it


def result_of(left: Sequence[str], told: Iterable[Input]) -> Result:
    """`left` is what left the shoe in one move, and `told` what the table then heard."""
    owed, result = list(left), Result.RIGHT
    for happened in told:
        if isinstance(happened, Fault) or (isinstance(happened, Drawn) and happened.travel == "back"):
            continue
        if not isinstance(happened, Drawn) or not happened.card or happened.travel == "unclear":
            return Result.STOPPED
        said = str(happened.card)
        if not owed or said not in (card := owed.pop(0), card[0] + "?"):
            return Result.SILENT
        if happened.foreign:
            return Result.STOPPED
        result = result if said == card else Result.NO_SUIT
    return Result.SILENT if owed else result


def play(
    table: VirtualTable, kits: Sequence[VirtualKit], moves: Iterable[tuple[DealerMove, float]]
) -> Iterator[tuple[DealerMove, list[list[Input]]]]:
    """Each move with what each kit told of it. A move comes with the seconds of rest that follow it.

    The dealer waits for no lamp, so after a short rest a move may be told of until the next card is half out.
    """
    last, rested, told = None, 0.0, [list[Input]() for _ in kits]
    for move, rest in moves:
        paths = [actor.path for actor in move.actors if isinstance(actor, MovingCard)]
        half_out = min((path.reaches(WIDTH) for path in paths), default=LAST_WORD)
        due = table.shoe.time + min(half_out, LAST_WORD - rested)
        for frame in table.film(move, rest):
            if last and frame.time >= due:
                yield last, told
                last, told = None, [[] for _ in kits]
            for kit, heard in zip(kits, told, strict=True):
                heard += [happened for happened, _ in kit.play([frame])]
        last, rested = move, rest
    frames = list(table.shoe.idle(LAST_WORD))
    for kit, heard in zip(kits, told, strict=True):
        heard += [happened for happened, _ in kit.play(frames)]
    if last:
        yield last, told
