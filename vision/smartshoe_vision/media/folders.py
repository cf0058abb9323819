"""Which files of a folder are its pictures, and their order. One left out would put a shoe out of step."""

import re
from pathlib import Path

from natsort import natsorted

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.pictures import is_picture

MAX_FOLDER_PICTURES = 100_000
# A file so named is meant as a picture, even if it is damaged or in a format that is not read.
_PICTURE_SUFFIX = re.compile(
    r"\.(p?jpe?g|jpe|jf?if|mpo|hei[cf]|hif|avif|a?png|webp|tiff?|bmp|dib|p[abgnp]m"
    r"|gif|jxl|jp2|j2k|jxr|tga|pcx|qoi|exr|psd|xcf|raw|dng|arw|cr[23w]|nef|nrw|orf|pef|raf|rw2|srw)",
    re.IGNORECASE,
)


def list_pictures(folder: Path) -> list[Path]:
    """All that is a picture by its content or its name, in natural order: 2.jpg comes before 10.jpg."""
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
        named = {path for path in paths if _PICTURE_SUFFIX.fullmatch(path.suffix)}
        _check_count(folder, len(named))
        known = named | {path for path in paths if path not in named and is_picture(path)}
        # Where pictures go by some other suffix, or none, a damaged one does too.
        suffixes = {path.suffix.lower() for path in known}
        pictures = [p for p in paths if p in known or (p.suffix.lower() in suffixes and not p.is_dir())]
    except OSError as error:
        raise VisionError(f"cannot read {folder}: {error.strerror}. Name a folder of pictures.") from error
    if not pictures:
        raise VisionError(f"{folder} holds no pictures. Name the folder that has the JPEG or PNG files.")
    _check_count(folder, len(pictures))
    pictures = natsorted(sorted(pictures, key=lambda path: path.name), key=lambda p: _title(p).casefold())
    _check_for_twins(pictures)
    return pictures


def _check_count(folder: Path, count: int) -> None:
    if count > MAX_FOLDER_PICTURES:
        raise VisionError(f"{folder} is over the limit of {MAX_FOLDER_PICTURES:,} pictures. Split it.")


def _title(path: Path) -> str:
    """The name less its format. In card.7, the end is a number and no format."""
    return path.stem if path.suffix[1:2].isalpha() else path.name


def _check_for_twins(pictures: list[Path]) -> None:
    """A HEIC or raw file beside its JPEG, or 1.jpg.bak beside 1.jpg, would deal one card twice."""
    first: dict[str, Path] = {}
    for path in pictures:
        for name in (_title(path), path.name):
            if (twin := first.setdefault(name, path)) != path:
                raise VisionError(
                    f"{twin} and {path.name} may be one picture, saved twice. "
                    "Move one out of the folder, or rename it if they are different cards."
                )
