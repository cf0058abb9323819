"""Whether the croupier could deal at the table as it is set up."""

from collections.abc import Iterator

from smartshoe.commissioning.check_result import CheckResult
from smartshoe.config import Config
from smartshoe.config.displays import parse_displays
from smartshoe.config.web import parse_address

_TWO_LINES = {"text", "cd5220", "epson", "matrix-orbital"}
_LOOPBACK = ("127.", "localhost", "::1")


def check_means(config: Config, has_pin: bool, for_service: bool) -> Iterator[CheckResult]:
    """The service has no terminal, and its Pi no browser."""
    if config.camera is None:
        return
    served = config.web is not None and not (
        for_service and parse_address(config.web).host.startswith(_LOOPBACK)
    )
    nowhere = "nowhere" if for_service else "only at the terminal that runs the table"
    tablet = "serve the console at 0.0.0.0:8080 for a tablet"
    if not served and not _TWO_LINES & {
        s.kind for s in parse_displays(config.display, config.displays, None)
    }:
        detail = f"the cards and the burn's count can be seen {nowhere}"
        yield CheckResult(
            "seeing cards", "warning", detail, f"Run setup again: {tablet}, or add a two-line display."
        )
    if not (served and has_pin) and not config.keypad.device:
        mend = "set the croupier's PIN for the console" if served else tablet
        detail = f"a card that is not read stops play, and can be keyed in {nowhere}"
        yield CheckResult(
            "keying in", "warning", detail, f"Run setup again: {mend}, or plug in a number pad."
        )
