"""A report card for any policy."""

import operator
import sys
from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex

from fourline._analyzer import Analyzer
from fourline._native import Position
from fourline._policy import asker
from fourline._report_card import Failure, ReportCard


def _show_progress(unit: str, done: int, total: int) -> None:
    if done % max(1, total // 100) == 0:
        print(f"\r{f'{done:,} of {total:,} {unit}':60}", end="", file=sys.stderr, flush=True)


def exam(
    policy: Callable[[Any], Any],
    *,
    batch: SupportsIndex | None = None,
    positions: Iterable[Position | Failure | str] | None = None,
    count: SupportsIndex | None = None,
    seed: SupportsIndex | None = None,
    plies: tuple[int, int] | None = None,
    board: str = "7x6",
    connect: int | None = None,
    games: bool | None = None,
    name: str | None = None,
    timeout: float | None = 2.0,
    threads: int | None = None,
    progress: bool = False,
) -> ReportCard:
    """How often `policy` keeps the result, what it should fix, its level, and games that beat it.

    `policy(position)` gives a column, or a weight for each column, of which the greatest legal one is played. It may give
    a tuple of that and a value from -1 to 1 for the side to move. With `batch`, it gets a list of up to so many positions,
    and gives an answer for each, or a tuple of all the moves and all the values. Illegal moves and exceptions are counted.

    The paper is a fixed one on 7x6. `count` takes its first part, and `seed` or `plies=(first, last)` make another.
    `positions` sets your own, or an earlier report's `failures`. `games` says whether games are played too, as they are
    unless the positions are your own. `timeout` limits the time to solve one of yours, or one of a game.
    """
    if not callable(policy):
        raise TypeError(f"the policy must be a function, not {type(policy).__name__}")
    if isinstance(positions, str):
        raise TypeError("positions must be a list, not one text")
    if positions is not None and (count, seed, plies) != (None, None, None):
        raise ValueError("count, seed and plies choose a paper, and so cannot go with positions")

    def position_of(given: Position | Failure | str) -> Position:
        if isinstance(given, Failure):
            return given.position
        return Position(given, board=board, connect=connect) if isinstance(given, str) else given

    analyzer = Analyzer(threads)
    if positions is None:
        paper = analyzer._paper(Position(board=board, connect=connect), count, seed, plies)
    else:
        paper = analyzer._own_paper([position_of(given) for given in positions], timeout)
    name = name or str(getattr(policy, "__name__", type(policy).__name__))
    batch_size = 1 if batch is None else operator.index(batch)
    card = analyzer._exam(
        paper,
        name,
        (asker(policy, batch is not None), batch_size),
        games,
        timeout,
        _show_progress if progress else None,
    )
    if progress:
        print(f"\r{'':60}\r", end="", file=sys.stderr, flush=True)
    return card
