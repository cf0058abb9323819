import pytest
from hypothesis import given
from hypothesis import strategies as st

from smartshoe_hardware.displays import matrix
from smartshoe_hardware.displays.characters import TWO_LINES, alpha
from smartshoe_hardware.errors import DeviceError
from tests.hardware.doubles import Max7219

TOP, BOTTOM = b"PLAYER 9            ", b"BANKER 7            "


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("text", TOP + b"\r\n" + BOTTOM + b"\r\n"),
        ("cd5220", b"\x1bQA" + TOP + b"\r\x1bQB" + BOTTOM + b"\r"),
        ("epson", b"\x1f$\x01\x01" + TOP + b"\x1f$\x01\x02" + BOTTOM),
        ("matrix-orbital", b"\xfeG\x01\x01" + TOP + b"\xfeG\x01\x02" + BOTTOM),  # as LCDproc's MtxOrb sends
    ],
)
def test_two_lines(kind, expected):
    assert TWO_LINES[kind].frame("PLAYER 9", "BANKER 7") == expected


def test_an_alpha_packet():
    assert alpha("TIE", "green") == bytes.fromhex("0000000000 01 5A 3030 02 41 41 1B 20 62 1C32 544945 04")


@given(st.text(max_size=40), st.sampled_from(list(TWO_LINES)))
def test_no_text_becomes_a_command(text, kind):
    frame, blank = TWO_LINES[kind].frame(text, text), TWO_LINES[kind].frame("", "")
    assert len(frame) == len(blank)
    assert all(
        got == was or (was == 0x20 and 0x20 <= got < 0x7F) for got, was in zip(frame, blank, strict=True)
    )
    assert all(0x20 <= byte < 0x7F for byte in alpha(text, "red")[17:-1])


def test_accents_fall_away_and_chinese_takes_two_columns():
    assert TWO_LINES["text"].frame("José\x1b", "庄")[:23] == b"Jose?" + b" " * 15 + b"\r\n?"
    assert TWO_LINES["text"].frame("1" + "庄" * 10, "", "gb2312")[:22] == b"1" + b"\xd7\xaf" * 9 + b" \r\n"


def test_luma_lights_the_dots_and_wakes_a_chain_that_lost_power():
    chips, chain = Max7219(), matrix.Chain()
    link = matrix.MatrixLink("0.0", chain, lambda _: chips)
    for chip in chips.registers:
        chip.clear()
    link.send(matrix.frame(["FAR TOO LONG", "TIE"], chain))
    assert chips.dots() == [
        "........#####.###.#####.........",
        "..........#....#..#.............",
        "..........#....#..#.............",
        "..........#....#..####..........",
        "..........#....#..#.............",
        "..........#....#..#.............",
        "..........#...###.#####.........",
        "................................",
    ]
    link.close()
    assert "#" not in "".join(chips.dots())


def test_a_missing_bus_is_explained():
    with pytest.raises(DeviceError, match=r"spidev|raspi-config"):
        matrix.MatrixLink("9.9", matrix.Chain())
