import copy
import multiprocessing
import pickle
import random
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import fourline
import numpy as np
import pytest
from fourline import Analyzer, Engine, Position

ANALYZER = Analyzer(hash=16)
COMMAND = shutil.which("fourline", path=sys.exec_prefix + "/bin") or "fourline"


def random_positions(count, start, skipped):
    chance, positions = random.Random(1), []
    while len(positions) < count:
        position = start
        while not position.is_over:
            position = position.play(chance.choice(position.legal_moves()))
            positions += [position] * (position.plies >= skipped)
    return positions[:count]


def test_a_position_describes_itself():
    won = Position("1212121")
    assert (won.is_over, won.winner, won.legal_moves(), won.plies) == (True, 1, [], 7)
    assert won.winning_cells() == [(5, 0), (4, 0), (3, 0), (2, 0)]
    assert won.threats(2) == [(2, 1)]
    assert won.mirrored() == Position("7676767") and len({won, copy.deepcopy(won)}) == 1
    assert Position("12").to_array()[-1].tolist() == [1, 2, 0, 0, 0, 0, 0]
    wide = Position("55", board="9x7", connect=5)
    assert (wide.width, wide.height, wide.connect, wide.player) == (9, 7, 5, 1)
    assert eval(repr(wide)) == wide != Position("55", board="9x7")
    assert ANALYZER.move_scores(Position("b2", board="tictactoe"))[3:6] == [-2, None, -2]


@pytest.mark.parametrize(
    ("start", "skipped"),
    [(Position(), 0), (Position(board="5x4", connect=3), 0), (Position(board="10x5"), 28), (Position(board="3x3"), 0)],
)
def test_labels_are_the_scores_of_the_moves(start, skipped):
    positions = random_positions(120, start, skipped)
    boards = np.stack([position.to_array() for position in positions])
    labels = ANALYZER.label(boards, connect=start.connect)
    assert labels.dtype == np.int8
    for position, row in zip(positions, labels, strict=True):
        expected = {move: -ANALYZER.score(position.play(move)) for move in position.legal_moves()}
        assert row.tolist() == [expected.get(move, fourline.NO_MOVE) for move in range(len(row))]
    weak = ANALYZER.label(boards, connect=start.connect, weak=True)
    assert (weak == np.where(labels == fourline.NO_MOVE, labels, np.sign(labels))).all()


def test_any_integer_type_and_layout_gives_the_same_labels(capsys):
    boards = np.stack([position.to_array() for position in random_positions(50, Position(), 16)])
    labels = ANALYZER.label(boards)
    for same in [boards.astype(">u2"), np.asfortranarray(boards, np.int64), boards.tolist(), boards.astype(np.uint64)]:
        assert (ANALYZER.label(same) == labels).all()
    assert (ANALYZER.label(boards[::-2, :, ::-1]) == labels[::-2, ::-1]).all()
    assert ANALYZER.label(boards[:0]).shape == (0, 7)
    steps = []
    ANALYZER.label(np.zeros((5000, 6, 7), int), progress=lambda *step: steps.append(step))
    assert len(steps) > 1 and steps[-1] == (5000, 5000)
    ANALYZER.label(boards, progress=True)
    assert capsys.readouterr().err.endswith("50 of 50 boards\n")


def signed(position, one):
    """The board with 1 for this player's discs, and -1 for the other's."""
    board = position.to_array()
    return np.where(board == 0, 0, np.where(board == one, 1, -1)).astype(np.float32)


def test_boards_are_read_from_the_movers_side_and_as_planes():
    positions = random_positions(60, Position(), 0)
    labels = ANALYZER.label([position.to_array() for position in positions])
    mover = np.stack([signed(position, position.player) for position in positions])
    planes = np.stack([mover == 1, mover == -1], axis=1)
    fixed = np.stack([signed(position, 1) for position in positions])
    for boards in [mover, planes, planes.astype(float), np.moveaxis(planes, 1, -1)]:
        assert (ANALYZER.label(boards, first="mover") == labels).all()
        assert [Position.from_array(board) for board in boards] == positions
    for boards in [planes, fixed, np.stack([fixed == 1, fixed == -1], axis=1)]:
        assert (ANALYZER.label(boards) == labels).all()
    assert (ANALYZER.label(-fixed, first=2) == labels).all()
    for doubtful in [mover, -fixed]:
        with pytest.raises(ValueError, match=r'first="mover".*first=2'):
            ANALYZER.label(doubtful)


def test_either_side_may_begin_where_the_player_is_given():
    positions = random_positions(60, Position(), 0)
    labels = ANALYZER.label([position.to_array() for position in positions])
    began = np.random.default_rng(1).choice([1, -1], len(positions))
    boards = np.stack([signed(position, 1) for position in positions]) * began[:, None, None]
    players = began * [1 if position.player == 1 else -1 for position in positions]
    assert (ANALYZER.label(boards, player=players) == labels).all()
    assert [Position.from_array(board, player=side) for board, side in zip(boards, players, strict=True)] == positions
    with pytest.raises(ValueError, match=r"give (first|player)"):
        ANALYZER.label(boards)
    with pytest.raises(ValueError, match="wrong side to move"):
        ANALYZER.label(boards, player=-players)


def test_text_is_read_as_the_commands_read_it():
    position = Position("4453")
    board = position.to_array()
    for text in [repr(board), str(board * 1.0), str(board.tolist()), str(position), "4.0,4.0,5.0,3.0", "4.453e+03"]:
        assert Position(text) == position
    assert Position("https://connect4.gamesolver.org/?pos=55", board="9x7") == Position("55", board="9x7")


def with_cell(value, row=5):
    boards = np.zeros((3000, 6, 7), np.int64)
    boards[2500, row, 0] = value
    return boards


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Position("48"), ValueError, "off the board"),
        (lambda: Position(4453), TypeError, "int"),
        (lambda: Position("\ud800"), ValueError, "surrogate"),
        (lambda: Position(board="99x99"), ValueError, "99x99"),
        (lambda: Position(connect=-1), ValueError, "connect must be from 3 to 8"),
        (lambda: Position().play(-1), ValueError, "off the board"),
        (lambda: Position().play(10**30), ValueError, "out of range"),
        (lambda: Position().play(1.5), TypeError, "float"),
        (lambda: Position.from_moves([0] * 7), ValueError, "index 6: the column is full"),
        (lambda: Position.from_array(np.zeros(42, int)), ValueError, "shape"),
        (lambda: Position.from_array(np.zeros((0, 0), int)), ValueError, "0x0"),
        (lambda: ANALYZER.label(with_cell(257)), ValueError, "board 2500: a cell holds 257"),
        (lambda: ANALYZER.label(with_cell(1, row=0)), ValueError, "board 2500: the disc on a6 is floating"),
        (lambda: ANALYZER.label(with_cell(2)), ValueError, "board 2500: wrong counts"),
        (lambda: ANALYZER.label(np.full((1, 6, 7), 0.5)), ValueError, "a cell holds 0.5"),
        (lambda: ANALYZER.label(np.full((1, 6, 7), "x")), TypeError, "numbers"),
        (lambda: ANALYZER.label(np.zeros((1, 3, 6, 7))), ValueError, "two planes"),
        (lambda: ANALYZER.label(np.zeros((2, 6, 7)), player=[1, 2, 1]), ValueError, "broadcast"),
        (lambda: Position.from_array(np.zeros((6, 7)), first=3), ValueError, "first must be"),
        (lambda: Position.from_array(np.ones((2, 6, 7))), ValueError, "1 in one of them"),
        (lambda: Position('["4453", "44", "532"]'), ValueError, "a list of 3 items"),
        (lambda: Position("4453\n44"), ValueError, "several positions"),
        (lambda: ANALYZER.score(None), TypeError, "Position or text"),
        (lambda: ANALYZER.score("4", timeout=float("nan")), ValueError, "seconds"),
        (lambda: ANALYZER.explain("4", 7), ValueError, "off the board"),
        (lambda: ANALYZER.best_line(Position(board="9x8"), timeout=0.01), TimeoutError, "not proved"),
        (lambda: ANALYZER.move_scores(Position(board="9x8"), timeout=0), TimeoutError, "not proved"),
        (lambda: Analyzer(threads=0), ValueError, "threads"),
        (lambda: Analyzer(book=__file__), ValueError, "not a Fourline book"),
        (lambda: Engine(level=11), ValueError, "level must be from 1 to 10"),
        (lambda: Engine().best_move("1212121"), ValueError, "over"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_perfect_policy_is_graded_perfect():
    grades = ANALYZER.grade(lambda position: np.int64(ANALYZER.best_moves(position)[-1]), 100)
    assert (grades.accuracy, grades.best) == (1, 100)
    assert ANALYZER.grade(lambda _: 4, [Position("44")]).blunders == 1
    assert ANALYZER.review([3, 3, 4, 2]) == ANALYZER.review("4453")


def test_grade_leads_with_the_moves_that_keep_the_result_and_counts_illegal_ones():
    choices = {Position("4455"): 3, Position("445"): 9, Position("44"): 4, Position("4"): 3}
    grades = ANALYZER.grade(choices.get, list(choices))
    assert (grades.moves, grades.best, grades.blunders, grades.illegal) == (4, 1, 1, 1)
    assert (grades.kept, grades.accuracy) == (0.5, 0.25)
    assert grades.kept_interval == pytest.approx((0.15, 0.85), abs=0.001)
    assert repr(grades).startswith("Accuracy(kept=0.5, kept_interval=(0.15")


def test_everything_pickles():
    for value in [Position("5", board="9x7", connect=5), ANALYZER.explain("4453", 2), ANALYZER.review("4453")]:
        assert pickle.loads(pickle.dumps(value)) == value
    engine = Engine(level=2, seed=7)
    twin = pickle.loads(pickle.dumps(engine))
    moves = [[player.best_move("") for _ in range(20)] for player in (engine, twin)]
    assert moves[0] == moves[1] and len(set(moves[0])) > 1


def inherited_score(position):
    return ANALYZER.score(position)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_it_works_in_other_processes(method):
    positions = random_positions(20, Position(), 12)
    scores = [ANALYZER.score(position) for position in positions]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(ANALYZER.score, positions) == scores
        assert method != "fork" or pool.map(inherited_score, positions) == scores


@pytest.mark.parametrize(
    "call",
    [
        ANALYZER.score,
        ANALYZER.best_line,
        lambda position: ANALYZER.label([position.to_array()]),
        lambda position: ANALYZER.explain(position, timeout=None),
        lambda _: ANALYZER.review("55", board="9x8", timeout=None),
        lambda position: Engine().best_move(position, movetime=1e6),
    ],
)
def test_ctrl_c_ends_a_call_that_would_never_end(call, ctrl_c):
    ctrl_c(0.2)
    with pytest.raises(KeyboardInterrupt):
        call(Position(board="9x8"))
    assert ANALYZER.score("4453") == -2


def test_a_notebook_gets_a_picture_with_scores():
    def texts(position):
        return [text.text for text in ElementTree.fromstring(position._repr_svg_()).findall("{*}text")]

    assert texts(Position()) == ["-2", "-1", "0", "+1", "0", "-1", "-2"]
    assert texts(Position(board="9x8")) == ["?"] * 9


def test_the_command_solves_and_referees_itself(tmp_path):
    def run(*words, text=""):
        return subprocess.run([COMMAND, *words], input=text, capture_output=True, text=True, cwd=tmp_path, check=False)

    assert run("solve", text="4453\n").stdout == "4453 -2\n"
    assert run(text="moves 4453\nsolve\n").stdout == "score -2\n"
    assert (run("solve", text="48\n").returncode, run("--nothing").returncode) == (1, 2)
    played = run("match", "--engine", "name=a", "--engine", "name=b", "--each", "depth=2", "--out", "games.jsonl")
    assert played.returncode == 0 and len((tmp_path / "games.jsonl").read_text().splitlines()) > 1


def test_numpy_is_imported_only_when_it_is_needed():
    code = "import fourline, sys; fourline.Analyzer().score('4'); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_without_numpy_an_array_is_an_import_error():
    code = "import sys; sys.modules['numpy'] = None; import fourline; fourline.Position('4').to_array()"
    finished = subprocess.run([sys.executable, "-c", code], check=False, capture_output=True, text=True)
    assert "ModuleNotFoundError" in finished.stderr


def test_unaligned_and_big_endian_boards_are_read():
    position = fourline.Position("4453")
    cells = position.to_array().astype(np.float64)
    unaligned = np.frombuffer(b"\0" + cells.tobytes(), np.float64, offset=1).reshape(cells.shape)
    assert fourline.Position.from_array(unaligned) == fourline.Position.from_array(cells.astype(">f8")) == position


def test_what_is_not_proved_is_guessed() -> None:
    position = Position("55", board="9x8")
    explanation = ANALYZER.explain(position, 0, timeout=0)
    hint = ANALYZER.hint(position, timeout=0)
    assert (explanation.result, explanation.basis) == (None, "unproven")
    assert (explanation.guess.column, hint.guess.column) == (0, hint.column)
    assert explanation.guess.chance < hint.guess.chance
    review = ANALYZER.review("51", board="9x8", timeout=0)
    edge = review.moves[1]
    assert (edge.grade, edge.looks_weak, review.second.accuracy) == ("unknown", True, None)
    assert edge.guess.chance < edge.best_guess.chance
    assert ANALYZER.hint("4455").guess is None
