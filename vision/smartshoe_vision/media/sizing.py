"""Making frames smaller, by halves, which is far quicker than by any other factor."""

import math

import cv2

from smartshoe_vision.readings import Image

MAX_FRAME_PIXELS = 4096 * 2304
LONGEST_SIDE = 1280  # pixels, when nothing is known of the index's size


def halved(frame: Image, times: int) -> Image:
    """Always a new picture, as a camera may write its next frame over this one."""
    for _ in range(times):
        frame = cv2.resize(frame, (max(1, frame.shape[1] // 2), max(1, frame.shape[0] // 2)))
    return frame if times else frame.copy()


def spare_halvings(frame: Image) -> int:
    return max(0, math.ceil(math.log2(max(frame.shape[:2]) / LONGEST_SIDE)))


def manageable(frame: Image) -> Image:
    return halved(frame, spare_halvings(frame))
