"""Does one feature through the Python package. With no arguments, it lists its features."""

import csv
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial

import fourline

Lines = list[str]
analyzer: fourline.Analyzer
engine: fourline.Engine
seed: int


def label(moves: Lines, weak: bool = False) -> Iterable[object]:
    rows = analyzer.label(moves, weak=weak).tolist()
    return (" ".join("-" if score == fourline.NO_MOVE else str(score) for score in row) for row in rows)


def read(paths: Lines) -> Iterable[object]:
    with open(paths[0], newline="") as file:
        return label([row["moves"] for row in csv.DictReader(file)])


def move(level: int, inputs: Lines) -> Iterable[object]:
    return [engine.search(moves, level=level, movetime=1).move for moves in inputs]


def puzzles(count: Lines) -> Iterable[object]:
    made = fourline.puzzles(int(count[0]), seed=seed, theme="double_threat")
    return ("".join(str(column + 1) for column in puzzle.moves) + f" {puzzle.solution[0]}" for puzzle in made)


def prove(inputs: Lines) -> Iterable[object]:
    return [fourline.prove(moves, path, threads=1).score for moves, path in (line.split(maxsplit=1) for line in inputs)]


def match(count: Lines) -> Iterable[object]:
    players = {"two": fourline.Engine(level=2), "four": fourline.Engine(level=4)}
    two = fourline.match(players, games=int(count[0]), seed=seed)["two"]
    return [two.wins + two.draws + two.losses]


def exam(count: Lines) -> Iterable[object]:
    policy = partial(fourline.Engine(strategy="classic").best_move, depth=2)
    card = fourline.exam(policy, count=int(count[0]), seed=seed, games=False, threads=1)
    return [round(card.kept * card.positions)]


# A job does its work at once. What it leaves to a generator, which is only to write the answers, is not timed.
JOBS: dict[str, Callable[[Lines], Iterable[object]]] = {
    "start": lambda inputs: [analyzer.score(moves) for moves in inputs],
    "first_move": partial(move, 10),
    "score": lambda inputs: [analyzer.score(moves) for moves in inputs],
    "result": lambda inputs: [analyzer.result(moves) for moves in inputs],
    "label": label,
    "label_weak": partial(label, weak=True),
    "read": read,
    "best_line": lambda inputs: [" ".join(map(str, analyzer.best_line(moves))) for moves in inputs],
    "low_move": partial(move, 3),
    "top_move": partial(move, 10),
    "explain": lambda inputs: [analyzer.explain(moves).text for moves in inputs],
    "hint": lambda inputs: [analyzer.hint(moves).column for moves in inputs],
    "review": lambda games: [" ".join(str(one.grade) for one in analyzer.review(game).moves) for game in games],
    "puzzles": puzzles,
    "prove": prove,
    "verify": lambda paths: [fourline.verify(path).score for path in paths],
    "match": match,
    "exam": exam,
    "dataset": lambda count: fourline.dataset(int(count[0]), seed=seed, threads=1)["train"].scores,
}
USE_ARRAYS = ("label", "label_weak", "read", "exam", "dataset")

if len(sys.argv) == 1:
    print(*JOBS)
else:
    feature, seed, lines = sys.argv[1], int(sys.argv[2]), sys.stdin.read().splitlines()
    analyzer, engine = fourline.Analyzer(threads=1), fourline.Engine(seed=seed)
    if feature in USE_ARRAYS:
        # The package imports it on first use, and that is loading.
        import numpy  # noqa: F401
    start, processor_start = time.perf_counter(), time.process_time()
    answers = JOBS[feature](lines)
    print(time.perf_counter() - start, time.process_time() - processor_start, file=sys.stderr)
    print(*answers, sep="\n")
