"""The analyzer's calls that take arrays or functions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, SupportsIndex, cast

from fourline._native import NativeAnalyzer, Position
from fourline._progress import Progress, reporter
from fourline._records import Accuracy

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def _random_play(start: Position, count: SupportsIndex, seed: SupportsIndex | None) -> Iterator[Position]:
    import random

    chance = random.Random(None if seed is None else operator.index(seed))
    position = start
    for _ in range(count):
        yield position
        position = position.play(chance.choice(position.legal_moves()))
        position = start if position.is_over else position


class Analyzer(NativeAnalyzer):
    """Exact answers, from the book and the solver. It keeps what it has proved between calls.

    `threads` is all cores by default, `hash` is the table's size in MB, and `book` is True, False or a book's path.
    A position may also be given as text. A call with a `timeout` in seconds raises TimeoutError rather than guess, and
    Ctrl-C interrupts any call. Calls from several threads take turns.
    """

    def label(
        self,
        boards: ArrayLike | Iterable[Position | str | Sequence[SupportsIndex]],
        *,
        board: str | None = None,
        connect: int | None = None,
        first: Literal[1, 2, "mover"] | None = None,
        player: ArrayLike | None = None,
        weak: bool = False,
        nodes: SupportsIndex | None = None,
        timeout: float | None = None,
        progress: Progress = False,
    ) -> NDArray[np.int8]:
        """Every column's exact score: n positions to the shape (n, width), with NO_MOVE for a full column.

        `boards` is an array of boards as for `Position.from_array`, or of flat boards, top row first. Or it is a list of
        such boards, or of positions, texts and lists of columns. A list with a number from -1 to 2 for each cell is a flat
        board, and any other list of numbers holds columns. `board` is the size for those that do not show their own, 7x6
        by default. `player` may have a number for each board. All are checked before any is solved.

        `weak` gives only results: 1, 0 or -1. `nodes` and `timeout` limit the work on each position, with all its moves,
        and a move that is not proved within them is UNKNOWN. `progress` is True to count on standard error, or a function
        of the positions done and their total, which is called a few times a second.

        On Ctrl-C, or if `progress` raises, the exception has the array so far as its `labels`.
        """
        import numpy as np

        from fourline._batch import batch_of

        batch = batch_of(boards, board, connect, first, player)
        labels = np.empty((batch.length, len(batch.start.legal_moves())), np.int8)
        for rows in batch.slices():
            labels[rows] = batch.read(rows).labels()
        report = reporter(progress, "boards")

        def label_part(rows: slice) -> None:
            part = batch.read(rows)
            report(rows.start, batch.length)
            try:
                self._label(part, weak, nodes, timeout, lambda done: report(rows.start + done, batch.length))
            finally:
                labels[rows] = part.labels()
            report(rows.stop, batch.length)

        try:
            for rows in batch.slices():
                label_part(rows)
        except BaseException as interrupt:
            vars(interrupt)["labels"] = labels
            raise
        return labels

    def grade(
        self,
        policy: Callable[[Position], SupportsIndex],
        positions: SupportsIndex | Iterable[Position] = 1000,
        *,
        seed: SupportsIndex | None = 0,
        timeout: float | None = 5.0,
    ) -> Accuracy:
        """How well `policy` chooses a column: in `positions`, or in that many from random games on 7x6.

        A move that cannot be judged within `timeout` for a position counts as unknown. The shares depend much on the
        positions, so to compare policies, or to learn what to fix, use `fourline.exam`.
        """
        # Every NumPy array has `__index__`, but only one with no dimension is a count.
        is_count = isinstance(positions, SupportsIndex) and getattr(positions, "ndim", 0) == 0
        if is_count:
            positions = _random_play(Position(), cast(SupportsIndex, positions), seed)
        chosen = cast(Iterable[Position], positions)
        totals, illegal = self._grade([(position, operator.index(policy(position))) for position in chosen], timeout)
        return totals._replace(blunders=totals.blunders - illegal, illegal=illegal)
