import json
import re
from pathlib import Path

import pytest

from smartshoe.config import Config, load_config, render
from smartshoe.errors import InputError
from smartshoe.web.pin_codes import PinCodes

VERSION_1 = Path(__file__).with_name("config-version-1.toml")


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "shoe.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "shoe.toml")

    return load


def test_the_example_changes_nothing_and_each_of_its_lines_can_be_used(load):
    example = render(Config())
    assert load(example).model_dump() == Config().model_dump()
    everything = load(re.sub(r"(?m)^#(?! |stills)", "", example))
    assert (everything.camera, everything.house.burn) == ("pi", "value")
    assert load(render(everything)).model_dump() == everything.model_dump()


def test_a_version_1_file_opens_whole():
    config = load_config(VERSION_1)
    assert (config.decks, config.house.burn, config.money.tie_pays, config.pins.beam) == (6, 3, 9, "none")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_opens_as_editors_save_it(load, encoding):
    config = load(
        'table = "Privé"\r\n\r\nmode = "Table"\r\ncamera = 0\r\ndisplay = "text:loop://"\r\n', encoding
    )
    assert (config.table, config.mode, config.camera, config.display) == (
        "Privé",
        "table",
        "0",
        ("text:loop://",),
    )


def test_files_are_named_relative_to_the_configuration(load, tmp_path):
    config = load('journal = "j.db"\ncards = "c.txt"\ncamera = "pi"\n[reader]\ndeck = "d.json"')
    assert (config.journal, config.reader.deck) == (tmp_path / "j.db", tmp_path / "d.json")
    assert (config.cards, config.camera) == (str(tmp_path / "c.txt"), "pi")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("dekcs = 6", "'dekcs' is not a setting. Did you mean decks?"),
        ("face_up = true", "Did you mean face_up under [house]?"),
        ("[house]\ndecks = 6", "Did you mean decks at the top"),
        ("decks = 13", "decks cannot be 13. It should be less than or equal to 12."),
        ("decks = true", "decks cannot be True"),
        ("[house]\nburn = 99", "house.burn cannot be 99"),
        ("[pins]\nshow = 6", "show and undo are both on GPIO 6"),
        ('table = "a/b"', "table: a table's name"),
        ('table = "Salon\xa02"', r"Change 'Salon\xa02'"),
        ('[money]\ntie_pays = "9"', "It should be 8 or 9, with no quotes."),
        ('display = ["lcd:/dev/x"]', "KIND:PORT"),
        ("house = 3", "a section, headed [house]"),
        ("mode = table", "line 1"),
        ("mode = “table”", "straight quotes"),
        ("decks\xa0= 6", "no-break space"),
        ("version = 2", "newer smartshoe"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * 100_001, "over the limit"),
    ],
)
def test_a_mistake_is_named_with_its_fix(load, text, said):
    with pytest.raises(InputError, match=re.escape(said)) as caught:
        load(text)
    assert "shoe.toml" in str(caught.value)
    assert "\n" not in str(caught.value)


def test_every_fault_is_named_at_once(tmp_path, command):
    (path := tmp_path / "shoe.toml").write_text(
        'dekcs = 6\ndecks = 13\nweb = "a b"\nmqtt = "http://x"\ndisplay = ["lcd:x", "text:"]\n'
        "[pins]\nbeam = 99\nundo = 17\nshow = 13\ntie = 16\n"
        '[money]\ntie_pays = -1\nminimum = 9\nmaximum = 1\nside_bets = ["nonsense"]\n'
    )
    done = command("config", "--check", path)
    head, *faults = done.err.splitlines()
    said = [
        "dekcs",
        "decks cannot",
        "'a b'",
        "mqtt URL",
        "lcd:x",
        "'text:'",
        "99 is not",
        "GPIO 13",
        "GPIO 16",
    ]
    said += ["tie_pays", "minimum is above", "nonsense"]
    assert [sum(words in fault for fault in faults) for words in said] == [1] * 12
    assert (done.status, len(faults), head.endswith("there are 12 faults.")) == (2, 12, True)


def test_a_code_page_is_named_or_else_the_names_are_shown(tmp_path, command):
    (path := tmp_path / "shoe.toml").write_text('table = "Kuş"\nmqtt = "mqtt://a:şifre@b"', "cp1254")
    assumed = command("config", "--check", path).err
    assert ("'Kuþ'" in assumed, "--encoding" in assumed, "ifre" in assumed) == (True, True, False)
    named = command("config", "--check", path, "--encoding", "cp1254", "--json")
    assert (json.loads(named.out)["table"], named.err) == ("Kuş", "")


def test_the_command_writes_an_example_and_never_overwrites(smartshoe):
    assert [smartshoe("config", "shoe.toml").returncode for _ in range(2)] == [0, 2]
    assert smartshoe("config", "--check", "shoe.toml").stdout == "shoe.toml is in order.\n"


def test_pins_are_stored_hashed_and_can_be_reset(smartshoe):
    assert PinCodes().check("0000") is None
    for pin in ("739105", "864209"):
        assert smartshoe("pin", "supervisor", stdin=pin + "\n").returncode == 0
    assert [smartshoe("pin", "croupier", stdin=pin).returncode for pin in ("864209", "12")] == [2, 2]
    assert (PinCodes().check("864209").role, PinCodes().check("739105")) == ("supervisor", None)
    assert "864209" not in PinCodes().path.read_text()
