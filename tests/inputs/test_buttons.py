import pytest

from smartshoe.table import inputs as i
from smartshoe.table.alerts import Alert
from smartshoe.table.view import View
from smartshoe.table.words import Step
from tests.inputs.panel import PIN, Panel


def test_each_button_acts_once_however_long_it_is_held():
    panel = Panel()
    for name in ("show", "undo", "cut_card", "new_shoe"):
        panel.press(name, 7)
    assert panel.session.got == [(action, False) for action in (i.Show(), i.Undo(), i.Cut(), i.NewShoe())]


def test_new_shoe_needs_two_unbroken_seconds():
    panel = Panel()
    panel.press("new_shoe", 1.9)
    panel.press("new_shoe", 1.9)
    panel.wait(3)
    assert panel.session.got == []


@pytest.mark.parametrize(
    ("kind", "key", "sent"),
    [
        ("overdraw", False, i.Show()),
        ("overdraw", True, i.Clear("overdraw")),
        ("unclear", False, i.Clear("unclear")),
        ("resumed", False, i.Show()),
        ("unreadable", True, i.Show()),
    ],
)
def test_show_clears_only_what_the_presser_may(kind, key, sent):
    panel = Panel()
    panel.session.view = View(mode="table", step=Step.STOPPED, alerts=(Alert(kind),))
    panel.board.set(PIN["key_switch"], not key)
    panel.press("show")
    assert panel.session.got == [(sent, key)]
