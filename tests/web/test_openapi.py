"""docs/reference/openapi.yaml against real servers."""

import json
import threading
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import yaml
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from smartshoe.config.mqtt import BrokerSettings
from smartshoe.config.web import Address, PageSettings
from smartshoe.hall.floor import Floor
from smartshoe.hall.messages import parse
from smartshoe.hall.page import HallPage
from smartshoe.hall.records import HallRecords
from smartshoe.hall.subscriber import HallOutputs, Subscriber
from smartshoe.outputs.mqtt.broker import Broker
from smartshoe.web import actions
from smartshoe.web.keys import ProgramKeys
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.server import Server
from smartshoe.web.site import open_site
from tests.black_box.tables import BoxedTable
from tests.outputs.mqtt.network import released_payloads
from tests.web.served import COUPS, CROUPIER, fetch

TEXT = (Path(__file__).parents[2] / "docs/reference/openapi.yaml").read_text()
SPEC = json.loads(json.dumps(yaml.load(TEXT, yaml.CSafeLoader)))
ROLES = ["reader", "croupier", "supervisor"]
BODIES = {
    "/api/unlock": {"pin": CROUPIER},
    "/api/act": {"action": "no-bet"},
    "ruling": {"text": "It stands."},
}


def operations(*tags):
    return {
        (method.upper(), path): operation
        for path, item in SPEC["paths"].items()
        for method, operation in item.items()
        if method not in ("parameters", "servers") and {*operation["tags"]} & {*tags}
    }


def served(server):
    """aiohttp adds a HEAD to each GET. The folders of scripts and styles are no routes."""
    return {(how, path) for how, path in server.routes if how != "HEAD" and path not in ("/static", "/hall")}


def faults(schema, value):
    validator = Draft202012Validator(schema | {"components": SPEC["components"]})
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(value)]


def check(operation, answer, status):
    assert answer.status == status, answer.body
    described = operation["responses"].get(str(status)) or operation["responses"][f"{status // 100}XX"]
    if "$ref" in described:
        described = SPEC["components"]["responses"][described["$ref"].rpartition("/")[2]]
    media = described["content"][answer.headers.get_content_type()]
    assert faults(media.get("schema", {}), answer.body) == []


@pytest.fixture
def table(tmp_path):
    """With a keyed card, a correction, a void, a bet, and a shoe that has yet to begin."""
    pins = PinCodes()
    pins.set("croupier", CROUPIER)
    with BoxedTable(tmp_path) as table:
        table.now = datetime.now().timestamp() - 1
        table.play(f"? key:4S 2H 5D 3C bet:1:tie:5 {COUPS['B']} fix:P1:3S {COUPS['T']} void new")
        site = open_site(
            "0",
            table.session,
            PageSettings(),
            pins,
            journal=table.journal,
            frame=lambda: np.zeros((9, 9), "u1"),
        )
        table.server = site.server
        table.keys = {role: ProgramKeys(pins.path).add(role, role) for role in ROLES}
        yield table


def test_it_is_valid_openapi():
    validate(SPEC)


def test_a_table_has_these_routes_and_no_others_and_answers_as_described(table):
    described = operations("table", "pages")
    assert served(table.server) == described.keys()
    del described["GET", "/api/live"]  # its messages are /api/state's
    for (method, path), operation in described.items():
        body = None if method == "GET" else BODIES.get(path) or BODIES.get(path.rpartition("/")[2], {})
        if request := operation.get("requestBody"):
            assert faults(request["content"]["application/json"]["schema"], body) == []
        url, role = path.format(shoe=1, coup=1, entry=2), operation.get("x-role")
        check(operation, fetch(table.server.address, url, body, table.keys.get(role)), 200)
        assert ({"bearer": []} in operation.get("security", [])) == (bool(role) or path == "/api/events")
        if role:
            check(operation, fetch(table.server.address, url, body), 401)
            check(
                operation,
                fetch(table.server.address, url, body, table.keys[ROLES[ROLES.index(role) - 1]]),
                403,
            )


def test_the_limits_of_queries_are_as_described(table):
    tried = 0
    for (_, path), operation in operations("table", "pages").items():
        for parameter in operation.get("parameters", []):
            for bound, past in (("minimum", -1), ("maximum", 1)):
                if (value := parameter["schema"].get(bound)) is not None:
                    for given, status in ((value, 200), (value + past, 400)):
                        url = f"{path}?{parameter['name']}={given}"
                        check(
                            operation,
                            fetch(table.server.address, url, token=table.keys["supervisor"]),
                            status,
                        )
                        tried += 1
    assert tried == 16


def test_every_action_and_field_is_described():
    fields = SPEC["components"]["schemas"]["Action"]["properties"]
    assert sorted(fields["action"]["enum"]) == sorted(actions._ACTIONS)
    assert fields.keys() == {"seen", *actions._Request.model_fields}


def test_the_hall_has_these_routes_and_no_others_and_answers_as_described():
    with ExitStack() as stack:
        server, records = stack.enter_context(Server(Address(port=0))), stack.enter_context(HallRecords())
        floor, page = Floor(records), HallPage(server)
        for topic, body in released_payloads():
            floor.take(parse(topic, body.encode()), 0)
        floor.save()
        stopped, outputs = threading.Event(), HallOutputs(page.show, lambda _: None)
        stopped.set()
        Subscriber(Broker("127.0.0.1:1", BrokerSettings(), "hall"), records, outputs).run(stopped)
        server.start()
        described = operations("hall")
        assert served(server) == described.keys()
        for url, status in (
            ("/", 200),
            ("/api/hall", 200),
            ("/api/roads?table=table-7", 200),
            ("/api/roads", 404),
        ):
            check(described["GET", url.partition("?")[0]], fetch(server.address, url), status)
        (tile,) = fetch(server.address, "/api/hall").body["tables"]
    assert tile.keys() == SPEC["components"]["schemas"]["Tile"]["properties"].keys()
