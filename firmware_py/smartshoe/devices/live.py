"""A live camera and the card sensor, feeding the table."""

import time

from smartshoe.devices.light import Light
from smartshoe.devices.watch import Stream, Watch
from smartshoe.ports import Desk
from smartshoe.table.inputs import Sender
from smartshoe_hardware.cameras import Camera
from smartshoe_hardware.errors import DeviceError
from smartshoe_hardware.pins import Edge, Switch
from smartshoe_vision.readings import Image

CAMERA = Sender("camera")


class LiveCamera:
    def __init__(
        self, camera: Camera, beam: Switch | None, stream: Stream, lit_mark: bool | None, desk: Desk
    ) -> None:
        self._camera, self._beam, self._stream = camera, beam, stream
        self._watch = Watch(
            stream,
            lambda happened, jpeg: desk.submit(happened, CAMERA, jpeg),
            Light(lit_mark),
            beam is not None,
        )
        self._latest: Image | None = None
        if beam is not None and beam.active:
            self._watch.edge(Edge(True, time.monotonic()))

    def step(self) -> None:
        frame = self._camera.read(0.05)
        for edge in self._beam.edges() if self._beam else ():
            self._watch.edge(edge)
        if frame is not None:
            self._latest = frame.image
            self._watch.frame(frame, time.monotonic())
        elif self._camera.lost:
            raise DeviceError("it cannot be recovered. Check its cable, and restart.")
        else:
            self._latest = None
            self._watch.tick(time.monotonic())

    def finish(self) -> None:
        self._watch.finish()

    def glimpse(self) -> tuple[Image | None, bool, bool]:
        """For a preview: the latest frame, whether a card is in view, and whether one was just read."""
        return self._latest, self._stream.in_pass, time.monotonic() - self._watch.read_at < 1
