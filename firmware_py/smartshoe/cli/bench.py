"""`smartshoe bench`: the reader's speed and memory on this machine."""

from pathlib import Path
from typing import Annotated, Any

import typer

from smartshoe.cli.options import ConfigOption, EncodingOption, JsonOption
from smartshoe.cli.reader_options import (
    CalibrationOption,
    DeckOption,
    FpsOption,
    LanguageOption,
    reader_settings,
    with_fps,
)
from smartshoe.config import load_config
from smartshoe.config.reader import ReaderSettings
from smartshoe.errors import InputError
from smartshoe.outputs.terminal.lines import print_json


def command(
    video: Annotated[
        Path | None,
        typer.Argument(metavar="VIDEO", help="Footage of cards. Left out, a virtual shoe deals."),
    ] = None,
    cards: Annotated[
        int, typer.Option(min=2, max=1000, metavar="N", help="Cards from the virtual shoe.")
    ] = 50,
    fps: FpsOption = None,
    language: LanguageOption = None,
    calibration: CalibrationOption = None,
    deck: DeckOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the reader's speed and memory on one core of this machine."""
    from smartshoe.commissioning.bench import measure

    if video is None and (calibration or deck or fps):
        raise InputError("--calibration, --deck and --fps belong to a real camera. Name a VIDEO from it.")
    settings = reader_settings(with_fps(load_config(config, encoding), fps), language, calibration, deck)
    figures = measure(video, cards, settings if video else ReaderSettings())
    print_json(figures) if as_json else print("\n".join(_in_words(figures)))


def _in_words(figures: dict[str, Any]) -> list[str]:
    lines = [
        "{cards} cards, {read} read, from {source}; one core, {machine}, OpenCV {opencv}",
        "  A card, calibrated      {card_ms} ms, all its frames but not their decoding",
        "  One ResNet-18 pass      {resnet18_ms} ms; a card takes {resnet18_share} of it",
        "  An idle frame           {idle_frame_ms} ms",
        "  Last frame to display   {latency_median_ms} ms median, {latency_p99_ms} ms at the 99th percentile",
        "  Memory                  {memory_mb} MB; {memory_tenfold_mb} after ten times the footage",
    ]
    if "decodings" in figures:
        lines.append("  With no calibration     {uncalibrated_s} s, {decodings} times its decoding")
    source = figures["footage"] or "a virtual shoe (simulated)"
    return [line.format(source=source, **figures) for line in lines]
