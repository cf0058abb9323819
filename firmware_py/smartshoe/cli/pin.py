"""smartshoe pin"""

import getpass
import sys
from enum import Enum
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.config import load_config
from smartshoe.errors import InputError
from smartshoe.history.words import printable
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.table.staff import PinHolder
from smartshoe.web.pin_codes import LONGEST, SHORTEST, PinCodes, tidy_name


class Whose(Enum):
    croupier = "croupier"
    supervisor = "supervisor"


def command(
    role: Annotated[
        Whose | None, typer.Argument(help="Whose PIN to set. Left out, any role that has none yet.")
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(
            "--name", metavar="NAME", help="This person's own PIN, in place of the role's shared one."
        ),
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take that PIN away.")] = False,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Set, list and remove the PINs of croupiers and supervisors.

    A PIN is asked for, or read from standard input. To add a person: smartshoe pin croupier --name "Mei Lin"
    """
    pin_codes = PinCodes(load_config(config, encoding).pin_file)
    holder = PinHolder(role.value) if role else None
    if name is not None:
        holder = PinHolder(role.value, tidy_name(name)) if role and not remove else pin_codes.person(name)
    if holder and remove:
        pin_codes.remove(holder)
    elif holder:
        pin_codes.set(holder.role, _ask(holder), holder.name)
    elif remove:
        raise InputError("say whose PIN to remove: --name NAME, or croupier or supervisor for a shared one.")
    elif sys.stdin.isatty() and not json:
        for missing in sorted({whose.value for whose in Whose} - pin_codes.roles()):
            pin_codes.set(missing, _ask(PinHolder(missing)))
    if holder and holder.name and not json:
        print(printable(f"The PIN of {holder.name}, {holder.role}, is {'removed' if remove else 'set'}."))
    else:
        _list(pin_codes, json)


def _list(pin_codes: PinCodes, json: bool) -> None:
    holders = pin_codes.holders()
    shared = {whose.value: PinHolder(whose.value) in holders for whose in Whose}
    staff = [holder for holder in holders if holder.name]
    if json:
        print_json(shared)
        for holder in staff:
            print_json({"name": holder.name, "role": holder.role})
        return
    for role, is_set in shared.items():
        state = "set." if is_set else f"not set. Set it with: smartshoe pin {role}"
        print(f"The {'shared ' * bool(staff)}{role}'s PIN is {state}")
    if staff:
        print("\nWith a PIN of their own:")
    for role, name in staff:
        print(printable(f"  {role:<12}{name}"))


def _ask(holder: PinHolder) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline(100).strip()
    whom = printable(holder.name) or f"the {holder.role}"
    pin = getpass.getpass(f"New PIN for {whom} ({SHORTEST} to {LONGEST} digits): ")
    if getpass.getpass("Again: ") != pin:
        raise InputError("the two PINs differ, so nothing was changed. Try again.")
    return pin
