"""NumPy arrays to and from the bytes that the native module takes. It is imported late, and NumPy with it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def checked(boards: ArrayLike, dimensions: tuple[str, ...]) -> tuple[NDArray[Any], str]:
    """The boards, not copied, and their size."""
    array = np.asarray(boards)
    if array.ndim != len(dimensions):
        raise ValueError(f"expected an array of shape ({', '.join(dimensions)}), not {array.shape}")
    if array.dtype.kind not in "iu":
        raise TypeError(f"expected an array of integers, not of {array.dtype}")
    return array, f"{array.shape[-1]}x{array.shape[-2]}"


def cells(array: NDArray[Any]) -> bytes:
    return array.astype(np.int64, order="C", copy=False).tobytes()


def read_one(board: ArrayLike) -> tuple[str, bytes]:
    array, size = checked(board, ("height", "width"))
    return size, cells(array)


def write_one(owners: bytes, width: int) -> NDArray[np.int8]:
    return np.frombuffer(owners, np.int8).reshape(-1, width).copy()


def empty_labels(count: int, width: int) -> NDArray[np.int8]:
    return np.empty((count, width), np.int8)
