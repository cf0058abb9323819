"""Spoil a journal and a school's records: is any answer wrong without a word, or any traceback shown?

    python benchmarks/journal_damage.py FOLDER [--flips 1000] [--cuts 100] [--seed 0]

Each trial flips one bit of a byte that is not zero, or cuts the file short, and runs the real commands. One
that exits with status 0 must print exactly what it printed for the sound file.
"""

import argparse
import io
import json
import os
import random
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from datetime import datetime
from itertools import count
from pathlib import Path

from smartshoe import cli
from smartshoe.game.cards import DECK
from smartshoe.game.coup import Coup
from smartshoe.inputs import typed
from smartshoe.journal.store import Journal
from smartshoe.runtime.session import open_table
from smartshoe.school.marks import Mark
from smartshoe.school.records import SchoolRecords
from smartshoe.school.roll import Trainee
from smartshoe.table.house import Rules
from smartshoe.table.inputs import Drawn, Ruling, Sender

EVENING = datetime(2026, 3, 1, 20).timestamp()
REFUSED = (2, 3)  # bad input, or play stopped by an alert
SPAN = "--since 20:50 --until 21:10"
JOURNAL_COMMANDS = (
    *("verify --json", "history --json", "history --shoe 2 --csv -", "history --shoes --json"),
    *("history --replay --json", "history --shoe 1 --coup 9 --replay", f"history {SPAN} --json"),
    *("history --unread --all --json", f"report {SPAN} --json"),
    "run --mode table --cards /dev/null --json",  # last, as it writes
)
SCHOOL_COMMANDS = ("school list --json", "school export --sittings -o -")


def make_journal(path: Path, coups: int = 30) -> None:
    """Three shoes and a restart, with bets, unread cards, corrections, voids and a ruling."""
    chance, times, rules = random.Random(1), count(EVENING, 12), Rules(mode="table")
    for shoes in (2, 1):
        words = []
        for _ in range(shoes):
            cards = iter(chance.sample(DECK * 8, 416))
            words += ["AS", str(next(cards)), f"dealer:{chance.choice(['Ana', 'Bo'])}"]
            for number in range(coups):
                dealt = [str(card) for card in Coup.deal(cards).cards]
                words += [
                    [*dealt, "show"],
                    ["bet:3:banco:175", *dealt, "show"],
                    ["?", f"key:{dealt[0]}", *dealt[1:], "show"],
                    [*dealt, "show", f"fix:P1:{dealt[0][0]}S"],
                    [*dealt, "show", "void"],
                ][number % 5]
            words.append("new")
        ruling = [Ruling(1, 9, "It stands")] if shoes == 1 else []
        with Journal.open(path) as journal, open_table(rules, journal, wall=times.__next__) as session:
            for happened in (*typed.parse([" ".join(words)], "script"), *ruling):
                picture = chance.randbytes(40) if isinstance(happened, Drawn) else None
                session.submit(happened, Sender("typed", supervisor=True), picture)


def make_school(path: Path) -> None:
    chance = random.Random(1)
    with SchoolRecords(path, wall=count(EVENING, 600).__next__) as records:
        records.enrol([Trainee(name, str(number), "A") for number, name in enumerate(("Ana", "Bo", "Cy"))])
        for name in ("Ana", "Bo", "Ana", "Cy"):
            marks = [Mark("totals", str(n), chance.random() < 0.8, chance.random(), "") for n in range(30)]
            records.keep(records.begin(name, "totals", "exam", 1), 0, marks, finished=True)


def run(words: Sequence[str]) -> tuple[object, bytes]:
    """The exit status, or a traceback, and standard output."""
    sys.argv = ["smartshoe", *words]
    written = io.BytesIO()
    out = io.TextIOWrapper(written, "utf-8", write_through=True)
    status: object = 0
    with redirect_stdout(out), redirect_stderr(io.StringIO()):
        try:
            cli.main()
        except SystemExit as leaving:
            status = leaving.code
        except Exception:
            status = traceback.format_exc(-3)
    return status, written.getvalue()


def spoilt(sound: bytes, flips: int, cuts: int, chance: random.Random) -> Iterator[tuple[str, bytes]]:
    """A third of the flips go to the first bytes of a kilobyte, where a page says what it holds."""
    used = [at for at, byte in enumerate(sound) if byte]
    for trial in range(flips):
        at = (
            chance.choice(used) if trial % 3 else chance.randrange(0, len(sound), 1024) + chance.randrange(16)
        )
        bit = chance.randrange(8)
        yield f"byte {at}, bit {bit}", sound[:at] + bytes([sound[at] ^ 1 << bit]) + sound[at + 1 :]
    for trial in range(cuts):
        length = chance.randrange(1, len(sound) if trial % 2 else min(len(sound), 16_384))
        yield f"cut to {length}", sound[:length]


def sweep(
    path: Path, commands: Sequence[Sequence[str]], flips: int, cuts: int, seed: int
) -> tuple[Counter[str], list[str]]:
    sound = {file: file.read_bytes() for file in path.parent.glob(f"{path.name}*")}

    def answers(data: bytes) -> list[tuple[object, bytes]]:
        for file in set(path.parent.glob(f"{path.name}*")) - set(sound):
            file.unlink()
        for file, contents in (sound | {path: data}).items():
            file.write_bytes(contents)
        return [run(words) for words in commands]

    right, tally, faults = answers(sound[path]), Counter[str](), []
    if any(status != 0 for status, _ in right):
        raise SystemExit(f"FAILED on the sound file: {[status for status, _ in right]}")
    for what, data in spoilt(sound[path], flips, cuts, random.Random(seed)):
        for words, (status, out), (_, expected) in zip(commands, answers(data), right, strict=True):
            if status in REFUSED or (status == 0 and (out == expected or words[0] == "run")):
                tally["refused" if status else "right"] += 1
            else:
                tally["silently wrong" if status == 0 else "tracebacks"] += 1
                faults.append(f"{what}: {' '.join(words)}: {status or 'a different answer'}")
    return tally, faults


def sweep_journal(folder: Path, flips: int, cuts: int, seed: int) -> tuple[Counter[str], list[str]]:
    make_journal(path := folder / "journal.sqlite")
    return sweep(
        path, [[*line.split(), "--journal", str(path)] for line in JOURNAL_COMMANDS], flips, cuts, seed
    )


def sweep_school(folder: Path, flips: int, cuts: int, seed: int) -> tuple[Counter[str], list[str]]:
    make_school(path := folder / "school.db")
    return sweep(
        path, [[*line.split(), "--records", str(path)] for line in SCHOOL_COMMANDS], flips, cuts, seed
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--flips", type=int, default=1000)
    parser.add_argument("--cuts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        os.environ["XDG_CONFIG_HOME"] = folder  # the default house rules, whatever this machine's are
        for one in (sweep_school, sweep_journal):
            tally, faults = one(Path(folder), options.flips, options.cuts, options.seed)
            print(*faults, json.dumps(tally), sep="\n", flush=True)


if __name__ == "__main__":
    main()
