"""How often a very short `go` proves its move, from empty tables."""

import itertools

from fourline import Analyzer, Position
from sampling import positions

from measure.games import keeps_result
from measure.page import table
from measure.processes import MeasurementError, run
from measure.setup import Setup


def _choices(setup: Setup, sample: list[str]) -> list[tuple[int, bool]]:
    """For each position, the engine's column and whether it was proven."""
    # A small table is quick to clear.
    script = ["setoption name Hash value 4", "isready"]
    script += [f"setoption name Clear Hash\nposition {moves}\ngo movetime 10" for moves in sample]
    lines = itertools.pairwise(run(setup.program, lines=script).output.splitlines())
    return [(int(line.split()[1]) - 1, " wdl " in before) for before, line in lines if line.startswith("bestmove")]


def _counts(setup: Setup, sample: list[str]) -> list[str]:
    judge, guesses, thrown_away = Analyzer(threads=1), 0, 0
    for moves, (column, is_proven) in zip(sample, _choices(setup, sample), strict=True):
        position = Position(moves)
        is_kept = keeps_result(judge.result(position), judge.result(position.play(column)))
        if is_proven and not is_kept:
            raise MeasurementError(f"the proven move {column + 1} throws away the result of {moves}")
        guesses += not is_proven
        thrown_away += not is_kept
    return [f"{count:,}" for count in (len(sample), guesses, thrown_away)]


def measure(setup: Setup) -> str:
    rows = [
        ["Random", *_counts(setup, positions(setup.size(32_000, quick=20)))],
        ["Close", *_counts(setup, positions(setup.size(8000, quick=20), is_close=True))],
    ]
    return table(["Games", "Positions", "Guesses", "Moves that lose the result"], rows)
