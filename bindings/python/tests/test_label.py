import time

import numpy as np
import pytest
from fourline import NO_MOVE, UNKNOWN, Analyzer, Position
from test_core import random_positions

ANALYZER = Analyzer(hash=16)
HARD = Position("55", board="9x8")
# The move in column 0 wins at once, and the others take a search.
WINNING = Position("151619", board="9x8")


def test_every_form_of_input_gives_the_same_labels():
    games = [[], [3, 3, 4, 2], [0, 1, 2, 0, 1, 2], [3] * 6]
    positions = [Position.from_moves(moves) for moves in games]
    texts = ["".join(str(move + 1) for move in moves) for moves in games]
    boards = np.stack([position.to_array() for position in positions])
    flat = boards.reshape(-1, 42)
    expected = [[NO_MOVE if score is None else score for score in ANALYZER.move_scores(it)] for it in positions]
    mixed = [positions[0], texts[1], tuple(games[2]), np.array(games[3])]
    forms = [positions, iter(positions), np.array(positions), texts, np.array(texts), games, mixed]
    for form in [*forms, flat, flat.tolist(), list(flat * 1.0), list(boards)]:
        assert ANALYZER.label(form).tolist() == expected
    assert ANALYZER.label([]).shape == (0, 7) and ANALYZER.label([], board="9x7").shape == (0, 9)


def test_board_gives_the_size_of_what_does_not_show_its_own():
    position = Position("12", board="5x4", connect=3)
    expected = ANALYZER.label([position]).tolist()
    for form in [["12"], [[0, 1]], position.to_array().reshape(1, 20), [position.to_array().ravel().tolist()]]:
        assert ANALYZER.label(form, board="5x4", connect=3).tolist() == expected
    assert ANALYZER.label(["5"], board="tictactoe").shape == (1, 9)


def test_a_game_that_fills_the_board_is_not_taken_for_its_cells():
    moves = ANALYZER.best_line("3")
    assert len(moves) == 41 and ANALYZER.label([[2, *moves]]).tolist() == [[NO_MOVE] * 7]


@pytest.mark.parametrize(
    ("given", "more", "error", "cause"),
    [
        ("4453", {}, TypeError, "a list of positions"),
        (Position(), {}, TypeError, "a list of positions"),
        ([3, 3, 4], {}, TypeError, "item 0 is 3"),
        ([{3, 4}], {}, TypeError, "item 0 is {3, 4}"),
        (np.array([4453, 44]), {}, ValueError, "as text"),
        ([[3], [0] * 42], {}, ValueError, "cannot be mixed"),
        (["44", None], {}, TypeError, "item 1 is None"),
        (["44", "48"], {}, ValueError, "item 1: .*off the board"),
        (Position("44").to_array(), {}, ValueError, "a list of its own"),
        (Position("44").to_array().tolist(), {}, ValueError, "a list of its own"),
        (np.array([[3, 3], [0, 1]]), {}, ValueError, r"tolist\(\)"),
        (np.zeros((2, 63)), {}, ValueError, "give board="),
        ([[0] * 63], {}, ValueError, "needs board="),
        ([[0] * 42, [3, 3]], {}, ValueError, "item 1 is not such a board"),
        (np.zeros((2, 7, 6)), {"board": "7x6"}, ValueError, "are for 6x7"),
        ([Position()], {"connect": 5}, ValueError, "lines of 4"),
        ([Position(), HARD], {}, ValueError, "item 1 is for 9x8"),
        (["44"], {"first": "mover"}, ValueError, "only for boards"),
        (["44"], {"nodes": -1}, ValueError, "nodes"),
        (["44"], {"timeout": -1}, ValueError, "timeout"),
    ],
)
def test_what_could_be_misread_is_refused(given, more, error, cause):
    with pytest.raises(error, match=cause):
        ANALYZER.label(given, **more)


@pytest.mark.parametrize("weak", [False, True])
@pytest.mark.parametrize("limit", [{"nodes": 0}, {"nodes": 300}, {"timeout": 0}])
def test_within_a_limit_a_label_is_exact_or_unknown(weak, limit):
    positions = random_positions(150, Position(), 12)
    exact = ANALYZER.label(positions, weak=weak)
    limited = Analyzer(hash=4, book=False).label(positions, weak=weak, **limit)
    unknown = limited == UNKNOWN
    assert (limited == exact)[~unknown].all() and (exact[unknown] != NO_MOVE).all()
    assert unknown.any() and (exact[~unknown] != NO_MOVE).any() and UNKNOWN not in exact


def test_the_timeout_is_for_a_position_and_not_for_each_of_its_moves():
    # Processor time, which other programs cannot lengthen. With a timeout for each move, it could be nine times as much.
    analyzer = Analyzer(threads=1, hash=1)
    start = time.process_time()
    assert (analyzer.label([HARD], timeout=0.3) == UNKNOWN).all()
    assert time.process_time() - start < 0.9


def test_progress_comes_by_the_clock_and_ctrl_c_keeps_the_work(ctrl_c):
    steps = []

    def note(done, total):
        steps.append((done, total))
        if len(steps) == 3:
            ctrl_c(0)

    full = Position("1212121", board="9x8")
    with pytest.raises(KeyboardInterrupt) as caught:
        ANALYZER.label([full, WINNING] + [HARD] * 3000, progress=note)
    labels = caught.value.labels
    assert steps[:3] == [(0, 3002), (1, 3002), (1, 3002)]
    assert (labels[0] == NO_MOVE).all() and labels[1, 0] > 0 and (labels[2:] == UNKNOWN).all()


def test_a_progress_function_that_asks_the_same_analyzer_gets_an_error_and_no_deadlock():
    with pytest.raises(RuntimeError, match="use another"):
        ANALYZER.label([HARD], progress=lambda *_: ANALYZER.score("4453"))
    assert ANALYZER.score("4453") == -2


def test_a_table_is_read_whatever_type_pandas_gives_it():
    pandas = pytest.importorskip("pandas")
    expected = [[-5, -5, -2, -3, -4, -2, -2]]
    cells = pandas.DataFrame([Position("4453").to_array().ravel()]).astype("Int64")
    assert ANALYZER.label(cells).tolist() == expected
    assert ANALYZER.label(pandas.DataFrame({"moves": ["4453"]})).tolist() == expected
    cells.iloc[0, 0] = pandas.NA
    with pytest.raises(TypeError, match="numbers"):
        ANALYZER.label(cells)
