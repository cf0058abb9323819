"""How far paper moved while it covered the window, found by following its print from frame to frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from statistics import fmean
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import as_strided

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import Floats
from smartshoe_vision.tracking.edges import PaperEdge
from smartshoe_vision.tracking.track import Shot
from smartshoe_vision.tracking.window import COLUMNS, ROWS

FASTEST = 4400.0  # columns a second: 2.2 m/s, half as fast again as the quickest dealer
FAINTEST_INK = 0.1  # share of the paper's light that print takes; a lifted card's shading takes less
LEAST_PRINT = 0.5  # summed squared slope of ink that can be followed: a tenth of one stroke of an index
LEAST_LIKENESS = 0.55  # of the print in two frames, where they overlap; a sudden stop shears it
_REKEY = 6.0  # columns moved before a frame becomes the one to compare with, so that errors do not add up
_CLEAR_OF_EDGE = 2  # columns
_FARTHEST = COLUMNS * 3 // 4  # columns between two frames that still overlap enough
_SURPRISE = 10.0  # columns by which a frame's move may differ from the last without proof
_SPEED_STEPS = 4  # moves on each side of blank paper, that its speed is judged by
_SPEED_OVER = COLUMNS / 6  # columns that are enough to judge it by
_SHEARS = (0.0, 0.35, -0.35)  # columns for each row, that the rolling shutter adds at a sudden start or stop
_SEAM_MOVES = 4  # columns; a scratch on the glass does not
_SEAM = 0.025  # share of the light that a second card's faint shadow takes; real paper's grain takes less
_COLUMNS = np.arange(COLUMNS, dtype=np.float32)
_ROWS = np.arange(ROWS, dtype=np.float32)[:, None] - (ROWS - 1) / 2
_SHIFTS = np.arange(-_FARTHEST, _FARTHEST + 1)
_SLOPE = np.array([[-0.25, -0.5, 0, 0.5, 0.25]], np.float32)


def _edge(shot: Shot) -> PaperEdge | None:
    return shot.tail or shot.head


def _bounds(shot: Shot) -> tuple[float, float, float, float]:
    """Where the paper begins and ends in the middle row, and the slant of each."""
    head, tail = shot.head, shot.tail
    end = head.column - _CLEAR_OF_EDGE if head else COLUMNS if tail else shot.covered
    return (
        tail.column + _CLEAR_OF_EDGE if tail else -1,
        tail.slant if tail else 0,
        end,
        head.slant if head else 0,
    )


class _Step(NamedTuple):
    """A move that was measured."""

    columns: float
    seconds: float
    steady: bool  # it neither follows a rest nor ends in one


def _speed(steps: Sequence[_Step]) -> float:
    """Over the nearest few steady moves: the last scrap of print at the window's end is placed poorly."""
    columns = seconds = 0.0
    for step in [step for step in steps if step.steady][:_SPEED_STEPS] or steps[:1]:
        if abs(columns) < _SPEED_OVER:
            columns, seconds = columns + step.columns, seconds + step.seconds
    return columns / seconds if seconds else math.nan


def _step(early: Shot, late: Shot, columns: float) -> _Step:
    return _Step(
        columns, max(1e-4, late.time - early.until), early.time == early.until and late.time == late.until
    )


@dataclass(frozen=True)
class Stretch:
    """From one sighting of an edge to the next, with only paper in view between them."""

    before: PaperEdge
    after: PaperEdge
    apart: float  # columns from the edge before back to the edge after: 0 if they are one edge
    blank: float  # seconds of it for which there was no print to follow
    guessed: float  # columns that it would have moved meanwhile, as fast as it came


class Odometer:
    """For one pass. `rows` are those that the card covers; `lamps` masks the outlines of pale lamps."""

    def __init__(self, shots: Sequence[Shot], rows: slice, lamps: Image) -> None:
        self._shots, self._rows = shots, rows
        greys = cv2.cvtColor(np.concatenate([shot.small[rows] for shot in shots]), cv2.COLOR_BGR2GRAY)
        start, start_slant, end, end_slant = np.array([_bounds(shot) for shot in shots], np.float32).T[
            ..., None, None
        ]
        paper = (
            (start + start_slant * _ROWS[rows] < _COLUMNS) & (end + end_slant * _ROWS[rows] > _COLUMNS)
        ).view(np.uint8)
        greys = greys.reshape(paper.shape)
        # Each place shows bare paper at some time. Dividing by that takes out the light and the glass's dirt.
        level = (greys * paper).max(axis=0) + np.float32(4)
        self._shade: Floats = (level - greys) / level * paper
        ink = np.maximum(self._shade - FAINTEST_INK, 0).reshape(-1, COLUMNS)
        paper = cv2.erode(paper.reshape(-1, COLUMNS), np.ones((1, 3), np.uint8)).reshape(paper.shape)
        self._valid = paper.mean(axis=1, dtype=np.float32, keepdims=True)
        self._slopes = cv2.filter2D(ink, -1, _SLOPE).reshape(paper.shape) * paper
        self._slopes *= lamps[rows] == 0  # paper as bright as a lamp may not be covering it
        self._print = np.einsum("srx,srx->sx", self._slopes, self._slopes)

    @property
    def blank(self) -> bool:
        """Nothing is printed on it. An edge just going in or out of view is print for one frame."""
        return bool(np.count_nonzero(self._print.sum(axis=1) > 2 * LEAST_PRINT) <= 2)

    def stretch(self, first: int, last: int) -> Stretch:
        """Between two shots that each show an edge. Those between are told where the edges are."""
        shots, slopes = self._shots, self._slopes[first : last + 1]
        before, after = _edge(shots[first]), _edge(shots[last])
        assert before is not None and after is not None
        moves = self._moves(first, last)
        blank = sum(
            shots[at + 1].time - shots[at].time for at, move in enumerate(moves, first) if math.isnan(move)
        )
        if blank:
            self._bridge(moves, first, last)
        for at in range(1, last - first):
            shots[first + at].beyond = {
                after.leads: after.column - sum(moves[at:]),
                before.leads: before.column + sum(moves[:at]),
            }
        # The rolling shutter shows each row at another time, so the edges are taken in the print's row.
        weights = np.einsum("srx,srx->r", slopes, slopes) + 1e-6
        row = self._rows.start + float(weights @ np.arange(len(weights)) / weights.sum())
        guessed = blank * abs(_speed(self._steps_beyond(first, -1)))
        return Stretch(before, after, before.at(row) + sum(moves) - after.at(row), blank, guessed)

    def shows_seam(self) -> bool:
        """Whether a thin shadow, right across the paper, moves with it."""
        slants = [edge.slant for shot in self._shots if (edge := _edge(shot))]
        height, places = self._shade.shape[1], dict[int, int]()
        for slant in np.linspace(min(slants), max(slants), 4).tolist():
            shear = np.array([[1, slant, -slant * height / 2], [0, 1, 0]])
            for at, (shade, valid) in enumerate(zip(self._shade, self._valid, strict=True)):
                upright = cv2.warpAffine(shade, shear, shade.shape[::-1], flags=cv2.WARP_INVERSE_MAP | 1)
                line = cv2.morphologyEx(upright, cv2.MORPH_TOPHAT, np.ones((1, 5), np.uint8))
                near = cv2.dilate(line, np.ones((1, 3), np.uint8)) > _SEAM
                across = (near | (upright > 3 * FAINTEST_INK)).all(axis=0) & (near.mean(axis=0) > 0.5)
                found = np.flatnonzero((across & (valid[0] == 1))[_SEAM_MOVES:-_SEAM_MOVES])
                places |= {at: int(found[0])} if len(found) else {}
        return max(places.values(), default=0) - min(places.values(), default=0) > _SEAM_MOVES

    def _moving(self, at: int) -> float:
        """Seconds from a shot's last frame to the next shot."""
        return max(1e-4, self._shots[at + 1].time - self._shots[at].until)

    def _steps_beyond(self, at: int, way: int) -> list[_Step]:
        """An edge's own moves, going backwards (-1) or forwards (1) from a shot."""
        seen = islice(
            ((shot, edge) for shot in self._shots[at::way] if (edge := _edge(shot))), _SPEED_STEPS + 1
        )
        steps = []
        for pair in pairwise(seen):
            (early, one), (late, other) = pair[::way]
            if one.leads != other.leads:
                break
            steps.append(_step(early, late, other.column - one.column))
        return steps

    def _bridge(self, moves: list[float], first: int, last: int) -> None:
        """Blank paper is taken to have changed speed evenly. If it paused, it comes out too long."""
        shots = self._shots[first : last + 1]
        steps = [_step(*pair, move) for pair, move in zip(pairwise(shots), moves, strict=True)]
        for blank, run in groupby(range(len(steps)), lambda at: math.isnan(steps[at].columns)):
            if not blank:
                continue
            start, *_, stop = 2 * list(run)
            speeds = [
                _speed([step for step in side if not math.isnan(step.columns)] + self._steps_beyond(end, way))
                for side, end, way in ((steps[:start][::-1], first, -1), (steps[stop + 1 :], last, 1))
            ]
            speed = fmean([speed for speed in speeds if not math.isnan(speed)] or [math.nan])
            for at in range(start, stop + 1):
                # An edge or print that does not change is at rest; blank paper may be sliding on.
                rests = _edge(shots[at]) or self._print[first + at].sum() > 8 * LEAST_PRINT
                moves[at] = speed * (shots[at + 1].time - (shots[at].until if rests else shots[at].time))

    def _moves(self, first: int, last: int) -> list[float]:
        """Columns from each shot to the next; NaN where no print could be followed."""
        moves, key, gone = [], first, 0.0
        speed = _speed(self._steps_beyond(first, -1)[:1])
        for at in range(first, last):
            seconds = self._moving(at)
            tries = (
                self._shift(key, at + 1, shear, gone, FASTEST * seconds, speed * seconds) for shear in _SHEARS
            )
            blank = min(self._print[key].sum(), self._print[at + 1].sum()) < LEAST_PRINT
            shift = math.nan if blank else next((shift for shift in tries if not math.isnan(shift)), math.nan)
            moves.append(shift - gone)
            speed = speed if math.isnan(shift) else (shift - gone) / seconds
            key, gone = (key, shift) if abs(shift) < _REKEY else (at + 1, 0.0)
        return moves

    def _shift(self, one: int, other: int, shear: float, gone: float, reach: float, expected: float) -> float:
        slopes = self._slopes[other]
        if shear:
            weights = np.square(slopes).sum(axis=1) + 1e-6
            pivot = weights @ np.arange(len(weights)) / weights.sum()
            slopes = cv2.warpAffine(
                slopes, np.array([[1, shear, -shear * pivot], [0, 1, 0]]), slopes.shape[::-1]
            )
        products = np.zeros((COLUMNS, COLUMNS + 2 * _FARTHEST), np.float32)
        products[:, _FARTHEST:-_FARTHEST] = self._slopes[one].T @ slopes
        down, right = products.strides
        shared = as_strided(products, (COLUMNS, len(_SHIFTS)), (down + right, right)).sum(axis=0)
        overlap = slice(COLUMNS - 1 - _FARTHEST, COLUMNS + _FARTHEST)
        both = np.correlate(self._valid[other, 0], self._print[one], "full")[overlap]
        both += np.correlate(self._print[other], self._valid[one, 0], "full")[overlap]
        # Print counts for a shift if it matches and against it if not. Blank paper is mute.
        gain = 2 * shared - LEAST_LIKENESS * both
        gain[abs(_SHIFTS - gone) > reach + 1] = -1
        if not math.isnan(expected):  # pips repeat, so the shift nearer to the last one is preferred
            gain /= 1 + ((_SHIFTS - gone - expected) / _SURPRISE) ** 2
        best = int(gain[1:-1].argmax()) + 1
        if gain[best] <= 0 or both[best] < 2 * LEAST_PRINT:
            return math.nan
        if abs(_SHIFTS[best] - gone - expected) > _SURPRISE:
            # One pip may have left as another came, so nothing but a contradiction overrules the last speed.
            usual = int(np.clip(gone + expected, -_FARTHEST, _FARTHEST)) + _FARTHEST
            if both[usual] < 2 * LEAST_PRINT or (_SHIFTS[best] - gone) * expected < -(_SURPRISE**2):
                return math.nan
        left, middle, right = (2 * shared - both)[best - 1 : best + 2].tolist()
        bend = left - 2 * middle + right
        return float(_SHIFTS[best] + (max(-1, min(1, 0.5 * (left - right) / bend)) if bend < 0 else 0))


def stretches(shots: Sequence[Shot]) -> list[tuple[int, int]]:
    """Each two sightings of an edge between which the window was covered, or head gave way to tail."""
    edged = [(at, edge) for at, shot in enumerate(shots) if (edge := _edge(shot))]
    return [
        (first, last)
        for (first, before), (last, after) in pairwise(edged)
        if before.leads != after.leads or any(shot.covered == COLUMNS for shot in shots[first:last])
    ]
