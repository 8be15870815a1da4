"""The analyzer's calls that take arrays or functions."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Literal, SupportsIndex, cast

from fourline._native import Boards, NativeAnalyzer, Position
from fourline._records import Accuracy

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

# Boards are converted this many at a time, so that a batch needs no memory of its own.
_PART = 2048


def _show_progress(done: int, total: int) -> None:
    print(f"\r{done:,} of {total:,} boards", end="\n" if done == total else "", file=sys.stderr, flush=True)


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
        boards: ArrayLike,
        *,
        connect: int | None = None,
        first: Literal[1, 2, "mover"] | None = None,
        player: ArrayLike | None = None,
        weak: bool = False,
        progress: bool | Callable[[int, int], object] = False,
    ) -> NDArray[np.int8]:
        """Every column's exact score: n boards to the shape (n, width), with NO_MOVE for a full column.

        Boards, `first` and `player` are as for `Position.from_array`, and `player` may have a number for each board. All
        are checked before any is solved. `weak` gives only results: 1, 0 or -1. `progress` is True to count on standard
        error, or a function of the boards done and their total.
        """
        import numpy as np

        from fourline import _arrays

        array = _arrays.checked(boards, is_batch=True)
        players = _arrays.players(player, len(array))
        parts = [slice(start, start + _PART) for start in range(0, len(array), _PART)]
        reader = Boards(array.shape[1:], connect, first)
        width = reader.read(np.empty(0), [])
        for part in parts:
            reader.read(_arrays.floats(array[part]), players[part].tolist())
        labels = np.empty((len(array), width), np.int8)
        tell = progress if callable(progress) else _show_progress if progress else None
        for part in parts:
            reader.read(_arrays.floats(array[part]), players[part].tolist())
            labels[part] = self._label(reader, weak).reshape(-1, width)
            if tell:
                tell(min(part.stop, len(array)), len(array))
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
        return self._grade([(position, operator.index(policy(position))) for position in chosen], timeout)
