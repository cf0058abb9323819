"""Each day's focus, light and dirt, as the black box keeps them."""

from pathlib import Path
from typing import NamedTuple

from pydantic import Field, ValidationError

from smartshoe.journal.clips import box_of
from smartshoe.storage.files import write_atomically
from smartshoe.storage.zips import Versioned

MOST_DAYS = 400


class Mean(NamedTuple):
    value: float = 0.0
    cards: int = 0


class Conditions(Versioned):
    days: dict[str, dict[str, Mean]] = Field(default_factory=dict)

    def add(self, day: str, figures: dict[str, float | None]) -> None:
        means = self.days.setdefault(day, {})
        for name, figure in figures.items():
            if figure is not None:
                value, cards = means.get(name, Mean())
                means[name] = Mean(value + (figure - value) / (cards + 1), cards + 1)
        if len(self.days) > MOST_DAYS:
            del self.days[next(iter(self.days))]

    def of(self, day: str) -> dict[str, float | None]:
        means = self.days.get(day, {})
        digits = {"focus": None, "light": None, "dirt": 1}
        return {name: round(means[name].value, to) if name in means else None for name, to in digits.items()}


def read_conditions(journal: Path) -> Conditions:
    """They are only a guide, so a file that cannot be read is begun again."""
    try:
        return Conditions.model_validate_json((box_of(journal) / "days.json").read_bytes())
    except (OSError, ValidationError):
        return Conditions()


def write_conditions(journal: Path, text: str) -> None:
    write_atomically(box_of(journal) / "days.json", text.encode(), mode=0o600)
