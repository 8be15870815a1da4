"""Labelled positions for training, as NumPy arrays."""

from __future__ import annotations

import operator
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, SupportsIndex

from fourline._analyzer import Analyzer
from fourline._native import Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class DataSplit:
    """A row for each position. Scores and results are for the side to move, who is 1 or 2 in `players`.

    `positions` are move lists, and `boards` are as from `Position.to_array`. `move_scores` has NO_MOVE for a full column.
    `policy` gives the best moves equal weights that add up to 1.
    """

    positions: list[str]
    boards: NDArray[np.int8]
    players: NDArray[np.int8]
    plies: NDArray[np.int8]
    scores: NDArray[np.int8]
    results: NDArray[np.int8]
    move_scores: NDArray[np.int8]
    policy: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        return f"<DataSplit of {len(self):,} positions>"


def dataset(
    count: SupportsIndex,
    *,
    seed: SupportsIndex = 1,
    plies: tuple[int, int] | None = None,
    weak: bool = False,
    board: str = "7x6",
    connect: int | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> dict[str, DataSplit]:
    """`count` distinct positions, balanced over plies and results: 80% under "train", and 10% each under "validation"
    and "test". They are the rows that `fourline dataset` writes with the same seed.

    `plies=(first, last)` limits the number of discs. With `weak`, results stand in place of all scores, which is
    quicker. `progress` counts on standard error.
    """
    import numpy as np

    start = Position(board=board, connect=connect)
    total = operator.index(count)
    done = 0

    def count_rows(rows: int) -> None:
        nonlocal done
        done += rows
        if progress:
            print(f"\r{done:,} of {total:,} positions", end="\n" if done == total else "", file=sys.stderr, flush=True)

    splits = {}
    for name, columns in Analyzer(threads)._dataset(start, total, seed, plies, weak, count_rows):
        positions, cells, scores, move_scores, policy = columns
        boards = cells.reshape(len(positions), start.height, start.width)
        by_move = (len(positions), len(start.legal_moves()))
        discs = np.count_nonzero(boards, axis=(1, 2)).astype(np.int8)
        splits[name] = DataSplit(
            positions=positions,
            boards=boards,
            players=(1 + discs % 2).astype(np.int8),
            plies=discs,
            scores=scores,
            results=np.sign(scores),
            move_scores=move_scores.reshape(by_move),
            policy=policy.reshape(by_move),
        )
    return splits
