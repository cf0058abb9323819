"""A Mosquitto of our own on a free loopback port, for the demo."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from smartshoe.errors import InputError

START_SECONDS = 20.0
_HOMES = ("/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin", r"C:\Program Files\mosquitto")


def find_mosquitto() -> str:
    program = shutil.which("mosquitto", path=os.pathsep.join((os.environ.get("PATH", ""), *_HOMES)))
    if program is None:
        raise InputError(
            "the demo needs the Mosquitto broker. Install it with: sudo apt install mosquitto "
            "(Debian, Ubuntu, Pi OS), brew install mosquitto (macOS), or from mosquitto.org/download."
        )
    return program


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def start(settings: Path, port: int) -> "subprocess.Popen[bytes]":
    """Run Mosquitto with a configuration, and wait until it listens."""
    log = settings.with_suffix(".log")
    with log.open("wb") as output:
        command = [find_mosquitto(), "-c", str(settings)]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return process
        time.sleep(0.02)
    process.kill()
    process.wait()
    said = log.read_text(errors="replace").strip().rpartition("\n")[2]
    raise InputError(f"Mosquitto did not start ({said or 'it said nothing'}). Check that it is version 2.")


@contextmanager
def local_broker(folder: Path) -> Iterator[tuple[str, int]]:
    """Yields its URL and process id. It is open to this computer's users, and keeps nothing."""
    port, settings = free_port(), folder / "mosquitto.conf"
    lines = (
        f"listener {port} 127.0.0.1",
        "allow_anonymous true",
        "max_queued_messages 0",
        "set_tcp_nodelay true",
    )
    settings.write_text("\n".join(lines) + "\n")
    process = start(settings, port)
    try:
        yield f"mqtt://127.0.0.1:{port}", process.pid
    finally:
        process.kill()
        process.wait()
