"""A Connect Four engine and exact solver. Columns count from 0 in numbers, and from 1 in text."""

from fourline._analyzer import Analyzer
from fourline._native import NO_MOVE, VERSION, Engine, Position
from fourline._records import Accuracy, Explanation, MoveReview, Reason, Review

__version__: str = VERSION
__all__ = ["NO_MOVE", "Accuracy", "Analyzer", "Engine", "Explanation", "MoveReview", "Position", "Reason", "Review"]
