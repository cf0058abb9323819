"""The reader, opened as the settings say, with its calibration and learned deck."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from smartshoe.config.reader import ReaderSettings
from smartshoe.outputs.terminal.progress import say
from smartshoe.storage.files import read_text, write_atomically

# OpenCV is imported only when a reader is opened, so a table with typed cards starts without it.
if TYPE_CHECKING:
    from smartshoe_vision.calibration.stills import StillReader
    from smartshoe_vision.media.stored import Stored
    from smartshoe_vision.media.videos import Video
    from smartshoe_vision.readings import Image
    from smartshoe_vision.recognition.deck import Deck
    from smartshoe_vision.stream import Stream
    from smartshoe_vision.tracking.rig import Calibration

_Kind = TypeVar("_Kind", bound="Stored")
MAX_STORED_BYTES = 1_000_000


def _load(kind: type[_Kind], path: Path | None) -> _Kind | None:
    return kind.from_json(read_text(path, MAX_STORED_BYTES), str(path)) if path else None


def load_calibration(settings: ReaderSettings, live: bool = False) -> "Calibration | None":
    from smartshoe_vision.tracking.rig import Calibration

    return _load(Calibration, settings.opened(live).get("calibration"))


def load_deck(settings: ReaderSettings, live: bool = False) -> "Deck | None":
    from smartshoe_vision.recognition.deck import Deck

    return _load(Deck, settings.opened(live).get("deck"))


def save(stored: "Stored", path: Path) -> None:
    """What was there is kept beside it, as NAME.old."""
    if path.is_file() and path.stat().st_size <= MAX_STORED_BYTES:
        write_atomically(kept_as(path), path.read_bytes())
    write_atomically(path, stored.to_json().encode())


def kept_as(path: Path) -> Path:
    return path.with_name(path.name + ".old")


def use_one_core() -> None:
    """Pictures this small cost more to share among threads than to work on."""
    import cv2

    cv2.setNumThreads(1)


def open_stream(settings: ReaderSettings, live: bool = False) -> "Stream":
    from smartshoe_vision.stream import Stream

    use_one_core()
    stream = Stream(
        settings.language,
        load_calibration(settings, live),
        load_deck(settings, live),
        tracker=settings.tracker,
    )
    stream.sensor.hooded = settings.hooded_sensor
    return stream


def open_reader(settings: ReaderSettings) -> "StillReader":
    from smartshoe_vision.calibration.stills import StillReader

    use_one_core()
    return StillReader(settings.language, load_calibration(settings), load_deck(settings))


def open_video(path: Path, settings: ReaderSettings) -> "Video":
    """The trackers judge speeds and gaps by the frames' times, so a guess at them is never silent."""
    from smartshoe_vision.media.videos import Video

    video = Video(path, settings.fps)
    if video.rate_is_guessed:
        say(
            f"smartshoe: {path} does not state its frame rate. It is read at {video.fps:g} a second, and if "
            "that is wrong, cards may be miscounted. Give the rate that it was filmed at, as in --fps 120"
        )
    return video


def save_picture(image: "Image", path: Path) -> None:
    import cv2

    kind = ".jpg" if path.suffix.lower() in (".jpg", ".jpeg") else ".png"
    write_atomically(path, cv2.imencode(kind, image)[1].tobytes())
