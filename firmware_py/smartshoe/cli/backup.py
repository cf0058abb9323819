"""smartshoe backup"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from smartshoe.backup.archive import BackupManifest, is_in_black_box
from smartshoe.backup.parts import JOURNAL, PARTS
from smartshoe.backup.saving import save
from smartshoe.cli.journals import JournalOption
from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.errors import InputError
from smartshoe.history.words import printable
from smartshoe.outputs.terminal.lines import print_json


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="The file to write.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the file even if it is not this table's last backup.")
    ] = False,
    journal: JournalOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save everything that the table has stored. It may be running."""
    saved = save(file.expanduser(), config, journal and journal.expanduser(), overwrite, encoding)
    if as_json:
        print_json({"event": "backup", **described(file, saved.manifest, saved.sources, saved.faults)})
    else:
        print(f"Saved {saved.manifest.table} to {file} ({file.expanduser().stat().st_size // 1000:,} kB):")
        print_parts(saved.manifest, saved.sources)
        if JOURNAL not in saved.sources:
            print("No journal was found. If the table keeps one, name it with --journal.")
        print("Keep it off the table's card, and private: it holds passwords and any face-down cards.")
    if saved.faults:
        raise InputError(
            f"keep your earlier backups. This one has a fault in {' And in '.join(saved.faults)}"
        )


def described(
    file: Path, manifest: BackupManifest, places: Mapping[str, Path], faults: list[str]
) -> dict[str, object]:
    told = manifest.model_dump(include={"table", "made", "release", "entries"})
    return {
        "file": str(file),
        **told,
        "files": {name: str(path) for name, path in places.items()},
        "faults": faults,
    }


def print_parts(manifest: BackupManifest, places: Mapping[str, Path]) -> None:
    for name, path in places.items():
        more = f" ({manifest.entries:,} entries)" if name == JOURNAL else ""
        print(printable(f"  {PARTS[name].title:<21}{path}{more}"))
        if name == JOURNAL and (boxed := sum(map(is_in_black_box, manifest.files))):
            print(f"  {'black box':<21}beside it ({boxed:,} file{'s' * (boxed != 1)})")
