"""`/api/events`, programs' keys, and the example that uses both."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import pytest

from smartshoe.config.web import PageSettings
from smartshoe.demo.mosquitto import free_port
from smartshoe.errors import InputError
from smartshoe.journal.store import Journal
from smartshoe.runtime.session import open_table
from smartshoe.table.house import Rules
from smartshoe.web import event_pages, push
from smartshoe.web.keys import ProgramKeys
from smartshoe.web.pin_codes import PinCodes
from smartshoe.web.site import open_site
from tests.outputs.mqtt.network import PATIENCE, until
from tests.web.served import COUPS, TABLE, Served

EXAMPLE = Path(__file__).parents[2] / "examples/follow_events.py"


@contextmanager
def running(path=None, rules=None, port=0, **sources):
    with (
        Journal.open(path) if path else nullcontext() as journal,
        open_table(rules or Rules(), journal) as session,
    ):
        pins = PinCodes()
        site = open_site(str(port), session, PageSettings(), pins, journal=journal, **sources)
        table = Served(session, site, pins)
        until(lambda: table.fetch("/api/events").body["next"])
        yield table


def new_key(name="pit", role="reader"):
    return ProgramKeys(PinCodes().path).add(name, role)


def waiting(table, count):
    until(lambda: sum(len(lane.waiters) for lane in table.site._events._lanes.values()) == count)


@pytest.mark.parametrize("journal", ["journal", None])
def test_pages_give_each_event_once_and_in_order(tmp_path, journal):
    key = new_key()
    with running(journal and tmp_path / journal) as table:
        table.deal(" ".join(COUPS.values()))
        page, events = {"stream": "", "next": 0}, []
        while sum(event["event"] == "coup" for event in events) < 3 or page["more"]:
            query = f"stream={page['stream']}&after={page['next']}&limit=7&wait=30"
            page = table.fetch(f"/api/events?{query}", token=key).body
            assert (len(page["events"]) <= 7, page["rewound"], page["skipped"]) == (True, False, 0)
            events += page["events"]
    assert [event["seq"] for event in events] == list(range(1, page["next"] + 1))
    assert [event["winner"] for event in events if event["event"] == "coup"] == ["player", "banker", "tie"]
    assert {event["stream"] for event in events} == {page["stream"]}


def test_with_no_key_there_is_no_stake_no_name_and_no_hidden_card(tmp_path):
    boss = new_key("Zelda", "supervisor")
    with running(tmp_path / "journal", TABLE) as table:
        for amount in ("17531", "-17531"):
            table.fetch("/api/act", {"action": "bet", "seat": 3, "bet": "tie", "amount": amount}, boss)
        table.deal(f"{COUPS['B']} show")
        assert table.fetch("/api/act", {"action": "void", "last": True}, boss).status == 200
        table.deal("9S 8H")
        public, keyed = (table.fetch("/api/events", token=token).body for token in (None, boss))
    assert (public["filtered"], keyed["filtered"], public["next"]) == (True, False, keyed["next"])
    assert {"coup", "void"} <= {event["event"] for event in public["events"]}
    words = ('"17531"', "Zelda", '"9S"', '"8H"')
    assert [word in json.dumps(public) for word in words] == [False] * 4
    assert [word in json.dumps(keyed) for word in words] == [True, True, False, False]
    void = next(event for event in keyed["events"] if event["event"] == "void")
    assert (void["via"], void["by"]) == ("api", "Zelda")


def test_waiters_are_limited_woken_by_a_card_and_let_go_at_shutdown(monkeypatch):
    monkeypatch.setattr(event_pages, "MOST_WAITERS", 2)
    monkeypatch.setattr(push, "BEAT_SECONDS", 1000)  # so that only being woken ends a wait
    key = new_key()
    with ThreadPoolExecutor(4) as pool, running() as table:
        wait = f"/api/events?wait=60&after={table.fetch('/api/events').body['next']}"
        waits = [pool.submit(table.fetch, wait) for _ in range(2)]
        waiting(table, 2)
        assert (table.fetch(wait).status, table.fetch("/api/events").status) == (429, 200)
        waits.append(pool.submit(table.fetch, wait, token=key))
        waiting(table, 3)
        table.deal("9S")
        pages = [each.result(30).body for each in waits]
        assert [page["events"][0]["event"] for page in pages] == ["draw"] * 3
        pool.submit(table.fetch, f"/api/events?wait=60&after={pages[0]['next']}")
        waiting(table, 1)
        table.site._events.close()
        waiting(table, 0)


def test_a_table_with_no_journal_says_what_it_dropped_and_that_it_restarted(monkeypatch):
    monkeypatch.setattr(event_pages, "KEPT_IN_MEMORY", 5)
    key = new_key()
    with running() as table:
        table.deal(COUPS["P"])
        page = until(
            lambda: (p := table.fetch("/api/events", token=key).body)["events"][-1].get("winner") and p
        )
    assert (len(page["events"]), page["skipped"]) == (5, page["next"] - 5)
    with running() as table:
        again = table.fetch(f"/api/events?stream={page['stream']}&after=1").body
        assert (again["rewound"], again["events"][0]["seq"]) == (True, 1)
        assert again["stream"] != page["stream"]
        assert table.fetch("/api/events?after=999").body["rewound"]
        assert table.fetch(f"/api/events?stream={again['stream']}&after=999").status == 409


@pytest.mark.parametrize("query", ["after=x", "after=1.5", "wait=nan", "afterr=1", "after=" + "9" * 5000])
def test_a_bad_query_is_named(query):
    with running() as table:
        answer = table.fetch(f"/api/events?{query}")
    assert (answer.status, f"`{query.partition('=')[0]}`" in answer.body["error"]) == (400, True)


def test_a_key_is_stored_as_a_hash_and_revoking_it_ends_even_a_wait(smartshoe):
    key = smartshoe("key", "add", "Pit system").stdout.strip()
    assert key.partition(".")[2] not in ProgramKeys(PinCodes().path).path.read_text()
    (listed,) = map(json.loads, smartshoe("key", "list", "--json").stdout.splitlines())
    assert listed | {"added": 0} == {"name": "Pit system", "role": "reader", "added": 0}
    with running() as table, ThreadPoolExecutor(1) as pool:
        last = table.fetch("/api/events", token=key).body["next"]
        wait = pool.submit(table.fetch, f"/api/events?after={last}&wait=60", token=key)
        waiting(table, 1)
        assert smartshoe("key", "revoke", "pit system").returncode == 0
        table.deal("9S")
        assert (wait.result().status, table.fetch("/api/events", token=key).status) == (401, 401)


def test_keys_that_cannot_be_made_or_read_are_refused(tmp_path):
    keys = ProgramKeys(tmp_path / "pins.json")
    keys.add("pit", "reader")
    for name, why in (("PIT", "already"), (" ", "printable"), ("a\nb", "printable"), ("x" * 41, "1 to 40")):
        with pytest.raises(InputError, match=why):
            keys.add(name, "supervisor")
    with pytest.raises(InputError, match="no key named"):
        keys.revoke("cage")
    keys.path.write_text(keys.path.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(InputError, match="newer"):
        keys.add("cage", "reader")


def test_the_example_keeps_each_result_through_corrections_restarts_and_restores(tmp_path):
    journal, backup, results = (tmp_path / name for name in ("journal", "backup", "results"))
    port, env = free_port(), os.environ | {"SMARTSHOE_KEY": new_key(), "no_proxy": "127.0.0.1"}

    def follow():
        return subprocess.Popen([sys.executable, EXAMPLE, f"http://127.0.0.1:{port}", results], env=env)

    def play(words, expected):
        with running(journal, port=port) as table, closing(sqlite3.connect(results)) as db:
            table.type(words.format(**COUPS))
            place = table.fetch("/api/events?limit=1000").body
            until(lambda: db.execute("SELECT 1 FROM sqlite_master WHERE name = 'place'").fetchall())
            until(lambda: db.execute("SELECT * FROM place").fetchall() == [(place["stream"], place["next"])])
            winners = db.execute("SELECT winner FROM results ORDER BY rowid").fetchall()
        assert "".join(winner[0].upper() for (winner,) in winners) == expected

    consumer = follow()
    try:
        play("{P} {P} fix:B1:6H {B}", "PTB")
        shutil.copy(journal, backup)
        play("void {T} {B}", "PTTB")
        consumer.kill()
        consumer.wait()
        consumer = follow()
        shutil.copy(backup, journal)
        play("{P}", "PTTBP")  # under a number that the lost journal had used
        shutil.copy(backup, journal)
        play("{B}", "PTTBPB")  # and the coup that was voided does not come back
        ProgramKeys(PinCodes().path).revoke("pit")
        with running(journal, port=port):
            assert consumer.wait(PATIENCE) == 1
    finally:
        consumer.kill()
        consumer.wait()
