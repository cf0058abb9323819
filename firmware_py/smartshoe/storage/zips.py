"""Reading our own zip files, which may come back cut, changed or from a newer release."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import BaseModel, ConfigDict, ValidationError

from smartshoe.errors import InputError

LARGEST_MEMBER = 30_000_000  # bytes, of one that is read whole; a still picture may be a photograph
CHUNK_BYTES = 1 << 20


class Versioned(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    version: Literal[1] = 1


_Model = TypeVar("_Model", bound=Versioned)


def damaged(archive: object, what: str) -> InputError:
    return InputError(f"{archive} is damaged or cut off: {what}. Copy or make it again.")


@contextmanager
def open_zip(path: Path, largest: float) -> Iterator[ZipFile]:
    try:
        archive = ZipFile(path) if path.stat().st_size <= largest else None
    except (BadZipFile, NotImplementedError, ValueError):
        raise damaged(path, "it is not a whole zip file") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the name and permissions.") from error
    if archive is None:
        raise InputError(f"{path} is over the limit of {largest / 10**6:,.0f} MB. Is it the right file?")
    with archive:
        yield archive


def chunks(archive: ZipFile, name: str) -> Iterator[bytes]:
    if name not in archive.NameToInfo:
        raise damaged(archive.filename, f"it has no {name}")
    # Only these two methods can be unpacked a little at a time.
    if archive.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise damaged(archive.filename, f"{name} is packed in an unusual way")
    try:
        with archive.open(name) as member:
            while chunk := member.read(CHUNK_BYTES):
                yield chunk
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        raise damaged(archive.filename, f"{name} cannot be unpacked") from None


def read_member(archive: ZipFile, name: str) -> bytes:
    if name in archive.NameToInfo and archive.getinfo(name).file_size > LARGEST_MEMBER:
        raise InputError(
            f"{archive.filename}: {name} is over the limit of {LARGEST_MEMBER // 10**6} MB. "
            "Use the file as smartshoe made it."
        )
    return b"".join(chunks(archive, name))


def read_model(kind: type[_Model], archive: ZipFile, name: str) -> _Model:
    try:
        return kind.model_validate_json(read_member(archive, name))
    except ValidationError as error:
        first = error.errors()[0]
    if first["loc"] == ("version",) and isinstance(first["input"], int) and first["input"] > 1:
        raise InputError(f"{archive.filename} is from a newer smartshoe. Upgrade smartshoe.")
    where = json.dumps(".".join(map(str, first["loc"]))[:60])
    raise damaged(archive.filename, f"{name} is wrong at {where} ({first['msg']})")
