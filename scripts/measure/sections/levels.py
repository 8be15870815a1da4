"""Each level's score against the one below it."""

from measure.games import match
from measure.page import table
from measure.setup import Setup

LEVELS = range(2, 11)


def at_level(level: int) -> list[str]:
    """In the words of `--engine`. Only level 10 would use all its time."""
    return [f"option.Level={level}", "st=0.02" if level == 10 else "st=0.1"]


def measure(setup: Setup) -> str:
    games = setup.size(400, quick=2)
    scores = [f"{match(setup, at_level(level), at_level(level - 1), games).score:.0%}" for level in LEVELS]
    return table(["Level", *map(str, LEVELS)], [["Score", *scores]])
