"""Any array of boards as the floats that the native module takes. It is imported late, and NumPy with it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def checked(boards: ArrayLike, is_batch: bool) -> NDArray[Any]:
    """The board or the boards, not copied."""
    array = np.asarray(boards)
    if array.ndim - is_batch not in (2, 3):
        count = "n, " if is_batch else ""
        raise ValueError(f"expected the shape ({count}height, width) or ({count}2, height, width), not {array.shape}")
    if array.dtype.kind not in "biuf":
        raise TypeError(f"expected an array of numbers, not of {array.dtype}")
    return array


def players(player: ArrayLike | None, count: int) -> NDArray[np.float64]:
    """The side to move on each of so many boards, or nothing."""
    return np.empty(0) if player is None else np.broadcast_to(np.asarray(player, np.float64), (count,))


def floats(array: NDArray[Any]) -> NDArray[np.float64]:
    """Contiguous and aligned, so that Rust can read them as a slice."""
    return np.require(array, np.float64, ["C", "A"])


def one_board(board: ArrayLike) -> NDArray[np.float64]:
    return floats(checked(board, is_batch=False))
