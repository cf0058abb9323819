"""The processor's temperature. A Pi slows down from 80 °C."""

from pathlib import Path

_SENSOR = Path("/sys/class/thermal/thermal_zone0/temp")


def temperature() -> float | None:
    """In degrees Celsius, or None on a machine that does not say."""
    try:
        return int(_SENSOR.read_text()) / 1000
    except (OSError, ValueError):
        return None
