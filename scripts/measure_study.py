#!/usr/bin/env python3
"""Measures exams and datasets: our own share of an exam's time, whether matches bear out its levels, and the time of
making a dataset beside that of labelling it.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

BOT = Path(__file__).with_name("bot.py")
PLAYERS = {
    "`scripts/bot.py`": ["cmd=python3", f"arg={BOT}", "st=1"],
    "Random moves": ["option.Strategy=random", "depth=1"],
    **{f"`classic` at depth {depth}": ["option.Strategy=classic", f"depth={depth}"] for depth in (1, 4, 8)},
    **{f"`best` at depth {depth}": [f"depth={depth}"] for depth in (1, 4)},
    **{f"Level {level}": [f"option.Level={level}", "st=1"] for level in (2, 5, 8)},
    "Level 10": ["st=0.05"],
}


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    run(*command)
    return time.perf_counter() - start


def match_score(program: str, words: list[str], level: int, games: int) -> str:
    if not 1 <= level <= 10:
        return ""
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder) / "games.jsonl"
        engines = ["--engine", "name=player", *words, "--engine", "name=level", f"option.Level={level}", "st=0.05"]
        run(program, "match", *engines, "--games", str(games), "--seed", "2", "--out", record)
        rows = json.loads(run(program, "report", record, "--format", "json"))["engines"]
    return next(f"{row['score']:.0%}" for row in rows if row["name"] == "player")


def measure_exams(program: str, games: int) -> None:
    print("| Player | Kept | Level | Against the level below | Against the level above | Our time |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, words in PLAYERS.items():
        start = time.perf_counter()
        card = json.loads(run(program, "exam", "--threads", "1", "--format", "json", "--engine", *words))
        own_share = (time.perf_counter() - start - card["players_seconds"]) / (0.01 * card["positions"])
        below, above = (match_score(program, words, card["level"] + step, games) for step in (-1, 1))
        print(f"| {name} | {card['kept']:.1%} | {card['level']} | {below} | {above} | {own_share:.1%} |", flush=True)


def measure_dataset(program: str, count: int, threads: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        making = seconds(program, "dataset", "--count", str(count), "--threads", threads, "--out", folder)
        labelling = seconds(program, "solve", "--check", "-a", "--threads", threads, *sorted(Path(folder).iterdir()))
    print(f"{count} rows: made in {making:.1f} s, labelled in {labelling:.1f} s, {making / labelling:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["exams", "dataset"])
    parser.add_argument("--program", default="fourline")
    parser.add_argument("--games", type=int, default=200, help="against each neighbouring level")
    parser.add_argument("--count", type=int, default=1_000_000, help="the dataset's rows")
    parser.add_argument("--threads", default="1", help="for the dataset")
    arguments = parser.parse_args()
    if arguments.what == "exams":
        measure_exams(arguments.program, arguments.games)
    else:
        measure_dataset(arguments.program, arguments.count, arguments.threads)


if __name__ == "__main__":
    main()
