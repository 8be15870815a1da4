"""How long an explanation takes from empty tables."""

import random
import time
from collections.abc import Sequence

from fourline import Analyzer, Engine, Position

from measure.page import percentile, table
from measure.setup import Setup


def _game(seed: int) -> list[int]:
    chance = random.Random(seed)
    players = [Engine(level=chance.randint(3, 6), seed=chance.randrange(2**31)) for _ in range(2)]
    position, columns = Position(), list[int]()
    while not position.is_over:
        columns.append(players[position.player - 1].best_move(position))
        position = position.play(columns[-1])
    return columns


def _row(title: str, questions: Sequence[tuple[Position, int | None]]) -> list[str]:
    times = []
    for position, column in questions:
        analyzer = Analyzer(threads=1)
        start = time.perf_counter()
        analyzer.explain(position, column)
        times.append(time.perf_counter() - start)
    return [f"{len(questions):,} {title}", percentile(times, 50), percentile(times, 99), percentile(times, 100)]


def measure(setup: Setup) -> str:
    judge = Analyzer(threads=1)
    moves = [move for seed in range(setup.size(40, quick=1)) for move in judge.review(_game(seed)).moves]
    rows = [
        _row("positions", [(position, None) for position in dict.fromkeys(move.position for move in moves)]),
        _row("blunders", [(move.position, move.column) for move in moves if move.grade == "blunder"]),
    ]
    return table(["Of", "Median time", "99th percentile", "Worst"], rows)
