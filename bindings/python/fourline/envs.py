"""Positions from, and opponents for, PettingZoo, OpenSpiel, Kaggle ConnectX and pgx. None of them is imported."""

import contextlib
import operator
from collections.abc import Callable, Mapping
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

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


_SHORTEST_SIDE = 4


def _with_gravity(cells: NDArray[Any], connect: SupportsIndex | None) -> Position:
    """In all these environments a disc falls, so a 3x3 board is not the tic-tac-toe that `from_array` takes it for."""
    height, width = cells.shape
    if min(height, width) < _SHORTEST_SIDE:
        raise ValueError(f"the board is {width}x{height}, and with gravity Fourline plays only on 4x4 or larger")
    return Position.from_array(cells, connect=None if connect is None else operator.index(connect))


def _from_planes(
    observation: Any, is_to_move: bool, player: SupportsIndex | None, connect: SupportsIndex | None
) -> Position:
    """Plane 0 has the observer's discs. `is_to_move` counts only while the game goes on."""
    planes = np.asarray(observation)
    if planes.ndim != 3 or planes.shape[2] != 2:
        raise ValueError(f"expected an observation of shape (height, width, 2), not {planes.shape}")
    own = planes[..., 0] == 1
    other = planes[..., 1] == 1
    if not np.isin(planes, (0, 1)).all() or (own & other).any():
        raise ValueError("each cell must be 0 in both planes, or 1 in one of them")

    def read(is_first: bool) -> Position:
        return _with_gravity(own + 2 * other if is_first else other + 2 * own, connect)

    if player is not None:
        if operator.index(player) not in (1, 2):
            raise ValueError(f"player must be 1 for the one who began or 2 for the other, not {player}")
        return read(operator.index(player) == 1)
    if own.sum() != other.sum():
        return read(own.sum() > other.sum())
    # With equal counts, the first player is to move, or the second has won, or the board is full.
    try:
        position = read(is_to_move)
    except ValueError:
        with contextlib.suppress(ValueError):
            return read(not is_to_move)
        raise
    if position.is_over and position.winner is None:
        raise ValueError(
            "the observation of a drawn game does not tell who began: give player=1 if the observer did, or player=2"
        )
    return position


def from_pettingzoo(
    observation: Any, *, connect: SupportsIndex | None = None, player: SupportsIndex | None = None
) -> Position:
    """From either agent's observation in `connect_four_v3`, or from the planes alone of the agent that is to move.

    `player` says whose observation it is: 1 for `player_0`, and 2 for `player_1`. Only the end of a drawn game needs it.
    """
    if not isinstance(observation, Mapping):
        return _from_planes(observation, True, player, connect)
    if "observation" not in observation or "action_mask" not in observation:
        raise ValueError("a PettingZoo observation has the keys observation and action_mask")
    # An agent that waits has no legal action.
    is_to_move = bool(np.any(observation["action_mask"]))
    return _from_planes(observation["observation"], is_to_move, player, connect)


def from_pgx(
    observation: Any, *, connect: SupportsIndex | None = None, player: SupportsIndex | None = None
) -> Position:
    """From a state of pgx's `connect_four`, or from the current player's observation; at the end, from either player's.

    `player` says whose observation it is: 1 for the one who began, and 2 for the other. An observation needs it at the end
    of a drawn game, and if it is the waiting player's.
    """
    if not hasattr(observation, "observation"):
        return _from_planes(observation, True, player, connect)
    planes = np.asarray(observation.observation)
    # A state holds the view of the player whose turn it would be, even on a full board.
    is_full = 2 * np.count_nonzero(planes) == planes.size
    if player is None and is_full:
        player = 1 + np.count_nonzero(planes) % 2
    return _from_planes(planes, True, player, connect)


def from_openspiel(state: Any) -> Position:
    """From a state of OpenSpiel's `connect_four`, with its board and its length of line."""
    if not hasattr(state, "get_game"):
        raise TypeError(f"expected an OpenSpiel state, not {type(state).__name__}")
    game = state.get_game()
    if game.get_type().short_name != "connect_four":
        raise ValueError(f"the game is {game.get_type().short_name}, not connect_four")
    rows = [[".xo".index(cell) for cell in row] for row in str(state).split()]
    return _with_gravity(np.array(rows), game.get_parameters().get("x_in_row", 4))


def from_kaggle(observation: Mapping[str, Any], configuration: Mapping[str, Any] | None = None) -> Position:
    """From a ConnectX observation and its configuration, which may be left out for the usual board."""
    if not isinstance(observation, Mapping) or not isinstance(configuration, Mapping | None):
        raise TypeError("a ConnectX observation and its configuration are mappings")
    if "board" not in observation:
        raise ValueError("a ConnectX observation has the key board")
    settings = {"rows": 6, "columns": 7, "inarow": 4, **(configuration or {})}
    cells = np.asarray(observation["board"])
    # As Python's integers, since the product of two small NumPy ones may overflow.
    shape = (operator.index(settings["rows"]), operator.index(settings["columns"]))
    if cells.size != shape[0] * shape[1]:
        raise ValueError(f"the board has {cells.size} cells, and the configuration has {shape[0]} rows of {shape[1]}")
    return _with_gravity(cells.reshape(shape), settings["inarow"])


class _Agent:
    """A class and not a closure, so that it pickles."""

    def __init__(
        self, read: Callable[..., Position], level: SupportsIndex, movetime: float, seed: SupportsIndex | None
    ) -> None:
        self._read, self._engine, self._movetime = read, Engine(level, seed), movetime

    def __call__(self, *seen: Any) -> int:
        return self._engine.best_move(self._read(*seen), movetime=self._movetime)


def pettingzoo_agent(
    level: SupportsIndex = 10, *, movetime: float = 0.1, seed: SupportsIndex | None = None
) -> Callable[[Any], int]:
    """A function from the observation of `env.last()` to an action."""
    return _Agent(from_pettingzoo, level, movetime, seed)


def pgx_agent(
    level: SupportsIndex = 10, *, movetime: float = 0.1, seed: SupportsIndex | None = None
) -> Callable[[Any], int]:
    """A function from one state or observation to an action. It cannot run under `jax.jit`."""
    return _Agent(from_pgx, level, movetime, seed)


def openspiel_agent(
    level: SupportsIndex = 10, *, movetime: float = 0.1, seed: SupportsIndex | None = None
) -> Callable[[Any], int]:
    """A function from a state to an action."""
    return _Agent(from_openspiel, level, movetime, seed)


def kaggle_agent(
    level: SupportsIndex = 10, *, movetime: float = 0.1, seed: SupportsIndex | None = None
) -> Callable[[Any, Any], int]:
    """An agent for `env.run([...])` and `env.train([...])`."""
    return _Agent(from_kaggle, level, movetime, seed)
