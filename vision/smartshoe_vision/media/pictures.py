"""Opening a picture, with one clear line for each way that it can be bad."""

import re
import warnings
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import pi_heif
import PIL.Image
import simplejpeg
from PIL import ExifTags, ImageOps, ImageSequence, PngImagePlugin, TiffImagePlugin

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.files import AGAIN, check_file
from smartshoe_vision.readings import Image

MAX_PICTURE_BYTES = 100_000_000
MAX_PICTURE_PIXELS = 65_000_000
PICTURE_FORMATS = "JPEG, HEIC, PNG, WebP, AVIF, TIFF or BMP"
MOTION_JPEG = {".mjpg", ".mjpeg"}  # JPEGs end to end, so only the name tells it from one
_DECODERS = ("JPEG", "PNG", "BMP", "PPM", "TIFF", "WEBP", "AVIF", "HEIF")  # of Pillow's; EPS runs a program
_JPEGS = ("JPEG", "MPO")
_PHOTOGRAPHS = (*_JPEGS, "HEIF", "AVIF")
_AMPLE_SIDE = 1200  # pixels; a photograph is halved, up to twice, while its short side keeps this many
_BAND = 256  # rows converted at a time, so that a large picture is not held four times over
_HEAD = 256  # bytes, within which a binary header has a zero
_LOST_DATA = re.compile(r"premature end|bad huffman|instead of RST", re.IGNORECASE)

PIL.Image.init()
pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
PIL.Image.MAX_IMAGE_PIXELS = None  # ours is lower, and its message gives the size
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # editors keep megabytes of notes in one
TiffImagePlugin.READ_LIBTIFF = True  # Pillow's own decoder fails on a camera's uncompressed YCbCr
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")  # about metadata


def is_picture(path: Path) -> bool:
    """Whether a file starts as a picture does, whatever it is called. It may still be damaged."""
    if path.suffix.lower() in MOTION_JPEG or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD)
        if b"\0" in head:  # by its signature alone, as some decoders open a file by reading all of it
            return any(accepts and accepts(head) for _, accepts in map(PIL.Image.OPEN.__getitem__, _DECODERS))
        with PIL.Image.open(path, formats=_DECODERS):  # a PPM, or text that starts with BM or P1
            return True
    except (OSError, ValueError):
        return False


def load_picture(path: Path) -> Image:
    """A picture as BGR, turned as its camera recorded. A very large photograph comes at a smaller size."""
    if check_file(path) > MAX_PICTURE_BYTES:
        raise VisionError(f"{path} is over the limit of {MAX_PICTURE_BYTES // 10**6} MB. Save it smaller.")
    try:
        _check(path)
        with PIL.Image.open(path, formats=_DECODERS) as picture:
            if picture.tile and picture.tile[0].codec_name.startswith("ppm"):
                return _slow_ppm(path)
            return _as_bgr(_upright(picture))
    except VisionError:
        raise
    except PIL.UnidentifiedImageError as error:
        raise VisionError(
            f"{path} is not a picture that can be read, or is cut off. Save it as {PICTURE_FORMATS}."
        ) from error
    except MemoryError as error:
        raise VisionError(f"{path} is too large for the memory that is free. Scale it down.") from error
    except Exception as error:  # each of Pillow's decoders has its own kinds
        raise VisionError(f"{path} is damaged or cut off. {AGAIN}") from error


def is_sound_jpeg(data: bytes, most_pixels: int) -> bool:
    try:
        height, width, *_ = simplejpeg.decode_jpeg_header(data)
    except ValueError:
        return False
    return 0 < width * height <= most_pixels and not _has_lost_data(data)


def _check(path: Path) -> None:
    with PIL.Image.open(path, formats=_DECODERS) as picture:
        if picture.width * picture.height > MAX_PICTURE_PIXELS:
            raise VisionError(
                f"{path} is too large: {picture.width} x {picture.height} is over the limit of "
                f"{MAX_PICTURE_PIXELS // 10**6} megapixels. Scale it down."
            )
        if picture.mode == "F" or (picture.format, picture.mode) == ("TIFF", "I"):
            # They have no set white, and a picture that came out black would pass for an empty one.
            raise VisionError(f"{path} has signed or 32-bit samples. Save it with 8 or 16 bits.")
        if picture.format in _JPEGS and _has_lost_data(path.read_bytes()):
            raise EOFError
        if isinstance(picture, TiffImagePlugin.TiffImageFile):
            _check_tiff(path, picture)
        if _holds_several(picture):
            raise VisionError(f"{path} holds several pictures. Save each one in a file of its own.")
        picture.verify()


def _check_tiff(path: Path, picture: TiffImagePlugin.TiffImageFile) -> None:
    if _is_preview(picture):
        raise VisionError(f"{path} is a camera's raw file. Save it as {PICTURE_FORMATS}.")
    tags = picture.tag_v2
    strips = tags.get(TiffImagePlugin.STRIPOFFSETS, ()), tags.get(TiffImagePlugin.STRIPBYTECOUNTS, ())
    if max(map(sum, zip(*strips, strict=False)), default=0) > path.stat().st_size:
        raise EOFError  # libtiff would print a complaint of its own


def _is_preview(page: TiffImagePlugin.TiffImageFile) -> bool:
    return bool(page.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & 1)


def _holds_several(picture: PIL.Image.Image) -> bool:
    """Pages or an animation, of which only the first would be dealt. A phone's extras show one scene."""
    if picture.format in ("MPO", "HEIF") or not getattr(picture, "is_animated", False):
        return False
    if not isinstance(picture, TiffImagePlugin.TiffImageFile):
        return True
    return sum(not _is_preview(picture) for _ in ImageSequence.Iterator(picture)) > 1


def _has_lost_data(jpeg: bytes) -> bool:
    """Pillow fills a hole in a JPEG with grey. libjpeg warns of it, and of webcams' harmless padding too."""
    try:
        simplejpeg.decode_jpeg(jpeg, "GRAY", min_height=1, min_width=1)
    except ValueError as warning:
        return _LOST_DATA.search(str(warning)) is not None
    return False


def _slow_ppm(path: Path) -> Image:
    """Pillow decodes a deep or a plain-text PPM in Python, at seven seconds a megapixel."""
    image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise EOFError
    return image


def _upright(picture: PIL.Image.Image) -> PIL.Image.Image:
    short = min(picture.size)
    factor = max(n for n in (1, 2, 4) if n == 1 or short >= n * _AMPLE_SIDE)
    factor = factor if picture.format in _PHOTOGRAPHS else 1
    drafted = factor > 1 and picture.draft(None, (picture.width // factor, picture.height // factor))
    picture.load()
    with suppress(Exception):  # it turns the picture, then rewrites metadata that may be malformed
        ImageOps.exif_transpose(picture, in_place=True)
    return picture if drafted or factor == 1 else picture.reduce(factor)


def _as_bgr(picture: PIL.Image.Image) -> Image:
    bits = getattr(picture, "tag_v2", {}).get(TiffImagePlugin.BITSPERSAMPLE, (16,))[0]
    bgr = np.empty((picture.height, picture.width, 3), np.uint8)
    for top in range(0, picture.height, _BAND):
        band = picture.crop((0, top, picture.width, min(top + _BAND, picture.height)))
        if band.mode.startswith("I"):  # deep grey, which Pillow would clip to white
            bgr[top : top + _BAND] = np.asarray(band)[..., None] >> (bits - 8)
        else:
            packed = band.convert("RGB").tobytes("raw", "BGR")
            bgr[top : top + _BAND] = np.frombuffer(packed, np.uint8).reshape(band.height, band.width, 3)
    return bgr
