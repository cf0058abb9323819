"""A real table with its pages on loopback, and a plain HTTP client for them."""

import http.client
import json
from contextlib import closing, contextmanager
from typing import NamedTuple

from smartshoe.config.web import PageSettings
from smartshoe.game.cards import Card
from smartshoe.inputs import typed
from smartshoe.runtime.session import open_table
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.inputs import Drawn, Sender, Show
from smartshoe.web.pin_codes import PinCodes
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
    def __init__(self, session, site, pin_codes):
        self.session, self.site, self.pin_codes = session, site, pin_codes
        self.url, self.address = site.url, site.server.address

    def fetch(self, path, body=None, token=None, **headers):
        return fetch(self.address, path, body, token, **headers)

    def unlock(self, pin=CROUPIER):
        return self.fetch("/api/unlock", {"pin": pin}).body["token"]

    def submit(self, happened):
        return self.session.submit(happened, Sender("typed", supervisor=True))

    def deal(self, words, picture=None):
        for word in words.split():
            if word == "show":
                self.submit(Show())
            else:
                self.session.submit(
                    Drawn(None if word == "?" else Card.parse(word)), Sender("camera"), picture
                )

    def type(self, words):
        for happened in typed.parse([words], "test"):
            assert "refused" not in [event["event"] for event in self.submit(happened)]

    def hands(self):
        view = self.session.view
        return view.player.cards, view.banker.cards


@contextmanager
def serve(rules=TABLE, journal=None, settings=None, with_pins=True, **sources):
    pin_codes = PinCodes()
    if with_pins:
        pin_codes.set("croupier", CROUPIER)
        pin_codes.set("supervisor", SUPERVISOR)
    with closing(open_table(rules, journal)) as session:
        site = open_site("0", session, settings or PageSettings(), pin_codes, journal=journal, **sources)
        yield Served(session, site, pin_codes)
