"""`smartshoe school enrol`, `rename`, `merge` and `delete`: who has a record."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.drill import RecordsOption
from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.config import load_config
from smartshoe.config.school import SchoolSettings
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.school.class_list import read_class_list
from smartshoe.school.records import SchoolRecords
from smartshoe.school.roll import Person
from smartshoe.school.standing import chosen

Names = Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Trainees; quote a full name.")]
ClassOption = Annotated[str | None, typer.Option("--class", metavar="NAME", help="Only this class.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def open_records(school: SchoolSettings, records: Path | None, only_reading: bool = False) -> SchoolRecords:
    """A mistyped name must not pass for an empty school."""
    if (path := records or school.records) and not path.exists():
        raise InputError(f"there are no records in {path}. Check the name, or enrol a class there first.")
    return SchoolRecords(path, only_reading=only_reading)


def _confirm(question: str, undone: str) -> None:
    print(f"{question} Type yes: ", end="", file=sys.stderr, flush=True)
    if not sys.stdin or sys.stdin.readline(100).strip().casefold() not in ("y", "yes"):
        raise InputError(f"nothing was {undone}. Answer yes, or give --yes.")


def _described(person: Person) -> str:
    return " · ".join(filter(None, (person.name, person.number, person.group)))


def _as_json(person: Person) -> dict[str, object]:
    return {"name": person.label, "id": person.number, "class": person.group}


def enrol(
    file: Annotated[Path, typer.Argument(help="A class list: .xlsx, CSV, or a name on each line.")],
    group: Annotated[
        str | None, typer.Option("--class", metavar="NAME", help="Put them all in this class.")
    ] = None,
    moved: Annotated[
        bool, typer.Option("--moved", help="Those whose names are in another class have moved from it.")
    ] = False,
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
        enrolled = kept.enrol(trainees, moved)
    for row, (person, new, like) in zip(trainees, enrolled, strict=True):
        print_json(_as_json(person) | {"new": new}) if json else print(" ", _described(person))
        if person.was_called(row.name):
            notes.append(
                f"{row.name} is taken to be {person.label}, who once had that name. If they are two people, "
                "list both."
            )
        if like:
            notes.append(
                f"{person.label} has a new record, beside that of {_described(like)}. "
                f'If they are one person: smartshoe school merge "{like.label}" "{person.label}"'
            )
    if not json:
        newcomers = sum(each.new for each in enrolled)
        print(f"Enrolled {newcomers}; {len(enrolled) - newcomers} already known.")
    for note in notes:
        print(note, file=sys.stderr if json else sys.stdout)


def rename(
    trainee: Annotated[str, typer.Argument(metavar="NAME", help="The trainee; quote a full name.")],
    name: Annotated[str | None, typer.Argument(metavar="NEW_NAME")] = None,
    number: Annotated[str | None, typer.Option("--id", metavar="ID", help="The new ID.")] = None,
    group: Annotated[str | None, typer.Option("--class", metavar="NAME", help="The new class.")] = None,
    records: RecordsOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Change a trainee's name, ID or class. The record stays, and the old name still finds it."""
    if (name, number, group) == (None, None, None):
        raise InputError("say what changes: give a new name, --id or --class.")
    with open_records(load_config(config, encoding).school, records) as kept:
        person = kept.rename(trainee, name, number, group)
    print_json({"event": "renamed"} | _as_json(person)) if json else print(f"Now {_described(person)}.")


def merge(
    trainee: Annotated[str, typer.Argument(metavar="NAME", help="The record that ends.")],
    into: Annotated[
        str, typer.Argument(metavar="INTO", help="The record that stays, and takes its sittings.")
    ],
    yes: YesOption = False,
    records: RecordsOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Join two records of one person, for good."""
    with open_records(load_config(config, encoding).school, records) as kept:
        gone, stays = (_described(kept.roll().get(name)) for name in (trainee, into))
        if not yes:
            _confirm(f"Give all the sittings of {gone} to {stays}, for good?", "merged")
        person = kept.merge(trainee, into)
    if json:
        print_json({"event": "merged"} | _as_json(person))
    else:
        print(f"Merged into {_described(person)}.")


def delete(
    names: Names = None,
    group: ClassOption = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every trainee.")] = False,
    yes: YesOption = False,
    records: RecordsOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Delete trainees and all their answers, for good."""
    if everyone == bool(names or group):
        raise InputError("say whom to delete: give names or --class, or else --all.")
    with open_records(load_config(config, encoding).school, records) as kept:
        people = chosen(kept, names or (), group)
        labels = [person.label for person in people]
        who = ", ".join(labels[:10]) + (f" and {len(labels) - 10} more" if labels[10:] else "")
        if people and not yes:
            _confirm(f"Delete {who} for good?", "deleted")
        kept.delete(people)
    print_json({"event": "deleted", "names": labels}) if json else print(f"Deleted {who or 'nobody'}.")
