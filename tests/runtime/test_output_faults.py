"""An output that raises is tried again, and never left showing a result that may not stand."""

import threading
import time
from contextlib import ExitStack

import pytest

from smartshoe.config.controls import PinSettings
from smartshoe.config.displays import DisplaySettings, parse_display
from smartshoe.outputs import displays
from smartshoe.outputs.angel_eye import AngelEyeFeed, Encoder
from smartshoe.outputs.displays import Display, open_link
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.outputs.lamps import Lamps
from smartshoe.runtime import output_worker
from smartshoe.runtime.session import open_table
from smartshoe.table.house import Rules
from smartshoe.table.inputs import Sender
from smartshoe_hardware.pins import VirtualBoard
from tests.hardware.doubles import Socket, VirtualLink, until
from tests.runtime.screens import Screen, give
from tests.web.served import serve

BANKER_WINS = "7H 4D 9S 5H"


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(output_worker, "RETRY_SECONDS", 0.05)


def broken(*_):
    raise ArithmeticError("a bug")


def alerts(session):
    return [(alert.kind, alert.subject) for alert in session.view.alerts]


def test_one_failure_costs_nothing_but_a_traceback_in_the_log(caplog):
    turns = iter([list, list, broken])
    good, shaky = Screen(), Screen(lambda: next(turns, list)())
    with open_table(Rules()) as session:
        session.attach(good)
        session.attach(shaky)
        give(session, BANKER_WINS)
    assert (shaky.views, shaky.events, alerts(session)) == (good.views, good.events, [])
    assert [record.exc_info[0] for record in caplog.records] == [ArithmeticError]


def test_a_blanked_output_gets_the_events_that_it_missed_and_its_alert_clears():
    good, shaky = Screen(), Screen(broken)
    with open_table(Rules()) as session:
        session.attach(good)
        session.attach(shaky)
        give(session, BANKER_WINS)
        until(lambda: alerts(session) == [("device", "Screen")])
        shaky.look = list
        until(lambda: not alerts(session))
    assert (shaky.events, shaky.views[-1]) == (good.events, good.views[-1])


def test_an_event_that_an_output_chokes_on_does_not_keep_it_blank():
    class Fussy(Screen):
        def show(self, view, events):
            if any(event["event"] == "coup" for event in events):
                broken()
            super().show(view, events)

    fussy = Fussy()
    with open_table(Rules()) as session:
        session.attach(fussy)
        give(session, BANKER_WINS)
        until(lambda: fussy.views and fussy.views[-1].winner == "banker" and not alerts(session))


def test_a_serial_display_has_one_thread_and_goes_blank_rather_than_keep_a_wrong_winner(
    tmp_path, monkeypatch
):
    pole = Socket(tmp_path)
    spec = parse_display(f"text:{pole.path}", DisplaySettings())

    def top():
        return [frame[0].strip() for frame in pole.frames()][-1:]

    with ExitStack() as stack:
        stack.callback(pole.unplug)
        session = stack.enter_context(open_table(Rules()))
        before = set(threading.enumerate())
        session.attach(Display(spec, open_link(spec), print, live=True), latest_only=True)
        give(session, BANKER_WINS)
        until(lambda: top() == ["BANKER WINS 9-6 NAT"])
        assert len(set(threading.enumerate()) - before) == 1
        with monkeypatch.context() as patch:
            patch.setattr(displays, "render", broken)
            give(session, "fix:P2:2S")
            until(lambda: top() == [""] and alerts(session) == [("device", spec.name)])
        until(lambda: top() == ["TIE 9-9 NAT"] and not alerts(session))


@pytest.mark.parametrize(
    ("display", "blank"),
    [
        ("max7219:0.0", bytes(32)),
        ("alpha:x", b"\0\0\0\0\0\x01Z00\x02AA\x1b b\x1c3 \x04"),
        ("cd5220:x", b"\x1bQA" + b" " * 20 + b"\r\x1bQB" + b" " * 20 + b"\r"),
    ],
    ids=["matrix", "sign", "pole"],
)
def test_each_kind_of_display_can_be_blanked(display, blank):
    link = VirtualLink()
    Display(parse_display(display, DisplaySettings()), link, print, live=True).blank()
    assert link.sent == [blank]


@pytest.mark.parametrize("part", ["show", "_buzzing"], ids=["taking a view", "setting the pins"])
def test_a_winners_lamp_goes_out(monkeypatch, part):
    board, pin = VirtualBoard(), PinSettings().fitted()["banker_wins"]
    with GpioHeader(PinSettings(), board) as header, open_table(Rules()) as session:
        lamps = Lamps(header)
        session.attach(lamps, latest_only=True)
        give(session, BANKER_WINS)
        until(lambda: board.levels[pin])
        monkeypatch.setattr(lamps, part, broken)
        give(session, "fix:P2:2S")
        until(lambda: not board.levels[pin] and alerts(session) == [("device", "lamps")])


def test_the_scoreboard_drops_its_winner(monkeypatch):
    with serve(Rules()) as table:
        give(table.session, BANKER_WINS)
        until(lambda: '"winner":"banker"' in table.site._live.latest)
        monkeypatch.setattr("smartshoe.web.site.public_state", broken)
        give(table.session, "fix:P2:2S")
        until(lambda: '"headline":"DEVICE FAULT"' in table.site._live.latest)
        assert '"winner":null' in table.site._live.latest


def test_a_road_display_cannot_be_blanked_so_the_croupier_is_sent_to_look(monkeypatch):
    monkeypatch.setattr(Encoder, "encode", broken)
    spec = parse_display("feed:x", DisplaySettings())
    with open_table(Rules()) as session:
        session.attach(AngelEyeFeed(spec, VirtualLink(), lambda fault: session.submit(fault, Sender("test"))))
        until(lambda: alerts(session) == [("display", "feed:x road"), ("device", "feed:x")])
        give(session, "clear")
        time.sleep(0.3)  # several tries, none of which may raise the alert afresh
        assert alerts(session) == [("device", "feed:x")]
