"""A kit on the bench: the riser's camera, the real pin library over a fake chip, and an installer's hands."""

import sys
from itertools import chain
from types import ModuleType

import cv2
import numpy as np

from smartshoe.commissioning.doctor import optics, wiring
from smartshoe.commissioning.prompter import Prompter
from smartshoe.config.controls import PinSettings
from smartshoe_hardware import cameras
from smartshoe_vision.simulation.shoe import Optics, VirtualShoe
from tests.hardware.doubles import Chip

KIT = PinSettings().fitted()


def riser_view(window=None, mark=True):
    """The kit's frame: the window in the middle, mirrored, and the mark beside it."""
    frame = np.full((432, 768, 3), 6, np.uint8)
    if window is not None:
        height, width = window.shape[:2]
        frame[216 - height // 2 : 216 + height // 2, 384 - width // 2 : 384 + width // 2] = window[:, ::-1]
    if mark:
        frame[167:265, 580:613] = 230
    return frame


class RiserCamera:
    """Shows the empty window, and the cards in `waiting` once it has been opened or skipped."""

    name, notes, dropped = "the Pi camera", (), 0

    def __init__(self, bench):
        self._bench = bench
        self._shoe = VirtualShoe(1, Optics(scale=7.8))
        self.skip()

    def skip(self):
        cards, self._bench.waiting = self._bench.waiting, []
        self._frames = chain(self._shoe.idle(0.1), *(self._shoe.frames(card, speed=0.8) for card in cards))

    def read(self, timeout):
        frame = next(self._frames, None) or next(self._shoe.idle(0))
        lit = self._bench.chip.levels[KIT["light"]] and self._bench.light_works
        image = riser_view(frame.image) if lit else riser_view(mark=False)
        return cameras.Frame(cv2.GaussianBlur(image, (3, 3), 0) if lit else image, frame.time)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


class VirtualKit(Prompter):
    """Does as it is told, and answers by what the pins show. `wires` says where each part really is."""

    def __init__(self, monkeypatch):
        super().__init__(as_json=True, attended=True)
        self.chip = Chip(monkeypatch)
        self.wires, self.light_works, self.waiting = dict(KIT), True, []
        self.answers, self.cards, self.findings = {}, {}, {}
        monkeypatch.setitem(sys.modules, "picamera2", ModuleType("picamera2"))
        monkeypatch.setattr(cameras, "open_camera", lambda *_: RiserCamera(self))
        monkeypatch.setattr(wiring, "PATIENCE", 0.3)
        monkeypatch.setattr(wiring, "QUIET", 0)
        monkeypatch.setattr(optics, "WATCH_SECONDS", 0.2)
        monkeypatch.setattr(optics, "PATIENCE", 0.3)
        monkeypatch.setattr("smartshoe.commissioning.sources.PATIENCE", 0.5)

    def say(self, text, event="note", **fields):
        super().say(text, event, **fields)
        if fields.get("part") == "cards":
            self.waiting = self.cards.get("doctor", [])
        elif pin := self.wires.get(fields.get("part")):
            self.chip.set(pin, 0)
            self.chip.set(pin, 1)

    def report(self, finding):
        self.findings[finding.check] = finding

    def ask(self, key, text, default="", secret=False):
        self.waiting = self.cards.get(key, self.waiting)
        if key in KIT:
            lit = {
                name
                for name, pin in self.wires.items()
                if self.chip.modes.get(pin) == Chip.OUTPUT and self.chip.levels[pin]
            }
            return "y" if lit == {key, "light"} else "n"
        return self.answers.get(key, default)

    def having(self, status):
        return {name for name, finding in self.findings.items() if finding.status == status}
