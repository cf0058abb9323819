"""Dealing practice, as `smartshoe run --mode training` runs it on a table's devices."""

from typing import TYPE_CHECKING

from smartshoe.config import Config
from smartshoe.inputs.camera import Glimpse
from smartshoe.school.dealing.session import TrainingSession, open_training

if TYPE_CHECKING:
    from smartshoe.web.site import Site


class Practice:
    def open_session(self, config: Config) -> TrainingSession:
        self._session = open_training(config.rules(), config.school)
        return self._session

    def add_pages(self, glimpse: Glimpse | None, site: "Site") -> None:
        from smartshoe.school.dealing.page import add_training_pages  # aiohttp is slow to load

        add_training_pages(self._session, glimpse, site)
