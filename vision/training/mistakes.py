"""Crops of what the trained finder wrongly takes for an index: the readers' hardest refusals."""

import math
from pathlib import Path
from random import Random

import numpy as np

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import FINDER_SIZE, Floats, Index, rectify
from smartshoe_vision.recognition.network import Finder
from training.camera import FINE, CameraModel
from training.cards import OTHER_GLYPH, Press
from training.crops import UNKNOWN, lay, near, square
from training.stock import Stock

SIDE = 120


def render_mistakes(stock: Stock, model: Path, count: int, seed: int) -> tuple[Image, Floats]:
    rng = Random(seed)
    press, camera, finder = Press(stock, rng), CameraModel(rng), Finder(model)
    crops: list[Image] = []
    card = press.card()
    while len(crops) < count:
        scene = camera.backdrop((SIDE * FINE, SIDE * FINE))
        true: list[Index] = []
        if rng.random() < 0.5:
            card = press.card() if rng.random() < 0.3 else card
            middle = Index(rng.uniform(40, 260), rng.uniform(40, 380), 0, 40)
            view = Index(SIDE / 2, SIDE / 2, 0, 16).moved(
                0, 0, rng.uniform(-0.9, 1.2), rng.uniform(0, math.tau)
            )
            to_scene = square(view.crop_to_picture()) @ np.linalg.inv(square(middle.crop_to_picture()))
            lay(card, np.linalg.inv(to_scene) @ np.diag([1 / FINE, 1 / FINE, 1]), scene)
            true = [mark.index.mapped(to_scene) for mark in card.marks]
        picture = camera.shoot(scene, FINDER_SIZE * 0.7)
        found = finder.survey(picture, [rng.choice((9, 13, 16))], floor=0.02).indices
        wrong = [index for index in found if not any(near(index, other) for other in true)]
        crops += [rectify(picture, index) for index in wrong[:4]]
    labels = np.zeros((count, 7), np.float32)
    labels[:, :2] = OTHER_GLYPH, UNKNOWN
    return np.stack(crops[:count]), labels
