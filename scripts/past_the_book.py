#!/usr/bin/env python3
"""Time every column's score, from empty tables, in two builds, on the costliest tenth of random 7x6 positions of plies
10 to 12. Needs the Python package."""

import argparse
import sys
import time

from referee import Engine
from sampling import positions

# The first answer for each position, which every later one must match.
SCORES: dict[str, str] = {}


def analyze(command: str, moves: str) -> float:
    """The seconds taken. Each position has a process of its own, whose tables are empty."""
    with Engine(command) as engine:
        engine.ask(f"position startpos moves {moves}\nisready", "readyok")
        start = time.perf_counter()
        engine.send("analyze")
        scores = next(line.strip() for line in iter(engine.lines.get, None) if line.startswith("scores"))
        seconds = time.perf_counter() - start
    if SCORES.setdefault(moves, scores) != scores:
        sys.exit(f"error: {moves} has both {SCORES[moves]} and {scores}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", metavar="COMMAND", help="the build to compare with")
    parser.add_argument("--fourline", default="fourline", metavar="COMMAND")
    parser.add_argument("--count", type=int, default=900, help="positions to take the costliest tenth of")
    arguments = parser.parse_args()

    sample = [moves for moves in positions(20 * arguments.count) if 10 <= len(moves) <= 12][: arguments.count]
    ours, other = arguments.fourline, arguments.other
    for name, judge in [("the other build", other), ("this build", ours)]:
        costliest = sorted(sample, key=lambda moves: -analyze(judge, moves))[: len(sample) // 10]
        # They are timed again, so that a position is not there only because the machine was slow.
        pairs = [(analyze(ours, moves), analyze(other, moves)) for moves in costliest]
        our_time, other_time = map(sum, zip(*pairs, strict=True))
        print(f"costliest for {name}: {our_time:.2f} s against {other_time:.2f} s, {other_time / our_time:.1f}x")


if __name__ == "__main__":
    main()
