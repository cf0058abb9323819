"""smartshoe key"""

import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.config import load_config
from smartshoe.history.words import when
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.web.keys import ProgramKeys
from smartshoe.web.pin_codes import PinCodes

command = typer.Typer(no_args_is_help=True, help="Add, list or revoke the keys that programs use.")

KeyName = Annotated[str, typer.Argument(metavar="NAME", help="The program, as the journal will name it.")]


class KeyRights(Enum):
    reader = "reader"
    croupier = "croupier"
    supervisor = "supervisor"


def _keys(config: Path | None, encoding: str | None) -> ProgramKeys:
    return ProgramKeys(PinCodes(load_config(config, encoding).pin_file).path)


@command.command()
def add(
    name: KeyName,
    role: Annotated[
        KeyRights, typer.Option(help="A reader only reads events. The others may also do what that PIN may.")
    ] = KeyRights.reader,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Make a key and print it. It is shown only this once."""
    secret = _keys(config, encoding).add(name, role.value)
    if json:
        print_json({"name": name.strip(), "role": role.value, "key": secret})
        return
    print(secret, flush=True)
    print(
        f"That is a {role.value}'s key for {name.strip()}, and cannot be shown again. "
        "Send it as: Authorization: Bearer KEY",
        file=sys.stderr,
    )


@command.command("list")
def list_keys(config: ConfigOption = None, encoding: EncodingOption = None, json: JsonOption = False) -> None:
    """List the keys' names and roles."""
    keys = _keys(config, encoding).all()
    for key in keys:
        if json:
            print_json(key.model_dump(exclude={"digest"}))
        else:
            print(f"{key.role:<10}  added {when(key.added)}  {key.name}")
    if not keys and not json:
        print("There are no keys. Make one with: smartshoe key add NAME")


@command.command()
def revoke(
    name: KeyName, config: ConfigOption = None, encoding: EncodingOption = None, json: JsonOption = False
) -> None:
    """End a key, at once, even while the table runs."""
    key = _keys(config, encoding).revoke(name)
    if json:
        print_json({"name": key.name, "revoked": True})
    else:
        print(f"The key for {key.name} is revoked.")
