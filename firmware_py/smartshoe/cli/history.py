"""smartshoe history"""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from smartshoe.cli.journals import JournalOption, listing
from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.cli.saving import save_csv, save_page
from smartshoe.cli.span_options import AboutOption, DealerOption, SinceOption, UntilOption
from smartshoe.cli.unread import list_passes
from smartshoe.errors import InputError
from smartshoe.history import export, words
from smartshoe.history.report import dispute_report
from smartshoe.history.search import FoundCoup, standing_coups, story_of
from smartshoe.history.spans import narrowed, span_in, within
from smartshoe.history.times import Span
from smartshoe.journal.records import JournalRecords
from smartshoe.table.events import Event, shoe_of

_Row = TypeVar("_Row")
_NARROWING = ("--since", "--until", "--about", "--dealer")
_CLASHES = {
    "--report": ("--shoes", "--replay", "--csv", "--json", *_NARROWING),
    "--shoes": ("--replay", "--coup"),
    "--csv": ("--replay", "--json"),
    "--unread": ("--shoes", "--replay", "--report", "--coup"),
}


def command(
    journal: JournalOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    about: AboutOption = None,
    dealer: DealerOption = None,
    shoe: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only this shoe.")] = None,
    coup: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only this coup, of --shoe or the latest shoe.")
    ] = None,
    shoes: Annotated[bool, typer.Option("--shoes", help="List the shoes, not the coups.")] = False,
    replay: Annotated[
        bool, typer.Option("--replay", help="Tell every step, with corrections, alerts and overrides.")
    ] = False,
    unread: Annotated[
        bool, typer.Option("--unread", help="List the passes that were asked about, with their rates.")
    ] = False,
    all_passes: Annotated[
        bool, typer.Option("--all", help="With --unread, also the passes that were corrected or pushed back.")
    ] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the list as CSV; - is standard output.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the dispute report of --coup, as HTML to print."),
    ] = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """List, search, replay and export what was dealt."""
    asked = {"--shoes": shoes, "--replay": replay, "--csv": csv, "--report": report, "--coup": coup}
    asked |= {"--json": as_json, "--unread": unread, "--all": all_passes}
    asked |= zip(_NARROWING, (text is not None for text in (since, until, about, dealer)), strict=True)
    _check_options({name for name, given in asked.items() if given})
    with listing(journal, config, encoding) as records:
        span = span_in(records, since, until, about, dealer)
        if coup and not shoe:
            shoe = next(records.shoe_numbers(newest_first=True), 1)
        if shoe and not coup and not records.shoe(shoe):
            raise InputError(f"{records.path} has no shoe {shoe}. `smartshoe history --shoes` lists them.")
        if report and shoe and coup:
            page = dispute_report(records, shoe, coup)
            save_page(page, report, records.path, f"the report of shoe {shoe}, coup {coup}")
        elif unread:
            list_passes(records.path, span, shoe=shoe, everything=all_passes, as_json=as_json, csv=csv)
        elif shoes and csv:
            save_csv(export.SHOE_COLUMNS, _shoes(records, span, shoe), csv, records.path)
        elif shoes:
            none = "No shoe was in play" if str(span) else "No shoe has begun"
            _list(_shoes(records, span, shoe), as_json, span, words.SHOE_HEADINGS, words.shoe_line, none)
        elif replay:
            steps = _steps(records, span, shoe, coup)
            told = (e | {"card": records.burned_card(e)} if e["event"] == "burn" else e for e in steps)
            _list(told, as_json, span, words.STEP_HEADINGS, words.step_line, "Nothing has happened")
        elif csv:
            rows = map(_coup_row, standing_coups(records, span, shoe, coup))
            save_csv(export.COUP_COLUMNS, rows, csv, records.path)
        else:
            _list_coups(records, span, shoe, coup, as_json)


def _check_options(given: set[str]) -> None:
    for option, others in _CLASHES.items():
        for other in others:
            if {option, other} <= given:
                raise InputError(f"{option} and {other} do not go together. Leave one out.")
    if "--report" in given and "--coup" not in given:
        raise InputError("a report is about one coup: add --shoe N --coup N.")
    if "--all" in given and "--unread" not in given:
        raise InputError("--all is for the passes that --unread lists: add --unread.")


def _steps(records: JournalRecords, span: Span, shoe: int | None, coup: int | None) -> Iterable[Event]:
    if not shoe:
        return (step.event for step in within(records, span))
    events = story_of(records, shoe, coup) if coup else records.stream(shoe)
    return events if span == Span() else narrowed(records, span, events)


def _shoes(records: JournalRecords, span: Span, shoe: int | None) -> Iterator[dict[str, Any]]:
    """The whole figures of each shoe from which a card was drawn or a coup closed in the span."""
    numbers: Iterable[int] = [shoe] if shoe else records.shoe_numbers()
    if span != Span():
        dealt = (
            e for e in _steps(records, span, shoe, None) if e["event"] in ("burn", "draw", "coup", "void")
        )
        numbers = sorted({shoe_of(event) or 0 for event in dealt})
    return (figures for number in numbers if (figures := records.shoe(number, whole=True)))


def _coup_row(found: FoundCoup) -> dict[str, Any]:
    return {
        **found.coup,
        "corrected": found.ending.corrected,
        "corrected_by": ", ".join(found.ending.corrected_by),
        "rulings": " | ".join(map(words.ruling, found.rulings)),
    }


def _list_coups(
    records: JournalRecords, span: Span, shoe: int | None, coup: int | None, as_json: bool
) -> None:
    def lines(found: FoundCoup) -> str:
        line = words.coup_line(found.coup, found.ending.corrected, found.ending.corrected_by)
        return "\n".join([line, *map(words.ruling_line, found.rulings)])

    coups = standing_coups(records, span, shoe, coup)
    if as_json:
        for found in coups:
            print(json.dumps(found.as_json()))
    elif not _list(coups, False, span, words.COUP_HEADINGS, lines, "No result stands") and shoe and coup:
        print("If it was voided or left unfinished, --replay shows each step.")
        for ruling in records.rulings(shoe).get(coup, ()):
            print(words.ruling_line(ruling))


def _list(
    rows: Iterable[_Row], as_json: bool, span: Span, headings: str, line: Callable[[_Row], str], none: str
) -> bool:
    """Whether there was any row. A person is told how the times were understood."""
    empty, said = True, str(span)
    for row in rows:
        if empty and not as_json:
            print(f"{said[0].upper()}{said[1:]}:\n{headings}" if said else headings)
        print(json.dumps(row) if as_json else line(row))
        empty = False
    if empty and not as_json:
        print(f"{none} {said}".strip() + ".")
    return not empty
