import json
import os
import pty
import select
import signal
import subprocess

import pytest

from tests.conftest import COMMAND
from tests.table.felt import deal

LETTERS = {"B": "banker", "P": "player", "T": "tie"}


def events(done, kind):
    return [event for event in map(json.loads, done.stdout.splitlines()) if event["event"] == kind]


def hands(done):
    return [(coup["player"], coup["banker"], coup["winner"]) for coup in events(done, "coup")]


def all_coups(cards):
    coups = []
    while coup := deal(cards):
        coups.append(coup)
        cards = cards[len(coup[0]) + len(coup[1]) :]
    return coups


def test_every_published_coup_comes_out_in_table_mode(smartshoe, shared, tmp_path):
    shoes = json.loads((shared / "vectors/shoes_cards_to_outcomes.json").read_text())["shoes"]
    words, expected = [], []
    for shoe in shoes:
        cards, at = shoe["cards"].split(), 1 + shoe["burn_after_first_card"]
        words += ["new", *cards[:at]]
        for coup in shoe["coups"]:
            expected.append((coup["player"].split(), coup["banker"].split(), LETTERS[coup["winner"]]))
            count = len(expected[-1][0]) + len(expected[-1][1])
            words += [*cards[at : at + count], "show"]
            at += count
    (tmp_path / "shoes.txt").write_text(" ".join(words))
    done = smartshoe("run", "--mode", "table", "--cards", "shoes.txt", "--json")
    assert (done.returncode, len(expected), events(done, "alert")) == (0, 2011, [])
    assert hands(done) == expected


def test_the_sliding_cards_are_called_on_the_terminal_and_a_serial_port(smartshoe, shared):
    expected = all_coups((shared / "footage/slide.txt").read_text().split())
    ours, theirs = pty.openpty()
    done = smartshoe(
        "run", "--camera", shared / "footage/slide.mp4", "--display", f"text:{os.ttyname(theirs)}"
    )
    sent = b""
    while select.select([ours], [], [], 0)[0]:
        sent += os.read(ours, 65536)
    for shown in (done.stdout, sent.decode()):
        lines = [line for line in shown.splitlines() if " WINS" in line or "TIE " in line]
        called = [
            "player" if "PLAYER WINS" in s else "banker" if "BANKER WINS" in s else "tie" for s in lines
        ]
        assert called == [winner for *_, winner in expected]
    assert (done.returncode, len(expected)) == (0, 20)


def test_a_folder_of_real_pictures_is_dealt(smartshoe, shared):
    rows = [line.split(",") for line in (shared / "cards/in-machine/labels.csv").read_text().splitlines()]
    expected = all_coups([card for name, card in rows if name.startswith("red/") and card])
    done = smartshoe("run", "--stills", shared / "cards/in-machine/red", "--json")
    assert (hands(done), len(expected)) == (expected, 10)


@pytest.mark.parametrize(
    ("words", "status"), [("7H 4D 9S 5H", 0), ("7H 4D", 0), ("", 0), ("7H ?", 3), ("7H\n4X", 2)]
)
def test_exit_statuses(smartshoe, words, status):
    done = smartshoe("run", "--cards", "-", "--json", stdin=words)
    assert done.returncode == status
    assert ("line 2" in done.stderr) == (status == 2)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--cards", "missing.txt"], "missing.txt"),
        (["--cards", "bad.txt"], "bad.txt, line 2"),
        (["--camera", "missing.mp4"], "missing.mp4"),
        (["--stills", "missing"], "missing"),
        (["--display", "text:/dev/no-such-port"], "/dev/no-such-port"),
        (["--mode", "casino"], "mode cannot be 'casino'"),
        (["--mode", "training", "--journal", "j.db"], "--journal"),
    ],
)
def test_bad_input_gets_one_line_and_deals_nothing(smartshoe, tmp_path, options, said):
    (tmp_path / "bad.txt").write_text("7H 4D 9S 5H\nbanker")
    done = smartshoe("run", *options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr


def test_a_run_from_files_leaves_nothing_behind(smartshoe):
    smartshoe("run", "--cards", "-", stdin="7H 4D 9S 5H")
    assert not os.path.exists(os.environ["XDG_DATA_HOME"])  # noqa: PTH110


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_words_are_acted_on_as_they_arrive_and_the_journal_resumes_in_mid_coup(smartshoe, tmp_path, ending):
    options = ["run", "--mode", "table", "--cards", "-", "--journal", str(tmp_path / "j.db"), "--json"]
    with subprocess.Popen(
        [COMMAND, *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as table:
        table.stdin.write("AS KD 7H 4D ")
        table.stdin.flush()
        next(line for line in table.stdout if json.loads(line).get("hand") == "banker")
        table.send_signal(ending)
        assert table.wait(60) == (0 if ending == signal.SIGTERM else -ending)
    done = smartshoe(*options, stdin="9S 5H show")
    assert [alert["kind"] for alert in events(done, "alert")] == ["resumed"]
    assert hands(done) == [(["7H", "9S"], ["4D", "5H"], "banker")]


def test_a_croupier_at_the_terminal_can_slip_and_go_on():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24", "PYTHONUTF8": "1"}
    with subprocess.Popen([COMMAND, "run"], stdin=theirs, stdout=theirs, env=environment) as table:
        seen = b""

        def wait_for(text):
            nonlocal seen
            while text not in seen:
                assert select.select([ours], [], [], 60)[0], seen
                seen += os.read(ours, 65536)

        wait_for(b"Type a card")
        os.write(ours, b"2c 4x\n7h ?\n4d\nkey:4d 9s 6\x7f5h\n")
        wait_for(b"BANKER WINS 9-6")
        os.write(ours, b"quit\n")
        wait_for(b"\x1b[?25h")  # the cursor is given back
        assert table.wait(60) == 0
    assert b"'4x' is not a card" in seen
    assert b"put key: before it" in seen
