"""What reviews and explanations are made of. A cell is (row from the top, column), as in an array."""

from typing import NamedTuple

from fourline._native import Position

Cell = tuple[int, int]


class Reason(NamedTuple):
    """One true statement, such as "double_threat", about player 1 or 2.

    It holds after the columns of `line`, which are best play, and then of `moves`, which force the play. `cells` are its
    threats or its line. `answers` is a way to play: when the opponent takes the first cell of a pair, take the second.
    """

    kind: str
    player: int
    line: list[int]
    moves: list[int]
    cells: list[Cell]
    answers: list[tuple[Cell, Cell]]


class Explanation(NamedTuple):
    """Why a position, or the move in `column`, has its value. The last of the `reasons` decides the game.

    `score` and `result` are for the side to move, and None if they were not proved. Print it for the board and the words.
    """

    position: Position
    column: int | None
    score: int | None
    result: int | None
    reasons: list[Reason]
    text: str
    diagram: str

    def __str__(self) -> str:
        return f"{self.diagram}\n\n{self.text}"


class MoveReview(NamedTuple):
    """A move in `position`. Its `grade` is "best", "slower", "mistake", "blunder" or "unknown"."""

    position: Position
    column: int
    grade: str
    score: int | None
    best_score: int | None
    best_moves: list[int]


class Accuracy(NamedTuple):
    """Counts of grades. `accuracy` is the share of best moves among those that could be judged, from 0 to 1."""

    accuracy: float | None
    moves: int
    best: int
    slower: int
    mistakes: int
    blunders: int
    unknown: int


class Review(NamedTuple):
    """Each move of a game, and the first and the second player's totals."""

    moves: list[MoveReview]
    first: Accuracy
    second: Accuracy
