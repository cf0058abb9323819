import os
import runpy
import subprocess
import time
import tomllib

import pytest
from packaging.requirements import Requirement


@pytest.fixture
def verify(program, tmp_path):
    def check(unit):
        # The unit's programs must exist, and they are not installed here.
        for name in ("smartshoe", "smartshoe-last-resort"):
            (tmp_path / name).touch(0o755)
        path = tmp_path / "smartshoe.service"
        path.write_text(unit.replace("/opt/smartshoe/current/bin", str(tmp_path)))
        command = [program("systemd-analyze"), "verify", "--recursive-errors=no", path]
        return subprocess.run(command, capture_output=True, text=True)

    return check


def test_systemd_accepts_the_unit_and_would_refuse_a_misspelt_one(kit, verify):
    unit = (kit / "smartshoe.service").read_text()
    done = verify(unit)
    assert done.returncode == 0, done.stderr
    assert verify(unit.replace("WatchdogSec=", "WatchdogSecs=")).returncode != 0


def test_the_scripts_pass_shellcheck(kit, program):
    done = subprocess.run([program("shellcheck"), *kit.rglob("*.sh")], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_pip_is_given_every_dependency_but_those_from_apt(kit):
    names = {Requirement(line).name for line in runpy.run_path(str(kit / "libraries.py"))["for_pip"]()}
    project = tomllib.loads((kit.parents[1] / "pyproject.toml").read_text())["project"]
    declared = {Requirement(line).name for line in project["dependencies"]}
    assert declared - names == {"numpy", "opencv-python-headless", "pyserial"}
    assert names - declared == {"luma.led_matrix", "paho-mqtt"}


@pytest.fixture
def stops(kit, tmp_path):
    """Tell the last resort how the service stopped, and count the reboots that it has asked for."""
    asked = tmp_path / "asked"
    asked.touch()
    (tmp_path / "systemctl").write_text(f'#!/bin/sh\necho "$@" >>"{asked}"\n')
    (tmp_path / "systemctl").chmod(0o755)

    def tell(*results):
        for result in results:
            env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SERVICE_RESULT": result}
            files = tmp_path / "failures", tmp_path / "rebooted"
            subprocess.run([kit / "last-resort.sh", *files], env=env, check=True, capture_output=True)
        return asked.read_text().count("reboot")

    return tell


def test_a_hang_that_restarts_do_not_cure_reboots_once_an_hour(stops, tmp_path):
    assert stops("watchdog", "exit-code", "exit-code") == 0
    assert stops("exit-code") == 1
    assert stops(*["watchdog"] * 5) == 1
    os.utime(tmp_path / "rebooted", (time.time() - 3700,) * 2)
    assert stops("watchdog") == 2


def test_other_failures_never_reboot(stops):
    assert stops(*["exit-code"] * 6, "watchdog", "success", *["exit-code"] * 6) == 0


def test_hangs_far_apart_never_reboot(stops, tmp_path):
    for _ in range(5):
        assert stops("watchdog") == 0
        os.utime(tmp_path / "failures", (time.time() - 600,) * 2)
