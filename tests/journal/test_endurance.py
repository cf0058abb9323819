"""Short forms of benchmarks/journal_kills.py and benchmarks/journal_size.py."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import journal_size
from smartshoe.journal.verify import verify

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")


def test_random_kills_lose_nothing_shown_and_double_nothing(tmp_path):
    script = Path(journal_size.__file__).with_name("journal_kills.py")
    run = subprocess.run(
        [sys.executable, script, tmp_path, "--kills", "25"], capture_output=True, text=True, timeout=600
    )
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["kills"] == 25


def test_no_more_is_read_from_a_long_journal_than_from_a_short_one(tmp_path):
    costs = []
    for coups in (150, 3000):
        journal_size.fill(tmp_path / str(coups), coups)
        costs.append(journal_size.measure(tmp_path / str(coups), repeats=1))
    assert verify(tmp_path / "150").finding is None
    # A deeper tree costs a few more pages; scanning even the smallest index would cost a hundred.
    for name, short in costs[0].items():
        assert costs[1][name].bytes_read <= short.bytes_read + 25 * 4096, name
