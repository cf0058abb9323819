"""A recording at a table: who it waits for, and what a restart deals."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
from functools import cache

import cv2
import pytest

from smartshoe.config import Config
from smartshoe.errors import InputError
from smartshoe.journal.store import Journal
from smartshoe.runtime.run import run_table
from smartshoe.web.pin_codes import PinCodes
from smartshoe_vision.stream import Stream
from tests.conftest import COMMAND
from tests.table.felt import BANKER_NATURAL, PLAYER_NATURAL, SIX_CARDS, in_drawn_order
from tests.vision.footage import corner, slide, write_video
from tests.vision.media.samples import HEIC
from tests.web.served import fetch

BURN = "AS KD"
COUPS = [BANKER_NATURAL, SIX_CARDS, PLAYER_NATURAL]
PRESSES = "show  show show show  show"
picture = cache(corner)


def stills(folder, *cards):
    """`?` is a card with nothing on it."""
    folder.mkdir(exist_ok=True)
    for number, card in enumerate(" ".join(cards).split(), len(list(folder.iterdir()))):
        cv2.imwrite(str(folder / f"{number}.png"), unreadable() if card == "?" else picture(card))
    return folder


def unreadable():
    return cv2.hconcat([picture("7D"), picture("KC")])


def film(path, *cards):
    return str(write_video(path, [frame.image for frame in slide(" ".join(cards).split(), speed=1)]))


class Ran:
    def __init__(self, status, out, said):
        self.status, self.said = status, said
        self.events = [json.loads(line) for line in out.splitlines()]
        self.coups = [in_drawn_order(event) for event in self.of("coup")]
        self.stops = [event["kind"] for event in self.of("alert") if event["stops"]]

    def of(self, kind):
        return [event for event in self.events if event["event"] == kind]


@pytest.fixture
def run(tmp_path, capsys):
    def run(words=None, again=False, **settings):
        if words is not None:
            (tmp_path / "words.txt").write_text(words)
            settings["cards"] = str(tmp_path / "words.txt")
        status = run_table(Config(journal=tmp_path / "j.db", **settings), json=True, again=again)
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def shoe(tmp_path):
    return stills(tmp_path / "shoe", BURN, *COUPS)


def test_each_press_in_a_cards_file_lets_the_next_cards_come(run, shoe):
    ran = run(PRESSES, stills=shoe, mode="table")
    assert (ran.status, ran.coups, ran.stops) == (0, COUPS, [])


def test_with_nobody_there_it_ends_at_the_first_show_and_goes_on_from_there_later(run, shoe):
    ran = run(stills=shoe, mode="table")
    assert (ran.status, len(ran.of("draw")), ran.of("card"), ran.stops) == (0, 4, [], [])
    assert "waits for show" in ran.said
    assert run(PRESSES, stills=shoe, mode="table").coups == COUPS


def test_an_unanswered_alert_holds_no_cards_to_be_overdrawn_later(run, tmp_path):
    shoe = stills(tmp_path / "shoe", BURN, "7H ? 9S 5H", PLAYER_NATURAL)
    assert run("show", stills=shoe, mode="table").status == 3
    ran = run("show key:4D show", stills=shoe, mode="table")
    assert (ran.status, ran.coups) == (0, [BANKER_NATURAL, PLAYER_NATURAL])


def test_it_waits_for_the_end_of_the_burn_and_for_a_new_shoe(run, tmp_path):
    shoe = stills(tmp_path / "shoe", BURN, BANKER_NATURAL, BURN, PLAYER_NATURAL)
    house = {"show_ends_burn": True, "after_cut": "finish"}
    ran = run("show cut show new show show", stills=shoe, mode="table", house=house)
    assert (ran.coups, ran.stops) == ([BANKER_NATURAL, PLAYER_NATURAL], [])


def test_an_assist_table_with_nobody_there_holds_the_later_cards(run, tmp_path):
    assert run(stills=stills(tmp_path / "shoe", "7H ? 9S 5H", PLAYER_NATURAL)).status == 3
    assert run("key:4D").coups == [BANKER_NATURAL, PLAYER_NATURAL]


def test_words_that_were_taken_do_not_answer_another_card(run, tmp_path):
    shoe = stills(tmp_path / "shoe", "7H ? 9S 5H", "KS ? 8C 3C")
    assert run("key:4D", stills=shoe).coups == [BANKER_NATURAL]
    again = run("key:4D", stills=shoe)
    assert (again.status, again.coups) == (3, [])
    assert run("key:2D", stills=shoe).coups == [PLAYER_NATURAL]


def test_a_folder_is_dealt_once_under_any_name_unless_asked_again(run, tmp_path):
    shoe = stills(tmp_path / "shoe", BANKER_NATURAL)
    assert run(stills=shoe).coups == [BANKER_NATURAL]
    ran = run(stills=shutil.copytree(shoe, tmp_path / "copy"))
    assert (ran.status, ran.of("draw"), "--again" in ran.said) == (0, [], True)
    assert run(stills=stills(shoe, PLAYER_NATURAL)).coups == [PLAYER_NATURAL]
    assert run(stills=shoe, again=True).coups == [BANKER_NATURAL, PLAYER_NATURAL]
    assert run(stills=shoe).coups == []


def test_another_folder_is_dealt_whole_though_it_starts_alike(run, tmp_path):
    first, second = stills(tmp_path / "1", BANKER_NATURAL), stills(tmp_path / "2", "7H 4D 2C 5H")
    dealt = [run(stills=folder).coups for folder in (first, second, first, second)]
    assert dealt == [[BANKER_NATURAL], ["7H 4D 2C 5H"], [], []]


def test_a_video_goes_on_where_it_was_left_and_another_of_its_name_is_new(run, tmp_path, smartshoe):
    video = film(tmp_path / "shoe.avi", BURN, BANKER_NATURAL, PLAYER_NATURAL)
    dealt = [run(words, camera=video, mode="table").coups for words in ("show", "show show", "show show")]
    assert dealt == [[BANKER_NATURAL], [PLAYER_NATURAL], []]
    film(tmp_path / "shoe.avi", SIX_CARDS)
    assert run("show show show", camera=video, mode="table").coups == [SIX_CARDS]
    assert smartshoe("verify", "--journal", "j.db").returncode == 0


def test_a_video_that_is_read_otherwise_now_is_not_joined_at_a_guess(run, tmp_path, monkeypatch):
    video = film(tmp_path / "shoe.avi", BURN, BANKER_NATURAL, PLAYER_NATURAL)
    run(camera=video, mode="table")
    read = Stream.read
    monkeypatch.setattr(Stream, "read", lambda *given: list(read(*given))[1:])
    with pytest.raises(InputError, match="other passes now"):
        run("show show", camera=video, mode="table")


def test_a_run_that_was_killed_loses_and_repeats_no_card(run, shoe, tmp_path):
    command = [COMMAND, "run", "--stills", shoe, "--mode", "table", "--journal", tmp_path / "j.db", "--json"]
    with subprocess.Popen([*command, "--cards", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as table:
        table.stdin.write(b"show show\n")
        table.stdin.flush()
        next(line for line in table.stdout if json.loads(line)["event"] == "hit")
        table.send_signal(signal.SIGKILL)
    assert run("show show show", stills=shoe, mode="table").coups == COUPS[1:]
    with Journal.open(tmp_path / "j.db") as journal:
        assert [(one.dealt, one.words) for one in journal.bookmarks()] == [(16, 3)]


@pytest.mark.parametrize("at_terminal", [False, True])
def test_the_console_can_press_show_whether_or_not_someone_may_type(tmp_path, at_terminal):
    PinCodes().set("croupier", "2468")
    shoe, (_, terminal) = stills(tmp_path / "shoe", BURN, BANKER_NATURAL), pty.openpty()
    command = [COMMAND, "run", "--stills", shoe, "--mode", "table", "--web", "127.0.0.1:0", "--json"]
    stdin = terminal if at_terminal else subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as table:
        try:
            address = "127.0.0.1", int(re.search(r":(\d+)", table.stderr.readline())[1])
            next(line for line in table.stdout if '"banker", "position": 2' in line)
            token = fetch(address, "/api/unlock", {"pin": "2468"}).body["token"]
            assert fetch(address, "/api/act", {"action": "show"}, token).status == 200
            assert Ran(table.wait(60), table.stdout.read(), "").coups == [BANKER_NATURAL]
        finally:
            table.kill()


def test_a_person_at_the_terminal_presses_show_and_may_quit(shoe):
    ours, theirs = pty.openpty()
    os.write(ours, b"show\nshow\nquit\n")
    command = [COMMAND, "run", "--stills", shoe, "--mode", "table", "--json"]
    done = subprocess.run(command, stdin=theirs, capture_output=True, text=True, timeout=120)
    ran = Ran(done.returncode, done.stdout, done.stderr)
    assert (ran.status, ran.coups, ran.stops, len(ran.of("draw"))) == (0, [BANKER_NATURAL], [], 9)


@pytest.mark.parametrize("name", ["0.jfif", "0.HEIC"])
def test_no_picture_is_passed_over_for_its_suffix(run, tmp_path, name):
    folder = stills(tmp_path / "shoe", "9H 2D KS 3C")
    (folder / "0.png").unlink()
    jpeg = cv2.imencode(".jpg", picture("9H"))[1].tobytes()
    (folder / name).write_bytes(HEIC.read_bytes() if name == "0.HEIC" else jpeg)
    (folder / "Thumbs.db").write_bytes(bytes(512))
    assert [(coup["player"], coup["winner"]) for coup in run(stills=folder).of("coup")] == [
        (["9H", "KS"], "player")
    ]


def test_an_unreadable_picture_is_refused_before_any_card_is_dealt(command, tmp_path):
    folder = stills(tmp_path / "shoe", "9H 2D KS 3C 8D")
    os.truncate(folder / "4.png", 1000)
    done = command("run", "--stills", folder, "--journal", tmp_path / "j.db", "--json")
    assert (done.status, done.out, (tmp_path / "j.db").exists()) == (2, "", False)
    assert "4.png is damaged or cut off" in done.err


def test_a_table_that_reads_no_file_loads_no_decoder():
    code = "import sys, smartshoe.runtime.run; print({'PIL', 'av', 'natsort'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
