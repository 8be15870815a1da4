"""A Connect Four engine and exact solver. Columns count from 0 in numbers, and from 1 in text."""

from fourline._analyzer import Analyzer
from fourline._coach import Exercise, Lesson, Puzzle, puzzles
from fourline._dataset import DataSplit, dataset
from fourline._exam import exam
from fourline._native import NO_MOVE, VERSION, Engine, Position, lessons
from fourline._records import (
    Accuracy,
    Explanation,
    Guess,
    Hint,
    Mark,
    MoveReview,
    Passage,
    Picture,
    Plan,
    Reason,
    Review,
)
from fourline._report_card import Defeat, Failure, Group, ReportCard

__version__: str = VERSION
__all__ = [
    "NO_MOVE",
    "Accuracy",
    "Analyzer",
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
    "Mark",
    "MoveReview",
    "Passage",
    "Picture",
    "Plan",
    "Position",
    "Puzzle",
    "Reason",
    "ReportCard",
    "Review",
    "dataset",
    "exam",
    "lessons",
    "puzzles",
]
