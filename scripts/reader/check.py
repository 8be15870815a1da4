#!/usr/bin/env python3
"""Writes known positions through pandas, NumPy, csv, json and R, and counts what `fourline solve` makes of the files.

It fails if a score is wrong, also after following a message's advice, or if a writer's default options are not read.
It needs pandas, tabulate, and Rscript with jsonlite.
"""

import argparse
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from samples import Game, Sample, packed, random_game, samples
from writers import Written, by_numpy, by_pandas, by_python, by_r

OUTCOMES = ["read", "advice", "message", "wrong"]
ADVICE = re.compile(r"--zero-based|--(?:first|cells|field) (?:'[^']*'|[\w-]+)")


class Solver:
    def __init__(self, program: str) -> None:
        self.command = [program, "solve", "--threads", "1", "--hash", "4"]

    def run(self, contents: bytes, flags: list[str]) -> tuple[bool, list[int | None], str]:
        """Whether all went well, each line's score, and the messages."""
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(contents)
            done = subprocess.run([*self.command, *flags, file.name], capture_output=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"{flags}: exit status {done.returncode}: {done.stderr.decode()}")
        words = [line.split()[-1] for line in done.stdout.decode().splitlines()]
        return done.returncode == 0, [None if word == "error" else int(word) for word in words], done.stderr.decode()

    def scores(self, games: list[Game]) -> list[int]:
        _, scores, _ = self.run("\n".join(packed(game) for game in games).encode(), [])
        return [score for score in scores if score is not None]

    def outcome(self, contents: bytes, flags: list[str], known: list[int]) -> tuple[str, str]:
        """`advice` is a message with a flag that gives the right scores. Of several flags, one is enough."""
        passed, scores, message = self.run(contents, flags)
        if passed:
            return "read" if scores == known else "wrong", f"{scores} for {known}"
        # Bad lines may stand between the good ones, so these need only come in order.
        left = iter(known)
        if not all(score in left for score in scores if score is not None):
            return "wrong", f"{scores} for {known}, with {message}"
        advised = [flag for flag in dict.fromkeys(ADVICE.findall(message)) if flag.split()[0] not in flags]
        followed = [self.outcome(contents, flags + shlex.split(flag), known)[0] for flag in advised]
        if "read" in followed or "advice" in followed:
            return "advice", message
        return "wrong" if set(followed) == {"wrong"} else "message", message


def files_of(solver: Solver, seed: int, rows: int) -> list[tuple[Sample, Written]]:
    chance = random.Random(f"{seed} {rows}")
    # Shorter games cannot be told from scores.
    short = [random_game(chance, chance.randint(3, 11)) for _ in range(rows)]
    long = [random_game(chance, chance.randint(24, 35)) for _ in range(rows)]
    made = samples(short, long, solver.scores(short), chance, with_every_name=rows <= 5)
    with tempfile.TemporaryDirectory() as folder:
        from_r = by_r(made, Path(folder))
    return [
        (sample, written)
        for sample, r_files in zip(made, from_r, strict=True)
        for written in [*by_pandas(sample), *by_numpy(sample), *by_python(sample), *r_files]
        if written.must_be_read or not sample.name.startswith("the names")
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="fourline")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--rows", type=int, nargs="+", default=[1, 2, 5, 42, 100], help="the sizes of the tables")
    parser.add_argument("--verbose", action="store_true", help="also show the files that get a message")
    arguments = parser.parse_args()

    solver = Solver(arguments.program)
    counts: dict[str, Counter[str]] = {}
    faults = 0
    for seed in arguments.seeds:
        for rows in arguments.rows:
            known: dict[str, list[int]] = {}
            for sample, written in files_of(solver, seed, rows):
                if sample.name not in known:
                    known[sample.name] = solver.scores(sample.games)
                outcome, detail = solver.outcome(written.contents, sample.flags, known[sample.name])
                is_default = written.must_be_read and sample.is_plain
                tally = counts.setdefault(written.library, Counter())
                tally.update([outcome, "files"] + ["default"] * is_default)
                tally["default read"] += is_default and outcome == "read"
                is_fault = outcome == "wrong" or (is_default and outcome != "read")
                faults += is_fault
                if is_fault or (arguments.verbose and outcome != "read"):
                    where = f"seed {seed}, {rows} rows of {sample.name}, {written.library} {written.call}"
                    print(f"{outcome}: {where}: {written.contents[:100]!r}: {detail[:300]!r}", file=sys.stderr)

    print(
        "| Writer | Files | Right scores | A message whose flag gives them | Another message | Wrong | Defaults read |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for library, tally in counts.items():
        cells = [f"{tally[name]:,}" for name in ["files", *OUTCOMES]]
        print(f"| {library} | {' | '.join(cells)} | {tally['default read']:,} of {tally['default']:,} |")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
