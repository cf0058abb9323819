"""A chain of MAX7219 8x8 LED modules, through luma. A frame is a byte for each column, top dot lowest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from smartshoe_hardware.displays.characters import printable
from smartshoe_hardware.errors import DeviceError

# luma's fonts have no Chinese. These are the few that stay legible in eight rows of dots.
_DRAWN = "闲庄和"
_DOTS = (
    ".#.########  .....#....  ...##.....",
    "..........#  .#########  ###...####",
    "#....#....#  .#........  ..#...#..#",
    "#.#######.#  .#...#....  #####.#..#",
    "#...###...#  .#.#####..  .###..#..#",
    "#..#.#.#..#  .#...#....  #.#.#.#..#",
    "#.#..#..#.#  .#...#....  ..#...####",
    "#....#...##  #.########  ..#.......",
)


@dataclass(frozen=True)
class Chain:
    modules: int = 4
    turn: int = -90
    reverse: bool = False
    brightness: int = 7  # 0 to 15
    upside_down: bool = False


def _columns(text: str) -> bytes:
    from luma.core.legacy.font import LCD_FONT

    glyphs = []
    for letter in text:
        if letter in _DRAWN:
            rows = [row.split()[_DRAWN.index(letter)] for row in _DOTS]
            glyphs.append(bytes(sum((rows[y][x] == "#") << y for y in range(8)) for x in range(len(rows[0]))))
        else:
            glyphs += [bytes(LCD_FONT[ord(plain)]).strip(b"\0") or b"\0" for plain in printable(letter)]
    return b"\0".join(glyphs)


def fits(text: str, chain: Chain) -> bool:
    return len(_columns(text)) <= chain.modules * 8


def frame(wordings: Sequence[str], chain: Chain) -> bytes:
    """The first wording that fits, centred. Scrolling text cannot be read at a glance."""
    width = chain.modules * 8
    text = next((text for text in wordings if fits(text, chain)), wordings[-1])
    return _columns(text)[:width].center(width, b"\0")


def open_spi(port: str) -> Any:
    from luma.core.interface.serial import noop, spi

    bus, _, chip = port.partition(".")
    # Without `noop`, luma takes GPIO 24 and 25 for itself. Long leads to a table sign want a slow clock.
    return spi(port=int(bus), device=int(chip), gpio=noop(), bus_speed_hz=1_000_000)


class MatrixLink:
    """SPI has no reply, so a missing chain cannot be noticed."""

    def __init__(self, port: str, chain: Chain, open_bus: Callable[[str], Any] = open_spi) -> None:
        self._port, self._chain = port, chain
        try:
            from luma.led_matrix.device import max7219

            self._bus = open_bus(port)
            self._device = max7219(
                self._bus,
                cascaded=chain.modules,
                rotate=2 if chain.upside_down else 0,
                block_orientation=chain.turn,
                blocks_arranged_in_reverse_order=chain.reverse,
            )
        except ImportError as error:
            raise DeviceError(
                f"the MAX7219 display needs {error.name}. Install python3-spidev and, in this repository, "
                'run: pip install ".[matrix]"'
            ) from error
        except Exception as error:  # luma's errors derive from Exception itself
            raise DeviceError(
                f"cannot open SPI {port} ({error}). Enable SPI in raspi-config, "
                "and add this user to the group spi."
            ) from error

    def send(self, data: bytes) -> int:
        from PIL import Image

        if not data:
            return 0
        picture = Image.frombytes("1", (8, len(data)), data, "raw", "1;R").transpose(
            Image.Transpose.TRANSPOSE
        )
        try:
            # A chain that lost power wakes blank or in its lamp test, so every frame sets it up again:
            # scan all rows, no digit decoding, no test.
            for register, value in ((0x0B, 7), (0x09, 0), (0x0F, 0)):
                self._device.data([register, value] * self._chain.modules)
            self._device.contrast(self._chain.brightness << 4)
            self._device.display(picture)
            self._device.show()
        except OSError as error:
            raise DeviceError(f"SPI {self._port} failed ({error}). Restart the Pi.") from error
        return len(data)

    def close(self) -> None:
        # A result left lit by a program that has stopped would mislead.
        try:
            self._device.cleanup()
        except OSError as error:
            raise DeviceError(f"SPI {self._port} failed ({error}). Restart the Pi.") from error
        finally:
            self._device.cleanup = lambda: None  # luma would do it again at exit
