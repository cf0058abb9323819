"""A bad camera in bad light, and the things that lie behind a card."""

import math
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from smartshoe_vision.readings import Image
from smartshoe_vision.recognition.index import Floats

FINE = 2  # scenes are drawn this many times finer than they are seen
_SIDE = 256


class CameraModel:
    def __init__(self, rng: Random) -> None:
        self.rng, self.u = rng, rng.uniform
        self._numbers = np.random.default_rng(rng.getrandbits(64))
        self._grain = self._numbers.standard_normal((1024, 1024), np.float32)
        self._clouds = {scale: self._cloud(scale) for scale in (2, 4, 10, 30, 90)}
        self._backdrops = [self._backdrop()]

    def backdrop(self, shape: tuple[int, ...]) -> Image:
        """Felt, wood, cloth, or the inside of a machine."""
        if len(self._backdrops) < 2500 and self.rng.random() < 0.2:
            self._backdrops.append(self._backdrop())
        return self._piece(self.rng.choice(self._backdrops), shape).copy()

    def cloud(self, scale: int, shape: tuple[int, ...]) -> Floats:
        """Smooth noise with a deviation of 1."""
        return self._piece(self._clouds[scale], shape)

    def shoot(self, scene: Image, size: float, smear: float = 0.0) -> Image:
        """Photograph a finely drawn scene in which an index would come out `size` pixels large."""
        rng, u = self.rng, self.u
        light = self._light(scene.astype(np.float32) / 255, size * FINE)
        height, width = scene.shape[0] // FINE, scene.shape[1] // FINE
        light = cv2.resize(light, (width, height), interpolation=cv2.INTER_AREA)
        # Each fault may be severe, but not all at once, or nothing true would be left to learn.
        harm = [u(0, 0.45) if rng.random() < 0.5 else 0.0 for _ in range(4)]
        harm[rng.randrange(4)] = u(0, 1)
        defocus, motion, coarseness, noise = harm
        light = self._blur(light, defocus * 0.095 * size, smear * size or motion * 0.32 * size)
        if coarseness > 0.15:
            shrink = 1 - coarseness * (1 - 7 / size)
            shape = round(width * shrink), round(height * shrink)
            light = cv2.resize(light, shape, interpolation=cv2.INTER_AREA)
        picture = self._develop(light, noise)
        return cv2.resize(picture, (width, height)) if coarseness > 0.15 else picture

    def _piece(self, whole: Image, shape: tuple[int, ...]) -> Image:
        top, left = (self.rng.randrange(whole.shape[axis] - shape[axis]) for axis in (0, 1))
        return whole[top : top + shape[0], left : left + shape[1]]

    def _cloud(self, scale: int) -> Floats:
        seeds = self._numbers.standard_normal((1024 // scale, 1024 // scale), np.float32)
        return np.asarray(cv2.resize(seeds, (1024, 1024), interpolation=cv2.INTER_CUBIC), np.float32)

    def _backdrop(self) -> Image:
        rng, u, shape = self.rng, self.u, (_SIDE, _SIDE)
        ground = np.full(shape, u(0, 1) ** 1.5 * 240, np.float32)
        for _ in range(rng.choice((0, 0, 1, 2, 4, 8))):
            x, y, tone = u(0, _SIDE), u(0, _SIDE), u(0, 255)
            box = (x, y), (u(3, 30) if rng.random() < 0.5 else u(30, 200), u(40, 500)), u(0, 180)
            if rng.random() < 0.7:
                cv2.fillConvexPoly(ground, cv2.boxPoints(box).astype(np.int32), tone)
            else:
                cv2.ellipse(ground, box, tone, -1)
        if rng.random() < 0.25:  # a jumble of small things
            contrast = u(0.3, 1)
            for _ in range(rng.randint(10, 250)):
                length, tone = 4 / u(0.06, 1), 128 + u(-127, 127) * contrast
                box = (u(0, _SIDE), u(0, _SIDE)), (length * u(0.1, 1), length * u(1, 3)), u(0, 180)
                cv2.ellipse(ground, box, tone, rng.choice((-1, -1, -1, 1, 3)))
        if rng.random() < 0.4:  # ragged edges
            rows, columns = np.indices(shape, np.float32)
            scale, reach = rng.choice((4, 10, 30)), u(0.1, 0.35)
            x_map, y_map = (v + self.cloud(scale, shape) * scale * reach for v in (columns, rows))
            ground[:] = cv2.remap(ground, x_map, y_map, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        if rng.random() < 0.4:  # torn tape, grime and highlights, which gather along edges
            soft = cv2.GaussianBlur(ground, (0, 0), u(2, 7))
            near = (cv2.blur(np.abs(ground - soft), (9, 9)) / u(5, 25)).clip(0, 1)
            blots = np.tanh(self.cloud(rng.choice((4, 10, 10)), shape) * u(0.7, 3) - u(-1, 2))
            ground += near * blots * u(30, 130) * rng.choice((-1, 1))
        if rng.random() < 0.2:  # a plank of chipboard, cork or carpet, whose grain is no faint print
            box = (u(0, _SIDE), u(0, _SIDE)), (u(60, 400), 600), u(0, 180)
            plank = cv2.fillConvexPoly(np.zeros(shape, np.uint8), cv2.boxPoints(box).astype(np.int32), 1) > 0
            grain = self.cloud(rng.choice((2, 4)), shape) + self.cloud(10, shape) * u(0, 1)
            ground[plank] = (u(40, 220) * (1 + grain * u(0.02, 0.15)))[plank]
        for scale in rng.sample(sorted(self._clouds), rng.randint(0, 3)):
            stretch = rng.choice((1, 1, 12))
            ground += cv2.resize(self.cloud(scale, (_SIDE // stretch, _SIDE)), shape) * u(0, 1) ** 2 * 28
        return np.asarray(np.rot90(ground, rng.randrange(4)).clip(1, 255), np.uint8).copy()

    def _light(self, light: Image, size: float) -> Image:
        rng, u, shape = self.rng, self.u, light.shape
        if rng.random() < 0.15:  # worn ink
            wear = (self.cloud(rng.choice((2, 4)), shape) - u(0.3, 1.5)).clip(0, 1)
            light += (1 - light) * wear * u(0.2, 0.8)
        if rng.random() < 0.15:  # dirt and the grain of the card
            light *= 1 + self.cloud(rng.choice((2, 4, 10)), shape) * u(0.01, 0.07)
        if rng.random() < 0.08:  # a scratch or a hair
            ends = [(rng.randrange(shape[1]), rng.randrange(shape[0])) for _ in range(2)]
            light = cv2.addWeighted(light, 0.55, cv2.line(light.copy(), ends[0], ends[1], u(0, 1)), 0.45, 0)
        if rng.random() < 0.25:  # glare
            light += (1.1 - light) * (self.cloud(rng.choice((30, 90)), shape) * 0.25 + u(0, 0.4)).clip(
                0, 0.75
            )
        if rng.random() < 0.08:  # the lamp's own reflection, which can wipe out a stroke
            rows, columns = np.ogrid[: shape[0], : shape[1]]
            away = (columns - shape[1] * u(0.15, 0.85)) ** 2 + (rows - shape[0] * u(0.1, 0.75)) ** 2
            spot = (u(0.9, 1.6) * np.exp(-away / (size * u(0.12, 0.32)) ** 2)).clip(0, 1)
            light += (u(1, 1.35) - light) * spot.astype(np.float32)
        if rng.random() < 0.7:
            light *= np.exp(self.cloud(90, shape) * u(0, 0.35))
        if rng.random() < 0.15:  # a shadow's edge
            angle = u(0, math.tau)
            rows, columns = np.ogrid[: shape[0], : shape[1]]
            across = (columns - u(0, shape[1])) * math.cos(angle) + (rows - u(0, shape[0])) * math.sin(angle)
            light *= 1 - (across / (size * u(0.05, 0.8))).clip(0, 1).astype(np.float32) * u(0.2, 0.75)
        return light

    def _blur(self, light: Image, defocus: float, motion: float) -> Image:
        rng, u = self.rng, self.u
        if defocus > 0.6 and rng.random() < 0.5:
            reach = math.ceil(defocus * 1.8)
            disc = (defocus * 1.7 + 0.5 - np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1])).clip(
                0, 1
            )
            light = cv2.filter2D(light, -1, disc / disc.sum())
        elif defocus > 0.2:
            light = cv2.GaussianBlur(light, (0, 0), defocus)
        if motion > 1:
            angle = u(0, math.pi) if rng.random() < 0.6 else rng.gauss(0, 0.1)  # a shoe moves cards sideways
            reach = math.ceil(motion / 2)
            y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
            along, across = (
                x * math.cos(angle) + y * math.sin(angle),
                y * math.cos(angle) - x * math.sin(angle),
            )
            streak: NDArray[np.float64] = (motion / 2 + 0.5 - abs(along)).clip(0, 1) * (1 - abs(across)).clip(
                0
            )
            light = cv2.filter2D(light, -1, streak / streak.sum())
        if rng.random() < 0.15:  # the halo of a soft lens
            light = cv2.addWeighted(light, 0.55, cv2.GaussianBlur(light, (0, 0), u(2, 4)), 0.45, 0)
        return light

    def _develop(self, light: Image, noise: float) -> Image:
        rng, u = self.rng, self.u
        gain = u(0.6, 1.25) if rng.random() < 0.8 else u(0.15, 0.6)
        levels: Image = cv2.pow(np.maximum(light, 0) / max(float(light.max()), 0.7), u(0.65, 1.4)) * (
            255 * gain
        )
        grain = self._piece(self._grain, light.shape) if rng.random() < 0.7 else self.cloud(2, light.shape)
        levels += grain * (u(0, 1.5) + noise * 0.13 * float(levels.std() + 25 * gain))
        if rng.random() < 0.25:  # a phone's sharpening
            amount = u(0.3, 1.5)
            levels = cv2.addWeighted(
                levels, 1 + amount, cv2.GaussianBlur(levels, (0, 0), u(0.7, 1.6)), -amount, 0
            )
        picture: Image | None = levels.clip(0, 255).astype(np.uint8)
        assert picture is not None
        if rng.random() < 0.3:
            quality = rng.randint(35 if gain > 0.5 else 65, 90)
            picture = cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 0)
            assert picture is not None
        return picture
