"""A USB number pad, read from Linux's input events, so it needs no screen or login."""

import errno
import os
import select
import stat
import struct
from pathlib import Path

from smartshoe_hardware.errors import DeviceError

BY_ID = Path("/dev/input/by-id")
ENTER, BACKSPACE, LOST = "enter", "backspace", "lost"

# From linux/input.h and linux/input-event-codes.h.
_EVENT = struct.Struct("llHHi")  # seconds, microseconds, type, code, value
_EV_SYN, _EV_KEY, _SYN_DROPPED, _PRESSED = 0, 1, 3, 1
_EVIOCGRAB = 0x40044590
_KEYS = {
    **dict(zip(range(71, 84), "789-456+1230.", strict=True)),
    **dict(zip(range(2, 12), "1234567890", strict=True)),  # some pads send the top row's codes
    55: "*",
    98: "/",
    121: ".",
    96: ENTER,
    28: ENTER,
    14: BACKSPACE,
}


def find_keypads(folder: Path = BY_ID) -> list[Path]:
    """Every USB pad and keyboard: most pads claim to be whole keyboards."""
    return sorted(folder.glob("*-event-kbd"))


class Keypad:
    """A named pad is grabbed, so that its keys do not also reach the login prompt. `auto` grabs nothing."""

    def __init__(self, device: str, folder: Path = BY_ID) -> None:
        self._device, self._folder = device, folder
        self._open: dict[int, Path] = {}
        self._connect()

    def read(self, timeout: float) -> list[str]:
        self._connect()
        keys = []
        for descriptor in select.select(list(self._open), [], [], timeout)[0]:
            try:
                data = os.read(descriptor, _EVENT.size * 64)
            except BlockingIOError:
                continue
            except OSError:
                data = b""
            if not data or len(data) % _EVENT.size:
                path = self._open.pop(descriptor)
                os.close(descriptor)
                if not self._open:
                    raise DeviceError(f"the number pad {path.name} is unplugged. Plug it in.")
                continue
            for _, _, kind, code, value in _EVENT.iter_unpack(data):
                if (kind, code) == (_EV_SYN, _SYN_DROPPED):
                    keys.append(LOST)
                elif (kind, value) == (_EV_KEY, _PRESSED) and code in _KEYS:  # a held key does not repeat
                    keys.append(_KEYS[code])
        return keys

    def close(self) -> None:
        while self._open:
            os.close(self._open.popitem()[0])

    def _connect(self) -> None:
        auto = self._device == "auto"
        for path in find_keypads(self._folder) if auto else [Path(self._device)]:
            if path not in self._open.values():
                self._open[_open(path, grab=not auto)] = path
        if not self._open:
            raise DeviceError("no number pad was found. Plug one in, or remove keypad.device.")


def _open(path: Path, grab: bool) -> int:
    import fcntl  # not on Windows, where the rest of the package works

    descriptor = None
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        if grab and not stat.S_ISFIFO(os.fstat(descriptor).st_mode):
            fcntl.ioctl(descriptor, _EVIOCGRAB, 1)
    except OSError as error:
        if descriptor is not None:
            os.close(descriptor)
        fix = {
            errno.ENOENT: f"it is not there. Plug it in, or see: ls {BY_ID}",
            errno.EACCES: "permission denied. Add this user to the group input, and log in again.",
            errno.EBUSY: "another program holds it. If that is the service: sudo systemctl stop smartshoe",
        }.get(error.errno or 0, f"it is not an input device. Name an event-kbd entry of {BY_ID}.")
        raise DeviceError(f"cannot open the number pad {path}: {fix}") from error
    return descriptor
