import pytest
from pydantic import ValidationError

from smartshoe.config.camera import CameraSettings
from smartshoe.config.controls import PinSettings
from smartshoe.config.displays import DisplaySettings, parse_displays
from smartshoe.errors import InputError


def test_the_default_pins_keep_clear_of_the_buses_and_start_quiet():
    pins = PinSettings().fitted()
    assert not set(pins.values()) & {0, 1, 2, 3, 7, 8, 9, 10, 11, 14, 15}
    # GPIO 0 to 8 pull up at power-on, which would light a lamp.
    assert all(pin > 8 for name, pin in pins.items() if name not in PinSettings().active_low)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"tie": 17}, "beam and tie are both on GPIO 17"),
        ({"tie": 40}, "BCM number from 2 to 27"),
        ({"tie": True}, "BCM number"),
        ({"buzzer": 3}, "fixed pull-up"),
    ],
)
def test_bad_pins_are_refused(values, words):
    with pytest.raises(ValidationError, match=words):
        PinSettings(**values)


def test_a_part_that_is_not_fitted_frees_its_pin():
    assert PinSettings(beam="None", tie=17).fitted().items() >= {("tie", 17)}


def test_an_exposure_must_fit_its_frame():
    with pytest.raises(ValidationError, match="8333 or less"):
        CameraSettings(fps=120, exposure_us=9000)


def test_a_display_may_differ_from_the_defaults():
    texts = ["Alpha:/dev/ttyUSB0, baud=4800,Framing=7e2", "cd5220:socket://127.0.0.1:7000"]
    sign, pole = parse_displays(texts, DisplaySettings(baud=19200), None)
    assert (sign.name, sign.settings.baud, sign.settings.framing) == ("alpha:/dev/ttyUSB0", 4800, "7E2")
    assert (pole.port, pole.settings.baud) == ("socket://127.0.0.1:7000", 19200)


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["/dev/ttyUSB0"], "not KIND:PORT"),
        (["text:"], "not KIND:PORT"),
        (["text:COM3,9600"], "not SETTING=VALUE"),
        (["text:COM3,baud=fast"], "baud: "),
        (["text:COM3,framing=9X1"], "like 8N1"),
        (["max7219:spi"], "max7219:0.0"),
        (["text:COM3", "epson:COM3"], "two displays are on COM3"),
        (["max7219:0.0"], r"pins\.tie is GPIO 10"),
    ],
)
def test_bad_displays_are_refused(texts, words):
    with pytest.raises(InputError, match=words):
        parse_displays(texts, DisplaySettings(), PinSettings(tie=10))
