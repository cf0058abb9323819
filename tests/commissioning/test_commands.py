"""read, calibrate, learn-deck, evaluate and bench, through the installed command."""

import json
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from smartshoe.config.reader import ReaderSettings
from smartshoe.inputs.vision import open_stream
from smartshoe.storage.files import data_folder
from smartshoe_vision.simulation.artwork import draw_card
from smartshoe_vision.simulation.shoe import VirtualShoe
from tests.vision.calibration.test_deck import SAMPLE, other_four
from tests.vision.footage import SMALL, corner, slide, write_video

CARDS = ["7D", "7D", "QS", "3C"]


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def film(path, frames):
    return write_video(path, [frame.image for frame in frames])


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "cards").mkdir()
    for name, image in (
        ("1", corner("7D")),
        ("2", np.full((150, 200, 3), 20, np.uint8)),
        ("3", corner("KC")),
    ):
        cv2.imwrite(str(folder / f"{name}.png"), image)
    return folder


def test_read_goes_on_past_a_bad_file(smartshoe, tmp_path, folder):
    film(tmp_path / "shoe.mp4", slide(CARDS))
    (tmp_path / "cut.png").write_bytes((folder / "1.png").read_bytes()[:500])
    done = smartshoe("read", "--json", "cards/1.png", "cut.png", "cards/2.png", "gone.mp4", "shoe.mp4")
    assert [(line["file"], line["status"], line["card"]) for line in lines(done)] == [
        ("cards/1.png", "read", "7D"),
        ("cards/2.png", "empty", None),
        *(("shoe.mp4", "read", card) for card in CARDS),
    ]
    assert done.returncode == 2
    assert [line for line in done.stderr.splitlines() if " of " not in line] == [
        "smartshoe: cut.png is damaged or cut off. Copy or record it again.",
        "smartshoe: cannot read gone.mp4: No such file or directory. Check the name and permissions.",
    ]


def test_a_mirrored_shoe_is_read_once_it_is_calibrated(smartshoe, tmp_path):
    film(tmp_path / "shoe.avi", slide(CARDS, replace(SMALL, mirror=True)))
    done = smartshoe("calibrate", "--camera", "shoe.avi")
    assert done.returncode == 0
    assert "Mirror     yes" in done.stdout
    assert "Tracker    slide" in done.stdout
    assert cv2.imread(str(data_folder() / "calibration-picture.png")) is not None
    assert open_stream(ReaderSettings(), live=True).calibration.mirror
    assert open_stream(ReaderSettings()).calibration is None
    (tmp_path / "table.toml").write_text(f'[reader]\ncalibration = "{data_folder()}/calibration.json"\n')
    done = smartshoe("read", "shoe.avi", "--config", "table.toml")
    assert [line.split(": ")[1] for line in done.stdout.splitlines()] == CARDS


def test_a_failed_calibration_keeps_the_old_one(smartshoe, tmp_path):
    film(tmp_path / "shoe.avi", slide([None] * 3))
    (tmp_path / "old.json").write_text("old")
    done = smartshoe("calibrate", "shoe.avi", "--out", "old.json", "--json")
    assert (done.returncode, lines(done)[0]["file"], (tmp_path / "old.json").read_text()) == (2, None, "old")
    assert "unread" in [item["kind"] for item in lines(done)[0]["advice"]]


def test_learn_deck_asks_about_what_it_cannot_settle(smartshoe, tmp_path):
    shoe, cards = (
        VirtualShoe(0, SMALL),
        [rank + "SHDC"[place % 4] for place, rank in enumerate("A23456789TQK")],
    )
    frames = [frame for card in cards for frame in shoe.frames(card, speed=1)]
    knave = draw_card("JC", 5)
    knave[15:70, 8:55] = knave[5, 100]
    cv2.polylines(
        knave, [np.array([(18, 26), (40, 26), (40, 62), (18, 62), (18, 26), (40, 62)])], False, (30,) * 3, 4
    )
    film(tmp_path / "deck.avi", [*frames, *shoe.slide(knave, speed=0.6)])
    done = smartshoe("learn-deck", "deck.avi", "--out", "deck.json", "--json", stdin="xx\nAS\njc\n")
    question, result = lines(done)
    assert (question["number"], result["learned"], result["answered"]) == (13, 13, 1)
    assert "'xx' is not a card" in done.stderr
    assert "AS has been learned already" in done.stderr
    assert "JC" in json.loads((tmp_path / "deck.json").read_text())["prints"]


def test_evaluate_scores_a_folder_and_pictures_its_failures(smartshoe, tmp_path, folder):
    (folder / "labels.csv").write_text("file,cards\n1.png,7D\n2.png,\n3.png,QC\n4.png,2S\n")
    done = smartshoe("evaluate", "cards", "--json")
    failure, score = lines(done)
    assert (failure["name"], failure["outcome"], failure["card"]) == ("3.png", "wrong", "KC")
    assert (score["total"], score["right"], score["wrong"], score["unopened"]) == (3, 2, 1, 1)
    assert score["faults_at_most"] == pytest.approx(0.8646, abs=1e-4)
    assert (done.returncode, cv2.imread(str(tmp_path / "failures.jpg")).shape[1]) == (2, 240)


def test_evaluate_finds_lost_and_phantom_cards_in_a_video(smartshoe, tmp_path):
    film(tmp_path / "shoe.mp4", slide(CARDS))
    (tmp_path / "shoe.txt").write_text("9h 7d 7d Qs")
    done = smartshoe("evaluate", "shoe.mp4")
    assert done.returncode == 0
    assert [
        line.split()[1]
        for line in done.stdout.splitlines()
        if line.split()[0] in ("right", "phantom", "lost")
    ] == ["3", "1", "1"]
    assert "card 1: 9H as nothing" in done.stdout


def test_evaluate_expects_a_stop_for_a_pair_and_nothing_for_a_push_back(smartshoe, tmp_path):
    shoe = VirtualShoe(0, SMALL)
    frames = [frame for card in CARDS for frame in shoe.frames(card)]
    frames += shoe.frames("9S", pushed_back=True)
    frames += shoe.slide(draw_card("8D", 5), behind=draw_card("2D", 5))
    film(tmp_path / "shoe.avi", frames)
    (tmp_path / "shoe.txt").write_text(" ".join(CARDS) + " 8D+2D")
    (score,) = lines(smartshoe("evaluate", "shoe.avi", "--json"))
    assert (score["total"], score["right"], score["stops_by_kind"]) == (5, 5, {"unreadable": 1})


def test_a_raw_stream_is_read_at_the_rate_given_and_never_silently_at_another(smartshoe, tmp_path):
    frames = slide(CARDS[1:3], speed=1)
    (tmp_path / "shoe.mjpeg").write_bytes(
        b"".join(cv2.imencode(".jpg", f.image)[1].tobytes() for f in frames)
    )
    film(tmp_path / "shoe.avi", frames)
    stated, given, guessed = (
        smartshoe("read", "--json", *more)
        for more in (["shoe.avi"], ["shoe.mjpeg", "--fps", 120], ["shoe.mjpeg"])
    )
    assert [(line["card"], line["seconds"]) for line in lines(given)] == [
        (card, pytest.approx(line["seconds"], abs=0.01))
        for card, line in zip(CARDS[1:3], lines(stated), strict=True)
    ]
    assert ["--fps" in done.stderr for done in (stated, given, guessed)] == [False, False, True]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("run --camera 0 --fps 120", "--fps is for a recording"),
        ("calibrate shoe.mjpeg --fps 0", "fps cannot be 0"),
        ("evaluate 0", "--decks N"),
        ("evaluate cards", "--decks N"),
        ("evaluate cards --decks 1 --cards list.txt", "not both"),
        ("learn-deck cards --add", "there is no learned deck"),
        ("learn-deck cards --drop old", "--drop learns nothing"),
    ],
)
def test_options_that_cannot_work_get_one_line(smartshoe, folder, words, said):
    done = smartshoe(*words.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr


def test_a_second_print_is_added_to_a_version_1_deck_and_the_old_one_dropped(smartshoe, tmp_path):
    def stored():
        return json.loads((tmp_path / "deck.json").read_text())

    first = json.loads(shutil.copy(SAMPLE, tmp_path / "deck.json").read_text())
    film(
        tmp_path / "new.avi", slide([rank + "SHDC"[n % 4] for n, rank in enumerate("A23456789TJQK")], speed=1)
    )
    add = ["learn-deck", "new.avi", "--add", "--deck", "deck.json", "--json"]
    assert lines(smartshoe(*add))[0]["prints"] == 2
    assert (len(stored()["prints"]), stored()["old"]["prints"]) == (13, first["prints"])
    assert "two prints already" in smartshoe(*add).stderr
    assert smartshoe("learn-deck", "--drop", "old", "--deck", "deck.json").returncode == 0
    assert (stored()["version"], len(stored()["prints"]), stored()["cut_card"]) == (1, 13, first["cut_card"])


def test_evaluate_counts_a_stop_for_a_card_that_is_right_but_foreign(smartshoe, tmp_path):
    shoe = VirtualShoe(0, SMALL)
    film(tmp_path / "shoe.avi", [*shoe.frames("2D"), *shoe.slide(other_four())])
    (tmp_path / "shoe.txt").write_text("2D 4S")
    said = smartshoe("evaluate", "shoe.avi", "--deck", SAMPLE).stdout
    assert said.splitlines()[1].split() == ["right", "2", "100.0%"]
    assert "50.0 in 100 cards (1 FOREIGN CARD)" in said
    assert "learn-deck --add" in said


def test_bench_measures_a_video(smartshoe, tmp_path):
    film(tmp_path / "shoe.avi", slide(CARDS[1:3], speed=1))
    (figures,) = lines(smartshoe("bench", "shoe.avi", "--json"))
    assert (figures["cards"], figures["read"], figures["simulated"]) == (2, 2, False)
    assert figures["resnet18_share"] == pytest.approx(figures["card_ms"] / figures["resnet18_ms"], rel=0.05)
    assert figures["latency_p99_ms"] >= figures["latency_median_ms"] > 1000 / 120
    assert figures["memory_tenfold_mb"] >= figures["memory_mb"] > 20
