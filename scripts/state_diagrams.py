"""Draw the trackers' tables of states in docs/develop/counting-cards.md: python -m scripts.state_diagrams"""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from smartshoe_vision.tracking import presence, slide_states
from smartshoe_vision.tracking.track import Course

PAGE = Path(__file__).resolve().parents[1] / "docs/develop/counting-cards.md"


def diagram(transitions: Mapping[Any, tuple[str, Course | None]]) -> str:
    """In Mermaid. The cues that join the same two states share an arrow."""
    arrows = defaultdict(list)
    for (state, cue), (then, course) in transitions.items():
        arrows[state, then].append(f"{cue} ({course.name})" if course else cue)
    lines = [f"[*] --> {next(iter(arrows))[0]}"]
    lines += [f"{state} --> {then}: {'<br>'.join(cues)}" for (state, then), cues in arrows.items()]
    return "```mermaid\nstateDiagram-v2\n" + "".join(f"    {line}\n" for line in lines) + "```"


def redrawn(page: str) -> str:
    before, between, after = re.split(r"(?s)```mermaid.*?```", page)
    return before + diagram(slide_states.TRANSITIONS) + between + diagram(presence.TRANSITIONS) + after


if __name__ == "__main__":
    PAGE.write_text(redrawn(PAGE.read_text()))
