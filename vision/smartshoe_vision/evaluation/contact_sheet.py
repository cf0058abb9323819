"""A contact sheet: small pictures in a grid, each with a caption."""

from collections.abc import Sequence

import cv2
import numpy as np

from smartshoe_vision.readings import Image

MOST_TILES = 120
_WIDTH, _HEIGHT, _CAPTION, _COLUMNS = 240, 180, 40, 6


def thumbnail(picture: Image) -> Image:
    zoom = min((_WIDTH - 4) / picture.shape[1], (_HEIGHT - 4) / picture.shape[0])
    size = max(1, round(zoom * picture.shape[1])), max(1, round(zoom * picture.shape[0]))
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return small if small.ndim == 3 else cv2.cvtColor(small, cv2.COLOR_GRAY2BGR)


def contact_sheet(tiles: Sequence[tuple[Image | None, str, str]]) -> Image:
    """Each tile is a picture, if there is one, and two lines of caption."""
    tiles = tiles[:MOST_TILES]
    columns = min(_COLUMNS, len(tiles))
    sheet = np.full((-(-len(tiles) // columns) * (_HEIGHT + _CAPTION), columns * _WIDTH, 3), 32, np.uint8)
    for place, (picture, *lines) in enumerate(tiles):
        x, y = place % columns * _WIDTH, place // columns * (_HEIGHT + _CAPTION)
        cell = sheet[y : y + _HEIGHT + _CAPTION, x : x + _WIDTH]
        if picture is not None:
            small = thumbnail(picture)
            cell[2 : 2 + small.shape[0], 2 : 2 + small.shape[1]] = small
        for row, (line, colour) in enumerate(zip(lines, ((90, 200, 255), (220, 220, 220)), strict=True)):
            text = line.encode("ascii", "replace").decode()[-30:]
            cv2.putText(
                cell,
                text,
                (4, _HEIGHT + 14 + 17 * row),
                cv2.FONT_HERSHEY_SIMPLEX,
                0.43,
                colour,
                1,
                cv2.LINE_AA,
            )
    return sheet
