"""Where a corner index lies, and the pictures that the networks are given. Training uses these too."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from smartshoe_vision.readings import Image

Floats = NDArray[np.float32]

CROP_WIDTH, CROP_HEIGHT = 32, 56
CROP_SIZE = 22.0  # from rank to suit, in a crop's pixels
CROP_CENTRE = (15.5, 28.5)
CORRECTION_UNIT = 0.1  # of the first reader's outputs that recentre a crop
FINDER_SIZE = 16.0  # from rank to suit, at the scale that the finder knows best
FINDER_STRIDE = 8


@dataclass(frozen=True)
class Index:
    """A corner index: the point midway between rank and suit, and the vector from the rank to the suit."""

    x: float
    y: float
    dx: float
    dy: float
    score: float = 1.0

    @property
    def size(self) -> float:
        """Pixels from the rank's centre to the suit's: about the height of the rank."""
        return math.hypot(self.dx, self.dy)

    def distance(self, other: "Index") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def alignment(self, other: "Index") -> float:
        """1 if both point the same way, -1 if one is upside down."""
        return (self.dx * other.dx + self.dy * other.dy) / (self.size * other.size)

    def moved(self, right: float = 0, down: float = 0, grow: float = 0, turn: float = 0) -> "Index":
        """Shifted along its own axes in units of its size, scaled by exp(grow) and turned by radians."""
        cos, sin = math.exp(grow) * math.cos(turn), math.exp(grow) * math.sin(turn)
        return replace(
            self,
            x=self.x + right * self.dy + down * self.dx,
            y=self.y - right * self.dx + down * self.dy,
            dx=cos * self.dx - sin * self.dy,
            dy=sin * self.dx + cos * self.dy,
        )

    def mapped(self, matrix: NDArray[np.float64]) -> "Index":
        """Where an affine map puts it."""
        x, y = (matrix[:2] @ (self.x, self.y, 1)).tolist()
        dx, dy = (matrix[:2, :2] @ (self.dx, self.dy)).tolist()
        return Index(x, y, dx, dy, self.score)

    def crop_to_picture(self) -> NDArray[np.float64]:
        """The affine map from the pixels of this index's crop to the picture's."""
        u, v = self.dx / CROP_SIZE, self.dy / CROP_SIZE
        x, y = CROP_CENTRE
        return np.array([[v, u, self.x - v * x - u * y], [-u, v, self.y + u * x - v * y]])


def to_grey(image: Image) -> Image:
    if image.ndim == 2:
        return image
    if image.shape[2] == 1:
        return image[:, :, 0]
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def rectify(image: Image, index: Index) -> Image:
    """The index upright, in a crop of 32 x 56. Beyond the picture's edge its last pixels repeat."""
    # Sample finely and average, or a large index would alias.
    fine = min(8, max(1, round(index.size / CROP_SIZE + 0.2)))
    matrix = index.crop_to_picture()
    matrix[:, :2] /= fine
    matrix[:, 2] -= matrix[:, :2].sum(axis=1) * (fine - 1) / 2
    crop = cv2.warpAffine(
        image,
        matrix,
        (CROP_WIDTH * fine, CROP_HEIGHT * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return crop if fine == 1 else cv2.resize(crop, (CROP_WIDTH, CROP_HEIGHT), interpolation=cv2.INTER_AREA)


def standardise(crops: Image) -> Floats:
    """Grey crops (n, 56, 32) at one brightness and contrast, judged by the middle, where the print is."""
    values = crops.astype(np.float32)
    middle = values[:, 8:48, 8:24]
    values -= middle.mean(axis=(1, 2), keepdims=True)
    values /= middle.std(axis=(1, 2), keepdims=True) + 1.5
    return np.clip(values, -3, 3, out=values)


def even_contrast(grey: Image) -> Floats:
    """A picture with its local contrast levelled, so that shape decides and not light or ink."""
    values = grey.astype(np.float32)
    mean = cv2.blur(values, (17, 17))
    values -= mean
    spread = cv2.blur(np.abs(values), (17, 17))
    values /= spread + 0.015 * mean + 1.5
    return values
