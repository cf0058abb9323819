"""Setup's steps, from a fresh Pi to a working table."""

from pathlib import Path

from smartshoe.access import Pins
from smartshoe.devices.rig import is_live
from smartshoe.install import croupier, doctor, host, questions, service
from smartshoe.install.draft import Draft
from smartshoe.install.fitting import Fitting
from smartshoe.install.talk import Talk

# With any of these failed, no card can be seen.
_SIGHT = {"numpy", "OpenCV", "picamera2", "RPi.GPIO", "pins", "camera"}


def set_up(path: Path, camera: str | None, displays: list[str], talk: Talk) -> bool:
    """Returns whether the table is ready."""
    draft, for_service = Draft(path), path == service.CONFIG
    earlier = draft.config.camera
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
        fitting = Fitting(draft, source, earlier, talk) if source else None
        if not (source and fitting) or _SIGHT & {finding.check for finding in failed}:
            talk.heading("3, 4. Calibration and the deck")
            talk.say("These need a working camera, so they are left for next time.")
        else:
            talk.heading("3. Calibration")
            if is_live(source):
                talk.say("Use a spare deck of the house's cards, never a shoe that is in play.")
            failed += fitting.calibrate()
            talk.heading("4. The deck")
            fitting.learn_deck()

        talk.heading("5. PINs")
        pins = Pins(draft.config.pin_file)
        questions.ask_for_pin(pins, "croupier", talk)
        questions.ask_for_pin(pins, "supervisor", talk)

        talk.heading("The configuration")
        if fitting:
            fitting.set_stale_aside()
        talk.say(f"Wrote {path}" if draft.save() else f"{path} is unchanged.", "saved", file=str(path))
        if for_service:
            reader = draft.config.reader
            service.hand_over([path.resolve(), pins.path, reader.calibration_path, reader.deck_path])
            pause.restart |= service.is_enabled()
    lacking = list(croupier.check_means(draft.config, bool(pins.roles()), for_service))
    for finding in lacking:
        talk.report(finding)
    if failed:
        parts = ", ".join(dict.fromkeys(finding.check for finding in failed))
        talk.say(f"The table is not ready. Mend these, then run setup again: {parts}.", "done", ready=False)
    elif not pause.failed:
        start = "" if for_service and pause.restart else f" Start it with: smartshoe run --config {path}"
        but = ", but for the warnings just above" if lacking else ""
        talk.say(f"The table is ready{but}.{start}", "done", ready=True)
    return not (failed or pause.failed)
