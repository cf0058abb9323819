from dataclasses import replace

import pytest

from smartshoe.config.displays import DisplaySettings, parse_display
from smartshoe.game.coup import Winner
from smartshoe.outputs.display_text import sign, two_lines, wordings
from smartshoe.outputs.displays import render
from smartshoe.table.alerts import CATALOGUE, Alert
from smartshoe.table.view import HandView, View
from smartshoe.table.words import Step
from smartshoe_hardware.displays import matrix
from smartshoe_hardware.displays.characters import cells

RESULT = View(
    step=Step.BANKER_WINS,
    winner=Winner.BANKER,
    player=HandView(("2S", "TH", "3D"), 5),
    banker=HandView(("KC", "4?", "3S"), 7),
)


def every_view():
    for base in (View(shoe=99_999, number=100), replace(RESULT, winner=None)):
        base = replace(base, burn_left=52, burn_card="TH", last_coup=True, no_bet=True, simulated=True)
        yield from (replace(base, step=step) for step in Step if step is not Step.STOPPED)
        for kind, entry in CATALOGUE.items():
            for subject in ("P1", "B3", "12", "burn") if kind == "unreadable" else ("a device",):
                yield replace(
                    base, step=Step.STOPPED if entry.stops else base.step, alerts=(Alert(kind, subject),)
                )


@pytest.mark.parametrize("language", ["en", "punto", "zh"])
def test_every_message_fits_every_display(language):
    for view in every_view():
        events = [{"event": "alert", "kind": alert.kind} for alert in view.alerts]
        assert all(0 < cells(line) <= 20 for line in two_lines(view, events, language)), view
        assert "".join(two_lines(view, events, language)).encode("gb2312")
        assert matrix.fits(wordings(view, language)[-1], matrix.Chain()), view
        assert language == "zh" or len(sign(view, language)[0]) <= 13


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ("BANKER WINS 7-5", "P 2 T 3=5  B K 4 3=7")),
        ("punto", ("BANCO WINS 7-5", "P 2 T 3=5  B K 4 3=7")),
        ("zh", ("庄赢 7-5", "闲2 T 3=5  庄K 4 3=7")),
    ],
)
def test_a_result_lists_the_cards_in_order(language, lines):
    assert two_lines(RESULT, [], language) == lines


def test_face_down_cards_show_only_their_number():
    view = View(step=Step.BANKER_CARD, player=HandView((None, None)), banker=HandView((None,)))
    assert two_lines(view, [], "en") == ("CARD TO BANKER", "P # #      B #      ")


def test_a_warning_is_named_once_then_marked_and_never_hides_a_result():
    view = replace(RESULT, step=Step.BANKER_DRAWS, winner=None, alerts=(Alert("pushback"),))
    raised = [{"event": "alert", "kind": "pushback"}]
    assert two_lines(view, raised, "en") == ("BANKER DRAWS !", "CARD PUSHED BACK")
    assert two_lines(view, [], "en") == ("BANKER DRAWS !", "P 2 T 3=5  B K 4 3=7")
    assert two_lines(replace(RESULT, alerts=view.alerts), raised, "en")[1] == "P 2 T 3=5  B K 4 3=7"


def test_a_stopped_table_shows_no_result_anywhere():
    view = replace(RESULT, step=Step.STOPPED, alerts=(Alert("mismatch"),))
    assert two_lines(view, [], "en")[0] == "RESULT QUERIED"
    assert wordings(view, "zh") == ["RESULT QUERIED", "QUERY"]


@pytest.mark.parametrize(
    ("display", "said"),
    [
        ("text:x,encoding=gb2312", "庄赢 7-5".encode("gb2312")),
        ("text:x", b"BANKER WINS 7-5"),
        ("text:x,language=punto", b"BANCO WINS 7-5"),
        ("matrix-orbital:x,encoding=gb2312", b"BANKER WINS 7-5"),
        ("alpha:x", b"\x1c1BANKER WINS\x04"),
    ],
)
def test_chinese_goes_only_to_a_display_that_can_show_it(display, said):
    assert said in render(parse_display(display, DisplaySettings()), replace(RESULT, language="zh"))
