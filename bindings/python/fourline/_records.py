"""What reviews and explanations are made of. A cell is (row from the top, column), as in an array."""

from typing import NamedTuple

from fourline._native import Position, share_interval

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


class Mark(NamedTuple):
    """A cell that the words name, and whom it is for. `docs/explanations.md` lists each `kind`."""

    cell: Cell
    player: int
    kind: str


class Picture(NamedTuple):
    """A board with marks. Those of the kind "move" are in the order of play."""

    position: Position
    marks: list[Mark]


class Passage(NamedTuple):
    """A few sentences and their board. Print it for both."""

    text: str
    pictures: list[Picture]
    diagram: str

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

    column: int
    chance: int


class Hint(NamedTuple):
    """Three sentences to give in turn. `area` has the columns that `place` names, and `column` is the answer.

    It has a `guess` if the result of that move is not proved.
    """

    idea: str
    place: str
    answer: str
    area: list[int]
    column: int
    guess: Guess | None


class Explanation(NamedTuple):
    """Why a position, or the move in `column`, has its value. The last of the `reasons` decides the game.

    `score` and `result` are for the side to move, and None if they were not proved. Print it for the board and the words.
    Those rest on a `basis` of "proof", "plan", "search" or "unproven", and `steps` has the detail. A mistake has the
    explanation of a `better` move, and a second picture. What is unproven has a `guess`: at the move, or at the one that
    looks best.
    """

    position: Position
    column: int | None
    score: int | None
    result: int | None
    reasons: list[Reason]
    text: str
    diagram: str
    basis: str
    pictures: list[Picture]
    steps: list[Passage]
    plan: Plan | None
    better: "Explanation | None"
    guess: Guess | None

    def __str__(self) -> str:
        return f"{self.diagram}\n\n{self.text}"


class MoveReview(NamedTuple):
    """A move in `position`. Its `grade` is "best", "slower", "mistake", "blunder" or "unknown".

    It is `forced` if every other move loses at once. Where a result is not proved, the move has a `guess`, or the position a
    `best_guess`. It `looks_weak` if those make it much worse than the best, which is no grade.
    """

    position: Position
    column: int
    grade: str
    score: int | None
    best_score: int | None
    best_moves: list[int]
    forced: bool
    guess: Guess | None
    best_guess: Guess | None
    looks_weak: bool


class Accuracy(NamedTuple):
    """Counts of grades. Among the moves that could be judged, `kept` is the share that keep the result, and `accuracy` the
    share that are best. Both are from 0 to 1, and an illegal move is neither.
    """

    accuracy: float | None
    moves: int
    best: int
    slower: int
    mistakes: int
    blunders: int
    unknown: int
    illegal: int = 0

    @property
    def kept(self) -> float | None:
        judged = self.moves - self.unknown
        return (self.best + self.slower + self.mistakes) / judged if judged else None

    @property
    def kept_interval(self) -> tuple[float, float] | None:
        """The 95% interval for `kept`."""
        return share_interval(self.best + self.slower + self.mistakes, self.moves - self.unknown)

    def __repr__(self) -> str:
        fields = {"kept": self.kept, "kept_interval": self.kept_interval, **self._asdict()}
        return f"Accuracy({', '.join(f'{name}={value}' for name, value in fields.items())})"


class Review(NamedTuple):
    """Each move of a game, and the first and the second player's totals."""

    moves: list[MoveReview]
    first: Accuracy
    second: Accuracy
