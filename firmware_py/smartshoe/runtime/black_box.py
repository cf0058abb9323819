"""The black box: every pass's clip waits in memory, and goes to the disk if the journal shows a doubt.

It works on a thread of its own. Whatever goes wrong in it is logged, and play goes on.
"""

import io
import logging
import math
import shutil
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal
from zipfile import ZipFile

from smartshoe.build import of_program
from smartshoe.config.journal import JournalSettings
from smartshoe.errors import InputError
from smartshoe.history.passes import PassRecords, day_of
from smartshoe.history.times import DAY_SECONDS
from smartshoe.journal.clips import Clip, box_of, clip_path, stored_clips
from smartshoe.journal.conditions import read_conditions, write_conditions
from smartshoe.journal.store import Journal
from smartshoe.runtime.loops import Loop
from smartshoe.storage.files import write_atomically
from smartshoe.table.inputs import Fault, Input, Sender
from smartshoe_vision.calibration.upkeep import Condition

log = logging.getLogger(__name__)

WAITING_CLIPS = 24  # the open coup, the last one, and the cards that a stop holds up
MOST_WAITING_BYTES = 64_000_000
LEAVE_FREE = 250_000_000  # bytes of the disk: a full one would stop the journal, and so the table
FILE_EVERY = 0.5  # seconds
RETRY_AFTER = 30.0  # seconds, once the disk has refused
SAVE_DAY_EVERY = 300.0  # seconds between writes of the day's focus and light
_LATE_BY = 50  # entries by which a clip may come after its pass
_WARNINGS: tuple[Literal["window", "light"], ...] = ("window", "light")


class BlackBox:
    """`keep` and `note` are for one thread. Close it before the journal."""

    def __init__(
        self,
        journal: Journal,
        settings: JournalSettings,
        submit: Callable[[Input, Sender], object],
        wall: Callable[[], float] = time.time,
    ) -> None:
        self._journal, self._settings, self._submit, self._wall = journal, settings, submit, wall
        self._most_bytes = settings.black_box_megabytes * 1_000_000 if settings.picture_days else 0
        self._lock, self._filing = threading.Lock(), threading.Lock()
        self._waiting: dict[str, Clip] = {}
        self._kept_at: dict[str, int] = {}  # the journal's last entry, as each came
        self._conditions, self._unsaved = read_conditions(journal.path), False
        self._warnings: Mapping[str, str] = {}
        self._filed = journal.entries  # the entry up to which the journal has been looked at
        self._news = True
        self._oldest: float = 0  # the entry of the next clip to expire
        self._retry_at = self._save_at = 0.0
        self._loop = Loop("black box", self._attend, lambda _: None, FILE_EVERY)

    @property
    def keeps_frames(self) -> bool:
        return self._most_bytes > 0

    def keep(self, name: str, clip: Clip) -> None:
        with self._lock:
            self._waiting[name], self._news = clip, True
            self._kept_at[name] = self._journal.entries
            while sum(one.size for one in self._waiting.values()) > MOST_WAITING_BYTES:
                del self._waiting[next(iter(self._waiting))]

    def note(self, condition: Condition, warnings: Mapping[str, str]) -> None:
        with self._lock:
            self._conditions.add(day_of(self._wall()), condition._asdict())
            self._unsaved = True
        before, self._warnings = self._warnings, warnings
        for kind in _WARNINGS:
            if (kind in warnings) != (kind in before):
                self._submit(Fault(kind, "", warnings.get(kind, ""), kind in warnings), Sender("devices"))

    def file(self, closing: bool = False) -> None:
        """Write what is due, and remove what is past a limit."""
        with self._filing:
            try:
                if self._news or self._filed != self._journal.entries:
                    self._file_clips()
                if self._unsaved and (closing or time.monotonic() >= self._save_at):
                    self._save_conditions()
            except (InputError, OSError) as error:
                if not self._retry_at:
                    log.warning("the black box cannot keep its frames, and play goes on: %s", error)
                self._news, self._retry_at = True, time.monotonic() + RETRY_AFTER
            else:
                self._retry_at = 0.0

    def close(self) -> None:
        self._loop.stop()
        self.file(closing=True)

    def _attend(self) -> None:
        if time.monotonic() >= self._retry_at:
            self.file()

    def _file_clips(self) -> None:
        with self._lock:
            waiting, self._news = dict(self._waiting), False
            self._kept_at = {name: self._kept_at[name] for name in waiting}
            first = min(self._kept_at.values(), default=0) - _LATE_BY
        with PassRecords(self._journal.path) as records:
            last, expired = records.end()
            due = list(records.between(first, last, waiting)) if waiting else []
        if expired >= self._oldest:
            self._prune(last, expired, 0)
        for found in due:
            clip, path = waiting[found.clip], clip_path(self._journal.path, found.entry, found.clip)
            if path and len(data := _packed(clip)) <= self._most_bytes:
                self._prune(last, expired, len(data))
                self._write(path, data)
                self._oldest = min(self._oldest, found.entry)
            self._forget([found.clip])
        self._forget(list(waiting)[:-WAITING_CLIPS])
        self._filed = last

    def _forget(self, names: list[str]) -> None:
        with self._lock:
            for name in names:
                self._waiting.pop(name, None)

    def _write(self, path: Path, data: bytes) -> None:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        if shutil.disk_usage(path.parent).free < LEAVE_FREE + len(data):
            raise InputError(f"the disk has less than {LEAVE_FREE // 10**6} MB free.")
        write_atomically(path, data, mode=0o600)

    def _prune(self, last: int, expired: int, coming: int) -> None:
        """A clip goes with its card's picture. One beyond the journal's end has only its file's age."""
        oldest, room = self._wall() - self._settings.picture_days * DAY_SECONDS, self._most_bytes - coming
        newest_first = sorted(stored_clips(self._journal.path), key=lambda one: (one[0] > last, -one[0]))
        kept = [math.inf]
        for entry, path in newest_first:
            file = path.stat()
            room -= file.st_size
            if room < 0 or entry <= expired or (entry > last and file.st_mtime < oldest):
                path.unlink()
            else:
                kept.append(entry)
        for draft in box_of(self._journal.path).glob(".saving-*"):  # left by a power cut
            shutil.rmtree(draft)
        self._oldest = min(kept)

    def _save_conditions(self) -> None:
        with self._lock:
            text, self._unsaved = self._conditions.model_dump_json(), False
        self._save_at = time.monotonic() + SAVE_DAY_EVERY
        box_of(self._journal.path).mkdir(mode=0o700, exist_ok=True)
        write_conditions(self._journal.path, text)


def _packed(clip: Clip) -> bytes:
    with ZipFile(file := io.BytesIO(), "w") as archive:
        clip._replace(notes=clip.notes.model_copy(update={"build": of_program()})).write(archive)
    return file.getvalue()
