"""The devices as `run` opens them, on their own threads."""

import json
import socket
import subprocess
import threading
import time
from contextlib import ExitStack

import pytest

from smartshoe.config import Config
from smartshoe.runtime.devices import Devices
from smartshoe.runtime.loops import Loop, Watchdog
from smartshoe.runtime.session import open_table
from smartshoe.table.house import Rules
from smartshoe_hardware.cameras import Frame
from smartshoe_hardware.cameras.camera import Camera
from smartshoe_hardware.cameras.virtual import VirtualDriver
from smartshoe_hardware.errors import DeviceError
from smartshoe_vision.simulation.shoe import KIT, VirtualShoe
from tests.conftest import COMMAND
from tests.hardware.doubles import Chip, Pad, Socket, until
from tests.runtime.virtual_rig import PIN

COUPS = "9S 2H KD 3C  2S 4H 3D 3C 9H  7S 7H KD QC\n"
RESULTS = [
    ("PLAYER WINS 9-5 NAT ", "P 9 K=9    B 2 3=5  "),
    ("BANKER WINS 7-4     ", "P 2 3 9=4  B 4 3=7  "),
    ("TIE 7-7             ", "P 7 K=7    B 7 Q=7  "),
]


@pytest.fixture
def pole(tmp_path):
    pole = Socket(tmp_path)
    yield pole
    pole.unplug()


def test_a_run_from_a_file_delivers_every_frame_before_it_exits(tmp_path, pole):
    (tmp_path / "cards.txt").write_text(COUPS * 60)
    command = [COMMAND, "run", "--cards", "cards.txt", "--display", f"text:{pole.path}"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as run:
        until(lambda: (pole.read(), run.poll())[1] is not None, 120)
    frames = pole.frames()
    assert run.returncode == 0
    assert {len(line) for frame in frames for line in frame} == {20}
    assert [frame for frame in frames if frame[0].split()[0] == "TIE" or "WINS" in frame[0]] == RESULTS * 60
    assert frames[1] == ("CARD TO BANKER      ", "P 9=9      B        ")


def test_a_stalled_display_stops_no_run(smartshoe, pole):
    pole.stall()
    ran = smartshoe(
        "run", "--cards", "-", "--json", "--display", f"text:{pole.path},baud=115200", stdin=COUPS
    )
    events = [json.loads(line) for line in ran.stdout.splitlines()]
    told = [event.get("winner") or event["kind"] for event in events if event["event"] in ("coup", "alert")]
    assert (ran.returncode, sorted(told)) == (0, ["banker", "display", "player", "tie"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            ["--cards", "-", "--display", "epson:/dev/no-such-tty"],
            "cannot open /dev/no-such-tty: no such port",
        ),
        (["--camera", "/dev/video987"], "no camera at /dev/video987"),
    ],
)
def test_a_device_that_fails_at_the_start_is_one_line(smartshoe, options, words):
    ran = smartshoe("run", *options, stdin=COUPS)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert words in ran.stderr


def test_a_failed_start_puts_the_light_out_and_frees_the_pins(monkeypatch, tmp_path):
    chip = Chip(monkeypatch)
    config = Config(pins={"enabled": True}, keypad={"device": str(tmp_path / "absent")})
    with pytest.raises(DeviceError, match="number pad"):
        Devices(config)
    assert (chip.writes[-1][1], chip.levels[PIN["light"]], chip.open) == (0, 0, False)


def test_the_watchdog_is_fed_only_while_every_loop_advances():
    turn, fed, failures = threading.Semaphore(0), [], []
    steps = iter(range(2))
    quick = Loop("quick", list, failures.append, pause=0.001)
    slow = Loop("slow", lambda: turn.acquire() and next(steps), failures.append)
    watchdog = Watchdog([quick, slow], fed.append)
    for expected in (1, 2):
        turn.release()
        until(lambda expected=expected: watchdog.feed() or len(fed) == expected)
    turn.release()
    until(lambda: failures)
    turns = quick.turns
    until(lambda: quick.turns > turns)
    watchdog.feed()
    quick.stop()
    assert fed == ["WATCHDOG=1"] * 2


def test_a_table_with_every_device(monkeypatch, tmp_path_factory, pole):
    folder = tmp_path_factory.mktemp("s")  # a socket's path must be short
    chip, pad, driver = Chip(monkeypatch), Pad(folder), VirtualDriver()
    empty = next(VirtualShoe(optics=KIT).idle(0)).image

    def film():
        # Evenly stamped, so that a busy test machine makes no gap.
        stamp = time.monotonic()
        while driver.plugged:
            stamp += 0.1
            driver.show(Frame(empty, stamp))
            time.sleep(0.02)

    def alerts():
        return {alert.kind for alert in session.view.alerts}

    def shown(line):
        return any(line in "".join(frame) for frame in pole.frames()[-1:])

    threading.Thread(target=film, daemon=True).start()
    monkeypatch.setattr("smartshoe.runtime.devices.open_camera", lambda *_: Camera("the camera", driver.open))
    monkeypatch.setattr("smartshoe.inputs.sensor_fusion.ALERT_AFTER", 3600)
    monkeypatch.setenv("NOTIFY_SOCKET", str(folder / "n"))
    monkeypatch.setenv("WATCHDOG_USEC", "200000")
    config = Config(camera="pi", display=[f"text:{pole.path}"], keypad={"device": str(pad.path)})
    with ExitStack() as stack:
        stack.callback(setattr, driver, "plugged", False)
        stack.callback(pad.unplug)
        systemd = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        systemd.bind(str(folder / "n"))
        systemd.settimeout(30)
        devices = stack.enter_context(Devices(config))
        session = stack.enter_context(open_table(Rules(), live=True))
        stack.callback(devices.stop)
        devices.start(session)
        assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]

        pad.type(".9")
        until(lambda: shown("> DEAL 9"))
        pad.type("\n.2\n.13\n.3\n")
        until(lambda: shown("PLAYER WINS 9-5") and chip.levels[PIN["player_wins"]])
        chip.set(PIN["undo"], 0)
        until(lambda: shown("CARD TO BANKER") and not chip.levels[PIN["player_wins"]])

        pad.unplug()
        until(lambda: alerts() == {"device"} and chip.levels[PIN["error"]])
        health = devices.health()
        assert "unplugged" in health["Number pad"]
        assert (health["Frame rate"], health["Card sensor"]) == ("10 a second", "working")
        pad.plug()
        until(lambda: not alerts())

        chip.broken = True  # the sensor is read with the camera, so play must stop
        until(lambda: alerts() == {"camera", "device"})
    assert not chip.open
