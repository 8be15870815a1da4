"""Matches between functions, engines and programs, under Fourline's referee."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, SupportsIndex

from fourline._native import Engine, Position, play_match
from fourline._policy import asker
from fourline._progress import Progress, reporter
from fourline._standings import Standings, in_pythons_words

Path = str | os.PathLike[str]
Command = Path | Sequence[Path]
Opening = Position | str | Sequence[SupportsIndex]


@dataclass(frozen=True)
class Program:
    """A program as a player. `command` is its path, or a list of the program and its arguments. No shell reads it.

    `protocol` is "ugi", "uci" or "cfp", which the referee can also find out, or "kaggle" for a ConnectX agent's file, or
    "codingame". `options` are set before it plays. `settings` are further words of `fourline match --engine`, such as
    "tc=10+0.1" or "stderr=bot.log". A Python file runs with this Python, unless it is executable by itself.
    """

    command: Command
    protocol: str | None = None
    _: KW_ONLY
    options: Mapping[str, object] = field(default_factory=dict)
    settings: Sequence[str] = ()


Player = Callable[[Position], Any] | Engine | Program | Command


def _words(name: str, program: Program) -> list[str]:
    command = [program.command] if isinstance(program.command, str | os.PathLike) else program.command
    if not isinstance(command, Sequence) or not all(isinstance(word, str | os.PathLike) for word in command):
        raise TypeError(
            f"{name!r} must be a function, an Engine, a Program, a path or a list of words, not {command!r}"
        )
    if not command:
        raise ValueError(f"the command of {name!r} is empty")
    if isinstance(program.settings, str):
        raise TypeError(f"the settings of {name!r} must be a list of words, not one text")
    if not isinstance(program.options, Mapping):
        raise TypeError(f"the options of {name!r} must be a dict from names to values")
    path, *arguments = (os.fspath(word) for word in command)
    words = [f"cmd={path}", *(f"arg={argument}" for argument in arguments)]
    if program.protocol is not None:
        words.append(f"proto={program.protocol}")
    for option, value in program.options.items():
        words.append(f"option.{option}={str(value).lower() if isinstance(value, bool) else value}")
    return [*words, *program.settings]


def _entrant(name: str, player: Player) -> Engine | list[str] | Callable[[list[Position]], object]:
    if not isinstance(name, str):
        raise TypeError(f"a player's name must be text, not {name!r}")
    if not name:
        raise ValueError("a player's name must not be empty")
    if isinstance(player, type):
        raise TypeError(f"{name!r} is the class {player.__name__}; give an instance, as in {player.__name__}()")
    if isinstance(player, Engine):
        return player
    if callable(player):
        return asker(player, is_batched=False)
    return _words(name, player if isinstance(player, Program) else Program(player))


def match(
    players: Mapping[str, Player],
    *,
    games: SupportsIndex = 2,
    seed: SupportsIndex | None = None,
    board: str = "7x6",
    connect: int | None = None,
    openings: Path | Iterable[Opening] | None = None,
    movetime: float | None = None,
    nodes: SupportsIndex | None = None,
    depth: SupportsIndex | None = None,
    gauntlet: bool = False,
    concurrency: SupportsIndex = 1,
    progress: Progress = False,
) -> Standings:
    """Plays `games` between every two of the `players`, who take turns to begin. In a `gauntlet`, only the first meets
    the others.

    A player is a policy as for `exam`, an `Engine`, a `Program`, or a program's path or command. An exception or an
    illegal move loses that game. A function is called on this thread, and has no time limit. `movetime`, `nodes` and
    `depth` limit each move of the others. With none, an engine has 0.1 s, and a program has the referee's usual clock.

    `openings` is "auto" for fair ones, a list of positions, texts or lists of columns, or a file's path. Each is played
    with both colours. `seed` shuffles them, and seeds the engines and programs anew for each game. `concurrency` games
    are played at a time. `progress` is as for `Analyzer.label`.

    Ctrl-C ends the match. The KeyboardInterrupt then has the finished games as its `standings`.
    """
    if not isinstance(players, Mapping):
        raise TypeError(f"players must be a dict from names to players, not a {type(players).__name__}")
    if len(players) < 2:
        raise ValueError(f"a match needs two players or more, not {len(players)}")
    entrants = [(name, _entrant(name, player)) for name, player in players.items()]
    start = Position(board=board, connect=connect)
    if not isinstance(openings, Iterable | os.PathLike | None):
        raise TypeError(f'openings must be "auto", a list or a path, not a {type(openings).__name__}')
    if not isinstance(openings, str | os.PathLike | None):
        openings = list(openings)
    report = reporter(progress, "games")
    python = sys.executable or None
    try:
        return play_match(
            entrants, start, games, seed, openings, movetime, nodes, depth, gauntlet, concurrency, python, report
        )
    except ValueError as error:
        error.args = tuple(in_pythons_words(part) if isinstance(part, str) else part for part in error.args)
        raise
