import pytest

from smartshoe_hardware.errors import DeviceError
from smartshoe_hardware.keypad import BACKSPACE, ENTER, LOST, Keypad
from tests.hardware.doubles import Pad


def test_each_key_is_read_once(tmp_path):
    pad = Pad(tmp_path)
    keypad = Keypad(str(pad.path))
    for key in "0123456789.+-*/":
        pad.type(key)
        assert keypad.read(5) == [key]
    pad.type("\b\n")
    pad.event(1, 71, 2)  # a held key repeating
    pad.event(1, 69, 1)  # Num Lock
    pad.event(0, 3, 0)  # the kernel's queue overflowed
    assert keypad.read(5) == [BACKSPACE, ENTER, LOST]
    keypad.close()
    pad.unplug()


def test_an_unplugged_pad_is_found_again(tmp_path):
    pad = Pad(tmp_path)
    keypad = Keypad("auto", tmp_path)
    pad.unplug()
    for words in ("is unplugged", "no number pad was found"):
        with pytest.raises(DeviceError, match=words):
            keypad.read(5)
    pad.plug()
    pad.type("7")
    assert keypad.read(5) == ["7"]
    keypad.close()
    pad.unplug()


def test_what_is_no_pad_is_refused(tmp_path):
    with pytest.raises(DeviceError, match="not there"):
        Keypad(str(tmp_path / "pad"))
    (tmp_path / "pad").write_text("7")
    with pytest.raises(DeviceError, match="not an input device"):
        Keypad(str(tmp_path / "pad"))
