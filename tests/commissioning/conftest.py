import os

import pytest

from tests.commissioning.virtual_kit import VirtualKit

SYSTEMCTL = """#!/bin/sh
cd "$(dirname "$0")"
case $2 in
is-active) cat state ;;
is-enabled) cat enabled ;;
stop | start)
    echo "$2" >>calls
    if [ -e "refuse-$2" ]; then echo "Access denied" >&2; exit 1; fi
    if [ "$2" = stop ]; then echo inactive; else echo active; fi >state ;;
esac
"""


@pytest.fixture(autouse=True)
def systemd(tmp_path_factory, monkeypatch):
    """The folder of a stand-in systemctl, so that no test can stop a real table."""
    folder = tmp_path_factory.mktemp("systemd")
    for name, text in {"systemctl": SYSTEMCTL, "state": "inactive", "enabled": "", "calls": ""}.items():
        (folder / name).write_text(text)
    (folder / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


@pytest.fixture
def bench(monkeypatch):
    return VirtualKit(monkeypatch)
