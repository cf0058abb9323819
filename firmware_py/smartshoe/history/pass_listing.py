"""The supervisor's listing of doubted passes, made by a process of its own.

A week of them takes seconds of Python, for which a table's camera thread could not spare the interpreter.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from smartshoe.errors import InputError
from smartshoe.history.pass_rates import described, rates
from smartshoe.history.passes import PassRecords
from smartshoe.history.times import Span
from smartshoe_hardware.child import start_child

MOST_LISTED = 200


def list_since(journal: Path, since: float) -> dict[str, Any]:
    """The newest passes, how many more there are, and the rates of all."""
    child = start_child(serve, journal, since, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    printed, complaint = child.communicate()
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args, printed, complaint)
    answer: dict[str, Any] = json.loads(printed)
    if "error" in answer:
        raise InputError(answer["error"])
    return answer


def serve() -> None:
    span = Span(float(sys.argv[2]))
    try:
        with PassRecords(Path(sys.argv[1])) as records:
            doubted = list(records.doubted(span))
            passes = [described(records, found) for found in reversed(doubted[-MOST_LISTED:])]
            figures = rates(records, doubted, records.counted(span))
        print(json.dumps({"passes": passes, "more": len(doubted) - len(passes), **figures}))
    except InputError as error:
        print(json.dumps({"error": str(error)}))
