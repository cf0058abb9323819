"""The three shipped networks, run by cv2.dnn: a finder of indices, and two readers trained apart."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from smartshoe_vision.errors import VisionError
from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.evidence import GLYPHS, SUITS, Evidence, pool
from smartshoe_vision.recognition.index import (
    CORRECTION_UNIT,
    FINDER_SIZE,
    FINDER_STRIDE,
    Floats,
    Index,
    even_contrast,
    rectify,
    standardise,
)

MODEL = Path(__file__).with_name("model")
SIZE_STEP = 1.5  # the finder sees indices from 0.75 to 1.5 times the size that it is asked for
MOST_INDICES = 40

# Small shifts, scalings and turns, as arguments of Index.moved. A true reading survives them all.
VIEWS = (
    (0.0, 0.0, 0.0, 0.0),
    (0.04, 0.03, 0.07, 0.04),
    (-0.04, -0.03, 0.07, -0.04),
    (0.03, -0.03, -0.06, -0.04),
    (-0.03, 0.03, -0.06, 0.04),
)


@dataclass(frozen=True)
class Survey:
    indices: list[Index]  # the likeliest first
    printed: float  # 0 to 1: how far anything in view looks like a card's print, back included
    covered: float  # the same, for print that covers a good part of the view


def sizes_between(smallest: float, largest: float) -> list[float]:
    """The sizes to search so as to find every index in that range."""
    count = max(1, math.ceil(math.log(largest / smallest, SIZE_STEP)))
    return [smallest * 1.2 * SIZE_STEP**step for step in range(count)]


class Finder:
    def __init__(self, folder: Path = MODEL) -> None:
        self._finder = _load(folder / "finder.onnx")

    def survey(self, grey: Image, sizes: Iterable[float], floor: float = 0.3) -> Survey:
        """The indices, at any rotation, whose size in pixels is near one of `sizes`."""
        found: list[Index] = []
        printed = covered = 0.0
        for size in sizes:
            small = _scaled(grey, FINDER_SIZE / size)
            # The finder needs room around an index, even one that fills the picture.
            pad = FINDER_STRIDE if min(small.shape) < 3 * FINDER_SIZE else 0
            padded = cv2.copyMakeBorder(small, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
            self._finder.setInput(even_contrast(padded)[None, None])
            cells = np.asarray(self._finder.forward()[0], np.float32)
            scale_y, scale_x = (grey.shape[axis] / small.shape[axis] for axis in (0, 1))
            found += _peaks(cells, pad, scale_x, scale_y, floor)
            ink, third = _sigmoid(cells[5]), max(3, min(cells.shape[1:]) // 3)
            printed = max(printed, float(cv2.blur(ink, (3, 3)).max()))
            covered = max(covered, float(cv2.blur(ink, (third, third), borderType=cv2.BORDER_CONSTANT).max()))
        return Survey(distinct(found), printed, covered)


class Network(Finder):
    """The finder and both readers. Not for two threads at once: give each its own."""

    def __init__(self, folder: Path = MODEL) -> None:
        super().__init__(folder)
        self._reader = _load(folder / "reader.onnx")
        self._checker = _load(folder / "checker.onnx")

    def read(self, crops: Sequence[Image]) -> list[Evidence]:
        """What both readers make of each grey crop from `rectify`."""
        ranks, classes = len(GLYPHS) + 1, len(GLYPHS) + len(SUITS) + 2
        evidence = []
        # One at a time: cv2.dnn lays a network out afresh whenever its input changes shape.
        for crop in crops:
            blob = standardise(crop[None])[None]
            self._reader.setInput(blob)
            self._checker.setInput(blob)
            first = np.array(self._reader.forward(), np.float32).ravel()
            second = _sigmoid(np.asarray(self._checker.forward(), np.float32).ravel())
            embedding = first[classes + 4 :]
            evidence.append(
                Evidence(
                    rank=_softmax(first[:ranks]),
                    suit=_softmax(first[ranks:classes]),
                    rank_likeness=second[: len(GLYPHS)],
                    suit_likeness=second[len(GLYPHS) :],
                    embedding=embedding / (np.linalg.norm(embedding) + 1e-9),
                    correction=first[classes : classes + 4] * CORRECTION_UNIT,
                )
            )
        return evidence

    def centre(self, grey: Image, index: Index) -> Index:
        """The index placed more exactly than the finder can."""
        classes = len(GLYPHS) + len(SUITS) + 2
        self._reader.setInput(standardise(rectify(grey, index)[None])[None])
        correction = self._reader.forward().ravel()[classes : classes + 4] * CORRECTION_UNIT
        return index.moved(*correction.tolist())

    def examine(self, grey: Image, index: Index, views: int = 1) -> tuple[Index, Evidence]:
        """Centre an index, and read it in 1 to 5 slightly different crops."""
        index = self.centre(grey, index)
        return index, pool(self.read([rectify(grey, index.moved(*view)) for view in VIEWS[:views]]))


def distinct(indices: Iterable[Index]) -> list[Index]:
    """The likeliest of each cluster. Opposite directions both stay, so that a 6 is weighed against a 9."""
    kept: list[Index] = []
    for index in sorted(indices, key=lambda index: -index.score):
        if not any(
            index.distance(other) < 0.4 * other.size
            and index.alignment(other) > 0.8
            and 0.67 < index.size / other.size < 1.5
            for other in kept
        ):
            kept.append(index)
            if len(kept) == MOST_INDICES:
                break
    return kept


def _load(path: Path) -> cv2.dnn.Net:
    try:
        return cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8))
    except (OSError, cv2.error) as error:
        raise VisionError(f"The model {path} is missing or damaged. Install smartshoe again.") from error


def _scaled(grey: Image, scale: float) -> Image:
    shape = max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale))
    # Halving is many times quicker than averaging over areas of any other size.
    while grey.shape[1] >= 2 * shape[0] and grey.shape[0] >= 2 * shape[1]:
        grey = cv2.resize(grey, (grey.shape[1] // 2, grey.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(grey, shape, interpolation=cv2.INTER_LINEAR)


def _peaks(cells: Floats, pad: int, scale_x: float, scale_y: float, floor: float) -> list[Index]:
    """Each cell holds a score, the way to the index's centre, its vector, and a score for print."""
    scores = _sigmoid(cells[0])
    rows, columns = np.nonzero((scores >= floor) & (scores >= cv2.dilate(scores, np.ones((3, 3), np.uint8))))
    found = []
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        right, down, dx, dy = cells[1:5, row, column].tolist()
        if math.hypot(dx, dy) > 0.4:  # a shorter vector is a guess between two directions
            found.append(
                Index(
                    ((column + right) * FINDER_STRIDE - pad + 0.5) * scale_x - 0.5,
                    ((row + down) * FINDER_STRIDE - pad + 0.5) * scale_y - 0.5,
                    dx * FINDER_SIZE * scale_x,
                    dy * FINDER_SIZE * scale_y,
                    float(scores[row, column]),
                )
            )
    return found


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits), np.float32)


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max())
    return np.asarray(weights / weights.sum(), np.float32)
