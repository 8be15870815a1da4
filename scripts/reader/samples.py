"""Seeded positions, as the tables that people keep them in."""

import random
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

WIDTH, HEIGHT = 7, 6
Game = list[int]
Board = NDArray[np.int64]
# As docs/files.md lists them. Each is tried with the kind of value that it suggests.
NAMES_OF_MOVES = ["position", "positions", "pos", "moves", "move_list", "Move Sequence", "sequence", "opening"]
NAMES_OF_BOARDS = ["board", "boards", "observation", "state", "grid", "cells"]
NAMES_OF_TURNS = ["to_move", "side_to_move", "to_play", "current_player", "next_player", "mark", "turn", "player"]


@dataclass
class Sample:
    """A table of positions, and perhaps the same as one array."""

    name: str
    games: list[Game]
    table: pd.DataFrame
    array: NDArray[np.generic] | None = None
    flags: list[str] = field(default_factory=list)
    # Whether it has one reading under any writer that keeps its names.
    is_plain: bool = True


def board_of(game: Game) -> Board:
    """1 for the first player and 2 for the second, top row first."""
    board = np.zeros((HEIGHT, WIDTH), np.int64)
    for ply, column in enumerate(game):
        board[HEIGHT - 1 - game[:ply].count(column), column] = 1 + ply % 2
    return board


def _has_line(board: Board) -> bool:
    def is_line(row: int, column: int, down: int, right: int) -> bool:
        cells = [(row + step * down, column + step * right) for step in range(4)]
        return all(0 <= y < HEIGHT and x < WIDTH and board[y, x] == board[row, column] for y, x in cells)

    steps = [(0, 1), (1, 0), (1, 1), (-1, 1)]
    return any(is_line(row, column, *step) for row, column in np.argwhere(board) for step in steps)


def random_game(chance: random.Random, plies: int) -> Game:
    """A game that is not over."""
    game: Game = []
    while len(game) < plies:
        longer = [[*game, column] for column in range(WIDTH) if game.count(column) < HEIGHT]
        quiet = [moves for moves in longer if not _has_line(board_of(moves))]
        game = chance.choice(quiet) if quiet else []
    return game


def packed(game: Game, first: int = 1) -> str:
    return "".join(str(column + first) for column in game)


def _signed(board: Board, one: int) -> Board:
    return np.where(board == 0, 0, np.where(board == one, 1, -1))


def _fen(game: Game) -> str:
    rows = "/".join("".join(".ry"[cell] for cell in row) for row in board_of(game))
    for gap in range(WIDTH, 0, -1):
        rows = rows.replace("." * gap, str(gap))
    return f"{rows} {'ry'[len(game) % 2]}"


def _cells(boards: NDArray[np.generic], stem: str | None = None) -> pd.DataFrame:
    names = None if stem is None else [f"{stem}{cell}" for cell in range(WIDTH * HEIGHT)]
    return pd.DataFrame(boards.reshape(len(boards), -1), columns=names)


def samples(
    short: list[Game], long: list[Game], scores: list[int], chance: random.Random, with_every_name: bool
) -> list[Sample]:
    """The `short` games fit in a float, and have these `scores`."""
    texts = [packed(game) for game in short]
    numbers = np.array([int(text) for text in texts])
    ids = sorted(chance.sample(range(100, 800), len(short)))
    notes = [chance.choice(["ok", "a, b", 'the "best" one', "see 4453"]) for _ in short]
    boards = np.stack([board_of(game) for game in short])
    fixed = _signed(boards, 1)
    mover = np.stack([_signed(board_of(game), 1 + len(game) % 2) for game in short])
    planes = np.stack([mover == 1, mover == -1], axis=1).astype(np.float64)
    began = np.array([chance.choice([1, -1]) for _ in short])
    either = fixed * began[:, None, None]
    players = began * np.array([(-1) ** len(game) for game in short])
    from_zero = pd.DataFrame({"position": [packed(game, 0) for game in short]})
    lists = [[column + 1 for column in game] for game in short]
    by_mover = ["--first", "mover"]
    usual = [
        Sample("moves", short, pd.DataFrame({"position": texts}), np.array(texts)),
        Sample("long moves", long, pd.DataFrame({"position": [packed(game) for game in long]})),
        Sample("integers", short, pd.DataFrame({"position": numbers}), numbers),
        Sample("floats", short, pd.DataFrame({"position": numbers * 1.0, "score": scores}), np.c_[numbers, scores]),
        Sample("ids", short, pd.DataFrame({"id": ids, "moves": numbers, "score": scores}), np.c_[ids, numbers, scores]),
        Sample("notes", short, pd.DataFrame({"note": notes, "sequence": texts, "score": scores})),
        Sample("FENs", short, pd.DataFrame({"fen": [_fen(game) for game in short], "score": scores})),
        Sample("lists", short, pd.DataFrame({"moves": lists, "score": scores})),
        Sample("a move a column", short, pd.DataFrame(lists), is_plain=False),
        Sample("from 0", short, from_zero, flags=["--zero-based"]),
        Sample("cells", short, _cells(boards), boards),
        Sample("named cells", short, _cells(fixed * 1.0, "cell_").assign(score=scores), fixed * 1.0),
        Sample("listed cells", short, pd.DataFrame({"board": boards.reshape(len(short), -1).tolist()})),
        Sample("printed boards", short, pd.DataFrame({"board": [str(board) for board in boards], "score": scores})),
        Sample("mover", short, _cells(mover * 1.0), mover * 1.0, by_mover),
        Sample("mover, no flag", short, _cells(mover), mover, is_plain=False),
        Sample("planes", short, pd.DataFrame({"planes": planes.tolist()}), planes, by_mover),
        Sample("either begins", short, _cells(either, "pos_").assign(player=players)),
    ]
    if not with_every_name:
        return usual
    flat = boards.reshape(len(short), -1).tolist()
    links = [f"https://connect4.gamesolver.org/en/?pos={text}" for text in texts]
    named: list[dict[str, object]] = [{name: texts} for name in NAMES_OF_MOVES]
    named += [{name: links} for name in ["link", "url"]]
    named += [{name: flat} for name in NAMES_OF_BOARDS]
    named += [{"fen": [_fen(game) for game in short]}]
    named += [{"board": either.reshape(len(short), -1).tolist(), name: players.tolist()} for name in NAMES_OF_TURNS]
    return usual + [Sample(f"the names {list(columns)}", short, pd.DataFrame(columns)) for columns in named]
