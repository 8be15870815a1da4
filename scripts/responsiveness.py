#!/usr/bin/env python3
"""Measure the time from start to `ugiok`, the time from `stop` to `bestmove`, and peak memory. Needs Linux."""

import argparse
import statistics
import time
from pathlib import Path

from referee import Engine

# Searches that go on until they are stopped: one that the solver has most of, and one that it has no part in.
SEARCHES = {
    "7x6 without the book": "setoption name OwnBook value false",
    "9x8": "setoption name Board value 9x8",
    "7x6 without the book, 2 threads": "setoption name OwnBook value false\nsetoption name Threads value 2",
}


def show(name: str, seconds: list[float]) -> None:
    print(f"{name}: median {1000 * statistics.median(seconds):.2f} ms, worst {1000 * max(seconds):.2f} ms")


def start_up(command: str) -> float:
    start = time.perf_counter()
    with Engine(command) as engine:
        engine.ask("ugi", "ugiok")
        return time.perf_counter() - start


def stop_delay(command: str, setup: str, thinking: float) -> float:
    with Engine(command) as engine:
        engine.ask(f"{setup}\nisready", "readyok")
        engine.send("go infinite")
        time.sleep(thinking)
        start = time.perf_counter()
        engine.ask("stop", "bestmove")
        return time.perf_counter() - start


def peak_megabytes(command: str, hash_size: int) -> float:
    with Engine(command) as engine:
        engine.send(f"setoption name Hash value {hash_size}\nsetoption name OwnBook value false")
        engine.ask("setoption name Threads value 2\nisready", "readyok")
        engine.ask("go movetime 2000", "bestmove")
        status = Path(f"/proc/{engine.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="?", default="fourline")
    parser.add_argument("--runs", type=int, default=50)
    arguments = parser.parse_args()
    runs = range(arguments.runs)

    show("start to ugiok", [start_up(arguments.command) for _ in runs])
    for name, setup in SEARCHES.items():
        show(f"stop to bestmove, {name}", [stop_delay(arguments.command, setup, 0.01 + run * 0.002) for run in runs])
    for hash_size in (1, 64, 256):
        print(f"peak memory with Hash {hash_size}: {peak_megabytes(arguments.command, hash_size):.1f} MB")


if __name__ == "__main__":
    main()
