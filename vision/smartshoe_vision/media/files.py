"""What a file must be before any decoder is given it."""

import stat
from pathlib import Path

from smartshoe_vision.errors import VisionError

AGAIN = "Copy or record it again."


def check_file(path: Path) -> int:
    """Its size in bytes. A decoder would wait for ever on a pipe."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "not an ordinary file"
            raise VisionError(f"{path} is {what}. Name a picture or video file.")
        path.open("rb").close()
    except OSError as error:
        raise VisionError(f"cannot read {path}: {error.strerror}. Check the name and permissions.") from error
    if not status.st_size:
        raise VisionError(f"{path} is empty. {AGAIN}")
    return status.st_size
