"""Which program this is: its version, and SHA-256 hashes of all that decides how a card is read and dealt."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import smartshoe
import smartshoe_hardware
import smartshoe_vision
from smartshoe.config.reader import ReaderSettings
from smartshoe.storage.files import sha256_of

_SOURCE = (".py", ".js", ".html", ".css")


def _hash_of_all(suffixes: Iterable[str]) -> str:
    """Of a list like sha256sum's, so that a checkout and its wheel agree."""
    folders = [Path(package.__path__[0]) for package in (smartshoe, smartshoe_hardware, smartshoe_vision)]
    files = {
        path.relative_to(folder.parent).as_posix(): path
        for folder in folders
        for path in folder.rglob("*")
        if path.suffix in suffixes
    }
    listing = "".join(f"{sha256_of(files[name])}  {name}\n" for name in sorted(files))
    return hashlib.sha256(listing.encode()).hexdigest()


@cache
def of_program() -> dict[str, str]:
    return {"version": version("smartshoe"), "code": _hash_of_all(_SOURCE), "model": _hash_of_all([".onnx"])}


def of_table(reader: ReaderSettings, live: bool) -> dict[str, str]:
    """With the calibration and the learned deck, where the reader opens them."""
    stored = reader.opened(live)
    return of_program() | {name: sha256_of(path) for name, path in stored.items() if path.is_file()}
