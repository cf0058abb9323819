from dataclasses import replace
from itertools import groupby

import pytest

from smartshoe.table.alerts import Alert
from smartshoe.table.view import View
from smartshoe.table.words import Step
from tests.inputs.panel import PIN, Panel


def test_each_step_lights_its_own_lamp_and_closing_puts_all_out():
    panel, lit = Panel(), {}
    for step in Step:
        if step is not Step.STOPPED:
            panel.lamps.show(View(step=step), [])
            lit[step.value] = panel.wait(0.01)[0] - {"light"}
    assert {step: lamps for step, lamps in lit.items() if lamps} == {
        step: {step.replace("-", "_")}
        for step in ("player-draws", "banker-draws", "player-wins", "banker-wins", "tie")
    }
    assert panel.board.levels[PIN["light"]]
    panel.header.close()
    assert not any(panel.board.levels[PIN[name]] for name in panel.header.outputs)


@pytest.mark.parametrize(
    ("kind", "step", "beeps", "flashes"), [("overdraw", Step.STOPPED, 3, 9), ("pushback", Step.SHOW, 1, 1)]
)
def test_an_alert_sounds_and_lights_as_the_catalogue_says(kind, step, beeps, flashes):
    panel = Panel()
    panel.lamps.show(replace(View(), step=step, alerts=(Alert(kind),)), [{"event": "alert", "kind": kind}])
    history = panel.wait(4.1)
    runs = [sum(on for on, _ in groupby(name in lit for lit in history)) for name in ("buzzer", "error")]
    assert runs == [beeps, flashes]
