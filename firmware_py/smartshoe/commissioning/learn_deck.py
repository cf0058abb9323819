"""Learning a deck, from the source to the saved file."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from smartshoe.commissioning import sources
from smartshoe.config import Config
from smartshoe.config.camera import is_live
from smartshoe.config.reader import ReaderSettings
from smartshoe.inputs.vision import load_calibration, open_reader, save, use_one_core
from smartshoe.outputs.terminal.progress import say

if TYPE_CHECKING:
    from smartshoe_vision.calibration.learning import Ask, LearningResult


def learn_deck(
    config: Config,
    settings: ReaderSettings,
    source: str | Path,
    ask: "Ask | None" = None,
    cut_card: bool = False,
) -> "LearningResult":
    """Saves the deck. With `cut_card`, a live camera waits for a 53rd card."""
    from smartshoe_vision.calibration import learning
    from smartshoe_vision.stream import Stream

    use_one_core()
    if isinstance(source, Path):
        reader = open_reader(settings.model_copy(update={"deck": None}))
        specimens = learning.look_at(sources.pictures(source), reader)
    else:
        live, wanted = is_live(source), 52 + cut_card
        stream = Stream(settings.language, load_calibration(settings, live), tracker=settings.tracker)
        with closing(sources.frames(source, config)) as frames:
            if live:
                also = ", and the cut card" if cut_card else ""
                say(f"Pull one deck through, in any order, with no jokers{also}.")
                specimens = learning.watch(
                    frames, stream, wanted, lambda seen: say(f"Card {seen} of {wanted}"), sources.PATIENCE
                )
            else:
                specimens = learning.watch(frames, stream)
    lesson = learning.learn(specimens, settings.language, ask)
    save(lesson.deck, settings.deck_path)
    return lesson
