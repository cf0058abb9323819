"""The support file: what a developer needs to find a fault, and nothing that a house must keep to itself."""

import io
import json
import platform
import shutil
import sqlite3
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel, Field

from smartshoe import build
from smartshoe.commissioning import service
from smartshoe.commissioning.redaction import safe_log, safe_settings
from smartshoe.config import Config
from smartshoe.errors import InputError
from smartshoe.history.pass_rates import described, rates
from smartshoe.history.passes import DoubtedPass, PassKind, PassRecords
from smartshoe.history.times import Span
from smartshoe.inputs.vision import load_calibration, load_deck
from smartshoe.journal.clips import LARGEST_ZIP
from smartshoe.storage.files import write_atomically
from smartshoe.storage.zips import Versioned, open_zip, read_model
from smartshoe.table.staff import folded
from smartshoe_vision.errors import VisionError

MANIFEST = "support.json"
MOST_PASSES = 5000
LOG_LINES, LOG_BYTES = 5000, 1_000_000
_LIBRARIES = ("pydantic", "aiohttp", "typer")
_CardName = Annotated[str, Field(pattern=r"^([A2-9TJQK][SHDC?]|\?)$")]


class PackedPass(BaseModel):
    entry: int = Field(ge=1)
    time: float
    kind: PassKind
    reason: str
    dealer: str  # "dealer 1", by the order in which they first dealt
    frames: Literal["packed", "secret", "damaged", "no room", "none"]
    label: list[_CardName] | None  # what left the shoe, if the table has said
    focus: int | None = None
    light: int | None = None

    @property
    def folder(self) -> str:
        return f"passes/{self.entry}/"


class Manifest(Versioned):
    format: Literal["smartshoe support"]
    versions: dict[str, str]
    passes: list[PackedPass] = Field(max_length=MOST_PASSES)
    rates: dict[str, list[dict[str, Any]]]


class SupportSummary(NamedTuple):
    size: int  # bytes
    passes: Counter[str]  # by what became of their frames
    members: list[str]  # but for the passes'
    troubles: list[str]  # what could not be packed, and why


def read_manifest(archive: ZipFile) -> Manifest:
    if MANIFEST not in archive.NameToInfo:
        raise InputError(
            f"{archive.filename} is not a support file. Make one with: smartshoe support FILE.zip"
        )
    return read_model(Manifest, archive, MANIFEST)


def pack(
    target: Path, config: Config, journal: Path | None, span: Span, log: Path | None, megabytes: int
) -> SupportSummary:
    """A damaged part is left out and named, since damage may be the very fault."""
    _check_target(target)
    troubles, passes, figures = list[str](), list[PackedPass](), dict[str, list[dict[str, Any]]]()
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("settings.json", json.dumps(safe_settings(config), indent=1))
        for name, load in (("calibration", load_calibration), ("deck", load_deck)):
            try:
                if stored := load(config.reader, live=True):
                    archive.writestr(f"{name}.json", stored.to_json())
            except (InputError, VisionError) as error:
                troubles.append(str(error))
        if lines := _log_lines(log):
            archive.writestr("log.txt", "".join(f"{line}\n" for line in safe_log(lines)))
        try:
            if journal:
                with PassRecords(journal) as records:
                    archive.writestr("alerts.jsonl", "".join(_alert_lines(records, span)))
                    passes, figures = _pack_passes(
                        archive, records, span, megabytes * 1_000_000 - file.tell()
                    )
        except InputError as error:
            troubles.append(str(error))
        manifest = Manifest(format="smartshoe support", versions=_versions(), passes=passes, rates=figures)
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        members = [name for name in archive.namelist() if "/" not in name]
    write_atomically(target, file.getvalue())
    return SupportSummary(file.tell(), Counter(one.frames for one in passes), members, troubles)


def _check_target(target: Path) -> None:
    if target.suffix.lower() != ".zip":
        raise InputError(f"the support file is a zip. Name it so, as in {target.stem or 'support'}.zip")
    if not target.exists():
        return
    try:
        with open_zip(target, LARGEST_ZIP) as archive:
            read_manifest(archive)
    except InputError:
        raise InputError(f"{target} is not a support file, and was left alone. Name another file.") from None


def _pack_passes(
    archive: ZipFile, records: PassRecords, span: Span, room: int
) -> tuple[list[PackedPass], dict[str, list[dict[str, Any]]]]:
    """The newest have first claim on the room."""
    doubted, counts = list(records.doubted(span)), records.counted(span)
    dealers = dict.fromkeys(
        folded(name) for name in (*(one for _, one in counts), *(one.dealer for one in doubted))
    )
    aliases = {"": ""} | {name: f"dealer {number}" for number, name in enumerate(filter(None, dealers), 1)}
    passes = []
    for found in reversed(doubted[-MOST_PASSES:]):
        fields = described(records, found) | {"dealer": aliases[folded(found.dealer)], "label": found.answer}
        packed = PackedPass.model_validate(
            fields | {"frames": str(fields["frames"]).replace("kept", "packed")}
        )
        room = _pack_frames(archive, records, found, packed, room)
        passes.append(packed)
    figures = rates(records, doubted, counts)
    figures["dealers"] = [rate | {"dealer": aliases[folded(rate["dealer"])]} for rate in figures["dealers"]]
    figures["dealers"].sort(key=lambda rate: rate["dealer"])  # their names' order would be a clue
    return passes[::-1], figures


def _pack_frames(
    archive: ZipFile, records: PassRecords, found: DoubtedPass, packed: PackedPass, room: int
) -> int:
    """Returns the room that is left."""
    try:
        clip = records.clip(found) if packed.frames == "packed" and room > 0 else None
    except InputError:
        packed.frames = "damaged"
        return room
    # With no frames, the card's picture is better than nothing.
    picture = records.picture(found.entry) if packed.frames == "none" and room > 0 else None
    room -= clip.size if clip else len(picture or b"")
    if clip and room >= 0:
        clip.write(archive, packed.folder)
    elif picture and room >= 0:
        archive.writestr(f"{packed.folder}picture.jpg", picture)
    elif packed.frames == "packed":
        packed.frames = "no room"
    return room


def _alert_lines(records: PassRecords, span: Span) -> Iterator[str]:
    """For a table that kept no log. An alert's subject and detail may name a port, or quote an error."""
    for event in records.latest_faults(span, LOG_LINES):
        fields = {name: event.get(name) for name in ("event", "time", "kind", "stops", "mode", "build")}
        yield json.dumps({name: value for name, value in fields.items() if value is not None}) + "\n"


def _log_lines(log: Path | None) -> Sequence[str]:
    if log is not None:
        try:
            with log.open("rb") as file:
                file.seek(max(0, file.seek(0, io.SEEK_END) - LOG_BYTES))
                return file.read(LOG_BYTES).decode(errors="replace").splitlines()[-LOG_LINES:]
        except OSError as error:
            raise InputError(f"cannot read the log {log}: {error.strerror}. Check its name.") from error
    if not (service.CONFIG.parent.is_dir() and shutil.which("journalctl")):
        return []
    command = ["journalctl", "-u", service.NAME, "-n", str(LOG_LINES), "-o", "short-iso", "-q", "--no-pager"]
    return subprocess.run(command, capture_output=True, errors="replace").stdout.splitlines()


def _versions() -> dict[str, str]:
    import cv2
    import numpy

    system = {"python": platform.python_version(), "system": platform.system(), "machine": platform.machine()}
    libraries = {"opencv": cv2.__version__, "numpy": numpy.__version__, "sqlite": sqlite3.sqlite_version}
    return build.of_program() | system | libraries | {name: version(name) for name in _LIBRARIES}
