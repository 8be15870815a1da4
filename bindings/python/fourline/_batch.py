"""Whatever `Analyzer.label` is given, as parts that the native module takes. It is imported late, and NumPy with it."""

import reprlib
from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fourline import _arrays
from fourline._native import Boards, Part, Position

# Boards are converted this many at a time, so that a large array needs no memory of its own.
_PART = 2048
_CELL_VALUES = (0, 1, 2, -1)
# These have items, but not as a list of boards or of moves has them.
_NOT_LISTS = (str, bytes, Mapping, set, frozenset)
_READ_AS_MOVES = (
    " (it was read as columns from 0; a flat board cannot be mixed with those, and one of another size needs board=)"
)


class Batch(NamedTuple):
    """Some positions under the rules of `start`. `read` gives those of one of its `slices`."""

    start: Position
    length: int
    read: Callable[[slice], Part]

    def slices(self) -> list[slice]:
        return [slice(first, min(first + _PART, self.length)) for first in range(0, self.length, _PART)]


def batch_of(
    given: Any, board: str | None, connect: int | None, first: Literal[1, 2, "mover"] | None, player: ArrayLike | None
) -> Batch:
    start = Position(board=board, connect=connect) if board else Position()
    items = _items_of(given)
    if isinstance(items, np.ndarray) or _are_boards(items, start):
        batch = _of_array(np.asarray(items), start, connect, first, player)
    elif items and (first is not None or player is not None):
        raise ValueError("first and player are only for boards of cells; a position or a list of moves needs neither")
    else:
        batch = _of_positions(items, board or "7x6", connect)

    found = batch.start
    if (board and (found.width, found.height) != (start.width, start.height)) or connect not in (None, found.connect):
        raise ValueError(f"the positions are for {_rules_of(found)}, which is not what board and connect say")
    return batch


def _rules_of(position: Position) -> str:
    return f"{position.width}x{position.height} with lines of {position.connect}"


def _items_of(given: Any) -> NDArray[Any] | list[Any]:
    """An array, not copied, if it may hold cells. Otherwise a list."""
    if isinstance(given, (Position, *_NOT_LISTS)):
        raise TypeError(f"expected a list of positions or an array, not a {type(given).__name__}")
    if isinstance(given, Iterable) and not hasattr(given, "__array__") and not isinstance(given, memoryview):
        return list(given)
    array = np.asarray(given)
    if array.dtype.kind in "biuf":
        return array
    # A table of one column is a list, and pandas gives even plain numbers as objects if their type allows gaps.
    return list(array.ravel().tolist()) if array.shape[1:] in [(), (1,)] else np.array(array.tolist())


def _is_row(item: Any) -> bool:
    return isinstance(item, Sized) and not isinstance(item, _NOT_LISTS)


def _holds_cells(item: Any, length: int) -> bool:
    return _is_row(item) and len(item) == length and all(not _is_row(it) and it in _CELL_VALUES for it in item)


def _are_boards(items: list[Any], start: Position) -> bool:
    """A game that fills the board has moves in every column, so no list of moves is also a flat board."""
    if len(items) == start.height and all(_holds_cells(item, start.width) for item in items):
        raise ValueError(
            "this may be one board, or several lists of moves: put a board in a list of its own, or make positions with "
            "Position.from_moves"
        )
    if not items or not _is_row(items[0]):
        return False
    is_flat_board = _holds_cells(items[0], start.width * start.height)
    if not is_flat_board and not (len(items[0]) and all(_is_row(row) for row in items[0])):
        return False
    for index, item in enumerate(items):
        if not _is_row(item) or len(item) != len(items[0]):
            raise ValueError(f"item 0 is a board of cells, and item {index} is not such a board")
    return True


def _of_array(
    array: NDArray[Any],
    start: Position,
    connect: int | None,
    first: Literal[1, 2, "mover"] | None,
    player: ArrayLike | None,
) -> Batch:
    if array.ndim == 1:
        raise ValueError(
            f"an array of the shape {array.shape} holds no boards: put one board or game in a list of its own, or give "
            "games such as 4453 as text"
        )
    if array.ndim == 2:
        if array.shape[1] != start.width * start.height:
            raise ValueError(
                f"an array of the shape {array.shape} holds no flat boards of {start.width}x{start.height}: give board= "
                "for another size, put one board in a list of its own, or give lists of moves as array.tolist()"
            )
        array = array.reshape(len(array), start.height, start.width)
    array = _arrays.checked(array, is_batch=True)
    players = _arrays.players(player, len(array))
    boards = Boards(array.shape[1:], connect, first)
    return Batch(
        boards.start(),
        len(array),
        lambda part: boards.read(_arrays.floats(array[part]), players[part].tolist(), part.start),
    )


def _position_of(item: Any, index: int, board: str, connect: int | None) -> Position:
    if isinstance(item, Position):
        return item
    if not isinstance(item, str) and not _is_row(item):
        raise TypeError(f"item {index} is {reprlib.repr(item)}, which is no position, text, board or list of moves")
    try:
        if isinstance(item, str):
            return Position(item, board=board, connect=connect)
        return Position.from_moves(item, board=board, connect=connect)
    except (TypeError, ValueError) as error:
        advice = "" if isinstance(item, str) else _READ_AS_MOVES
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"item {index}: {error}{advice}") from None


def _of_positions(items: list[Any], board: str, connect: int | None) -> Batch:
    positions = [_position_of(item, index, board, connect) for index, item in enumerate(items)]
    width, height, length = _size_of(positions[0] if positions else Position(board=board, connect=connect))
    for index, position in enumerate(positions):
        if _size_of(position) != (width, height, length):
            raise ValueError(f"item {index} is for {_rules_of(position)}, and item 0 for {_rules_of(positions[0])}")
    start = Position.from_array(np.zeros((height, width)), connect=length)
    return Batch(start, len(positions), lambda part: Part(positions[part]))


def _size_of(position: Position) -> tuple[int, int, int]:
    return position.width, position.height, position.connect
