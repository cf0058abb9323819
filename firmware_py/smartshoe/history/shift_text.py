"""A shift's report in words, as its page and the terminal both give it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, cast

from smartshoe.game.amounts import spoken
from smartshoe.history import words
from smartshoe.history.columns import aligned
from smartshoe.history.shift import HOUR, Shift, reason_title
from smartshoe.table.events import Event, number_of, shoe_of

UNNAMED = "(not named)"
WINNERS = ("banker", "player", "tie")
BAR_LETTERS = 30
MOST_HOURS = 48  # then the bars are days
_DEALER_COLUMNS = {
    "Coups": "coups", "Unread": "unread", "Errors": "errors", "Corrections": "corrections",
    "Voided": "voided", "Overrides": "overrides",
}  # fmt: skip

ShiftFigures = Mapping[str, Any]


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60:02} min"
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"


def _stopwatch(seconds: int) -> str:
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def share(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def pace(row: ShiftFigures) -> str:
    return "-" if row["coups_an_hour"] is None else f"{row['coups_an_hour']:.1f}"


def heading(report: ShiftFigures) -> str:
    began, ended = (words.local(report[end]) for end in ("began", "ended"))
    day = "" if began.date() == ended.date() else f"{ended:%Y-%m-%d} "
    dealer = "" if report["dealer"] is None else f", dealer {report['dealer'] or UNNAMED}"
    return f"{began:%Y-%m-%d %H:%M} to {day}{ended:%H:%M}{dealer}"


def dealer_table(report: ShiftFigures, rows: Sequence[ShiftFigures]) -> list[list[str]]:
    money = "win" in report["total"]
    table = [["Dealer", "Time", "An hour", *_DEALER_COLUMNS, "Stopped", *["Win"] * money]]
    for row in rows:
        if not (
            row["name"] or row["stops"] or row.get("bets") or any(map(row.get, _DEALER_COLUMNS.values()))
        ):
            continue  # only the wait for the first dealer
        counts = (f"{row[name]:,}" for name in _DEALER_COLUMNS.values())
        times = _stopwatch(row["open_seconds"]), pace(row), *counts, _stopwatch(row["stopped_seconds"])
        table.append([row["name"] or UNNAMED, *times, *([spoken(row["win"])] if money else [])])
    return table


def error_kinds(row: ShiftFigures) -> str:
    return ", ".join(f"{reason_title(kind).lower()} {count}" for kind, count in row["error_kinds"].items())


def overrides(report: ShiftFigures) -> list[str]:
    return [f"{row['name'] or UNNAMED} {row['overrides']}" for row in report["supervisors"]]


def money_table(total: ShiftFigures) -> list[tuple[str, str]]:
    """The win and how it came about, then the commission."""
    names = {
        f"Staked, on {total['bets']:,} bet{'s' * (total['bets'] != 1)}": "staked",
        "Collected": "collected",
        "Paid out": "paid_out",
        "Table's win": "win",
        "Commission deducted": "commission_deducted",
        "Owed at the start": "commission_owed_before",
        "Commission marked": "commission_marked",
        "Commission paid": "commission_paid",
        "Owed at the end": "commission_owed",
    }
    return [
        (title, "not recorded" if total[name] is None else spoken(total[name]))
        for title, name in names.items()
        if total[name] != 0 or name not in ("commission_deducted", "commission_owed_before")
    ]


def cautions(report: ShiftFigures) -> Iterator[str]:
    total = report["total"]
    if report["simulated"]:
        yield "Simulated: these cards came from a virtual shoe."
    if report["still_stopped"]:
        yield f"Play was still stopped at the last entry: {reason_title(report['still_stopped']).lower()}."
    if total.get("by_hand"):
        yield f"Bets settled by hand, which are not in the win: {total['by_hand']}."
    if "owing" in total and None in (total["owing"], total["commission_owed_before"]):
        yield "An earlier release took these bets. It recorded neither the commission paid nor that owed."


def seats_owing(total: ShiftFigures) -> str:
    return ", ".join(
        f"{spoken(Decimal(line['owed']))} by seat {line['seat']}" for line in total["owing"] or ()
    )


def change(row: ShiftFigures) -> str:
    event, stands = cast(Event, row), row.get("stands")
    where = f"shoe {shoe_of(event)}, coup {number_of(event)}"
    told = f"{words.local(event['time']):%m-%d %H:%M} {where}. {words.step(event)}"
    if event["event"] != "void":
        return told
    return f"{told}. It now stands as {words.result(stands)}" if stands else f"{told}. The coup has no result"


def label(since: int, until: int) -> str:
    """Of an hour, or of a day. That goes by its noon, which no change of the clocks can move out of it."""
    return (
        f"{words.local(since):%H:%M}"
        if until - since == HOUR
        else f"{words.local((since + until) / 2):%m-%d}"
    )


def bars(report: ShiftFigures) -> list[dict[str, Any]]:
    """The coups and the win of each hour, or of each day in a long report."""
    if report["ended"] - report["began"] <= MOST_HOURS * HOUR:
        return list(report["hours"])
    days: dict[date, dict[str, Any]] = {}
    for row in report["hours"]:
        time = words.local(row["since"])
        midnight = row["since"] - HOUR * time.hour
        day = days.setdefault(time.date(), {"since": midnight, "until": midnight + 24 * HOUR})
        for name in {"coups", "stopped_seconds", "win", *WINNERS} & row.keys():
            day[name] = day.get(name, 0) + row[name]
    return list(days.values())


def nothing(shift: Shift) -> str:
    others = ", ".join(name or UNNAMED for name in shift.dealers_seen.values())
    hint = f" The dealers then were: {others}." if others and shift.span.dealer is not None else ""
    return f"There was no play {shift.span}.{hint}"


def shift_lines(shift: Shift) -> Iterator[str]:
    """For the terminal."""
    report = shift.as_dict()
    total = report["total"]
    if not shift.hours:
        yield nothing(shift)
        return
    yield f"{report['table']}, {heading(report)}"
    yield from cautions(report)
    rate = "" if total["coups_an_hour"] is None else f", {pace(total)} an hour"
    yield ""
    yield f"Coups    {total['coups']:,} in {duration(total['open_seconds'])}{rate}"
    results = (f"{name.title()} {total[name]:,} ({share(total[name], total['coups'])})" for name in WINNERS)
    yield f"Results  {', '.join(results)}; {total['corrected']} corrected, {total['voided']} voided"
    stopped = total["stopped_seconds"]
    yield f"Stopped  {duration(stopped)}" + f" ({share(stopped, total['open_seconds'])})" * bool(stopped)
    stops = (
        [reason_title(r["name"]), f"x{r['stops']}", duration(r["stopped_seconds"])] for r in report["stops"]
    )
    yield from (" " * 9 + line for line in aligned(list(stops)))
    yield ""
    periods = bars(report)
    most = max((row["coups"] for row in periods), default=0) or 1
    for row in periods:
        bar = "#" * round(BAR_LETTERS * row["coups"] / most)
        stop = f"  stopped {duration(row['stopped_seconds'])}" * bool(row["stopped_seconds"])
        yield f"{label(row['since'], row['until'])}  {bar:<{BAR_LETTERS}} {row['coups']:>5,}{stop}"
    yield ""
    yield from aligned(dealer_table(report, report["dealers"]))
    yield from (
        f"Errors of {r['name'] or UNNAMED}: {error_kinds(r)}" for r in report["dealers"] if r["errors"]
    )
    if report["supervisors"]:
        yield f"Overrides given by: {', '.join(overrides(report))}"
    if shift.has_money:
        yield ""
        yield from aligned(money_table(total))
        if total["owing"]:
            yield f"Owed: {seats_owing(total)}"
    if report["changes"]:
        yield ""
        yield from map(change, report["changes"])
