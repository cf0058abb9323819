"""Frames and pictures for the reader's commands: a live camera, a video, or a folder of stills."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from smartshoe.config import Config
from smartshoe.config.camera import is_live
from smartshoe.config.reader import ReaderSettings
from smartshoe.errors import InputError
from smartshoe.inputs.camera import open_camera
from smartshoe.inputs.vision import open_video
from smartshoe.outputs.gpio_header import GpioHeader
from smartshoe.outputs.terminal.progress import counted
from smartshoe_hardware.errors import DeviceError

if TYPE_CHECKING:
    from smartshoe_vision.readings import Image

SILENCE = 5.0  # seconds without a frame
PATIENCE = 30.0  # seconds that a live camera waits for the next card


def choose(config: Config, named: str | None, camera: str | None, stills: Path | None) -> str | Path:
    """The camera or video, or else the folder of stills, that the command line or the configuration names."""
    given = [source for source in (named, camera, stills) if source is not None]
    if len(given) > 1:
        raise InputError("more than one source was given. Choose one of SOURCE, --camera and --stills.")
    source = given[0] if given else config.camera or config.stills
    if source is None:
        raise InputError(
            "no pictures to work on. Give --camera pi, --camera 0, --camera VIDEO or --stills FOLDER."
        )
    return Path(source) if named and not is_live(named) and Path(named).is_dir() else source


def video_frames(path: Path, settings: ReaderSettings) -> Iterator[tuple["Image", float]]:
    video = open_video(path, settings)
    return counted(video, video.frames, "frames")


def frames(source: str, config: Config) -> Generator[tuple["Image", float], None, None]:
    """A video's frames, or a live camera's with its light on. Ctrl-C while waiting for one ends them."""
    if not is_live(source):
        yield from video_frames(Path(source), config.reader)
        return
    with ExitStack() as stack:
        if config.pins.in_use(source):
            stack.enter_context(GpioHeader(config.pins))
        camera = stack.enter_context(open_camera(source, config.capture))
        try:
            while (frame := camera.read(SILENCE)) is not None:
                yield frame.image, frame.time
        except KeyboardInterrupt:
            return
        raise DeviceError(f"camera {source} sent nothing for {SILENCE:.0f} seconds. Run: smartshoe doctor")


def pictures(folder: Path) -> Iterable["Image"]:
    from smartshoe_vision.media.folders import list_pictures
    from smartshoe_vision.media.pictures import load_picture

    paths = list_pictures(folder)
    return (load_picture(path) for path in counted(paths, len(paths), "pictures"))
