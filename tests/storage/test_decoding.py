import pytest

from smartshoe.errors import InputError
from smartshoe.storage.decoding import decode, decode_arriving

WESTERN = "7D dealer:Éloïse_Weiß\r\nFrançois Müller, O’Neil É\n"
SAVED = [
    *((WESTERN, saved, None) for saved in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
    ("\ufeff7♥ 8♠\n", "utf-16-be", None),
    ("♥", "utf-8", None),
    ("é 7D 8S\n", "utf-16-le", "utf-16"),
    ("Ayşe Yılmaz\n", "cp1254", "windows-1254"),
    ("Ayşe Yılmaz\n", "utf-8", "windows-1254"),
    ("7D 陈大文\n", "gbk", "GBK"),
    *(("", saved, None) for saved in ("utf-8", "utf-8-sig")),
]


@pytest.mark.parametrize(("text", "saved", "named"), SAVED)
def test_a_file_and_a_pipe_read_the_same_however_the_bytes_arrive(text, saved, named):
    data, text = text.encode(saved), text.removeprefix("\ufeff")
    assert decode(data, "f", named) == (text, saved == "cp1252")
    for size in (1, 2, 3, 5, 1000):
        pieces = list(decode_arriving((data[at : at + size] for at in range(0, len(data), size)), named))
        assert "".join(piece.text for piece in pieces) == text
        assert any(piece.assumed for piece in pieces) == (saved == "cp1252")


@pytest.mark.parametrize("saved", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["7D ", "dealer:José\n"])
def test_a_pipe_is_not_waited_for(text, saved):
    def arriving():
        yield text.encode(saved)
        raise AssertionError("it waited for more")

    assert next(decode_arriving(arriving())).text == text


def test_a_comment_in_another_code_page_harms_nothing_else():
    assert decode("7D # カード、\n8S".encode("cp932"), "f").text.split()[::3] == ["7D", "8S"]


@pytest.mark.parametrize(
    ("data", "named", "said"),
    [
        (b"\x89PNG\0\0", None, "not a text file"),
        ("7D 8S".encode("utf-16")[:-1], None, "not a text file"),
        (b"Jos\xe9\n", "gbk", "neither Unicode nor gbk"),
        (b"Jos\xe9\n", "utf-8", "neither Unicode nor utf-8"),
        (b"7D", "klingon", "not a code page"),
        (b"7D", "base64", "not a code page"),
    ],
)
def test_what_cannot_be_read_is_refused(data, named, said):
    with pytest.raises(InputError, match=said):
        decode(data, "f", named)
