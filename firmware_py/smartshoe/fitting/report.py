"""What calibrating and learning found, in plain words."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from smartshoe_vision.calibrator import Outcome
    from smartshoe_vision.learning import Lesson


def calibration_lines(outcome: "Outcome") -> list[str]:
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
            "  Mirror     " + ("yes, and it will be undone" if found.mirror else "no"),
            "  Lit mark   " + ("found, and it will be watched" if found.mark else "none"),
        ]
    return lines + ([f"To fix: {item.text}" for item in outcome.advice] or ["Nothing to fix."])


def lesson_lines(lesson: "Lesson", cut_card_wanted: bool = False) -> list[str]:
    lines = [f"Learned {len(lesson.deck.prints)} of the 52 cards, from {lesson.seen} seen."]
    if lesson.settled:
        lines.append(f"Settled by what was missing: {lesson.settled}.")
    if lesson.answered:
        lines.append(f"Named by you: {lesson.answered}.")
    if lesson.passed_over:
        lines.append(f"Left out, as repeats or unread: card {', '.join(map(str, lesson.passed_over))}.")
    if lesson.missing:
        lines.append(
            f"Not seen: {' '.join(lesson.missing)}. Other cards of their rank and suit stand in for them."
        )
    if lesson.deck.cut_card:
        lines.append("Learned the cut card.")
    elif cut_card_wanted:
        lines.append("No cut card was learned. It must be blank, and not the colour of the cards.")
    return lines


def saved(path: Path, setting: str, by_default: bool) -> str:
    if by_default:
        return f"Saved as {path}\nA live camera will use it from now on."
    return (
        f"Saved as {path}\nIt is used where the configuration's [reader] {setting}, or --{setting}, names it."
    )
