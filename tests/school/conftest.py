import pytest

from smartshoe.config.school import SchoolSettings
from smartshoe.school.records import SchoolRecords
from smartshoe.school.sitting import Request, Sitting
from smartshoe.table.house import Rules


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def records(tmp_path, clock):
    with SchoolRecords(tmp_path / "school.db", clock) as kept:
        kept._db.execute("PRAGMA synchronous = OFF")  # thousands of answers, and no power cut
        yield kept


@pytest.fixture
def sit(records, clock):
    def open_sitting(drill, trainee="Ana", rules=None, school=None, **options):
        request = Request(drill, trainee, **options)
        return Sitting(request, rules or Rules(), school or SchoolSettings(), records, clock)

    return open_sitting
