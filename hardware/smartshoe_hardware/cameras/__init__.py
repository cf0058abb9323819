"""Live cameras: a driver makes frames, and `Camera` buffers them and keeps the driver alive."""

from smartshoe_hardware.cameras.camera import Camera
from smartshoe_hardware.cameras.driver import Capture, Frame
from smartshoe_hardware.cameras.pi import PiDriver
from smartshoe_hardware.cameras.usb import UsbDriver

__all__ = ["Camera", "Capture", "Frame", "open_camera"]


def open_camera(source: str, capture: Capture) -> Camera:
    """Start `pi`, or a USB camera by number or path, and wait for its first frame."""
    if source == "pi":
        return Camera("the Pi camera", lambda: PiDriver(capture))
    return Camera(f"camera {source}", lambda: UsbDriver(source, capture))
