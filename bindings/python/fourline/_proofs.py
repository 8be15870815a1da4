"""Certificates: files that prove a position's value to somebody who does not trust the solver."""

from os import PathLike

from fourline._native import NativeAnalyzer, Position
from fourline._records import Certificate


def prove(
    position: Position | str,
    path: str | PathLike[str],
    *,
    weak: bool = False,
    force: bool = False,
    timeout: float | None = None,
    threads: int | None = None,
    hash: int = 64,
) -> Certificate:
    """Solves the position with no book, and writes the proof of its score. With `weak`, it proves only the result.

    If the file proves that already, it is checked and kept. The proof of another position raises FileExistsError, unless
    `force` is given, and a file of any other kind always does. After Ctrl-C, or a TimeoutError after `timeout` seconds,
    the steps so far stay in a file whose name ends in ".part", and the same call goes on from them.
    """
    return NativeAnalyzer(threads, hash)._prove(position, path, weak, force, timeout)
