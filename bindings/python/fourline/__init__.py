"""A Connect Four engine and exact solver. Columns count from 0 in numbers, and from 1 in text."""

from fourline._analyzer import Analyzer
from fourline._coach import Exercise, Lesson, Puzzle, puzzles
from fourline._dataset import DataSplit, dataset
from fourline._exam import exam
from fourline._match import Program, match
from fourline._native import NO_MOVE, UNKNOWN, VERSION, Engine, Position, lessons, verify
from fourline._proofs import prove
from fourline._records import (
    Accuracy,
    Certificate,
    Explanation,
    Guess,
    Hint,
    Line,
    Mark,
    MoveReview,
    Passage,
    Picture,
    Plan,
    Proved,
    Reason,
    Review,
    SearchReport,
    Value,
)
from fourline._report_card import Defeat, Failure, Group, ReportCard
from fourline._standings import MatchGame, Standing, Standings

__version__: str = VERSION
__all__ = [
    "NO_MOVE",
    "UNKNOWN",
    "Accuracy",
    "Analyzer",
    "Certificate",
    "DataSplit",
    "Defeat",
    "Engine",
    "Exercise",
    "Explanation",
    "Failure",
    "Group",
    "Guess",
    "Hint",
    "Lesson",
    "Line",
    "Mark",
    "MatchGame",
    "MoveReview",
    "Passage",
    "Picture",
    "Plan",
    "Position",
    "Program",
    "Proved",
    "Puzzle",
    "Reason",
    "ReportCard",
    "Review",
    "SearchReport",
    "Standing",
    "Standings",
    "Value",
    "dataset",
    "exam",
    "lessons",
    "match",
    "prove",
    "puzzles",
    "verify",
]
