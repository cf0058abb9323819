"""`smartshoe school`: the instructor's commands."""

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from smartshoe.cli import school_roll
from smartshoe.cli.drill import RecordsOption
from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption, LogOption
from smartshoe.cli.school_roll import ClassOption, Names, open_records
from smartshoe.config import load_config
from smartshoe.config.school import SchoolSettings
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.school import export, odds_lesson, printing
from smartshoe.school.drills import MOST_SEED
from smartshoe.school.records import SchoolRecords
from smartshoe.school.standing import Standing, standings_of
from smartshoe.storage.files import write_atomically

command = typer.Typer(
    no_args_is_help=True, help="Run a dealer school: class lists, reports and the drill pages."
)

for _each in (school_roll.enrol, school_roll.rename, school_roll.merge, school_roll.delete):
    command.command()(_each)

OutOption = Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The file to write.")]


def _standings(
    school: SchoolSettings, records: Path | None, names: Sequence[str] | None, group: str | None
) -> list[Standing]:
    with open_records(school, records, only_reading=True) as kept:
        return standings_of(kept, school, names or (), group)


def _need_some(standings: list[Standing]) -> list[Standing]:
    if not standings:
        raise InputError("there are no trainees yet. Enrol a class, or give a drill --trainee NAME.")
    return standings


def _save(path: Path, suffix: str, data: bytes, advice: str, json: bool) -> None:
    if path.suffix.lower() != suffix:
        raise InputError(f"{path} does not end in {suffix}, which is what this writes. Give it such a name.")
    write_atomically(path, data)
    print_json({"event": "written", "file": str(path)}) if json else print(f"Wrote {path}. {advice}")


@command.command("list")
def list_(
    names: Names = None,
    group: ClassOption = None,
    records: RecordsOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Show how each trainee stands."""
    standings = _standings(load_config(config, encoding).school, records, names, group)
    if json:
        for standing in standings:
            print_json(standing.as_json())
        return
    if not standings:
        print("There are no trainees yet. Start with: smartshoe school enrol FILE")
        return
    table = Table(
        "Trainee", "Class", "Latest exam", "Answers", "Topics", "Still to pass", box=None, title="Training"
    )
    for standing in standings:
        owed = [topic for topic in standing.school.required if standing.topics[topic].result != "pass"]
        trainee, answers = standing.trainee, len(standing.marks)
        table.add_row(
            trainee.name,
            trainee.group,
            standing.exams[-1].verdict if standing.exams else "",
            str(answers),
            standing.result,
            ", ".join(owed) if answers else "everything",
        )
    Console(markup=False, emoji=False, highlight=False).print(table)


@command.command()
def report(
    names: Names = None,
    group: ClassOption = None,
    out: OutOption = Path("training-report.html"),
    records: RecordsOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Write a report to print: a page for the class and one for each trainee."""
    settings = load_config(config, encoding)
    standings = _need_some(_standings(settings.school, records, names, group))
    page = printing.report(standings, settings.school, settings.rules().language, time.time())
    _save(out, ".html", page.encode(), "Open it in a browser to read or print it.", json)


@command.command("export")
def export_(
    names: Names = None,
    group: ClassOption = None,
    sittings: Annotated[bool, typer.Option("--sittings", help="A row for each drill or exam taken.")] = False,
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="FILE", help="The file to write; - is standard output.")
    ] = Path("training-results.csv"),
    records: RecordsOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Write the results as CSV, a row for each trainee."""
    standings = _need_some(_standings(load_config(config, encoding).school, records, names, group))
    data = export.as_csv((export.sitting_rows if sittings else export.trainee_rows)(standings))
    if str(out) != "-":
        _save(out, ".csv", data, "Open it in a spreadsheet.", json)
    elif json:
        raise InputError("CSV cannot share standard output with --json. Use: smartshoe school list --json")
    else:
        sys.stdout.buffer.write(data)


@command.command()
def chart(
    out: OutOption = Path("third-card-chart.html"),
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Write the third-card chart, to print."""
    page = printing.chart(load_config(config, encoding).rules().language)
    _save(out, ".html", page.encode(), "Open it in a browser to print it.", json)


@command.command()
def odds(
    coups: Annotated[
        int, typer.Option(metavar="N", min=1, max=odds_lesson.MOST_COUPS, help="How many to simulate.")
    ] = 100_000,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, max=MOST_SEED, help="Repeat a run.")] = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Show the exact odds, why Banker pays commission, and a simulated run that closes in on them."""
    rules = load_config(config, encoding).rules()
    exact, run = odds_lesson.exact(rules), odds_lesson.simulate(rules.decks, coups, seed)
    if json:
        print_json(exact)
        for line in run:
            print_json(line)
        return

    def row(label: str, percent: dict[str, float], last: str = "") -> None:
        print(f"{label:>16}", *(f"{percent[side]:9.2f}%" for side in exact["names"]), last, flush=True)

    console = Console(markup=False, highlight=False)
    console.print(f"Training: the odds with {rules.decks} decks", *exact["why"], "", sep="\n\n")
    print(
        f"{'Simulated coups':>16}",
        *(f"{name:>10}" for name in exact["names"].values()),
        "  By luck, 19 runs in 20 are",
    )
    for line in run:
        row(f"{line['coups']:,}", line["percent"], f"  within {line['margin']:.2f} of exact")
    row("Exact", exact["percent"])


@command.command()
def serve(
    web: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Where to listen; 0.0.0.0:8080 for the whole class."),
    ] = None,
    records: RecordsOption = None,
    log: LogOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Serve the drills, the odds, the chart and the instructor's page."""
    from smartshoe.runtime.log import logging_to
    from smartshoe.school.pages import serve_drills  # the other commands are spared aiohttp's start-up
    from smartshoe.web.pin_codes import PinCodes

    settings = load_config(config, encoding)
    pin_codes = PinCodes(settings.pin_file)
    with (
        logging_to(log, "school serve"),
        SchoolRecords(records or settings.school.records) as kept,
        serve_drills(web, settings.pages, settings.rules(), settings.school, kept, pin_codes) as server,
        suppress(KeyboardInterrupt),
    ):
        url = f"{server.url}/school"
        if json:
            print_json({"event": "serving", "url": url})
        else:
            print(
                f"Training pages: {url}\nFor the instructor: {url}/instructor\nCtrl-C stops them.", flush=True
            )
        while True:
            time.sleep(3600)
