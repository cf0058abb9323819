"""The `smartshoe` command."""

import errno
import io
import os
import sys
from importlib import import_module
from pathlib import Path

import typer

from smartshoe.errors import InputError
from smartshoe_hardware.errors import DeviceError
from smartshoe_vision.errors import VisionError

# Each name is a module of this package whose `command` is a function or a Typer group.
COMMANDS = (
    *(
        "demo",
        "run",
        "pay",
        "odds",
        "history",
        "report",
        "verify",
        "backup",
        "restore",
        "support",
        "hall",
        "drill",
        "school",
    ),
    *("read", "calibrate", "learn-deck", "evaluate", "bench"),
    *("setup", "doctor", "config", "pin", "key", "keymap"),
)


def _print_version(asked: bool) -> None:
    if not asked:
        return
    from smartshoe import build
    from smartshoe.config import load_config

    try:
        parts = build.of_table(load_config(None).reader, live=True)
    except (InputError, OSError) as error:  # the version is wanted most when something is wrong
        print(f"smartshoe: the calibration and the deck are left out: {error}", file=sys.stderr)
        parts = build.of_program()
    for name, value in parts.items():
        print(f"smartshoe {value}" if name == "version" else f"{name:<12}{value}")
    raise typer.Exit


def _build(wanted: str) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )

    @app.callback()
    def smartshoe(
        version: bool = typer.Option(
            False,
            "--version",
            callback=_print_version,
            help="Print the version and its parts' hashes.",
        ),
    ) -> None:
        """A baccarat shoe that reads ordinary cards. Start with: smartshoe demo"""

    # Loading only the command asked for spares most of them OpenCV's start-up.
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        command = import_module(f"{__name__}.{name.replace('-', '_')}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, short_help=command.__doc__.partition("\n")[0])(command)
    return app


def _reader_left(error: Exception) -> bool:
    """As `head` does. Windows calls a write to such a pipe an invalid argument."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and invalid)


def _use_plain_streams() -> None:
    """Windows gives a pipe or a file a code page that lacks many names, and would end a CSV row CR CR LF."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            newline = None if stream is sys.stdin else "\n"
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline=newline)


def _ready_streams() -> None:
    """A result must not vanish into a closed standard output, or be lost for a name that it cannot encode."""
    # A file that is opened later must not take the place of a closed stream.
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w", errors="replace")  # noqa: SIM115
    if sys.stdout is None:
        raise InputError(f"standard output is closed. To throw the output away, send it to {os.devnull}.")
    if sys.platform == "win32":
        _use_plain_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:  # Python's own last flush would fail too, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _reader_left(error):
            raise
        raise InputError(f"cannot write to standard output: {error.strerror}. Send it elsewhere.") from error


def main() -> None:
    try:
        _ready_streams()
        try:
            _build(sys.argv[1] if len(sys.argv) > 1 else "")(prog_name="smartshoe")
        finally:
            _flush()
    except (InputError, VisionError, DeviceError, OSError) as error:
        if _reader_left(error):
            sys.exit(1)  # quietly, as Typer does when it is the first to see it
        print(f"smartshoe: {error}", file=sys.stderr)
        sys.exit(2)
