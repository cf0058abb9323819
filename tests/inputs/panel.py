"""The buttons and lamps on virtual pins, at a session that only takes note."""

from smartshoe.config.controls import PinSettings
from smartshoe.inputs.buttons import Buttons
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.outputs.lamps import Lamps
from smartshoe.table.view import View
from smartshoe_hardware.pins import VirtualBoard

PIN = PinSettings().fitted()


class FakeSession:
    def __init__(self):
        self.view = View(mode="table")
        self.got = []

    def submit(self, happened, sender, picture=None):
        self.got.append((happened, sender.supervisor))
        return []


class Panel:
    def __init__(self):
        self.now, self.board, self.session = 0.0, VirtualBoard(), FakeSession()
        self.header = GpioHeader(PinSettings(), self.board, lambda: self.now)
        self.buttons, self.lamps = Buttons(self.header, self.session), Lamps(self.header)

    def wait(self, seconds):
        """Gives what was lit at each hundredth of a second."""
        history = []
        for _ in range(round(seconds * 100)):
            self.now += 0.01
            self.buttons.poll(self.now)
            self.lamps.poll(self.now)
            history.append({name for name in self.header.outputs if self.board.levels[PIN[name]]})
        return history

    def press(self, name, seconds=0.1):
        self.board.set(PIN[name], False)
        self.wait(seconds)
        self.board.set(PIN[name], True)
        self.wait(0.1)
