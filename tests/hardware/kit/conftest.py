from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def kit():
    return Path(__file__).resolve().parents[3] / "hardware" / "kit"
