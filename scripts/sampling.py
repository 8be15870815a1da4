"""Seeded 7x6 positions for the benchmarks that use the Python package."""

import random
from collections.abc import Iterator

from fourline import Analyzer, Position


def _game(chance: random.Random, judge: Analyzer | None) -> Iterator[str]:
    position, moves = Position(), ""
    while not position.is_over:
        yield moves or "startpos"
        columns = position.legal_moves()
        if judge:
            scores = {
                column: abs(score) for column, score in enumerate(judge.move_scores(position)) if score is not None
            }
            columns = [column for column in columns if scores[column] <= max(2, min(scores.values()))]
        column = chance.choice(columns)
        position, moves = position.play(column), f"{moves}{column + 1}"


def positions(count: int, *, is_close: bool = False, seed: int = 1) -> list[str]:
    """Each position of some random games. In a close game, a move keeps the score within 2 of a draw if one can."""
    chance, judge = random.Random(seed), Analyzer(threads=1) if is_close else None
    found: list[str] = []
    while len(found) < count:
        found += _game(chance, judge)
    return found[:count]
