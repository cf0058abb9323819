"""A press and a card reach the table in the order in which they happened, however late the camera is."""

import threading

import pytest

from smartshoe.inputs import order
from smartshoe.runtime.session import open_table
from smartshoe.table.house import Rules
from smartshoe.table.inputs import Sender, Undo
from tests.hardware.doubles import Chip, until
from tests.runtime.virtual_rig import VirtualRig


@pytest.mark.parametrize(("pressed_first", "left"), [(False, "9H"), (True, "4S")])
def test_a_quick_undo_takes_back_the_card_that_was_last_when_it_was_pressed(monkeypatch, pressed_first, left):
    monkeypatch.setattr(order, "PATIENCE", 30)
    with open_table(Rules()) as session, VirtualRig(Chip(monkeypatch), session) as rig:
        session.keep_order(rig.live.order.turn)
        rig.draw("9H")
        unread = [*rig.shoe.idle(0.05), *rig.shoe.frames("4S"), *rig.shoe.idle(0.1)]
        rig.now = unread[3 if pressed_first else -6].time
        press = threading.Thread(target=session.submit, args=(Undo(), Sender("buttons")))
        press.start()
        until(lambda: rig.live.order._waiting)
        rig.play(unread)
        press.join()
        assert session.view.player.cards + session.view.banker.cards == (left,)


def test_a_camera_that_has_stalled_does_not_hold_a_press_for_ever(monkeypatch):
    monkeypatch.setattr(order, "PATIENCE", 0.01)
    pressed = []
    with order.Sequencer(lambda: 5.0).turn():
        pressed.append(True)
    assert pressed
