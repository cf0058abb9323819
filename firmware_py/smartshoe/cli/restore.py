"""smartshoe restore"""

from pathlib import Path
from typing import Annotated

import typer

from smartshoe.backup import restoring
from smartshoe.backup.parts import JOURNAL
from smartshoe.cli.backup import described, print_parts
from smartshoe.cli.options import EncodingOption, JsonOption
from smartshoe.errors import InputError
from smartshoe.history.words import printable, when
from smartshoe.outputs.terminal.lines import print_json


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="A file from `smartshoe backup`.")],
    check: Annotated[
        bool, typer.Option("--check", help="Only check it, and say what would go where.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace what is there, which is kept under another name.")
    ] = False,
    anywhere: Annotated[
        bool, typer.Option("--anywhere", help="Let its configuration put files outside the table's folders.")
    ] = False,
    damaged: Annotated[
        bool, typer.Option("--damaged", help="Take parts that were already damaged when they were saved.")
    ] = False,
    journal: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where the journal goes. Left out, where the table will look."),
    ] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Where the settings file goes.")] = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a backup back, as on a new card. The table must be stopped."""
    source, journal = file.expanduser(), journal and journal.expanduser()
    if check:
        done = restoring.check(source, config, journal, encoding)
    else:
        done = restoring.restore(
            source, config, journal, restoring.Leave(overwrite, anywhere, damaged), encoding
        )
    manifest = done.manifest
    if as_json:
        told = described(file, manifest, done.places, done.faults)
        print_json(
            {"event": "checked" if check else "restore", **told, "set_aside": list(map(str, done.set_aside))}
        )
    else:
        verb = "It would restore" if check else "Restored"
        print(printable(f"{verb} {manifest.table} as it was at {when(manifest.made)}:"))
        print_parts(manifest, done.places)
        for path in done.set_aside:
            print(printable(f"Set aside: {path}"))
        print("Nothing was changed." if check else _what_next(done))
    if check and done.faults:
        raise InputError(f"{file} has a fault in {' And in '.join(done.faults)}")


def _what_next(done: restoring.Restored) -> str:
    lines = [f"There is still a fault in {fault}" for fault in done.faults]
    if JOURNAL in done.places:
        lines.append("Whatever was dealt since is not in this journal, which goes on in a new stream.")
    if {"pins.json", "keys.json"} & done.places.keys():
        lines.append("Any PIN or key that was removed since works again: remove it once more.")
    return "\n".join([*lines, "Run `smartshoe doctor`, then start the table."])
