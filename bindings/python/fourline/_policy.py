"""Whatever a policy returns or raises, in the plain forms that the native module takes."""

import reprlib
import sys
import traceback
from collections.abc import Callable
from numbers import Real
from typing import Any

from fourline._native import Position

# A column, a weight for each column, or a fault: whether it is a crash and not an illegal move, and what happened.
Choice = int | list[float] | tuple[bool, str]
Answer = tuple[Choice, float | None]


def _plain(value: Any) -> Any:
    """Arrays and tensors as Python's lists and numbers, without any outer dimensions of 1."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list | tuple):
        return value
    return _plain(value[0]) if len(value) == 1 else [_plain(item) for item in value]


def _illegal(cause: str, given: object) -> Answer:
    return (False, f"{cause}: {reprlib.repr(given)}"), None


def _answer(given: Any) -> Answer:
    has_value = isinstance(given, tuple) and len(given) == 2
    choice, value = map(_plain, given if has_value else (given, None))
    if not isinstance(value, Real | None):
        return _illegal("the value is not a number", value)
    value = None if value is None else float(value)
    if isinstance(choice, list) and all(isinstance(weight, Real) for weight in choice):
        return [float(weight) for weight in choice], value
    if (
        isinstance(choice, int | float)
        and not isinstance(choice, bool)
        and 0 <= choice < sys.maxsize
        and choice % 1 == 0
    ):
        return int(choice), value
    return _illegal("it is no column, and no weights", choice)


def _one_for_each(given: Any, count: int) -> list[Any]:
    """A batch's answers may also come as a pair: all the moves, and all the values."""
    is_pair = isinstance(given, tuple) and len(given) == 2 and all(hasattr(part, "__len__") for part in given)
    if is_pair and len(given[0]) == len(given[1]) == count:
        return list(zip(*given))
    return list(given)


def asker(policy: Callable[[Any], Any], is_batched: bool) -> Callable[[list[Position]], list[Answer]]:
    """Unless the policy is batched, it must be given one position at a time."""

    def ask(positions: list[Position]) -> list[Answer]:
        try:
            given = _one_for_each(policy(positions), len(positions)) if is_batched else [policy(positions[0])]
            return [_answer(answer) for answer in given]
        except Exception as error:  # noqa: BLE001 - any failure of the policy's is counted, and the exam goes on.
            lines = traceback.format_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
            detail = "".join(lines).strip().encode(errors="replace").decode()
            return [((True, detail), None)] * len(positions)

    return ask
