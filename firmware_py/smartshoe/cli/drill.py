"""`smartshoe drill`: the drills, in the terminal."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption, ResumeOption
from smartshoe.config import load_config
from smartshoe.config.school import GUEST
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.school import explain, terminal
from smartshoe.school.drills import DRILLS, MIXED, MIXED_LESSON, MOST_ROUNDS, MOST_SEED
from smartshoe.school.names import clean_name
from smartshoe.school.records import SchoolRecords
from smartshoe.school.signing_in import sign_in
from smartshoe.school.sitting import Request, Sitting
from smartshoe.school.store import UNSAVED

RecordsOption = Annotated[
    Path | None,
    typer.Option("--records", metavar="FILE", help="The trainees' records, if not the usual file."),
]

command = typer.Typer(no_args_is_help=True, help="Practise a dealer's decisions, with no cards needed.")


def _records_for(trainee: str, path: Path | None) -> SchoolRecords:
    """A guest who named no file may practise where nothing can be saved."""
    try:
        return SchoolRecords(path)
    except InputError as error:
        if trainee != GUEST or path:
            raise
        print(f"smartshoe: no answers will be kept: {error}", file=sys.stderr)
        return SchoolRecords(UNSAVED)


def _drill(name: str) -> Callable[..., None]:
    def sit(
        trainee: Annotated[
            str | None, typer.Option(metavar="NAME", help="Whose record the answers go into.")
        ] = None,
        every: Annotated[
            bool, typer.Option("--all", help="Ask every case once.", hidden=name == MIXED)
        ] = False,
        count: Annotated[
            int | None,
            typer.Option(metavar="N", min=1, max=MOST_ROUNDS, help="How many to ask.", hidden=name == MIXED),
        ] = None,
        exam: Annotated[
            bool,
            typer.Option(
                "--exam", help="Mark nothing until the end, then pass or fail.", hidden=name == MIXED
            ),
        ] = False,
        seed: Annotated[
            int | None,
            typer.Option(
                metavar="N", min=0, max=MOST_SEED, help="The same seed gives everyone the same questions."
            ),
        ] = None,
        resume: ResumeOption = False,
        records: RecordsOption = None,
        config: ConfigOption = None,
        encoding: EncodingOption = None,
        json: JsonOption = False,
    ) -> None:
        settings = load_config(config, encoding)
        rules, school = settings.rules(), settings.school
        who = clean_name(school.trainee if trainee is None else trainee)
        with _records_for(who, records or school.records) as kept:
            who, resume = sign_in(kept, who, name, exam or name == MIXED, resume)
            if not resume:
                sitting = Sitting(Request(name, who, count, every, seed, exam), rules, school, kept)
            elif attempt := kept.interrupted(who, name):
                sitting = Sitting.resume(attempt, rules, school, kept)
                sitting.take_over()
            else:
                raise InputError(f"{who} has no such exam to resume. Leave out --resume to start one.")
            warning = explain.GUESTS_EXAM if sitting.exam and who == GUEST else sitting.note()
            screen = None if json else terminal.Screen()
            if screen:
                screen.open(sitting.opening(), warning)
            elif warning:
                print(warning, file=sys.stderr)
            terminal.run(sitting, terminal.typed_lines(encoding), screen or print_json)
            if sitting.exam and not sitting.done and kept.interrupted(who, name):
                print("To go on with this exam, give the same command with --resume.", file=sys.stderr)

    return sit


for _name, _about in ({name: drill.about for name, drill in DRILLS.items()} | {MIXED: MIXED_LESSON}).items():
    command.command(_name, help=_about)(_drill(_name))
