import json
from itertools import groupby

from hypothesis import given
from hypothesis import strategies as st

from smartshoe.game.coup import Winner
from smartshoe.game.roads import DERIVED, Result, roads
from tests.game.dealing import hands

WINNERS = {"B": Winner.BANKER, "P": Winner.PLAYER, "T": Winner.TIE}
shoes = st.lists(st.tuples(st.sampled_from("BPT"), st.integers(1, 12)), max_size=25).map(
    lambda streaks: "".join(mark * length for mark, length in streaks)
)


def board(text):
    return roads(Result(WINNERS[mark]) for mark in text)


def places(cells):
    return [[cell["column"], cell["row"]] for cell in cells]


def test_all_424_reference_cases(shared):
    cases = json.loads((shared / "vectors/roads_consensus.json").read_text())["cases"]
    assert len(cases) == 424
    for case in cases:
        found = board(case["results"])
        big = found["big_road"]
        assert {name: found[name] for name in DERIVED} == {name: case[name] for name in DERIVED}
        assert found["ask"] == {"banker": case["ask_banker"], "player": case["ask_player"]}
        assert [cell["ties"] for cell in big] == case["ties_per_cell"]
        streaks = groupby(cell["winner"][0].upper() for cell in big)
        assert [f"{mark}{len(list(run))}" for mark, run in streaks] == case["columns"]
        assert case["big_road_cells"] in (None, places(big))


def test_the_first_column_is_compared_and_an_overhang_is_blue_once():
    assert [board(text)["big_eye_boy"] for text in ("BPB", "BPP", "BPPP")] == ["r", "b", "br"]


def test_the_bead_plate_takes_every_result_down_its_columns():
    assert places(board("BTPPTBPB")["bead_plate"]) == [*([0, row] for row in range(6)), [1, 0], [1, 1]]


def test_a_tail_turns_above_an_older_one_and_never_drops():
    second = places(board("B" * 7 + "P" * 8)["big_road"])[7:]
    assert second == [[1, 0], [1, 1], [1, 2], [1, 3], [1, 4], [2, 4], [3, 4], [4, 4]]


def test_ties_wait_for_a_first_cell_and_break_no_streak():
    assert (board("TT")["leading_ties"], board("TT")["big_road"]) == (2, [])
    found = board("TTBTB")
    assert found["leading_ties"] == 0
    assert [(cell["column"], cell["row"], cell["ties"]) for cell in found["big_road"]] == [
        (0, 0, 3),
        (0, 1, 0),
    ]


def test_pairs_naturals_and_totals_reach_the_cells():
    found = roads(map(Result.of, [hands("2 2 3", "K 6"), hands("8 K", "4 4")]))
    first = {"column": 0, "row": 0, "winner": "player", "player_pair": True, "natural": False, "total": 7}
    assert found["bead_plate"][0] == first | {"banker_pair": False}
    assert found["big_road"] == [first | {"banker_pair": True, "ties": 1}]
    assert found["counts"] == {
        "coups": 2, "player": 1, "banker": 0, "tie": 1, "player_pair": 1, "banker_pair": 1, "natural": 1,
    }  # fmt: skip


@given(shoes)
def test_no_two_marks_share_a_cell(text):
    found = json.loads(json.dumps(board(text)))
    for cells in (found["big_road"], *found["cells"].values()):
        assert len({(cell["column"], cell["row"]) for cell in cells}) == len(cells)
        assert all(0 <= cell["row"] < 6 for cell in cells)
    assert all("".join(cell["colour"] for cell in found["cells"][name]) == found[name] for name in DERIVED)


@given(shoes)
def test_the_ask_roads_come_true(text):
    before = board(text)
    for side, asked in before["ask"].items():
        after = board(text + side[0].upper())
        assert "".join(after[name].removeprefix(before[name]) or "-" for name in DERIVED) == asked
