"""Reading text as people save it, and saving so that a power cut loses nothing."""

import hashlib
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from smartshoe.errors import InputError
from smartshoe.storage.decoding import Decoded, decode

_BUSY_TRIES, _BUSY_SECONDS = 20, 0.1  # for a virus scanner, or a reader of ours, to let go of a file


def data_folder() -> Path:
    """Where the journal, calibration and records go unless a setting says otherwise."""
    return platformdirs.user_data_path("smartshoe")


def read_text(path: Path, limit: int, encoding: str | None = None) -> str:
    return read_decoded(path, limit, encoding).text


def read_decoded(path: Path, limit: int, encoding: str | None = None) -> Decoded:
    """Read at most `limit` bytes of text, with plain line ends. `encoding` is for what is not Unicode."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the name and permissions.") from error
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit:,} bytes. Check that it is the right file.")
    text, assumed = decode(data, str(path), encoding)
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), assumed)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_atomically(path: Path, data: bytes, mode: int = 0o644) -> None:
    """Replace a file so that it is always either the old one or the new one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(data)
            put_in_place(draft, path, mode)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}. Check the folder and its free space."
        ) from error


def put_in_place(draft: Path, path: Path, mode: int) -> None:
    """Make a finished file durable, and then give it its name."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.chmod(mode)
    if sys.platform == "win32":  # which cannot sync a folder, or replace a file that is open
        for _ in range(_BUSY_TRIES):
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(_BUSY_SECONDS)
        raise InputError(
            f"cannot replace {path}: it is read-only, or open in another program. Close that one."
        )
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
