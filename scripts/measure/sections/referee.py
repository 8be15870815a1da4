"""The referee's speed beside Kaggle's own, with agents that take no time."""

import os
import sys
import time
from importlib.metadata import version
from pathlib import Path

from measure.page import duration, multiple, table
from measure.processes import python_package
from measure.setup import Setup

INSTANT_AGENT = """
import random
def agent(observation, configuration):
    return random.choice([column for column in range(configuration.columns) if observation.board[column] == 0])
"""


def measure(setup: Setup) -> str:
    python_package("kaggle_environments")
    from compare_kaggle import under_fourline, under_kaggle

    # Both run the agents with this Python.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    games, agent, program = setup.size(300, quick=2), setup.scratch / "instant.py", str(setup.program)
    agent.write_text(INSTANT_AGENT)
    start = time.perf_counter()
    under_fourline(program, [agent] * 2, games)
    middle = time.perf_counter()
    under_kaggle([agent] * 2, games)
    ours, theirs = middle - start, time.perf_counter() - middle
    row = [f"{games:,}", duration(ours), f"{duration(theirs)}, **{multiple(theirs / ours)}**"]
    return table(["Games", "`fourline match`", f"`kaggle-environments` {version('kaggle-environments')}"], [row])
