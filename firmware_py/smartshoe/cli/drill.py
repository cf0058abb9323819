"""`smartshoe drill`: the drills, in the terminal."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from smartshoe.cli.options import ConfigOption, JsonOption
from smartshoe.config import load_config
from smartshoe.config.school import GUEST
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json
from smartshoe.school import terminal
from smartshoe.school.drills import DRILLS, MIXED, MIXED_LESSON, MOST_ROUNDS, MOST_SEED
from smartshoe.school.records import UNSAVED, SchoolRecords, clean_name
from smartshoe.school.sitting import Request, Sitting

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
        records: RecordsOption = None,
        config: ConfigOption = None,
        json: JsonOption = False,
    ) -> None:
        settings = load_config(config)
        who = clean_name(settings.school.trainee if trainee is None else trainee)
        with _records_for(who, records or settings.school.records) as kept:
            request = Request(name, who, count, every, seed, exam)
            sitting = Sitting(request, settings.rules(), settings.school, kept)
            warning = sitting.note()
            if json:
                if warning:
                    print(warning, file=sys.stderr)
                terminal.run(sitting, terminal.typed_lines(), print_json)
            else:
                screen = terminal.Screen()
                screen.open(sitting.opening(), warning)
                terminal.run(sitting, terminal.typed_lines(), screen)

    return sit


for _name, _about in ({name: drill.about for name, drill in DRILLS.items()} | {MIXED: MIXED_LESSON}).items():
    command.command(_name, help=_about)(_drill(_name))
