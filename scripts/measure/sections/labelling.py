"""Python's `label` against BitBully, each with its book."""

import statistics
import time
from importlib.metadata import version

import numpy as np
from fourline import NO_MOVE, Analyzer, Position
from sampling import positions

from measure.page import duration, multiple, table
from measure.processes import expect_same, python_package
from measure.setup import Setup


def _times(sample: list[str]) -> tuple[float, float]:
    bitbully = python_package("bitbully")
    our_boards = np.stack([Position(moves).to_array() for moves in sample])
    their_boards = [bitbully.Board([int(move) - 1 for move in moves.replace("startpos", "")]) for moves in sample]
    analyzer, peer = Analyzer(threads=1), bitbully.BitBully(opening_book="12-ply-dist")

    start = time.perf_counter()
    ours = analyzer.label(our_boards).tolist()
    middle = time.perf_counter()
    scores = [peer.score_all_moves(board) for board in their_boards]
    end = time.perf_counter()

    theirs = [[row.get(column, NO_MOVE) for column in range(7)] for row in scores]
    expect_same("labels", {"Fourline": list(map(str, ours)), "BitBully": list(map(str, theirs))})
    return middle - start, end - middle


def measure(setup: Setup) -> str:
    sample = positions(setup.size(1000, quick=5))
    rounds = [_times(sample) for _ in range(setup.size(3, quick=1))]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    row = [f"{len(sample):,}", duration(ours), f"{duration(theirs)}, **{multiple(theirs / ours)}**"]
    return table(["Positions", "Fourline", f"BitBully {version('bitbully')}"], [row])
