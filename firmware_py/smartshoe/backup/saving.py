"""Making a backup, while the table runs or not."""

import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from smartshoe.backup import parts
from smartshoe.backup.archive import (
    LARGEST_BACKUP,
    LARGEST_FILE,
    MANIFEST,
    MOST_FILES,
    BackupManifest,
    Packed,
    is_in_black_box,
    pack,
    read_manifest,
)
from smartshoe.backup.parts import BLACK_BOX, CONFIG, JOURNAL, SCHOOL
from smartshoe.build import of_program
from smartshoe.config import load_config
from smartshoe.config.loading import default_path
from smartshoe.errors import InputError
from smartshoe.journal import kept_head, snapshot
from smartshoe.journal.clips import box_of
from smartshoe.journal.place import is_vacant
from smartshoe.journal.streams import read_breaks
from smartshoe.school.records import SchoolRecords
from smartshoe.storage.files import put_in_place
from smartshoe.storage.zips import open_zip


class Saved(NamedTuple):
    manifest: BackupManifest
    sources: dict[str, Path]
    faults: list[str]  # of what was saved, which is then no better than its source


def save(
    target: Path, config_path: Path | None, journal: Path | None, overwrite: bool, encoding: str | None = None
) -> Saved:
    """The target appears whole or not at all."""
    if target.suffix.lower() != ".zip" or target.is_dir():
        raise InputError(f"a backup is a zip file: name it like table-1.zip, not {target}.")
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {target.parent}. Check the name, and that its disk is mounted.")
    config = load_config(config_path, encoding)
    places = parts.places(config, config_path or default_path(), journal)
    sources = {name: path for name, path in places.items() if not is_vacant(path)}
    faults = []
    if JOURNAL in sources or journal or kept_head.read(places[JOURNAL]):
        faults = [f"the journal: it {one}." for one in read_breaks(places[JOURNAL]) if one.why == "behind"]
    if not sources:
        raise InputError(
            f"nothing is stored at {places[JOURNAL]} or {places[CONFIG]}. On an installed Pi, use sudo; "
            "elsewhere, name the table's --config or --journal."
        )
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as scratch:
            copies = {name: Path(scratch, name) for name in sources}
            for name, source in sources.items():
                _copy(name, source, copies[name])
            faults += parts.faults(copies, encoding)
            entries, last_hash = (JOURNAL in copies and snapshot.head_of(copies[JOURNAL])) or (0, "")
            if target.exists() and not overwrite:
                _check_superseded(target, copies, sound=not faults)
            with ZipFile(draft := Path(scratch, "draft.zip"), "w", ZIP_DEFLATED, compresslevel=1) as archive:
                manifest = BackupManifest(
                    made=time.time(),
                    table=config.table,
                    release=of_program()["version"],
                    entries=entries,
                    hash=last_hash,
                    files=_pack_all(archive, copies, sources.get(JOURNAL)),
                )
                archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
            with open_zip(draft, LARGEST_BACKUP) as archive:
                read_manifest(archive)  # so that no backup is made that `restore` would refuse
            put_in_place(draft, target, mode=0o600)
    except OSError as error:
        raise InputError(
            f"cannot save {target}: {error}. Check the permissions. It needs room for twice the journal."
        ) from error
    return Saved(manifest, sources, faults)


def _copy(name: str, source: Path, copy: Path) -> None:
    if name == JOURNAL:
        snapshot.take(source, copy)
    elif name == SCHOOL:
        with SchoolRecords(source, only_reading=True) as records:
            records.copy_to(copy)
    elif source.is_file() and source.stat().st_size <= LARGEST_FILE:
        shutil.copyfile(source, copy)
    else:
        raise InputError(f"{source} is not a file of at most {LARGEST_FILE // 10**6} MB. Check the setting.")


def _pack_all(archive: ZipFile, copies: dict[str, Path], journal: Path | None) -> dict[str, Packed]:
    boxed = {BLACK_BOX + path.name: path for path in box_of(journal).glob("*")} if journal else {}
    boxed = {name: path for name, path in boxed.items() if is_in_black_box(name) and not path.is_symlink()}
    if len(copies) + len(boxed) > MOST_FILES:
        raise InputError(f"the black box has over {MOST_FILES:,} files. Lower black_box_megabytes.")
    files = {}
    for name, path in (copies | boxed).items():
        with suppress(FileNotFoundError), path.open("rb") as file:  # a clip may just have expired
            files[name] = pack(archive, name, file)
    return files


def _check_superseded(target: Path, copies: dict[str, Path], sound: bool) -> None:
    """Last night's backup is replaced. The only good one is not, when someone meant to type restore."""
    with suppress(InputError), open_zip(target, LARGEST_BACKUP) as archive:
        earlier = read_manifest(archive)
        whole = sound and copies.keys() >= earlier.files.keys() & parts.PARTS.keys()
        head = earlier.entries, earlier.hash
        if whole and (
            not earlier.entries
            or (JOURNAL in copies and snapshot.head_of(copies[JOURNAL], earlier.entries) == head)
        ):
            return
    raise InputError(
        f"{target} exists, and may hold what this backup lacks. Name another file, or add --overwrite."
    )
