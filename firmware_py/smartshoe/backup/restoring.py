"""Putting a backup back. All of it is checked before anything is touched, and nothing is deleted."""

import filecmp
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from smartshoe.backup import parts
from smartshoe.backup.archive import LARGEST_BACKUP, BackupManifest, is_in_black_box, read_manifest, unpack
from smartshoe.backup.parts import BLACK_BOX, CONFIG, DATABASES, JOURNAL, PARTS, SCHOOL
from smartshoe.commissioning import service
from smartshoe.config import Config, load_config
from smartshoe.config.loading import default_path
from smartshoe.errors import InputError
from smartshoe.journal import kept_head, place, snapshot
from smartshoe.journal.clips import box_of
from smartshoe.journal.database import beside, explained
from smartshoe.storage.files import data_folder, put_in_place
from smartshoe.storage.zips import open_zip

_COMPANIONS = {JOURNAL: ("-wal", "-shm", kept_head.SUFFIX, ".blackbox"), SCHOOL: ("-journal",)}
_DATABASE_SUFFIXES = (".sqlite", ".sqlite3", ".db", ".journal")


class Leave(NamedTuple):
    """What the person has allowed."""

    overwrite: bool = False
    anywhere: bool = False
    damaged: bool = False


@dataclass
class Restored:
    manifest: BackupManifest
    places: dict[str, Path]
    faults: list[str] = field(default_factory=list)
    set_aside: list[Path] = field(default_factory=list)


def check(
    source: Path, config_path: Path | None, journal: Path | None, encoding: str | None = None
) -> Restored:
    """What a restore would put where, and what is wrong with it."""
    with open_zip(source, LARGEST_BACKUP) as archive, tempfile.TemporaryDirectory() as scratch:
        manifest = read_manifest(archive)
        places = _plan(archive, manifest, config_path or default_path(), journal, encoding)
        copies = _unpack(archive, manifest, dict.fromkeys(places, Path(scratch)))
        return Restored(manifest, places, list(parts.faults(copies, encoding)))


def restore(
    source: Path, config_path: Path | None, journal: Path | None, leave: Leave, encoding: str | None = None
) -> Restored:
    config_path = (config_path or default_path()).absolute()
    with open_zip(source, LARGEST_BACKUP) as archive, ExitStack() as stack:
        manifest = read_manifest(archive)
        places = _plan(archive, manifest, config_path, journal, encoding)
        present = parts.places(_present_config(config_path, encoding), config_path, journal)
        if not leave.anywhere:
            _check_within_bounds(places, present, config_path.parent)
        locked = _keep_stopped(config_path, (present[JOURNAL], places.get(JOURNAL)), stack)
        copies = _unpack(archive, manifest, {name: _scratch_near(at, stack) for name, at in places.items()})
        done = Restored(manifest, places, list(parts.faults(copies, encoding)))
        if done.faults and not leave.damaged:
            raise InputError(
                f"nothing was restored, for a fault in {done.faults[0]} Try an earlier backup, or add "
                "--damaged to take this one as it is."
            )
        changed = {name: path for name, path in places.items() if not _is_same(name, copies[name], path)}
        taken = [str(path) for path in changed.values() if not place.is_vacant(path)]
        if taken and not leave.overwrite:
            raise InputError(
                f"nothing was restored, as it would overwrite {', '.join(taken)}. With --overwrite, what is "
                "there is kept under another name."
            )
        if JOURNAL in places:
            snapshot.prepare_return(copies[JOURNAL], places[JOURNAL])
        for path in changed.values():
            _make_folder(path.parent)
        if JOURNAL in places and places[JOURNAL] not in locked:
            _hold(places[JOURNAL], stack)
            _hand_over(beside(places[JOURNAL], ".lock"), places[JOURNAL].parent)
        suffix = _unused_suffix(changed.values())
        for name, path in changed.items():  # the configuration last, as the service waits for it
            done.set_aside += _set_aside(name, path, suffix)
            _install(name, copies[name], path)
        return done


def _present_config(path: Path, encoding: str | None) -> Config:
    with suppress(InputError):  # there is none, or it is what has to be restored
        return load_config(path, encoding)
    return Config()


def _plan(
    archive: ZipFile, manifest: BackupManifest, config_path: Path, journal: Path | None, encoding: str | None
) -> dict[str, Path]:
    """Each part goes where the configuration, once restored, will look for it."""
    if CONFIG not in manifest.files:
        config = load_config(config_path, encoding) if config_path.exists() else Config()
        places = parts.places(config, config_path, journal)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            unpack(archive, CONFIG, manifest.files[CONFIG], copy := Path(scratch, CONFIG))
            for fault in parts.faults({CONFIG: copy}, encoding):
                raise InputError(f"{archive.filename} cannot be restored, for a fault in {fault}")
            places = {
                name: config_path.parent / path.relative_to(scratch) if path.is_relative_to(scratch) else path
                for name, path in parts.places(load_config(copy, encoding), copy, journal).items()
            } | {CONFIG: config_path}
    if missing := sorted(manifest.files.keys() & PARTS.keys() - places.keys()):
        raise InputError(f"{archive.filename} holds {missing[0]}, for which its configuration has no place.")
    if any("\0" in str(path) for path in places.values()):
        raise InputError(f"the configuration in {archive.filename} names a file that cannot exist.")
    places = {name: _real(name, path) for name, path in places.items() if name in manifest.files}
    for name, path in places.items():
        rivals = [
            other
            for other in places
            if places[other] == path and manifest.files[other] != manifest.files[name]
        ]
        if rivals or path.is_dir():
            raise InputError(
                f"the {PARTS[name].title} cannot go to {path}: that is a folder, or another part's file."
            )
    return places


def _real(name: str, path: Path) -> Path:
    """A link to a journal on another disk is followed. Any other link is a file to be set aside."""
    return beside(path, "") if name == JOURNAL else beside(path.parent, "") / path.name


def _check_within_bounds(places: dict[str, Path], present: dict[str, Path], config_folder: Path) -> None:
    """A backup's configuration can name any file, and this may be running as root."""
    folders = [beside(folder, "") for folder in (config_folder, data_folder())]
    for name, path in places.items():
        within = (path.relative_to(folder).parts for folder in folders if path.is_relative_to(folder))
        usual = any(not any(part.startswith(".") for part in names) for names in within)
        harmless = name in DATABASES and path.suffix in _DATABASE_SUFFIXES
        if not (usual or harmless or (name in present and _real(name, present[name]) == path)):
            raise InputError(
                f"nothing was restored: the backup's configuration puts the {PARTS[name].title} at "
                f"{str(path)!r}, outside the table's folders. If that is right, add --anywhere."
            )


def _keep_stopped(config_path: Path, journals: Iterable[Path | None], stack: ExitStack) -> set[Path]:
    """Lock those that a table has used, and return them. A restore that is refused leaves no new file."""
    if config_path == service.CONFIG and service.is_running():
        raise InputError("the table is running. Stop it first: sudo systemctl stop smartshoe")
    used = {beside(path, "") for path in journals if path and beside(path, ".lock").exists()}
    for path in used:
        _hold(path, stack)
    return used


def _hold(journal: Path, stack: ExitStack) -> None:
    with explained(journal, "lock"):
        stack.enter_context(closing(place.lock(journal, "Stop the table first.")))


def _scratch_near(path: Path, stack: ExitStack) -> Path:
    """On the same disk, so that putting it in place is only a renaming."""
    folder = next(folder for folder in path.parents if folder.exists())
    try:
        return Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder, prefix=".restoring-")))
    except OSError as error:
        raise InputError(
            f"cannot write in {folder}: {error.strerror}. On an installed Pi, use sudo."
        ) from error


def _unpack(archive: ZipFile, manifest: BackupManifest, folders: dict[str, Path]) -> dict[str, Path]:
    copies = {name: folder / name for name, folder in folders.items()}
    boxed = filter(is_in_black_box, manifest.files if JOURNAL in copies else ())
    targets = copies | {name: box_of(copies[JOURNAL]) / name.removeprefix(BLACK_BOX) for name in boxed}
    for name, target in targets.items():
        target.parent.mkdir(mode=0o700, exist_ok=True)
        if (short := manifest.files[name].size - shutil.disk_usage(target.parent).free) > 0:
            raise InputError(f"there is no room to unpack {name}: free at least {short // 10**6 + 1:,} MB.")
        unpack(archive, name, manifest.files[name], target)
    return copies


def _is_same(name: str, copy: Path, path: Path) -> bool:
    return name != JOURNAL and path.is_file() and filecmp.cmp(copy, path, shallow=False)


def _unused_suffix(paths: Iterable[Path]) -> str:
    suffix = time.strftime(".before-restore-%Y%m%d-%H%M%S")
    names = [other.name for path in paths for other in path.parent.iterdir()]
    while any(suffix in name for name in names):
        suffix += "x"
    return suffix


def _set_aside(name: str, path: Path, suffix: str) -> list[Path]:
    """The file first, so that a power cut cannot leave it in use without its log."""
    kept, there = path.with_name(path.name + suffix), not place.is_vacant(path)
    for companion in ("", *_COMPANIONS.get(name, ())):
        with suppress(FileNotFoundError):
            Path(f"{path}{companion}").rename(f"{kept}{companion}")
    return [kept] if there else []


def _install(name: str, copy: Path, path: Path) -> None:
    folder = path.parent
    if name == JOURNAL:
        _put(beside(copy, kept_head.SUFFIX), beside(path, kept_head.SUFFIX), folder)
        if box_of(copy).exists():
            _make_folder(box_of(path), mode=0o700)
            for file in box_of(copy).iterdir():
                _put(file, box_of(path) / file.name, folder)
    _put(copy, path, folder)


def _put(copy: Path, path: Path, folder: Path) -> None:
    shared = _hand_over(copy, folder)
    put_in_place(copy, path, mode=0o640 if shared else 0o600)


def _make_folder(folder: Path, mode: int = 0o750) -> None:
    if not folder.exists():
        _make_folder(folder.parent)
        folder.mkdir(mode)
        _hand_over(folder, folder.parent)


def _hand_over(path: Path, folder: Path) -> bool:
    """Under sudo, give it to the folder's owner. True if that is root, and its group must read it."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return False
    owner = folder.stat()
    with suppress(PermissionError):  # FAT has no owners
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
    return owner.st_uid == 0 and owner.st_gid != 0
