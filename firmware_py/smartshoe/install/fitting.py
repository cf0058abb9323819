"""Setup's calibration and learned deck, which belong to the camera that they were made with."""

from pathlib import Path

from smartshoe.devices.rig import is_live
from smartshoe.errors import InputError
from smartshoe.fitting import report, steps
from smartshoe.fitting.asking import asker
from smartshoe.install.draft import Draft
from smartshoe.install.findings import Finding, from_message
from smartshoe.install.talk import Talk
from smartshoe_hardware.errors import DeviceError
from smartshoe_vision.errors import VisionError

_CALLED = {"calibration": "calibration", "deck": "learned deck"}


class Fitting:
    """`earlier` is the camera that the configuration had when setup began."""

    def __init__(self, draft: Draft, source: str, earlier: str | None, talk: Talk) -> None:
        self._draft, self._source, self._talk = draft, source, talk
        self._live = is_live(source)
        changed = earlier not in (None, source)
        if earlier and changed and is_live(earlier) != self._live:
            draft.set({f"reader.{setting}": None for setting in _CALLED})
            changed = not self._live  # the files in the data folder were never a recording's
        self._places = {setting: self._place(setting) for setting in _CALLED}
        # Files that may be another camera's, until they are made again or the installer vouches for them.
        self._stale = {setting for setting, path in self._places.items() if changed and path.exists()}

    def _place(self, setting: str) -> Path:
        """Where a file goes. One made from a recording must not replace the live camera's."""
        draft = self._draft
        if getattr(draft.config.reader, setting) is None and not self._live:
            return draft.path.with_name(f"{draft.path.stem}-{setting}.json")
        usual: Path = getattr(draft.config.reader, f"{setting}_path")
        return usual

    def _has(self, setting: str) -> bool:
        return self._places[setting].exists() and setting not in self._stale

    def _wanted(self, setting: str, key: str, now: str, again: str) -> bool:
        talk, needed = self._talk, not self._has(setting)
        if setting in self._stale:
            talk.say(f"The camera has changed since the {_CALLED[setting]} was made.")
        if talk.confirm(key, now if needed else again, needed):
            return talk.attended or not self._live
        self._stale.discard(setting)
        if self._has(setting):
            talk.say(f"Keeping the {_CALLED[setting]} in {self._places[setting]}")
        return False

    def _name(self, setting: str) -> None:
        """Only a live camera finds its files without being told."""
        if not self._live:
            self._draft.set({f"reader.{setting}": self._places[setting]})

    def calibrate(self) -> list[Finding]:
        draft, talk, path = self._draft, self._talk, self._places["calibration"]
        picture = path.with_name(f"{path.stem}-picture.png")
        failed: list[Finding] = []
        wanted = self._wanted("calibration", "calibrate", "Calibrate now?", "Calibrate again?")
        while wanted:
            try:
                settings = draft.config.reader.model_copy(update={"calibration": path})
                outcome = steps.calibrate(draft.config, settings, self._source, picture)
            except (DeviceError, VisionError, InputError) as error:
                failed = [from_message("calibration", error)]
            else:
                talk.say(
                    "\n".join([*report.calibration_lines(outcome), f"The annotated picture is {picture}"])
                )
                failed = [Finding("calibration", "failed", "too few cards were read")]
                if outcome.calibration:
                    failed = []
                    self._stale.discard("calibration")
                    if not outcome.advice:
                        break
            for finding in failed:
                talk.report(finding)
            wanted = talk.confirm("calibrate", "Calibrate again?", False)
        if self._has("calibration"):
            self._name("calibration")
        else:
            talk.say("There is no calibration. The kit needs one, since its mirror reverses the picture.")
            if self._source == "pi" and not failed:
                failed = [Finding("calibration", "failed", "there is none")]
        return failed

    def learn_deck(self) -> None:
        draft, talk, path = self._draft, self._talk, self._places["deck"]
        if "calibration" in self._stale:
            talk.say("No deck is learned: this camera must be calibrated first.")
            return
        wanted = self._wanted("deck", "learn_deck", "Learn the house's deck now?", "Learn the deck again?")
        while wanted:
            cut_card = self._live and talk.confirm(
                "with_cut_card", "Will you pull the cut card as well?", True
            )
            ask = asker(path.with_name(f"{path.stem}-question.png"), talk.as_json) if talk.attended else None
            settings = draft.config.reader.model_copy(update={"deck": path})
            try:
                lesson = steps.learn_deck(draft.config, settings, self._source, ask, cut_card)
            except (DeviceError, VisionError, InputError) as error:
                talk.report(from_message("learned deck", error, "warning"))
            else:
                talk.say("\n".join(report.lesson_lines(lesson, cut_card)))
                self._stale.discard("deck")
                break
            wanted = talk.confirm("learn_deck", "Learn the deck again?", False)
        if self._has("deck"):
            self._name("deck")
        else:
            talk.say("No deck is learned. The table works without one, but asks about more cards.")

    def set_stale_aside(self) -> None:
        """Left in place, another camera's file would be used, and kept by the next setup."""
        for setting in sorted(self._stale):
            path = self._places[setting]
            aside = path.with_name(f"{path.name}.old")
            try:
                path.replace(aside)
            except OSError as error:
                raise InputError(
                    f"cannot move {path}, which is another camera's: {error.strerror}. "
                    "Move it, and run setup again."
                ) from error
            self._draft.set({f"reader.{setting}": None})
            self._talk.say(f"The other camera's {_CALLED[setting]} is set aside as {aside}")
