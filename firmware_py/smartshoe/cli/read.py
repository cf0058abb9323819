"""`smartshoe read`: the cards in pictures and videos."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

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
from smartshoe.commissioning.sources import video_frames
from smartshoe.config import load_config
from smartshoe.inputs.vision import open_reader, open_stream
from smartshoe.outputs.terminal import progress
from smartshoe.outputs.terminal.lines import print_json
from smartshoe_vision.errors import VisionError

_NOTES = {
    "back": "it slid back the way it came",
    "unclear": "it is unclear which way it left",
    "foreign": "not the learned deck's print",
    "cut_card": "the cut card",
}


def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Pictures and videos.")],
    fps: FpsOption = None,
    language: LanguageOption = None,
    calibration: CalibrationOption = None,
    deck: DeckOption = None,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Read pictures (a line each) and videos (a line for each card that passed)."""
    from smartshoe_vision.media.pictures import is_picture, load_picture
    from smartshoe_vision.readings import Verdict

    settings = reader_settings(with_fps(load_config(config, encoding), fps), language, calibration, deck)
    reader = open_reader(settings)

    def fields(verdict: Verdict) -> dict[str, object]:
        return {"status": verdict.status, "card": verdict.card, "reason": verdict.reason or None}

    def lines(path: Path) -> Iterator[dict[str, object]]:
        if is_picture(path):
            yield fields(reader.read(load_picture(path))) | {"foreign": reader.foreign}
            return
        for reading in open_stream(settings).read(video_frames(path, settings)):
            yield fields(reading.verdict) | {
                "seconds": round(reading.started, 3),
                "travel": reading.travel,
                "came": reading.came,
                "left": reading.left,
                "foreign": reading.foreign,
                "cut_card": reading.cut_card,
            }

    failed = False
    for name in progress.counted(files, len(files), "files"):
        count = 0
        try:
            for line in lines(Path(name)):
                count += 1
                progress.clear()
                print_json({"file": name} | line) if as_json else print(_in_words(name, line), flush=True)
        except VisionError as error:
            progress.say(
                f"smartshoe: {error}" if Path(name).name in str(error) else f"smartshoe: {name}: {error}"
            )
            failed = True
        else:
            if not count:
                progress.say(f"{name}: no card passed")
    if failed:
        raise typer.Exit(2)


def _in_words(name: str, line: dict[str, object]) -> str:
    name = name if name.isprintable() else ascii(name)
    where = f"{name} at {line['seconds']:.2f} s" if "seconds" in line else name
    notes = [note for key, note in _NOTES.items() if line.get(key) or line.get("travel") == key]
    notes = [str(line["reason"]), *notes] if line["reason"] and not line.get("cut_card") else notes
    return f"{where}: {line['card'] or line['status']}" + (f" ({'; '.join(notes)})" if notes else "")
