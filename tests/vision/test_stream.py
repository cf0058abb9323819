from dataclasses import replace

import cv2
import numpy as np
import pytest

from smartshoe_vision.errors import VisionError
from smartshoe_vision.media.videos import Video
from smartshoe_vision.readings import Travel
from smartshoe_vision.simulation.artwork import draw_card
from smartshoe_vision.simulation.room import Room
from smartshoe_vision.simulation.shoe import VirtualShoe
from smartshoe_vision.tracking.appearance import MOST_VIEWS
from tests.vision.footage import SMALL, corner, person, place, read, room, said, shown, slide, stream, timed

CARDS = ["7D", "7D", "AS", "QH", "TC"]
DARK = np.full((150, 200, 3), 20, np.uint8)


@pytest.mark.parametrize(
    ("change", "came", "left"),
    [
        ({}, "right", "left"),
        ({"turns": 1, "mono": True}, "bottom", "top"),
        ({"turns": 3, "index_first": False}, "bottom", "top"),
        ({"turns": 2}, "left", "right"),
    ],
)
def test_each_sliding_card_is_read_once_with_its_sides(change, came, left):
    readings = read(slide(CARDS, replace(SMALL, **change)))
    assert said(readings) == CARDS
    assert {(one.travel, one.came, one.left) for one in readings} == {(Travel.THROUGH, came, left)}


def test_a_card_as_white_as_its_backdrop():
    assert said(read(slide(CARDS, replace(SMALL, noise=4), room=Room(220)))) == CARDS


def test_a_card_darker_than_its_backdrop():
    shoe = VirtualShoe(0, SMALL, Room(230))
    readings = read(frame for card in CARDS[::-1] for frame in shoe.slide(draw_card(card, 5) // 3))
    assert [(one.verdict.card, one.came) for one in readings] == [(card, "right") for card in CARDS[::-1]]


@pytest.mark.parametrize(
    ("fps", "speed"), [(120, 1.5), (120, 0.05), (60, 1.0), (30, 0.6), (10, 0.2), (1, 0.02)]
)
def test_any_frame_rate_and_speed(fps, speed):
    readings = read(slide(CARDS[:3], replace(SMALL, fps=fps), speed=speed))
    assert said(readings) == CARDS[:3]
    assert {one.travel for one in readings} == {Travel.THROUGH}


@pytest.mark.parametrize("fps", [1, 30, 120])
@pytest.mark.parametrize("ends", [slice(None), slice(1, -1)])
def test_one_frame_of_each_card_and_one_between(fps, ends):
    images = [DARK] + [image for card in CARDS for image in (corner(card), DARK)]
    readings = read(timed(images[ends], fps))
    assert said(readings) == CARDS
    assert {one.travel for one in readings} == {Travel.THROUGH}


def test_one_empty_frame_is_enough_however_thin_the_slivers_beside_it():
    shoe = VirtualShoe(7, SMALL)
    passes = [[frame.image for frame in shoe.frames("2H", speed=0.5 + step / 40)] for step in range(25)]
    images = [image for frames in passes for image in frames[1:-2]]
    assert said(read(timed(images, 120))) == ["2H"] * 25


@pytest.mark.parametrize("pause", [0.3, 6])
def test_a_card_that_pauses_anywhere_is_one_card(pause):
    cards = ["3D", "KS", "2C", "7H", "9S", "TC"]
    readings = read(slide(cards, replace(SMALL, fps=40), speed=0.25, pause=pause))
    assert said(readings) == cards
    assert {one.travel for one in readings} == {Travel.THROUGH}


def test_a_card_with_an_index_in_each_corner_is_one_card():
    face, shoe = draw_card("5H", 5), VirtualShoe(0, SMALL)
    face[:115, -52:] = face[:115, 4:56]
    assert said(read([*shoe.slide(face, speed=0.5), *shoe.slide(face, speed=1.3)])) == ["5H", "5H"]


@pytest.mark.parametrize("start", range(2, 24, 3))
def test_footage_that_starts_in_mid_card_loses_and_invents_nothing(start):
    first, *rest = said(read(slide(["KD", "AS", "4C"], speed=0.5)[start:]))
    assert first in (["KD"] if start < 10 else ["KD", "unsure"])
    assert rest == ["AS", "4C"]


def test_footage_that_ends_in_mid_card_gives_that_card():
    frames = slide(["KD"], speed=0.5)
    readings = read(frames + [(image, time + 1) for image, time, _ in frames[:11]])
    assert [(one.verdict.card, one.travel) for one in readings] == [("KD", "through"), ("KD", "unclear")]


@pytest.mark.parametrize("pause", [0, 4])
def test_a_smudged_card_and_a_blank_one_are_unsure(pause):
    shoe = VirtualShoe(3, replace(SMALL, fps=60))
    frames = [
        *shoe.frames("8S", smudged=True, pause=pause),
        *shoe.frames("3H"),
        *shoe.frames(None, pause=pause),
    ]
    assert said(read([*frames, *shoe.frames("3H")])) == ["unsure", "3H", "unsure", "3H"]


@pytest.mark.parametrize("turns", [0, 1])
def test_a_push_back_is_told_from_a_deal(turns):
    shoe = VirtualShoe(5, replace(SMALL, turns=turns))
    readings = read([frame for back in (1, 0, 1, 1, 0) for frame in shoe.frames("6C", pushed_back=back)])
    assert [one.travel for one in readings] == ["back", "through", "back", "back", "through"]
    assert readings[0].came == readings[0].left == readings[1].came


def test_frames_lost_in_mid_slide_leave_the_way_unclear():
    frames = slide(["6C"], speed=0.15)
    assert [one.travel for one in read(frames[:30] + frames[65:])] == [Travel.UNCLEAR]


@pytest.mark.parametrize("overhang", [-30, -12, -4, 4, 12, 30, 55])
@pytest.mark.parametrize(("front", "behind"), [("9H", "9H"), ("KC", "2D")])
def test_two_cards_pulled_together_are_unsure(front, behind, overhang):
    shoe = VirtualShoe(abs(overhang), SMALL)
    frames = shoe.slide(draw_card(front, 5), behind=draw_card(behind, 5), overhang=overhang, speed=0.6)
    assert said(read(frames)) == ["unsure"]


@pytest.mark.parametrize(("lower", "overhang"), [(0, 36), (0, 16), (8, -20), (8, -45)])
def test_twins_whose_edge_casts_no_shadow_show_by_their_length(lower, overhang):
    face, shift = draw_card("3S", 5), 5 * abs(overhang)
    both = np.full((200, 315 + shift, 3), 18, np.uint8)
    for x, y in ((0, 5), (shift, 5 + lower))[:: 1 if overhang > 0 else -1]:
        both[y:, x : x + 315] = face[: 200 - y]
    track = cv2.copyMakeBorder(both[:150], 0, 0, 220, 220, cv2.BORDER_CONSTANT, value=(18, 18, 18))
    pair = [track[:, x : x + 200] for x in range(0, track.shape[1] - 200, 20)]
    images = [frame.image for frame in slide(["8D"])] + pair
    assert said(read(timed(images, 120))) == ["8D", "unsure"]


@pytest.mark.parametrize("apart", [16, 19, 22])
def test_twins_with_no_empty_frame_between_are_never_one_card(apart):
    images = [frame.image for frame in slide(["AC"], speed=0.5)]
    images += [images[-1]] * 30
    merged = [cv2.max(image, images[max(0, place - apart)]) for place, image in enumerate(images)]
    assert said(read(timed(merged, 120))) in (["unsure"], ["AC", "unsure"], ["AC", "AC"])


def test_a_scratch_on_the_window_is_not_a_second_card():
    frames = slide(CARDS)
    for frame in frames:
        frame.image[:, 170] = frame.image[:, 170] * 0.8
    assert said(read(frames)) == CARDS


def test_a_small_window_in_a_large_frame():
    border = [
        (cv2.copyMakeBorder(image, 90, 90, 200, 200, cv2.BORDER_CONSTANT), time)
        for image, time, _ in slide([*CARDS[:3], None])
    ]
    readings = read(border)
    assert said(readings) == [*CARDS[:3], "unsure"]
    assert {(one.came, one.left) for one in readings} == {("right", "left")}


def test_a_camera_turned_half_way_between_its_sides():
    shoe, turn = VirtualShoe(1, SMALL), cv2.getRotationMatrix2D((100, 75), 40, 1)
    turn[:, 2] += (30, 55)
    frames = [frame for card in CARDS for frame in shoe.frames(card, pushed_back=card == "QH")]
    readings = read([(cv2.warpAffine(image, turn, (260, 260)), time) for image, time, _ in frames])
    assert said(readings) == CARDS
    assert [one.travel is Travel.BACK for one in readings] == [card == "QH" for card in CARDS]


LIGHTS = {
    "drift": lambda time: 0.5 + 0.1 * time,
    "flicker": lambda time: 0.85 + 0.15 * np.sin(630 * time),
    "switched": lambda time: 1.0 if time % 1.7 < 0.9 else 0.6,
    "bands": lambda time: 0.85 + 0.15 * np.sin(np.arange(150) / 9 + 630 * time)[:, None, None],
}


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize("background", [18, 110])
def test_changing_light_loses_and_invents_nothing(light, background):
    shoe = VirtualShoe(2, replace(SMALL, fps=60), Room(background))
    frames = [frame for card in CARDS for frame in (*shoe.frames(card, speed=0.5), *shoe.idle(0.7))]
    lit = [((image * np.float32(LIGHTS[light](time))).astype(np.uint8), time) for image, time, _ in frames]
    heard = said(read(lit))
    # Dimmed, the paper is no lighter than that ceiling was.
    allowed = ("unsure",) if (light, background) == ("switched", 110) else ()
    assert all(got in (card, *allowed) for card, got in zip(CARDS, heard, strict=True))


@pytest.mark.parametrize("fps", [2, 15])
@pytest.mark.parametrize(("sway", "exposure"), [(0, 0), (60, 0.3)])
def test_cards_shown_to_a_webcam(fps, sway, exposure):
    readings = read(shown(CARDS[:4], fps, sway=sway, exposure=exposure))
    assert said(readings) == CARDS[:4]
    assert {one.travel for one in readings} == {Travel.THROUGH}


def test_cards_shown_before_a_plain_wall_are_not_pushed_back():
    readings = read(shown(CARDS[:3], sway=30, background=np.full((270, 360, 3), 130, np.uint8)))
    assert [(one.verdict.card, one.travel) for one in readings] == [
        (card, Travel.THROUGH) for card in CARDS[:3]
    ]


@pytest.mark.parametrize("sway", [0, 60])
def test_a_back_or_a_blank_shown_to_a_webcam_is_unsure(sway):
    assert said(read(shown(["back", "4S", ""], sway=sway))) == ["unsure", "4S", "unsure"]


@pytest.mark.parametrize("busy", [True, False])
def test_a_person_and_the_room_lights_are_not_cards(busy):
    scene = room(1) if busy else np.full((270, 360, 3), 170, np.uint8)
    walk = [*np.linspace(-100, 250, 20), *[250] * 30, *np.linspace(250, 470, 10), *[470] * 10]
    images = [person(scene, x) for x in walk] + [scene // 2] * 30 + [scene] * 10
    assert read(timed([scene * 0, *images], 10)) == []


def test_a_card_in_the_first_frame_of_a_webcam():
    assert said(read(shown(CARDS[:3], sway=40)[20:])) == CARDS[:3]


def test_cards_laid_on_a_bright_window_as_the_exposure_hunts():
    random, images = np.random.default_rng(0), []
    for card in CARDS:
        for held in (None, card, card):
            image = np.full(
                (270, 360, 3), random.integers(20, 60) if held else random.integers(60, 110), np.uint8
            )
            image[20:250, 30:330] = 255
            images.append(
                place(image, held, 180, 135, 90, 3, light=random.uniform(0.3, 0.7)) if held else image
            )
    assert said(read(timed(images, 1))) == CARDS


def test_two_different_cards_in_view_are_unsure():
    table = np.full((270, 360, 3), (40, 110, 30), np.uint8)
    both = place(place(table, "5S", 95, 135), "JD", 260, 135)
    assert said(read(timed([table, both, both, table], 5))) == ["unsure"]


def test_a_card_swapped_with_no_gap_is_unsure():
    assert said(read(timed([DARK, *[corner("5S")] * 40, *[corner("JD")] * 40, DARK], 30))) == ["unsure"]


def test_a_preview_knows_when_a_card_is_in_view_and_read():
    reader, states = stream(), []
    for frame in shown(["9C"], hold=1.2):
        state = len(reader.feed(*frame)), reader.in_pass, reader.already_read
        states += [state] * (states[-1:] != [state])
    assert states == [
        (0, False, False),
        (0, True, False),
        (0, True, True),
        (1, False, False),
        (0, False, False),
    ]


def test_a_card_that_rests_for_hours_is_one_card_in_bounded_memory():
    reader, passes, picture = stream(), [], corner("JS")
    reader.on_pass = passes.append
    frames = [(DARK, 0)] + [(np.roll(picture, step % 2 * 5, axis=1), 40.0 * step) for step in range(1, 200)]
    assert said(reader.read([*frames, (DARK, 8000)])) == ["JS"]
    assert len(passes[0].track.shots) <= MOST_VIEWS
    assert len(passes[0].looks.sightings) <= 60


def test_the_caller_may_reuse_its_buffer():
    buffer = np.empty_like(DARK)
    assert (
        said(read((np.copyto(buffer, image) or buffer, time) for image, time, _ in slide(CARDS[:2])))
        == CARDS[:2]
    )


def test_idle_frames_never_reach_the_networks(monkeypatch):
    reader, frames = stream(), list(VirtualShoe(0, SMALL).idle(2))
    reader.feed(*frames[0])
    monkeypatch.setattr(reader.detector, "network", None)
    assert [reader.feed(*frame) for frame in frames[1:]] == [[]] * 239


class TestWithABeam:
    def test_each_card_is_read_once(self):
        assert said(read(slide(CARDS, pause=0.1), beam=True)) == CARDS

    def test_a_card_that_only_the_beam_saw_is_unsure(self):
        frames = [(DARK, step / 120, 5 < step < 20 or 40 < step < 60) for step in range(70)]
        assert said(read(frames, beam=True)) == ["unsure", "unsure"]

    def test_a_card_that_only_the_camera_saw_is_read(self):
        assert said(read([frame._replace(beam=False) for frame in slide(CARDS[:2])], beam=True)) == CARDS[:2]

    def test_two_pulses_are_never_one_card(self):
        beams = [False, True, True, False, True, True, False]
        images = [DARK, *[corner("4H")] * 3, *[np.roll(corner("4H"), 20, axis=1)] * 2, DARK]
        frames = [(image, time, beam) for (image, time), beam in zip(timed(images, 10), beams, strict=True)]
        assert said(read(frames, beam=True)) == ["unsure"]

    def test_bounce_or_a_dark_frame_does_not_double_a_card(self):
        frames = slide(["4H"], speed=0.3)
        frames[14] = frames[14]._replace(beam=False)
        frames[20] = frames[20]._replace(image=frames[0].image)
        assert said(read(frames, beam=True)) == ["4H"]

    def test_a_dropout_while_a_card_rests_does_not_double_it(self):
        frames = slide(["6D"], replace(SMALL, fps=60), seed=5, speed=0.6, pause=0.3)
        frames[10:14] = [frame._replace(beam=False) for frame in frames[10:14]]
        assert said(read(frames, beam=True)) == ["unsure"]

    def test_a_stuck_beam_never_makes_twins_one_card(self):
        frames = slide(["4H", "4H"])
        stuck = [frames[0], *(frame._replace(beam=True) for frame in frames[1:])]
        assert said(read(stuck, beam=True)) in (["unsure"], ["4H", "4H"])

    def test_a_card_over_it_in_the_first_frame(self):
        assert said(read(slide(CARDS[:2], speed=0.5)[14:], beam=True)) == ["unsure", "7D"]


@pytest.mark.parametrize(("name", "least"), [("slide.mp4", 101), ("window.avi", 50)])
def test_real_footage(shared, name, least):
    path = shared / "footage" / name
    cards, readings = path.with_suffix(".txt").read_text().split(), read(Video(path))
    pairs = list(zip(cards, said(readings), strict=True))
    assert all(got in (card, card[0] + "?", "unsure") for card, got in pairs)
    assert sum(got == card for card, got in pairs) >= least
    assert {one.travel for one in readings} == {Travel.THROUGH}


class TestTheTrackerSetting:
    def test_presence_never_looks_for_a_window(self):
        reader = stream(tracker="presence")
        assert said(reader.read(frame[:2] for frame in slide(CARDS[:2]))) == CARDS[:2]
        assert reader.slide is None

    def test_slide_reads_cards_that_slide_and_asks_about_one_that_is_shown(self):
        assert said(read(slide(CARDS[:2]), tracker="slide")) == CARDS[:2]
        assert said(read(shown(CARDS[:1]), tracker="slide")) == ["unsure"]

    def test_an_unknown_one_is_refused(self):
        with pytest.raises(VisionError, match="slide, presence"):
            stream(tracker="sliding")
