"""smartshoe support"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from smartshoe.cli.journals import JournalOption
from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.cli.span_options import SinceOption, UntilOption
from smartshoe.config import load_config
from smartshoe.history.spans import span_in
from smartshoe.history.times import Span
from smartshoe.journal.database import explained
from smartshoe.journal.records import JournalRecords
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.outputs.terminal.progress import say

if TYPE_CHECKING:
    from smartshoe.commissioning.support import SupportSummary

_FRAMES = {
    "packed": "with frames",
    "secret": "whose frames may show a card that is still hidden",
    "no room": "whose frames found no room: raise --megabytes, or give --since and --until",
    "damaged": "whose frames are damaged",
    "none": "of which no frames are kept",
}


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="The file to write.", show_default=False)],
    since: SinceOption = None,
    until: UntilOption = None,
    log: Annotated[
        Path | None,
        typer.Option("--log", metavar="FILE", help="The log that `run --log` kept. Left out, the service's."),
    ] = None,
    megabytes: Annotated[
        int, typer.Option(metavar="N", min=1, max=500, help="About the most that the file may take up.")
    ] = 20,
    journal: JournalOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Pack the evidence for a fault, with no PIN, password, stake, name or hidden card."""
    from smartshoe.commissioning.support import pack

    settings = load_config(config, encoding)
    path = journal.expanduser() if journal else settings.journal_path
    with explained(path, "read"):
        found = path.exists()
    span = Span()
    if (journal and not found) or (found and (since or until)):
        with JournalRecords(path) as records:
            span = span_in(records, since, until)
    summary = pack(file.expanduser(), settings, path if found else None, span, log, megabytes)
    if not found:
        say(f"smartshoe: there is no journal at {path}, so no pass is packed. Name one with --journal FILE.")
    for trouble in summary.troubles:
        say(f"smartshoe: left out: {trouble}")
    if as_json:
        counts = {frames.replace(" ", "_"): summary.passes[frames] for frames in _FRAMES}
        fields = {
            "file": str(file),
            "bytes": summary.size,
            "passes": summary.passes.total(),
            "frames": counts,
        }
        print_json({"event": "support", **fields, "holds": summary.members, "left_out": summary.troubles})
    else:
        print("\n".join(_words(file, summary)))


def _words(file: Path, summary: "SupportSummary") -> list[str]:
    return [
        f"Wrote {file} ({summary.size / 1e6:.1f} MB): {', '.join(sorted(summary.members))}.",
        f"Passes that were asked about, corrected or pushed back: {summary.passes.total():,}",
        *(f"{summary.passes[kind]:>7,} {words}" for kind, words in _FRAMES.items() if summary.passes[kind]),
        "It holds no PIN, password, stake, name or hidden card. Its frames show whatever the camera saw.",
    ]
