"""smartshoe verify"""

from typing import Annotated

import typer

from smartshoe.cli.journals import JournalOption, journal_path
from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.history import words
from smartshoe.journal import kept_head
from smartshoe.journal.format import ChainHead
from smartshoe.journal.verify import Verification, verify
from smartshoe.outputs.terminal.lines import print_json

NOT_INTACT = 2
_KEEP_IT = "Keep the file as it is, and compare it with a backup."
_ADVICE = {
    "behind": "Keep it and the files beside it as they are. The hall, or a backup, may have what is missing.",
    "lost": "Once that loss is accounted for, check the rest with: --head {head}",
}


def command(
    journal: JournalOption = None,
    head: Annotated[
        str | None,
        typer.Option(
            metavar="ENTRY:HASH", help="A head noted earlier, which the chain must still pass through."
        ),
    ] = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check that the journal is as it was written, and name the first entry that is not."""
    noted = None if head is None else ChainHead.parse(head)
    path = journal_path(journal, config, encoding)
    outcome = verify(path, noted)
    if as_json:
        print_json(_as_json(outcome))
    elif finding := outcome.finding:
        print(f"{path} is NOT intact. {finding.text}.")
        if outcome.head and outcome.head.entry and outcome.time and finding.problem != "rewritten":
            print(f"Entries 1 to {outcome.head.entry} match their hashes, up to {words.when(outcome.time)}.")
        print(_ADVICE.get(finding.problem, _KEEP_IT).format(head=outcome.head))
    else:
        entries = outcome.head.entry if outcome.head else 0
        print(f"{path} is intact: {entries:,} entries, {outcome.pictures:,} pictures.")
        for broken in outcome.breaks:
            print(f"{broken.told}.")
        if kept_head.read(path) is None:
            print("No head is kept beside it, so only --head can show whether its end was lost.")
        if noted:
            print(f"It passes through the head noted at entry {noted.entry}.")
        print(f"Head: {outcome.head}")
        print("Note the head somewhere else. With it, --head shows a chain that was rewritten or cut short.")
    if outcome.finding:
        raise typer.Exit(NOT_INTACT)


def _as_json(outcome: Verification) -> dict[str, object]:
    if finding := outcome.finding:
        return {"intact": False, "problem": finding.problem, "entry": finding.entry, "text": finding.text}
    return {
        "intact": True,
        "entries": outcome.head.entry if outcome.head else 0,
        "events": outcome.events,
        "pictures": outcome.pictures,
        "head": str(outcome.head),
        "breaks": [{"entry": one.entry + 1, "why": one.why, "text": one.told} for one in outcome.breaks],
    }
