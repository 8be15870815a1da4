"""What a match gives back."""

import functools
import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from fourline._native import Position, tournament_page
from fourline._views import Source

# The referee gives its advice in the words of the command line.
_PYTHON_FOR = {
    "with --openings auto": 'with openings="auto"',
    "needs proto=kaggle or proto=codingame": 'needs a Program with protocol="kaggle" or protocol="codingame"',
    "(cmd= is the program alone; give each argument as arg=)": "(give a command with arguments as a list of words)",
    "; --opening-plies cuts games short": "",
}


def in_pythons_words(text: str) -> str:
    for words, replacement in _PYTHON_FOR.items():
        text = text.replace(words, replacement)
    return text


class Standing(NamedTuple):
    """One player's results against all the others. Its `score` is its share of the points, from 0 to 1.

    `elo` is its lead over its opponents, which is infinite if it won every game. With three players or more, `rating` is
    its place on one scale for all. The intervals are for 95%. Each is None where the games cannot tell. `forfeits`
    counts the games that it lost for each reason, such as "crash" or "illegal move".
    """

    name: str
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    elo: float
    elo_interval: tuple[float, float] | None
    rating: float | None
    rating_interval: tuple[float, float] | None
    forfeits: dict[str, int]


class MatchGame(NamedTuple):
    """One game, with its `number` from 1 and the names of its players. A draw has no `winner`.

    `moves` lead from `start` to `end`, and the first `opening_plies` of them came from the opening. `reason` is "line" or
    "board full", or else the reason for a forfeit. Then `detail` says what happened, with the traceback of an exception.
    """

    number: int
    first: str
    second: str
    winner: str | None
    moves: list[int]
    opening_plies: int
    start: Position
    end: Position
    reason: str
    detail: str | None


@dataclass(frozen=True, repr=False, eq=False)
class Standings(Mapping[str, Standing]):
    """Each player's `Standing`, by name. Print it for the `table` and the `remarks`; a notebook shows its `page`.

    `record` is the text of the file that `fourline match --out` writes, which `fourline report` and `fourline review` read.
    """

    rows: list[Standing]
    games: list[MatchGame]
    table: str
    remarks: Annotated[list[str], Source("remarks", convert=lambda remarks: [*map(in_pythons_words, remarks)])]
    record: str
    is_finished: bool

    def __getitem__(self, name: str) -> Standing:
        return {row.name: row for row in self.rows}[name]

    def __iter__(self) -> Iterator[str]:
        return (row.name for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return "\n".join([self.table, *self.remarks])

    @functools.cached_property
    def page(self) -> str:
        """The text of an HTML file with the standings, and every game to replay. It is made when it is first needed."""
        return tournament_page(self.record, self.is_finished)

    def _repr_html_(self) -> str:
        # In a frame of its own, neither the page's style nor its script can reach the notebook.
        return (
            f'<iframe title="Tournament" sandbox="allow-scripts" srcdoc="{html.escape(self.page)}" '
            'style="width:100%;height:48rem;border:0"></iframe>'
        )
