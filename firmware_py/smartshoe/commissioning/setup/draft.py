"""The configuration while it is being changed. Nothing is written until `save`."""

import stat
from functools import reduce
from pathlib import Path
from typing import Any

import tomlkit

from smartshoe.config import Config, load_config, render, with_options
from smartshoe.config.loading import MOST_BYTES
from smartshoe.storage.files import read_text, write_atomically


class Draft:
    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path, self._encoding = path, encoding
        self.is_new = not path.exists()
        self.config = Config() if self.is_new else load_config(path, encoding)
        self._changes: dict[str, Any] = {}
        self._first: bytes | None = None  # the file as it was, once it has been written over

    def get(self, key: str) -> Any:
        """A setting, named as `decks` or `pins.beam`."""
        return reduce(getattr, key.split("."), self.config)

    def set(self, changes: dict[str, Any]) -> None:
        """None takes a setting out. If the result is refused, it raises and nothing changes."""
        settings = self.config.model_dump(exclude_unset=True)
        _apply(changes, settings)
        before = {key: self.get(key) for key in changes}
        self.config = with_options(Config(), **settings)
        for key, old in before.items():
            if (new := self.get(key)) != old:
                self._changes[key] = (
                    None if changes[key] is None else str(new) if isinstance(new, Path) else new
                )

    def save(self) -> bool:
        """Write the file if anything changed. An existing one keeps its other values, comments and mode."""
        if self.is_new:
            write_atomically(
                self.path, render(self.config).encode(), 0o640
            )  # a broker's URL can hold a password
        elif self._changes:
            real = self.path.resolve()
            mode = stat.S_IMODE(real.stat().st_mode)
            document = tomlkit.parse(read_text(real, MOST_BYTES, self._encoding))
            _apply(self._changes, document)
            self._first = real.read_bytes() if self._first is None else self._first
            write_atomically(real.with_name(f"{real.name}.old"), self._first, mode)
            write_atomically(real, tomlkit.dumps(document).encode(), mode)
        return self.is_new or bool(self._changes)


def _apply(changes: dict[str, Any], settings: Any) -> None:
    for key, value in changes.items():
        section, _, name = key.rpartition(".")
        if value is None:
            (settings.get(section, {}) if section else settings).pop(name, None)
        elif section and section not in settings:
            settings[section] = {name: value}
        else:
            (settings[section] if section else settings)[name] = value
