"""What an exam gives back."""

from dataclasses import dataclass
from typing import NamedTuple

from fourline._native import Position


class Failure(NamedTuple):
    """A position in which the policy played `column` and did not keep the result, where `right` is a best move.

    `theme` is such as "missed_block", and `depth` is how many plies one must look ahead. If no legal move came, `theme`
    is "illegal" or "crash", and `detail` says what happened.
    """

    position: Position
    column: int | None
    right: int | None
    theme: str
    depth: int | None
    detail: str


class Group(NamedTuple):
    """One kind of mistake: the `positions` in which it could be made, how often it was, and the simplest case."""

    positions: int
    failures: int
    kept: float | None
    example: Failure | None


class Defeat(NamedTuple):
    """The columns of a game from the empty board, in which the policy, as `player` 1 or 2, makes `mistake`."""

    moves: list[int]
    player: int
    mistake: Failure


@dataclass(frozen=True, repr=False)
class ReportCard:
    """The outcome of an exam. Shares are from 0 to 1, and `kept` is the headline: the moves that keep the result.

    Print it for the `summary`, or print its `details`. `page` is the text of an HTML file, which a notebook also shows.
    The keys of `by_ply` and `by_depth` are the first and the last of a range.
    """

    player: str
    paper: str
    positions: int
    kept: float
    kept_interval: tuple[float, float]
    best: float
    illegal: int
    crashes: int
    level: int | None
    level_estimate: float | None
    kept_if_sampled: float | None
    value_error: float | None
    value_right: float | None
    failures: list[Failure]
    by_theme: dict[str, Group]
    by_ply: dict[tuple[int, int], Group]
    by_depth: dict[tuple[int, int], Group]
    defeats: list[Defeat]
    summary: str
    details: str
    page: str
    _html: str

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        return self._html
