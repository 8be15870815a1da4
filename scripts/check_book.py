#!/usr/bin/env python3
"""Compare every entry of the embedded book through ply 12 with BitBully's database. Needs `pip install bitbully`."""

import argparse
import collections
import functools
import importlib
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

bitbully = importlib.import_module("bitbully")

COMPLETE_PLIES = 10
DATABASE_PLIES = 12


@functools.cache
def cells_of(row: str) -> list[int]:
    return ["0ry".index(cell) for symbol in row for cell in ("0" * int(symbol) if symbol.isdigit() else symbol)]


def answers(pipeline: str) -> Iterator[list[str]]:
    with subprocess.Popen(["bash", "-o", "pipefail", "-c", pipeline], stdout=subprocess.PIPE, text=True) as process:
        yield from map(str.split, process.stdout or [])
    if process.returncode != 0:
        sys.exit(f"error: {pipeline} failed")


def entries(fourline: str) -> Iterator[tuple[Any, int]]:
    for plies in range(COMPLETE_PLIES + 1):
        for moves, score in answers(f"{fourline} book positions --plies {plies} | {fourline} solve"):
            yield bitbully.Board([int(move) - 1 for move in moves.replace("startpos", "")]), int(score)
    for fen, _, score in answers(f"{fourline} book info --deeper"):
        rows = [cells_of(row) for row in reversed(fen.split("/"))]
        yield bitbully.Board(list(map(list, zip(*rows, strict=True)))), int(score)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fourline", default="fourline", metavar="COMMAND")
    arguments = parser.parse_args()

    solver, agreed = bitbully.BitBully(opening_book="12-ply-dist"), collections.Counter[int]()
    for board, score in entries(arguments.fourline):
        if (ply := board.count_tokens()) <= DATABASE_PLIES:
            if (theirs := solver.mtdf(board, score)) != score:
                sys.exit(f"error: the book says {score} and BitBully says {theirs}\n{board}")
            agreed[ply] += 1
    print(f"all {agreed.total()} entries agree; by ply {dict(agreed)}")


if __name__ == "__main__":
    main()
