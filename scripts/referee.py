#!/usr/bin/env python3
"""Play two UGI engines against each other. An example to copy; `fourline match` is the full referee.

    scripts/referee.py fourline "fourline --game cfour" --games 10 --go "movetime 20"

It knows no rules, so it serves any game: a move is legal if both engines agree on what follows from it.
"""

import argparse
import queue
import shlex
import subprocess
import sys
import threading
import time
from contextlib import AbstractContextManager


class EngineError(Exception):
    """An engine exited, stayed silent or complained."""


class Engine(AbstractContextManager["Engine"]):
    """An engine's process. Use it in a `with` block."""

    def __init__(self, command: str, timeout: float = 30) -> None:
        self.command, self.timeout = command, timeout
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(shlex.split(command), stdin=pipe, stdout=pipe, bufsize=0)
        self.lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self.read, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def read(self) -> None:
        assert self.process.stdout
        with open(self.process.stdout.fileno(), errors="replace", closefd=False) as output:
            for line in output:
                self.lines.put(line)
        self.lines.put(None)

    def send(self, text: str) -> None:
        assert self.process.stdin
        try:
            self.process.stdin.write(text.encode() + b"\n")
        except OSError:
            raise EngineError(f"{self.command} exited") from None

    def ask(self, text: str, reply: str) -> str:
        """Send `text`, wait for a line that begins with the word `reply`, and return its next word."""
        self.send(text)
        deadline = time.monotonic() + self.timeout
        while (left := deadline - time.monotonic()) > 0:
            try:
                line = self.lines.get(timeout=left)
            except queue.Empty:
                break
            if line is None or line.startswith("info string error"):
                raise EngineError(f"{self.command}: {(line or 'exited').strip()}")
            words = [*line.split(), "", ""]
            if words[0] == reply:
                return words[1]
        raise EngineError(f"{self.command} sent no {reply} in {self.timeout} s")


def play(players: list[Engine], limits: str) -> tuple[str, list[str]]:
    """Play one game, and return p1win, p2win or draw with the moves."""
    for engine in players:
        engine.ask("uginewgame\nisready", "readyok")
    moves: list[str] = []
    while True:
        position = "position startpos" + (" moves " + " ".join(moves) if moves else "")
        results = {engine.ask(f"{position}\nquery result", "response") for engine in players}
        if len(results) > 1:
            raise EngineError(f"the engines disagree about {position}")
        if results != {"none"}:
            return results.pop(), moves
        moves.append(players[len(moves) % 2].ask(f"go {limits}", "bestmove"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engines", nargs=2, metavar="COMMAND", help="an engine, with its arguments")
    parser.add_argument("--games", type=int, default=2, help="colours alternate (default: 2)")
    parser.add_argument("--go", default="movetime 100", help="the limits of each move (default: movetime 100)")
    arguments = parser.parse_args()

    points = [0.0, 0.0]
    with Engine(arguments.engines[0]) as a, Engine(arguments.engines[1]) as b:
        for engine in (a, b):
            engine.ask("ugi", "ugiok")
        for game in range(arguments.games):
            first = game % 2
            result, moves = play([b, a] if first else [a, b], arguments.go)
            earned = {"p1win": 1.0, "p2win": 0.0}.get(result, 0.5)
            points[first] += earned
            points[1 - first] += 1 - earned
            print(f"game {game + 1}: {result}: {' '.join(moves)}", flush=True)
    print(f"score {points[0]:g} - {points[1]:g}")


if __name__ == "__main__":
    try:
        main()
    except (EngineError, OSError) as error:
        sys.exit(f"error: {error}")
