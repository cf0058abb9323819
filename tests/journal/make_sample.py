"""Make version-1.sqlite with the real command: python -m tests.journal.make_sample

Once a format is released its sample must not be made again, for it stands for what users have stored.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import cv2

from smartshoe_vision.reader import Reader
from smartshoe_vision.simulation.shoe import VirtualShoe
from tests.conftest import COMMAND

SAMPLE = Path(__file__).with_name("version-1.sqlite")
FILMED = "AS 9C 7H 4D 9S 5H"  # the burn, and coup 1
TYPED = """show fix:P2:2S dealer:Ana new 2D QS JC bet:3:banco:175 KS 2D 8C 3C show 7H 4D void
bet:1:punto:50 4C KH ? key:9C 2H show 8D"""


def film(cards, folder):
    shoe, reader = VirtualShoe(seed=1), Reader()
    for number, card in enumerate(cards.split()):
        frames = (frame.image for frame in shoe.frames(card, speed=0.3))
        cv2.imwrite(str(folder / f"{number}.png"), next(f for f in frames if reader.read(f).card == card))


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "stills").mkdir()
        film(FILMED, folder / "stills")
        run = [
            COMMAND,
            "run",
            "--mode",
            "table",
            "--journal",
            "j.sqlite",
            "--stills",
            "stills",
            "--cards",
            "-",
        ]
        defaults = os.environ | {"XDG_CONFIG_HOME": name, "XDG_DATA_HOME": name}
        subprocess.run(run, input=TYPED, text=True, cwd=folder, env=defaults, check=True)
        shutil.copyfile(folder / "j.sqlite", SAMPLE)


if __name__ == "__main__":
    main()
