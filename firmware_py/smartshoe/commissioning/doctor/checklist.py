"""Every check, in turn. One that fails never stops the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from smartshoe.commissioning import service
from smartshoe.commissioning.check_result import CheckResult, from_message
from smartshoe.commissioning.doctor import host
from smartshoe.commissioning.prompter import Prompter
from smartshoe.config import Config
from smartshoe.config.camera import is_live
from smartshoe.config.displays import parse_displays
from smartshoe.errors import InputError
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.web.pin_codes import PinCodes
from smartshoe_hardware.errors import DeviceError


def examine(
    config: Config, path: Path, prompter: Prompter, *, in_use: bool = False, fitted: bool = True
) -> Iterator[CheckResult]:
    """`in_use`: a running table holds the devices. Not `fitted`: calibration and PINs are still to come."""
    source = config.camera
    yield host.check_computer(source == "pi" or config.pins.in_use(source))
    broken = set()
    for finding in _libraries(config):
        yield finding
        if finding.status == "failed":
            broken.add(finding.check)
    if broken & {"numpy", "OpenCV", "pyserial"}:
        yield CheckResult("devices", "skipped", "the libraries above come first")
    else:
        yield from _reader_and_devices(config, prompter, broken, in_use, fitted)
    yield from host.check_storage(config.journal_path, config.record.picture_megabytes)
    yield from host.check_power_and_heat()
    yield from service.check(path, config.journal_path)
    if fitted:
        yield from _check_pin_file(config)


def tell(findings: Iterable[CheckResult], prompter: Prompter) -> list[CheckResult]:
    """Report each finding as it comes, then their sum, and return those that failed."""
    told = []
    for finding in findings:
        prompter.report(finding)
        told.append(finding)
    count = Counter(finding.status for finding in told)
    counts = {status: count[status] for status in ("ok", "warning", "failed", "skipped")}
    text = "{ok} passed, {failed} failed, {warning} with a warning, {skipped} skipped.".format(**counts)
    prompter.say(text if prompter.as_json else f"\n{text}", "summary", **counts)
    return [finding for finding in told if finding.status == "failed"]


def _libraries(config: Config) -> Iterator[CheckResult]:
    yield host.check_library("numpy", "numpy")
    yield host.check_library("OpenCV", "cv2")
    yield host.check_library("pyserial", "serial")
    if config.camera == "pi":
        yield host.check_library("picamera2", "picamera2")
    if config.pins.in_use(config.camera):
        yield host.check_library("RPi.GPIO", "RPi.GPIO")
    if any(spec.kind == "max7219" for spec in parse_displays(config.display, config.displays, None)):
        yield host.check_library("luma", "luma.led_matrix")
        yield host.check_library("spidev", "spidev")
    if config.mqtt:
        yield host.check_library("paho-mqtt", "paho.mqtt", 'In this repository, run: pip install ".[mqtt]"')


def _reader_and_devices(
    config: Config, prompter: Prompter, broken: set[str], in_use: bool, fitted: bool
) -> Iterator[CheckResult]:
    from smartshoe.commissioning.doctor import (  # these need the libraries that were just checked
        optics,
        wiring,
    )

    source = config.camera
    if fitted:
        yield from optics.check_reader(config, live=source is not None and is_live(source))
    if in_use:
        yield CheckResult(
            "devices", "skipped", "the running table holds them", "Run this at a terminal, between shoes."
        )
        return
    with ExitStack() as stack:
        header = None
        if not config.pins.in_use(source):
            yield CheckResult("pins", "skipped", "they are not in use")
        elif "RPi.GPIO" in broken:
            yield CheckResult("pins", "skipped", "the sensor, buttons and lamps need RPi.GPIO")
        else:
            try:
                header = stack.enter_context(GpioHeader(config.pins))  # before the camera, for its light
            except DeviceError as error:
                yield from_message("pins", error)
        if source is None:
            yield CheckResult("camera", "skipped", "none is set")
        elif "picamera2" in broken:
            yield CheckResult("camera", "skipped", "the Pi camera needs picamera2")
        else:
            yield from optics.check_camera(source, config, prompter, cards=fitted)
        if header is not None:
            try:
                yield from wiring.check_inputs(header, config.pins, prompter)
                yield from wiring.check_outputs(header, config.pins, prompter)
            except DeviceError as error:
                yield from_message("pins", error)
    for spec in parse_displays(config.display, config.displays, None):
        yield wiring.check_display(spec, prompter)
    if not config.display:
        yield CheckResult("display", "skipped", "none is set")
    if config.keypad.device:
        yield wiring.check_keypad(config.keypad.device, prompter)


def _check_pin_file(config: Config) -> Iterator[CheckResult]:
    try:
        roles = PinCodes(config.pin_file).roles()
    except (InputError, OSError) as error:
        yield from_message("PINs", error)
        return
    if missing := [role for role in ("croupier", "supervisor") if role not in roles]:
        if config.web:
            fix = f"Run: smartshoe pin {missing[0]}"
            yield CheckResult(
                "PINs", "warning", f"the {missing[0]} has none, and cannot use the console", fix
            )
    else:
        yield CheckResult("PINs", "ok", "both are set")
