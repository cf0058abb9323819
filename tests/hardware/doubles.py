"""What stands in for the hardware beneath the real libraries."""

import contextlib
import importlib.util
import os
import select
import struct
import tempfile
import termios
import threading
import time
import tty
from functools import cache
from pathlib import Path

import pytest

from smartshoe_hardware.errors import DeviceError


def until(condition, seconds=30):
    """Wait for another thread, and give what the condition gave."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.003)
    return outcome


@cache
def _lgpio():
    """Importing lgpio makes its notification pipe in the current folder, and a thread that reads it."""
    if importlib.util.find_spec("lgpio") is None:
        pytest.skip("rpi-lgpio is not installed")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        import lgpio

        return lgpio, os.open(".lgd-nfy0", os.O_WRONLY)


class Chip:
    """A GPIO chip under the real rpi-lgpio and lgpio's real callback thread.

    Debouncing belongs to lgpio's C library, so it is modelled: a level is reported once it has held.
    """

    INPUT, OUTPUT, ALERT = 0x100, 0x200, 0x400

    def __init__(self, monkeypatch):
        self.lgpio, self._pipe = _lgpio()
        self.modes, self.levels, self.debounce = {}, {}, {}
        self.writes = []
        self.busy = set()
        self.open = self.broken = False
        self._driven, self._reported = set(), {}
        monkeypatch.setenv("RPI_LGPIO_REVISION", "c04170")
        monkeypatch.setenv("RPI_LGPIO_CHIP", "0")
        for name in dir(self):
            if name.startswith("gpio"):
                monkeypatch.setattr(self.lgpio, name, getattr(self, name))

    def set(self, pin, level, held=1.0, noticed=True):
        """Move a pin from outside. `held` is how long it then stays, in seconds."""
        self._driven.add(pin)
        self.levels[pin] = int(level)
        settled = held * 1e6 >= self.debounce.get(pin, 0)
        if self.modes.get(pin, 0) & self.ALERT and settled and self._reported[pin] != level:
            self._reported[pin] = level
            if noticed:
                self._notify(pin, level)

    def _notify(self, pin, level):
        handled = threading.Event()
        last = self.lgpio.callback(0, pin, func=lambda *_: handled.set())
        os.write(self._pipe, struct.pack("QBBBBI", time.monotonic_ns(), 0, pin, level, 0, 0))
        assert handled.wait(30)
        last.cancel()

    def _claim(self, pin, mode):
        if pin in self.busy:
            raise self.lgpio.error("GPIO busy")
        self.modes[pin] = mode
        return 0

    def gpiochip_open(self, number):
        self.open = True
        return 0

    def gpiochip_close(self, chip):
        self.open = False
        return 0

    def gpio_get_chip_info(self, chip):
        return [0, 54, "gpiochip0", "pinctrl-rp1"]

    def gpio_claim_input(self, chip, pin, flags=0):
        if pin not in self._driven:
            self.levels[pin] = int(flags == self.lgpio.SET_PULL_UP)
        return self._claim(pin, self.INPUT | flags)

    def gpio_claim_output(self, chip, pin, level=0, flags=0):
        self._claim(pin, self.OUTPUT)
        return self.gpio_write(chip, pin, level)

    def gpio_claim_alert(self, chip, pin, edges, flags=0):
        assert edges == self.lgpio.BOTH_EDGES
        self._reported[pin] = self.levels[pin]
        return self._claim(pin, self.ALERT | flags)

    def gpio_free(self, chip, pin):
        self.modes.pop(pin, None)
        return 0

    def gpio_get_mode(self, chip, pin):
        return self.modes.get(pin, 0)

    def gpio_read(self, chip, pin):
        if self.broken:
            raise self.lgpio.error("bad read")
        return self.levels[pin]

    def gpio_write(self, chip, pin, level):
        self.levels[pin] = int(level)
        self.writes.append((pin, int(level)))
        return 0

    def gpio_set_debounce_micros(self, chip, pin, micros):
        self.debounce[pin] = micros
        return 0


class Socket:
    """A serial display on a pty, behind a name that outlives unplugging as /dev/serial/by-id does."""

    def __init__(self, folder, name="display"):
        self.path = str(folder / name)
        self._received = b""
        self._lock = threading.Lock()
        self._master = None
        self.plug()

    def plug(self):
        master, self.slave = os.openpty()
        tty.setraw(self.slave)
        Path(self.path).symlink_to(os.ttyname(self.slave))
        self._master = master

    def unplug(self):
        with self._lock:
            if self._master is not None:
                Path(self.path).unlink()
                os.close(self._master)
                os.close(self.slave)
                self._master, self._received = None, b""

    def stall(self, stalled=True):
        termios.tcflow(self.slave, termios.TCOOFF if stalled else termios.TCOON)

    def read(self):
        """Everything since it was plugged in."""
        with self._lock:
            while self._master is not None and select.select([self._master], [], [], 0)[0]:
                self._received += os.read(self._master, 65536)
            return self._received

    def frames(self):
        lines = self.read().decode().split("\r\n")[:-1]
        return list(zip(lines[::2], lines[1::2], strict=False))


class Pad:
    """A number pad's event file, as a named pipe."""

    # From linux/input-event-codes.h; \n is the pad's Enter.
    CODES = {"0": 82, "1": 79, "2": 80, "3": 81, "4": 75, "5": 76, "6": 77, "7": 71, "8": 72, "9": 73}  # noqa: RUF012
    CODES |= {".": 83, "+": 78, "-": 74, "*": 55, "/": 98, "\n": 96, "\b": 14}

    def __init__(self, folder, name="usb-pad-event-kbd"):
        self.path = folder / name
        self.plug()

    def plug(self):
        draft = self.path.with_name("plugging")
        os.mkfifo(draft)
        self._pipe = os.open(draft, os.O_RDWR)
        draft.rename(self.path)

    def unplug(self):
        if self.path.exists():
            self.path.unlink()
            os.close(self._pipe)

    def event(self, kind, code, value):
        os.write(self._pipe, struct.pack("llHHi", 0, 0, kind, code, value))

    def type(self, keys):
        for key in keys:
            for value in (1, 0):
                self.event(4, 4, 458841)  # the scan code
                self.event(1, self.CODES[key], value)
                self.event(0, 0, 0)


class Max7219:
    """A chain of chips on the SPI bus. The first pair sent goes furthest."""

    def __init__(self, modules=4):
        self.registers = [{} for _ in range(modules)]

    def data(self, sent):
        assert len(sent) == 2 * len(self.registers)
        for chip, register, value in zip(self.registers, sent[::2], sent[1::2], strict=True):
            chip[register] = value

    def cleanup(self):
        pass

    def dots(self):
        """The common four-in-one board: a digit register is a row, and the data enters on the left."""
        lit = [chip.get(0x0C) == 1 and chip.get(0x0B) == 7 and chip.get(0x09) == 0 for chip in self.registers]
        return [
            "".join(f"{chip[row] * on:08b}" for chip, on in zip(self.registers, lit, strict=True))
            .replace("0", ".")
            .replace("1", "#")[::-1]
            for row in range(8, 0, -1)
        ]


class VirtualLink:
    """Keeps what it is sent, and can be unplugged."""

    def __init__(self):
        self.sent = []
        self.plugged = True

    def send(self, data):
        if not self.plugged:
            raise DeviceError("the virtual line is unplugged. Plug it in.")
        if data:
            self.sent.append(data)
        return len(data)

    def close(self):
        self.plugged = False
