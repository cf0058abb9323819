import io
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from smartshoe import cli

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Its idle threads spin, for a fifth of all that each start of the command costs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

COMMAND = str(Path(sys.executable).with_name("smartshoe"))


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the data of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the measuring material (../shared) is absent")
    return folder


@pytest.fixture(scope="session")
def program():
    def find(name):
        path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture
def smartshoe(tmp_path):
    """Run the installed command in a scratch folder."""

    def run(*args, stdin=""):
        return subprocess.run(
            [COMMAND, *map(str, args)], input=stdin, capture_output=True, text=True, cwd=tmp_path, timeout=300
        )

    return run


@pytest.fixture
def command(monkeypatch):
    """Run a command in this process, which costs a hundredth of starting one."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["smartshoe", *map(str, args)])
        with (
            redirect_stdout(io.StringIO()) as out,
            redirect_stderr(io.StringIO()) as err,
            pytest.raises(SystemExit) as leaving,
        ):
            cli.main()
        return SimpleNamespace(status=leaving.value.code, out=out.getvalue(), err=err.getvalue())

    return run
