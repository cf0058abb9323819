"""Calibrating and learning a deck, from the source to the saved file. `smartshoe setup` runs these too."""

import math
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from smartshoe.config import Config
from smartshoe.devices.rig import is_live
from smartshoe.files import write_atomically
from smartshoe.fitting import sources
from smartshoe.fitting.progress import say
from smartshoe.reading import ReaderSettings, load_calibration, open_reader, save, use_one_core

if TYPE_CHECKING:
    from smartshoe_vision.calibrator import Outcome
    from smartshoe_vision.learning import Ask, Lesson
    from smartshoe_vision.readings import Image

PATIENCE = 30.0  # seconds that a live camera waits for the next card


def save_picture(image: "Image", path: Path) -> None:
    import cv2

    kind = ".jpg" if path.suffix.lower() in (".jpg", ".jpeg") else ".png"
    write_atomically(path, cv2.imencode(kind, image)[1].tobytes())


def calibrate(
    config: Config, settings: ReaderSettings, source: str | Path, picture: Path, cards: int = 8
) -> "Outcome":
    """Saves the calibration, if one is found. `source` is a camera or video, or a Path to stills."""
    from smartshoe_vision import calibrator

    use_one_core()
    if isinstance(source, Path):
        outcome = calibrator.calibrate_stills(sources.pictures(source), settings.language, cards)
    else:
        live = is_live(source)
        if live:
            say(f"Pull {cards} different cards, one at a time, as a dealer would.")
        with closing(sources.frames(source, config)) as frames:
            progress = (lambda seen, wanted: say(f"Card {seen} of {wanted}")) if live else None
            outcome = calibrator.calibrate(
                frames, settings.language, cards, progress, PATIENCE if live else math.inf
            )
    save_picture(outcome.picture, picture)
    if outcome.calibration is not None:
        save(outcome.calibration, settings.calibration_path)
    return outcome


def learn_deck(
    config: Config,
    settings: ReaderSettings,
    source: str | Path,
    ask: "Ask | None" = None,
    cut_card: bool = False,
) -> "Lesson":
    """Saves the deck. With `cut_card`, a live camera waits for a 53rd card."""
    from smartshoe_vision import learning
    from smartshoe_vision.stream import Stream

    use_one_core()
    if isinstance(source, Path):
        reader = open_reader(settings.model_copy(update={"deck": None}))
        specimens = learning.look_at(sources.pictures(source), reader)
    else:
        live, wanted = is_live(source), 52 + cut_card
        stream = Stream(settings.language, load_calibration(settings, live))
        with closing(sources.frames(source, config)) as frames:
            if live:
                also = ", and the cut card" if cut_card else ""
                say(f"Pull one deck through, in any order, with no jokers{also}.")
                specimens = learning.watch(
                    frames, stream, wanted, lambda seen: say(f"Card {seen} of {wanted}"), PATIENCE
                )
            else:
                specimens = learning.watch(frames, stream)
    lesson = learning.learn(specimens, settings.language, ask)
    save(lesson.deck, settings.deck_path)
    return lesson
