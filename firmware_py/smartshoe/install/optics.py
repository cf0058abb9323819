"""Checks of the camera: its rate, its light, its focus, and whether cards can be read through it."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from smartshoe.config import Config
from smartshoe.devices.light import Light
from smartshoe.devices.rig import is_live, open_camera
from smartshoe.errors import InputError
from smartshoe.install.findings import Finding, from_message
from smartshoe.install.talk import Talk
from smartshoe.reading import load_calibration, load_deck, open_stream
from smartshoe_hardware.cameras import Camera, pi
from smartshoe_hardware.errors import DeviceError
from smartshoe_vision.calibrator import calibrate
from smartshoe_vision.errors import VisionError
from smartshoe_vision.files import Video
from smartshoe_vision.index import to_grey
from smartshoe_vision.readings import Image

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


def judge_focus(image: Image) -> Finding:
    width = edge_width(image)
    if width is None:
        return Finding("focus", "skipped", "nothing in view has an edge to judge by")
    if width > SOFT:
        fix = (
            "Clean the mirror and lens, then set capture.focus: on a Pi camera, 1000 over the distance in mm."
        )
        return Finding(
            "focus", "warning", f"edges are {width:.1f} pixels wide; sharp is under {SOFT:.0f}", fix
        )
    return Finding("focus", "ok", f"edges are {width:.1f} pixels wide")


def judge_rate(frames: int, dropped: int, seconds: float, wanted: float | None) -> Finding:
    fps = (frames - 1) / seconds if frames > 1 and seconds > 0 else 0.0
    detail = f"{fps:.0f} frames a second, {dropped} dropped"
    if not fps:
        return Finding("camera rate", "failed", "the frames stopped", "Check the camera's cable and power.")
    if wanted and fps < 0.9 * wanted:
        fix = "Lower capture.size or capture.fps, and stop other programs."
        return Finding("camera rate", "failed", f"{detail}; {wanted:.0f} were asked for", fix)
    if dropped > 0.02 * frames:
        return Finding("camera rate", "warning", detail, "Stop other programs, and check power and heat.")
    if fps < SLIDING_FPS:
        fix = f"That suits cards that are shown or laid down. A fast pull needs {SLIDING_FPS} or more."
        return Finding("camera rate", "warning", detail, fix)
    return Finding("camera rate", "ok", detail)


def _frames(camera: Camera) -> Iterator[tuple[Image, float]]:
    camera.skip()
    while (frame := camera.read(WATCH_SECONDS)) is not None:
        yield frame.image, frame.time


def _check_view(image: Image, source: str, config: Config, fitted: bool) -> Iterator[Finding]:
    # A calibration that no longer fits must not stop setup from making a new one.
    calibration = load_calibration(config.reader, live=True) if fitted else None
    lit_mark = source == "pi" if config.capture.lit_mark is None else config.capture.lit_mark
    if not lit_mark and not (calibration and calibration.mark):
        yield Finding("lit mark", "skipped", "none is set, so a dark window and a covered lens look alike")
    elif why := Light(True, calibration.fault if calibration else None).fault(image, 0):
        fix = "Check the light, the mirror and the mark. If there is no mark, set capture.lit_mark = false."
        yield Finding("lit mark", "failed", from_message("", why).detail, fix)
    else:
        yield Finding("lit mark", "ok", "in view and lit")
    yield judge_focus(image)
    if calibration is not None:
        calibration.size_in(image)  # raises if it was made for another shape of picture


def _check_cards(frames: Iterable[tuple[Image, float]], config: Config) -> Iterator[Finding]:
    outcome = calibrate(frames, config.reader.language, CARDS, patience=PATIENCE)
    detail = f"{outcome.read} of {outcome.seen} cards were read"
    if outcome.calibration is None:
        yield Finding("cards", "failed", detail, " ".join(advice.text for advice in outcome.advice))
        return
    yield Finding("cards", "ok", detail)
    yield from (from_message(advice.kind, advice.text, "warning") for advice in outcome.advice)


def _check_live(source: str, config: Config, talk: Talk, cards: bool) -> Iterator[Finding]:
    with open_camera(source, config.capture) as camera:
        time.sleep(WATCH_SECONDS / 4)  # exposure and focus settle
        dropped, times, image = camera.dropped, [], None
        for image, moment in _frames(camera):  # noqa: B007
            times.append(moment)
            if moment - times[0] >= WATCH_SECONDS:
                break
        if image is None:
            raise DeviceError(f"{camera.name} stopped sending frames. Check its cable and power.")
        yield Finding("camera", "ok", f"{camera.name}, {image.shape[1]} x {image.shape[0]}")
        for note in camera.notes:
            yield Finding("camera", "warning", note, "Change that setting under [capture], or leave it out.")
        wanted = config.capture.fps or (pi.FPS if source == "pi" else None)
        yield judge_rate(len(times), camera.dropped - dropped, times[-1] - times[0], wanted)
        yield from _check_view(image, source, config, fitted=cards)
        if cards and not talk.attended:
            yield Finding("cards", "skipped", "reading some takes a hand")
        elif cards:
            talk.say(f"Pull {CARDS} spare cards, none from a shoe in play.", "action", part="cards")
            yield from _check_cards(_frames(camera), config)


def check_camera(source: str, config: Config, talk: Talk, cards: bool) -> Iterator[Finding]:
    try:
        if is_live(source):
            yield from _check_live(source, config, talk, cards)
            return
        video = Video(Path(source))
        yield Finding("camera", "ok", f"{source} is a recording, at {video.fps:.0f} fps")
        if cards:
            yield from _check_cards(video, config)
    except (DeviceError, VisionError, InputError) as error:
        yield from_message("camera", error)


def check_reader(config: Config, live: bool) -> Iterator[Finding]:
    try:
        open_stream(config.reader, live)
        stored = {
            "calibration": load_calibration(config.reader, live),
            "learned deck": load_deck(config.reader, live),
        }
    except (VisionError, InputError) as error:
        yield from_message("reader", error)
        return
    yield Finding("reader", "ok", "the model loads")
    without = {
        "calibration": "and the kit's mirrored picture cannot be read without one",
        "learned deck": "so the reader has no second opinion",
    }
    for name, found in stored.items():
        if found is not None:
            yield Finding(name, "ok", "it loads")
        elif live:
            yield Finding(name, "warning", f"there is none, {without[name]}", "Run: smartshoe setup")
