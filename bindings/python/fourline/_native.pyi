from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any, Final, Literal, SupportsFloat, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self, disjoint_base

from fourline._coach import Lesson, Puzzle
from fourline._records import Accuracy, Certificate, Explanation, Hint, Review, SearchReport
from fourline._report_card import ReportCard
from fourline._standings import Standings

__all__ = [
    "NO_MOVE",
    "UNKNOWN",
    "VERSION",
    "Boards",
    "Engine",
    "NativeAnalyzer",
    "NativePaper",
    "Part",
    "Position",
    "lessons",
    "play_match",
    "run_program",
    "tournament_page",
    "verify",
]

NO_MOVE: Final[int]
UNKNOWN: Final[int]
VERSION: Final[str]

def lessons() -> list[Lesson]: ...
def run_program(arguments: list[str], own_command: list[str]) -> int: ...
def verify(path: str | PathLike[str], *, timeout: float | None = None) -> Certificate: ...
def play_match(
    entrants: list[tuple[str, Engine | list[str] | Callable[[list[Position]], object]]],
    start: Position,
    games: SupportsIndex,
    seed: SupportsIndex | None,
    openings: object,
    movetime: float | None,
    nodes: SupportsIndex | None,
    depth: SupportsIndex | None,
    gauntlet: bool,
    concurrency: SupportsIndex,
    python: str | None,
    progress: Callable[[int, int], None],
) -> Standings: ...
def tournament_page(record: str, is_finished: bool) -> str: ...

@final
class Position:
    def __new__(cls, text: str = "", *, board: str = "7x6", connect: int | None = None) -> Self: ...
    @staticmethod
    def from_moves(moves: Iterable[SupportsIndex], *, board: str = "7x6", connect: int | None = None) -> Position: ...
    @staticmethod
    def from_array(
        array: ArrayLike,
        *,
        connect: int | None = None,
        first: Literal[1, 2, "mover"] | None = None,
        player: SupportsFloat | None = None,
    ) -> Position: ...
    def to_array(self) -> NDArray[np.int8]: ...
    def play(self, column: SupportsIndex) -> Position: ...
    def legal_moves(self) -> list[int]: ...
    def mirrored(self) -> Position: ...
    def threats(self, player: int) -> list[tuple[int, int]]: ...
    def winning_cells(self) -> list[tuple[int, int]]: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def connect(self) -> int: ...
    @property
    def plies(self) -> int: ...
    @property
    def player(self) -> int: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def winner(self) -> int | None: ...
    @property
    def fen(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __reduce__(self) -> tuple[Any, ...]: ...
    def _repr_svg_(self) -> str: ...

@final
class Boards:
    def __new__(cls, shape: Sequence[int], connect: int | None, first: Literal[1, 2, "mover"] | None) -> Self: ...
    def start(self) -> Position: ...
    def read(self, boards: NDArray[np.float64], players: list[float], offset: int) -> Part: ...

@final
class Part:
    def __new__(cls, positions: list[Position]) -> Self: ...
    def labels(self) -> NDArray[np.int8]: ...

@final
class NativePaper: ...

_Columns: TypeAlias = tuple[list[str], NDArray[np.int8], NDArray[np.int8], NDArray[np.int8], NDArray[np.float32]]

@disjoint_base
class NativeAnalyzer:
    def __new__(cls, threads: int | None = None, hash: int = 64, book: bool | str | PathLike[str] = True) -> Self: ...
    def score(self, position: Position | str, *, timeout: float | None = None) -> int: ...
    def result(self, position: Position | str, *, timeout: float | None = None) -> int: ...
    def move_scores(
        self, position: Position | str, *, weak: bool = False, timeout: float | None = None
    ) -> list[int | None]: ...
    def best_moves(self, position: Position | str, *, timeout: float | None = None) -> list[int]: ...
    def best_line(self, position: Position | str, *, timeout: float | None = None) -> list[int]: ...
    def explain(
        self,
        position: Position | str,
        column: SupportsIndex | None = None,
        *,
        names: Sequence[str] | None = None,
        timeout: float | None = 5.0,
    ) -> Explanation: ...
    def hint(self, position: Position | str, *, timeout: float | None = 5.0) -> Hint: ...
    def review(
        self,
        game: str | Sequence[SupportsIndex],
        *,
        board: str = "7x6",
        connect: int | None = None,
        opening_plies: SupportsIndex = 0,
        names: Sequence[str] | None = None,
        timeout: float | None = 5.0,
    ) -> Review: ...
    def __reduce__(self) -> tuple[Any, ...]: ...
    def _grade(self, choices: list[tuple[Position, int]], timeout: float | None) -> tuple[Accuracy, int]: ...
    def _prove(
        self, position: Position | str, path: str | PathLike[str], weak: bool, force: bool, timeout: float | None
    ) -> Certificate: ...
    def _puzzles(self, start: Position, count: int, seed: int, theme: str | None) -> list[Puzzle]: ...
    def _paper(
        self, start: Position, count: SupportsIndex | None, seed: SupportsIndex | None, plies: tuple[int, int] | None
    ) -> NativePaper: ...
    def _own_paper(self, positions: list[Position], timeout: float | None) -> NativePaper: ...
    def _exam(
        self,
        paper: NativePaper,
        name: str,
        policy: tuple[Callable[[list[Position]], object], int],
        has_games: bool | None,
        timeout: float | None,
        progress: Callable[[str, int, int], None] | None,
    ) -> ReportCard: ...
    def _dataset(
        self,
        start: Position,
        count: int,
        seed: SupportsIndex,
        plies: tuple[int, int] | None,
        weak: bool,
        progress: Callable[[int], None],
    ) -> list[tuple[str, _Columns]]: ...
    def _label(
        self,
        part: Part,
        weak: bool,
        nodes: SupportsIndex | None,
        timeout: float | None,
        progress: Callable[[int], None],
    ) -> None: ...

@final
class Engine:
    def __new__(
        cls,
        level: SupportsIndex = 10,
        seed: SupportsIndex | None = None,
        strategy: str = "best",
        threads: SupportsIndex | None = 1,
        hash: SupportsIndex = 64,
        book: bool | str | PathLike[str] = True,
        workers: SupportsIndex | None = None,
    ) -> Self: ...
    @property
    def level(self) -> int: ...
    @property
    def workers(self) -> int: ...
    def search(
        self,
        position: Position | str,
        *,
        level: SupportsIndex | None = None,
        movetime: float | None = None,
        nodes: SupportsIndex | None = None,
        depth: SupportsIndex | None = None,
        lines: SupportsIndex = 1,
        strategy: str | None = None,
    ) -> SearchReport: ...
    def best_move(
        self,
        position: Position | str,
        *,
        level: SupportsIndex | None = None,
        movetime: float | None = None,
        nodes: SupportsIndex | None = None,
        depth: SupportsIndex | None = None,
    ) -> int: ...
    def __reduce__(self) -> tuple[Any, ...]: ...
