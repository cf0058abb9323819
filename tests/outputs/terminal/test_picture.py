from dataclasses import replace

import pytest
from rich.console import Console

from smartshoe.outputs.terminal.picture import picture
from smartshoe.table.alerts import CATALOGUE, Alert
from smartshoe.table.view import View
from smartshoe.table.words import Step
from tests.table.felt import SIX_CARDS, Felt


def drawn(view, columns=80, rows=24):
    console = Console(width=columns, height=rows, color_system=None)
    with console.capture() as captured:
        console.print(picture(view, columns, rows))
    return captured.get().splitlines()


@pytest.mark.parametrize("language", ["en", "punto", "zh"])
def test_every_step_and_alert_is_in_large_letters_on_a_plain_terminal(language):
    base = replace(Felt().do(SIX_CARDS).view, language=language, burn_left=10)
    views = [replace(base, step=step) for step in Step if step is not Step.STOPPED]
    views += [replace(base, step=Step.STOPPED, alerts=(Alert(kind),)) for kind in CATALOGUE]
    for view in views:
        lines = drawn(view)
        assert len(lines) < 24
        assert all("█" in line for line in lines[2:7]), view.headline()
        assert any(view.headline() in line for line in lines)


def test_a_small_terminal_gets_words():
    text = "\n".join(drawn(Felt().do(SIX_CARDS).view, 40, 12))
    assert ("BANKER WINS 5-1" in text, "4C 9C 8D" in text, "█" in text) == (True, True, False)


def test_a_tables_name_stays_text():
    assert drawn(View(table="[red]a[/red]"))[0].startswith("[red]a[/red]")
