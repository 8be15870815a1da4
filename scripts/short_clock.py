#!/usr/bin/env python3
"""Count the 7x6 positions in which a short `go`, from empty tables, proves its move. Needs the Python package."""

import argparse
import collections
import shlex
import subprocess

from fourline import Analyzer, Position
from sampling import positions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fourline", default="fourline", metavar="COMMAND")
    parser.add_argument("--go", default="movetime 10", help="the limits of each move (default: movetime 10)")
    parser.add_argument("--random", type=int, default=80_000, metavar="N", help="positions from random games")
    parser.add_argument("--close", type=int, default=20_000, metavar="N", help="positions from close games")
    arguments = parser.parse_args()

    judge, start = Analyzer(threads=1), "setoption name Hash value 4\nisready\n"
    for name, sample in [("random", positions(arguments.random)), ("close", positions(arguments.close, is_close=True))]:
        script = "".join(f"setoption name Clear Hash\nposition {moves}\ngo {arguments.go}\n" for moves in sample)
        done = subprocess.run(
            shlex.split(arguments.fourline), input=start + script, capture_output=True, text=True, check=True
        )
        lines = done.stdout.splitlines()
        answers = [(lines[index - 1], line) for index, line in enumerate(lines) if line.startswith("bestmove")]
        guesses, thrown_away = [], 0
        for moves, (info, best) in zip(sample, answers, strict=True):
            position = Position(moves)
            is_kept = -judge.result(position.play(int(best.split()[1]) - 1)) == judge.result(position)
            thrown_away += not is_kept
            if " wdl " not in info:
                guesses.append(moves)
            elif not is_kept:
                raise SystemExit(f"error: a proven move throws away the result of {moves}")
        by_ply = dict(sorted(collections.Counter(map(len, guesses)).items()))
        print(
            f"{name}: {len(guesses)} guesses in {len(sample)}, of which {thrown_away} lose the result; by ply {by_ply}"
        )
        print(" ".join(guesses[:20]), flush=True)


if __name__ == "__main__":
    main()
