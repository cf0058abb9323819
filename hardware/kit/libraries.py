"""Which libraries the installer takes from apt and which from pip. Run by the environment's own Python."""

import importlib.metadata
import importlib.util
import re
import sys
import tomllib
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2] / "pyproject.toml"
EXTRAS = ("pi", "mqtt")

# pip's name and the module's. These are built against each other and against the Pi's libcamera.
# Pillow and PyAV are not, and apt's are too old for HEIC and for rotated video, so they come from pip.
FROM_APT = {
    "numpy": "numpy",
    "opencv-python-headless": "cv2",
    "pyserial": "serial",
    "picamera2": "picamera2",
    "rpi-lgpio": "RPi",
    "spidev": "spidev",
}


def for_pip() -> list[str]:
    project = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]
    waiting = [*project["dependencies"], f"smartshoe[{','.join(EXTRAS)}]"]
    wanted = []
    while waiting:
        requirement = waiting.pop(0)
        if extras := re.fullmatch(r"smartshoe\[(.+)\]", requirement):
            for extra in extras[1].split(","):
                waiting += project["optional-dependencies"][extra.strip()]
        elif re.split(r"[^\w.-]", requirement)[0].lower() not in FROM_APT:
            wanted.append(requirement)
    return wanted


def held() -> list[str]:
    """Constraints that stop another library from pulling in a second copy."""
    return [
        f"{name}=={found.version}"
        for name in FROM_APT
        for found in list(importlib.metadata.distributions(name=name))[:1]
    ]


def shadowed() -> list[str]:
    specs = filter(None, map(importlib.util.find_spec, FROM_APT.values()))
    return [
        f"{spec.name} at {spec.origin}"
        for spec in specs
        if spec.origin and not spec.origin.startswith("/usr/lib/")
    ]


if __name__ == "__main__":
    if sys.argv[1] != "check":
        print(*{"requirements": for_pip, "constraints": held}[sys.argv[1]](), sep="\n")
    elif copies := shadowed():
        sys.exit(f"These hide apt's own libraries. Remove them and run this again: {', '.join(copies)}")
