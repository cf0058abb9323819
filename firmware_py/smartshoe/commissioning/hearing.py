"""What a table would hear from a live camera, a film of one, or a folder of stills."""

import signal
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from smartshoe.config import Config
from smartshoe.inputs.blindness import BlindnessDetector
from smartshoe.inputs.camera import open_camera
from smartshoe.inputs.drawn import drawn_from, picture_of
from smartshoe.inputs.sensor_fusion import SensorFusion
from smartshoe.inputs.vision import open_reader, open_stream
from smartshoe.inputs.watching import watch_window
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.outputs.terminal.progress import counted, say
from smartshoe.table.inputs import Drawn, Fault, Input
from smartshoe_hardware.cameras import Frame
from smartshoe_hardware.errors import DeviceError
from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.folders import list_pictures
from smartshoe_vision.media.pictures import load_picture
from smartshoe_vision.readings import Image, Reading, Status
from smartshoe_vision.stream import Stream


class Heard(NamedTuple):
    happened: Input
    picture: bytes | None  # a JPEG
    where: str = ""  # a picture's name, or a time in a film


def from_stills(folder: Path, config: Config, unopened: Callable[[VisionError], None]) -> Iterator[Heard]:
    paths, reader = list_pictures(folder), open_reader(config.reader)
    for path in counted(paths, len(paths), "pictures"):
        try:
            picture = load_picture(path)
        except VisionError as error:
            unopened(error)
            continue
        if (verdict := reader.read(picture)).status is not Status.EMPTY:
            reading = Reading(verdict, 0, 0, picture, foreign=reader.foreign)
            yield Heard(drawn_from(reading), picture_of(reading), path.name)


def from_film(frames: Iterable[tuple[Image, float]], stream: Stream) -> Iterator[Heard]:
    """The live path with no sensor, so lost frames and a dark spell are told too."""
    told: list[tuple[Input, bytes | None]] = []
    # Only a calibration can say that a film should have a lit mark.
    calibration = stream.calibration if stream.calibration and stream.calibration.mark else None
    blindness = BlindnessDetector(calibration is not None, calibration.fault if calibration else None)
    fusion = SensorFusion(stream, lambda *one: told.append(one), blindness, has_beam=False)
    seconds = 0.0
    for image, seconds in frames:
        fusion.frame(Frame(image, seconds), seconds)
        yield from (Heard(*one, f"at {seconds:.2f} s") for one in told)
        told.clear()
    for reading in stream.finish():
        yield Heard(drawn_from(reading), picture_of(reading), f"at {seconds:.2f} s")


def has_sensor(source: str, config: Config) -> bool:
    return config.pins.in_use(source) and "beam" in config.pins.fitted()


def from_camera(
    source: str,
    config: Config,
    prompt: str,
    patience: Callable[[], float],
    clock: Callable[[], float] = time.monotonic,
) -> Iterator[Heard]:
    """With the table's own light, sensor and files, until Ctrl-C or `patience` seconds with no pass."""
    told: list[Heard] = []
    interrupts: list[int] = []
    stream = open_stream(config.reader, live=True)
    with ExitStack() as stack:
        header = (
            stack.enter_context(GpioHeader(config.pins, clock=clock)) if config.pins.in_use(source) else None
        )
        camera = stack.enter_context(open_camera(source, config.capture))
        for note in camera.notes:
            say(f"smartshoe: {camera.name}: {note}")
        live = watch_window(
            source, config.capture, camera, header, stream, lambda *one: told.append(Heard(*one)), clock
        )
        # Only noted, so that it cannot land between a card leaving and its being counted.
        before = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
        stack.callback(signal.signal, signal.SIGINT, before)
        say(prompt)
        since = clock()
        try:
            while not interrupts and clock() - since < patience():
                live.step()
                since = clock() if any(isinstance(one.happened, Drawn) for one in told) else since
                yield from told
                told.clear()
        except DeviceError as error:  # what was pulled so far is still worth its score
            told.append(Heard(Fault("camera", "camera", str(error)), None))
        live.finish()
        yield from told
