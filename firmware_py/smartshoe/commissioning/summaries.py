"""What calibrating and learning found, in plain words."""

from pathlib import Path
from typing import TYPE_CHECKING

from smartshoe.config.reader import ReaderSettings
from smartshoe.inputs.vision import kept_as

if TYPE_CHECKING:
    from smartshoe_vision.calibration.calibrator import CalibrationResult
    from smartshoe_vision.calibration.learning import LearningResult

_TRACKERS = {
    "slide": "slide: cards are followed across the window",
    "presence": "presence: one card in view at a time",
    None: "the first cards will choose it",
}


def calibration_lines(outcome: "CalibrationResult") -> list[str]:
    lines = [f"Read {outcome.read} of {outcome.seen} cards."]
    if (found := outcome.calibration) is not None:
        box = found.window
        wide, high = (box.right - box.left) * found.width, (box.bottom - box.top) * found.height
        lines += [
            f"  Window     {wide:.0f} x {high:.0f} pixels, at {box.left * found.width:.0f}, "
            f"{box.top * found.height:.0f} in a frame of {found.width} x {found.height}",
            f"  Scale      {found.index_size:.0f} pixels from rank to suit",
            f"  Rotation   {round(found.rotation)} degrees",
            "  Direction  "
            + (
                f"cards come from the {found.comes_from}"
                if found.comes_from
                else "none: cards are laid down or shown"
            ),
            "  Tracker    " + _TRACKERS[found.tracker],
            "  Mirror     " + ("yes, and it will be undone" if found.mirror else "no"),
            "  Lit mark   " + ("found, and it will be watched" if found.mark else "none"),
        ]
    return lines + ([f"To fix: {item.text}" for item in outcome.advice] or ["Nothing to fix."])


def lesson_lines(lesson: "LearningResult", cut_card_wanted: bool = False) -> list[str]:
    lines = [f"Learned {len(lesson.deck.prints)} of the 52 cards, from {lesson.seen} seen."]
    if lesson.settled:
        lines.append(f"Settled by what was missing: {lesson.settled}.")
    if lesson.answered:
        lines.append(f"Named by you: {lesson.answered}.")
    if lesson.repeats:
        lines.append(f"Seen more than once, and learned only the first time: {lesson.repeats}.")
    if lesson.passed_over:
        lines.append(f"Left out, unread: card {', '.join(map(str, lesson.passed_over))}.")
    if lesson.missing:
        lines.append(
            f"Not seen: {' '.join(lesson.missing)}. Other cards of their rank and suit stand in for them."
        )
    if lesson.deck.cut_card:
        lines.append("Learned the cut card.")
    elif cut_card_wanted:
        lines.append("No cut card was learned. It must be blank, and not the colour of the cards.")
    if lesson.deck.old:
        lines.append(
            "The old print is kept too. When its cards have all gone, run: smartshoe learn-deck --drop old"
        )
    return lines


def saved(path: Path, setting: str, by_default: bool) -> str:
    lines = [f"Saved as {path}"]
    if kept_as(path).exists():
        lines.append(f"The one before is kept as {kept_as(path).name}")
    if by_default:
        lines.append(
            f"A live camera will use it from its next start. For pictures and videos, give --{setting} FILE."
        )
    else:
        lines.append(f"To use it, give --{setting} FILE, or set {setting} under [reader].")
    return "\n".join(lines)


def fitting_used(settings: ReaderSettings, live: bool = False) -> list[str]:
    """Which stored files a score rests on, and which are there but were not used."""
    lines = []
    for name, path in (("calibration", settings.calibration_path), ("deck", settings.deck_path)):
        if name in settings.opened(live):
            lines.append(f"Used the {name} {path}")
        elif live:
            lines.append(f"There is no saved {name}. To make one, run: smartshoe setup")
        elif path.exists():
            lines.append(f"The saved {name} was not used. To score with it, add: --{name} {path}")
    return lines
