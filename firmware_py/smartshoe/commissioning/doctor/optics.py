"""Checks of the camera: its rate, its light, its focus, and whether cards can be read through it."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from smartshoe.commissioning.calibrate import expects_window
from smartshoe.commissioning.check_result import CheckResult, from_message
from smartshoe.commissioning.prompter import Prompter
from smartshoe.config import Config
from smartshoe.config.camera import is_live
from smartshoe.errors import InputError
from smartshoe.inputs.blindness import BlindnessDetector
from smartshoe.inputs.camera import open_camera
from smartshoe.inputs.vision import load_calibration, load_deck, open_stream, open_video
from smartshoe_hardware.cameras import Camera, pi
from smartshoe_hardware.errors import DeviceError
from smartshoe_vision.calibration.calibrator import calibrate
from smartshoe_vision.errors import VisionError
from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import to_grey
from smartshoe_vision.tracking.rig import Calibration

WATCH_SECONDS = 2.0
PATIENCE = 30.0  # seconds to wait for a card
CARDS = 3
SOFT = 6.0  # pixels from dark to light, in a picture 768 wide
SLIDING_FPS = 100  # at 1.5 m/s the index is in the window for 20 ms, and two frames must see it


def edge_width(image: Image) -> float | None:
    """Pixels that the sharpest edges take to go from dark to light, or None if there are none."""
    grey = to_grey(image)
    if (shrink := 768 / max(grey.shape)) < 1:
        grey = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.8)
    slope = np.hypot(*np.gradient(smooth)).ravel()
    step = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((31, 31), np.uint8)).ravel()
    steepest = np.argsort(np.where(step > 50, slope, 0))[-100:]
    if step[steepest].min() <= 50:
        return None
    return float(np.median(step[steepest] / (slope[steepest] + 1e-3)))


def judge_focus(image: Image) -> CheckResult:
    width = edge_width(image)
    if width is None:
        return CheckResult("focus", "skipped", "nothing in view has an edge to judge by")
    if width > SOFT:
        fix = "Clean the mirror and lens. Then set capture.focus; smartshoe setup finds it for a Pi camera."
        return CheckResult(
            "focus", "warning", f"edges are {width:.1f} pixels wide; sharp is under {SOFT:.0f}", fix
        )
    return CheckResult("focus", "ok", f"edges are {width:.1f} pixels wide")


def judge_rate(frames: int, dropped: int, seconds: float, wanted: float | None) -> CheckResult:
    fps = (frames - 1) / seconds if frames > 1 and seconds > 0 else 0.0
    detail = f"{fps:.0f} frames a second, {dropped} dropped"
    if not fps:
        return CheckResult(
            "camera rate", "failed", "the frames stopped", "Check the camera's cable and power."
        )
    if wanted and fps < 0.9 * wanted:
        fix = "Lower capture.size or capture.fps, and stop other programs."
        return CheckResult("camera rate", "failed", f"{detail}; {wanted:.0f} were asked for", fix)
    if dropped > 0.02 * frames:
        return CheckResult("camera rate", "warning", detail, "Stop other programs, and check power and heat.")
    if fps < SLIDING_FPS:
        fix = f"That suits cards that are shown or laid down. A fast pull needs {SLIDING_FPS} or more."
        return CheckResult("camera rate", "warning", detail, fix)
    return CheckResult("camera rate", "ok", detail)


def _frames(camera: Camera) -> Iterator[tuple[Image, float]]:
    camera.skip()
    while (frame := camera.read(WATCH_SECONDS)) is not None:
        yield frame.image, frame.time


def _check_view(image: Image, source: str, config: Config, fitted: bool) -> Iterator[CheckResult]:
    # A calibration that no longer fits must not stop setup from making a new one.
    calibration = load_calibration(config.reader, live=True) if fitted else None
    lit_mark = source == "pi" if config.capture.lit_mark is None else config.capture.lit_mark
    if not lit_mark and not (calibration and calibration.mark):
        yield CheckResult(
            "lit mark", "skipped", "none is set, so a dark window and a covered lens look alike"
        )
    elif why := BlindnessDetector(True, calibration.fault if calibration else None).fault(image, 0):
        fix = "Check the light, the mirror and the mark. If there is no mark, set capture.lit_mark = false."
        yield CheckResult("lit mark", "failed", from_message("", why).detail, fix)
    else:
        yield CheckResult("lit mark", "ok", "in view and lit")
    yield judge_focus(image)
    if calibration is not None:
        calibration.size_in(image)  # raises if it was made for another shape of picture


def _check_cards(frames: Iterable[tuple[Image, float]], config: Config) -> Iterator[CheckResult]:
    outcome = calibrate(
        frames,
        config.reader.language,
        CARDS,
        patience=PATIENCE,
        sliding=expects_window(config.camera, config.reader),
    )
    detail = f"{outcome.read} of {outcome.seen} cards were read"
    if outcome.calibration is None:
        yield CheckResult("cards", "failed", detail, " ".join(advice.text for advice in outcome.advice))
        return
    yield CheckResult("cards", "ok", detail)
    yield from (from_message(advice.kind, advice.text, "warning") for advice in outcome.advice)


def _check_live(source: str, config: Config, prompter: Prompter, cards: bool) -> Iterator[CheckResult]:
    with open_camera(source, config.capture) as camera:
        time.sleep(WATCH_SECONDS / 4)  # exposure and focus settle
        dropped, times, image = camera.dropped, [], None
        for image, moment in _frames(camera):  # noqa: B007
            times.append(moment)
            if moment - times[0] >= WATCH_SECONDS:
                break
        if image is None:
            raise DeviceError(f"{camera.name} stopped sending frames. Check its cable and power.")
        yield CheckResult("camera", "ok", f"{camera.name}, {image.shape[1]} x {image.shape[0]}")
        for note in camera.notes:
            yield CheckResult(
                "camera", "warning", note, "Change that setting under [capture], or leave it out."
            )
        wanted = config.capture.fps or (pi.FPS if source == "pi" else None)
        yield judge_rate(len(times), camera.dropped - dropped, times[-1] - times[0], wanted)
        yield from _check_view(image, source, config, fitted=cards)
        if cards and not prompter.attended:
            yield CheckResult("cards", "skipped", "reading some takes a hand")
        elif cards:
            prompter.say(f"Pull {CARDS} spare cards, none from a shoe in play.", "action", part="cards")
            yield from _check_cards(_frames(camera), config)


def check_camera(source: str, config: Config, prompter: Prompter, cards: bool) -> Iterator[CheckResult]:
    try:
        if is_live(source):
            yield from _check_live(source, config, prompter, cards)
            return
        video = open_video(Path(source), config.reader)
        yield CheckResult("camera", "ok", f"{source} is a recording, at {video.fps:.0f} fps")
        if cards:
            yield from _check_cards(video, config)
    except (DeviceError, VisionError, InputError) as error:
        yield from_message("camera", error)


def check_reader(config: Config, live: bool) -> Iterator[CheckResult]:
    try:
        open_stream(config.reader, live)
        stored = {
            "calibration": load_calibration(config.reader, live),
            "learned deck": load_deck(config.reader, live),
        }
    except (VisionError, InputError) as error:
        yield from_message("reader", error)
        return
    yield CheckResult("reader", "ok", "the model loads")
    without = {
        "calibration": "which a webcam can do without, but not the kit, whose picture is mirrored",
        "learned deck": "so the reader has no second opinion",
    }
    for name, found in stored.items():
        if (
            isinstance(found, Calibration)
            and expects_window(config.camera, config.reader)
            and not found.comes_from
        ):
            detail = "it has no window or direction, so a card that is pushed back may be dealt"
            yield CheckResult(name, "warning", detail, "Run smartshoe setup, and calibrate again.")
        elif found is not None:
            yield CheckResult(name, "ok", "it loads")
        elif live:
            yield CheckResult(name, "warning", f"there is none, {without[name]}", "Run: smartshoe setup")
