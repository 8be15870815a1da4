"""Whether matches bear out the level that an exam gives."""

import json
import sys

from measure.games import match
from measure.page import table
from measure.processes import run
from measure.sections.levels import at_level
from measure.setup import ROOT, Setup

PLAYERS = {
    "Random moves": ["option.Strategy=random", "depth=1"],
    "`scripts/bot.py`": [f"cmd={sys.executable}", f"arg={ROOT / 'scripts' / 'bot.py'}", "st=1"],
    "`classic` at depth 4": ["option.Strategy=classic", "depth=4"],
    "`best` at depth 1": ["depth=1"],
    "Level 5": at_level(5),
}


def _score_against(setup: Setup, words: list[str], level: int) -> str:
    return f"{match(setup, words, at_level(level), setup.size(200, quick=2)).score:.0%}" if 1 <= level <= 10 else ""


def measure(setup: Setup) -> str:
    rows = []
    for name, words in list(PLAYERS.items())[: setup.size(len(PLAYERS), quick=1)]:
        flags = ["--count", setup.size(3000, quick=100), "--format", "json"]
        card = json.loads(run(setup.program, "exam", *flags, "--engine", *words).output)
        neighbours = [_score_against(setup, words, card["level"] + step) for step in (-1, 1)]
        rows.append([name, f"{card['kept']:.1%}", card["level"], *neighbours])
    return table(["Player", "Keeps the result", "Level", "Against the level below", "Against the level above"], rows)
