"""Where typed words come from: a file, a pipe, or a croupier at the terminal."""

import ctypes
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from smartshoe.errors import InputError
from smartshoe.inputs import typed
from smartshoe.outputs.terminal import progress
from smartshoe.outputs.terminal.dashboard import Dashboard
from smartshoe.storage.decoding import Decoded, assumed_note, decode_arriving
from smartshoe.storage.files import read_decoded
from smartshoe.table.inputs import ChangeDealer, Drawn, Input, Ruling
from smartshoe.table.ports import SessionPort
from smartshoe.table.staff import is_printable

MOST_BYTES = 32_000_000  # two million coups
_PIECE = 65_536
_PROMPT = "Type a card or an action (help, quit) > "


def from_file(path: Path, training: bool, encoding: str | None = None) -> Iterator[Input]:
    """A file is checked whole first, so a bad word deals nothing. A named pipe is acted on as it arrives."""
    if path.is_fifo() or path.is_char_device():
        return _from_pipe(path, training, encoding)
    text, assumed = read_decoded(path, MOST_BYTES, encoding)

    def inputs() -> Iterator[Input]:
        return typed.parse(
            (text[at : at + _PIECE] for at in range(0, len(text), _PIECE)), str(path), training
        )

    _show_assumed(str(path), inputs(), assumed, progress.say)
    return inputs()


def from_standard_input(training: bool, encoding: str | None = None) -> Iterator[Input]:
    return _from_stream(sys.stdin.fileno(), "standard input", training, encoding)


def from_croupier(
    session: SessionPort, dashboard: Dashboard | None, training: bool, encoding: str | None = None
) -> Iterator[Input]:
    """A person's lines. A slip is pointed out, and nothing on its line is taken."""
    say = dashboard.say if dashboard else lambda text: print(text, file=sys.stderr)
    for line, assumed in (
        _edited_lines(dashboard, encoding) if dashboard and sys.stdin.isatty() else lines(encoding)
    ):
        if line.strip().lower() in ("quit", "exit"):
            return
        if line.strip().lower() == "help":
            say(typed.HELP + ("\nstand, player, banker, tie: your decisions" if training else ""))
            continue
        try:
            inputs = [typed.parse_word(word, training) for _, word in typed.words([line])]
        except InputError as error:
            say(f"Not taken: {error}.")
            continue
        _show_assumed("standard input", inputs, assumed, say)
        match inputs:
            # Typed at CARD NOT READ, a card is more likely the answer than a new draw; ask rather than guess.
            case [Drawn(card)] if card and any(alert.kind == "unreadable" for alert in session.view.alerts):
                say("Not taken: to name the unread card, put key: before it. Then deal on.")
            case _:
                yield from inputs


@contextmanager
def unechoed() -> Iterator[None]:
    """Take keys one at a time, so that the dashboard can be redrawn while a line is being typed."""
    with _single_keys() if sys.stdin.isatty() else nullcontext():
        yield


if sys.platform == "win32":

    @contextmanager
    def _single_keys() -> Iterator[None]:
        import msvcrt

        kernel, saved = ctypes.windll.kernel32, ctypes.c_uint32()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        line_input, echo_input = 0x2, 0x4
        # NUL passes for a terminal too. There these calls fail, and change nothing.
        kernel.GetConsoleMode(console, ctypes.byref(saved))
        kernel.SetConsoleMode(console, saved.value & ~(line_input | echo_input))
        try:
            yield
        finally:
            kernel.SetConsoleMode(console, saved)

else:

    @contextmanager
    def _single_keys() -> Iterator[None]:
        import termios
        import tty

        saved = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        try:
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSANOW, saved)


def _show_assumed(source: str, inputs: Iterable[Input], assumed: bool, say: Callable[[str], None]) -> None:
    """Go through all the inputs, and show what an assumed code page made of their names and notes."""
    texts = (
        each.name if isinstance(each, ChangeDealer) else each.text
        for each in inputs
        if isinstance(each, ChangeDealer | Ruling) and assumed
    )
    for note in assumed_note(source, texts):
        say(note)


def _from_pipe(path: Path, training: bool, encoding: str | None) -> Iterator[Input]:
    with path.open("rb", buffering=0) as pipe:
        yield from _from_stream(pipe.fileno(), str(path), training, encoding)


def _from_stream(descriptor: int, source: str, training: bool, encoding: str | None) -> Iterator[Input]:
    assumed = False

    def pieces() -> Iterator[str]:
        nonlocal assumed
        for piece in _arriving(descriptor, encoding):
            assumed = piece.assumed
            yield piece.text

    for each in typed.parse(pieces(), source, training):
        if assumed:
            _show_assumed(source, [each], assumed, progress.say)
        yield each


def _arriving(descriptor: int, encoding: str | None) -> Iterator[Decoded]:
    return decode_arriving(iter(partial(os.read, descriptor, _PIECE), b""), encoding)


def lines(encoding: str | None) -> Iterator[Decoded]:
    """Each line of standard input as soon as it ends. One that never does is cut short."""
    pending, assumed, after_return = "", False, False
    for piece, assumed in _arriving(sys.stdin.fileno(), encoding) if sys.stdin else ():
        text = piece.removeprefix("\n") if after_return else piece
        after_return = piece.endswith("\r") if piece else after_return
        *whole, pending = re.split(r"\r\0*\n|[\r\n]", pending[:_PIECE] + text)
        yield from (Decoded(line, assumed) for line in whole)
    if pending.strip("\0"):
        yield Decoded(pending, assumed)


def _edited_lines(dashboard: Dashboard, encoding: str | None) -> Iterator[Decoded]:
    line = ""
    dashboard.footer(_PROMPT)
    for piece, assumed in _arriving(sys.stdin.fileno(), encoding):
        for key in "" if piece.startswith("\x1b") else piece:  # arrow keys and the like do nothing
            if key in "\r\n":
                yield Decoded(line, assumed)
                line = ""
            elif key in "\x04\x1a" and not line:  # Ctrl-D, or Ctrl-Z on Windows
                return
            elif key in "\b\x7f\x15":
                line = "" if key == "\x15" else line[:-1]
            elif is_printable(key) or key == "\t":
                line += key.expandtabs(1)
        dashboard.footer(_PROMPT + line[-200:])
