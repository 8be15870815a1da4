#!/usr/bin/env python3
"""Count the positions in which the engine's move keeps the result. Each line of a file is a move list and its score."""

import argparse
import shlex
import subprocess
from pathlib import Path

from referee import Engine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--fourline", default="fourline", metavar="COMMAND")
    parser.add_argument("--go", default="movetime 100", help="the limits of each move (default: movetime 100)")
    parser.add_argument("--board", default="7x6", metavar="WxH")
    arguments = parser.parse_args()

    cases = [line.split()[:2] for path in arguments.files for line in path.read_text().splitlines() if line.strip()]
    with Engine(arguments.fourline) as engine:
        engine.ask(
            f"setoption name Board value {arguments.board}\nsetoption name Notation value letter\nisready", "readyok"
        )
        played = [
            moves + " " + engine.ask(f"newgame\nposition startpos moves {moves}\ngo {arguments.go}", "bestmove")
            for moves, _ in cases
        ]
    judge = [*shlex.split(arguments.fourline), "solve", "--weak", "--board", arguments.board]
    quoted = "".join(f'"{line}"\n' for line in played)
    verdicts = subprocess.run(judge, input=quoted, capture_output=True, text=True, check=True).stdout.splitlines()

    kept = 0
    for (_, score), verdict in zip(cases, verdicts, strict=True):
        line, result_for_opponent = verdict.split()
        if -int(result_for_opponent) == (int(score) > 0) - (int(score) < 0):
            kept += 1
        else:
            print(f"thrown away: {line}")
    print(f"kept {kept} of {len(cases)} results, {100 * kept / len(cases):.2f}%")


if __name__ == "__main__":
    main()
