#!/usr/bin/env python3
"""Time every column's score, from empty tables, in two builds, on the costliest tenth of random 7x6 positions of plies
10 to 12. Needs the Python package."""

import argparse
import shlex
import subprocess
import sys
import time

from sampling import positions


class Engine:
    def __init__(self, command: str) -> None:
        self.process = subprocess.Popen(shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, commands: str, reply: str) -> str:
        print(commands, file=self.process.stdin, flush=True)
        return next(line for line in self.process.stdout or [] if line.startswith(reply))

    def analyze(self, moves: str) -> tuple[float, str]:
        """The seconds taken, and the scores."""
        self.ask(f"setoption name Clear Hash\nposition {moves}\nisready", "readyok")
        start = time.perf_counter()
        scores = self.ask("analyze", "scores")
        return time.perf_counter() - start, scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", metavar="COMMAND", help="the build to compare with")
    parser.add_argument("--fourline", default="fourline", metavar="COMMAND")
    parser.add_argument("--count", type=int, default=900, help="positions to take the costliest tenth of")
    arguments = parser.parse_args()

    sample = [moves for moves in positions(20 * arguments.count) if 10 <= len(moves) <= 12][: arguments.count]
    ours, other = Engine(arguments.fourline), Engine(arguments.other)
    for name, judge in [("the other build", other), ("this build", ours)]:
        costliest = sorted(sample, key=lambda moves: -judge.analyze(moves)[0])[: len(sample) // 10]
        # They are timed again, so that a position is not there only because the machine was slow.
        our_time = other_time = 0.0
        for moves in costliest:
            (seconds, scores), (other_seconds, other_scores) = ours.analyze(moves), other.analyze(moves)
            if scores != other_scores:
                sys.exit(f"error: {moves} has {scores.strip()} and {other_scores.strip()}")
            our_time, other_time = our_time + seconds, other_time + other_seconds
        print(f"costliest for {name}: {our_time:.2f} s against {other_time:.2f} s, {other_time / our_time:.1f}x")


if __name__ == "__main__":
    main()
