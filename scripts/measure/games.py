"""Plays the engine against another engine, or against a defence that a section chooses."""

import json
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fourline import Position
from referee import Engine

from measure.machine import cores
from measure.processes import MeasurementError, run
from measure.setup import Setup


class Record(NamedTuple):
    wins: int
    draws: int
    losses: int

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / sum(self)


def match(setup: Setup, player: Sequence[str], opponent: Sequence[str], games: int, *flags: object) -> Record:
    """The player's record in `fourline match`, with a game on each core. Both are in the words of `--engine`."""
    engines = ["--engine", "name=player", *player, "--engine", "name=opponent", *opponent]
    settings = ["--games", games, "--seed", 1, "--concurrency", cores(), "--format", "json", *flags]
    rows = json.loads(run(setup.program, "match", *engines, *settings).output)["engines"]
    if forfeits := {row["name"]: row["forfeits"] for row in rows if row["forfeits"]}:
        raise MeasurementError(f"games of {shlex.join(engines)} were forfeited: {forfeits}")
    return next(Record(row["wins"], row["draws"], row["losses"]) for row in rows if row["name"] == "player")


def start_engine(setup: Setup) -> Engine:
    return Engine(shlex.quote(str(setup.program)))


def play(setup: Setup, board: str, side: int, milliseconds: int, defend: Callable[[Position], int]) -> Position:
    """The end of a game from the empty board, in which a new engine is player 1 or 2."""
    position = Position(board=board)
    with start_engine(setup) as engine:
        engine.ask(f"setoption name Board value {board}\nisready", "readyok")
        while not position.is_over:
            if position.player == side:
                column = int(engine.ask(f"position fen {position.fen}\ngo movetime {milliseconds}", "bestmove")) - 1
            else:
                column = defend(position)
            position = position.play(column)
    return position


def keeps_result(before: int, after: int) -> bool:
    """Both are scores or results for the side to move, before a move and after it."""
    return (before > 0, before < 0) == (after < 0, after > 0)
