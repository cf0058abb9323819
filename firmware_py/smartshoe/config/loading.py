"""Reading the configuration."""

import os
import re
import sys
import tomllib
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
from pydantic import ValidationError

from smartshoe.config.faults import faults_in
from smartshoe.config.model import VERSION, Config
from smartshoe.errors import InputError
from smartshoe.section import Section
from smartshoe.storage.decoding import assumed_note
from smartshoe.storage.files import read_decoded

MOST_BYTES = 100_000
MOST_FAULTS = 100  # a file with more is not a configuration
_S = TypeVar("_S", bound=Section)


def default_path() -> Path:
    return platformdirs.user_config_path("smartshoe") / "config.toml"


def load_config(path: Path | None, encoding: str | None = None) -> Config:
    """Read a file; with none named, the one at the default path if there is one."""
    if path is None:
        if not default_path().is_file():
            return Config()
        path = default_path()
    text, assumed = read_decoded(path, MOST_BYTES, encoding)
    settings = _parse(text, path)
    # The broker's address may hold a password.
    for note in assumed_note(str(path), _texts(settings | {"mqtt": ""})) if assumed else ():
        print(note, file=sys.stderr)
    if isinstance(version := settings.get("version"), int) and version > VERSION:
        raise InputError(f"{path} is format {version}, from a newer smartshoe. Upgrade smartshoe.")
    return _beside(_checked(settings, f"{path}: "), path.parent)


def with_options(config: Config, **options: Any) -> Config:
    """Lay command-line options over a configuration. A mapping goes into the section of its name."""
    settings = config.model_dump(exclude_unset=True)
    for name, value in options.items():
        if isinstance(value, Mapping):
            settings[name] = settings.get(name, {}) | {k: v for k, v in value.items() if v is not None}
        elif value is not None:
            settings[name] = value
    return _checked(settings, "")


def _parse(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a configuration. Check the file.") from None
    except ValueError as error:
        where = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(where[1]) - 1] if where else ""
        if set(line) & set("“”‘’"):
            fix = 'Use straight quotes ("), not curly ones.'
        elif "\xa0" in line:
            fix = "It has a no-break space, as text from a web page may. Type the line again."
        elif "\\" in line:
            fix = "Put a path with backslashes in single quotes."
        else:
            fix = 'Write settings as name = "text" or name = 8, once each, and start a comment with #.'
        raise InputError(f"{path} is not TOML: {str(error)[:200]}. {fix}") from error


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _checked(settings: dict[str, Any], source: str) -> Config:
    try:
        return Config.model_validate(settings)
    except ValidationError:
        faults = list(islice(faults_in(settings), MOST_FAULTS))
    if len(faults) == 1:
        raise InputError(source + faults[0])
    count = f"{len(faults)}{' or more' * (len(faults) == MOST_FAULTS)}"
    raise InputError("\n  ".join((f"{source}there are {count} faults.", *faults)))


def _beside(section: _S, folder: Path) -> _S:
    """Files are named relative to the configuration, wherever the command is run."""
    moved: dict[str, object] = {}
    for name in section.model_fields_set:
        value = getattr(section, name)
        if isinstance(value, Section):
            moved[name] = _beside(value, folder)
        elif isinstance(value, Path):
            moved[name] = folder / os.path.expanduser(value)  # noqa: PTH111  (Path's raises on an unknown user)
        elif name in ("camera", "cards") and value not in ("pi", "-") and not value.isdigit():
            moved[name] = str(folder / os.path.expanduser(value))  # noqa: PTH111
    return section.model_copy(update=moved)
