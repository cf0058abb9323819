"""`smartshoe school`: the instructor's commands."""

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from smartshoe.cli.drill import RecordsOption
from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption, LogOption
from smartshoe.config import load_config
from smartshoe.config.school import GUEST, SchoolSettings
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.school import export, odds_lesson, printing
from smartshoe.school.class_list import read_class_list
from smartshoe.school.drills import MOST_SEED
from smartshoe.school.records import SchoolRecords, Trainee
from smartshoe.school.standing import Standing
from smartshoe.storage.files import write_atomically

command = typer.Typer(
    no_args_is_help=True, help="Run a dealer school: class lists, reports and the drill pages."
)

Names = Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Trainees; quote a full name.")]
ClassOption = Annotated[str | None, typer.Option("--class", metavar="NAME", help="Only this class.")]
OutOption = Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The file to write.")]


def _open(config: Path | None, records: Path | None) -> tuple[SchoolSettings, SchoolRecords]:
    """For reading: a mistyped name must not pass for an empty school."""
    school = load_config(config).school
    if (path := records or school.records) and not path.exists():
        raise InputError(f"there are no records in {path}. Check the name, or enrol a class there first.")
    return school, SchoolRecords(path)


def _choose(records: SchoolRecords, names: Sequence[str] | None, group: str | None) -> list[Trainee]:
    everyone, chosen = records.trainees(), []
    for name in names or ():
        if not (trainee := records.find(name)):
            like = get_close_matches(name, [each.name for each in everyone], n=1, cutoff=0.5)
            advice = f'Did you mean "{like[0]}"?' if like else "See the names with: smartshoe school list"
            raise InputError(f"there is no trainee {name!r}. {advice}")
        chosen.append(trainee)
    chosen = list(dict.fromkeys(chosen)) or everyone
    if group is not None and not (
        chosen := [t for t in chosen if t.group.casefold() == group.strip().casefold()]
    ):
        raise InputError(f"nobody {'named ' * bool(names)}is in class {group!r}. See: smartshoe school list")
    return chosen


def _standings(
    config: Path | None, records: Path | None, names: Sequence[str] | None, group: str | None
) -> list[Standing]:
    school, kept = _open(config, records)
    with kept:
        chosen = [trainee for trainee in _choose(kept, names, group) if names or trainee.name != GUEST]
        return [Standing(trainee, kept.sittings(trainee.name), school) for trainee in chosen]


def _need_some(standings: list[Standing]) -> list[Standing]:
    if not standings:
        raise InputError("there are no trainees yet. Enrol a class, or give a drill --trainee NAME.")
    return standings


def _save(path: Path, suffix: str, data: bytes, advice: str, json: bool) -> None:
    if path.suffix.lower() != suffix:
        raise InputError(f"{path} does not end in {suffix}, which is what this writes. Give it such a name.")
    write_atomically(path, data)
    print_json({"event": "written", "file": str(path)}) if json else print(f"Wrote {path}. {advice}")


@command.command()
def enrol(
    file: Annotated[Path, typer.Argument(help="A class list: .xlsx, CSV, or a name on each line.")],
    group: Annotated[
        str | None, typer.Option("--class", metavar="NAME", help="Put them all in this class.")
    ] = None,
    records: RecordsOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Add the trainees on a class list. Those already enrolled keep their records."""
    trainees, notes = read_class_list(file, encoding)
    if group:
        trainees = [trainee._replace(group=" ".join(group.split())) for trainee in trainees]
    with SchoolRecords(records or load_config(config, encoding).school.records) as kept:
        known = [kept.find(trainee.name) for trainee in trainees]
        for trainee, old in zip(trainees, known, strict=True):
            if old and old.number and trainee.number and old.number.lstrip("0") != trainee.number.lstrip("0"):
                raise InputError(
                    f"{old.name} is enrolled with the ID {old.number}, but {file} says {trainee.number}. "
                    "If they are two people, add an initial to the newcomer's name."
                )
        kept.enrol(trainees)
    for trainee, old in zip(trainees, known, strict=True):
        if json:
            print_json({"name": trainee.name, "id": trainee.number, "class": trainee.group, "new": not old})
        else:
            print(" ", " · ".join(filter(None, trainee)))
    if not json:
        print(f"Enrolled {known.count(None)}; {len(known) - known.count(None)} already known.")
    for note in notes:
        print(note, file=sys.stderr if json else sys.stdout)


@command.command("list")
def list_(
    names: Names = None,
    group: ClassOption = None,
    records: RecordsOption = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Show how each trainee stands."""
    standings = _standings(config, records, names, group)
    if json:
        for standing in standings:
            print_json(standing.as_json())
        return
    if not standings:
        print("There are no trainees yet. Start with: smartshoe school enrol FILE")
        return
    table = Table("Trainee", "Class", "Answers", "Result", "Still to pass", box=None, title="Training")
    for standing in standings:
        owed = [topic for topic in standing.school.required if standing.topics[topic].result != "pass"]
        trainee, answers = standing.trainee, len(standing.marks)
        table.add_row(
            trainee.name,
            trainee.group,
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
    json: JsonOption = False,
) -> None:
    """Write a report to print: a page for the class and one for each trainee."""
    standings, settings = _need_some(_standings(config, records, names, group)), load_config(config)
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
    json: JsonOption = False,
) -> None:
    """Write the results as CSV, a row for each trainee."""
    standings = _need_some(_standings(config, records, names, group))
    data = export.as_csv((export.sitting_rows if sittings else export.trainee_rows)(standings))
    if str(out) != "-":
        _save(out, ".csv", data, "Open it in a spreadsheet.", json)
    elif json:
        raise InputError("CSV cannot share standard output with --json. Use: smartshoe school list --json")
    else:
        sys.stdout.buffer.write(data)


@command.command()
def delete(
    names: Names = None,
    group: ClassOption = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every trainee.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    records: RecordsOption = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Delete trainees and all their answers, for good."""
    if everyone == bool(names or group):
        raise InputError("say whom to delete: give names or --class, or else --all.")
    with _open(config, records)[1] as kept:
        chosen = [trainee.name for trainee in _choose(kept, names, group)]
        who = ", ".join(chosen[:10]) + (f" and {len(chosen) - 10} more" if chosen[10:] else "")
        if chosen and not yes:
            print(f"Delete {who} for good? Type yes: ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline(100).strip().casefold() not in ("y", "yes"):
                raise InputError("nothing was deleted. Answer yes, or give --yes.")
        kept.delete(chosen)
    print_json({"event": "deleted", "names": chosen}) if json else print(f"Deleted {who or 'nobody'}.")


@command.command()
def chart(
    out: OutOption = Path("third-card-chart.html"), config: ConfigOption = None, json: JsonOption = False
) -> None:
    """Write the third-card chart, to print."""
    page = printing.chart(load_config(config).rules().language)
    _save(out, ".html", page.encode(), "Open it in a browser to print it.", json)


@command.command()
def odds(
    coups: Annotated[
        int, typer.Option(metavar="N", min=1, max=odds_lesson.MOST_COUPS, help="How many to simulate.")
    ] = 100_000,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, max=MOST_SEED, help="Repeat a run.")] = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Show the exact odds, why Banker pays commission, and a simulated run that closes in on them."""
    rules = load_config(config).rules()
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
    json: JsonOption = False,
) -> None:
    """Serve the drills, the odds and the chart as web pages."""
    from smartshoe.runtime.log import logging_to
    from smartshoe.school.pages import serve_drills  # the other commands are spared aiohttp's start-up

    settings = load_config(config)
    with (
        logging_to(log, "school serve"),
        SchoolRecords(records or settings.school.records) as kept,
        serve_drills(web, settings.pages, settings.rules(), settings.school, kept) as server,
        suppress(KeyboardInterrupt),
    ):
        url = f"{server.url}/school"
        if json:
            print_json({"event": "serving", "url": url})
        else:
            print(f"Training pages: {url}\nCtrl-C stops them.", flush=True)
        while True:
            time.sleep(3600)
