"""A USB or built-in camera, through OpenCV."""

import sys
import threading
import time
from pathlib import Path

import cv2

from smartshoe_hardware.cameras.driver import Capture, Deliver, Frame
from smartshoe_hardware.errors import DeviceError

_V4L2_MANUAL_EXPOSURE = 1
_V4L2_EXPOSURE_STEP_US = 100


class UsbDriver:
    def __init__(self, source: str, capture: Capture) -> None:
        self.fps: float | None = None  # webcams slow down in dim light, whatever they report
        self.notes: list[str] = []
        self._running = threading.Event()
        self._thread: threading.Thread | None = None
        self._video = _open(source)
        # Raw frames fill the bus at 30 a second. The format must be set before the size, and the size before
        # the rate.
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        width, height = capture.size or (640, 480)
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._set("height", cv2.CAP_PROP_FRAME_HEIGHT, height, asked=capture.size is not None)
        if capture.size is not None:
            self._set("width", cv2.CAP_PROP_FRAME_WIDTH, width)
        self._set("frame rate", cv2.CAP_PROP_FPS, capture.fps or 120, asked=capture.fps is not None)
        if capture.exposure_us is not None:
            self._video.set(cv2.CAP_PROP_AUTO_EXPOSURE, _V4L2_MANUAL_EXPOSURE)
            steps = max(1, round(capture.exposure_us / _V4L2_EXPOSURE_STEP_US))
            self._set("exposure (in steps of 100 us)", cv2.CAP_PROP_EXPOSURE, steps)
        if capture.gain is not None:
            self._set("gain", cv2.CAP_PROP_GAIN, capture.gain)
        if capture.white_kelvin is not None:
            self._video.set(cv2.CAP_PROP_AUTO_WB, 0)
            self._set("white balance", cv2.CAP_PROP_WB_TEMPERATURE, capture.white_kelvin)
        if capture.focus is not None:
            self._video.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            self._set("focus", cv2.CAP_PROP_FOCUS, capture.focus)

    def start(self, deliver: Deliver) -> None:
        self._running.set()
        self._thread = threading.Thread(target=self._read, args=(deliver,), name="usb camera", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._running.clear()
        if self._thread is not None:
            self._thread.join()

    def close(self) -> None:
        self.stop()  # releasing during a read can crash OpenCV
        self._video.release()

    def _set(self, name: str, setting: int, value: float, asked: bool = True) -> None:
        self._video.set(setting, value)
        got = self._video.get(setting)
        if asked and abs(got - value) > 0.05 * value:
            self.notes.append(f"the {name} is {got:g}, not {value:g}")

    def _read(self, deliver: Deliver) -> None:
        # Reading without pause keeps the driver's own short queue from going stale.
        while self._running.is_set():
            try:
                good, image = self._video.read()
            except cv2.error:  # a torn JPEG
                good = False
            if not good:
                time.sleep(0.02)
                continue
            now = time.monotonic()
            stamp = self._video.get(cv2.CAP_PROP_POS_MSEC) / 1000  # V4L2 stamps frames on the monotonic clock
            deliver(Frame(image, stamp if 0 <= now - stamp < 1 else now))


def _open(source: str) -> cv2.VideoCapture:
    target = int(source) if source.isdecimal() else source
    if sys.platform != "linux":
        video = cv2.VideoCapture(target)
    else:
        path = Path(source if isinstance(target, str) else f"/dev/video{target}")
        # Looking first keeps OpenCV's own warnings off the screen.
        if not path.exists():
            raise DeviceError(f"there is no camera at {path}. Plug it in, or see: ls /dev/v4l/by-id")
        video = cv2.VideoCapture(str(path), cv2.CAP_V4L2)
    if not video.isOpened():
        raise DeviceError(
            f"camera {source} would not open. Check that it is a camera, that no other program holds it, "
            "and that this user may use it (on Linux, the group video)."
        )
    return video
