"""One picture in, one verdict out. The drawn cards are the demo's, which the model never trained on."""

import csv

import cv2
import numpy as np
import pytest

from smartshoe_vision.errors import VisionError
from smartshoe_vision.reader import Reader
from smartshoe_vision.readings import Status
from smartshoe_vision.simulation.artwork import card_shape, draw_card, smudge

FELT = (50, 100, 35)
RANK = np.s_[16:54, 4:42]  # where it lies on a face drawn at 4 px/mm


@pytest.fixture(scope="module")
def reader():
    return Reader()


def face(card):
    return draw_card(card, 4)


def lay(*faces, turn=0, scale=0.7, apart=0, side=330):
    table = np.full((side, side + apart * len(faces[1:]), 3), FELT, np.uint8)
    for n, one in enumerate(faces):
        centre = np.array(one.shape[1::-1]) / 2
        matrix = cv2.getRotationMatrix2D(tuple(centre), turn, scale)
        matrix[:, 2] += (side / 2 + n * apart, side / 2) - centre
        covered = cv2.warpAffine(card_shape(one), matrix, table.shape[1::-1]) > 127
        table[covered] = cv2.warpAffine(one, matrix, table.shape[1::-1])[covered]
    return cv2.GaussianBlur(table, (0, 0), 0.6)


def write(picture, text, x, y, height):
    """Black lettering centred on a point. Drawn as a mask, since OpenCV's font differs by version."""
    mask = np.zeros((200, 300), np.uint8)
    cv2.putText(mask, text, (20, 150), cv2.FONT_HERSHEY_SIMPLEX, 4, 255, 12)
    left, top, wide, high = cv2.boundingRect(mask)
    width = round(height * 0.7)
    mask = cv2.resize(
        mask[top : top + high, left : left + wide], (width, height), interpolation=cv2.INTER_AREA
    )
    patch = picture[y - height // 2 :, x - width // 2 :][:height, :width]
    patch[:] = patch * (1 - mask[..., None] / 280)


def lettered(letter):
    picture = face("KS")
    for end in (picture, picture[::-1, ::-1]):
        end[RANK] = picture[2, 100]
        write(end, letter, 23, 35, 32)
    return picture


def test_every_rank_and_suit_is_read_at_any_angle(reader):
    cards = [rank + "SHDC"[n % 4] for n, rank in enumerate("A23456789TJQK")]
    assert [reader.read(lay(face(card), turn=47 * n)).card for n, card in enumerate(cards)] == cards


@pytest.mark.parametrize("card", ["6D", "9D", "6H", "9S"])
def test_six_and_nine_never_flip(reader, card):
    corner = face(card)[:110, :90]
    assert [reader.read(np.rot90(corner, turns)).card for turns in range(4)] == [card] * 4


@pytest.mark.parametrize("cast", [(1, 0.25, 0.1), (0.2, 0.4, 1), (0.2, 0.2, 0.2)])
def test_a_soft_index_that_fills_the_frame_in_coloured_light(reader, cast):
    close = cv2.GaussianBlur(draw_card("5H", 20)[85:410, 30:210], (0, 0), 9)
    assert reader.read((close * cast).astype(np.uint8)).card == "5H"


def test_grey_and_transparent_pictures(reader):
    corner = face("4C")[:110, :90]
    for kind in (cv2.COLOR_BGR2GRAY, cv2.COLOR_BGR2BGRA):
        assert reader.read(cv2.cvtColor(corner, kind)).card == "4C"


@pytest.mark.parametrize("card", ["8S", "TH", "QC", "KD", "7S"])
def test_an_index_cut_by_the_frame_is_never_another_card(reader, card):
    corner = face(card)[:110, :60]
    cuts = [corner[:, x:] for x in range(14, 32, 3)] + [corner[:, :x] for x in range(18, 34, 3)]
    cuts += [corner[y:] for y in range(22, 46, 4)]
    assert {reader.read(cut).card for cut in cuts} <= {card, card[0] + "?", None}


@pytest.mark.parametrize("card", ["2S", "5H", "6D", "9C", "JS"])
def test_a_mirror_image_is_not_read(reader, card):
    assert reader.read(face(card)[:110, 89::-1]).status is Status.UNSURE


def test_a_tiny_index_gives_no_suit(reader):
    tiny = cv2.resize(face("7S"), None, fx=0.24, fy=0.24, interpolation=cv2.INTER_AREA)
    assert reader.read(tiny).card == "7?"


@pytest.mark.parametrize(("second", "apart"), [("8D", 220), ("7H", 220), ("8D", 35), ("7D", 35)])
def test_two_cards_are_never_one(reader, second, apart):
    verdict = reader.read(lay(face("7D"), face(second), apart=apart))
    assert (verdict.status, verdict.reason) == (Status.UNSURE, "more than one card is in view")


def joker():
    picture = np.full_like(face("AS"), 245)
    for end in (picture, picture[::-1, ::-1]):
        for n, letter in enumerate("JOKER"):
            write(end, letter, 23, 35 + 32 * n, 26)
    return picture


def test_an_index_in_a_jokers_art_is_no_card(reader):
    picture, court = joker(), face("KS")
    picture[40:-40, 45:-45] = cv2.resize(court[70:-70, 55:-55], picture[40:-40, 45:-45].shape[1::-1])
    picture[130:220, 100:150] = face("AS")[8:98, :50]
    assert reader.read(picture[115:235, 90:160]).card == "AS"
    assert reader.read(lay(picture)).status is Status.UNSURE


def back():
    picture = np.full_like(face("AS"), 245)
    rows, columns = np.indices(picture[14:-14, 14:-14].shape[:2])
    picture[14:-14, 14:-14][((rows + columns) % 14 < 9) & ((rows - columns) % 14 < 9)] = (150, 40, 30)
    return picture


@pytest.mark.parametrize(
    "picture",
    [
        pytest.param(lambda: lay(joker(), turn=20), id="joker"),
        pytest.param(lambda: joker()[:120, :160], id="joker's corner"),
        pytest.param(lambda: lay(back(), turn=20), id="back"),
        pytest.param(lambda: back()[100:220, 40:200], id="middle of a back"),
        pytest.param(lambda: lay(face(None), turn=20), id="cut card"),
        pytest.param(lambda: lay(np.full_like(face("AS"), 245))[10:130, 40:200], id="blank corner"),
        pytest.param(lambda: lay(smudge(face("5S"))), id="rubbed indices"),
        pytest.param(lambda: cv2.blur(lay(face("5S")), (45, 1)), id="smear"),
        pytest.param(lambda: lay(lettered("G")), id="unknown letter"),
    ],
)
def test_what_is_like_a_card_but_is_none_is_unsure(reader, picture):
    verdict = reader.read(picture())
    assert (verdict.status, verdict.card) == (Status.UNSURE, None)
    assert verdict.reason


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (240, 320)])
@pytest.mark.parametrize("colour", [(0, 0, 0), (255, 255, 255), FELT])
def test_a_bare_view_is_empty(reader, shape, colour):
    noise = np.random.default_rng(1).normal(0, 5, (*shape, 3))
    assert reader.read((noise + colour).clip(0, 255).astype(np.uint8)).status is Status.EMPTY


@pytest.mark.parametrize(
    ("letter", "language", "card"),
    [
        ("V", None, None),
        ("V", "fr", "JS"),
        ("V", "nl", "QS"),
        ("B", "de", "JS"),
        ("B", "en", None),
        ("R", "fr", "KS"),
    ],
)
def test_court_letters_follow_the_language(reader, letter, language, card):
    assert Reader(language, reader.network).read(lettered(letter)[:110, :90]).card == card


def test_an_unknown_language_is_refused():
    with pytest.raises(VisionError, match="en, de, fr, nl"):
        Reader("xx")


@pytest.mark.parametrize(
    ("folder", "every"),
    [("in-machine", 25), ("maverick", 17), ("jumbo", 16), ("hand-held", 40), ("backlit", 9), ("dutch", 13)],
)
def test_a_sample_of_real_pictures(shared, reader, folder, every):
    reader = Reader("nl", reader.network) if folder == "dutch" else reader
    with (shared / "cards" / folder / "labels.csv").open() as labels:
        rows = list(csv.DictReader(labels))[::every]
    read = [reader.read(cv2.imread(str(shared / "cards" / folder / row["file"]))) for row in rows]
    assert [verdict.card or verdict.status for verdict in read] == [row["cards"] or "empty" for row in rows]


@pytest.mark.parametrize(("folder", "every"), [("dim-box", 5), ("feeder", 12), ("joker", 1)])
def test_hard_real_pictures_are_never_misread(shared, reader, folder, every):
    with (shared / "cards" / folder / "labels.csv").open() as labels:
        rows = list(csv.DictReader(labels))[::every]
    for row in rows:
        card = reader.read(cv2.imread(str(shared / "cards" / folder / row["file"]))).card
        assert card in (None, row["cards"], row["cards"][:1] + "?"), row["file"]


def test_real_pictures_of_several_cards(shared, reader):
    paths = sorted((shared / "cards/several").glob("*.jpg"))[::10]
    assert [reader.read(cv2.imread(str(path))).status for path in paths] == [Status.UNSURE] * 3
