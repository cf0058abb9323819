"""Dealing practice, as `smartshoe run --mode training` runs it on a table's devices."""

import sys
from typing import TYPE_CHECKING

from smartshoe.config import Config
from smartshoe.inputs.camera import Glimpse
from smartshoe.school.dealing.session import DRILL, TrainingSession, open_training
from smartshoe.school.records import SchoolRecords
from smartshoe.school.signing_in import sign_in

if TYPE_CHECKING:
    from smartshoe.web.site import Site


class Practice:
    def __init__(self, config: Config, resume: bool) -> None:
        """Any question is asked now, before a camera is opened."""
        school = config.school
        with SchoolRecords(school.records) as records:
            name, self._resume = sign_in(records, school.trainee, DRILL, school.style == "exam", resume)
            if warning := records.roll().newcomer_warning(name):
                print(warning, file=sys.stderr)
        self._school = school.model_copy(update={"trainee": name})

    def open_session(self, config: Config) -> TrainingSession:
        self._session = open_training(config.rules(), self._school, resume=self._resume)
        return self._session

    def add_pages(self, glimpse: Glimpse | None, site: "Site") -> None:
        from smartshoe.school.dealing.page import add_training_pages  # aiohttp is slow to load

        add_training_pages(self._session, glimpse, site)
