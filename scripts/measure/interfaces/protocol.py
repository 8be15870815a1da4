"""Each feature through the line protocol. All the questions are sent at once, to one process."""

import re
from collections.abc import Callable
from functools import partial

from measure.interfaces.command import Done
from measure.processes import run
from measure.setup import Setup

# Its reply marks the end of an answer.
SEPARATOR = "query p1turn"


def _ask(command: str, read: Callable[[list[str]], str], setup: Setup, inputs: list[str], level: int = 10) -> Done:
    script = [f"setoption name Level value {level}"]
    script += [f"position startpos moves {moves}\n{command}\n{SEPARATOR}" for moves in inputs]
    done = run(setup.program, lines=script)
    *replies, _ = re.split(r"^response .*\n", done.output, flags=re.MULTILINE)
    return [read(reply.splitlines()) for reply in replies], [done]


def _numbers(reply: list[str]) -> str:
    return reply[-1].partition(" ")[2]


def _move(reply: list[str]) -> str:
    return str(int(_numbers(reply)) - 1)


def _sentences(reply: list[str]) -> str:
    return " ".join(line.removeprefix("info string ") for line in reply if not line.startswith("info string reason "))


def _grades(reply: list[str]) -> str:
    return " ".join(re.findall(r" grade (\w+)", "\n".join(reply)))


JOBS: dict[str, Callable[[Setup, list[str]], Done]] = {
    "start": partial(_ask, "solve", _numbers),
    "first_move": partial(_ask, "go movetime 1000", _move),
    "score": partial(_ask, "solve", _numbers),
    "label": partial(_ask, "analyze", _numbers),
    "low_move": partial(_ask, "go movetime 1000", _move, level=3),
    "top_move": partial(_ask, "go movetime 1000", _move),
    "explain": partial(_ask, "why", _sentences),
    "review": partial(_ask, "review", _grades),
}
