"""The configuration as a commented file, written from the settings' own descriptions."""

import inspect
import textwrap
from typing import Any

import tomlkit

from smartshoe.config.model import SECTIONS, Config
from smartshoe.section import Section


def render(config: Config) -> str:
    """What was set stands as a setting; everything else is commented out."""
    parts = [_section(config, "")]
    parts += [_section(getattr(config, name), f"[{name}]") for name in SECTIONS]
    return "\n\n\n".join(parts) + "\n"


def _section(section: Section, heading: str) -> str:
    values = section.model_dump(mode="json")
    blocks = [f"{heading}\n{_comment(inspect.getdoc(section) or '')}".strip()]
    for name, field in type(section).model_fields.items():
        if isinstance(getattr(section, name), Section):
            continue
        value = values[name]
        chosen = name == "version" or (name in section.model_fields_set and value is not None)
        if not chosen and value in (None, []) and field.examples:
            value = field.examples[0]
        line = f"{name} = {'...' if value is None else _toml(value)}"
        blocks.append(f"{_comment(field.description or '')}\n{line if chosen else '#' + line}")
    return "\n\n".join(blocks)


def _comment(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 100, initial_indent="# ", subsequent_indent="# ")


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{tomlkit.key(key).as_string()} = {_toml(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return str(tomlkit.item(value).as_string())
