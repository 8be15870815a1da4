"""What searches, reviews and explanations are made of. `_views.py` fills these records from the library's views.

A cell is (row from the top, column), as in an array. A result is 1 for a win, 0 for a draw and -1 for a loss.
"""

from typing import Annotated, NamedTuple

from fourline._native import Position
from fourline._views import Cell, Source

_result_named = {"win": 1, "draw": 0, "loss": -1}.__getitem__
_MOVE = Source("move")
_RESULT = Source("result", convert=_result_named)
_TEXT = Source("sentences", convert=" ".join)


class Proved(NamedTuple):
    """What is proved about a position or a move. It is never a guess: what is not certain is None.

    The score is from `lower` to `upper`. `moves_to_end` counts the winner's moves, and `text` is such as "wins in 7 moves".
    """

    score: int | None
    result: Annotated[int | None, _RESULT]
    moves_to_end: int | None
    lower: int
    upper: int
    text: str


class Value(NamedTuple):
    """What a line of play is worth to the side to move. Fields that do not belong to its `kind` are None.

    Only the kind "proven" is certain, and it has the fields of `Proved`. An "ending" has the `score` of a win or a loss
    that a search has seen, though there may be a sooner one. A "guess" has `points`, which are hundredths of the log-odds
    of winning. A random move is "unknown".
    """

    kind: str
    score: int | None = None
    result: Annotated[int | None, _RESULT] = None
    moves_to_end: int | None = None
    lower: int | None = None
    upper: int | None = None
    text: str | None = None
    points: int | None = None


class Line(NamedTuple):
    """A column, the play that the engine expects after it, and what that is worth."""

    moves: list[int]
    value: Value


class SearchReport(NamedTuple):
    """The column that the engine plays. Unless it is `proven`, it is a guess.

    `lines` has that move's line, and then those of the next best. `depth` is in plies, and `nodes` counts positions.
    """

    move: int
    proven: bool
    value: Value
    lines: list[Line]
    depth: int
    nodes: int


class Certificate(NamedTuple):
    """What a file proves about its `position`, for the side to move. A weak proof of a win or a loss has no `score`."""

    position: Position
    score: int | None
    result: int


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


class Mark(NamedTuple):
    """A cell that the words name, and whom it is for. `meaning` says what its `kind` means, for a legend."""

    cell: Cell
    player: int
    kind: str
    meaning: str


class Picture(NamedTuple):
    """A board with marks. Those of the kind "move" are in the order of play."""

    position: Annotated[Position, Source("fen")]
    marks: list[Mark]


class Passage(NamedTuple):
    """A few sentences and their board. Print it for both."""

    text: Annotated[str, _TEXT]
    pictures: list[Picture]
    diagram: str
    sentences: list[str]

    def __str__(self) -> str:
        return f"{self.diagram}\n\n{self.text}"


class Plan(NamedTuple):
    """The `cell` that `decided` most of some trial `games` for the winner, and its usual `line`. It is not a proof.

    `row_favours` says whether the winner gets the cell if all other columns fill first. `example` is one of the games.
    """

    player: int
    cell: Cell
    line: list[Cell]
    games: int
    decided: int
    row_favours: bool
    example: list[int]


class Guess(NamedTuple):
    """The engine's estimate of the `chance`, in percent, of the side that plays `column`. 50 is even. It is not proved."""

    column: Annotated[int, _MOVE]
    chance: int


class Hint(NamedTuple):
    """Three sentences to give in turn. `area` has the columns that `place` names, and `column` is the answer.

    It has a `guess` if the result of that move is not proved.
    """

    idea: str
    place: str
    answer: str
    area: list[int]
    column: Annotated[int, _MOVE]
    guess: Guess | None


class Explanation(NamedTuple):
    """Why a position, or the move in `column`, has its value. The last of the `reasons` decides the game.

    `score` and `result` are for the side to move, and None if they were not proved. Print it for the board and the words.
    Those rest on a `basis` of "proof", "plan", "search" or "unproven", and `steps` has the detail. A mistake has the
    explanation of a `better` move, and a second picture. What is unproven has a `guess`: at the move, or at the one that
    looks best. `value` has all that is proved, and `hint` leads to the move that is explained.
    """

    position: Position
    column: Annotated[int | None, _MOVE]
    score: Annotated[int | None, Source("value", "score")]
    result: Annotated[int | None, Source("value", "result", convert=_result_named)]
    reasons: list[Reason]
    text: Annotated[str, _TEXT]
    diagram: str
    basis: str
    pictures: list[Picture]
    steps: list[Passage]
    plan: Plan | None
    better: "Explanation | None"
    guess: Guess | None
    value: Proved
    sentences: list[str]
    hint: Hint | None

    def __str__(self) -> str:
        return f"{self.diagram}\n\n{self.text}"


class MoveReview(NamedTuple):
    """The move that `player` made in `position`. Its `grade` is "best", "slower", "mistake", "blunder" or "unknown", or None
    for a move of an imposed opening. `ply` counts the discs after it.

    `played` and `best` are the values of this move and of the best one, and `score` and `best_score` are their scores. A
    blunder `threw_away` a "win" or a "draw". The `oversight` is "missed_win", "missed_block" or "win_above", if the move
    overlooked a win on the next move. It is `forced` if every other move loses at once.

    Where a result is not proved, the move has a `guess`, or the position a `best_guess`, and `guess_text` puts them in
    words. It `looks_weak` if those make it much worse than the best, which is no grade.
    """

    position: Position
    column: Annotated[int, _MOVE]
    grade: str | None
    score: Annotated[int | None, Source("played", "score")]
    best_score: Annotated[int | None, Source("best", "score")]
    best_moves: list[int]
    forced: bool
    guess: Guess | None
    best_guess: Guess | None
    looks_weak: bool
    ply: int
    player: int
    played: Proved
    best: Proved
    threw_away: str | None
    oversight: str | None
    guess_text: str | None


class Accuracy(NamedTuple):
    """Counts of grades. Among the moves that could be judged, `kept` is the share that keep the result, with its 95%
    interval, and `accuracy` the share that are best. An illegal move is neither.

    The shares are from 0 to 1. They are None unless three moves in four could be judged.
    """

    accuracy: float | None
    moves: int
    best: int
    slower: int
    mistakes: int
    blunders: int
    unknown: int
    illegal: int = 0
    kept: float | None = None
    kept_interval: tuple[float, float] | None = None

    def __repr__(self) -> str:
        fields = {"kept": self.kept, "kept_interval": self.kept_interval, **self._asdict()}
        return f"Accuracy({', '.join(f'{name}={value}' for name, value in fields.items())})"


class Review(NamedTuple):
    """Each move of a game, and the first and the second player's totals.

    `turning_point` is the index of the last move that may have changed the result: a blunder, or one that is unknown.
    """

    moves: list[MoveReview]
    first: Accuracy
    second: Accuracy
    turning_point: int | None
