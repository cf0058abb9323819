"""Footage for the stream's tests: the virtual shoe, and cards shown to a webcam or laid on a window."""

from functools import cache

import cv2
import numpy as np

from smartshoe_vision.recognition.network import Network
from smartshoe_vision.simulation.artwork import card_shape, draw_card
from smartshoe_vision.simulation.shoe import Optics, VirtualShoe
from smartshoe_vision.stream import Stream

cv2.setNumThreads(1)
SMALL = Optics(scale=5)
network = cache(Network)
SKIN = (120, 150, 205)


def stream(**options):
    return Stream(network=network(), **options)


def read(frames, beam=False, **options):
    reader, readings = stream(**options), []
    for frame in frames:
        readings += reader.feed(*frame[: 3 if beam else 2])
    return readings + reader.finish()


def said(readings):
    return [reading.verdict.card or "unsure" for reading in readings]


def slide(cards, optics=SMALL, seed=0, room=None, **how):
    shoe = VirtualShoe(seed, optics, room)
    return [frame for card in cards for frame in shoe.frames(card, **how)]


def timed(images, fps):
    return [(image, number / fps) for number, image in enumerate(images)]


def write_video(path, images, fps=120):
    height, width = images[0].shape[:2]
    codec = cv2.VideoWriter_fourcc(*("mp4v" if path.suffix == ".mp4" else "MJPG"))
    writer = cv2.VideoWriter(str(path), codec, fps, (width, height))
    for image in images:
        writer.write(image)
    writer.release()
    return path


def corner(card, seed=0):
    """A picture of a card's corner at rest, as a dealing machine takes it."""
    frames = slide([card], seed=seed, speed=0.5)
    return frames[8].image


def room(seed=0, size=(360, 270)):
    """Shelves, frames and boxes in many colours."""
    random = np.random.default_rng(seed)
    image = np.full((size[1], size[0], 3), (150, 165, 170), np.uint8)
    for _ in range(70):
        x, y = random.integers(0, size).tolist()
        wide, high = random.integers(6, 70, 2).tolist()
        cv2.rectangle(image, (x - 20, y - 20), (x + wide, y + high), random.integers(20, 220, 3).tolist(), -1)
    return cv2.GaussianBlur(image, (0, 0), 1)


def person(image, x):
    image, (height, width) = image.copy(), image.shape[:2]
    cv2.ellipse(image, (round(x), height), (width // 4, height // 3), 0, 0, 360, (90, 60, 40), -1)
    cv2.ellipse(image, (round(x), height // 2), (width // 10, height // 5), 0, 0, 360, SKIN, -1)
    return image


@cache
def _face(card, scale):
    if card != "back":
        return draw_card(card, scale)
    face = draw_card("AS", scale)
    inner = face[round(4 * scale) : -round(4 * scale), round(4 * scale) : -round(4 * scale)]
    y, x = np.indices(inner.shape[:2])
    inner[:] = np.where(((x + y) % 8 < 2) | ((x - y) % 8 < 2), 1, 0)[..., None] * (200, 200, 70) + (
        40,
        30,
        160,
    )
    return face


def place(image, card, x, y, angle=0, scale=2.0, hand=False, light=1.0):
    """A whole card with its centre at (x, y). "back" is a card's back."""
    face, image = _face(card, scale), image.copy()
    move = cv2.getRotationMatrix2D((face.shape[1] / 2, face.shape[0] / 2), angle, 1)
    move[:, 2] += (x - face.shape[1] / 2, y - face.shape[0] / 2)
    size = image.shape[1::-1]
    if hand:
        grip = round(x - 20 * scale), round(y + 42 * scale)
        cv2.line(image, grip, (grip[0] - 60, grip[1] + 300), SKIN, round(40 * scale))
    shown = cv2.convertScaleAbs(cv2.warpAffine(face, move, size), alpha=light)
    image = cv2.copyTo(shown, cv2.erode(cv2.warpAffine(card_shape(face), move, size), None), image)
    if hand:
        cv2.circle(image, grip, round(9 * scale), SKIN, -1)
    return image


def shown(cards, fps=15, seed=0, sway=0.0, hold=0.8, exposure=0.0, background=None):
    """A hand brings each card up to a webcam and takes it down again, with a person swaying behind."""
    random, scene = np.random.default_rng(seed), room(seed) if background is None else background
    images, gain = [], 1.0

    def film(card=None, y=0.0, angle=0.0):
        nonlocal gain
        image = person(scene, 250 + sway * np.sin(len(images) / fps * 1.3))
        if card is not None:
            image = place(image, card or None, 140 + random.normal(0, 0.6), y, angle, hand=True, light=0.92)
        gain += (1 - exposure * (card is not None) - gain) * min(1, 4 / fps)
        images.append(cv2.convertScaleAbs(image, alpha=gain))

    for card in cards:
        angle = random.uniform(-25, 25)
        rise = np.linspace(380, 130, max(1, round(0.4 * fps)) + 1)[1:]
        for _ in range(max(1, round(0.7 * fps))):
            film()
        for y in (*rise, *[130] * round(hold * fps), *rise[::-1]):
            film(card, y, angle)
    for _ in range(max(1, fps)):
        film()
    return timed(images, fps)
