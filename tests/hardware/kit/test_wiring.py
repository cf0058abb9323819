from xml.etree import ElementTree

import pytest
from wireviz import wireviz

from smartshoe.config.controls import PinSettings

# The header's odd and even rows, as the Pi's makers publish them.
ODD = "3V3 2 3 4 GND 17 27 22 3V3 10 9 11 GND 0 5 6 13 19 26 GND"
EVEN = "5V 5V GND 14 15 18 GND 23 24 GND 25 8 7 1 GND 12 GND 16 20 21"
HEADER = [name for pair in zip(ODD.split(), EVEN.split(), strict=True) for name in pair]
DRIVERS = ("ULN2003A", "MOSFET")


@pytest.fixture
def harness(kit):
    return wireviz.parse(kit / "wiring.yml", return_types="harness")


def wires(harness):
    def end(name, pin):
        connector = harness.connectors[name]
        return name, HEADER[pin - 1] if name == "Pi" else connector.pinlabels[connector.pins.index(pin)]

    return [
        (end(wire.from_name, wire.from_pin), end(wire.to_name, wire.to_pin))
        for cable in harness.cables.values()
        for wire in cable.connections
    ]


def test_the_header_is_labelled_as_the_pi_has_it(harness):
    assert [label.removeprefix("GPIO") for label in harness.connectors["Pi"].pinlabels] == HEADER


def test_every_part_is_wired_to_its_default_pin(harness):
    ends = wires(harness)
    other_end = dict(ends) | {far: near for near, far in ends}
    wired = {}
    for (name, label), (part, pin) in other_end.items():
        if name == "Pi" and label.isdecimal():
            if part in DRIVERS:
                part, pin = other_end[part, pin.replace("IN", "OUT")]
                assert pin == "-"
            wired[part] = int(label)
    assert wired == PinSettings().fitted()


def test_five_volts_reach_only_the_lights_and_their_driver(harness):
    fed = {end for wire in wires(harness) if ("Pi", "5V") in wire for end in wire}
    assert fed == {("Pi", "5V"), ("light", "+"), ("ULN2003A", "COM")}


def test_the_diagram_was_drawn_from_this_source(harness, kit, program):
    program("dot")

    def words(svg):
        return sorted(text.text for text in ElementTree.fromstring(svg).findall(".//{*}text"))

    assert words((kit / "wiring.svg").read_bytes()) == words(harness.svg), "run hardware/kit/draw.sh"
