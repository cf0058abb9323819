import json
import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartshoe.errors import InputError
from smartshoe.hall import floor as floors
from smartshoe.hall import records as keeping
from smartshoe.hall.floor import Floor
from smartshoe.hall.messages import Malformed, parse
from smartshoe.hall.records import HallRecords
from smartshoe.hall.terminal import HallTerminal
from smartshoe.hall.tiles import NOTICE_SECONDS
from smartshoe.outputs.mqtt.ledger import KEPT
from tests.outputs.mqtt.network import released_payloads


class Hall:
    def __init__(self, records):
        self.records, self.floor, self.now = records, Floor(records), 0

    def hear(self, leaf, table="t", stream="a", **fields):
        body = json.dumps({"version": 1, "table": table, "stream": stream} | fields).encode()
        return self.floor.take(parse(f"smartshoe/{table}/{leaf}", body), self.now)

    def event(self, seq, event, **fields):
        return self.hear("events", seq=seq, event=event, **fields)

    def coup(self, seq, number, winner="banker", shoe=1, **fields):
        return self.event(seq, "coup", shoe=shoe, number=number, winner=winner, **fields)

    def status(self, seq, marks, **fields):
        results = [{"shoe": 1, "first": 1, "marks": marks}]
        return self.hear("status", **{"online": True, "seq": seq, "shoe": 1, "results": results} | fields)

    def restart(self):
        self.floor.save()
        self.floor = Floor(self.records)

    def tiles(self):
        self.floor.redraw(self.now)
        return self.floor.tiles()

    def shows(self, *names):
        return tuple(self.tiles()[0][name] for name in names)


@pytest.fixture
def hall():
    with HallRecords() as records:
        yield Hall(records)


def test_a_void_withdraws_a_coup_and_a_later_one_replaces_it(hall):
    hall.coup(1, 1)
    hall.coup(2, 2, "player", player_pair=True)
    hall.event(3, "void", shoe=1, number=2)
    assert hall.shows("results", "coups") == ("B", 1)
    assert not hall.coup(2, 2, "player")
    hall.coup(4, 2, "tie")
    assert not hall.event(3, "void", shoe=1, number=2)
    assert hall.shows("results", "coups") == ("B T", 2)


def test_a_shoe_event_is_no_reset(hall):
    hall.coup(1, 1)
    hall.event(2, "shoe", shoe=1)
    assert hall.shows("results") == ("B",)
    hall.event(3, "shoe", shoe=2)
    assert hall.shows("results", "shoe") == ("", 2)
    hall.event(4, "shoe", shoe=1)
    assert hall.shows("results", "shoe", "coups") == ("B", 1, 1)


def test_numbers_that_restart_in_a_new_stream_are_no_repeats_and_an_old_stream_may_return(hall):
    hall.coup(1, 1)
    hall.coup(1, 1, "player", stream="b")
    assert not hall.coup(1, 1)
    assert not hall.hear("status", online=False)  # the first run's last will, late
    assert hall.shows("results", "coups", "state") == ("P", 2, "playing")
    hall.event(2, "start")
    hall.coup(3, 2, "tie")
    assert hall.shows("results", "coups", "state") == ("B T", 3, "playing")


def test_forgotten_streams_still_count(hall, monkeypatch):
    monkeypatch.setattr(keeping, "STREAMS_KEPT", 2)
    for hall.now in range(7):
        hall.coup(1, 1, stream=str(hall.now))
    hall.restart()
    assert hall.shows("coups") == (7,)
    assert hall.records.stream("t", "0") is None


def test_a_status_makes_good_what_was_lost_but_a_stale_one_changes_nothing(hall):
    hall.coup(1, 1)
    hall.coup(2, 2)
    hall.hear("status", online=True, seq=9, shoe=1, results=[{"shoe": 1, "first": 1, "marks": "B - Pp T"}])
    hall.hear("status", online=True, seq=2, shoe=1, results=[{"shoe": 1, "first": 1, "marks": "B B"}])
    assert hall.shows("results", "coups", "missed") == ("B Pp T", 3, 7)


def test_a_journal_restored_from_a_backup_is_heard_again(hall):
    """The first release's went back within its stream."""
    hall.event(1, "start", time=10)
    for number in (1, 2, 3):
        hall.coup(1 + number, number, time=20)
    hall.status(4, "B B B", time=21)
    assert not hall.event(1, "start", time=10)
    hall.event(3, "start", time=30)
    assert hall.coup(4, 2, "tie", time=40)
    assert not hall.coup(4, 3, time=20)
    hall.status(4, "B T", time=41)
    assert not hall.status(4, "B B B", time=21)
    assert hall.shows("coups", "results", "exact", "behind") == (4, "B T", True, {"head": None, "events": 2})


def test_an_image_of_a_card_is_known_by_its_head_though_its_clock_is_behind(hall):
    hall.status(50, "B B B", time=100, run="first", coups=3, head=f"30:{'a' * 64}")
    hall.status(20, "B", time=10, run="second", coups=1, head=f"12:{'b' * 64}")
    hall.status(30, "B P", time=20, run="second", coups=2, head=f"17:{'c' * 64}")
    assert not hall.hear("status", online=False, run="first")
    assert hall.shows("coups", "exact", "state") == (4, False, "warning")
    assert hall.shows("behind") == ({"head": f"30:{'a' * 64}", "events": 30},)
    hall.now += NOTICE_SECONDS
    hall.status(30, "B P", time=35, run="second", coups=2, head=f"17:{'c' * 64}")
    assert hall.shows("state") == ("playing",)


def test_a_journal_that_is_replaced_by_a_new_one_is_behind(hall):
    hall.status(50, "B B", run="first", coups=2, head=f"30:{'a' * 64}", online=False, closed=True)
    hall.status(9, "P", stream="b", run="second", coups=1, head=f"5:{'b' * 64}")
    assert hall.shows("coups", "exact", "behind") == (3, True, {"head": f"30:{'a' * 64}", "events": 50})


def test_copies_within_one_stream_count_what_each_dealt(hall):
    hall.coup(1, 1, time=10)
    hall.coup(2, 2, time=20)
    assert not hall.coup(1, 1, table="u", time=10)
    hall.event(2, "start", table="u", time=30)
    for seq in (3, 4):
        hall.coup(seq, seq - 1, table="u", time=30 + seq)
        hall.coup(seq, seq, time=30 + seq)
    hall.status(4, "B B B", table="u", time=40)
    assert [(tile["table"], tile["coups"], tile["state"]) for tile in hall.tiles()] == [
        ("u", 2, "warning"),
        ("t", 4, "playing"),
    ]


@pytest.mark.parametrize(("first", "counted", "exact"), [(1, 4, True), (7, 5, False)])
def test_a_loss_that_a_first_releases_status_does_not_span_is_told(hall, first, counted, exact):
    hall.coup(1, 1)
    hall.hear("status", online=True, seq=99, results=[{"shoe": 1, "first": first, "marks": "B B B B"}])
    hall.restart()
    assert hall.shows("coups", "exact") == (counted, exact)


def test_a_wait_is_the_tables_own_and_outlasts_the_hall(hall):
    hall.now = 1000
    hall.status(5, "B", alerts=[{"kind": "overdraw"}], waited=300)
    hall.status(5, "B", table="u", stream="b", time=7)
    hall.hear("status", "u", "b", online=False)
    hall.restart()
    hall.now = 2000
    hall.status(5, "B", table="u", stream="b", time=7)  # retained by a broker that never saved the last will
    assert [(tile["state"], tile["since"]) for tile in hall.tiles()] == [("stopped", 700), ("offline", 1000)]


@settings(max_examples=25)
@given(st.randoms(use_true_random=True), st.booleans())
def test_every_coup_counts_once_through_repeats_losses_and_restarts(chance, one_endless_shoe):
    truth, log, shoe, number = {}, [], 1, 0
    for seq in range(1, 2 * KEPT):
        if number and chance.random() < 0.1:
            truth[shoe, number] = "-"
            log.append({"seq": seq, "event": "void", "shoe": shoe, "number": number})
        else:
            if truth.get((shoe, number)) != "-" or chance.random() < 0.5:
                shoe, number = (shoe + 1, 1) if number == 80 and not one_endless_shoe else (shoe, number + 1)
            winner = chance.choice(["player", "banker", "tie"])
            truth[shoe, number] = winner[0].upper()
            log.append({"seq": seq, "event": "coup", "shoe": shoe, "number": number, "winner": winner})
        if seq % 50 == 0 or seq == 2 * KEPT - 1:
            rows = [{"shoe": s, "first": n, "marks": truth[s, n]} for s, n in sorted(truth)[-KEPT:]]
            log.append({"seq": seq, "online": True, "shoe": shoe, "results": rows})
    with HallRecords() as records:
        hall, at = Hall(records), 0
        while at < len(log):
            if "online" in log[at]:
                hall.hear("status", **log[at])
            elif chance.random() > 0.2:
                hall.hear("events", **log[at])
            at += 1
            if chance.random() < 0.01:
                hall.restart()
                at = max(0, at - chance.randrange(60))
        assert hall.shows("coups") == (sum(mark != "-" for mark in truth.values()),)


def test_those_that_need_someone_come_first(hall):
    for name in ("t-10", "t-2", "closed", "lost", "warned", "waits less", "waits more"):
        hall.hear("status", name, online=True, seq=0)
    hall.hear("status", "closed", online=False, closed=True, seq=0)
    hall.hear("status", "lost", online=False)
    hall.event(1, "alert", table="warned", kind="display", stops=False)
    for hall.now, name in enumerate(("waits more", "waits less")):
        hall.event(1, "alert", table=name, kind="overdraw", stops=True)
        hall.tiles()
    order = ["waits more", "waits less", "lost", "warned", "t-2", "t-10", "closed"]
    assert [tile["table"] for tile in hall.tiles()] == order
    hall.event(2, "cleared", table="waits more", kind="overdraw")
    assert hall.shows("table") == ("waits less",)


def test_a_silent_table_goes_offline_unless_the_hall_was_deaf(hall):
    hall.coup(1, 1)
    hall.floor.excuse_silence(100)
    hall.floor.notice_silence(140)
    assert hall.shows("state") == ("playing",)
    hall.floor.notice_silence(150)
    assert hall.shows("state") == ("offline",)


def test_pace_leaves_breaks_out_and_unsure_cards_raise_a_warning(hall):
    for number, time in enumerate((1000, 1030, 1060, 5000, 5030), 1):
        hall.coup(number, number, time=time)
    for card in range(100):
        hall.event(10 + 3 * card, "draw")
        if card % 20 == 0:
            hall.event(11 + 3 * card, "alert", kind="unreadable")
            hall.event(12 + 3 * card, "cleared", kind="unreadable")
    assert hall.shows("pace", "unsure", "cards", "state") == (120, 5, 100, "warning")


def test_two_shoes_with_one_name_are_both_counted_and_pointed_out(hall):
    for number in (1, 2):
        for stream in "ab":
            hall.coup(number, number, stream=stream)
    assert hall.shows("coups") == (4,)
    assert hall.tiles()[0]["alerts"][0]["kind"] == "same-name"
    hall.event(3, "start", table="u", stream="b")
    hall.status(2, "B B")
    shown = [(tile["table"], tile["coups"], tile["state"], tile["exact"]) for tile in hall.tiles()]
    assert shown == [("t", 2, "playing", True), ("u", 2, "playing", True)]


def test_the_hall_has_room_for_only_so_many_tables(hall, monkeypatch):
    monkeypatch.setattr(floors, "MOST_TABLES", 1)
    hall.coup(1, 1)
    with pytest.raises(Malformed, match="tables already"):
        hall.coup(1, 1, table="u")
    hall.floor.take(parse("smartshoe/t/status", b""), 0)
    hall.coup(1, 1, table="u")
    hall.restart()
    assert [tile["table"] for tile in hall.tiles()] == ["u"]


GOOD = {"version": 1, "table": "t", "seq": 1, "event": "coup", "shoe": 1, "number": 1, "winner": "tie"}


@pytest.mark.parametrize(
    ("payload", "why"),
    [
        (b"", "not a JSON object"),
        (b"\xff\xfe", "not a JSON object"),
        (b"[1]", "not a JSON object"),
        (b"[" * 30_000, "not a JSON object"),
        (GOOD | {"time": float("nan")}, "not a JSON object"),
        (GOOD | {"x": "\ud800"}, "not a JSON object"),
        (GOOD | {"x": "x" * 40_000}, "over 32,768 bytes"),
        (GOOD | {"x": [[[[[[[[1]]]]]]]]}, "nested over 8"),
        (GOOD | {"version": 2}, "newer"),
        (GOOD | {"version": True}, "no version"),
        (GOOD | {"table": "u"}, "another table"),
        (GOOD | {"seq": 10**30}, "its seq"),
        (GOOD | {"number": "1"}, "its number"),
        (GOOD | {"winner": "house"}, "its winner"),
        (GOOD | {"event": ["coup"]}, "its event"),
    ],
    ids=range(15),
)
def test_malformed_messages_are_refused(payload, why):
    with pytest.raises(Malformed, match=why):
        parse("smartshoe/t/events", payload if isinstance(payload, bytes) else json.dumps(payload).encode())


def test_a_status_whose_coups_could_not_be_stored_is_refused(hall):
    row = {"shoe": 1, "first": 2**53 - 1, "marks": "P " * 400}
    with pytest.raises(Malformed, match="its results"):
        hall.hear("status", online=True, seq=1, results=[row])
    hall.hear("status", online=True, seq=1, results=[row | {"first": 2**53 - 400}])
    hall.restart()
    assert hall.shows("coups") == (400,)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.just("B -"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["shoe", "kind"]), inner),
    max_leaves=3,
)
FIELDS = "seq time shoe number stream online results alerts training kind trainee name later".split()  # noqa: SIM905
FIELDS += ["coups", "head", "streams", "run", "waited"]
KINDS = ["coup", "void", "shoe", "start", "alert", "training", "dealer", "a later release's"]


@given(st.lists(st.tuples(st.sampled_from(KINDS), st.sampled_from(FIELDS), ANYTHING), max_size=6))
def test_whatever_is_taken_can_be_shown_saved_and_read_back(changes):
    with HallRecords() as records:
        hall = Hall(records)
        for seq, (kind, field, value) in enumerate(changes, 1):
            fields = GOOD | {
                "seq": seq,
                "event": kind,
                "online": True,
                "kind": "k",
                "trainee": "",
                field: value,
            }
            for leaf in ("events", "status"):
                try:
                    hall.hear(leaf, **fields)
                except Malformed:
                    continue
        counts = [tile["coups"] for tile in json.loads(json.dumps(hall.tiles(), allow_nan=False))]
        hall.restart()
        assert [tile["coups"] for tile in hall.tiles()] == counts


def test_the_terminal_gets_no_control_codes(hall, capsys):
    hall.event(1, "alert", kind="k", title="\x1b[2Jhello")
    terminal = HallTerminal(count(step=10).__next__)
    terminal({"event": "table", **hall.tiles()[0]})
    terminal.tick()
    assert capsys.readouterr().out.endswith(" t: stopped, \ufffd[2Jhello\n")


def test_the_terminal_tells_only_of_trouble_that_lasts_and_only_once(capsys):
    now = 0
    terminal = HallTerminal(lambda: now)
    heard = ["a playing", "b stopped", "b playing", "c offline", "d closed", "c offline"]
    for table, state in map(str.split, heard + heard[3:] * 2):
        terminal({"event": "table", "table": table, "state": state, "online": True, "alerts": []})
        terminal.tick()
        now += 1
    assert [line[9:] for line in capsys.readouterr().out.splitlines()] == ["c: offline"]


def test_version_1_records_open(tmp_path):
    with HallRecords(
        Path(shutil.copy(Path(__file__).with_name("hall-version-1.sqlite"), tmp_path))
    ) as records:
        hall = Hall(records)
        assert hall.shows("table", "results", "coups") == ("table-1", "Bp T", 3)
        assert not hall.coup(4, 3, table="table-1", stream="b")


def test_a_table_that_version_1_counted_under_two_names_is_counted_once(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("hall-version-1.sqlite"), tmp_path))
    with HallRecords(path) as records:
        ((stream, closed, heard),) = records.tables()
        records.save(stream.model_copy(update={"table": "renamed", "seq": stream.seq + 1}), closed, heard + 1)
        assert sum(tile["coups"] for tile in Hall(records).tiles()) == 3


@pytest.mark.parametrize("leaves", [("events",), ("status",), ("events", "status")])
def test_version_1_payloads_are_understood(hall, leaves):
    for topic, body in released_payloads():
        if topic.endswith(leaves):
            hall.floor.take(parse(topic, body.encode()), hall.now)
    assert hall.shows("table", "results") == ("table-7", "Pp B P T")


def test_records_that_are_in_use_newer_or_foreign_are_refused_and_left_alone(tmp_path):
    path = tmp_path / "hall.sqlite"
    with HallRecords(path), pytest.raises(InputError, match="another hall"):
        HallRecords(path)
    for change, why in (
        ("user_version = 2", "newer"),
        ("application_id = 1", "not a hall's"),
        ("", "damaged"),
    ):
        if change:
            with closing(sqlite3.connect(path)) as db:
                db.execute(f"PRAGMA {change}")
        else:
            path.write_text("some notes\n" * 100)
        before = path.read_bytes()
        with pytest.raises(InputError, match=why):
            HallRecords(path)
        assert path.read_bytes() == before
