#!/usr/bin/env python3
"""A first Connect Four bot: it wins if it can, blocks if it must, and else plays near the centre. Change `choose`."""

import random
import sys
from collections.abc import Callable

COLUMNS = "abcdefghijklmnop"
Board = list[list[int]]  # The columns, each from the bottom up. A disc is 0 for the first player and 1 for the second.
options = {"Board": "7x6"}  # The referee sets these. Without Board, it could not tell the bot the size.


def wins(board: Board, column: int, player: int) -> bool:
    """Whether a disc of `player` in `column` would complete four."""

    def run(right: int, up: int) -> int:
        x, y, length = column + right, len(board[column]) + up, 0
        while 0 <= x < len(board) and 0 <= y < len(board[x]) and board[x][y] == player:
            x, y, length = x + right, y + up, length + 1
        return length

    return any(run(right, up) + run(-right, -up) >= 3 for right, up in [(1, 0), (0, 1), (1, 1), (1, -1)])


def choose(board: Board, height: int, me: int) -> int:
    open_columns = [column for column, discs in enumerate(board) if len(discs) < height]
    urgent = [column for player in (me, 1 - me) for column in open_columns if wins(board, column, player)]
    centre = len(board) // 2
    return urgent[0] if urgent else min(open_columns, key=lambda column: abs(column - centre) + 3 * random.random())


def main(name: str, choose: Callable[[Board, int, int], int]) -> None:
    moves: list[str] = []
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                listing = [f"option name {option} type string default {value}" for option, value in options.items()]
                print(f"id name {name}", *listing, "ugiok", sep="\n", flush=True)
            case ["setoption", "name", option, "value", value]:
                options[option] = value
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", "startpos", *rest]:
                moves = rest[1:]
            case ["position", *_]:
                sys.exit("this bot reads only positions that are given as moves")
            case ["go", *_]:
                width, height = map(int, options["Board"].split("x"))
                board: Board = [[] for _ in range(width)]
                for ply, move in enumerate(moves):
                    board[COLUMNS.index(move)].append(ply % 2)
                print("bestmove", COLUMNS[choose(board, height, len(moves) % 2)], flush=True)
            case ["quit"]:
                return


if __name__ == "__main__":
    main("First bot", choose)
