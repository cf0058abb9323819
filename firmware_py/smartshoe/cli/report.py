"""smartshoe report"""

import json
from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.journals import JournalOption, listing
from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.cli.saving import save_csv, save_page
from smartshoe.cli.span_options import AboutOption, DealerOption, SinceOption, UntilOption
from smartshoe.errors import InputError
from smartshoe.game.amounts import plain
from smartshoe.history.shift import COLUMNS, Shift, shift_span
from smartshoe.history.shift_page import shift_page
from smartshoe.history.shift_text import shift_lines
from smartshoe.history.spans import span_in
from smartshoe.history.words import printable


def command(
    journal: JournalOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    about: AboutOption = None,
    dealer: DealerOption = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it as one page to print; - is standard output.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it as CSV.")] = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Report a shift: its pace, results, stops, errors, overrides and money.

    With no --since, it covers 24 hours: up to --until, or to the journal's last entry.
    """
    if as_json and (html or csv):
        raise InputError(f"--json and {'--html' if html else '--csv'} do not go together. Leave one out.")
    if html and csv and (html == csv or "-" in (str(html), str(csv))):
        raise InputError("with both --html and --csv, name a file for each.")
    with listing(journal, config, encoding) as records:
        shift = Shift(records, shift_span(records, span_in(records, since, until, about, dealer)))
        if html:
            save_page(shift_page(shift), html, records.path, "the shift report")
        if csv:
            save_csv(COLUMNS, shift.rows(), csv, records.path)
        if as_json:
            print(json.dumps(shift.as_dict(), default=plain))
        elif not (html or csv):
            print("\n".join(map(printable, shift_lines(shift))))
