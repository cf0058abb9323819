"""Kill `smartshoe run` at random moments: nothing shown may be lost, and nothing doubled.

    python benchmarks/journal_kills.py FOLDER [--kills 1000] [--seed 0]

Each run is the real command in table mode, forked once its modules are loaded, and ended by SIGKILL. The next
run goes on from the first word that the journal lacks. After every kill:

- the journal verifies;
- every numbered event that was ever printed is in it, unchanged, and no number was printed twice;
- its play is the start of what the same words give with no journal and no kill, and in the end all of it.
"""

import argparse
import gc
import json
import os
import random
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing
from importlib import import_module
from pathlib import Path

from smartshoe import cli
from smartshoe.game.cards import DECK
from smartshoe.game.coup import Coup
from smartshoe.journal.records import JournalRecords
from smartshoe.journal.verify import verify
from smartshoe.table.events import Event


def script(chance: random.Random) -> list[str]:
    """Two short shoes, with bets, unread cards, corrections and voids."""
    words: list[str] = []
    for _ in range(2):
        cards = iter(chance.sample(DECK * 8, 416))
        shown = next(cards)
        words += [str(shown), *(str(next(cards)) for _ in range(shown.value or 10))]
        for _ in range(10):
            dealt = [str(card) for card in Coup.deal(cards).cards]
            words += chance.choice(
                [
                    [*dealt, "show"],
                    [*dealt, "show"],
                    ["bet:3:banco:175", *dealt, "show"],
                    ["?", f"key:{dealt[0]}", *dealt[1:], "show"],
                    [*dealt, "show", "undo", "show"],
                    [*dealt, "show", f"fix:P1:{dealt[0][0]}S"],
                    [*dealt[:3], "void"],
                ]
            )
        words.append("new")
    return words


def run(
    folder: Path, words: list[str], journal: Path | None, kill: tuple[int, float] | None
) -> tuple[list[Event], bool]:
    """Return what was printed and whether it was killed. `kill` is a count of lines, then a delay."""
    cards = folder / "cards.txt"
    cards.write_text(" ".join(words))
    read, write = os.pipe()
    sys.stdout.flush()
    child = os.fork()
    if not child:
        os.dup2(write, sys.stdout.fileno())
        options = ["--journal", str(journal)] if journal else []
        sys.argv = ["smartshoe", "run", "--cards", str(cards), "--mode", "table", "--json", *options]
        _be_the_command()
    os.close(write)
    with os.fdopen(read, "rb") as output:
        lines = []
        if kill:
            lines = [output.readline() for _ in range(kill[0])]
            time.sleep(kill[1])
            os.kill(child, signal.SIGKILL)
        lines += output.readlines()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    _require(status in (0, -signal.SIGKILL), f"the command ended with status {status}")
    return [json.loads(line) for line in lines if line.endswith(b"\n")], status != 0


def _be_the_command() -> None:
    status = 1
    try:
        cli.main()
    except SystemExit as leaving:
        status = int(leaving.code or 0)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(status)


def _require(true: bool, failure: str) -> None:
    if not true:
        raise SystemExit(f"FAILED: {failure}")


def _play(events: list[Event]) -> list[dict[str, object]]:
    """Without what a restart adds or renumbers."""
    renumbered = ("seq", "time", "entry", "entries", "round")
    return [
        {name: value for name, value in event.items() if name not in renumbered}
        for event in events
        if event["event"] not in ("start", "alert")
    ]


def _stored(journal: Path) -> tuple[list[Event], int]:
    """The journal's events, and how many words it holds."""
    if not journal.exists():
        return [], 0
    finding = verify(journal).finding
    _require(finding is None, f"verify: {finding and finding.text}")
    # Read-only, so that recovering the log is left to the next run.
    mode = "ro" if Path(f"{journal}-wal").exists() else "rw"
    with (
        JournalRecords(journal) as records,
        closing(sqlite3.connect(f"file:{journal}?mode={mode}", uri=True)) as db,
    ):
        query = "SELECT count(*) FROM entries WHERE json_extract(input, '$.input') != 'Start'"
        return records.events_after(0, -1), db.execute(query).fetchone()[0]


def one_journal(folder: Path, chance: random.Random, tally: Counter[str], kills: int) -> None:
    words, journal = script(chance), folder / f"{tally['journals']}.sqlite"
    expected = _play(run(folder, words, None, None)[0])
    began = time.perf_counter()
    run(folder, [], folder / "timing.sqlite", None)
    starting = time.perf_counter() - began
    shown: list[Event] = []
    done, killed = 0, True
    while killed:
        in_start = chance.random() < 0.3
        moment = (
            (0, chance.uniform(0, starting))
            if in_start
            else (chance.randint(1, 20), chance.uniform(0, 0.004))
        )
        printed, killed = run(folder, words[done:], journal, moment if tally["kills"] < kills else None)
        shown += printed
        stored, done = _stored(journal)
        by_seq = {event["seq"]: event for event in stored}
        _require(all(by_seq.get(event["seq"]) == event for event in shown), "an event that was shown is lost")
        _require(len({event["seq"] for event in shown}) == len(shown), "an event was shown twice")
        play = _play(stored)
        _require(
            play == (expected[: len(play)] if killed else expected), "the play differs from an unbroken run"
        )
        tally["kills"] += killed
        tally["kills before the first line"] += killed and not printed
        tally["kills with events stored but not yet shown"] += bool(printed) and printed[-1] != stored[-1]
    tally["journals"] += 1
    tally["events shown"] += len(shown)
    tally["results"] += sum(event["event"] == "coup" for event in expected)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for module in ("smartshoe.cli.run", "smartshoe.runtime.run"):
        import_module(module)
    gc.freeze()
    chance, tally = random.Random(options.seed), Counter[str]()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        os.environ["XDG_CONFIG_HOME"] = folder  # the default house rules, whatever this machine's are
        while tally["kills"] < options.kills:
            one_journal(Path(folder), chance, tally, options.kills)
    print(json.dumps(tally))


if __name__ == "__main__":
    main()
