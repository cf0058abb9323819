"""The terminal as an output: a board that reads from across a table, plain lines, or JSON."""

import sys

from smartshoe.ports import Desk
from smartshoe.terminal.board import Board
from smartshoe.terminal.lines import JsonLines, PlainLines


def attach_terminal(desk: Desk, json: bool) -> Board | None:
    """Attach what suits standard output. Only the board can also show what is being typed."""
    if not json and Board.suits(sys.stdout):
        board = Board()
        desk.attach(board, latest_only=True)
        return board
    desk.attach(JsonLines() if json else PlainLines())
    return None
