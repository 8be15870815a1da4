"""The jobs that are timed through each interface, with their inputs."""

import functools
import random
from collections.abc import Callable
from typing import NamedTuple

from fourline import Analyzer, Position
from sampling import positions

from measure.games import keeps_result
from measure.processes import MeasurementError, run
from measure.setup import Setup

Lines = list[str]


def _whole(inputs: Lines, answers: Lines) -> Lines:
    return answers


class Feature(NamedTuple):
    name: str
    """What the drivers call it."""
    title: str
    unit: str
    sizes: tuple[int, ...]
    make_input: Callable[[Setup, int], Lines]
    essence: Callable[[Lines, Lines], Lines] = _whole
    """From the input and the answers, what every interface must agree on. It may refuse an answer outright."""


def _positions_between(first_ply: int, last_ply: int) -> Callable[[Setup, int], Lines]:
    def make(setup: Setup, count: int) -> Lines:
        # There are many games to choose from, so that few positions follow from each other.
        drawn = {moves for moves in positions(30 * count + 1000, seed=setup.seed) if moves != "startpos"}
        fitting = sorted(moves for moves in drawn if first_ply <= len(moves) <= last_ply)
        return random.Random(setup.seed).sample(fitting, count)

    return make


_positions = _positions_between(1, 41)
_early_positions = _positions_between(1, 10)
_positions_to_prove = _positions_between(8, 14)


def _games(setup: Setup, count: int) -> Lines:
    """Random games, each without its last move."""
    text = " ".join(positions(42 * (count + 1), seed=setup.seed))
    return [game.split()[-1] for game in text.split("startpos")[1 : count + 1]]


def _table(setup: Setup, count: int) -> Lines:
    """The path of a CSV file. Its positions are in the book, so that reading is much of the work."""
    chosen = random.Random(setup.seed).choices(_early_positions(setup, min(count, 1000)), k=count)
    path = setup.scratch / "positions.csv"
    path.write_text("name,moves\n" + "".join(f"row{index},{moves}\n" for index, moves in enumerate(chosen)))
    return [str(path)]


def _proofs_to_write(setup: Setup, count: int) -> Lines:
    """On each line, a position and a path."""
    return [f"{moves} {setup.scratch / moves}.proof" for moves in _positions_to_prove(setup, count)]


def _proofs(setup: Setup, count: int) -> Lines:
    jobs = [line.split(maxsplit=1) for line in _proofs_to_write(setup, count)]
    for moves, path in jobs:
        run(setup.program, "prove", moves, "--threads", 1, "--out", f"{path}.done")
    return [f"{path}.done" for _, path in jobs]


def _count(setup: Setup, count: int) -> Lines:
    return [str(count)]


@functools.cache
def _judge() -> Analyzer:
    return Analyzer(threads=1)


def _legality(inputs: Lines, columns: Lines) -> Lines:
    for moves, column in zip(inputs, columns, strict=True):
        if int(column) not in Position(moves).legal_moves():
            raise MeasurementError(f"column {column}, from 0, cannot be played in {moves}")
    return inputs


def _result_kept(inputs: Lines, columns: Lines) -> Lines:
    for moves, column in zip(inputs, columns, strict=True):
        position = Position(moves)
        if not keeps_result(_judge().result(position), _judge().result(position.play(int(column)))):
            raise MeasurementError(f"column {column}, from 0, loses the result of {moves}")
    return inputs


def _solved(inputs: Lines, puzzles: Lines) -> Lines:
    """JavaScript draws other puzzles than the rest, so each is checked by itself."""
    starts, columns = zip(*map(str.split, puzzles), strict=True)
    return ["solved" for _ in _result_kept(list(starts), list(columns))]


def _lengths(inputs: Lines, lines: Lines) -> Lines:
    return [str(len(line.split())) for line in lines]


# A comment gives the form of an answer. Columns count from 0.
FEATURES = [
    # A score
    Feature("start", "From the start to a first score", "position", (1,), _early_positions),
    # A column
    Feature("first_move", "From the start to a level 10 move", "position", (1,), _early_positions, _result_kept),
    # A score
    Feature("score", "Score", "position", (10, 5000), _positions),
    # -1, 0 or 1
    Feature("result", "Result", "position", (10, 5000), _positions),
    # Each column's score, or -
    Feature("label", "Every move's score", "position", (10, 1000), _positions),
    Feature("label_weak", "Every move's result", "position", (10, 2000), _positions),
    Feature("read", "Reading a CSV file, and labelling it", "row", (10, 20_000), _table),
    # Columns
    Feature("best_line", "Best line", "position", (10, 500), _positions, _lengths),
    # A column
    Feature("low_move", "A level 3 move", "position", (10, 3000), _positions, _legality),
    Feature("top_move", "A level 10 move", "position", (10, 100), _positions, _result_kept),
    # The words
    Feature("explain", "Explanation", "position", (5, 100), _positions),
    # The column that it leads to
    Feature("hint", "Hint", "position", (5, 100), _positions, _result_kept),
    # Each move's grade
    Feature("review", "Review", "game", (1, 30), _games),
    # A position, and the first column of its solution
    Feature("puzzles", "Puzzles with a double threat", "puzzle", (5, 200), _count, _solved),
    # A score
    Feature("prove", "Proving a score", "position", (1, 20), _proofs_to_write),
    Feature("verify", "Checking a certificate", "file", (1, 20), _proofs),
    # The number of games that were played
    Feature("match", "A match of level 2 against level 4", "game", (2, 200), _count),
    # The number of positions in which it kept the result
    Feature("exam", "An exam of `classic` at depth 2", "position", (20, 500), _count),
    # The score of each training row
    Feature("dataset", "Dataset", "row", (20, 1000), _count),
]
