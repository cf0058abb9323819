"""smartshoe pin"""

import getpass
import sys
from enum import Enum
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, JsonOption
from smartshoe.config import load_config
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.web.pin_codes import PinCodes


class Whose(Enum):
    croupier = "croupier"
    supervisor = "supervisor"


def command(
    role: Annotated[
        Whose | None, typer.Argument(help="Whose PIN to set. Left out, any that is not set yet.")
    ] = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Set or reset the croupier's or the supervisor's PIN. It is asked for, or read from standard input."""
    pin_codes = PinCodes(load_config(config).pin_file)
    if role:
        pin_codes.set(role.value, _ask(role.value))
    elif sys.stdin.isatty() and not json:
        for missing in sorted({whose.value for whose in Whose} - pin_codes.roles()):
            pin_codes.set(missing, _ask(missing))
    has_one = {whose.value: whose.value in pin_codes.roles() for whose in Whose}
    if json:
        print_json(has_one)
        return
    for name, is_set in has_one.items():
        print(f"The {name}'s PIN is", "set." if is_set else f"not set. Set it with: smartshoe pin {name}")


def _ask(role: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline(100).strip()
    pin = getpass.getpass(f"New PIN for the {role} (4 to 12 digits): ")
    if getpass.getpass("Again: ") != pin:
        raise InputError("the two PINs differ, so nothing was changed. Try again.")
    return pin
