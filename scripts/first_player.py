#!/usr/bin/env python3
"""Count the engine's wins as first player, each game with empty tables, against three kinds of defence.

The perfect one plays any of the moves that lose slowest. The nearly perfect one does too, but one time in four plays
any of the three best. The random one plays any move.
"""

import argparse
import functools
import random
from collections import Counter

from referee import Engine

DEFENCES = ("perfect", "nearly perfect", "nearly perfect", "random")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fourline", default="fourline", metavar="COMMAND")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--go", default="movetime 20", help="the limits of each move (default: movetime 20)")
    arguments = parser.parse_args()
    chance = random.Random(1)

    with Engine(arguments.fourline) as judge:

        @functools.cache
        def score_after(moves: str) -> int:
            return int(judge.ask(f"position startpos moves {moves}\nsolve", "score"))

        def defend(moves: str, defence: str) -> str:
            columns = [column for column in "1234567" if moves.count(column) < 6]
            chance.shuffle(columns)
            if defence != "random":
                columns.sort(key=lambda column: score_after(moves + column))
            slips = defence == "nearly perfect" and chance.random() < 0.25
            return chance.choice(columns[:3]) if slips else columns[0]

        results: Counter[tuple[str, str]] = Counter()
        games = set()
        for game in range(arguments.games):
            defence, moves, result = DEFENCES[game % len(DEFENCES)], "", "none"
            with Engine(arguments.fourline) as engine:
                engine.ask("isready", "readyok")
                while result == "none":
                    moves += defend(moves, defence) if len(moves) % 2 else engine.ask(f"go {arguments.go}", "bestmove")
                    result = engine.ask(f"move {moves[-1]}\nquery result", "response")
            results[defence, result] += 1
            games.add(moves)
            if result != "p1win":
                print(f"{result}: {moves}", flush=True)
    for (defence, result), count in results.items():
        print(f"{defence} defence: {count} {result}")
    print(f"{len(games)} different games")


if __name__ == "__main__":
    main()
