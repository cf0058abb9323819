"""A one-way serial line that survives being unplugged."""

import io
import logging
import os
import select
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import serial

from smartshoe_hardware.errors import DeviceError

log = logging.getLogger(__name__)

_FAULTS: tuple[type[Exception], ...] = (OSError, ValueError)
if sys.platform != "win32":
    import termios

    _FAULTS += (termios.error,)  # pyserial lets it through, and it is no OSError


class Link(Protocol):
    def send(self, data: bytes) -> None:
        """Write it all, however long that takes, or raise DeviceError. The next call then connects afresh.

        Sending nothing checks that the far end is still there.
        """

    def close(self) -> None:
        """May be called while another thread is stuck in `send`."""


@dataclass(frozen=True)
class LineSettings:
    baud: int = 9600
    framing: str = "8N1"
    settle: float = 0.0  # opening a port restarts an Arduino


class SerialLink:
    """A device path or any pyserial URL. `greeting` is sent first on every connection.

    Writes have no timeout: pyserial would not say how much had gone, so a frame would be torn. `Sender`
    watches for a stall from outside.
    """

    def __init__(self, url: str, line: LineSettings, greeting: bytes = b"") -> None:
        self.url = url
        self._line = line
        self._greeting = greeting
        self._greeted = False
        self._closed = False
        self._sending = threading.Lock()
        self._port: serial.SerialBase | None = self._connect()

    def send(self, data: bytes) -> None:
        with self._sending:
            if self._closed:
                raise DeviceError(f"{self.url} is closed.")
            port = self._port = self._port or self._connect()
            try:
                if not self._greeted:
                    time.sleep(self._line.settle)
                    data, self._greeted = self._greeting + data, True
                # A read shows at once that the far end has gone, and unread chatter would fill a loop://
                # port.
                port.read(4096)
                if data and self._await_room(port):
                    port.write(data)
            except _FAULTS as error:
                self._drop(stale=True)
                raise DeviceError(f"{self.url} is unplugged. Check its cable and power.") from error
            if self._closed:
                self._drop(stale=True)

    def close(self) -> None:
        self._closed = True
        if self._sending.acquire(blocking=False):
            self._drop(stale=False)
            self._sending.release()
        elif cancel := getattr(self._port, "cancel_write", None):
            _quietly(cancel)

    def _await_room(self, port: serial.SerialBase) -> bool:
        """pyserial spins if the buffer is full when a write begins."""
        try:
            descriptor = port.fileno()
        except io.UnsupportedOperation:
            return True
        while not self._closed:
            if select.select([], [descriptor], [], 0.2)[1]:
                return True
        return False

    def _drop(self, stale: bool) -> None:
        port, self._port, self._greeted = self._port, None, False
        if port is not None:
            if stale:  # closing would wait half a minute for it to drain
                _quietly(port.reset_output_buffer)  # type: ignore[attr-defined]
            _quietly(port.close)

    def _connect(self) -> serial.SerialBase:
        line = self._line
        try:
            return serial.serial_for_url(
                self.url,
                baudrate=line.baud,
                bytesize=int(line.framing[0]),
                parity=line.framing[1],
                stopbits=int(line.framing[2]),
                timeout=0,
                exclusive=None if "://" in self.url else True,
            )
        except Exception as error:  # a malformed URL raises nearly anything
            raise DeviceError(f"cannot open {self.url}: {_explain(error)}") from error


def _quietly(call: Callable[[], object]) -> None:
    try:
        call()
    except _FAULTS as error:
        log.debug("while closing a serial port: %s", error)


def _explain(error: Exception) -> str:
    cause = error.__context__ or error
    if isinstance(cause, PermissionError):
        return "permission denied. Add this user to the group dialout, and log in again."
    if isinstance(cause, BlockingIOError):
        return "another program holds it. If that is the service, run: sudo systemctl stop smartshoe"
    if isinstance(cause, FileNotFoundError):
        return "no such port. Plug it in, or see: ls /dev/serial/by-id"
    if isinstance(cause, OSError) and not isinstance(cause, serial.SerialException):
        reason = os.strerror(cause.errno) if cause.errno and cause.errno > 0 else str(cause)
        return f"{reason}. Check the address, and that the far end is on."
    return "it is not a serial port or pyserial URL, or it refuses the line settings. Check both."
