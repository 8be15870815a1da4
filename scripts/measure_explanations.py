#!/usr/bin/env python3
"""Measures explanations on 7x6 games between levels 3 to 6: how many blunders get a near reason or a plan, how long an answer
takes, and how often a plan's cell decides games that it was not counted in.
"""

import argparse
import random
import re
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable

WIDTH, HEIGHT = 7, 6
Cell = tuple[int, int]
LINES: list[list[Cell]] = [
    [(column + step * across, row + step * up) for step in range(4)]
    for column in range(WIDTH)
    for row in range(HEIGHT)
    for across, up in [(1, 0), (0, 1), (1, 1), (1, -1)]
    if column + 3 * across < WIDTH and 0 <= row + 3 * up < HEIGHT
]


class Engine:
    def __init__(self, program: str, seed: int) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ask("", f"setoption name Seed value {seed}")

    def ask(self, moves: str, commands: str) -> list[str]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(f"position {moves or 'startpos'}\n{commands}\nquery gameover\n")
        self.process.stdin.flush()
        lines = []
        while not (line := self.process.stdout.readline().strip()).startswith("response"):
            lines.append(line.removeprefix("info string "))
        return lines

    def move(self, moves: str, level: int) -> str:
        return self.ask(moves, f"setoption name Level value {level}\ngo movetime 10000")[-1].split()[1]

    def scores(self, moves: str) -> dict[str, int]:
        words = self.ask(moves, "analyze")[-1].split()[1:]
        return {str(column): int(word) for column, word in enumerate(words, 1) if word != "-"}


def owners(moves: str) -> dict[Cell, int]:
    return {(int(move) - 1, moves[:ply].count(move)): ply % 2 for ply, move in enumerate(moves)}


def is_over(moves: str) -> bool:
    discs, last = owners(moves), (len(moves) - 1) % 2
    return len(moves) == WIDTH * HEIGHT or any(all(discs.get(cell) == last for cell in line) for line in LINES)


def square(cell: Cell) -> str:
    return f"{'abcdefg'[cell[0]]}{cell[1] + 1}"


def naive_cell(moves: str, winner: int) -> str:
    """The empty cell with the most promising open lines. Each disc that a line has makes it count four times as much."""
    discs, weights = owners(moves), Counter[Cell]()
    for line in LINES:
        if all(discs.get(cell, winner) == winner for cell in line):
            weights.update({cell: 4 ** sum(other in discs for other in line) for cell in line if cell not in discs})
    return square(weights.most_common(1)[0][0])


def deciding_cells(engine: Engine, moves: str, winner: int, defend: Callable[[str], str]) -> set[str]:
    """Plays a game with any fastest win, and gives the cells on which the winner wins after each last defence."""
    while not is_over(moves):
        scores = engine.scores(moves) if len(moves) % 2 == winner else None
        moves += random.choice([m for m in scores if scores[m] == max(scores.values())]) if scores else defend(moves)
    before, cells = moves[:-2], set()
    for defence in "1234567":
        for win in "1234567":
            game = before + defence + win
            if max(Counter(game).values()) <= HEIGHT and not is_over(game[:-1]) and is_over(game):
                cells.add(square((int(win) - 1, game.count(win) - 1)))
    return cells


def games(engine: Engine, count: int) -> list[str]:
    played = []
    for _ in range(count):
        moves, levels = "", [random.randint(3, 6), random.randint(3, 6)]
        while not is_over(moves):
            moves += engine.move(moves, levels[len(moves) % 2])
        played.append(moves)
    return played


def report_times(name: str, seconds: list[float]) -> None:
    median, slow, worst = (
        1000 * s for s in (statistics.median(seconds), statistics.quantiles(seconds, n=100)[-1], max(seconds))
    )
    print(f"{len(seconds)} {name}: median {median:.1f} ms, 99% {slow:.0f} ms, worst {worst:.0f} ms")


def timed_why(engine: Engine, moves: str, move: str, seconds: list[float]) -> list[str]:
    # With empty tables, so that no earlier answer helps.
    engine.ask(moves, "setoption name Clear Hash\nisready")
    start = time.perf_counter()
    lines = engine.ask(moves, f"why {move}")
    seconds.append(time.perf_counter() - start)
    return lines


def measure_blunders(engine: Engine, played: list[str]) -> None:
    kinds, seconds, most_words = Counter[str](), list[float](), 0
    for game in played:
        for ply in (int(line.split()[1]) for line in engine.ask(game, "review") if "grade blunder" in line):
            lines = timed_why(engine, game[: ply - 1], game[ply - 1], seconds)
            text = " ".join(line for line in lines if not line.startswith("reason"))
            most_words = max(most_words, len(text.split()))
            kinds["plan" if "plan" in text else "best reply" if "by playing" in text else "near reason"] += 1
    report_times("blunders", seconds)
    shares = ", ".join(f"{kind} {kinds[kind] / kinds.total():.1%}" for kind in ("near reason", "best reply", "plan"))
    print(f"{shares}; at most {most_words} words")


def measure_positions(engine: Engine, played: list[str], plans: int, rounds: int) -> None:
    seconds, found = list[float](), []
    for moves in sorted({game[:ply] for game in played for ply in range(len(game))}):
        plan = re.search(
            r"reason plan player (\d) cells (\w+).* decided (\d+) games (\d+)",
            "\n".join(timed_why(engine, moves, "", seconds)),
        )
        if plan:
            found.append((moves, int(plan[1]) - 1, plan[2], int(plan[3]) / int(plan[4])))
    report_times("positions", seconds)

    def stubborn(moves: str) -> str:
        scores = engine.scores(moves)
        return random.choice([move for move in scores if scores[move] >= max(scores.values()) - 1])

    sample = random.sample(found, min(plans, len(found)))
    print(f"{len(sample)} plans state {statistics.mean(stated for *_, stated in sample):.0%} on average")
    for name, defend in {
        "level 5": lambda moves: engine.move(moves, 5),
        "within a move of the longest": stubborn,
    }.items():
        ends = [(plan, deciding_cells(engine, plan[0], plan[1], defend)) for plan in sample for _ in range(rounds)]
        by_plan = statistics.mean(cell in cells for (_, _, cell, _), cells in ends)
        by_naive = statistics.mean(naive_cell(moves, winner) in cells for (moves, winner, _, _), cells in ends)
        print(f"against {name}, {len(ends)} games: the plan decides {by_plan:.0%}, the naive choice {by_naive:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="fourline")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--plans", type=int, default=150, help="how many plans to try")
    parser.add_argument("--rounds", type=int, default=4, help="games for each plan, against each defence")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random.seed(arguments.seed)
    engine = Engine(arguments.program, arguments.seed)
    played = games(engine, arguments.games)
    measure_blunders(engine, played)
    measure_positions(engine, played, arguments.plans, arguments.rounds)


if __name__ == "__main__":
    main()
