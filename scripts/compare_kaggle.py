#!/usr/bin/env python3
"""Play the same Kaggle agents under `fourline match` and under kaggle-environments, and compare what they see.

It fails if an agent is shown anything else, or a game ends otherwise. Needs the package kaggle-environments.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from kaggle_environments import make  # type: ignore[import-untyped]

# It writes down its arguments, and its moves follow from them and from its state.
WITNESS = """
import json
turns = 0
print("loading")
def agent(observation, configuration):
    global turns
    turns += 1
    seen = {**observation, **configuration, "turns": turns, "name": __name__}
    seen["remainingOverageTime"] = round(observation.remainingOverageTime)
    del seen["__raw_path__"]
    with open(LOG, "a") as log:
        print(json.dumps(seen, sort_keys=True), file=log)
    room = [column for column in range(configuration["columns"]) if observation["board"][column] == 0]
    return room[(turns * turns + observation.mark) % len(room)]
"""
ODD_AGENTS = [
    *(
        f"def agent(observation): return {action}"
        for action in ["None", "7", "-1", "'3'", "True", "[3]", "2.5", "1 / 0"]
    ),
    "def agent(): return 3",
    "import numpy\ndef agent(observation): return numpy.int64(3)",
    "def agent(): return 9\nclass Last:\n  def __call__(self, observation, configuration): return 2\nlast = Last()",
    "def agent(): return 1\nif __name__ == '__main__': raise SystemExit",
]


def under_fourline(program: str, agents: list[Path], games: int, *flags: str) -> list[dict[str, Any]]:
    record = agents[0].with_suffix(".jsonl")
    engines = [word for agent in agents for word in ["--engine", f"cmd={agent}"]]
    command = [program, "match", *engines, "--each", "proto=kaggle", "--games", str(games), "--out", str(record)]
    subprocess.run([*command, "--force", *flags], stdout=subprocess.DEVNULL, check=True)
    return [json.loads(line) for line in record.read_text().splitlines()]


def under_kaggle(agents: list[Path], games: int, **configuration: int) -> list[str]:
    environment, results = make("connectx", configuration), []
    for _ in range(games):
        first, second = (-1 if it.reward is None else it.reward for it in environment.run(list(map(str, agents)))[-1])
        results.append("draw" if first == second else "p1win" if first > second else "p2win")
    return results


def compare_behaviour(program: str, folder: Path) -> None:
    log, witness, odd = folder / "seen.txt", folder / "witness.py", folder / "odd.py"
    witness.write_text(f"LOG = {str(log)!r}\n{WITNESS}")
    for columns, rows, length in [(7, 6, 4), (11, 5, 4), (8, 7, 5)]:
        log.write_text("")
        ours = under_fourline(program, [witness] * 2, 2, "--board", f"{columns}x{rows}", "--connect", str(length))
        seen = log.read_text()
        log.write_text("")
        theirs = under_kaggle([witness] * 2, 2, columns=columns, rows=rows, inarow=length)
        if seen != log.read_text() or [game["result"] for game in ours] != theirs:
            sys.exit(f"error: on {columns}x{rows}, the agents saw\n{seen[:900]}\nand not\n{log.read_text()[:900]}")
    for source in ODD_AGENTS:
        odd.write_text(source)
        log.write_text("")
        ours = under_fourline(program, [odd, witness], 1)
        seen = log.read_text()
        log.write_text("")
        if [ours[0]["result"]] != under_kaggle([odd, witness], 1) or seen != log.read_text():
            sys.exit(f"error: this agent's game differs:\n{source}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="fourline")
    arguments = parser.parse_args()
    # Both run the agents with this Python.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        compare_behaviour(arguments.program, Path(folder))
        print("The agents saw the same, and their games ended alike.")


if __name__ == "__main__":
    main()
