"""NumPy arrays to and from the bytes that the native module takes. It is imported late, and NumPy with it."""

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


def cells(array: NDArray[Any]) -> bytes:
    return array.astype(np.float64, order="C", copy=False).tobytes()


def read_one(board: ArrayLike) -> tuple[tuple[int, ...], bytes]:
    array = checked(board, is_batch=False)
    return array.shape, cells(array)


def write_one(owners: bytes, width: int) -> NDArray[np.int8]:
    return np.frombuffer(owners, np.int8).reshape(-1, width).copy()


def empty_labels(count: int, width: int) -> NDArray[np.int8]:
    return np.empty((count, width), np.int8)
