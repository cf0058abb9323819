"""Runs `smartshoe` commands with what macOS or Windows lacks taken away.

    python elsewhere.py win32 '[["standard input", "run", "--json"], ...]'

The libraries are loaded first, as these are their builds for Linux. Then Python is made to look like the
other system's. It prints a line for each command: its exit status and its output.
"""

import builtins
import concurrent.futures.process  # noqa: F401
import ctypes
import errno
import io
import json
import os
import resource
import select
import selectors
import shutil
import signal
import socket
import stat
import sys
import sysconfig
import tempfile
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

LIBRARIES = "aiohttp.web av cv2 getpass jinja2 openpyxl pi_heif platformdirs pydantic rich.live serial typer"
UNIX_MODULES = "fcntl grp pty pwd resource syslog termios tty"
UNIX_NAMES = {
    os: "O_CLOEXEC O_DIRECTORY O_NOCTTY O_NOFOLLOW O_NONBLOCK chown fchmod fchown fork getegid geteuid "
    "getgid getloadavg getpgid getuid killpg mkfifo nice openpty pread setsid sync sysconf uname",
    signal: "SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGQUIT SIGUSR1 SIGUSR2 SIGWINCH alarm pause setitimer",
    socket: "AF_UNIX SO_REUSEPORT",
    select: "poll",
}
LINUX_NAMES = {os: "fdatasync posix_fadvise sched_getaffinity sched_setaffinity", select: "epoll"}


def take_away(names):
    for module, words in names.items():
        for name in words.split():
            delattr(module, name)


def refuse(owner, name, refused, code):
    real = getattr(owner, name)

    def call(*args, **options):
        if refused(*args):
            raise OSError(code, os.strerror(code))
        return real(*args, **options)

    setattr(owner, name, call)


def become_a_mac():
    usage = resource.getrusage
    resource.getrusage = lambda who: SimpleNamespace(ru_maxrss=usage(who).ru_maxrss * 1024)  # in bytes


def become_windows():
    def memory_info(process, counters, size):
        """PROCESS_MEMORY_COUNTERS has 72 bytes, and PeakWorkingSetSize at 8."""
        ctypes.cast(counters, ctypes.POINTER(ctypes.c_uint64))[1] = 123_000_000
        return size == 72

    def is_socket(file):
        return stat.S_ISSOCK(os.fstat(file if isinstance(file, int) else file.fileno()).st_mode)

    def is_open(path):
        return any(os.path.realpath(f"/dev/fd/{each}") == os.path.realpath(path) for each in range(200))

    # Windows' own event loop wakes itself through a pair of sockets too.
    socket.socketpair = lambda pair=socket.socketpair, family=socket.AF_UNIX: pair(family)
    take_away(UNIX_NAMES)
    sys.modules.update(dict.fromkeys(UNIX_MODULES.split()))
    ctypes.windll = SimpleNamespace(psapi=SimpleNamespace(GetProcessMemoryInfo=memory_info))
    shutil._get_gid = lambda name: None  # as it is with no grp
    refuse(os, "fsync", lambda file: stat.S_ISDIR(os.fstat(file).st_mode), errno.EACCES)
    refuse(os, "replace", lambda *paths: any(map(is_open, paths)), errno.EACCES)
    refuse(os, "unlink", is_open, errno.EACCES)
    refuse(select, "select", lambda r, w, *_: not all(map(is_socket, [*r, *w])), errno.ENOTSOCK)


def unplug_cameras(cv2):
    def open_source(source, *options, real=cv2.VideoCapture):
        if isinstance(source, str):
            return real(source, *options)
        os.write(2, b"OpenCV: AVFoundation didn't find any attached Video Input Devices!\n")
        return real()

    cv2.VideoCapture = type("VideoCapture", (), {"__new__": lambda _, *args: open_source(*args)})


def run(system, typed, words):
    from smartshoe.cli import main

    # Windows gives a pipe its code page, and turns each LF that is written into CR LF.
    text = {"encoding": "cp1252", "newline": "\r\n"} if system == "win32" else {"encoding": "utf-8"}
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(typed.encode())
        given.seek(0)
        sys.stdin, sys.stdout = io.TextIOWrapper(given, text["encoding"]), io.TextIOWrapper(printed, **text)
        sys.argv, status = ["smartshoe", *words], 0
        try:
            main()
        except SystemExit as end:
            status = end.code
        sys.stdout.flush()
        printed.seek(0)
        print(json.dumps([status, printed.read().decode()]), file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    system = sys.argv[1]
    for library in LIBRARIES.split():
        import_module(library)
    sysconfig.get_config_vars()  # kept in a module that is named after the real platform
    selectors.DefaultSelector = selectors.SelectSelector
    unplug_cameras(sys.modules["cv2"])
    take_away(LINUX_NAMES)
    for owner, name in ((builtins, "open"), (io, "open"), (os, "stat")):
        refuse(owner, name, lambda path, *_: str(path).startswith(("/proc", "/sys")), errno.ENOENT)
    os.environ["PATH"] = ""  # no systemctl
    become_windows() if system == "win32" else become_a_mac()
    sys.platform = system
    from smartshoe.commissioning import bench, service

    bench.REPEATS = 2  # for speed
    service.CONFIG = Path("service.toml").absolute()  # so that setup takes the steps that it takes for root
    for typed, *words in json.loads(sys.argv[2]):
        run(system, typed, words)
