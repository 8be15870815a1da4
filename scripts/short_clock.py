#!/usr/bin/env python3
"""Count the 7x6 positions in which a short `go`, from empty tables, proves its move. Needs the Python package.

Then search for the worst cases: change single moves of the guessed positions, keep those that take longest to prove,
and count again in all that were tried.
"""

import argparse
import collections
import contextlib
import random
import shlex
import subprocess
import time

from fourline import Analyzer, Position
from sampling import positions

HASH = 4
KEPT = 10


def answers(command: str, sample: list[str], limits: str) -> list[tuple[int, bool]]:
    """For each position, the engine's column and whether it was proven."""
    script = f"setoption name Hash value {HASH}\nisready\n"
    script += "".join(f"setoption name Clear Hash\nposition {moves}\ngo {limits}\n" for moves in sample)
    done = subprocess.run(shlex.split(command), input=script, capture_output=True, text=True, check=True)
    lines = done.stdout.splitlines()
    ends = [index for index, line in enumerate(lines) if line.startswith("bestmove")]
    return [(int(lines[index].split()[1]) - 1, " wdl " in lines[index - 1]) for index in ends]


def guessed(command: str, name: str, sample: list[str], limits: str) -> list[str]:
    judge, guesses, thrown_away = Analyzer(threads=1), [], 0
    for moves, (column, is_proven) in zip(sample, answers(command, sample, limits), strict=True):
        position = Position(moves)
        is_kept = -judge.result(position.play(column)) == judge.result(position)
        if not is_kept:
            print(f"{moves} loses its result by {column + 1}")
        thrown_away += not is_kept
        if not is_proven:
            guesses.append(moves)
        elif not is_kept:
            raise SystemExit(f"error: a proven move throws away the result of {moves}")
    by_ply = dict(sorted(collections.Counter(map(len, guesses)).items()))
    print(f"{name}: {len(guesses)} guesses in {len(sample)}, of which {thrown_away} lose the result; by ply {by_ply}")
    return guesses


def seconds_to_prove(moves: str) -> float:
    position, judge = Position(moves), Analyzer(threads=1, hash=HASH)
    start = time.perf_counter()
    judge.result(position)
    return time.perf_counter() - start


def hardest_near(guesses: list[str], tries: int) -> list[str]:
    """The guesses and the changed positions that were tried, hardest first."""
    chance, costs = random.Random(1), {moves: seconds_to_prove(moves) for moves in guesses}
    for _ in range(tries):
        moves = chance.choice(sorted(costs, key=costs.__getitem__)[-KEPT:])
        index = chance.randrange(len(moves))
        changed = moves[:index] + chance.choice("1234567") + moves[index + 1 :]
        # The change may overfill a column, or end the game early.
        with contextlib.suppress(ValueError):
            costs[changed] = costs.get(changed) or seconds_to_prove(changed)
    return sorted(costs, key=costs.__getitem__, reverse=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fourline", default="fourline", metavar="COMMAND")
    parser.add_argument("--go", default="movetime 10", help="the limits of each move (default: movetime 10)")
    parser.add_argument("--random", type=int, default=80_000, metavar="N", help="positions from random games")
    parser.add_argument("--close", type=int, default=20_000, metavar="N", help="positions from close games")
    parser.add_argument("--tries", type=int, default=1000, metavar="N", help="changed positions, for the worst cases")
    parser.add_argument("--seed", type=int, default=1, help="seeds the games")
    arguments = parser.parse_args()

    guesses = []
    for name, count in [("random", arguments.random), ("close", arguments.close)]:
        sample = positions(count, is_close=name == "close", seed=arguments.seed)
        guesses += guessed(arguments.fourline, name, sample, arguments.go)
    if not guesses:
        return
    hardest = [moves for moves in hardest_near(guesses, arguments.tries) if not Position(moves).is_over]
    guessed(arguments.fourline, "near the worst", hardest, arguments.go)
    for moves in hardest[:KEPT]:
        times = (10 << doublings for doublings in range(20))
        enough = next(ms for ms in times if answers(arguments.fourline, [moves], f"movetime {ms}")[0][1])
        print(f"{moves} needs movetime {enough}")


if __name__ == "__main__":
    main()
