#!/usr/bin/env python3
"""Time Fourline and other solvers on the same positions, check that their scores agree, and print the ratios.

    scripts/compare_solvers.py --peer c4=PATH --peer "other=python3 wrapper.py" startpos begin-hard.txt:100

A solver reads one move list a line, an empty line for the empty board, and prints a line that ends in its score.
Times are of the whole process. A ratio above 1 means that Fourline is faster.
"""

import argparse
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path


def read_positions(source: str) -> list[str]:
    """`startpos`, `FILE`, or `FILE:N` for the first N lines."""
    if source == "startpos":
        return [""]
    path, _, count = source.rpartition(":")
    if not count.isdigit():
        path, count = source, ""
    lines = [line.split()[0] for line in Path(path).read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    return lines[: int(count)] if count else lines


def run(command: str, positions: list[str], timeout: float) -> tuple[float, list[str] | None]:
    """The seconds taken and the scores, or the timeout and None."""
    text = "".join(f"{position}\n" for position in positions)
    start = time.perf_counter()
    try:
        done = subprocess.run(
            shlex.split(command), input=text, capture_output=True, text=True, timeout=timeout, check=False
        )
    except subprocess.TimeoutExpired:
        return timeout, None
    seconds = time.perf_counter() - start
    scores = [line.split()[-1] for line in done.stdout.splitlines() if line.strip()]
    if done.returncode != 0 or len(scores) != len(positions):
        sys.exit(f"error: {command} gave {len(scores)} scores for {len(positions)} positions\n{done.stderr}")
    return seconds, scores


def compare(source: str, ours: str, peers: dict[str, str], rounds: int, timeout: float) -> str:
    """One row of the table. The solvers take turns, so that a slow spell of the machine hits all of them."""
    positions = read_positions(source)
    times: dict[str, list[float]] = {name: [] for name in ["", *peers]}
    gave_up: set[str] = set()
    for _ in range(rounds):
        seconds, expected = run(ours, [position or "startpos" for position in positions], timeout)
        if expected is None:
            sys.exit(f"error: Fourline took more than {timeout} s on {source}")
        times[""].append(seconds)
        for name in [name for name in peers if name not in gave_up]:
            seconds, scores = run(peers[name], positions, timeout)
            times[name].append(seconds)
            if scores is None:
                gave_up.add(name)
            for position, right, score in zip(positions, expected, scores or expected, strict=True):
                if score != right:
                    sys.exit(f"error: {position or 'startpos'}: Fourline says {right} and {name} says {score}")
    medians = {name: statistics.median(runs) for name, runs in times.items()}
    cells = [
        f"{'over ' * (name in gave_up)}{medians[name]:.3g} s, {medians[name] / medians['']:.1f}x" for name in peers
    ]
    return f"| {Path(source).name} | {medians['']:.3g} s | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", metavar="SET", help="startpos, FILE, or FILE:N for the first N lines")
    parser.add_argument("--peer", action="append", required=True, metavar="NAME=COMMAND", help="may be repeated")
    parser.add_argument("--fourline", default="fourline solve --no-book --threads 1", metavar="COMMAND")
    parser.add_argument("--rounds", type=int, default=1, help="take the median of this many runs")
    parser.add_argument("--timeout", type=float, default=3600, metavar="SECONDS", help="give up on a run after this")
    arguments = parser.parse_args()
    if not all(peer.find("=") > 0 for peer in arguments.peer):
        parser.error("a peer is NAME=COMMAND")
    peers = dict(peer.split("=", 1) for peer in arguments.peer)

    print(f"| Positions | Fourline | {' | '.join(peers)} |\n|---|---|{'---|' * len(peers)}", flush=True)
    for source in arguments.sets:
        print(compare(source, arguments.fourline, peers, arguments.rounds, arguments.timeout), flush=True)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"error: {error}")
