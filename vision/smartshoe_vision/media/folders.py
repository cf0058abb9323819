"""Which files of a folder are its pictures, and their order.

One left out, or one dealt twice, would put a shoe out of step.
"""

import re
from collections import defaultdict
from collections.abc import Set
from pathlib import Path

import cv2
from natsort import natsorted

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.pictures import PICTURE_FORMATS, is_picture, load_picture
from smartshoe_vision.readings import Image

MAX_FOLDER_PICTURES = 100_000
_SOURCES = "psd|xcf|raw|dng|arw|cr[23w]|nef|nrw|orf|pef|raf|rw2|srw"  # what a picture is exported from
_SOURCE_SUFFIX = re.compile(rf"\.({_SOURCES})", re.IGNORECASE)
# A file so named is meant as a picture, even if it is damaged or in a format that is not read.
_PICTURE_SUFFIX = re.compile(
    r"\.(p?jpe?g|jpe|jf?if|mpo|hei[cf]|hif|avif|a?png|webp|tiff?|bmp|dib|p[abgnp]m"
    rf"|gif|jxl|jp2|j2k|jxr|tga|pcx|qoi|exr|{_SOURCES})",
    re.IGNORECASE,
)
_IPHONES_EDIT = re.compile(r"^IMG_E(?=\d+$)")  # it exports IMG_E0002 beside IMG_0002
_COMPARED_SIZE = (128, 128)  # pixels; compression averages out, and an index still covers several
_COPY_SLACK = 32  # grey levels that saving again may move one of them by; other ink moves it by far more


def list_pictures(folder: Path) -> list[Path]:
    """All that is a picture by its content or its name, in natural order: 2.jpg comes before 10.jpg."""
    try:
        paths = [path for path in folder.iterdir() if not _is_hidden(path)]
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
    titled = defaultdict[str, list[Path]](list)
    for path in pictures:
        titled[_title(path)].append(path)
    _check_for_gaps(titled.keys(), paths)
    return [_one_of(titled[title]) for title in natsorted(sorted(titled), key=str.casefold)]


def _is_hidden(path: Path) -> bool:
    """iCloud leaves .1.jpg.icloud in the place of a picture that it has not downloaded."""
    if path.suffix == ".icloud" and _PICTURE_SUFFIX.fullmatch(Path(path.stem).suffix):
        raise VisionError(f"{path} stands for a picture that is still in iCloud. Download the folder first.")
    return path.name.startswith(".")


def _check_count(folder: Path, count: int) -> None:
    if count > MAX_FOLDER_PICTURES:
        raise VisionError(f"{folder} is over the limit of {MAX_FOLDER_PICTURES:,} pictures. Split it.")


def _check_for_gaps(titles: Set[str], paths: list[Path]) -> None:
    """A scan, a video or a broken download that has a picture's number and no picture may be a card."""
    series = set(map(_unnumbered, titles))
    for path in paths:
        if (title := _title(path)) not in titles and _unnumbered(title) in series and not path.is_dir():
            raise VisionError(
                f"{path} is numbered among the pictures, but cannot be read. "
                f"Save it as {PICTURE_FORMATS}, or move it out of the folder."
            )


def _unnumbered(title: str) -> str:
    return re.sub(r"\d+", "0", title)


def _title(path: Path) -> str:
    """The name less its formats, of which 1.jpg.bak has two. In card.7, the end is a number and no format."""
    if not path.suffix[1:2].isalpha():
        return path.name
    rest = Path(path.stem)
    return _IPHONES_EDIT.sub("IMG_", rest.stem if _PICTURE_SUFFIX.fullmatch(rest.suffix) else path.stem)


def _one_of(namesakes: list[Path]) -> Path:
    """A JPEG often lies beside the HEIC or the raw file that it came from, and they are one card."""
    exported = [path for path in namesakes if not _SOURCE_SUFFIX.fullmatch(path.suffix)] or namesakes
    first, *copies = sorted(exported, key=lambda path: (len(path.name), path.name))
    for copy in copies:
        if cv2.absdiff(_thumbnail(first), _thumbnail(copy)).max() > _COPY_SLACK:
            raise VisionError(
                f"{first} and {copy.name} are named as one picture, but differ. "
                "Move one out of the folder, or rename it if they are two cards."
            )
    return first


def _thumbnail(path: Path) -> Image:
    grey = cv2.cvtColor(load_picture(path), cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, _COMPARED_SIZE, interpolation=cv2.INTER_AREA)
