from pathlib import Path

import cv2
import numpy as np
import pytest

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.pictures import is_picture, load_picture
from smartshoe_vision.media.videos import Video

PICTURE = np.random.default_rng(0).integers(0, 255, (96, 128, 3), np.uint8)
# footage.corner("9H"), stored on its side as a phone does. Saved by pillow-heif, as pi-heif only decodes.
HEIC = Path(__file__).with_name("9H.heic")


def encoded(kind):
    return cv2.imencode(kind, PICTURE)[1].tobytes()


def refusal(path, capfd):
    with pytest.raises(VisionError) as caught:
        load_picture(path) if is_picture(path) else list(Video(path))
    message = str(caught.value)
    assert str(path) in message
    assert "\n" not in message
    assert capfd.readouterr().err == ""
    return message
