"""A live camera and the card sensor, feeding the table."""

import time
from collections.abc import Callable

from smartshoe.devices.light import Light
from smartshoe.devices.watch import Submit, Watch
from smartshoe_hardware.cameras import Camera
from smartshoe_hardware.errors import DeviceError
from smartshoe_hardware.pins import Edge, Switch
from smartshoe_vision.readings import Image
from smartshoe_vision.stream import Stream


class LiveCamera:
    def __init__(
        self,
        camera: Camera,
        beam: Switch | None,
        stream: Stream,
        light: Light,
        submit: Submit,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._camera, self._beam, self._stream, self._clock = camera, beam, stream, clock
        self._watch = Watch(stream, submit, light, has_beam=beam is not None)
        self._latest: Image | None = None
        if beam is not None and beam.active:
            self._watch.edge(Edge(True, clock()))

    def step(self, wait: float = 0.05) -> None:
        frame = self._camera.read(wait)
        for edge in self._beam.edges() if self._beam else ():
            self._watch.edge(edge)
        if frame is not None:
            self._latest = frame.image
            self._watch.frame(frame, self._clock())
        elif self._camera.lost:
            raise DeviceError("it cannot be recovered. Check its cable, and restart.")
        else:
            self._watch.tick(self._clock())

    def finish(self) -> None:
        self._watch.finish()

    def glimpse(self) -> tuple[Image | None, bool, bool]:
        """For a preview: the latest frame, whether a card is in view, and whether it has been read."""
        read = self._stream.already_read or self._clock() - self._watch.read_at < 1
        return self._latest, self._stream.in_pass, read
