#!/usr/bin/env python3
"""Time the Python package beside `fourline solve` and BitBully, on one thread. Needs `pip install . bitbully`."""

import argparse
import importlib
import itertools
import shlex
import statistics
import subprocess
import sys
import time
import timeit

import numpy as np
from fourline import NO_MOVE, Analyzer, Position
from sampling import positions

bitbully = importlib.import_module("bitbully")


def label_beside_others(command: str, sample: list[str]) -> list[float]:
    """The seconds of `label`, of the command and of BitBully, whose scores must all agree."""
    boards = np.stack([Position(moves).to_array() for moves in sample])
    theirs = [bitbully.Board([int(move) - 1 for move in moves.replace("startpos", "")]) for moves in sample]
    peer, words = (
        bitbully.BitBully(opening_book="12-ply-dist"),
        [*shlex.split(command), "solve", "-a", "--threads", "1"],
    )
    marks = [time.perf_counter()]
    labels = Analyzer(threads=1).label(boards).tolist()
    marks.append(time.perf_counter())
    printed = subprocess.run(words, input="\n".join(sample), capture_output=True, text=True, check=True).stdout
    marks.append(time.perf_counter())
    answers = [peer.score_all_moves(board) for board in theirs]
    marks.append(time.perf_counter())
    for moves, row, line, answer in zip(sample, labels, printed.splitlines(), answers, strict=True):
        solved = [NO_MOVE if word == "-" else int(word) for word in line.split()[1:]]
        if row != solved or row != [answer.get(column, NO_MOVE) for column in range(7)]:
            sys.exit(f"error: {moves} has the scores {row}, {solved} and {answer}")
    return [later - earlier for earlier, later in itertools.pairwise(marks)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fourline", default="fourline", metavar="COMMAND")
    parser.add_argument("--count", type=int, default=5000, help="positions from random games")
    arguments = parser.parse_args()

    rounds = [label_beside_others(arguments.fourline, positions(arguments.count)) for _ in range(3)]
    label, solve, peer = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"label {label:.2f} s; solve -a {solve:.2f} s, {solve / label:.2f}x; BitBully {peer:.2f} s, {peer / label:.1f}x"
    )
    analyzer, position = Analyzer(threads=1), Position("4453")
    print(f"score in the book: {100 * min(timeit.repeat(lambda: analyzer.score(position), number=10_000)):.2f} µs")
    code = "import time; start = time.perf_counter(); import fourline; print(time.perf_counter() - start)"
    imports = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    print(f"import: {1000 * statistics.median(imports):.0f} ms")


if __name__ == "__main__":
    main()
