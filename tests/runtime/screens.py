"""An output that remembers what it was shown, and typed words for a session."""

from smartshoe.inputs import typed
from smartshoe.table.inputs import Sender


class Screen:
    def __init__(self, look=lambda: None):
        self.events, self.views, self.look, self.closed = [], [], look, False

    def show(self, view, events):
        self.look()
        self.views.append(view)
        self.events += events

    def close(self):
        self.closed = True


def give(session, words):
    for happened in typed.parse([words], "test"):
        session.submit(happened, Sender("test"))
