"""Labelled scenes for the finder."""

import math
from random import Random

import cv2
import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import FINDER_SIZE, FINDER_STRIDE, Floats, Index
from training.camera import FINE, CameraModel
from training.cards import OTHER_SUIT, Press, PrintedCard
from training.crops import UNKNOWN, Matrix, lay, square
from training.stock import Stock

SIDE = 80
CELLS = SIDE // FINDER_STRIDE
# For each cell: is an index here, the way to its centre (2), its vector (2), is print here, and
# whether those four numbers count.
PLANES = 7
_ROWS, _COLUMNS = np.indices((CELLS, CELLS))
_FINE_SHAPE = SIDE * FINE, SIDE * FINE


def render_scenes(stock: Stock, count: int, seed: int) -> tuple[Image, Floats]:
    rng = Random(seed)
    press, camera = Press(stock, rng), CameraModel(rng)
    pictures = np.empty((count, SIDE, SIDE), np.uint8)
    labels = np.empty((count, PLANES, CELLS, CELLS), np.float32)
    cards = [press.card() for _ in range(20)]
    for n in range(count):
        if n % 4 == 0:
            cards[rng.randrange(len(cards))] = press.card()
        laid = rng.sample(cards, rng.choices((0, 1, 2, 3), (0.1, 0.55, 0.25, 0.1))[0])
        pictures[n], labels[n] = _scene(laid, camera, rng)
    return pictures, labels


def _scene(cards: list[PrintedCard], camera: CameraModel, rng: Random) -> tuple[Image, Floats]:
    scene = camera.backdrop(_FINE_SHAPE)
    label = np.zeros((PLANES, CELLS, CELLS), np.float32)
    ink = np.zeros((SIDE // 2, SIDE // 2), np.uint8)
    seen: list[tuple[Index, bool]] = []  # each with whether it is whole
    for card in cards:
        to_scene = _placing(card, rng)
        to_card = np.linalg.inv(to_scene) @ np.diag([1 / FINE, 1 / FINE, 1])
        covered = lay(card, to_card, scene)
        seen = [(i, whole and not _hidden(i, covered)) for i, whole in seen if _hidden(i, covered) < 4]
        for mark in card.marks:
            index = mark.index.mapped(to_scene)
            x, y, dx, dy = index.x, index.y, index.dx, index.dy
            if -8 < x < SIDE + 8 and -8 < y < SIDE + 8:
                inside = max(abs(x - SIDE / 2) + abs(dx) * 0.7, abs(y - SIDE / 2) + abs(dy) * 0.7) < SIDE / 2
                seen.append((index, inside and mark.suit != OTHER_SUIT))
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        its_ink = cv2.warpAffine(card.ink, to_card[:2] @ np.diag([4, 4, 1]), ink.shape, flags=flags)
        np.copyto(ink, its_ink, where=covered[::4, ::4])
    edges = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    label[5][cv2.dilate(ink, np.ones((11, 11), np.uint8))[::4, ::4] > 0] = UNKNOWN
    label[5][cv2.blur(edges, (9, 9))[::4, ::4] > 25] = 1
    smeared = rng.random() < 0.07  # past reading, but still a card's print
    for index, whole in seen:
        _mark(label, index, whole and not smeared)
    if smeared and rng.random() < 0.5:
        picture = camera.shoot(cv2.GaussianBlur(scene, (0, 0), rng.uniform(3, 6)), FINDER_SIZE)
    else:
        picture = camera.shoot(scene, FINDER_SIZE * 0.9, rng.uniform(0.4, 1.2) if smeared else 0)
    if len(seen) == 1 and seen[0][1] and rng.random() < 0.2:
        picture = _framed(picture, seen[0][0], rng)
        label[5] = UNKNOWN
    return picture, label


def _framed(picture: Image, index: Index, rng: Random) -> Image:
    """An index that fills its picture, padded as the finder pads a very small one."""
    across, along = rng.uniform(0.25, 0.7), rng.uniform(0.75, 1.2)
    corners = [index.moved(right, down) for right in (-across, across) for down in (-along, along)]
    xs, ys = [round(corner.x) for corner in corners], [round(corner.y) for corner in corners]
    return picture.take(np.arange(SIDE).clip(min(ys), max(ys)), 0).take(
        np.arange(SIDE).clip(min(xs), max(xs)), 1
    )


def _placing(card: PrintedCard, rng: Random) -> Matrix:
    """A map from card to scene, which mostly puts an index in view at a size that the finder must see."""
    u = rng.uniform
    height, width = card.picture.shape
    if card.marks and rng.random() < 0.8:
        anchor, size = rng.choice(card.marks).index, FINDER_SIZE * math.exp(u(-0.4, 0.45))
    else:
        anchor, size = Index(u(0, width), u(0, height), 0, 40), FINDER_SIZE * math.exp(u(-1.1, 1.0))
    turn = u(0, math.tau) if rng.random() < 0.7 else rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.06)
    target = Index(u(8, SIDE - 8), u(8, SIDE - 8), 0, size).moved(turn=turn)
    tilt = 0.07 if rng.random() < 0.7 else 0.2
    askew = np.array([[math.exp(rng.gauss(0, tilt)), 0], [rng.gauss(0, tilt), 1]])
    centre = np.array([15.5, 28.5])
    skewed = square(np.column_stack([askew, centre - askew @ centre]))
    return square(target.crop_to_picture()) @ skewed @ np.linalg.inv(square(anchor.crop_to_picture()))


def _hidden(index: Index, covered: Image) -> int:
    """How many of four points on an index lie under a later card."""
    points = (index.moved(right, down) for right in (-0.25, 0.25) for down in (-0.7, 0.7))
    last = SIDE * FINE - 1
    return sum(
        bool(covered[min(last, max(0, round(p.y * FINE))), min(last, max(0, round(p.x * FINE)))])
        for p in points
    )


def _mark(label: Floats, index: Index, whole: bool) -> None:
    right, down = index.x / FINDER_STRIDE - _COLUMNS, index.y / FINDER_STRIDE - _ROWS
    distance = np.hypot(right, down)
    relative = index.size / FINDER_SIZE
    if not 0.45 < relative < 2.2:
        return
    label[0][(distance < 1.4) & (label[0] == 0)] = UNKNOWN
    if whole and 0.66 < relative < 1.6:
        label[0][distance < 0.75] = 1
        near = distance < 1.2
        label[1][near], label[2][near] = right[near], down[near]
        label[3][near], label[4][near] = index.dx / FINDER_SIZE, index.dy / FINDER_SIZE
        label[6][near] = 1
