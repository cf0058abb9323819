"""The journal's place on the disk: one writer, a safe birth, and storage that outlasts a power cut."""

import os
import re
import shutil
import sqlite3
import time
from pathlib import Path

from smartshoe.errors import InputError
from smartshoe.journal.database import DamageError, JournalError, beside, connect
from smartshoe.journal.format import blank
from smartshoe.storage.files import write_atomically

VOLATILE = frozenset({"overlay", "tmpfs", "ramfs"})
MOUNTS = Path("/proc/self/mounts")


def lock(path: Path, remedy: str = "Stop that one, or name another file.") -> sqlite3.Connection:
    """Hold the right to write until the result is closed or the process dies.

    SQLite's own lock, on an empty companion file, works on every system and leaves the journal to readers.
    It must stay this lock. An earlier release would not see flock. filelock's SQLite lock links to the file
    in a group's folder, which moves the change time that `continuity` goes by.
    """
    holder = connect(beside(path, ".lock"), "mode=rwc", timeout=0.25)
    try:
        holder.execute("PRAGMA journal_mode = OFF")
        holder.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        holder.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise JournalError(f"the journal {path} is in use by another smartshoe. {remedy}") from error
    return holder


def is_vacant(path: Path) -> bool:
    return not path.exists() or (path.is_file() and path.stat().st_size == 0)


def create(path: Path) -> list[str]:
    """Make a new journal, whole or not at all, and return what its owner should know."""
    warnings = []
    log = beside(path, "-wal")
    if log.exists() and log.stat().st_size:
        if path.exists():
            raise DamageError(path, "it is empty, but its log is not")
        # It holds the last entries of a journal that was moved away. SQLite would apply it to the new one.
        kept = log.rename(_kept_log(path))
        warnings.append(f"the log of an earlier journal lay beside {path}; it is kept as {kept.name}.")
    try:
        write_atomically(beside(path, ""), blank(), mode=0o600)  # it will hold face-down cards
    except InputError as error:
        raise JournalError(str(error)) from error
    return warnings


def _kept_log(path: Path) -> Path:
    return beside(path, f"-wal.{time.time_ns()}")


def keep_damaged_log(path: Path) -> list[str]:
    """The entries beyond the damage are still in it, until the next ones overwrite them."""
    log, kept = beside(path, "-wal"), _kept_log(path)
    if not (log.exists() and log.stat().st_size):
        return []
    shutil.copy(log, kept)
    return [f"its log, which may hold some of them, is kept as {kept.name}."]


def volatile_storage(path: Path, mounts: Path = MOUNTS) -> str | None:
    """A warning, if the file system that holds this path may forget it."""
    try:
        lines = mounts.read_text(errors="replace").splitlines()
    except OSError:
        return None
    real, kind, depth = Path(os.path.realpath(path)), "", 0
    for line in lines:
        _, escaped, system, *_ = line.split()
        point = Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), escaped))
        if real.is_relative_to(point) and len(point.parts) >= depth:
            kind, depth = system, len(point.parts)
    if kind not in VOLATILE:
        return None
    return f"the journal {path} lies on {kind} and may not outlast a power cut. Put it on a writable disk."
