"""The serial and LED displays, as outputs of the table."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from smartshoe.config.displays import DisplaySpec
from smartshoe.outputs import display_text
from smartshoe.table.events import Event
from smartshoe.table.inputs import Fault
from smartshoe.table.view import View
from smartshoe_hardware.displays import characters, matrix
from smartshoe_hardware.displays.serial_link import LineSettings, Link, SerialLink
from smartshoe_hardware.displays.writer import DisplayWriter, WritePolicy
from smartshoe_hardware.errors import DeviceError

REPLAY_BACKLOG = 20_000  # frames: under 2 MB
_BATCH = 512
# A `text` reader may be a program, to which a repeat would be a second result. A sign blinks when rewritten.
_REDRAW = {"text": None, "alpha": 30.0}


def open_link(spec: DisplaySpec) -> Link:
    if spec.kind == "max7219":
        return matrix.MatrixLink(spec.port, _chain(spec))
    settings, greeting = spec.settings, b""
    if spec.kind == "alpha":
        greeting = characters.ALPHA_GREETING
    elif spec.kind != "feed":
        greeting = characters.TWO_LINES[spec.kind].greeting
    return SerialLink(spec.port, LineSettings(settings.baud, settings.framing, settings.settle), greeting)


def _chain(spec: DisplaySpec) -> matrix.Chain:
    settings = spec.settings
    return matrix.Chain(
        settings.modules, settings.turn, settings.reverse, settings.brightness, settings.upside_down
    )


def render(spec: DisplaySpec, view: View, events: Sequence[Event] = (), echo: Sequence[str] = ()) -> bytes:
    """The bytes for a view. `echo` is what the number pad has to say, longest wording first."""
    language = spec.settings.language or view.language
    if spec.kind == "max7219":
        return matrix.frame(echo or display_text.wordings(view, language), _chain(spec))
    display = characters.TWO_LINES.get(spec.kind)
    if language == "zh" and (display is None or display.ascii_only or spec.settings.encoding == "ascii"):
        language = "en"
    if display is None:
        if echo:
            return characters.alpha(_fitting(echo, characters.SIGN_COLUMNS), "amber")
        return characters.alpha(*display_text.sign(view, language), flash=view.stopped)
    top, bottom = display_text.two_lines(view, events, language)
    return display.frame(top, _fitting(echo, characters.COLUMNS) if echo else bottom, spec.settings.encoding)


def _blank(spec: DisplaySpec) -> bytes:
    if spec.kind == "max7219":
        return bytes(8 * spec.settings.modules)
    if spec.kind == "alpha":
        return characters.alpha(" ", "amber")
    return characters.TWO_LINES[spec.kind].frame("", "")


def _fitting(wordings: Sequence[str], columns: int) -> str:
    return next((text for text in wordings if len(text) <= columns), wordings[-1])


def _policy(spec: DisplaySpec, live: bool) -> WritePolicy:
    policy = WritePolicy(redraw=_REDRAW.get(spec.kind, 2.0))
    if spec.kind == "max7219":
        return policy
    # A write may wait behind its own batch and the 256 bytes that the kernel holds.
    stall = 1 + spec.settings.settle + (256 + (0 if live else _BATCH)) * 12 / spec.settings.baud
    if live:
        return replace(policy, stall=stall)
    return replace(policy, stall=stall, backlog=REPLAY_BACKLOG, every_frame=True, batch=_BATCH)


class Display:
    """At a live table it keeps to the present; from files it delivers every frame."""

    def __init__(self, spec: DisplaySpec, link: Link, report: Callable[[Fault], None], live: bool) -> None:
        self._spec, self._report = spec, report
        self.name = spec.name
        self._view: View | None = None
        self._echo: Sequence[str] = ()
        self._echoed: Sequence[str] = ()
        self._shown = b""
        self._writer = DisplayWriter(spec.port, link, self._tell, _policy(spec, live))

    def show(self, view: View, events: Sequence[Event]) -> None:
        self._view = view
        self._draw(events)

    def echo(self, wordings: Sequence[str]) -> None:
        """Any thread may call it. The next poll draws it."""
        self._echo = wordings

    def poll(self, now: float) -> None:
        if self._echo != self._echoed:
            self._draw(())
        self._writer.poll()

    def blank(self) -> None:
        self._view, self._shown = None, _blank(self._spec)
        self._writer.replace(self._shown)
        self._writer.poll()

    def close(self) -> None:
        self._writer.close()

    def _draw(self, events: Sequence[Event]) -> None:
        self._echoed = self._echo
        if self._view is not None:
            frame = render(self._spec, self._view, events, self._echoed)
            if frame != self._shown:
                self._shown = frame
                self._writer.put(frame)

    def _tell(self, problem: str | None) -> None:
        self._report(Fault("display", self._spec.name, problem or "", active=problem is not None))


def try_display(spec: DisplaySpec, seconds: float = 2.0) -> None:
    """Show DISPLAY TEST, or TEST, and raise DeviceError if it cannot be sent."""
    link = open_link(spec)
    try:
        frame = render(spec, View(), echo=("DISPLAY TEST", "TEST"))
        deadline = time.monotonic() + _policy(spec, live=True).stall
        while frame := frame[link.send(frame) :]:
            if time.monotonic() > deadline:
                raise DeviceError(f"{spec.port} takes no data. Check its cable and power.")
            time.sleep(0.01)
        if spec.kind == "max7219":  # closing blanks it
            time.sleep(seconds)
    finally:
        link.close()
