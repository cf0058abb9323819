"""The pins, on the real rpi-lgpio."""

import subprocess
import sys

import pytest

from smartshoe_hardware.errors import DeviceError
from smartshoe_hardware.pins import Edge, GpioBoard, OutputPin, Switch
from tests.hardware.doubles import Chip


@pytest.fixture
def chip(monkeypatch):
    return Chip(monkeypatch)


@pytest.fixture
def board(chip):
    board = GpioBoard()
    yield board
    board.close()
    assert not chip.open
    assert not chip.modes


@pytest.mark.parametrize("active_low", [True, False])
def test_a_switch_rests_inactive_and_stamps_each_edge(chip, board, active_low):
    now = 1.0
    switch = Switch(board, 5, active_low, clock=lambda: now)
    assert not switch.active
    chip.set(5, not active_low)
    now = 1.5
    chip.set(5, active_low)
    now = 9.0
    assert switch.edges() == [Edge(True, 1.0), Edge(False, 1.5)]
    assert switch.edges() == []


def test_contact_bounce_is_one_press(chip, board):
    switch = Switch(board, 5, clock=lambda: 0)
    for level in (0, 1, 0, 1):
        chip.set(5, level, held=0.002)
        assert switch.edges() == []
    chip.set(5, 0)
    assert switch.edges() == [Edge(True, 0)]


def test_a_missed_edge_is_made_good_from_the_level(chip, board):
    now = 1.0
    switch = Switch(board, 17, clock=lambda: now)
    chip.set(17, 0, noticed=False)
    assert switch.edges() == []
    now = 1.1
    assert switch.edges() == [Edge(True, 1.0)]


def test_a_pulse_that_ended_before_its_callbacks_ran_is_kept_once(chip, board):
    switch = Switch(board, 17, clock=lambda: 3.0)
    chip._notify(17, 0)
    chip._notify(17, 1)
    assert switch.edges() == [Edge(True, 3.0), Edge(False, 3.0)]


@pytest.mark.parametrize(("active_low", "levels"), [(False, [0, 1, 0]), (True, [1, 0, 1])])
def test_an_output_is_never_on_until_asked(chip, board, active_low, levels):
    lamp = OutputPin(board, 22, active_low)
    for on in (False, True, True, False):
        lamp.set(on)
    assert chip.writes == [(22, level) for level in levels]


def test_a_pin_held_elsewhere_is_named(chip, board):
    chip.busy.add(22)
    with pytest.raises(DeviceError, match=r"GPIO 22 cannot be an output \(GPIO busy\).*systemctl stop"):
        OutputPin(board, 22)


def test_off_a_pi_it_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("RPI_LGPIO_REVISION", "0")  # not a Pi's, even when this runs on one
    script = "from smartshoe_hardware.pins import *\ntry: GpioBoard()\nexcept DeviceError as e: print(e)"
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert "pins.enabled = false" in ran.stdout
    assert ran.stderr == ""
