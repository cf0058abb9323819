"""The virtual shoe, wired through the real adapters, on the virtual shoe's clock."""

import threading
from contextlib import ExitStack

import numpy as np

from smartshoe.config.controls import PinSettings
from smartshoe.config.reader import ReaderSettings
from smartshoe.inputs.blindness import BlindnessDetector
from smartshoe.inputs.camera import LiveCamera
from smartshoe.inputs.vision import open_stream
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.table.inputs import Sender
from smartshoe_hardware.cameras import Frame
from smartshoe_hardware.cameras.camera import Camera, Timeouts
from smartshoe_hardware.cameras.virtual import VirtualDriver
from smartshoe_vision.simulation.shoe import Optics, VirtualShoe

PIN = PinSettings().fitted()


def in_riser(image):
    """The window, with the kit's lit mark beside it."""
    height, width = image.shape[:2]
    view = np.full((height + 40, width, 3), 12, np.uint8)
    view[:height] = image
    view[height + 10 : height + 30, width // 2 - 25 : width // 2 + 25] = 210
    return view


class VirtualRig(ExitStack):
    """Set `driver.plugged`, `covered` or `sensor` ("dead", "stuck") to break something."""

    def __init__(self, chip, session, seed=0, beam=True, fps=60):
        super().__init__()
        self.chip, self.now = chip, 0.0
        self.covered, self.sensor = False, None
        self.shoe = VirtualShoe(seed, Optics(fps=fps, scale=6))
        self.header = self.enter_context(GpioHeader(PinSettings(), clock=lambda: self.now))
        self.driver = driver = VirtualDriver(fps)
        first = Frame(in_riser(next(self.shoe.idle(0)).image), self.shoe.time)
        start = driver.start
        driver.start = lambda deliver: (start(deliver), driver.show(first))
        patience = Timeouts(
            silence=threading.TIMEOUT_MAX
        )  # recovery runs on the wall clock, and has its own tests
        self.camera = self.enter_context(Camera("the camera", driver.open, patience=patience))
        switch = self.header.switches["beam"] if beam else None
        stream = open_stream(ReaderSettings())

        def submit(happened, picture):
            session.submit(happened, Sender("camera"), picture)

        self.live = LiveCamera(
            self.camera, switch, stream, BlindnessDetector(lit_mark=True), submit, lambda: self.now
        )
        self.live.step(0)
        self.idle(0.1)

    def play(self, frames):
        for image, time, beam in frames:
            self.now = time
            self.chip.set(PIN["beam"], not {"dead": False, "stuck": True}.get(self.sensor, beam))
            view = in_riser(image)
            self.driver.show(Frame(view // 30 if self.covered else view, time))
            self.live.step(0)

    def idle(self, seconds):
        self.play(self.shoe.idle(seconds))

    def draw(self, card, **how):
        self.play(self.shoe.frames(card, **how))
        self.idle(0.05)
