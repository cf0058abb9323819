"""The options that `doctor` and `setup` share."""

from typing import Annotated

import typer

CameraOption = Annotated[
    str | None,
    typer.Option("--camera", metavar="SOURCE", help="pi, a USB camera's number or path, or a video."),
]
DisplayOption = Annotated[
    list[str] | None, typer.Option("--display", metavar="KIND:PORT", help="A display. Repeat it for more.")
]
