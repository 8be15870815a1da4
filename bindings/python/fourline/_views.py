"""Fills records from the library's views of its answers, which arrive as plain dicts and lists.

A record's annotations say what each field becomes. A field is read from the key of its own name, unless it is annotated
with a `Source`. A field with a default may be missing from the view.
"""

import dataclasses
import types
from collections.abc import Callable
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from fourline._native import Position

# Turns a plain value into a field's. It also gets the height of the board.
Converter = Callable[[Any, int], Any]
# The keys that lead to a field's value, and its converter.
Reader = tuple[tuple[str, ...], Converter]

# A view counts rows from the bottom. Here a cell is (row from the top, column), as in an array.
Cell = tuple[int, int]

_READERS: dict[type, dict[str, Reader]] = {}


class Source:
    """The keys that lead to a field's value in the view, and what to `convert` it with, if not its annotation."""

    def __init__(self, *keys: str, convert: Callable[[Any], Any] | None = None) -> None:
        self.keys, self.convert = keys, convert


def record(kind: type, view: dict[str, Any], height: int) -> Any:
    values = {}
    for name, (keys, convert) in readers(kind).items():
        if keys[0] in view:
            value: Any = view
            for key in keys:
                value = value[key]
            values[name] = None if value is None else convert(value, height)
    return kind(**values)


def readers(kind: type) -> dict[str, Reader]:
    """For each field, by its name. They are worked out once, since annotations are slow to read."""
    if kind not in _READERS:
        hints = get_type_hints(kind, include_extras=True)
        _READERS[kind] = {name: _reader(name, hint) for name, hint in hints.items()}
    return _READERS[kind]


def _reader(name: str, hint: Any) -> Reader:
    if get_origin(hint) is not Annotated:
        return (name,), _converter(hint)
    hint, source = get_args(hint)
    return source.keys, (lambda value, _: source.convert(value)) if source.convert else _converter(hint)


def _converter(hint: Any) -> Converter:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is Position:
        return lambda fen, _: Position(fen)
    if hint == Cell:
        return lambda cell, height: (height - 1 - cell["row"], cell["column"])
    if origin in (Union, types.UnionType):
        # The only unions are `T | None`.
        return _converter(arguments[0])
    if origin in (list, tuple):
        # The items of a tuple are all of one type.
        convert = _converter(arguments[0])
        return lambda items, height: origin(convert(item, height) for item in items)
    if hasattr(hint, "_fields") or dataclasses.is_dataclass(hint):
        return lambda view, height: record(hint, view, height)
    return lambda value, _: value
