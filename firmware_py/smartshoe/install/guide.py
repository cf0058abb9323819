"""Setup's steps, from a fresh Pi to a working table."""

from pathlib import Path

from smartshoe.access import Pins
from smartshoe.devices.rig import is_live
from smartshoe.errors import InputError
from smartshoe.fitting import report, steps
from smartshoe.fitting.asking import asker
from smartshoe.install import doctor, host, questions, service
from smartshoe.install.draft import Draft
from smartshoe.install.findings import Finding, from_message
from smartshoe.install.talk import Talk
from smartshoe_hardware.errors import DeviceError
from smartshoe_vision.errors import VisionError

# With any of these failed, no card can be seen.
_SIGHT = {"numpy", "OpenCV", "picamera2", "RPi.GPIO", "pins", "camera"}


def set_up(path: Path, camera: str | None, displays: list[str], talk: Talk) -> bool:
    """Returns whether the table is ready."""
    draft, for_service = Draft(path), path == service.CONFIG
    given = {"display": displays} if displays else {}
    draft.set(given | (questions.camera_setting(camera, for_service) if camera else {}))
    with service.paused(talk) as pause:
        talk.heading("1. The table")
        settled = {*given, "camera"} if camera else set(given)
        questions.ask_about_the_table(draft, talk, "pi" if host.pi_model() else "0", settled, for_service)

        talk.heading("2. Checks")
        while failed := doctor.tell(doctor.examine(draft.config, path, talk, fitted=False), talk):
            if not talk.confirm("recheck", "Mend what failed, then check again?", False):
                break
        source = draft.config.camera
        if source is None or _SIGHT & {finding.check for finding in failed}:
            talk.heading("3, 4. Calibration and the deck")
            talk.say("These need a working camera, so they are left for next time.")
        else:
            talk.heading("3. Calibration")
            if is_live(source):
                talk.say("Use a spare deck of the house's cards, never a shoe that is in play.")
            failed += _calibrate(draft, source, talk)
            talk.heading("4. The deck")
            _learn_deck(draft, source, talk)

        talk.heading("5. PINs")
        pins = Pins(draft.config.pin_file)
        questions.ask_for_pin(pins, "croupier", talk)
        questions.ask_for_pin(pins, "supervisor", talk)

        talk.heading("The configuration")
        talk.say(f"Wrote {path}" if draft.save() else f"{path} is unchanged.", "saved", file=str(path))
        if for_service:
            reader = draft.config.reader
            service.hand_over([path.resolve(), pins.path, reader.calibration_path, reader.deck_path])
            pause.restart |= service.is_enabled()
    if failed:
        parts = ", ".join(dict.fromkeys(finding.check for finding in failed))
        talk.say(f"The table is not ready. Mend these, then run setup again: {parts}.", "done", ready=False)
    elif not pause.failed:
        start = "" if for_service and pause.restart else f" Start it with: smartshoe run --config {path}"
        talk.say(f"The table is ready.{start}", "done", ready=True)
    return not (failed or pause.failed)


def _place(draft: Draft, source: str, setting: str) -> Path:
    """Where a file goes. One made from a recording must not replace the live camera's."""
    named: Path | None = getattr(draft.config.reader, setting)
    if named is None and not is_live(source):
        return draft.path.with_name(f"{draft.path.stem}-{setting}.json")
    usual: Path = getattr(draft.config.reader, f"{setting}_path")
    return usual


def _name(draft: Draft, source: str, setting: str, path: Path) -> None:
    """Only a live camera finds its files without being told."""
    if not is_live(source):
        draft.set({f"reader.{setting}": path})


def _calibrate(draft: Draft, source: str, talk: Talk) -> list[Finding]:
    path = _place(draft, source, "calibration")
    picture = path.with_name(f"{path.stem}-picture.png")
    wanted = not path.exists()
    failed = [Finding("calibration", "failed", "there is none")] if wanted and source == "pi" else []
    while talk.confirm("calibrate", "Calibrate now?" if wanted else "Calibrate again?", wanted):
        if is_live(source) and not talk.attended:
            break
        wanted = False
        try:
            settings = draft.config.reader.model_copy(update={"calibration": path})
            outcome = steps.calibrate(draft.config, settings, source, picture)
        except (DeviceError, VisionError, InputError) as error:
            failed = [from_message("calibration", error)]
        else:
            talk.say("\n".join([*report.calibration_lines(outcome), f"The annotated picture is {picture}"]))
            failed = (
                [] if outcome.calibration else [Finding("calibration", "failed", "too few cards were read")]
            )
            if outcome.calibration and not outcome.advice:
                break
        for finding in failed:
            talk.report(finding)
    if path.exists():
        _name(draft, source, "calibration", path)
    else:
        talk.say("There is no calibration. The kit needs one, since its mirror reverses the picture.")
    return failed


def _learn_deck(draft: Draft, source: str, talk: Talk) -> None:
    path = _place(draft, source, "deck")
    wanted = not path.exists()
    while talk.confirm(
        "learn_deck", "Learn the house's deck now?" if wanted else "Learn the deck again?", wanted
    ):
        if is_live(source) and not talk.attended:
            break
        wanted = False
        cut_card = is_live(source) and talk.confirm(
            "with_cut_card", "Will you pull the cut card as well?", True
        )
        ask = asker(path.with_name(f"{path.stem}-question.png"), talk.as_json) if talk.attended else None
        try:
            settings = draft.config.reader.model_copy(update={"deck": path})
            lesson = steps.learn_deck(draft.config, settings, source, ask, cut_card)
        except (DeviceError, VisionError, InputError) as error:
            talk.report(from_message("learned deck", error, "warning"))
        else:
            talk.say("\n".join(report.lesson_lines(lesson, cut_card)))
            break
    if path.exists():
        _name(draft, source, "deck", path)
    else:
        talk.say("No deck is learned. The table works without one, but asks about more cards.")
