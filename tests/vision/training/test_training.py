"""The renderer and the trainer, with drawn glyphs standing in for the fetched typefaces and art."""

from collections import defaultdict
from random import Random

import cv2
import numpy as np
import pytest

from smartshoe_vision.recognition.evidence import GLYPHS, SUITS, judge
from smartshoe_vision.recognition.index import to_grey
from smartshoe_vision.recognition.network import Network
from smartshoe_vision.simulation.artwork import draw_card

pytest.importorskip("training", reason="the trainer is not in the wheel")

from training.crops import render_crops
from training.scenes import render_scenes
from training.stock import Stock, side_by_side, trim
from training.strokes import Pen, draw_suit


@pytest.fixture(scope="module")
def stock():
    rng = Random(1)
    pens = [Pen(rng) for _ in range(8)]
    glyphs = defaultdict(lambda: [trim(draw_suit("*", Random(1)))])
    glyphs.update({glyph: [trim(pen.draw(glyph, 0.5)) for pen in pens] for glyph in GLYPHS.replace("T", "0")})
    glyphs["10"] = [side_by_side(one, zero, 6) for one, zero in zip(glyphs["1"], glyphs["0"], strict=True)]
    suits = {suit: [trim(draw_suit(suit, rng)) for _ in range(8)] for suit in SUITS + "*"}
    art = [to_grey(draw_card("KH", 4))[20:-20, 48:-48]]
    return Stock(glyphs, {}, suits, suits, art, art)


@pytest.fixture(scope="module")
def crops(stock):
    return render_crops(stock, 400, seed=5)


def test_a_seed_decides_the_pictures(stock, crops):
    assert np.array_equal(render_crops(stock, 30, seed=5)[0], crops[0][:30])


def test_the_shipped_model_agrees_with_the_renderers_labels(crops):
    judged = [(judge(seen), label) for seen, label in zip(Network().read(crops[0]), crops[1], strict=True)]
    read = [(GLYPHS.index(one.glyph), label[0]) for one, label in judged if one.card]
    assert len(read) > 150
    assert np.mean([glyph == truth for glyph, truth in read]) > 0.98


def test_a_network_learns_and_opencv_runs_its_export(crops, tmp_path):
    torch = pytest.importorskip("torch")
    from training.fit import export, fit
    from training.nets import DESIGNS

    torch.manual_seed(1)
    torch.set_num_threads(1)
    design, (pictures, labels) = DESIGNS["checker"], crops
    net, batch = design.build(), torch.from_numpy(design.prepare(pictures))[:, None]
    before = design.loss(net(batch), torch.from_numpy(labels)).item()
    fit("checker", net, pictures, labels, showings=1600, seed=1)
    assert design.loss(net(batch), torch.from_numpy(labels)).item() < 0.85 * before

    export(net, pictures.shape[1:], tmp_path / "checker.onnx")
    exported = cv2.dnn.readNetFromONNX(str(tmp_path / "checker.onnx"))
    exported.setInput(batch[:1].numpy())
    assert exported.forward() == pytest.approx(net(batch[:1]).detach().numpy(), abs=1e-3)


def test_scene_labels_point_at_the_indices(stock):
    network, hits = Network(), []
    for picture, label in zip(*render_scenes(stock, 60, seed=5), strict=True):
        found = network.survey(picture, [16]).indices
        for row, column in np.argwhere(label[0] == 1):
            centre = 8 * (label[1:3, row, column] + (column, row))
            hits.append(any(np.hypot(*(centre - (one.x, one.y))) < 4 for one in found))
    assert len(hits) > 30
    assert np.mean(hits) > 0.8
