"""The tape's bounds, the warnings, and the supervisor's tab."""

import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from smartshoe.commissioning.replay import Replayer
from smartshoe.commissioning.virtual_kit import DOWNLIGHTS, usual_fitting
from smartshoe.config import Config
from smartshoe.config.web import PageSettings
from smartshoe.history.passes import PassRecords
from smartshoe.history.times import Span
from smartshoe.inputs import tape
from smartshoe.runtime import devices
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.site import open_site
from smartshoe_hardware.cameras import Frame
from smartshoe_hardware.cameras.camera import Camera, Timeouts
from smartshoe_hardware.cameras.virtual import VirtualDriver
from smartshoe_vision.calibration import upkeep
from smartshoe_vision.simulation.shoe import KIT, VirtualShoe
from tests.black_box.tables import BoxedTable, KitTable
from tests.hardware.doubles import until
from tests.web.browser import browser, enter_pin, open_page, tap  # noqa: F401
from tests.web.served import CROUPIER, SUPERVISOR, Served

COUP = "7H 4D 9S 5H"


def clips(table):
    with PassRecords(table.path) as records:
        return [records.clip(found) for found in records.doubted(Span())]


@pytest.mark.parametrize(
    ("worse", "kind"),
    [
        ({"room": replace(DOWNLIGHTS, dirt=250)}, "window"),
        ({"softness": 0.5}, "window"),
        ({"gain": 1.45}, "light"),
    ],
)
def test_a_warning_comes_and_goes_and_stops_no_play(tmp_path, monkeypatch, worse, kind):
    monkeypatch.setattr(upkeep, "CARDS", 3)
    with KitTable(tmp_path, picture_days=0) as table:
        optics = table.virtual.shoe.optics
        assert table.slide(COUP).alerts == []
        assert table.alter(**worse).slide(COUP).alerts == [kind]
        assert (table.session.view.number, table.session.view.winner) == (2, "banker")
        assert table.alter(DOWNLIGHTS, **vars(optics)).slide("7H 4D").alerts == []


def test_a_card_that_rests_costs_few_pictures_and_still_replays(tmp_path, monkeypatch):
    monkeypatch.setattr(tape, "RESTING_AFTER", 0.2)
    with KitTable(tmp_path) as table:
        (clip,) = clips(table.slide("7H", smudged=True, pause=1.5).play("key:7H").slide("4D 9S"))
    assert len(clip.notes.frames) > 180 > 2 * len(clip.pictures)
    assert (clip.notes.whole, Replayer().replay(clip).same) == (True, True)


def test_a_card_that_was_in_view_as_the_lens_was_covered_replays(tmp_path):
    with KitTable(tmp_path) as table:
        shoe = table.virtual.shoe
        frames = [*shoe.frames("7H", speed=0.5), *shoe.idle(0.7)]
        table.film([*frames[:14], *(frame._replace(image=frame.image // 30) for frame in frames[14:])])
        table.film(shoe.idle(0.6)).play("show key:7H").slide("4D 9S")
        (clip,) = clips(table)
    assert (clip.notes.card, clip.notes.stopped, Replayer().replay(clip).same) == (None, True, True)


def test_a_disk_that_hangs_delays_no_card_and_a_tape_that_is_not_wound_stays_small(tmp_path, monkeypatch):
    hung, freed = threading.Event(), threading.Event()
    monkeypatch.setattr(
        "smartshoe.runtime.black_box.write_atomically", lambda *_, **__: hung.set() or freed.wait()
    )
    with KitTable(tmp_path) as table, monkeypatch.context() as patch:
        table.callback(freed.set)
        own_thread, filing = threading.current_thread(), table.box.file
        patch.setattr(table.box, "file", lambda: threading.current_thread() is own_thread or filing())
        table.slide("7H", smudged=True).play("key:7H")
        assert hung.wait(60)
        patch.setattr(table.tape, "wind", list)
        table.film(table.virtual.shoe.idle(1)).slide("4D 9S 5H")
        assert table.session.view.winner == "banker"
        queued = [item[0] for item in table.tape._queue if type(item) is tuple]
        assert sum(image.nbytes for image in queued if isinstance(image, np.ndarray)) <= tape.MOST_QUEUED
        assert len(table.tape._queue) < 120


def test_a_live_table_keeps_the_card_that_is_in_the_window_as_it_stops(tmp_path, monkeypatch):
    shoe = VirtualShoe(optics=KIT)
    first, *frames = [*shoe.idle(0.1), *shoe.frames("7H", speed=0.5)][:26]
    driver, patience = VirtualDriver(first=Frame(first.image, first.time)), Timeouts(silence=3600)
    monkeypatch.setattr(devices, "open_camera", lambda *_: Camera("the camera", driver.open, patience))
    monkeypatch.setattr(devices, "open_stream", lambda *_, **__: usual_fitting().stream())
    monkeypatch.setattr("smartshoe.inputs.sensor_fusion.ALERT_AFTER", 3600)
    with BoxedTable(tmp_path) as table, devices.Devices(Config(camera="0")) as running:
        running.start(table.session, table.box)
        for frame in frames:
            driver.show(Frame(frame.image, frame.time))
        until(lambda: running.glimpse()[0] is frames[-1].image)
        running.stop()
        table.play("key:7H 4D 9S")
        (clip,) = clips(table)
    assert (len(clip.notes.frames), clip.notes.stopped, Replayer().replay(clip).same) == (26, True, True)


def test_the_supervisor_sees_the_rates_and_only_the_frames_that_are_disclosed(tmp_path, open_page):  # noqa: F811
    pin_codes = PinCodes()
    pin_codes.set("croupier", CROUPIER)
    pin_codes.set("supervisor", SUPERVISOR)
    with KitTable(tmp_path, "table", now=time.time()) as table:
        table.play("dealer:<b>Ana").slide("7H").slide("4D", smudged=True).slide("9S 5H").play("show key:4D")
        table.slide("KS", pushed_back=True, speed=0.6)
        site = open_site("0", table.session, PageSettings(), pin_codes, journal=table.journal)
        served = Served(table.session, site, pin_codes)
        croupier, supervisor = served.unlock(CROUPIER), served.unlock(SUPERVISOR)
        back, unread = (one["entry"] for one in served.fetch("/api/unread", token=supervisor).body["passes"])
        asked = [("", croupier), (f"/{unread}", croupier), (f"/{back}", supervisor), ("?days=0", supervisor)]
        assert [served.fetch(f"/api/unread{end}", token=token).status for end, token in asked] == [
            403,
            403,
            404,
            400,
        ]
        page = open_page(f"{site.url}/console")
        enter_pin(page, SUPERVISOR)
        tap(page, "Supervisor")
        tap(page, "Unread cards")
        expect(page.locator(".doubts table").nth(1)).to_contain_text("<b>Ana51200.001")
        expect(page.locator(".doubts table").last).to_contain_text("Still secret")
        tap(page, "Frames")
        page.get_by_role("slider").fill("8")
        expect(page.locator(".film p")).to_contain_text("The sensor sees a card")
        assert (
            page.locator(".film img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 200
        )
