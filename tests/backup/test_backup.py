import hashlib
import json
import os
import shutil
import threading
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from smartshoe.backup import restoring
from smartshoe.journal.clips import box_of
from smartshoe.journal.store import Journal
from smartshoe.journal.verify import verify
from smartshoe.runtime.session import open_table
from smartshoe.school.records import SchoolRecords
from smartshoe.school.roll import Trainee
from smartshoe.web.keys import ProgramKeys
from smartshoe.web.pin_codes import PinCodes
from tests.journal.books import BANKER_WINS, PLAYER_WINS, deal, edit
from tests.journal.test_streams import RULES, give, play, rounds

TESTS = Path(__file__).parents[1]
CLIP = "2-0123456789abcdef.clip"


@pytest.fixture
def card(tmp_path, monkeypatch):
    """Put another SD card in."""

    def insert(name):
        root = tmp_path / name
        monkeypatch.setenv("XDG_CONFIG_HOME", str(root / "etc"))
        monkeypatch.setenv("XDG_DATA_HOME", str(root / "lib"))
        data = root / "lib/smartshoe"

        def files():
            found = (path for path in root.rglob("*") if path.is_file())
            return {str(path.relative_to(root)): path.read_bytes() for path in found}

        config = root / "etc/smartshoe/config.toml"
        return SimpleNamespace(
            root=root, data=data, config=config, journal=data / "journal.sqlite", files=files
        )

    return insert


@pytest.fixture
def table(card):
    old = card("old")
    old.config.parent.mkdir(parents=True)
    old.config.write_text('table = "Seven"  # by the bar\n[broker]\npassword_file = "secrets/mqtt"\n')
    (old.config.parent / "secrets").mkdir()
    (old.config.parent / "secrets/mqtt").write_text("open sesame")
    deal(old.journal, f"{BANKER_WINS} show")
    box_of(old.journal).mkdir()
    (box_of(old.journal) / CLIP).write_bytes(b"frames")
    return old


@pytest.fixture
def saved(table, tmp_path, command):
    assert command("backup", tmp_path / "b.zip").status == 0
    return tmp_path / "b.zip"


def repack(file, method=ZIP_DEFLATED, listed=True, **changes):
    """With `listed`, the manifest is made to agree."""
    with ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    manifest = json.loads(members["backup.json"])
    for name, data in changes.items() if listed else ():
        manifest["files"][name] = {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    members["backup.json"] = json.dumps(manifest)
    with ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            if data is not None:
                archive.writestr(name, data)


def test_everything_comes_back_on_a_new_card_and_play_goes_on_in_a_new_stream(table, card, tmp_path, command):
    shutil.copy(TESTS / "vision/calibration/calibration-2.json", table.data / "calibration.json")
    shutil.copy(TESTS / "vision/calibration/deck-1.json", table.data / "deck.json")
    table.config.with_name("tv.env").write_text("ROTATE=90")
    PinCodes().set("supervisor", "2468")
    ProgramKeys(PinCodes().path).add("till", "reader")
    with SchoolRecords() as school:
        school.enrol([Trainee("Ana")])
    before = play(table.journal, "7H 4D")
    file, head, listed = tmp_path / "b.zip", verify(table.journal).head, command("history", "--replay").out
    assert command("backup", file).status == 0 and file.stat().st_mode & 0o077 == 0
    since = play(table.journal, "9S 5H show")

    new = card("new")
    assert command("restore", file, "--check").status == 0 and not new.root.exists()
    assert command("restore", file).status == 0
    differing = {name for name, _ in table.files().items() ^ new.files().items()}
    assert differing <= {
        f"lib/smartshoe/{name}" for name in ("journal.sqlite", "journal.sqlite.head", "school.db")
    }
    assert (verify(new.journal).head, verify(new.journal).finding) == (head, None)
    assert command("history", "--replay").out == listed
    with SchoolRecords() as school:
        assert [person.listed for person in school.roll().people] == [Trainee("Ana")]
    assert not any((new.root / name).stat().st_mode & 0o077 for name in new.files() if ".lock" not in name)

    after = play(new.journal, "2S 5H show")
    assert after[0]["follows"] == {"stream": before[0]["stream"], "seq": before[-1]["seq"]}
    assert len(rounds(since) | rounds(after)) == 2
    assert command("backup", file).status == 0  # the nightly one goes on replacing it


def test_a_backup_of_a_table_in_play_is_of_one_moment_and_a_restore_is_refused(
    table, card, tmp_path, command
):
    with Journal.open(table.journal) as journal, open_table(RULES, journal) as session:
        give(session, f"{PLAYER_WINS} show")
        dealer = threading.Thread(target=give, args=(session, f"{BANKER_WINS} show new " * 20))
        dealer.start()
        entries = json.loads(command("backup", tmp_path / "b.zip", "--json").out)["entries"]
        dealer.join()
        assert "Stop the table" in command("restore", tmp_path / "b.zip", "--overwrite").err
    new = card("new")
    assert command("restore", tmp_path / "b.zip").status == 0
    assert verify(new.journal).head.entry == entries >= 12
    assert verify(table.journal, noted=verify(new.journal).head).finding is None


def test_a_service_between_restarts_counts_as_running(saved, table, command, monkeypatch):
    monkeypatch.setattr(restoring, "service", SimpleNamespace(CONFIG=table.config, is_running=lambda: True))
    assert "systemctl stop" in command("restore", saved, "--overwrite").err


def test_nothing_is_overwritten_unasked_and_nothing_is_deleted(saved, table, command):
    newer = verify(deal(table.journal, f"{PLAYER_WINS} show")).head
    table.config.write_text("not even TOML")
    before = table.files()
    refused = command("restore", saved)
    assert (refused.status, table.files()) == (2, before)
    assert "journal.sqlite" in refused.err and "config.toml" in refused.err and "mqtt" not in refused.err

    journal, config = json.loads(command("restore", saved, "--overwrite", "--json").out)["set_aside"]
    assert (verify(Path(journal)).head, Path(config).read_text()) == (newer, "not even TOML")
    assert (box_of(Path(journal)) / CLIP).exists() and (box_of(table.journal) / CLIP).exists()
    assert command("restore", saved, "--overwrite").status == 0  # within the same second
    assert verify(Path(journal)).head == newer


def test_a_journal_that_was_emptied_is_restored_without_asking(saved, table, command):
    os.truncate(table.journal, 0)
    assert [command(*words).status for words in (["verify"], ["restore", saved], ["verify"])] == [2, 0, 0]


def test_a_journal_of_the_first_format_is_saved_as_it_is_and_restored_by_name(card, tmp_path, command):
    card("laptop")
    sample, file = TESTS / "journal/version-1.sqlite", tmp_path / "b.zip"
    old = shutil.copy(sample, tmp_path / "old.journal")
    assert command("backup", file, "--journal", old).status == 0 and old.read_bytes() == sample.read_bytes()
    assert command("restore", file, "--journal", tmp_path / "new/j").status == 0
    assert verify(tmp_path / "new/j").head == verify(old).head


def test_the_only_good_backup_is_not_replaced_by_mistake(saved, table, card, command):
    good = saved.read_bytes()
    edit(table.journal, "UPDATE pictures SET jpeg = x'00' WHERE entry = 2")
    assert "--overwrite" in command("backup", saved).err
    assert "picture of entry 2" in command("backup", spoilt := saved.with_name("spoilt.zip")).err

    new = card("new")
    assert "nothing is stored" in command("backup", saved).err
    assert "--damaged" in command("restore", spoilt).err and not new.root.exists()
    assert command("restore", spoilt, "--damaged").status == 0
    deal(card("another").journal, "")
    assert command("backup", saved).status == 2 and saved.read_bytes() == good


def test_a_backup_as_large_as_a_card_is_restored_and_replaced(saved, table, card, command):
    packed = saved.read_bytes()
    with saved.open("wb") as file:  # a zip is read from its end, and the hole takes no room
        file.seek(64 * 10**9)
        file.write(packed)
    card("new")
    assert command("restore", saved).status == 0
    assert command("backup", saved).status == 0 and saved.stat().st_size < 10**6


def test_no_backup_is_made_that_a_restore_would_refuse(table, tmp_path, command):
    os.truncate(box_of(table.journal) / CLIP, 101_000_000)
    told = command("backup", tmp_path / "b.zip")
    assert (told.status, CLIP in told.err, (tmp_path / "b.zip").exists()) == (2, True, False)


def flip(file):
    data = bytearray(file.read_bytes())
    data[300] ^= 4
    file.write_bytes(data)


def newer(file):
    with ZipFile(file, "w") as archive:
        archive.writestr("backup.json", '{"version": 2}')


def configured(line):
    return lambda file: repack(file, **{"config.toml": f"[broker]\npassword_file = {line}".encode()})


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: os.truncate(file, file.stat().st_size - 30), "not a whole zip"),
        (flip, "damaged"),
        (lambda file: ZipFile(file, "w").close(), "not a backup"),
        (newer, "Upgrade"),
        (lambda file: repack(file, listed=False, **{"broker-password": None}), "missing"),
        (lambda file: repack(file, listed=False, **{"broker-password": b"open sesamE"}), "hash"),
        (lambda file: repack(file, ZIP_BZIP2), "unusual"),
        (lambda file: repack(file, **{"../escaped": b""}), "no table stores"),
        (lambda file: repack(file, **{"blackbox/../../escaped": b""}), "no table stores"),
        (lambda file: repack(file, **{"school.db": bytes(101_000_000)}), "100 times"),
        (lambda file: repack(file, **{"journal.sqlite": b"7H 4D" * 500}), "not a smartshoe journal"),
        (lambda file: repack(file, **{"pins.json": b"{"}), "the PINs"),
        (lambda file: repack(file, **{"config.toml": b"version = 9"}), "Upgrade"),
        (lambda file: repack(file, **{"broker-key.pem": b"key"}), "no place"),
        (configured('"../../../escaped"'), "--anywhere"),
        (configured('".profile"'), "--anywhere"),
        (configured('"config.toml"'), "another part's"),
        (configured('"a\\u0000b"'), "cannot exist"),
    ],
)
def test_a_bad_backup_gets_one_line_and_leaves_nothing(saved, card, tmp_path, command, spoil, words):
    spoil(saved)
    card("new")
    before = set(tmp_path.rglob("*"))
    told = command("restore", saved, "--overwrite")
    assert (told.status, told.err.count("\n"), set(tmp_path.rglob("*"))) == (2, 1, before)
    assert words in told.err


def test_a_file_outside_the_tables_folders_is_restored_when_allowed(saved, card, tmp_path, command):
    configured(f'"{tmp_path}/usb/password"')(saved)
    card("new")
    assert command("restore", saved, "--anywhere").status == 0
    assert (tmp_path / "usb/password").read_text() == "open sesame"


def test_a_full_card_is_refused_before_anything_is_unpacked(saved, card, command, monkeypatch):
    new = card("new")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5000))
    assert "no room" in command("restore", saved).err and not new.root.exists()


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="needs root")
def test_under_sudo_the_services_user_gets_the_files(saved, card, command):
    new, user, group = card("new"), 991, 992
    for folder, owner in ((new.data, user), (new.config.parent, 0)):  # as the installer makes them
        folder.mkdir(parents=True)
        os.chown(folder, owner, group)
    assert command("restore", saved).status == 0
    assert {(path.stat().st_uid, path.stat().st_gid) for path in new.data.rglob("*")} == {(user, group)}
    settings = {(p.stat().st_gid, p.stat().st_mode & 0o777) for p in new.config.parent.rglob("*")}
    assert settings == {(group, 0o640), (group, 0o750)}
