"""The virtual kit, wired through the real pin library and adapters, on the virtual shoe's clock."""

import threading
from contextlib import ExitStack
from dataclasses import replace

from smartshoe.commissioning.virtual_kit import DOWNLIGHTS, usual_fitting
from smartshoe.config.controls import PinSettings
from smartshoe.inputs.blindness import BlindnessDetector
from smartshoe.inputs.camera import LiveCamera
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.table.inputs import Sender
from smartshoe_hardware.cameras import Frame
from smartshoe_hardware.cameras.camera import Camera, Timeouts
from smartshoe_hardware.cameras.virtual import VirtualDriver
from smartshoe_vision.simulation.shoe import KIT, VirtualShoe
from smartshoe_vision.stream import Stream

PIN = PinSettings().fitted()


class VirtualRig(ExitStack):
    """Set `driver.plugged`, `covered` or `sensor` ("dead", "stuck") to break something."""

    def __init__(self, chip, session, seed=0, beam=True, fps=KIT.fps, fitted=True):
        super().__init__()
        self.chip, self.now = chip, 0.0
        self.covered, self.sensor = False, None
        self.shoe = VirtualShoe(seed, replace(KIT, fps=fps, mirror=fitted), DOWNLIGHTS)
        self.header = self.enter_context(GpioHeader(PinSettings(), clock=lambda: self.now))
        self.driver = driver = VirtualDriver(fps, Frame(next(self.shoe.idle(0)).image, self.shoe.time))
        # Recovery runs on the wall clock, and has its own tests.
        patience = Timeouts(silence=threading.TIMEOUT_MAX)
        self.camera = self.enter_context(Camera("the camera", driver.open, patience=patience))
        switch = self.header.switches["beam"] if beam else None
        stream = usual_fitting().stream() if fitted else Stream()
        blindness = (
            BlindnessDetector(True, usual_fitting().calibration.fault) if fitted else BlindnessDetector(True)
        )

        def submit(happened, picture):
            session.submit(happened, Sender("camera"), picture)

        self.live = LiveCamera(self.camera, switch, stream, blindness, submit, lambda: self.now)
        self.live.step(0)
        self.idle(0.1)

    def play(self, frames):
        for image, time, beam in frames:
            self.now = time
            self.chip.set(PIN["beam"], not {"dead": False, "stuck": True}.get(self.sensor, beam))
            self.driver.show(Frame(image // 30 if self.covered else image, time))
            self.live.step(0)

    def idle(self, seconds):
        self.play(self.shoe.idle(seconds))

    def draw(self, card, **how):
        self.play(self.shoe.frames(card, **how))
        self.idle(0.05)
