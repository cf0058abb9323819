import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

import pytest

from smartshoe import cli


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.sqlite"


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
