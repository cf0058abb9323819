"""smartshoe history"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import starmap
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from smartshoe.cli.journals import JournalOption, journal_path
from smartshoe.cli.options import ConfigOption, JsonOption
from smartshoe.errors import InputError
from smartshoe.journal import export, words
from smartshoe.journal.records import JournalRecords, endings
from smartshoe.journal.report import dispute_report, story_of
from smartshoe.table.events import CoupEvent, Event

_Row = TypeVar("_Row")


def command(
    journal: JournalOption = None,
    shoe: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only this shoe.")] = None,
    coup: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only this coup, of --shoe or the latest shoe.")
    ] = None,
    shoes: Annotated[bool, typer.Option("--shoes", help="List the shoes, not the coups.")] = False,
    replay: Annotated[
        bool, typer.Option("--replay", help="Tell every step, with corrections, alerts and overrides.")
    ] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the list as CSV; - is standard output.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the dispute report of --coup, as HTML to print."),
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List, replay and export what was dealt."""
    asked = {"--shoes": shoes, "--replay": replay, "--csv": csv, "--report": report, "--coup": coup}
    _check_options({name for name, given in (asked | {"--json": as_json}).items() if given})
    with JournalRecords(journal_path(journal, config)) as records:
        if coup and not shoe:
            shoe = next(records.shoe_numbers(newest_first=True), 1)
        if shoe and not coup and not records.shoe(shoe):
            raise InputError(f"{records.path} has no shoe {shoe}. `smartshoe history --shoes` lists them.")
        numbers = [shoe] if shoe else records.shoe_numbers()
        if report and shoe and coup:
            _write_report(records, shoe, coup, report)
        elif shoes:
            figures = (found for number in numbers if (found := records.shoe(number, whole=True)))
            if csv:
                _write_csv(records, csv, export.SHOE_COLUMNS, figures)
            else:
                _list(figures, as_json, words.SHOE_HEADINGS, words.shoe_line, "No shoe has begun.")
        elif replay:
            steps = story_of(records, shoe, coup) if shoe and coup else _every_event(records, shoe)
            _replay(records, steps, as_json)
        elif csv:
            rows = (
                {**result, "corrected": corrected} for result, corrected in _coups(records, numbers, coup)
            )
            _write_csv(records, csv, export.COUP_COLUMNS, rows)
        elif as_json:
            for result, _ in _coups(records, numbers, coup):
                print(json.dumps(result))
        else:
            _list(
                starmap(words.coup_line, _coups(records, numbers, coup)),
                False,
                words.COUP_HEADINGS,
                str,
                "No result stands.",
            )


def _check_options(given: set[str]) -> None:
    clashes = {
        "--report": ("--shoes", "--replay", "--csv", "--json"),
        "--shoes": ("--replay", "--coup"),
        "--csv": ("--replay", "--json"),
    }
    for option, others in clashes.items():
        for other in others:
            if {option, other} <= given:
                raise InputError(f"{option} and {other} do not go together. Leave one out.")
    if "--report" in given and "--coup" not in given:
        raise InputError("a report is about one coup: add --shoe N --coup N.")


def _coups(
    records: JournalRecords, shoes: Iterable[int], only: int | None
) -> Iterator[tuple[CoupEvent, bool]]:
    """Each result that stands, exactly as the table printed it, and whether it corrects another."""
    for shoe in shoes:
        events = story_of(records, shoe, only) if only else records.stream(shoe, "coup", "void")
        for ending in endings(events):
            if ending.result and only in (None, ending.result["number"]):
                yield ending.result, ending.corrected


def _every_event(records: JournalRecords, shoe: int | None) -> Iterator[Event]:
    if shoe:
        yield from records.stream(shoe)
        return
    seq = 0
    while events := records.events_after(seq, 1000):
        yield from events
        seq = events[-1]["seq"]


def _list(rows: Iterable[_Row], as_json: bool, headings: str, line: Callable[[_Row], str], none: str) -> None:
    empty = True
    for row in rows:
        if empty and not as_json:
            print(headings)
        print(json.dumps(row) if as_json else line(row))
        empty = False
    if empty and not as_json:
        print(none)


def _replay(records: JournalRecords, events: Iterable[Event], as_json: bool) -> None:
    def line(event: Event) -> str:
        where = f"{event.get('shoe', ''):>4}  {event.get('number', ''):>4}"
        return words.printable(f"{where}  {words.when(event['time'])}  {words.step(event)}")

    told = (e | {"card": records.burned_card(e)} if e["event"] == "burn" else e for e in events)
    _list(told, as_json, "Shoe  Coup  Time                 Step", line, "Nothing has happened.")


def _write_csv(
    records: JournalRecords, target: Path, columns: tuple[str, ...], rows: Iterable[Mapping[str, Any]]
) -> None:
    if str(target) == "-":
        export.write_csv(sys.stdout, columns, rows)
        return
    # Without the byte-order mark, Excel misreads names that are not plain English.
    with export.saving(target, records.path, "utf-8-sig") as file:
        count = export.write_csv(file, columns, rows)
    print(f"Wrote {count:,} row{'s' * (count != 1)} to {target}.")


def _write_report(records: JournalRecords, shoe: int, coup: int, target: Path) -> None:
    page = dispute_report(records, shoe, coup)
    if str(target) == "-":
        print(page)
        return
    if target.suffix.lower() == ".pdf":
        raise InputError(f"the report is HTML: name it {target.with_suffix('.html')}, and print it to PDF.")
    with export.saving(target, records.path, "utf-8") as file:
        file.write(page)
    print(f"Wrote the report of shoe {shoe}, coup {coup} to {target}. Open it in a browser to print it.")
