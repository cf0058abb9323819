"""A one-way serial line that survives being unplugged."""

import logging
import os
import queue
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import serial

from smartshoe_hardware.errors import DeviceError

log = logging.getLogger(__name__)

_FAULTS: tuple[type[Exception], ...] = (OSError, ValueError, queue.Full)
if sys.platform != "win32":
    import termios

    _FAULTS += (termios.error,)  # pyserial lets it through, and it is no OSError


class Link(Protocol):
    def send(self, data: bytes) -> None:
        """Write it all or raise DeviceError. After a failure, the next call connects afresh."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Line:
    baud: int = 9600
    framing: str = "8N1"
    settle: float = 0.0  # opening a port restarts an Arduino
    stall: float = 1.0  # how long the far end may take nothing


class SerialLink:
    """A device path or any pyserial URL. `greeting` is sent first on every connection."""

    def __init__(self, url: str, line: Line, greeting: bytes = b"") -> None:
        self.url = url
        self._line = line
        self._greeting = greeting
        self._port: serial.SerialBase | None = None
        self._connect()

    def send(self, data: bytes) -> None:
        port = self._port or self._connect()
        try:
            # Unread chatter would fill a loop:// port, and a read shows at once that a socket has closed.
            port.read(4096)
            if port.write_timeout is not None:
                allowed = self._line.stall + len(data) * 12 / self._line.baud
                if allowed > port.write_timeout:
                    port.write_timeout = allowed
            port.write(data)
        except _FAULTS as error:
            self._drop()
            why = "takes no more data" if isinstance(error, serial.SerialTimeoutException) else "is unplugged"
            raise DeviceError(f"{self.url} {why}. Check its cable and power.") from error

    def close(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            _quietly(port.close)

    def _drop(self) -> None:
        if self._port is not None:
            # Closing a stalled port waits half a minute for it to drain, and what is queued is stale anyway.
            _quietly(self._port.reset_output_buffer)
        self.close()

    def _connect(self) -> serial.SerialBase:
        line = self._line
        try:
            port: serial.SerialBase = serial.serial_for_url(
                self.url,
                baudrate=line.baud,
                bytesize=int(line.framing[0]),
                parity=line.framing[1],
                stopbits=int(line.framing[2]),
                timeout=0,
                # rfc2217 refuses a write timeout; its socket has its own.
                write_timeout=None
                if self.url.lower().startswith("rfc2217:")
                else line.stall + 1200 / line.baud,
                exclusive=None if "://" in self.url else True,
            )
        except (*_FAULTS, TypeError, KeyError) as error:  # a malformed URL raises the last two
            raise DeviceError(f"cannot open {self.url}: {_explain(error)}") from error
        self._port = port
        time.sleep(line.settle)
        if self._greeting:
            self.send(self._greeting)
        return port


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


class VirtualLink:
    """Keeps what it is sent, and can be unplugged."""

    def __init__(self) -> None:
        self.sent: list[bytes] = []
        self.plugged = True

    def send(self, data: bytes) -> None:
        if not self.plugged:
            raise DeviceError("the virtual line is unplugged. Plug it in.")
        self.sent.append(data)

    def close(self) -> None:
        self.plugged = False
