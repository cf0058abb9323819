"""Running one of the program's functions in a Python of its own."""

import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any


def start_child(serve: Callable[[], None], *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    """`serve` finds the arguments in `sys.argv`. The options are those of `Popen`.

    The child imports from where this process does, and never from the folder that it is run in.
    """
    code = f"from {serve.__module__} import {serve.__name__} as serve; serve()"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        **options,
    )
