"""A real table with its pages on loopback, and a plain HTTP client for them."""

import http.client
import json
from contextlib import closing, contextmanager
from typing import NamedTuple

from smartshoe.access import Pins
from smartshoe.game.cards import Card
from smartshoe.session import open_table
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.inputs import Drawn, Sender, Show
from smartshoe.web.settings import PageSettings
from smartshoe.web.site import open_site

CROUPIER, SUPERVISOR = "2468", "135790"
TABLE = Rules(mode="table", house=HouseSettings(burn="none"))
# Coups that a natural ends, by their winner.
COUPS = {"P": "4S 2H 5D 3C", "B": "2S 4H 3D 5C", "T": "4S 3H 4D 5C"}


class Answer(NamedTuple):
    status: int
    body: object
    headers: object


def fetch(address, path, body=None, token=None, **headers):
    if body is not None:
        headers = {"Content_Type": "application/json"} | headers
    if token:
        headers["Authorization"] = f"Bearer {token}"
    with closing(http.client.HTTPConnection(*address, timeout=60)) as connection:
        connection.request(
            "GET" if body is None else "POST",
            path,
            body if isinstance(body, bytes | None) else json.dumps(body),
            {name.replace("_", "-"): value for name, value in headers.items()},
        )
        response = connection.getresponse()
        data = response.read()
    is_json = "json" in response.headers.get("Content-Type", "")
    return Answer(response.status, json.loads(data) if is_json else data, response.headers)


class Served:
    def __init__(self, desk, site, pins):
        self.desk, self.site, self.pins = desk, site, pins
        self.url, self.address = site.url, site.server.address

    def fetch(self, path, body=None, token=None, **headers):
        return fetch(self.address, path, body, token, **headers)

    def unlock(self, pin=CROUPIER):
        return self.fetch("/api/unlock", {"pin": pin}).body["token"]

    def submit(self, happened):
        return self.desk.submit(happened, Sender("typed", supervisor=True))

    def deal(self, words, picture=None):
        for word in words.split():
            if word == "show":
                self.submit(Show())
            else:
                self.desk.submit(Drawn(None if word == "?" else Card.parse(word)), Sender("camera"), picture)

    def hands(self):
        view = self.desk.view
        return view.player.cards, view.banker.cards


@contextmanager
def serve(rules=TABLE, journal=None, settings=None, with_pins=True, **sources):
    pins = Pins()
    if with_pins:
        pins.set("croupier", CROUPIER)
        pins.set("supervisor", SUPERVISOR)
    with closing(open_table(rules, journal)) as desk:
        records = journal.records if journal else None
        site = open_site("0", desk, settings or PageSettings(), pins, records=records, **sources)
        yield Served(desk, site, pins)
