"""Fitting from a live camera, which never runs out of frames by itself."""

from contextlib import nullcontext
from itertools import chain
from types import SimpleNamespace

import pytest

from smartshoe.commissioning import sources
from smartshoe.commissioning.calibrate import calibrate
from smartshoe.commissioning.learn_deck import learn_deck
from smartshoe.config import Config
from smartshoe.inputs.vision import kept_as, load_calibration, load_deck
from smartshoe.storage.files import write_atomically
from smartshoe_hardware.errors import DeviceError
from smartshoe_vision.simulation.shoe import VirtualShoe
from tests.vision.footage import SMALL

CONFIG = Config()


@pytest.fixture
def pull(monkeypatch):
    def plug_in(cards, then_idle):
        shoe = VirtualShoe(0, SMALL)
        frames = chain(*(shoe.frames(card, speed=1) for card in cards), shoe.idle(then_idle))
        camera = SimpleNamespace(read=lambda _: next(frames, None))
        monkeypatch.setattr(sources, "open_camera", lambda *_: nullcontext(camera))
        return shoe

    return plug_in


def test_calibrating_stops_at_the_last_card_wanted(pull, tmp_path):
    write_atomically(CONFIG.reader.calibration_path, b"the one before")
    shoe = pull(["2C", "KD", "7S"], then_idle=60)
    assert calibrate(CONFIG, CONFIG.reader, "0", tmp_path / "picture.png", cards=3).seen == 3
    assert shoe.time < 1
    assert kept_as(CONFIG.reader.calibration_path).read_text() == "the one before"
    assert load_calibration(CONFIG.reader, live=True).comes_from == "right"


def test_learning_gives_up_waiting_for_the_rest_of_a_deck(pull, monkeypatch):
    monkeypatch.setattr(sources, "PATIENCE", 1)
    pull([rank + "SHDC"[place % 4] for place, rank in enumerate("A23456789TJQK")], then_idle=60)
    assert len(learn_deck(CONFIG, CONFIG.reader, "0").missing) == 39
    assert len(load_deck(CONFIG.reader, live=True).prints) == 13


def test_a_silent_camera_is_an_error(pull, tmp_path):
    pull(["2C"], then_idle=0.1)
    with pytest.raises(DeviceError, match="sent nothing"):
        calibrate(CONFIG, CONFIG.reader, "0", tmp_path / "picture.png")
