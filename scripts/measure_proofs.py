#!/usr/bin/env python3
"""Times solving, proving and checking the result of empty boards, side by side."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, input="startpos\n", capture_output=True, text=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="+", metavar="WxH")
    parser.add_argument("--program", default="fourline")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

    print("| Board | Solving | Proving | Checking |\n|---|--:|--:|--:|")
    for board in arguments.boards:
        flags = ["--board", board, "--weak", "--no-book", "--hash", "2048", "--threads", arguments.threads]
        runs = []
        for _ in range(arguments.runs):
            with tempfile.TemporaryDirectory() as folder:
                proof = Path(folder) / "proof"
                solving = seconds(arguments.program, "solve", *flags)
                proving = seconds(arguments.program, "prove", "startpos", *flags, "--out", proof)
                runs.append((solving, proving / solving, seconds(arguments.program, "verify", proof) / solving))
        solving, proving, checking = map(statistics.median, zip(*runs))
        print(f"| {board} | {solving:.2f} s | {proving:.2f}x | {checking:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
