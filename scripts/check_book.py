#!/usr/bin/env python3
"""Compare the embedded book with BitBully's 12-ply database. Needs `pip install bitbully`.

It checks every position through ply 8, a random sample of the rest through ply 10, and the deeper positions that the
database covers.
"""

import argparse
import importlib
import random
import shlex
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

bitbully = importlib.import_module("bitbully")


def positions_by_ply(last_ply: int) -> Iterator[list[str]]:
    """Move lists, with columns from 0, for the distinct unfinished positions of each ply."""
    level = [""]
    for _ in range(last_ply):
        yield level
        children: dict[int, str] = {}
        for moves in level:
            board = bitbully.Board(moves)
            for column in board.legal_moves():
                child = board.play_on_copy(column)
                if not child.has_win():
                    children.setdefault(child.uid(), f"{moves}{column}")
        level = list(children.values())
    yield level


def board_of_fen(fen: str) -> Any:
    rows = [
        [c for symbol in row for c in ("0" * int(symbol) if symbol.isdigit() else symbol)] for row in fen.split("/")
    ]
    return bitbully.Board([["0ry".index(row[column]) for row in reversed(rows)] for column in range(7)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fourline", default="fourline", metavar="COMMAND")
    parser.add_argument("--sample", type=int, default=100_000, help="how many positions of plies 9 and 10")
    arguments = parser.parse_args()

    def fourline(words: str, text: str = "") -> list[list[str]]:
        command = shlex.split(arguments.fourline) + words.split()
        output = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
        return [line.split() for line in output.splitlines()]

    def scored(lists: list[str]) -> Iterator[tuple[Any, str]]:
        answers = fourline("solve --zero-based", "".join(f"{moves or 'startpos'}\n" for moves in lists))
        return ((bitbully.Board(moves), answer[-1]) for moves, answer in zip(lists, answers, strict=True))

    levels = list(positions_by_ply(10))
    deeper = [(board_of_fen(fen), score) for fen, _, score in fourline("book info --deeper")]
    groups = {
        "through ply 8": scored([moves for level in levels[:9] for moves in level]),
        "of plies 9 and 10": scored(random.Random(1).sample(levels[9] + levels[10], arguments.sample)),
        "of plies 11 and 12": ((board, score) for board, score in deeper if board.count_tokens() <= 12),
    }
    solver = bitbully.BitBully(opening_book="12-ply-dist")
    for name, group in groups.items():
        count = 0
        for count, (board, score) in enumerate(group, 1):
            if (theirs := solver.mtdf(board, int(score))) != int(score):
                sys.exit(f"error: position {count} {name}: the book says {score} and BitBully says {theirs}\n{board}")
        print(f"{count} positions {name} agree", flush=True)


if __name__ == "__main__":
    main()
