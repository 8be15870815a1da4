"""Whether the engine gets the result of each empty board that it has a strategy for."""

import functools
from concurrent.futures import ThreadPoolExecutor

from fourline import Engine, Position

from measure.games import play
from measure.machine import cores
from measure.page import share, table
from measure.processes import run
from measure.setup import ROOT, Setup

DEFENDING_LEVELS = (1, 5, 8)
GAMES_A_BOARD = 90
# By the first player's result: a title, and the milliseconds for a move. A move that holds a draw takes all its time.
KINDS = {1: ("The first player wins", 100), -1: ("The second player wins", 100), 0: ("A draw", 10)}


def _gets_result(setup: Setup, result: int, job: tuple[str, int]) -> bool:
    board, game = job
    side = {1: 1, -1: 2, 0: 1 + game % 2}[result]
    defender = Engine(level=DEFENDING_LEVELS[game % len(DEFENDING_LEVELS)], seed=game, book=False)

    def defend(position: Position) -> int:
        return defender.best_move(position, movetime=0.01)

    winner = play(setup, board, side, KINDS[result][1], defend).winner
    return winner == side or (winner is None and result == 0)


def _result(setup: Setup, board: str) -> int:
    return int(run(setup.program, "solve", "--weak", "--board", board, lines=["startpos"]).output.split()[1])


def measure(setup: Setup) -> str:
    books = [path for path in (ROOT / "crates" / "books" / "src").glob("*.book") if path.stem != "7x6"]
    books.sort(key=lambda path: [int(side) for side in path.stem.split("x")])
    results = {path.stem: _result(setup, path.stem) for path in books}
    rows = []
    with ThreadPoolExecutor(cores()) as pool:
        for result, (title, milliseconds) in KINDS.items():
            boards = [board for board in results if results[board] == result][: setup.size(len(books), quick=1)]
            jobs = [(board, game) for board in boards for game in range(setup.size(GAMES_A_BOARD, quick=1))]
            successes = sum(pool.map(functools.partial(_gets_result, setup, result), jobs))
            rows.append([title, ", ".join(boards), f"{milliseconds} ms", share(successes, len(jobs))])
    megabytes = sum(path.stat().st_size for path in books) / 1e6
    games = table(["With best play", "Boards", "A move", "Games with that result or better"], rows, text_columns=2)
    return f"{games}\n\nThe {len(books)} books take {megabytes:.1f} MB."
