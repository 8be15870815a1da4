"""Positions from, and opponents for, PettingZoo, OpenSpiel, Kaggle ConnectX and pgx. None of them is imported."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fourline._native import Engine, Position

__all__ = [
    "from_kaggle",
    "from_openspiel",
    "from_pettingzoo",
    "from_pgx",
    "kaggle_agent",
    "openspiel_agent",
    "pettingzoo_agent",
    "pgx_agent",
]


def _from_planes(observation: Any, is_to_move: bool, connect: int | None) -> Position:
    """Plane 0 has the observer's discs. The counts show who began, unless they are equal."""
    planes = np.asarray(observation)
    if planes.ndim != 3 or planes.shape[2] != 2:
        raise ValueError(f"expected an observation of shape (height, width, 2), not {planes.shape}")
    own, other = planes[..., 0] == 1, planes[..., 1] == 1
    if not np.isin(planes, (0, 1)).all() or (own & other).any():
        raise ValueError("each cell must be 0 in both planes, or 1 in one of them")
    is_first = own.sum() > other.sum() or (own.sum() == other.sum() and is_to_move)
    return Position.from_array(own + 2 * other if is_first else other + 2 * own, connect=connect)


def from_pettingzoo(observation: Any, *, connect: int | None = None) -> Position:
    """From either agent's observation in `connect_four_v3`, or from the planes alone of the agent that is to move."""
    if not isinstance(observation, Mapping):
        return _from_planes(observation, True, connect)
    if "observation" not in observation or "action_mask" not in observation:
        raise ValueError("a PettingZoo observation has the keys observation and action_mask")
    planes, is_to_move = observation["observation"], bool(np.any(observation["action_mask"]))
    # An agent that waits has no legal action. At the end of a game the masks say nothing, but only one reading is legal.
    try:
        return _from_planes(planes, is_to_move, connect)
    except ValueError:
        position = _from_planes(planes, not is_to_move, connect)
        if position.is_over:
            return position
        raise


def from_pgx(observation: Any, *, connect: int | None = None) -> Position:
    """From the current player's observation in pgx's `connect_four`, or from the state that holds it."""
    return _from_planes(getattr(observation, "observation", observation), True, connect)


def from_openspiel(state: Any) -> Position:
    """From a state of OpenSpiel's `connect_four`, with its board and its length of line."""
    if not hasattr(state, "get_game"):
        raise TypeError(f"expected an OpenSpiel state, not {type(state).__name__}")
    game = state.get_game()
    if game.get_type().short_name != "connect_four":
        raise ValueError(f"the game is {game.get_type().short_name}, not connect_four")
    rows = [[".xo".index(cell) for cell in row] for row in str(state).split()]
    return Position.from_array(rows, connect=game.get_parameters().get("x_in_row", 4))


def from_kaggle(observation: Mapping[str, Any], configuration: Mapping[str, Any] | None = None) -> Position:
    """From a ConnectX observation and its configuration, which may be left out for the usual board."""
    if not isinstance(observation, Mapping) or not isinstance(configuration, Mapping | None):
        raise TypeError("a ConnectX observation and its configuration are mappings")
    if "board" not in observation:
        raise ValueError("a ConnectX observation has the key board")
    settings = {"rows": 6, "columns": 7, "inarow": 4, **(configuration or {})}
    cells, shape = np.asarray(observation["board"]), (settings["rows"], settings["columns"])
    if cells.size != shape[0] * shape[1]:
        raise ValueError(f"the board has {cells.size} cells, and the configuration has {shape[0]} rows of {shape[1]}")
    return Position.from_array(cells.reshape(shape), connect=settings["inarow"])


class _Agent:
    """A class and not a closure, so that it pickles."""

    def __init__(self, read: Callable[..., Position], level: int, movetime: float, seed: int | None) -> None:
        self._read, self._engine, self._movetime = read, Engine(level, seed), movetime

    def __call__(self, *seen: Any) -> int:
        return self._engine.best_move(self._read(*seen), movetime=self._movetime)


def pettingzoo_agent(level: int = 10, *, movetime: float = 0.1, seed: int | None = None) -> Callable[[Any], int]:
    """A function from the observation of `env.last()` to an action."""
    return _Agent(from_pettingzoo, level, movetime, seed)


def pgx_agent(level: int = 10, *, movetime: float = 0.1, seed: int | None = None) -> Callable[[Any], int]:
    """A function from one state or observation to an action. It cannot run under `jax.jit`."""
    return _Agent(from_pgx, level, movetime, seed)


def openspiel_agent(level: int = 10, *, movetime: float = 0.1, seed: int | None = None) -> Callable[[Any], int]:
    """A function from a state to an action."""
    return _Agent(from_openspiel, level, movetime, seed)


def kaggle_agent(level: int = 10, *, movetime: float = 0.1, seed: int | None = None) -> Callable[[Any, Any], int]:
    """An agent for `env.run([...])` and `env.train([...])`."""
    return _Agent(from_kaggle, level, movetime, seed)
