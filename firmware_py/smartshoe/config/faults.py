"""Saying all that is wrong with some settings, each with its fix."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from smartshoe.config.model import SECTIONS, Config

Place = tuple[str, ...]  # of a setting, a section, or with no parts the whole file


def faults_in(settings: dict[str, Any]) -> Iterator[str]:
    """Settings are compared only once each is sound, so the faulty ones are set aside in turn."""
    left = {name: dict(value) if isinstance(value, dict) else value for name, value in settings.items()}
    aside: dict[str, set[str]] = defaultdict(set)
    while found := _errors(left):
        for place, errors in found.items():
            # The whole file's checks look into one section, the pins.
            section, named = place[0] if place else "pins", set[str]()
            for fault in dict.fromkeys(_in_words(place, errors)):
                words = set(re.findall(r"\w+" if place else r"(?<=pins\.)\w+", fault))
                named |= words
                # A clash with the default of a setting that was set aside is no fault of the file's.
                if place[1:] or not words & aside[section]:
                    yield fault
            if not place:
                return
            aside[section] |= _set_aside(left, place, errors[0]["type"] == "extra_forbidden", named)


def _errors(settings: dict[str, Any]) -> dict[Place, list[ErrorDetails]]:
    found = defaultdict(list)
    try:
        Config.model_validate(settings)
    except ValidationError as invalid:
        for error in invalid.errors():
            place = tuple(map(str, error["loc"]))
            found[place[: 2 if place and place[0] in SECTIONS else 1]].append(error)
    return found


def _set_aside(settings: dict[str, Any], place: Place, unknown: bool, named: set[str]) -> set[str]:
    """Take out what is at fault. Returns the names that now stand at their defaults."""
    home, section = settings.get(place[0], {}), place[0]
    if section not in SECTIONS or not isinstance(home, dict):
        del settings[section]
        return set()
    names = set(place[1:]) or named & home.keys()
    # Other settings may refer to the entries of a table, such as a house's own bets.
    if not names or (not unknown and any(isinstance(home.get(name), dict) for name in names)):
        settings.pop(section, None)
        return set(home)
    for name in names:
        home.pop(name, None)
    return set() if unknown else names


def _in_words(place: Place, errors: list[ErrorDetails]) -> Iterator[str]:
    key = ".".join(place)[:80]
    wants: dict[str, list[str]] = defaultdict(
        list
    )  # a setting that may take several forms fails once for each
    for error in errors:
        if error["type"] == "extra_forbidden":
            yield f"{key!r} is not a setting. {_nearest(place)}"
        elif error["type"] == "value_error":
            for why in error["msg"].removeprefix("Value error, ").split("\n"):
                yield f"{key + ': ' if key else ''}{why.rstrip('.')}."
        else:
            wants[repr(error["input"])[:60]].append(error["msg"].removeprefix("Input should be "))
    for given, forms in wants.items():
        want = f"a section, headed [{key}]" if key in SECTIONS else ", or ".join(dict.fromkeys(forms))
        quoted = re.fullmatch(r"'(\d+)'", given)
        bare = ", with no quotes" if quoted and quoted[1] in re.findall(r"\d+", want) else ""
        yield f"{key} cannot be {given}. It should be {want}{bare}."


def _nearest(place: Place) -> str:
    homes = {"": Config} | SECTIONS
    section, name = ("", *place)[-2:]
    name = name.lower().replace("-", "_")
    for cutoff in (1.0, 0.7):
        for home in (section, *homes):
            for near in difflib.get_close_matches(name, homes[home].model_fields, 1, cutoff):
                where = f" under [{home}]" if home else " at the top, above every [section]"
                return f"Did you mean {near}{'' if home == section else where}?"
    return "`smartshoe config` prints every setting."
