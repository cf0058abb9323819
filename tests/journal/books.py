"""Journals written by the real table, for tests to read and to spoil."""

import sqlite3
from contextlib import closing

from smartshoe.inputs import typed
from smartshoe.journal.store import Journal
from smartshoe.runtime.session import open_table
from smartshoe.table.house import HouseSettings, Rules
from smartshoe.table.inputs import Drawn, Sender

BANKER_WINS = "7H 4D 9S 5H"  # 9 over 6
PLAYER_WINS = "KS 2D 8C 3C"  # 8 over 5
SIX_CARDS = "4C KH 9C 2H 8D 3S"  # Banker, 5 over 1


def photo(card):
    return f"picture of {card}".encode()


def deal(path, words, mode="table", **house):
    """Every card gets a stand-in picture that names it."""
    rules = Rules(mode=mode, house=HouseSettings(**{"burn": "none"} | house))
    with Journal.open(path) as journal, open_table(rules, journal) as session:
        for happened in typed.parse([words], "test"):
            picture = photo(happened.card) if isinstance(happened, Drawn) else None
            events = session.submit(happened, Sender("typed", supervisor=True), picture)
            assert "refused" not in [event["event"] for event in events], events
    return path


def edit(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def ask(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def folder_contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}
