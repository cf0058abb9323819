"""The serial link and its writer, on the real pyserial."""

import select
import socket
import termios
import threading

import pytest

from smartshoe_hardware.displays.serial_link import LineSettings, SerialLink
from smartshoe_hardware.displays.writer import DisplayWriter, WritePolicy
from smartshoe_hardware.errors import DeviceError
from tests.hardware.doubles import Socket, VirtualLink, until

QUICK = {"check": 0.02, "stall": 0.2}


@pytest.fixture
def display(tmp_path):
    display = Socket(tmp_path)
    yield display
    display.unplug()


def poll_until(writer, condition):
    return until(lambda: writer.poll() or condition())


def test_the_line_is_set_as_asked(display):
    link = SerialLink(display.path, LineSettings(4800, "8N2"))
    _, _, control, _, _, speed, _ = termios.tcgetattr(display.slave)
    link.close()
    assert speed == termios.B4800
    assert control & termios.CSTOPB


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("/dev/no-such-tty", "no such port"),
        ("/dev/null", "not a serial port"),
        ("nonsense://x", "pyserial URL"),
    ],
)
def test_a_port_that_will_not_open_is_explained(url, words):
    with pytest.raises(DeviceError, match=words):
        SerialLink(url, LineSettings())


def test_a_port_is_held_by_one_link(display):
    link = SerialLink(display.path, LineSettings())
    with pytest.raises(DeviceError, match="another program holds it"):
        SerialLink(display.path, LineSettings())
    link.close()


def test_an_echoing_port_never_fills():
    link = SerialLink("loop://", LineSettings())
    writer = threading.Thread(target=lambda: [link.send(b"x" * 500) for _ in range(20)], daemon=True)
    writer.start()
    writer.join(30)
    assert not writer.is_alive()


def test_an_idle_display_is_missed_and_then_greeted_and_redrawn(display):
    reports = []
    writer = DisplayWriter(
        "pole",
        SerialLink(display.path, LineSettings(), b"HELLO "),
        reports.append,
        WritePolicy(check=0.02, stall=30),
    )
    writer.put(b"one ")
    poll_until(writer, lambda: display.read() == b"HELLO one ")
    display.unplug()
    assert "unplugged" in poll_until(writer, lambda: reports)[0]
    writer.put(b"two ")
    writer.put(b"three ")
    display.plug()
    poll_until(writer, lambda: reports[1:] == [None])
    writer.close()
    assert display.read() == b"HELLO three "


def test_a_serial_server_that_hangs_up_is_called_again():
    reports = []
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        link = SerialLink(f"socket://127.0.0.1:{server.getsockname()[1]}", LineSettings())
        writer = DisplayWriter("pole", link, reports.append, WritePolicy(check=0.02, stall=30))
        writer.put(b"result")
        for _ in range(2):
            poll_until(writer, lambda: select.select([server], [], [], 0)[0])
            with server.accept()[0] as peer:
                poll_until(writer, lambda peer=peer: select.select([peer], [], [], 0)[0])
                assert peer.recv(99) == b"result"
        writer.close()
    assert "unplugged" in reports[0]
    assert reports[1] is None


def test_a_stalled_display_holds_nobody_up_and_returns_to_the_present(display):
    reports = []
    display.stall()
    writer = DisplayWriter(
        "pole", SerialLink(display.path, LineSettings()), reports.append, WritePolicy(backlog=8, **QUICK)
    )
    writer.put(b"first ")
    assert "takes no more data" in poll_until(writer, lambda: reports)[0]
    for number in range(10_000):
        writer.put(b"%d " % number)
        assert writer.backlog <= 8
    display.stall(False)
    poll_until(writer, lambda: display.read() == b"first 9999 ")
    writer.close()
    assert reports[1] is None


def test_a_replay_delivers_every_frame_whole_through_a_short_stall(display):
    reports = []
    frames = [b"%040d\r\n" % number for number in range(3000)]
    pace = WritePolicy(backlog=3000, every_frame=True, batch=512, **QUICK)
    writer = DisplayWriter("pole", SerialLink(display.path, LineSettings()), reports.append, pace)
    for frame in frames:
        writer.put(frame)
    poll_until(writer, lambda: reports)  # nobody reads, so the pty fills
    poll_until(writer, lambda: display.read() == b"".join(frames))
    writer.close()


def test_a_replay_waits_for_a_slow_display_but_not_for_a_stalled_one(display):
    link = VirtualLink()
    writer = DisplayWriter("pole", link, print, WritePolicy(backlog=2, every_frame=True, stall=30))
    frames = [b"%d" % number for number in range(200)]
    for frame in frames:
        writer.put(frame)
    writer.close()
    assert link.sent == frames

    reports = []
    display.stall()
    writer = DisplayWriter(
        "pole", SerialLink(display.path, LineSettings()), reports.append, WritePolicy(2, True, **QUICK)
    )
    for frame in frames:
        writer.put(frame)
    assert writer.backlog == 2
    writer.close()
    assert reports == ["pole takes no more data. Check its cable and power."]


def test_a_display_that_may_have_lost_power_is_redrawn():
    link = VirtualLink()
    writer = DisplayWriter("pole", link, print, WritePolicy(redraw=0.01, check=0.01))
    writer.put(b"result")
    poll_until(writer, lambda: link.sent[:3] == [b"result"] * 3)
    writer.close()
