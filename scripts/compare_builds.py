#!/usr/bin/env python3
"""Time two builds of Fourline on who wins empty boards, check that they agree, and print the ratios.

    scripts/compare_builds.py --baseline PATH 8x7 10x5 6x11

Times are of the whole process, with no book. A ratio above 1 means that `--fourline` is faster than the baseline.
To see what threads gain, give one build as both, with `--threads`.
"""

import argparse
import statistics
import subprocess
import sys
import time


def solve(program: str, board: str, threads: str, megabytes: str) -> tuple[float, str]:
    """The seconds taken, and the result."""
    flags = ["--board", board, "--threads", threads, "--hash", megabytes, "--progress", "0"]
    command = [program, "solve", "--weak", "--no-book", *flags]
    start = time.perf_counter()
    done = subprocess.run(command, input="startpos\n", stdout=subprocess.PIPE, text=True, check=True)
    return time.perf_counter() - start, done.stdout.split()[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("boards", nargs="+", metavar="WxH")
    parser.add_argument("--baseline", required=True, metavar="PATH", help="it always has one thread")
    parser.add_argument("--fourline", default="fourline", metavar="PATH")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--hash", default="4096")
    arguments = parser.parse_args()

    print("| Board | Baseline, s | Fourline, s | Ratio |\n|---|--:|--:|--:|", flush=True)
    ratios = []
    for board in arguments.boards:
        baseline, expected = solve(arguments.baseline, board, "1", arguments.hash)
        seconds, result = solve(arguments.fourline, board, arguments.threads, arguments.hash)
        if result != expected:
            sys.exit(f"error: {board}: Fourline says {result} and the baseline says {expected}")
        ratios.append(baseline / seconds)
        print(f"| {board} | {baseline:.3g} | {seconds:.3g} | {ratios[-1]:.2f} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.2f} |")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
