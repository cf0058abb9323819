import pytest

from smartshoe.commissioning.labels import read_card_list, read_labels
from smartshoe.errors import InputError

CLEAN = [("a/1.jpg", ("TH",)), ("2.jpg", ()), ("3.jpg", ("2S", "3S")), ("4.jpg", ("?",))]


def labels(folder, text, encoding="utf-8", name="labels.csv"):
    (folder / name).write_bytes(text.encode(encoding))
    return [(label.path.relative_to(folder).as_posix(), label.cards) for label in read_labels(folder)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file,cards\na/1.jpg,TH\n2.jpg,\n3.jpg,2S 3S\n4.jpg,?\n", "utf-8"),
        ("File;Cards\r\na\\1.jpg;10♥\r\n;\r\n2.jpg;\r\n3.jpg;2s, 3s\r\n4.jpg;Joker", "utf-8-sig"),
        ("file\tcards\na/1.jpg\t10h\n2.jpg\tnone\n3.jpg\t2S 3S\n4.jpg\tback\n", "utf-16"),
        ('Our cards,\n\n"file", "cards"\n"a/1.jpg", "TH"\n2.jpg\n3.jpg,2S,3S\n4.jpg,?\n', "cp1252"),
        ("n,cards,file,note\n1,TH,a/1.jpg,worn\n2,,2.jpg,\n3,2S 3S,3.jpg,\n4,?,4.jpg,\n", "utf-8"),
        ("a/1.jpg,TH\n2.jpg,\n3.jpg,2S 3S\n4.jpg,?\na/1.jpg,TH\n", "utf-8"),
    ],
)
def test_labels_as_people_save_them(tmp_path, text, encoding):
    assert labels(tmp_path, text, encoding, "Labels.CSV") == CLEAN


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("file,cards\n1.jpg,7D\n2.jpg,7X\n", "line 3: '7X' is not a card"),
        ("file,cards\n1.jpg,7D\n1.jpg,8D\n", "line 3: 1.jpg is listed twice"),
        ("file,cards\n1.jpg;7D\n", "line 2: '1.jpg;7D' is not a picture's name"),
        ("file,cards\n,7D\n", "line 2: '' is not a picture's name"),
        ("7D 8D\n", "has no heading"),
        ("file,cards\n", "lists no pictures"),
    ],
)
def test_bad_labels_name_the_cause(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        labels(tmp_path, text)


def test_a_subfolder_takes_its_rows_from_the_folder_above(tmp_path):
    labels(tmp_path, "file,cards\na/1.jpg,TH\nab/1.jpg,2S\n")
    assert [label.cards for label in read_labels(tmp_path / "a")] == [("TH",)]
    with pytest.raises(InputError, match="has no labels"):
        read_labels(tmp_path / "b")


def test_a_card_list(tmp_path):
    (path := tmp_path / "cards.txt").write_text("# first shoe\r\n10h, 7;a♠ ?\n\nKD # last", "utf-16")
    assert read_card_list(path) == ["TH", "7?", "AS", "?", "KD"]
    path.write_text("7D\n11D")
    with pytest.raises(InputError, match="line 2: '11D' is not a card"):
        read_card_list(path)


@pytest.mark.parametrize("typed", ["9h 8d+2d 3c", "9h, 8d + 2d, 3c", "9h\r\n8♦ +2♦\r\n3c"])
def test_cards_that_came_out_together_are_one_entry(tmp_path, typed):
    (path := tmp_path / "cards.txt").write_text(typed, "utf-8")
    assert read_card_list(path) == ["9H", "8D+2D", "3C"]


def test_rows_left_out_and_assumed_names_are_told(tmp_path, capsys):
    text = "0.jpg,2S\nfile,cards\nkuş.heic,7D\n# worn\n"
    assert labels(tmp_path, text, "cp1254") == [("kuþ.heic", ("7D",))]
    above, comment, assumed = capsys.readouterr().err.splitlines()
    assert "row 1: '0.jpg, 2S' is left out" in above and "row 4: '# worn' is left out" in comment
    assert "kuþ.heic" in assumed and "--encoding" in assumed
    assert read_labels(tmp_path, "cp1254")[0].path.name == "kuş.heic"


def test_with_no_heading_the_first_picture_may_be_empty_or_of_any_kind(tmp_path):
    assert labels(tmp_path, "1.HEIC\n2.jfif,7D\n") == [("1.HEIC", ()), ("2.jfif", ("7D",))]
