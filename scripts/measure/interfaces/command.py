"""Each feature through the `fourline` command. A job gives its answers, and the processes that it took."""

import csv
import json
from collections.abc import Callable
from functools import partial

from measure.processes import Finished, run
from measure.setup import Setup

Done = tuple[list[str], list[Finished]]
ONE_THREAD = ("--threads", 1)


def _solve(flags: list[str], setup: Setup, inputs: list[str]) -> Done:
    done = run(setup.program, "solve", *ONE_THREAD, *flags, lines=inputs)
    return [line.partition(" ")[2] for line in done.output.splitlines()], [done]


def _read(setup: Setup, paths: list[str]) -> Done:
    return _solve(["--columns", *paths], setup, [])


def _review(setup: Setup, games: list[str]) -> Done:
    done = run(setup.program, "review", "-", *ONE_THREAD, "--format", "json", lines=games)
    reviews = map(json.loads, done.output.splitlines())
    return [" ".join(move["grade"] for move in review["moves"]) for review in reviews], [done]


def _puzzles(setup: Setup, count: list[str]) -> Done:
    flags = ["--count", *count, "--seed", setup.seed, "--theme", "double_threat", "--format", "json"]
    done = run(setup.program, "puzzles", *flags)
    puzzles = map(json.loads, done.output.splitlines())
    return [f"{puzzle['position']} {puzzle['solution'][0] - 1}" for puzzle in puzzles], [done]


def _prove(setup: Setup, inputs: list[str]) -> Done:
    jobs = [line.split(maxsplit=1) for line in inputs]
    runs = [run(setup.program, "prove", moves, *ONE_THREAD, "--out", path) for moves, path in jobs]
    return [done.output.split()[-1] for done in runs], runs


def _verify(setup: Setup, paths: list[str]) -> Done:
    runs = [run(setup.program, "verify", path) for path in paths]
    return [done.output.split()[-1] for done in runs], runs


def _match(setup: Setup, count: list[str]) -> Done:
    engines = ["--engine", "name=two", "option.Level=2", "--engine", "name=four", "option.Level=4", "--each", "st=1"]
    done = run(setup.program, "match", *engines, "--games", *count, "--seed", setup.seed, "--format", "json")
    return [str(json.loads(done.output)["games"])], [done]


def _exam(setup: Setup, count: list[str]) -> Done:
    flags = ["--count", *count, "--seed", setup.seed, "--no-games", *ONE_THREAD, "--format", "json"]
    done = run(setup.program, "exam", "--engine", "option.Strategy=classic", "depth=2", *flags)
    card = json.loads(done.output)
    return [str(round(card["kept"] * card["positions"]))], [done]


def _dataset(setup: Setup, count: list[str]) -> Done:
    folder = setup.scratch / "dataset"
    done = run(setup.program, "dataset", "--count", *count, "--seed", setup.seed, *ONE_THREAD, "--out", folder)
    return [row["score"] for row in csv.DictReader((folder / "train.csv").read_text().splitlines())], [done]


JOBS: dict[str, Callable[[Setup, list[str]], Done]] = {
    "start": partial(_solve, []),
    "score": partial(_solve, []),
    "result": partial(_solve, ["--weak"]),
    "label": partial(_solve, ["--columns"]),
    "label_weak": partial(_solve, ["--columns", "--weak"]),
    "read": _read,
    "review": _review,
    "puzzles": _puzzles,
    "prove": _prove,
    "verify": _verify,
    "match": _match,
    "exam": _exam,
    "dataset": _dataset,
}
