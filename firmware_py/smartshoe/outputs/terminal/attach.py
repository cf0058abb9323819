"""Choosing what the terminal shows."""

import sys

from smartshoe.outputs.terminal.dashboard import Dashboard
from smartshoe.outputs.terminal.lines import JsonLines, PlainLines
from smartshoe.table.ports import SessionPort


def attach_terminal(session: SessionPort, json: bool) -> Dashboard | None:
    """Attach what suits standard output. Only the dashboard can also show what is being typed."""
    if not json and Dashboard.suits(sys.stdout):
        dashboard = Dashboard()
        session.attach(dashboard, latest_only=True)
        return dashboard
    session.attach(JsonLines() if json else PlainLines())
    return None
