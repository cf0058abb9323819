"""The zip file. `backup.json` lists what it holds, and nothing else in it is ever unpacked."""

import hashlib
import re
from pathlib import Path
from typing import Annotated, BinaryIO
from zipfile import ZipFile

from pydantic import BaseModel, Field, field_validator

from smartshoe.backup.parts import BLACK_BOX, DATABASES, PARTS
from smartshoe.errors import InputError
from smartshoe.storage.zips import CHUNK_BYTES, Versioned, chunks, damaged, read_model

MANIFEST = "backup.json"
LARGEST_BACKUP = 20 * 10**12  # bytes; the most that [record] allows is 11 TB
MOST_FILES = 100_000  # the black box's usual 500 MB is a few thousand
LARGEST_FILE = 100_000_000  # bytes, but for the two databases; a clip is under half of that
MOST_EXPANSION = 100  # of what is larger than that. A journal shrinks to about a quarter
_IN_BLACK_BOX = re.compile(rf"{BLACK_BOX}([0-9]+-[0-9a-f]+\.clip|days\.json)")


class Packed(BaseModel):
    size: Annotated[int, Field(ge=0)]
    sha256: str


class BackupManifest(Versioned):
    made: float = Field(ge=0, lt=250e9)  # Unix seconds, until the calendar ends
    table: str = Field(max_length=40)
    release: str = Field(max_length=100)
    entries: int = Field(default=0, ge=0, lt=2**63)
    hash: str = ""  # of the journal's last entry
    files: dict[str, Packed] = Field(min_length=1, max_length=MOST_FILES)

    @field_validator("files")
    @classmethod
    def _are_known(cls, files: dict[str, Packed]) -> dict[str, Packed]:
        if not all(name in PARTS or is_in_black_box(name) for name in files):
            raise ValueError("it lists a file that no table stores")
        return files


def is_in_black_box(name: str) -> bool:
    return len(name) < 100 and bool(_IN_BLACK_BOX.fullmatch(name))


def read_manifest(archive: ZipFile) -> BackupManifest:
    """Once this has returned, the files' sizes are known to be those that it gives."""
    if MANIFEST not in archive.NameToInfo:
        raise InputError(f"{archive.filename} is not a backup. Name a file that `smartshoe backup` made.")
    manifest = read_model(BackupManifest, archive, MANIFEST)
    for name, packed in manifest.files.items():
        member = archive.NameToInfo.get(name)
        if member is None or member.file_size != packed.size:
            raise damaged(archive.filename, f"{name} is missing, or is not the size that it was")
        if name not in DATABASES and packed.size > LARGEST_FILE:
            raise InputError(f"{archive.filename}: {name} is over the limit of {LARGEST_FILE // 10**6} MB.")
    whole = sum(packed.size for packed in manifest.files.values())
    if whole > max(LARGEST_FILE, MOST_EXPANSION * Path(archive.filename or "").stat().st_size):
        raise InputError(
            f"{archive.filename} would unpack to over {MOST_EXPANSION} times its size, as no backup does."
        )
    return manifest


def pack(archive: ZipFile, name: str, source: BinaryIO) -> Packed:
    digest, size = hashlib.sha256(), 0
    with archive.open(name, "w", force_zip64=name in DATABASES) as member:
        while chunk := source.read(CHUNK_BYTES):
            digest.update(chunk)
            size += member.write(chunk)
    return Packed(size=size, sha256=digest.hexdigest())


def unpack(archive: ZipFile, name: str, packed: Packed, target: Path) -> None:
    digest = hashlib.sha256()
    with target.open("xb") as file:
        for chunk in chunks(archive, name):
            digest.update(chunk)
            file.write(chunk)
    if digest.hexdigest() != packed.sha256:
        raise damaged(archive.filename, f"{name} does not match its hash")
