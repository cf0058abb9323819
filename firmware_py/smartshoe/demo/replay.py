"""What the presenter's page is told of a pass: a short film, and what the reader made of it."""

import base64
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from smartshoe.demo.window import DemoWindow, FilmedPass
from smartshoe.web.supervisor import jpeg
from smartshoe_vision.readings import Image

FILM_FRAMES = 15  # at most; the page shows every third as a still
_CHANGED = 16  # grey levels: more than the noise and the lamps' flicker
_MOVED = 0.02  # the share of the window that must change for a frame to be worth showing


def replay(window: DemoWindow, filmed: FilmedPass) -> dict[str, object]:
    """Of a secret pass, it tells nothing that depends on the faces but the grade."""
    draw = filmed.draw
    film = window.faceless(filmed.move) if draw.secret else filmed.film
    read = [] if draw.secret else filmed.readings[-1:]
    best = read[0].picture if read and filmed.grade == "right" else None
    told: dict[str, object] = {
        "film": list(map(_encoded, _in_motion(film))),
        "best": _encoded(film[filmed.fullest] if best is None else best),
        "trouble": draw.trouble,
        "outcome": filmed.grade,
    }
    if draw.secret:
        return told | {"secret": True}
    return told | {
        "dealt": list(map(str, draw.cards)),
        "read": read[0].verdict.card if read else None,
        "reason": read[0].verdict.reason if read else "",
    }


def _in_motion(film: Sequence[Image]) -> list[Image]:
    """Frames spread evenly over those in which the card or the hand is moving."""
    small = [np.ascontiguousarray(frame[::4, ::4]) for frame in film]
    shares = [(cv2.absdiff(*two) > _CHANGED).mean() for two in pairwise(small)]
    moving = [frame for frame, share in zip(film[1:], shares, strict=True) if share > _MOVED] or film
    return [moving[round(at)] for at in np.linspace(0, len(moving) - 1, min(FILM_FRAMES, len(moving)))]


def _encoded(picture: Image) -> str:
    return base64.b64encode(jpeg(np.ascontiguousarray(picture))).decode()
