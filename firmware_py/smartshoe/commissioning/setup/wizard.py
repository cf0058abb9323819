"""Setup's steps, from a fresh Pi to a working table."""

from pathlib import Path

from smartshoe.commissioning import service
from smartshoe.commissioning.doctor import checklist, host, usability
from smartshoe.commissioning.prompter import Prompter
from smartshoe.commissioning.setup import questions
from smartshoe.commissioning.setup.draft import Draft
from smartshoe.commissioning.setup.reader_files import ReaderFiles
from smartshoe.config.camera import is_live
from smartshoe.web.pin_codes import PinCodes

# With any of these failed, no card can be seen.
_SIGHT = {"numpy", "OpenCV", "picamera2", "RPi.GPIO", "pins", "camera"}


def set_up(
    path: Path,
    camera: str | None,
    displays: list[str],
    prompter: Prompter,
    fps: float | None = None,
    encoding: str | None = None,
) -> bool:
    """Returns whether the table is ready."""
    draft, for_service = Draft(path, encoding), path == service.CONFIG
    earlier = draft.config.camera
    given = {"display": displays} if displays else {}
    draft.set(given | (questions.camera_setting(camera, for_service) if camera else {}))
    draft.set({"reader.fps": fps} if camera or fps else {})
    with service.paused(prompter) as pause:
        prompter.heading("1. The table")
        settled = {*given, "camera"} if camera else set(given)
        questions.ask_about_the_table(draft, prompter, "pi" if host.pi_model() else "0", settled, for_service)

        prompter.heading("2. Checks")
        while failed := checklist.tell(
            checklist.examine(draft.config, path, prompter, fitted=False), prompter
        ):
            if not prompter.confirm("recheck", "Mend what failed, then check again?", False):
                break
        source = draft.config.camera
        reader_files = ReaderFiles(draft, source, earlier, prompter) if source else None
        if not (source and reader_files) or _SIGHT & {finding.check for finding in failed}:
            prompter.heading("3, 4. Calibration and the deck")
            prompter.say("These need a working camera, so they are left for next time.")
        else:
            prompter.heading("3. Calibration")
            if is_live(source):
                prompter.say("Use a spare deck of the house's cards, never a shoe that is in play.")
            failed += reader_files.calibrate()
            prompter.heading("4. The deck")
            reader_files.learn_deck()

        prompter.heading("5. PINs")
        pin_codes = PinCodes(draft.config.pin_file)
        questions.ask_for_pin(pin_codes, "croupier", prompter)
        questions.ask_for_pin(pin_codes, "supervisor", prompter)

        prompter.heading("The configuration")
        if reader_files:
            reader_files.set_stale_aside()
        prompter.say(f"Wrote {path}" if draft.save() else f"{path} is unchanged.", "saved", file=str(path))
        if for_service:
            reader = draft.config.reader
            service.hand_over([path.resolve(), pin_codes.path, reader.calibration_path, reader.deck_path])
            pause.restart |= service.is_enabled()
    lacking = list(usability.check_means(draft.config, bool(pin_codes.roles()), for_service))
    for finding in lacking:
        prompter.report(finding)
    if failed:
        parts = ", ".join(dict.fromkeys(finding.check for finding in failed))
        prompter.say(
            f"The table is not ready. Mend these, then run setup again: {parts}.", "done", ready=False
        )
    elif not pause.failed:
        start = "" if for_service and pause.restart else f" Start it with: smartshoe run --config {path}"
        but = ", but for the warnings just above" if lacking else ""
        prompter.say(f"The table is ready{but}.{start}", "done", ready=True)
    return not (failed or pause.failed)
