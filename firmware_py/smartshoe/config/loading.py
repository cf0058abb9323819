"""Reading the configuration, and saying what is wrong with it."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
from pydantic import ValidationError

from smartshoe.config.model import VERSION, Config
from smartshoe.errors import InputError
from smartshoe.section import Section
from smartshoe.storage.files import read_text

MOST_BYTES = 100_000
_S = TypeVar("_S", bound=Section)

SECTIONS: dict[str, type[Section]] = {
    name: field.annotation
    for name, field in Config.model_fields.items()
    if isinstance(field.annotation, type) and issubclass(field.annotation, Section)
}


def default_path() -> Path:
    return platformdirs.user_config_path("smartshoe") / "config.toml"


def load_config(path: Path | None, encoding: str | None = None) -> Config:
    """Read a file; with none named, the one at the default path if there is one."""
    if path is None:
        if not default_path().is_file():
            return Config()
        path = default_path()
    settings = _parse(read_text(path, MOST_BYTES, encoding), path)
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
        elif "\\" in line:
            fix = "Put a path with backslashes in single quotes."
        else:
            fix = 'Write settings as name = "text" or name = 8, once each, and start a comment with #.'
        raise InputError(f"{path} is not TOML: {str(error)[:200]}. {fix}") from error


def _checked(settings: dict[str, Any], source: str) -> Config:
    try:
        return Config.model_validate(settings)
    except ValidationError as invalid:
        errors = invalid.errors()
    first = errors[0]
    place = [
        str(part) for part in first["loc"][: 2 if first["loc"][:1] and first["loc"][0] in SECTIONS else 1]
    ]
    key = ".".join(place)[:80]
    if first["type"] == "extra_forbidden":
        raise InputError(f"{source}{key!r} is not a setting. {_nearest(place)}")
    if first["type"] == "value_error":
        why = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"{source}{key + ': ' if key else ''}{why}.")
    # A setting that may take several forms fails once for each.
    wants = dict.fromkeys(
        e["msg"].removeprefix("Input should be ")
        for e in errors
        if [str(part) for part in e["loc"][: len(place)]] == place
    )
    want = f"a section, headed [{key}]" if key in SECTIONS else ", or ".join(wants)
    raise InputError(f"{source}{key} cannot be {repr(first['input'])[:60]}. It should be {want}.")


def _nearest(place: list[str]) -> str:
    homes = {"": Config} | SECTIONS
    section, name = ("", *place)[-2:]
    name = name.lower().replace("-", "_")
    for cutoff in (1.0, 0.7):
        for home in (section, *homes):
            for near in difflib.get_close_matches(name, homes[home].model_fields, 1, cutoff):
                where = f" under [{home}]" if home else " at the top, above every [section]"
                return f"Did you mean {near}{'' if home == section else where}?"
    return "`smartshoe config` prints every setting."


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
