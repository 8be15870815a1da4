"""Puzzles and lessons. `docs/explanations.md` says how they are made."""

from typing import NamedTuple

from fourline._native import NativeAnalyzer, Position
from fourline._records import Passage


class Puzzle(NamedTuple):
    """A position in which one move alone does the job at each turn. The `goal` is "win" or "save".

    `moves` lead to it. `solution` has the columns to find and the replies, in turn. `rating` is an estimate.
    """

    position: Position
    moves: list[int]
    goal: str
    solution: list[int]
    theme: str
    rating: int


class Exercise(NamedTuple):
    """As in a puzzle, but other columns may be `also_right`."""

    position: Position
    goal: str
    solution: list[int]
    also_right: list[int]


class Lesson(NamedTuple):
    """A few sentences with their board, and some exercises."""

    name: str
    title: str
    passage: Passage
    exercises: list[Exercise]

    def __str__(self) -> str:
        return f"{self.title}\n\n{self.passage}"


def puzzles(
    count: int, seed: int = 1, theme: str | None = None, *, board: str = "7x6", connect: int | None = None
) -> list[Puzzle]:
    """The puzzles that `fourline puzzles` gives for this seed: a mix, or those with one theme."""
    return NativeAnalyzer(threads=1)._puzzles(Position(board=board, connect=connect), count, seed, theme)
