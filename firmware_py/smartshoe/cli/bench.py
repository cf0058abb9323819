"""`smartshoe bench`: the reader's speed and memory on this machine."""

import platform
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from smartshoe.cli.common import ConfigOption, JsonOption, print_json
from smartshoe.config import load_config
from smartshoe.errors import InputError
from smartshoe.fitting.options import CalibrationOption, DeckOption, LanguageOption, reader_settings
from smartshoe.fitting.progress import say
from smartshoe.reading import ReaderSettings, load_calibration, load_deck, use_one_core

RESNET_SHARE, DECODINGS, MEGABYTES = 0.25, 6, 200  # the most that the reader is meant to take


def command(
    video: Annotated[
        Path | None,
        typer.Argument(metavar="VIDEO", help="Footage of cards. Left out, a virtual shoe deals."),
    ] = None,
    cards: Annotated[
        int, typer.Option(min=2, max=1000, metavar="N", help="Cards from the virtual shoe.")
    ] = 50,
    language: LanguageOption = None,
    calibration: CalibrationOption = None,
    deck: DeckOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the reader's speed and memory on one core of this machine."""
    if video is None and (calibration or deck):
        raise InputError("--calibration and --deck belong to a real camera. Name a VIDEO from it.")
    settings = reader_settings(load_config(config), language, calibration, deck)
    figures = _measure(video, cards, settings if video else ReaderSettings())
    print_json(figures) if as_json else print("\n".join(_in_words(figures)))


def _measure(video: Path | None, cards: int, settings: ReaderSettings) -> dict[str, Any]:
    import cv2

    from smartshoe.fitting import timing
    from smartshoe_vision.calibrator import calibrate
    from smartshoe_vision.files import Video
    from smartshoe_vision.stream import Stream

    use_one_core()
    footage = Video(video).__iter__ if video else timing.virtual_footage(cards)
    calibration = load_calibration(settings) or calibrate(footage(), settings.language).calibration
    if calibration is None:
        raise InputError(
            f"too few cards can be read in {video}. To see why, run: smartshoe calibrate {video}"
        )
    calibrated = partial(Stream, settings.language, calibration, load_deck(settings))
    # Memory comes first: the yardstick's weights alone would double it.
    once, tenfold = timing.memory(footage, calibrated())
    say("Timing each card")
    costs = timing.costs(footage, calibrated())
    median, worst = timing.latencies(footage, calibrated())
    figures = {
        "event": "bench",
        "footage": str(video) if video else None,
        "simulated": video is None,
        "machine": platform.machine(),
        "opencv": cv2.__version__,
        "cards": costs.cards,
        "read": costs.read,
        "card_ms": round(1000 * costs.card, 2),
        "idle_frame_ms": round(1000 * costs.idle_frame, 3),
        "resnet18_ms": round(1000 * costs.resnet, 1),
        "resnet18_share": round(costs.card / costs.resnet, 3),
        "latency_median_ms": round(1000 * median, 1),
        "latency_p99_ms": round(1000 * worst, 1),
        "memory_mb": round(once, 1),
        "memory_tenfold_mb": round(tenfold, 1),
    }
    if video:
        decoding, reading = timing.against_decoding(footage, partial(Stream, settings.language))
        figures |= {
            "decode_s": round(decoding, 2),
            "uncalibrated_s": round(reading, 2),
            "decodings": round(reading / decoding, 1),
        }
    return figures


def _in_words(figures: dict[str, Any]) -> list[str]:
    def against(name: str, most: float) -> str:
        return f"(aim: at most {most}, {'met' if figures[name] <= most else 'MISSED'})"

    lines = [
        "{cards} cards, {read} read, from {source}; one core, {machine}, OpenCV {opencv}",
        "  A card, calibrated      {card_ms} ms, all its frames but not their decoding",
        "  One ResNet-18 pass      {resnet18_ms} ms; a card takes {resnet18_share} of it "
        + against("resnet18_share", RESNET_SHARE),
        "  An idle frame           {idle_frame_ms} ms",
        "  Last frame to display   {latency_median_ms} ms median, {latency_p99_ms} ms at the 99th percentile",
        "  Memory                  {memory_mb} MB; {memory_tenfold_mb} after ten times the footage "
        + against("memory_tenfold_mb", MEGABYTES),
    ]
    if "decodings" in figures:
        lines.append(
            "  With no calibration     {uncalibrated_s} s, {decodings} times its decoding "
            + against("decodings", DECODINGS)
        )
    source = figures["footage"] or "a virtual shoe (simulated)"
    return [line.format(source=source, **figures) for line in lines]
