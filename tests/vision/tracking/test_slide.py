"""A dealer, a room and the kit's whole path. What left the shoe is what the table hears, or play stops."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.audit import LAST_WORD, Result, play, result_of
from smartshoe.commissioning.virtual_kit import DOWNLIGHTS, VirtualKit, VirtualTable, usual_fitting
from smartshoe_vision.calibration.calibrator import calibrate
from smartshoe_vision.media.videos import Video
from smartshoe_vision.readings import Travel
from smartshoe_vision.recognition.deck import CARDS
from smartshoe_vision.simulation.actors import DealerMove, Limb, MovingCard
from smartshoe_vision.simulation.artwork import WIDTH, draw_back, draw_blank, draw_card
from smartshoe_vision.simulation.dealer import CUFFS, FELT, GLOVES, SHOE, SKINS
from smartshoe_vision.simulation.motion import Leg, Path
from smartshoe_vision.simulation.room import CeilingLamp, Room
from smartshoe_vision.simulation.shoe import KIT, OPEN_KIT
from smartshoe_vision.tracking.gauge import Gauge
from smartshoe_vision.tracking.slide import SlideTracker
from smartshoe_vision.tracking.track import CardCount, Course
from smartshoe_vision.tracking.window import Window
from tests.vision.footage import read

face = cache(draw_card)
PALE = (200, 200, 200)
PANEL = Room(45, 0.2, (CeilingLamp(24, 14, 14, 40, 420, round=False),), flicker=0.15, dirt=10)


def results(moves, room=DOWNLIGHTS, seed=0, optics=OPEN_KIT):
    """For each move, with the sensor and without it."""
    table = VirtualTable(seed, room, optics)
    first, fitting = next(table.shoe.idle(0)), usual_fitting(optics)
    rests = [(DealerMove((Limb(SKINS[0], Path.of(-90, Leg(-91, 10)), 0, 0),)), 0.3)]
    rests += [(move, LAST_WORD) for move in moves]
    with VirtualKit(fitting, first) as sensing, VirtualKit(fitting, first, sensor=False) as plain:
        played = list(play(table, (sensing, plain), rests))
    return [{result_of(move.left, heard) for heard in told} for move, told in played[1:]]


def pull(picture, *legs, left=("?",)):
    return DealerMove((MovingCard(picture, Path.of(SHOE, *legs or [Leg(FELT, 700)]), skew=1),), left)


@pytest.mark.parametrize("room", [DOWNLIGHTS, PANEL], ids=["downlights", "panel"])
def test_hands_gloves_and_cuffs_are_nothing(room):
    back_to_shoe = Path.of(140, Leg(-110, 1200))
    limbs = [Limb(colour, back_to_shoe, 8, 120, 16, 2, fingers=2) for colour in (SKINS[0], SKINS[3], *GLOVES)]
    limbs += [Limb(colour, back_to_shoe, 15, 180, 60, 40, fingers=0) for colour in CUFFS[1:]]
    limbs += [Limb(SKINS[1], Path.of(-110, Leg(150, 600)), 5, 90, 60, 25)]
    moves = [move for limb in limbs for move in (DealerMove((limb,)), pull(face("7D"), left=("7D",)))]
    assert results(moves, room) == [{Result.RIGHT}] * len(moves)


def test_a_finger_that_rests_on_the_glass_is_nothing():
    rest = Path.of(90, Leg(20, 600, 1.2), Leg(-60, 600))
    moves = [DealerMove((Limb(colour, rest, 16, 90),)) for colour in (SKINS[0], GLOVES[0])]
    assert results(moves) == [{Result.RIGHT}] * 2


# With no roof, a court card's dark print beside a lamp can pass for its tail, and the table asks.
@pytest.mark.parametrize(("card", "optics"), [("KH", KIT), ("7H", OPEN_KIT)], ids=["roofed", "open"])
@pytest.mark.parametrize("out", [10, 35, 52, 75])
def test_a_card_that_goes_all_the_way_back_stops_nothing(out, card, optics):
    back = pull(face(card), Leg(out, 400, 0.2), Leg(SHOE, 300), left=())
    assert results([back, pull(face(card), left=(card,))], optics=optics) == [{Result.RIGHT}] * 2


@pytest.mark.parametrize("out", [WIDTH + tail for tail in (17, 24, 29, 31, 33, 35)])
def test_a_card_that_stops_with_its_tail_at_a_panels_edge_is_not_dealt(out):
    backs = [pull(face("KC"), Leg(out, 450, wait), Leg(SHOE, 400), left=()) for wait in (0.05, 0.3, 0.9)]
    assert all(Result.SILENT not in heard for heard in results(backs, PANEL))


@pytest.mark.parametrize("shadow", [0.125, 0.25])
def test_a_seam_gives_away_two_aces_that_change_speed_while_blank(shadow):
    path = Path.of(SHOE, Leg(46, 500), Leg(58, 1200), Leg(FELT, 500))
    pair = MovingCard(face("AS"), path), MovingCard(face("AS"), path.shifted(-4), shadow=shadow)
    assert results([DealerMove(pair, ("AS", "AS"))]) == [{Result.STOPPED}]


@pytest.mark.parametrize(("apart", "out"), [(10, 20), (30, 38), (45, 55), (25, 42)])
def test_a_card_that_drags_the_next_one_out_is_never_lost(apart, out):
    path = Path.of(SHOE, Leg(FELT, 500))
    dragged = path.shifted(-apart).until(path.reaches(out + apart)).then(Leg(out, 100, 0.5), Leg(SHOE, 400))
    move = DealerMove((MovingCard(face("2D"), path), MovingCard(face("AS"), dragged)), ("2D",))
    assert results([move])[0] <= {Result.RIGHT, Result.STOPPED}


@pytest.mark.parametrize("speed", [700, 1100])
def test_a_dragged_card_shows_by_its_index_though_the_guessed_length_comes_out_right(speed, monkeypatch):
    usual_fitting(OPEN_KIT)
    monkeypatch.setattr(Gauge, "count", lambda *_: CardCount.ONE)
    path = Path.of(SHOE, Leg(FELT, speed))
    dragged = path.shifted(-12).until(path.reaches(56)).then(Leg(44, 100, 0.4), Leg(FELT, 900))
    move = DealerMove((MovingCard(face("KD"), dragged), MovingCard(face("AS"), path)), ("AS", "KD"))
    assert results([move]) == [{Result.STOPPED}]


@pytest.mark.parametrize("apart", [3, 8, 30, 60])
@pytest.mark.parametrize("hidden", [0, 1])
def test_twins_with_no_seam_show_by_their_length(apart, hidden):
    path = Path.of(SHOE, Leg(FELT + apart, 800))
    twins = [MovingCard(face("8D"), path), MovingCard(face("8D"), path.shifted(-apart))][:: 1 - 2 * hidden]
    assert results([DealerMove(tuple(twins), ("8D", "8D"))]) == [{Result.STOPPED}]


@pytest.mark.parametrize("room", [DOWNLIGHTS, PANEL, Room(30, 0.2)], ids=["downlights", "panel", "bare"])
@pytest.mark.parametrize("speed", [300, 1300])
def test_a_back_or_a_blank_of_any_colour_is_a_card(room, speed):
    pictures = [draw_back((70, 20, 20), border) for border in (0, 4)]
    pictures += [
        draw_blank(colour) for colour in ((30, 30, 30), (40, 60, 40), (40, 40, 240), (245, 245, 245))
    ]
    moves = [pull(picture, Leg(FELT, speed)) for picture in pictures]
    assert results(moves, room) == [{Result.STOPPED}] * len(moves)


def test_a_blank_of_the_ceilings_own_shade_shows_against_its_lamps():
    assert results([pull(draw_blank((42, 42, 42)), Leg(FELT, 300))]) == [{Result.STOPPED}]


@pytest.mark.parametrize(("shade", "speed"), [(50, 150), (47, 1400)])
def test_a_blank_within_a_few_grey_levels_of_a_bare_ceiling_is_a_card(shade, speed):
    moves = [pull(draw_blank((shade,) * 3), Leg(FELT, speed))] * 3
    assert results(moves, Room(40, 0.1)) == [{Result.STOPPED}] * 3


@pytest.mark.parametrize(
    ("ceiling", "picture"), [(20, draw_blank((10, 10, 10))), (45, draw_back((60, 20, 45), 0))]
)
def test_a_dark_card_is_not_lost_in_the_rooms_flicker(ceiling, picture):
    room = Room(ceiling, 0.15, (CeilingLamp(30, 27, 6, 6, 800),), flicker=0.4)
    moves = [pull(picture, Leg(FELT, speed)) for speed in (300, 700, 1100)]
    assert results(moves, room) == [{Result.STOPPED}] * 3


def test_lamps_that_are_switched_between_and_during_cards():
    cards = ["9H", "QC", "4S", "KD", "TC", "5H"]
    moves = [pull(face(card), Leg(FELT, 450), left=(card,)) for card in cards]
    heard = results(moves, replace(PANEL, switched=1.31))
    # A panel that lights up just behind a tail looks like that tail, at rest. That one card is asked about.
    assert [one for one in heard if one != {Result.RIGHT}] in ([], [{Result.STOPPED}])


@pytest.mark.parametrize(
    "light",
    [
        lambda view: cv2.circle(view, (80, 60), 39, PALE, -1),
        lambda view: cv2.rectangle(view, (41, 21), (119, 99), PALE, -1),
        lambda view: cv2.circle(cv2.rectangle(view, (20, 0), (100, 90), PALE, -1), (154, 55), 7, PALE, -1),
    ],
    ids=["downlight", "panel", "panel and glint"],
)
def test_a_lamp_that_is_lit_behind_a_card_does_not_pass_for_it_once_it_has_gone(light):
    window = Window(x=79.5, y=59.5, heading=0, length=160, breadth=120)
    tracker, dark = SlideTracker(window, Gauge(), PALE), np.full((120, 160, 3), 20, np.uint8)
    coming = [cv2.rectangle(dark.copy(), (0, 0), (head, 120), PALE, -1) for head in range(20, 220, 20)]
    frames = [dark] * 20 + coming + [light(dark + 30)] * 90
    tracks = [tracker.see(frame, at / 120) for at, frame in enumerate(frames)]
    assert [track.course for track in tracks if track][:1] == [Course.BROKEN]


LEGS = st.builds(Leg, st.floats(SHOE, WIDTH + 35), st.floats(100, 1500), st.sampled_from([0, 0, 0.05, 0.3]))


@st.composite
def movements(draw):
    """A card goes to and fro. It may drag a second one for a time, and each ends in the shoe or out of it."""
    push, speed = draw(st.sampled_from([np.inf, 15_000])), st.floats(200, 1500)
    ends = draw(st.lists(st.sampled_from([FELT + WIDTH, FELT + WIDTH, SHOE]), min_size=1, max_size=2))
    path = Path.of(SHOE, *draw(st.lists(LEGS, max_size=3)), Leg(ends[0], draw(speed)), push=push)
    paths = [path]
    if len(ends) == 2:
        dragged = path.shifted(-draw(st.floats(5, 60))).until(draw(st.floats(0.1, 1)) * path.end)
        waiting = Leg(float(dragged.places[-1]), 100, path.end - dragged.end + 0.1)
        ends[1] = ends[0] if waiting.to > FELT / 2 + 20 else ends[1]
        paths.append(dragged.then(waiting, Leg(ends[1], draw(speed)), push=push))
    cards = [draw(st.sampled_from(CARDS)) for _ in paths]
    actors = [
        MovingCard(face(card), one, skew=draw(st.floats(-4, 4)))
        for card, one in zip(cards, paths, strict=True)
    ]
    hand = Limb(draw(st.sampled_from(SKINS + GLOVES)), path.shifted(-WIDTH - 4), 12, 120, height=2)
    left = tuple(card for card, end in zip(cards, ends, strict=True) if end > SHOE)
    return DealerMove((*[hand] * draw(st.booleans()), *actors[:: draw(st.sampled_from([1, -1]))]), left)


@settings(max_examples=40)
@given(movements(), st.integers(0, 1000))
def test_what_left_the_shoe_is_dealt_or_play_stops(move, seed):
    assert Result.SILENT not in results([move], Room.any(np.random.default_rng(seed)), seed)[0]


@pytest.mark.parametrize(
    ("clip", "most_stops"),
    [
        *((clip, 0) for clip in ("quiet", "downlights", "panel", "fingers", "gloves", "evening", "riser")),
        ("dragged", 4),
        ("returned", 4),
        ("doubled", 3),
    ],
)
def test_the_tables_clips_each_calibrated_on_itself(shared, clip, most_stops):
    path = shared / "footage/table" / f"{clip}.mp4"
    calibration = calibrate(iter(Video(path))).calibration
    readings = [one for one in read(Video(path), calibration=calibration) if one.travel is not Travel.BACK]
    heard = [one.verdict.card if one.travel is Travel.THROUGH else None for one in readings]
    dealt = path.with_suffix(".txt").read_text().split()
    assert all(got in (card, None) for card, got in zip(dealt, heard, strict=True))
    assert heard.count(None) <= most_stops
