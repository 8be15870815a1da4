"""The engine's wins as first player on 7x6."""

import functools
import random
from concurrent.futures import ThreadPoolExecutor

from fourline import Analyzer, Position

from measure.games import play
from measure.machine import cores
from measure.page import share, table
from measure.setup import Setup

MILLISECONDS = 20
GAMES = {"Perfect": 250, "Nearly perfect": 500, "Random": 250}


def _game(setup: Setup, judge: Analyzer, defence: str, seed: int) -> Position:
    chance = random.Random(f"{defence} {seed}")

    def defend(position: Position) -> int:
        columns = position.legal_moves()
        chance.shuffle(columns)
        if defence != "Random":
            scores = judge.move_scores(position)
            columns.sort(key=lambda column: -(scores[column] or 0))
        slips = defence == "Nearly perfect" and chance.random() < 0.25
        return chance.choice(columns[:3]) if slips else columns[0]

    return play(setup, "7x6", 1, MILLISECONDS, defend)


def measure(setup: Setup) -> str:
    judge, rows = Analyzer(threads=cores()), []
    with ThreadPoolExecutor(cores()) as pool:
        for defence, games in GAMES.items():
            ends = list(pool.map(functools.partial(_game, setup, judge, defence), range(setup.size(games, quick=1))))
            rows.append([defence, share(sum(end.winner == 1 for end in ends), len(ends)), len(set(ends))])
    return table(["Defence", "Wins", "Different final positions"], rows)
