#!/usr/bin/env python3
"""Times how many rows a second `fourline solve` labels from the book, for each of some programs."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from samples import Game, board_of, packed, random_game

FORMS: dict[str, tuple[str, Callable[[Game], str]]] = {
    "Move lists": ("", packed),
    "CSV with a header": ("id,moves\n", lambda game: f"7,{packed(game)}"),
    "JSON, an object a line": ("", lambda game: json.dumps({"moves": packed(game)})),
    "Rows of 42 cells": ("", lambda game: ",".join(map(str, board_of(game).ravel()))),
}


def seconds(program: str, path: Path) -> float:
    start = time.perf_counter()
    with path.with_suffix(".out").open("w") as output:
        subprocess.run([program, "solve", "--threads", "1", path], stdout=output, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+")
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    chance = random.Random(1)
    games = [random_game(chance, chance.randint(3, 12)) for _ in range(10_000)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows")
        for name, (header, write) in FORMS.items():
            lines = [write(game) + "\n" for game in games]
            with path.open("w") as file:
                file.write(header)
                file.writelines(chance.choice(lines) for _ in range(arguments.rows))
            rounds = [[seconds(program, path) for program in arguments.programs] for _ in range(5)]
            for program, runs in zip(arguments.programs, zip(*rounds, strict=True), strict=True):
                speed = arguments.rows / statistics.median(runs)
                print(f"{name}: {program}: {speed:,.0f} rows a second")


if __name__ == "__main__":
    main()
